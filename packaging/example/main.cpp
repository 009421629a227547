#include "engine/analyses/Analyses.h"
#include "engine/io/ReadTable.h"
#include <iostream>

int main(int /*argc*/, char** argv) {
    using namespace refrain;
    Study study;
    const auto table = std::make_shared<const Table>(readTable(argv[1]));
    const SeriesDef series = study.addSeries(sourceOf(DataSource::fromPath(argv[1]), {}, table));
    const auto anomalies = runAnalysis(study, recipeFor(study, series, "anomalies"));
    for (const Finding& found : anomalies->findings) {
        std::cout << found.label << " starts at " << found.position << ". " << found.detail() << '\n';
    }
}

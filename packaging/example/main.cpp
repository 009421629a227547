#include "engine/algorithms/Findings.h"
#include "engine/algorithms/Task.h"
#include "engine/io/ReadTable.h"
#include <iostream>

int main(int /*argc*/, char** argv) {
    const refrain::Table table = refrain::readTable(argv[1]);
    const std::vector<double>& values = table.columns[table.findColumn()].values;
    const refrain::ProfileResult result = refrain::runJoin(values, std::nullopt, 50, {}, {});
    std::cout << "The most unusual window starts at "
              << refrain::pickFindings(values, result, {}).discords.at(0).position << '\n';
}

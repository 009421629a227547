// Uses what Refrain 0.1 declared, by the paths and names that it had then.
//
//     client FOLDER
#include "engine/analysis/Discords.h"
#include "engine/anomalies/AnomalyExport.h"
#include "engine/batch/BatchExport.h"
#include "engine/checkpoint/Checkpoints.h"
#include "engine/export/AtomicFile.h"
#include "engine/export/CsvText.h"
#include "engine/export/Export.h"
#include "engine/forecast/ForecastExport.h"
#include "engine/io/ReadTable.h"
#include "engine/profile/Backlog.h"
#include "engine/profile/Planner.h"
#include "engine/profile/Room.h"
#include "engine/project/OpenProject.h"
#include "engine/project/ProjectFields.h"
#include "engine/project/Report.h"
#include "engine/project/SvgPlot.h"
#include "engine/questions/AnswerExport.h"
#include "engine/questions/Answerers.h"
#include "engine/tuning/Lookup.h"
#include "engine/tuning/Standings.h"
#include "engine/tuning/Tuner.h"
#include "kernels/common/Answer.h"

#include <cmath>
#include <iomanip>
#include <iostream>
#include <sstream>

using namespace refrain;

// Names that 0.1 left free, and that its headers must not take.
struct Result {};
struct Finding {};
struct Source {};
struct Settings {};
using OwnTypes = std::tuple<Result, Finding, Source, Settings>;

namespace {

const Task onCpu{DeviceChoice::Cpu, 1};

/// Two waves of period 40, with noise of whole numbers. The first has a notch at row 500.
std::string waves() {
    std::ostringstream text;
    text << "a,b\n";
    std::uint32_t state = 1;
    for (int row = 0; row < 800; ++row) {
        state = state * 1664525 + 1013904223;
        const int wave = 40 * std::abs(row % 40 - 20);
        const int noise = static_cast<int>(state >> 26U);
        text << (row >= 500 && row < 508 ? -900 + noise : wave + noise) << ','
             << wave - static_cast<int>(state >> 20U) % 61 << '\n';
    }
    return text.str();
}

template <typename Write>
std::string written(const Write& write) {
    std::ostringstream out;
    write(out);
    return out.str();
}

/// The header of a CSV text, and how its first row starts.
void showCsv(const std::string& text) {
    const std::size_t end = text.find('\n');
    std::cout << text.substr(0, end) << " | " << text.substr(end + 1, 8) << '\n';
}

void showAnswer(const Answer& answer) {
    std::cout << titleOf(answer.question.kind) << ", " << answer.valueName << ", " << answer.curves.size()
              << " curves, " << answer.pan.size() << " pan rows, " << answer.notices.size() << " notices:";
    // A trained model's numbers differ between processors.
    const bool isTrained =
        answer.question.kind == QuestionKind::Forecast || answer.question.kind == QuestionKind::Anomalies;
    for (const Entry& entry : answer.entries) {
        std::cout << ' ' << entry.label;
        if (!isTrained) {
            std::cout << '@' << entry.position << '+' << entry.length << '=' << entry.value << '/'
                      << entry.matches.size() << '/' << entry.columns.size();
        }
    }
    std::cout << '\n';
}

Project askEverything(const Series& series, const ProfileResult& profile) {
    Project project;
    setNote(project.annotations.notes, {{10, 30}, "Start", "Warming up."});
    setNote(project.annotations.notes, {{900, 930}, "Beyond", ""});
    const Subject subject{series, std::nullopt, &profile, nullptr, project.annotations.notes};
    for (const auto& [name, kind] : questionNames) {
        Question question{kind, 40, {2}};
        question.count = 2;
        if (kind == QuestionKind::Similar || kind == QuestionKind::Compare || kind == QuestionKind::Windows) {
            question.range = RowRange{40, kind == QuestionKind::Compare ? 300 : 80};
        }
        project.answers.push_back(std::make_shared<const Answer>(ask(subject, question, onCpu)));
        showAnswer(*project.answers.back());
    }
    Answer plain{{.kind = QuestionKind::Discords, .window = 40, .measure = DiscordMeasure::Plain}};
    questions::answerDiscords(subject, plain, onCpu);
    showAnswer(plain);
    std::cout << questions::nextLabel(plain, 'A') << ' ' << questions::counted(2, "row", "rows") << ' '
              << (questions::usableProfile(subject, 40) == &profile) << '\n';
    return project;
}

void exportEverything(const Series& series, const ProfileResult& profile, const Answer& answer) {
    const Findings findings = pickFindings(series.values(), profile);
    const AnomalyList list = findAnomalies(series, {.window = 40, .detectors = {Detector::Shape}}, onCpu);
    showAnswer(answerOf(list, series, {QuestionKind::Discords, 40}, onCpu));
    const TrainingResult trained = trainForecaster(series, {.steps = 0, .device = DeviceChoice::Cpu});
    const Forecast forecast = computeForecast(series, trained.model, onCpu);
    const FileSummary summary = summarise("waves.csv", series, 40, onCpu);
    constexpr ExportFormat csv = ExportFormat::Csv;
    showCsv(written([&](std::ostream& out) { writeProfile(out, csv, series, series, profile); }));
    showCsv(written([&](std::ostream& out) { writeMotifs(out, csv, series, findings); }));
    showCsv(written([&](std::ostream& out) { writeMatches(out, csv, series, series, findings); }));
    showCsv(written([&](std::ostream& out) { writeAnomalies(out, csv, series, findings); }));
    showCsv(written([&](std::ostream& out) { writeAnomalyList(out, csv, series, list); }));
    showCsv(written([&](std::ostream& out) { writeAnswer(out, csv, series, answer); }));
    showCsv(written([&](std::ostream& out) { writeForecast(out, csv, series, trained.model, forecast, &trained); }));
    showCsv(written([&](std::ostream& out) { writeBatch(out, csv, {&summary, 1}); }));
    std::istringstream json(
        written([&](std::ostream& out) { writeAnalysisJson(out, series, profile, findings, &list); }));
    for (std::string line; std::getline(json, line);) {
        std::cout << (line.starts_with("  \"") ? line.substr(2, line.find(':') - 2) : "");
    }
    std::cout << '\n'
              << unseenRows(series, &trained).size() << ' ' << csvTextCell("=1") << ' ' << report::escaped("<") << ' '
              << report::timePlot(series, {series.values()}, {}).starts_with("<svg") << '\n';
}

void saveAndOpen(Project project, const Series& series, const DataSource& data, const std::filesystem::path& path) {
    project.source = describeSource(series, &data, {});
    project.window = 40;
    writeFileAtomically(path, [&](std::ostream& out) { writeProject(out, project, path); });
    const OpenedProject opened = openProject(path);
    std::cout << projectFormatVersion << projectExtension << ' ' << opened.changed << ' '
              << opened.project.answers.size() << ' ' << (opened.project.annotations == project.annotations) << ' '
              << resultsFit(opened.project, opened.series(), nullptr) << ' '
              << (checksumOf(*opened.table) == project.source.checksum) << ' '
              << (written([&](std::ostream& out) {
                      writeReport(out, opened.project, opened.series());
                  }).find("Warming up.") != std::string::npos)
              << '\n';
    const auto name = [](const char* field, const auto& /*member*/) { std::cout << field << ' '; };
    stored::fields(opened.project, name);
    std::cout << '\n';
}

void useRenamedTypes(const ProfileRequest& request) {
    const kernels::JoinProblem problem = problemOf(request);
    const Room room(problem, planProfile(request), 0);
    const Backlog backlog(kernels::extentOf(problem), {kernels::extentOf(problem).whole});
    const std::vector<tuning::Standing> standings = tuning::standingsOf({});
    const kernels::Answer<int> answer{};
    std::cout << room.fitsWhole() << backlog.empty() << standings.size() << tuning::standingOf({}, {}).has_value()
              << answer.direct << tuning::shippedTunings().entries.empty() << '\n';
}

} // namespace

int main(int /*argc*/, char** argv) {
    const std::filesystem::path folder = argv[1];
    std::cout << std::fixed << std::setprecision(2);
    writeFileAtomically(folder / "waves.csv", [](std::ostream& out) { out << waves(); });
    const DataSource data = DataSource::fromPath(folder / "waves.csv");
    const Series series(std::make_shared<const Table>(importTable(data).table), 0);

    ProfileRequest request;
    request.series = series.values();
    request.window = 40;
    request.device = DeviceChoice::Cpu;
    request.job.checkpoints = std::make_shared<Checkpoints>(CheckpointOptions{folder});
    const auto profile = std::make_shared<const ProfileResult>(computeProfile(request));
    std::cout << findDiscords(series.values(), 40, {}, onCpu).at(0).position << ' '
              << runJoin(series.values(), std::nullopt, 40, {}, onCpu).profile.index.at(7) << '\n';

    Project project = askEverything(series, *profile);
    project.profile = profile;
    exportEverything(series, *profile, *project.answers.at(2));
    saveAndOpen(project, series, data, folder / "waves.refrain");
    useRenamedTypes(request);
}

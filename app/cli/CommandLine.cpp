#include "app/cli/CommandLine.h"

#include "app/cli/Commands.h"
#include "app/cli/Flags.h"
#include "app/cli/ProjectCommands.h"
#include "engine/analyses/Analyses.h"
#include "engine/analyses/forecast/ForecastAnalysis.h"
#include "engine/core/Errors.h"
#include "engine/io/write/AtomicFile.h"
#include "engine/io/write/FileGuard.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace refrain::cli {
namespace {

constexpr std::int64_t longestGeneratedSeries = std::int64_t{1} << 40;
constexpr const char* profileSummary = "Write the matrix profile, one row a window";

void addComputeFlags(CLI::App& command, ComputeFlags& flags) {
    addDeviceFlags(command, flags);
    addValue(command, "--variant", flags.variant, "ID", "A kernel that `variants` lists (default: chosen for the job)");
    addNumber(command, "--block-size", flags.blockSize, "One of that variant's block sizes (default: its first)", 1);
    addChoice(command, "--precision", flags.precision,
              "double, the default, is exact, as is its other name ultra; single is approximate; draft is quick, but "
              "its neighbours may not be the nearest",
              {"double", "ultra", "single", "draft"});
}

void parseGrid(std::string_view text, KindFlags& flags) {
    const std::size_t cross = text.find_first_of("xX");
    if (cross == std::string_view::npos) {
        throw InputError(fmt::format("--grid needs rows and columns, as in 100x200, not \"{}\".", text));
    }
    flags.gridRows = parseWholeNumber("Each side of --grid", text.substr(0, cross), 1, kernels::mostSummaryCells);
    flags.gridColumns = parseWholeNumber("Each side of --grid", text.substr(cross + 1), 1, kernels::mostSummaryCells);
}

void addKindFlags(CLI::App& command, const std::string& kindFlag, KindFlags& flags) {
    std::vector<std::string> kinds(kernels::allProfileKinds.size());
    std::ranges::transform(kernels::allProfileKinds, kinds.begin(), [](ProfileKind kind) { return nameOf(kind); });
    const ProfileSpec defaults;
    addChoice(command, kindFlag, flags.kind, fmt::format("{} (default: nearest)", fmt::join(kinds, ", ")), kinds)
        ->type_name("KIND");
    addNumber(command, "--neighbours", flags.neighbours,
              fmt::format("For k-nearest: how many (default: {})", defaults.neighbours), 1, kernels::mostNeighbours)
        ->type_name("K");
    addOption(command, "--threshold",
              "For sum: the correlation to exceed (default: 0). For k-nearest: the least correlation, or the greatest "
              "plain distance",
              [&flags](const std::string& text) { flags.threshold = parseReal("--threshold", text); })
        ->type_name("X");
    addOption(
        command, "--grid",
        fmt::format("For summary: rows and columns (default: {}x{})", defaults.summaryRows, defaults.summaryColumns),
        [&flags](const std::string& text) { parseGrid(text, flags); })
        ->type_name("RxC");
    addChoice(command, "--metric", flags.metric, "plain lets level and scale count (default: normalised)",
              {"normalised", "plain"});
    addChoice(command, "--as", flags.readout, "Give distances, the default, or Pearson correlations",
              {"distance", "correlation"});
}

void declare(CLI::App& command, ProfileOptions& options) {
    addImportFlags(command, options.input);
    addWindow(command, options.window)->required();
    addSecondSeriesFlags(command, "--against", options.against, "Look for each window's neighbour in this file");
    addKindFlags(command, "--profile-kind,--kind", options.profile);
    addValue(command, "--save", options.project, "FILE", "Also save a project, for the desktop program");
    addComputeFlags(command, options.compute);
    addJobFlags(command, options.compute);
    addCheckpointFile(command, options.compute);
    addOutputFlags(command, options.output, {"csv", "json"});
}

void declare(CLI::App& command, BatchOptions& options) {
    addValue(command, "PATH", options.paths, "", "Folders of data files, or the files themselves")->required();
    command.add_flag("-r,--recursive", options.recursive, "Also look in the folders within");
    addImportFlags(command, options.input, FileArgument::None);
    CLI::Option* columns = addList(command, "--columns", options.columns, "NAME,...", "Search these columns together");
    command.add_flag("--all-columns", options.allColumns, "The same for every numeric column")->excludes(columns);
    addValue(command, "--normal-file", options.normalFile, "FILE",
             "A recording that is normal, as the reference for all");
    command.add_flag("--rank", options.ranks, "Put the odd files first, and then those with the strongest anomalies");
    addWindow(command, options.window);
    addDeviceFlags(command, options.compute);
    addJobFlags(command, options.compute);
    addOutputFlags(command, options.output, {"text", "json", "csv", "xlsx"});
}

void declare(CLI::App& command, AnalysisOptions& options) {
    addImportFlags(command, options.input);
    addValue(command, "--events", options.input.events, "FILE",
             "Known events, whose labels and verdicts go with the findings");
    options.settings.parameters = options.analysis->parameters;
    addParameterFlags(command, options.settings);
    if (options.analysis->parts.empty()) {
        addDeviceFlags(command, options.compute);
        addJobFlags(command, options.compute);
    } else {
        addValue(command, "--save", options.project, "FILE",
                 "Also save a project, for `report` or the desktop program");
        addChoice(command, "--only", options.only, "Give one list alone, as CSV needs", {"motifs", "anomalies"});
        addComputeFlags(command, options.compute);
        addJobFlags(command, options.compute);
        addCheckpointFile(command, options.compute);
    }
    addOutputFlags(command, options.output, {"text", "json", "csv", "xlsx"});
    if (options.analysis->mainList == FindingKind::Anomaly || !options.analysis->parts.empty()) {
        addValue(command, "--scores", options.scores, "FILE", "Also write the anomaly score of every row, as CSV");
    }
    if (options.analysis->layout.hasRoomForCurves) {
        command.add_flag("--curves", options.curves, "Add the curves, with a value for every row, to the JSON");
    }
}

void declare(CLI::App& command, ForecastOptions& options) {
    addImportFlags(command, options.input);
    // This command writes every row and ranks nothing.
    options.training.parameters = analysisNamed(forecastId).parameters;
    std::erase_if(options.training.parameters, [](const Parameter& parameter) {
        return parameter.scope == ParameterScope::Series && parameter.name != setting::normal;
    });
    const std::size_t before = command.get_options().size();
    addParameterFlags(command, options.training);
    addValue(command, "--save-model", options.saveModel, "FILE", "Save the trained model");
    const std::vector<CLI::Option*> declared = command.get_options();
    CLI::Option* model = addValue(command, "--model", options.model, "FILE", "Use a saved model");
    for (CLI::Option* training : std::span(declared).subspan(before)) {
        training->excludes(model);
    }
    addDeviceFlags(command, options.compute);
    addOutputFlags(command, options.output, {"csv", "json"});
}

void addProjectFlags(CLI::App& command, ProjectFlags& flags) {
    addValue(command, "PROJECT", flags.file, "", "A project from `analyze --save` or the desktop program")->required();
    addValue(command, "--source", flags.source, "FILE", "Where its data file has moved to");
}

/// CLI11 would take an empty text for no flag at all.
CLI::Option* addOptionalText(CLI::App& command, const std::string& name, std::optional<std::string>& text,
                             const std::string& help) {
    return command.add_option_function<std::string>(name, [&text](const std::string& given) { text = given; }, help);
}

void declare(CLI::App& command, EventsOptions& options) {
    addImportFlags(command, options.input);
    command.get_option("FILE")->description("A project, which keeps the changes, or a data file");
    addValue(command, "--file", options.file, "NAME",
             "Which of the project's files (default: that of its current series)");
    addValue(command, "--import,--events", options.imports, "FILE",
             "Add the events in this list, such as the CSV of another command")
        ->allow_extra_args(false);
    addList(command, "--add", options.added, "A:B,...", "Add events on these rows");
    addList(command, "--kind", options.kinds, "K1,...", "Add the project's anomalies of these kinds");
    addOptionalText(command, "--at", options.within, "Choose the events that start in these rows")->type_name("A:B");
    addOptionalText(command, "--with-label", options.withLabel, "Choose those with this label")->type_name("TEXT");
    addChoice(command, "--sort", options.order,
              "By time, or the shortest interval first, in itself or against the usual one",
              {"time", "interval", "times-usual"});
    addNumber(command, "--first", options.first, "Choose only the first so many", std::int64_t{1});
    CLI::Option* label =
        addOptionalText(command, "--label", options.label, "Label those that are added or chosen")->type_name("TEXT");
    CLI::Option* verdict =
        addChoice(command, "--verdict", options.verdict, "Judge them", {"accepted", "rejected", "open"});
    command.add_flag("--remove", options.removes, "Remove them")->excludes(label, verdict);
    addChoice(command, "--per", options.per, "Count them, and do not list them", {"minute", "hour", "day", "week"})
        ->excludes(label, verdict);
    command.add_flag("--beyond", options.beyond, "Choose among those that the data no longer has rows for")
        ->excludes("--import", "--add", "--kind", "--first", "--per");
    addOutputFlags(command, options.output, {"text", "json", "csv", "xlsx"});
}

void declare(CLI::App& command, WatchCommandOptions& options) {
    addImportFlags(command, options.input);
    command.get_option("FILE")->description("A text file that is still being written, or - for standard input");
    CLI::Option* columns = addList(command, "--columns", options.columns, "NAME,...", "Watch each of these columns");
    command.add_flag("--all-columns", options.allColumns, "The same for every numeric column")->excludes(columns);
    addWindow(command, options.window);
    addNumber(command, "--history", options.history,
              fmt::format("The rows to remember of each column (default: {})", options.history), std::int64_t{1000},
              longestGeneratedSeries);
    command.add_flag("--skip-existing", options.skipsExisting, "Only learn from the rows that the file has already");
    // Unused, but a script may give every command the same flags.
    command.add_option("--device")->group("");
    command.add_option("--threads")->group("");
    command.add_flag("--json")->group("");
}

void declare(CLI::App& command, ReportOptions& options) {
    addProjectFlags(command, options.project);
    addValue(command, "--title", options.title, "TEXT", "The report's title");
    addValue(command, "--conclusions", options.conclusions, "TEXT", "What it opens with");
    addList(command, "--include", options.items, "NAME,...",
            "Only these lists and findings, in this order, such as A2,A1,events");
    options.output.offered = {"html"};
    addValue(command, "-o,--output", options.output.path, "FILE", "Write here instead of to standard output");
}

void declare(CLI::App& command, NoteOptions& options) {
    addProjectFlags(command, options.project);
    addValue(command, "--file", options.file, "NAME", "Which of its files (default: that of its current series)");
    CLI::Option* rows =
        addValue(command, "--at", options.rows, "A:B", "Set the note on these rows; with no words, remove it");
    command.add_option("--column", options.column, "The one column that it is about")->needs(rows);
    addOptionalText(command, "--label", options.label, "A few words")->needs(rows);
    addOptionalText(command, "--text", options.text, "Any more")->needs(rows);
    addOutputFlags(command, options.output, {"csv", "json", "xlsx"});
}

void declare(CLI::App& command, InspectOptions& options) {
    addImportFlags(command, options.input);
    addThreads(command, options.threads);
    addValue(command, "--save-choices", options.choicesFile, "FILE",
             "Save the flags for reading, to be used with --choices");
    command.add_option("--device")->group(""); // Unused, but a script may give every command the same flags.
    addOutputFlags(command, options.output, {"text", "json"});
}

void declare(CLI::App& command, DevicesOptions& options) {
    command.add_flag("--measure", options.measure, "Measure arithmetic and memory, for about 2 s a device");
    addThreads(command, options.threads);
    addOutputFlags(command, options.output, {"text", "json"});
}

void declare(CLI::App& command, VariantsOptions& options) {
    addOutputFlags(command, options.output, {"text", "json"});
}

void declare(CLI::App& command, BenchOptions& options) {
    addImportFlags(command, options.input, FileArgument::Optional);
    CLI::Option* file = command.get_option("FILE");
    command.get_option("--column")->needs(file);
    command.get_option("--rows")->needs(file);
    addChoice(command, "--kind", options.kind, "The series to generate (default: walk)", {"walk", "noise", "sine"})
        ->excludes(file);
    addNumber(command, "--length", options.length, fmt::format("Its length (default: {})", options.length),
              shortestWindow, longestGeneratedSeries)
        ->excludes(file);
    addNumber(command, "--window", options.window, fmt::format("Rows in a window (default: {})", options.window),
              shortestWindow)
        ->type_name("M");
    addNumber(command, "--repeats", options.repeats,
              fmt::format("Timed runs after the first (default: {})", options.repeats), 1);
    addKindFlags(command, "--profile-kind", options.profile);
    command.get_option("--as")->group(""); // Unused, but a script may give bench the flags of its profile.
    addComputeFlags(command, options.compute);
    addSharingFlags(command, options.compute);
    addOutputFlags(command, options.output, {"text", "json"});
}

void declare(CLI::App& command, TuneOptions& options) {
    addImportFlags(command, options.input, FileArgument::Optional);
    CLI::Option* file = command.get_option("FILE")->description("Tune for this series, at --window");
    command.get_option("--column")->needs(file);
    command.get_option("--rows")->needs(file);
    addList(command, "--profile-kind,--kind", options.kinds, "KIND,...", "Only these kinds of profile");
    addList(command, "--metric", options.metrics, "normalised|plain", "Only this distance");
    addList(command, "--precision", options.precisions, "double|single", "Only this precision");
    addList(command, "--family", options.families, "FAMILY,...",
            "Only these families of kernel, against the choice in use");
    const auto storeWindow = [&options](const std::string& text) {
        options.windows.push_back(parseWholeNumber("--window", text, shortestWindow, longestGeneratedSeries));
    };
    addOption(command, "--window", "Only the bands that hold these windows", storeWindow)
        ->type_name("M,...")
        ->delimiter(',')
        ->take_all();
    CLI::Option* budget = addValue(command, "--budget", options.budgetSeconds, "SECONDS",
                                   "Time to spend (default: 10 a target, at most 55)");
    command.add_flag("--exhaustive", options.exhaustive, "Run every candidate at full size, with no budget")
        ->excludes(budget);
    CLI::Option* length = addNumber(command, "--length", options.length, "Points at which finalists are compared",
                                    shortestWindow, longestGeneratedSeries);
    addValue(command, "--compare", options.compare, "SWEEP", "Repeat a saved sweep at its sizes, and judge its winners")
        ->excludes(length);
    command.add_flag("--no-store", options.noStore, "Leave the cache as it is");

    CLI::App* instead = command.add_option_group("Instead of a sweep")->require_option(0, 1);
    instead->add_flag("--list", options.list, "Show what runs now, and where the choice comes from");
    instead->add_option("--show", options.show, "Show a saved sweep")->type_name("SWEEP");
    instead->add_option("--pin", options.pin, "Always run this for the targets selected")->type_name("VARIANT[:BLOCK]");
    instead->add_flag("--reset", options.reset, "Forget the winners and pins of the targets selected");
    addChoice(*instead, "--hint", options.hint, "Whether an untuned job suggests tuning", {"on", "off"});

    addChoice(command, "--device", options.compute.device, "What to tune (default: auto)", {"auto", "cpu", "gpu"});
    addThreads(command, options.compute.threads);
    addOutputFlags(command, options.output, {"text", "json"});
    command.get_option("--output")->description("Save the sweep here, for --show, --compare or the desktop program");
    command.get_option("--format")->description("Default: json for --output, and otherwise text");
}

/// The checkpoints go only once the command has succeeded, with its results written.
template <typename Options, typename Run>
void runKeepingCheckpoints(const Run& run, Options& options, const std::stop_token& stop) {
    std::shared_ptr<Checkpoints> checkpoints;
    if constexpr (requires { options.compute; }) {
        if (options.compute.keeping) {
            reserveOutput(options.compute.keeping->file);
            checkpoints = options.compute.checkpoints = std::make_shared<Checkpoints>(*options.compute.keeping);
        }
    }
    run(options, stop);
    if (checkpoints) {
        checkpoints->discard();
    }
}

template <typename Options, typename Run>
void addCommand(CLI::App& app, Command& chosen, std::string_view name, std::string_view summary, const Run& run,
                Options defaults) {
    const auto options = std::make_shared<Options>(std::move(defaults));
    CLI::App* command = app.add_subcommand(std::string(name), std::string(summary));
    declare(*command, *options);
    command->callback([&chosen, options, run] {
        chosen = [options, run](const std::stop_token& stop) { runKeepingCheckpoints(run, *options, stop); };
    });
}

Command printing(std::string text) {
    return [text = std::move(text)](const std::stop_token&) {
        writeStandardOutput([&](std::ostream& out) { out << text; });
    };
}

Command parseProgram(const std::string& name, const std::string& summary,
                     const std::function<void(CLI::App&, Command&)>& addCommands, int argc, const char* const* argv) {
    CLI::App app(summary, name);
    app.set_version_flag("--version", name + " " REFRAIN_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(34);
    app.footer("Exit status: 0 done, 2 bad input or usage, 1 any other failure, 130 interrupted.");
    Command chosen;
    addCommands(app, chosen);
    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForVersion&) {
        return printing(app.version() + '\n');
    } catch (const CLI::CallForHelp&) {
        return printing(app.help());
    } catch (const CLI::ParseError& error) {
        const std::vector<CLI::App*> commands = app.get_subcommands();
        throw InputError(fmt::format("{}. For usage, run: {} {}--help", error.what(), name,
                                     commands.empty() ? "" : commands.front()->get_name() + ' '));
    }
    if (!chosen) {
        throw InputError("No command was given.\n\n" + app.help());
    }
    return chosen;
}

} // namespace

void addAllCommands(CLI::App& app, Command& chosen) {
    const auto add = [&]<typename Options>(std::string_view name, std::string_view summary,
                                           void (*run)(const Options&, const std::stop_token&), Options defaults = {}) {
        addCommand(app, chosen, name, summary, run, std::move(defaults));
    };
    const auto addAnalysis = [&](const Analysis& analysis, std::string_view summary) {
        AnalysisOptions options;
        options.analysis = &analysis;
        add(analysis.id, summary, runAnalysisCommand, options);
    };
    addAnalysis(analysisNamed("analyze"), "List the top motifs and anomalies");
    add("batch", "Analyse folders of files into one table", runBatch);
    add("profile", profileSummary, runProfile);
    for (const Analysis& analysis : allAnalyses()) {
        if (analysis.id == forecastId) {
            add(analysis.id, analysis.purpose, runForecast);
        } else if (!analysis.readsNotes() && analysis.parts.empty()) { // `note` and `events` list those.
            addAnalysis(analysis, analysis.purpose);
        }
    }
    add("events", "Label, judge, sort and count events", runEvents);
    add("watch", "Print a JSON line for each new anomaly in a growing file", runWatch);
    add("note", "List or change the notes of a project", runNote);
    add("report", "Write a project as one HTML page", runReport);
    add("inspect", "Show how a file is read", runInspect);
    add("devices", "List the processors that can compute a profile", runDevices);
    add("variants", "List the kernels", runVariants);
    add("bench", "Time the computation of a profile", runBench);
    add("tune", "Find and remember the fastest kernels for this computer", runTune);
}

Command parseCommandLine(int argc, const char* const* argv) {
    return parseProgram("refrain-cli", "Finds motifs and anomalies in a time series, through its matrix profile.",
                        addAllCommands, argc, argv);
}

Command parseProfileCommandLine(const std::string& name, const std::string& summary, const ProfileRunner& run, int argc,
                                const char* const* argv) {
    const auto addProfile = [&](CLI::App& app, Command& chosen) {
        addCommand(app, chosen, "profile", profileSummary, run, ProfileOptions());
    };
    return parseProgram(name, summary, addProfile, argc, argv);
}

} // namespace refrain::cli

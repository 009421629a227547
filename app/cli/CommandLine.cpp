#include "app/cli/CommandLine.h"

#include "app/cli/AnalyzeCommand.h"
#include "app/cli/AnomaliesCommand.h"
#include "app/cli/BenchCommand.h"
#include "app/cli/DevicesCommand.h"
#include "app/cli/ForecastCommand.h"
#include "app/cli/InspectCommand.h"
#include "app/cli/ProfileCommand.h"
#include "app/cli/TuneCommand.h"
#include "app/cli/VariantsCommand.h"
#include "engine/core/Errors.h"
#include "engine/export/AtomicFile.h"
#include "engine/forecast/Training.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <charconv>
#include <limits>

namespace refrain::cli {
namespace {

constexpr int mostThreads = 4096;
constexpr std::int64_t longestGeneratedSeries = std::int64_t{1} << 40;

/// CLI11's own conversion would read a zero-padded number as octal.
template <typename Integer>
Integer parseWholeNumber(std::string_view flag, std::string_view text, Integer least, Integer most) {
    Integer number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error == std::errc::result_out_of_range || number > most) {
        throw InputError(fmt::format("{} must be between {} and {}, not {}.", flag, least, most, text));
    }
    if (error != std::errc() || end != text.data() + text.size() || number < least) {
        throw InputError(fmt::format("{} needs a whole number of at least {}, not \"{}\".", flag, least, text));
    }
    return number;
}

CLI::Option* addOption(CLI::App& command, const std::string& flag, const std::string& help,
                       const std::function<void(std::string)>& store) {
    return command.add_option(flag)->description(help)->each(store);
}

template <typename Integer>
CLI::Option* addNumber(CLI::App& command, const std::string& flag, Integer& target, const std::string& help,
                       Integer least, Integer most = std::numeric_limits<Integer>::max()) {
    const auto store = [=, &target](const std::string& text) { target = parseWholeNumber(flag, text, least, most); };
    return addOption(command, flag, help, store)->type_name("N");
}

CLI::Option* addChoice(CLI::App& command, const std::string& flag, std::string& target, const std::string& help,
                       const std::vector<std::string>& choices) {
    const auto store = [=, &target](const std::string& text) {
        if (std::ranges::find(choices, text) == choices.end()) {
            throw InputError(fmt::format("{} cannot be \"{}\". Choose from: {}.", flag.substr(0, flag.find(',')), text,
                                         fmt::join(choices, ", ")));
        }
        target = text;
    };
    return addOption(command, flag, help, store)->type_name(fmt::format("{}", fmt::join(choices, "|")));
}

CLI::Option* addWindow(CLI::App& command, std::optional<std::int64_t>& window) {
    const auto store = [&window](const std::string& text) {
        if (text != "auto") {
            window = parseWholeNumber("--window", text, shortestWindow, std::numeric_limits<std::int64_t>::max());
        }
    };
    return addOption(command, "--window", "Rows in a window; auto looks for a period", store)->type_name("M|auto");
}

void addThreads(CLI::App& command, int& threads) {
    addNumber(command, "--threads", threads, "CPU threads (default: 0, for every core)", 0, mostThreads);
}

void addDeviceFlags(CLI::App& command, ComputeFlags& flags) {
    addChoice(command, "--device", flags.device, "Where to compute (default: auto)", {"auto", "cpu", "gpu"});
    addThreads(command, flags.threads);
}

void addComputeFlags(CLI::App& command, ComputeFlags& flags) {
    addDeviceFlags(command, flags);
    command.add_option("--variant", flags.variant, "A kernel that `variants` lists (default: chosen for the job)")
        ->type_name("ID");
    addNumber(command, "--block-size", flags.blockSize, "One of that variant's block sizes (default: its first)", 1);
    addChoice(command, "--precision", flags.precision, "double, the default, is exact; single is approximate",
              {"double", "single"});
}

double parseThreshold(std::string_view text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) {
        throw InputError(fmt::format("--threshold needs a number such as 0.9, not \"{}\".", text));
    }
    return number;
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
    std::vector<std::string> kinds;
    kinds.reserve(kernels::allProfileKinds.size());
    for (const ProfileKind kind : kernels::allProfileKinds) {
        kinds.emplace_back(nameOf(kind));
    }
    const ProfileSpec defaults;
    addChoice(command, kindFlag, flags.kind, fmt::format("{} (default: nearest)", fmt::join(kinds, ", ")), kinds)
        ->type_name("KIND");
    addNumber(command, "--neighbours", flags.neighbours,
              fmt::format("For k-nearest: how many (default: {})", defaults.neighbours), 1, kernels::mostNeighbours)
        ->type_name("K");
    addOption(command, "--threshold",
              "For sum: the correlation to exceed (default: 0). For k-nearest: the least correlation, or the greatest "
              "plain distance",
              [&flags](const std::string& text) { flags.threshold = parseThreshold(text); })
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

void addOutputFlags(CLI::App& command, OutputFlags& flags, const std::vector<std::string>& formats) {
    command.add_option("-o,--output", flags.path, "Write here instead of to standard output")->type_name("FILE");
    CLI::Option* format = addChoice(command, "--format", flags.format,
                                    fmt::format("Default: by the extension of --output, or {}", formats[0]), formats);
    command.add_flag("--json", flags.json, "Short for --format json")->excludes(format);
}

void declare(CLI::App& command, ProfileOptions& options) {
    addImportFlags(command, options.input);
    addWindow(command, options.window)->required();
    CLI::Option* against =
        command.add_option("--against", options.against, "Look for each window's neighbour in this file")
            ->type_name("FILE")
            ->check([](const std::string& name) { return name.empty() ? "the file name is empty" : ""; });
    command.add_option("--against-column", options.againstColumn, "Its column (default: as --column)")
        ->type_name("NAME|POSITION")
        ->needs(against);
    command.add_option("--against-rows", options.againstRows, "Its rows (default: all)")
        ->type_name("A:B")
        ->needs(against);
    addKindFlags(command, "--profile-kind,--kind", options.profile);
    addComputeFlags(command, options.compute);
    addOutputFlags(command, options.output, {"csv", "json"});
}

void declare(CLI::App& command, AnalyzeOptions& options) {
    addImportFlags(command, options.input);
    addWindow(command, options.window);
    addNumber(command, "--top", options.findings.top, "How many motifs, and how many anomalies (default: 3)", 1);
    command.add_flag("--include-constant", options.findings.includeConstantWindows,
                     "Let flat stretches count as motifs and anomalies");
    addChoice(command, "--only", options.only, "Give one list alone, as CSV needs", {"motifs", "anomalies"});
    addComputeFlags(command, options.compute);
    addOutputFlags(command, options.output, {"text", "json", "csv"});
}

void declare(CLI::App& command, AnomaliesOptions& options) {
    addImportFlags(command, options.input);
    addWindow(command, options.search.window);
    addNumber(command, "--top", options.search.top, "How many anomalies (default: 10)", 1);
    addOption(command, "--detectors", "Some of shape, plain, kth-neighbour and forecast (default: all)",
              [&options](const std::string& name) { options.detectors.push_back(name); })
        ->type_name("NAME,...")
        ->delimiter(',')
        ->take_all();
    command.add_flag("--include-constant", options.search.includeConstantWindows, "Let flat stretches count");
    addDeviceFlags(command, options.compute);
    addOutputFlags(command, options.output, {"text", "json", "csv"});
}

void declare(CLI::App& command, ForecastOptions& options) {
    addImportFlags(command, options.input);
    CLI::Option* model = command.add_option("--model", options.model, "Use a saved model")->type_name("FILE");
    for (CLI::Option* training : {
             command.add_option("--train", options.trainRows, "Learn from these rows (default: all)")->type_name("A:B"),
             command.add_option("--horizons", options.horizons, "Rows ahead (default: by the period)")
                 ->type_name("S,M,L"),
             addNumber(command, "--steps", options.steps, "Training steps (default: by the length)", 0,
                       mostTrainingSteps),
             addNumber(command, "--validation", options.validationPercent, "Percent held back (default: 15)", 0, 50),
             addNumber(command, "--seed", options.seed, "For the first weights and the batches (default: 1)",
                       std::uint64_t{0}),
             command.add_option("--save-model", options.saveModel, "Save the trained model")->type_name("FILE"),
         }) {
        training->excludes(model);
    }
    addDeviceFlags(command, options.compute);
    addOutputFlags(command, options.output, {"csv", "json"});
}

void declare(CLI::App& command, InspectOptions& options) {
    addImportFlags(command, options.input);
    addThreads(command, options.threads);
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
    addOutputFlags(command, options.output, {"text", "json"});
}

void declare(CLI::App& command, TuneOptions& options) {
    const auto addList = [&](const char* flag, std::vector<std::string>& list, const char* type, const char* help) {
        addOption(command, flag, help, [&list](const std::string& text) { list.push_back(text); })
            ->type_name(type)
            ->delimiter(',')
            ->take_all();
    };
    addImportFlags(command, options.input, FileArgument::Optional);
    CLI::Option* file = command.get_option("FILE")->description("Tune for this series, at --window");
    command.get_option("--column")->needs(file);
    command.get_option("--rows")->needs(file);
    addList("--profile-kind,--kind", options.kinds, "KIND,...", "Only these kinds of profile");
    addList("--metric", options.metrics, "normalised|plain", "Only this distance");
    addList("--precision", options.precisions, "double|single", "Only this precision");
    addList("--family", options.families, "FAMILY,...", "Only these families of kernel, against the choice in use");
    const auto storeWindow = [&options](const std::string& text) {
        options.windows.push_back(parseWholeNumber("--window", text, shortestWindow, longestGeneratedSeries));
    };
    addOption(command, "--window", "Only the bands that hold these windows", storeWindow)
        ->type_name("M,...")
        ->delimiter(',')
        ->take_all();
    CLI::Option* budget =
        command.add_option("--budget", options.budgetSeconds, "Time to spend (default: 10 a target, at most 55)")
            ->type_name("SECONDS");
    command.add_flag("--exhaustive", options.exhaustive, "Run every candidate at full size, with no budget")
        ->excludes(budget);
    CLI::Option* length = addNumber(command, "--length", options.length, "Points at which finalists are compared",
                                    shortestWindow, longestGeneratedSeries);
    command.add_option("--compare", options.compare, "Repeat a saved sweep at its sizes, and judge its winners")
        ->type_name("SWEEP")
        ->excludes(length);
    command.add_flag("--no-store", options.noStore, "Leave the cache as it is");

    CLI::App* instead = command.add_option_group("Instead of a sweep")->require_option(0, 1);
    instead->add_flag("--list", options.list, "Show what runs now, and where the choice comes from");
    instead->add_option("--show", options.show, "Show a saved sweep")->type_name("SWEEP");
    instead->add_option("--pin", options.pin, "Always run this for the targets selected")->type_name("VARIANT[:BLOCK]");
    instead->add_flag("--reset", options.reset, "Forget the winners and pins of the targets selected");
    addChoice(*instead, "--hint", options.hint, "Whether an untuned job suggests tuning", {"on", "off"});

    addChoice(command, "--device", options.device, "What to tune (default: auto)", {"auto", "cpu", "gpu"});
    addThreads(command, options.threads);
    addOutputFlags(command, options.output, {"text", "json"});
    command.get_option("--output")->description("Save the sweep here, for --show, --compare or the desktop program");
    command.get_option("--format")->description("Default: json for --output, and otherwise text");
}

template <typename Options>
void addCommand(CLI::App& app, Command& chosen, const char* name, const char* summary,
                void (*run)(const Options&, const std::stop_token&)) {
    const auto options = std::make_shared<Options>();
    CLI::App* command = app.add_subcommand(name, summary);
    declare(*command, *options);
    command->callback([&chosen, options, run] { chosen = std::bind_front(run, *options); });
}

Command printing(std::string text) {
    return [text = std::move(text)](const std::stop_token&) {
        writeStandardOutput([&](std::ostream& out) { out << text; });
    };
}

} // namespace

Command parseCommandLine(int argc, const char* const* argv) {
    CLI::App app("Finds motifs and anomalies in a time series, through its matrix profile.", "refrain-cli");
    app.set_version_flag("--version", "refrain-cli " REFRAIN_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(34);
    app.footer("Exit status: 0 done, 2 bad input or usage, 1 any other failure, 130 interrupted.");

    Command chosen;
    addCommand(app, chosen, "analyze", "List the top motifs and anomalies", runAnalyze);
    addCommand(app, chosen, "anomalies", "Rank the anomalies that all detectors find, with reasons", runAnomalies);
    addCommand(app, chosen, "forecast", "Train a forecaster; write its forecasts and its surprise", runForecast);
    addCommand(app, chosen, "profile", "Write the matrix profile, one row a window", runProfile);
    addCommand(app, chosen, "inspect", "Show how a file is read", runInspect);
    addCommand(app, chosen, "devices", "List the processors that can compute a profile", runDevices);
    addCommand(app, chosen, "variants", "List the kernels", runVariants);
    addCommand(app, chosen, "bench", "Time the computation of a profile", runBench);
    addCommand(app, chosen, "tune", "Find and remember the fastest kernels for this computer", runTune);

    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForVersion&) {
        return printing(app.version() + '\n');
    } catch (const CLI::CallForHelp&) {
        return printing(app.help());
    } catch (const CLI::ParseError& error) {
        const std::vector<CLI::App*> commands = app.get_subcommands();
        throw InputError(fmt::format("{}. For usage, run: refrain-cli {}--help", error.what(),
                                     commands.empty() ? "" : commands.front()->get_name() + ' '));
    }
    if (!chosen) {
        throw InputError("No command was given.\n\n" + app.help());
    }
    return chosen;
}

} // namespace refrain::cli

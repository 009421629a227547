#include "app/cli/QuestionFlags.h"

#include "app/cli/Flags.h"

namespace refrain::cli {
namespace {

constexpr int mostCounted = 1000;

void addTop(CLI::App& command, QuestionOptions& options, int usual) {
    options.picking.options.top = usual;
    addNumber(command, "--top", options.picking.options.top, fmt::format("How many to list (default: {})", usual), 1);
}

void addPatternFlags(CLI::App& command, QuestionOptions& options) {
    CLI::Option* like = command.add_option("--like", options.range, "Look for these rows")->type_name("A:B");
    CLI::Option* file =
        addSecondSeriesFlags(command, "--pattern", options.other, "Look for the series in this file")->excludes(like);
    CLI::Option* motif =
        addNumber(command, "--motif", options.motif, "Look for this motif; 1 is the best", 1)->excludes(like, file);
    command.get_option("--window")->needs(motif);
    addTop(command, options, 10);
    addOption(
        command, "--similarity", "List every match with at least this correlation",
        [&options](const std::string& text) { options.question.leastCorrelation = parseReal("--similarity", text); })
        ->type_name("X")
        ->excludes("--top");
}

void addOwnFlags(CLI::App& command, QuestionOptions& options) {
    Question& question = options.question;
    switch (question.kind) {
    case QuestionKind::Windows:
        command.add_option("--between", options.range, "The shortest and longest window (default: around the periods)")
            ->type_name("M:M");
        addNumber(command, "--count", question.count, "How many windows (default: 24)", 1, mostCounted);
        break;
    case QuestionKind::Similar:
        addPatternFlags(command, options);
        break;
    case QuestionKind::Discords:
        addChoice(command, "--by", options.measure, "The measure (default: shape)",
                  {"shape", "plain", "kth-neighbour", "past"});
        addNumber(command, "--neighbours", question.neighbours, "k, for kth-neighbour (default: 2)", 1,
                  mostDiscordNeighbours);
        addTop(command, options, 3);
        break;
    case QuestionKind::Compare:
        addSecondSeriesFlags(command, "--against", options.other, "The file that is normal")
            ->excludes(command.add_option("--normal", options.range, "The rows that are normal")->type_name("A:B"));
        addTop(command, options, 3);
        break;
    case QuestionKind::Regimes:
        addNumber(command, "--regimes", question.count, "How many (default: as many as are clear)", 1, mostCounted);
        break;
    case QuestionKind::Snippets:
        addNumber(command, "--count", question.count, "How many (default: 3)", 1, mostCounted);
        break;
    case QuestionKind::Channels:
        addList(command, "--channels", options.channels, "NAME,...", "The columns (default: every numeric one)");
        command.add_flag("--include-constant", options.picking.options.includeConstantWindows,
                         "Let flat stretches count");
        addTop(command, options, 3);
        break;
    default:
        break;
    }
}

void addProjectFlags(CLI::App& command, ProjectFlags& flags) {
    command.add_option("PROJECT", flags.file, "A project from `analyze --save` or the desktop program")
        ->type_name("")
        ->required();
    command.add_option("--source", flags.source, "Where its data file has moved to")->type_name("FILE");
}

} // namespace

void declare(CLI::App& command, QuestionOptions& options) {
    const QuestionKind kind = options.question.kind;
    addImportFlags(command, options.input);
    if (kind != QuestionKind::Windows && kind != QuestionKind::Missing) {
        addWindow(command, options.window);
    }
    addOwnFlags(command, options);
    if (kind == QuestionKind::Channels) {
        addList(command, "--mask", options.picking.masked, "A:B,...", "Leave these rows out of the ranking");
    } else if (kind != QuestionKind::Regimes && kind != QuestionKind::Missing) {
        addMaskFlags(command, options.picking);
    }
    addDeviceFlags(command, options.compute);
    addJobFlags(command, options.compute);
    addOutputFlags(command, options.output, {"text", "json", "csv"});
    command.add_flag("--curves", options.curves, "Add the curves, with a value for every row, to the JSON");
}

void declare(CLI::App& command, ReportOptions& options) {
    addProjectFlags(command, options.project);
    command.add_option("-o,--output", options.output.path, "Write here instead of to standard output")
        ->type_name("FILE");
}

void declare(CLI::App& command, NoteOptions& options) {
    addProjectFlags(command, options.project);
    CLI::Option* rows =
        command.add_option("--at", options.rows, "Set the note on these rows; with no words, remove it")
            ->type_name("A:B");
    command.add_option("--label", options.label, "A few words")->needs(rows);
    command.add_option("--text", options.text, "Any more")->needs(rows);
    addOutputFlags(command, options.output, {"csv", "json"});
}

} // namespace refrain::cli

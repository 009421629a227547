#include "app/cli/Flags.h"

namespace refrain::cli {
namespace {

constexpr int mostThreads = 4096;

} // namespace

double parseReal(std::string_view flag, std::string_view text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) {
        throw InputError(fmt::format("{} needs a number such as 0.9, not \"{}\".", flag, text));
    }
    return number;
}

CLI::Option* addList(CLI::App& command, const std::string& flag, std::vector<std::string>& list,
                     const std::string& type, const std::string& help) {
    return addOption(command, flag, help, [&list](const std::string& text) { list.push_back(text); })
        ->type_name(type)
        ->delimiter(',')
        ->take_all();
}

CLI::Option* addWindow(CLI::App& command, std::string& window) {
    return command.add_option("--window", window, "Rows, or a length of time such as 1d; auto looks for a period")
        ->type_name("M|auto");
}

void addThreads(CLI::App& command, int& threads) {
    addNumber(command, "--threads", threads, "CPU threads (default: 0, for every core)", 0, mostThreads);
}

void addDeviceFlags(CLI::App& command, ComputeFlags& flags) {
    addChoice(command, "--device", flags.device, "Where to compute (default: auto)", {"auto", "cpu", "gpu"});
    addThreads(command, flags.threads);
}

void addOutputFlags(CLI::App& command, OutputFlags& flags, const std::vector<std::string>& formats) {
    command.add_option("-o,--output", flags.path, "Write here instead of to standard output")->type_name("FILE");
    CLI::Option* format = addChoice(command, "--format", flags.format,
                                    fmt::format("Default: by the extension of --output, or {}", formats[0]), formats);
    command.add_flag("--json", flags.json, "Short for --format json")->excludes(format);
}

void addMaskFlags(CLI::App& command, PickingFlags& flags) {
    addList(command, "--mask", flags.masked, "A:B,...", "Leave these rows out of the ranking");
    addNumber(command, "--mask-flat", flags.options.mask.flatRun, "Leave out windows with N equal values in a row",
              std::int64_t{2});
    addOption(
        command, "--mask-below", "Leave out windows whose maximum less minimum is below X",
        [&flags](const std::string& text) { flags.options.mask.leastAmplitude = parseReal("--mask-below", text); })
        ->type_name("X");
}

CLI::Option* addSecondSeriesFlags(CLI::App& command, const std::string& flag, SecondSeriesFlags& flags,
                                  const std::string& help) {
    CLI::Option* file =
        command.add_option(flag, flags.file, help)->type_name("FILE")->check([](const std::string& name) {
            return name.empty() ? "the file name is empty" : "";
        });
    command.add_option(flag + "-column", flags.column, "Its column (default: as --column)")
        ->type_name("NAME|POSITION")
        ->needs(file);
    command.add_option(flag + "-rows", flags.rows, "Its rows (default: all)")->type_name("A:B")->needs(file);
    return file;
}

} // namespace refrain::cli

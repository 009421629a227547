#include "app/cli/Output.h"

#include "app/cli/ImportFlags.h"
#include "engine/core/Errors.h"
#include "engine/output/AtomicFile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

namespace refrain::cli {
namespace {

/// Standard input may be a file, through a redirection.
bool isSameFile(std::string_view input, const std::string& target) {
    std::error_code ignored;
    return std::filesystem::equivalent(input == "-" ? "/dev/stdin" : input, target, ignored) &&
           (input != "-" || std::filesystem::is_regular_file(target, ignored));
}

} // namespace

void checkIsNoInput(const OutputFlags& output, std::string_view input) {
    if (output.path != "-" && isSameFile(input, output.path)) {
        throw InputError(fmt::format("--output would overwrite the input file \"{}\". Choose another name.",
                                     input == "-" ? output.path : input));
    }
}

void checkIsNoFurtherInput(const OutputFlags& output, const ImportFlags& input) {
    checkIsNoInput(output, input.events);
    for (const std::string& file : input.joined) {
        checkIsNoInput(output, file);
    }
}

Output::Output(OutputFlags flags, std::initializer_list<std::string_view> inputs, std::stop_token stop)
    : m_flags(std::move(flags)), m_stop(std::move(stop)) {
    if (!isFile()) {
        return;
    }
    for (const std::string_view input : inputs) {
        checkIsNoInput(m_flags, input);
    }
    checkWritable(m_flags.path);
}

OutputFormat Output::format() const {
    std::string name = m_flags.format;
    if (const std::size_t dot = m_flags.path.rfind('.'); name.empty() && dot != std::string::npos) {
        name = m_flags.path.substr(dot + 1);
        std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    }
    if (m_flags.json || name == "json") {
        return OutputFormat::Json;
    }
    return name == "csv"                             ? OutputFormat::Csv
           : name == "xlsx" && m_flags.takesWorkbook ? OutputFormat::Xlsx
                                                     : OutputFormat::Text;
}

ExportFormat Output::exportFormat() const {
    return wantsJson() ? ExportFormat::Json : format() == OutputFormat::Xlsx ? ExportFormat::Xlsx : ExportFormat::Csv;
}

void Output::write(const std::function<void(std::ostream&)>& writeResult) const {
    const auto throwIfStopped = [this] {
        if (m_stop.stop_requested()) {
            throw Stopped();
        }
    };
    const auto writeUnlessStopped = [&](std::ostream& out) {
        throwIfStopped();
        writeResult(out);
        throwIfStopped();
    };
    if (isFile()) {
        writeFileAtomically(m_flags.path, writeUnlessStopped);
    } else {
        writeStandardOutput(writeUnlessStopped);
    }
}

void checkSecondTarget(std::string_view flag, const std::string& path, std::initializer_list<std::string_view> others) {
    const auto resolved = [](std::string_view name) {
        std::error_code ignored;
        return std::filesystem::weakly_canonical(std::filesystem::absolute(name), ignored);
    };
    for (const std::string_view other : others) {
        if (!other.empty() && (resolved(other) == resolved(path) || isSameFile(other, path))) {
            throw InputError(
                fmt::format("{} would overwrite \"{}\". Choose another name.", flag, other == "-" ? path : other));
        }
    }
    checkWritable(path);
}

} // namespace refrain::cli

// Where a command's result goes, and in which format.
#pragma once

#include "engine/export/ExportFormat.h"

#include <functional>
#include <initializer_list>
#include <iosfwd>
#include <stop_token>
#include <string>
#include <string_view>

namespace refrain::cli {

enum class OutputFormat { Text, Csv, Json, Xlsx };

struct ImportFlags;

struct OutputFlags {
    std::string path;   ///< Empty or "-" for standard output.
    std::string format; ///< "text", "csv", "json" or "xlsx"; empty to go by the file's extension.
    bool json = false;
    bool takesWorkbook = false;
};

class Output {
public:
    /// Throws InputError when the target is one of `inputs` or cannot be written: make this before the work starts.
    Output(OutputFlags flags, std::initializer_list<std::string_view> inputs, std::stop_token stop);

    /// The format asked for by flag or by extension, or else Text.
    [[nodiscard]] OutputFormat format() const;
    [[nodiscard]] bool wantsJson() const { return format() == OutputFormat::Json; }
    [[nodiscard]] ExportFormat exportFormat() const;

    /// A file is written in full or not at all. Throws Stopped after an interrupt.
    void write(const std::function<void(std::ostream&)>& writeResult) const;

    [[nodiscard]] bool isFile() const { return !m_flags.path.empty() && m_flags.path != "-"; }

private:
    OutputFlags m_flags;
    std::stop_token m_stop;
};

/// Throws InputError when the output would replace any of the further files that `input` names.
void checkIsNoFurtherInput(const OutputFlags& output, const ImportFlags& input);

/// Throws InputError when the output would replace `input`.
void checkIsNoInput(const OutputFlags& output, std::string_view input);

/// For a file that is written beside the output. Throws InputError when it is one of `others` or cannot be written.
void checkSecondTarget(std::string_view flag, const std::string& path, std::initializer_list<std::string_view> others);

} // namespace refrain::cli

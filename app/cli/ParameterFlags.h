// The flags that an analysis's declared parameters give.
#pragma once

#include "app/cli/ImportFlags.h"
#include "engine/study/Analysis.h"
#include "engine/study/Study.h"

namespace refrain::cli {

struct ParameterFlags {
    std::vector<Parameter> parameters;
    Settings given = {};
    /// What can be read only with the series at hand: windows, ranges of rows and columns.
    std::map<std::string, std::vector<std::string>, std::less<>> texts = {};
    SecondSeriesFlags other = {};
};

/// A flag for each of `flags.parameters`. `flags` must outlive the parsing.
void addParameterFlags(CLI::App& command, ParameterFlags& flags);

/// The complete settings for the study's current series. A second series is read as `input` says, and joins the study.
/// Says which window it suggests.
Settings resolveSettings(const ParameterFlags& flags, Study& study, const ImportFlags& input, int threads,
                         const std::stop_token& stop);

} // namespace refrain::cli

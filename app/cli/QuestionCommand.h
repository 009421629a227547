// `windows`, `similar`, `discords`, `compare`, `regimes`, `chain`, `snippets`, `channels` and `missing`.
#pragma once

#include "app/cli/Computation.h"
#include "app/cli/ImportFlags.h"
#include "app/cli/Output.h"
#include "app/cli/PickingFlags.h"
#include "engine/questions/Question.h"

namespace refrain::cli {

struct QuestionOptions {
    ImportFlags input;
    Question question; ///< Without the parts below, which need the series.
    std::string window;
    PickingFlags picking;
    std::string range;
    int motif = 0; ///< Similar: the rank of the motif that is the pattern, from 1.
    SecondSeriesFlags other;
    std::string measure = "shape";
    std::vector<std::string> channels;
    bool curves = false;
    ComputeFlags compute;
    OutputFlags output;
};

void runQuestion(const QuestionOptions& options, const std::stop_token& stop);

} // namespace refrain::cli

// Starting a GPU takes longer than a small job does on the CPU. So `auto` leaves it off until the work in hand, with
// what the CPU has done in its place so far, would repay the start.
#pragma once

#include "kernels/api/Join.h"

namespace refrain {

/// `cpuSeconds` is what the work in hand would take on the CPU. Once true, it stays so.
bool repaysGpuStart(double cpuSeconds);

/// Counts work that the CPU did under `auto`.
void countCpuWork(double seconds);

/// For a program that will compute again and again, or has started the GPU already.
void ignoreGpuStart();

/// Roughly. With 0 threads, on every core.
double cpuSecondsFor(const kernels::JoinProblem& problem, int threads);

} // namespace refrain

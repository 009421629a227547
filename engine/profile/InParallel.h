// Runs many small searches at once, each of which computes profiles of its own.
#pragma once

#include "engine/profile/Task.h"

#include <functional>
#include <span>

namespace refrain {

/// Calls `work` for 0 up to `items`, the first ones first, with a task that has its share of the threads. Each holds
/// some bytes for each of `rows`, which limits how many run at once. Their profiles are quick and many, so they go into
/// no cache and no checkpoint. The progress counts each item by its place in `costs`, or all alike.
void inParallel(const Task& task, std::int64_t items, std::int64_t rows,
                const std::function<void(std::int64_t item, const Task& each)>& work,
                std::span<const double> costs = {});

} // namespace refrain

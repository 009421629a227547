// What a worker asks of its job. The job may be in this process or on another machine.
#pragma once

#include "engine/profile/PendingPairs.h"

#include <optional>
#include <string>

namespace refrain {

enum class JobPhase {
    Open,
    Over, ///< Every pair is handed in, or the job was stopped.
};

/// What a worker has found since it last handed in.
struct WorkReport {
    kernels::Profile profile;
    std::optional<kernels::Placements> excerpt;
    Patches unfinished; ///< What it has taken and `profile` does not yet cover.
};

/// Workers are numbered from 0. Every call is safe from any thread.
class Dispatcher {
public:
    virtual ~Dispatcher() = default;

    virtual int enlist() = 0;

    /// These two give nothing when nothing is left for now. Work comes back when another worker fails.
    virtual Patches takeRound(int worker, const RoundSize& size) = 0;
    virtual Patches takeTile(int worker, std::int64_t longestSide) = 0;

    /// `paths` are those of all the worker's rounds so far.
    virtual JobPhase advance(int worker, std::int64_t pairs, const kernels::PathCounts& paths) = 0;

    virtual void handIn(int worker, WorkReport report) = 0;

    /// Returns all that the worker has taken and not handed in. `notice`, unless empty, tells the user why.
    virtual void giveBack(int worker, const std::string& notice) = 0;

    /// All that has been handed in. Absent before anything has.
    virtual std::optional<kernels::Profile> known() = 0;
};

} // namespace refrain

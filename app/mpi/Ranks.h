// This process among the others of an MPI job.
#pragma once

#include "engine/profile/ComputeProfile.h"

namespace refrain::mpi {

/// Starts MPI, and ends it.
class Ranks {
public:
    Ranks(int& argc, char**& argv);
    ~Ranks();

    Ranks(const Ranks&) = delete;
    Ranks& operator=(const Ranks&) = delete;

    [[nodiscard]] int own() const { return m_own; }
    [[nodiscard]] int count() const { return m_count; }

    /// Whether MPI may be called from one thread after another.
    [[nodiscard]] bool allowThreads() const { return m_allowThreads; }

    /// Shares the machine's GPUs and cores among its ranks, as far as the request leaves them open.
    [[nodiscard]] ProfileRequest withOwnShare(ProfileRequest request) const;

    /// Ends every rank, for a failure that would leave the others waiting.
    static void abort(int status);

private:
    int m_own = 0;
    int m_count = 1;
    int m_ownOnMachine = 0;
    int m_countOnMachine = 1;
    bool m_allowThreads = false;
};

} // namespace refrain::mpi

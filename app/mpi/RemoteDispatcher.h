// Carries the calls of other ranks' workers to the leader's dispatcher.
#pragma once

#include "app/mpi/Channel.h"

#include <mutex>

namespace refrain::mpi {

/// The side of a rank that helps.
class RemoteDispatcher final : public Dispatcher {
public:
    int enlist() override;
    Patches takeRound(int worker, const RoundSize& size) override;
    Patches takeTile(int worker, std::int64_t longestSide) override;
    JobPhase advance(int worker, std::int64_t pairs, const kernels::PathCounts& paths) override;
    void handIn(int worker, WorkReport report) override;
    void giveBack(int worker, const std::string& notice) override;
    std::optional<kernels::Profile> known() override;

    /// Call this last, once the rank's workers have ended.
    void leave();

private:
    Message ask(const Message& question);

    std::mutex m_mutex;
};

/// The leader's side. Returns when that many ranks have left.
void serveRanks(Dispatcher& dispatcher, int helpingRanks);

} // namespace refrain::mpi

// Messages between ranks. All ranks run the same build on the same kind of processor, so values travel as they are.
#pragma once

#include "engine/profile/Dispatcher.h"

namespace refrain::mpi {

inline constexpr int leaderRank = 0;
inline constexpr int anyRank = -1;

enum class Call {
    // From the leader.
    Start,
    NoJob,
    Reply,
    // To the leader: the calls of a Dispatcher, and a rank's last word.
    Enlist,
    TakeRound,
    TakeTile,
    Advance,
    HandIn,
    GiveBack,
    Known,
    Leave,
};

/// Each call uses the members that it needs.
struct Message {
    struct Values {
        Call call = Call::Reply;
        int worker = 0;
        std::int64_t number = 0;
        RoundSize roundSize = {};
        kernels::PathCounts paths = {};
        std::optional<kernels::Placements> excerpt = std::nullopt;
    };

    Values values = {};
    Patches patches = {};
    std::string text = {};
    std::optional<kernels::Profile> profile = std::nullopt;
};

// One thread at a time may call these.

void send(int rank, const Message& message);

/// Sleeps until a message comes, which leaves the core to the workers. Returns the sender.
int receive(int rank, Message& message);

/// Every rank calls this; the leader's values go to the others, which get them back.
std::vector<double> broadcast(std::span<const double> values);

} // namespace refrain::mpi

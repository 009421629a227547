#include "app/mpi/RemoteDispatcher.h"

#include <fmt/format.h>

namespace refrain::mpi {
namespace {

Message answer(Dispatcher& dispatcher, Message question, int sender) {
    const Message::Values& asked = question.values;
    Message reply;
    switch (asked.call) {
    case Call::Enlist:
        reply.values.worker = dispatcher.enlist();
        break;
    case Call::TakeRound:
        reply.patches = dispatcher.takeRound(asked.worker, asked.roundSize);
        break;
    case Call::TakeTile:
        reply.patches = dispatcher.takeTile(asked.worker, asked.number);
        break;
    case Call::Advance:
        reply.values.number = static_cast<std::int64_t>(dispatcher.advance(asked.worker, asked.number, asked.paths));
        break;
    case Call::HandIn:
        dispatcher.handIn(asked.worker, {std::move(question.profile).value_or(kernels::Profile()), asked.excerpt,
                                         std::move(question.patches)});
        break;
    case Call::GiveBack:
        dispatcher.giveBack(asked.worker,
                            question.text.empty() ? "" : fmt::format("Rank {}: {}", sender, question.text));
        break;
    case Call::Known:
        reply.profile = dispatcher.known();
        break;
    default:
        break;
    }
    return reply;
}

} // namespace

int RemoteDispatcher::enlist() {
    return ask({{Call::Enlist}}).values.worker;
}

Patches RemoteDispatcher::takeRound(int worker, const RoundSize& size) {
    return ask({{.call = Call::TakeRound, .worker = worker, .roundSize = size}}).patches;
}

Patches RemoteDispatcher::takeTile(int worker, std::int64_t longestSide) {
    return ask({{Call::TakeTile, worker, longestSide}}).patches;
}

JobPhase RemoteDispatcher::advance(int worker, std::int64_t pairs, const kernels::PathCounts& paths) {
    return static_cast<JobPhase>(
        ask({{.call = Call::Advance, .worker = worker, .number = pairs, .paths = paths}}).values.number);
}

void RemoteDispatcher::handIn(int worker, WorkReport report) {
    ask({.values = {.call = Call::HandIn, .worker = worker, .excerpt = report.excerpt},
         .patches = std::move(report.unfinished),
         .profile = std::move(report.profile)});
}

void RemoteDispatcher::giveBack(int worker, const std::string& notice) {
    ask({.values = {Call::GiveBack, worker}, .text = notice});
}

std::optional<kernels::Profile> RemoteDispatcher::known() {
    return ask({{Call::Known}}).profile;
}

void RemoteDispatcher::leave() {
    ask({{Call::Leave}});
}

Message RemoteDispatcher::ask(const Message& question) {
    const std::lock_guard lock(m_mutex);
    send(leaderRank, question);
    Message reply;
    receive(leaderRank, reply);
    return reply;
}

void serveRanks(Dispatcher& dispatcher, int helpingRanks) {
    while (helpingRanks > 0) {
        Message question;
        const int sender = receive(anyRank, question);
        helpingRanks -= question.values.call == Call::Leave ? 1 : 0;
        send(sender, answer(dispatcher, std::move(question), sender));
    }
}

} // namespace refrain::mpi

#include "engine/study/Memo.h"

#include "engine/core/Errors.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <set>
#include <tuple>

namespace refrain {

struct Memo::Steps {
    std::mutex mutex;
    std::condition_variable_any ended;
    std::set<std::string> begun;
    std::map<std::string, std::any> values; ///< Never changed once they are here.
};

bool Memo::has(std::string_view step) const {
    if (!m_steps) {
        return false;
    }
    const std::lock_guard lock(m_steps->mutex);
    return m_steps->values.contains(m_prefix + std::string(step));
}

Memo Memo::within(std::string_view part) const {
    Memo inner = *this;
    inner.m_prefix.append(part).push_back('/');
    return inner;
}

const std::any& Memo::valueOf(std::string_view step, const std::stop_token& stop,
                              const std::function<std::any()>& work) const {
    const std::string name = m_prefix + std::string(step);
    Steps& steps = *m_steps;
    std::unique_lock lock(steps.mutex);
    if (!steps.ended.wait(lock, stop, [&] { return !steps.begun.contains(name); })) {
        throw Stopped();
    }
    if (const auto known = steps.values.find(name); known != steps.values.end()) {
        return known->second;
    }
    steps.begun.insert(name);
    lock.unlock();
    const auto end = [&] {
        lock.lock();
        steps.begun.erase(name);
        steps.ended.notify_all();
    };
    std::any value;
    try {
        value = work();
    } catch (...) {
        end(); // Whoever waits takes the step over.
        throw;
    }
    end();
    return steps.values[name] = std::move(value);
}

Memos::Stretch::Stretch(const Series& series)
    : table(series.sharedTable()), column(series.column()), rows{series.firstRow(), series.firstRow() + series.size()} {
}

bool Memos::Stretch::operator==(const Stretch& other) const {
    return !table.owner_before(other.table) && !other.table.owner_before(table) && column == other.column &&
           rows == other.rows;
}

Memo Memos::of(std::string_view analysis, const Series& series, const std::optional<Series>& other,
               const Settings& settings) {
    constexpr std::size_t maxMemos = 12; // That of the motifs of a million rows takes about 15 MB.
    Slot wanted{std::string(analysis), Stretch(series), other ? Stretch(*other) : Stretch(), settings, {}};
    const auto keyOf = [](const Slot& slot) { return std::tie(slot.analysis, slot.series, slot.other, slot.settings); };
    const std::lock_guard lock(m_mutex);
    std::erase_if(m_slots, [](const Slot& slot) { return slot.series.table.expired(); });
    if (const auto slot = std::ranges::find(m_slots, keyOf(wanted), keyOf); slot != m_slots.end()) {
        m_slots.splice(m_slots.begin(), m_slots, slot);
    } else {
        wanted.memo.m_steps = std::make_shared<Memo::Steps>();
        m_slots.push_front(std::move(wanted));
        m_slots.resize(std::min(m_slots.size(), maxMemos));
    }
    return m_slots.front().memo;
}

} // namespace refrain

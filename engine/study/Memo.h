// The steps of long analyses that have been computed, so that a run with other settings, or one that was stopped, or
// one beside another, computes none of them again.
//
//     const Memo memo = inputs.memo("motifs", {setting::top});
//     const Seeds seeds = memo.once("seeds", task.stop, [&] { return findSeeds(task); });
#pragma once

#include "engine/series/Series.h"
#include "engine/study/Settings.h"

#include <any>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

namespace refrain {

/// Copies share their steps, also among threads. One that does not come from Memos remembers nothing.
class Memo {
public:
    /// What `work` gave for this step, or gives now. While another thread works on the step, this one waits for it.
    template <typename Work>
    auto once(std::string_view step, const std::stop_token& stop, const Work& work) const {
        return m_steps ? std::any_cast<decltype(work())>(valueOf(step, stop, work)) : work();
    }

    [[nodiscard]] bool has(std::string_view step) const;

    /// The same memo, in which the name of every step starts with `part`.
    [[nodiscard]] Memo within(std::string_view part) const;

private:
    friend class Memos;
    struct Steps;

    [[nodiscard]] const std::any& valueOf(std::string_view step, const std::stop_token& stop,
                                          const std::function<std::any()>& work) const;

    std::shared_ptr<Steps> m_steps;
    std::string m_prefix;
};

/// Holds the memos that were asked for last, for as long as their tables live. Safe to share among threads.
class Memos {
public:
    /// The same for the same arguments.
    Memo of(std::string_view analysis, const Series& series, const std::optional<Series>& other,
            const Settings& settings);

private:
    /// A series, which this does not keep alive.
    struct Stretch {
        Stretch() = default;
        explicit Stretch(const Series& series);
        bool operator==(const Stretch& other) const;

        std::weak_ptr<const Table> table;
        std::size_t column = 0;
        RowRange rows;
    };

    struct Slot {
        std::string analysis;
        Stretch series;
        Stretch other;
        Settings settings;
        Memo memo;
    };

    std::mutex m_mutex;
    std::list<Slot> m_slots; ///< The last used first.
};

} // namespace refrain

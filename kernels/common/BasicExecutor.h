// The part of an Executor that is the same on every platform: preparation, the first guess and the answer.
#pragma once

#include "kernels/api/Join.h"
#include "kernels/common/Answer.h"
#include "kernels/common/Executor.h"
#include "kernels/common/FirstGuess.h"
#include "kernels/common/ScreenPreparation.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

namespace refrain::kernels {

/// Beyond what WindowPreparation.h lists, the Platform gives `gapFunction()`, `guessesPerWindow`, `screenEpsilon()`
/// and `collect(answer, rows)`, which fills a Profile.
template <typename Platform>
class BasicExecutor : public Executor {
public:
    template <typename... Arguments>
    explicit BasicExecutor(int stride, Arguments&&... arguments)
        : m_platform(std::forward<Arguments>(arguments)...), m_stride(stride) {}

    void prepareWindows(const SeriesSurvey& rows, const SeriesSurvey& columns, int window) override {
        const bool selfJoin = &rows == &columns;
        m_join.window = window;
        m_join.exclusion = selfJoin ? static_cast<int>(exclusionZone(window)) : -1;
        m_join.settledKey =
            std::max(2U, static_cast<std::uint32_t>(settledDistance / (2 * std::sqrt(window)) * keyRange));
        m_join.rows = kernels::prepareWindows(m_platform, rows, window, true);
        m_join.columns = selfJoin ? m_join.rows : kernels::prepareWindows(m_platform, columns, window, false);
        m_constantColumns = columns.constantWindows();
        m_presentColumns = columns.presentWindows();
    }

    ScreenCoverage prepareScreen(const SeriesSurvey& rows, const SeriesSurvey& columns) override {
        const float epsilon = m_platform.screenEpsilon();
        ScreenPreparation<Platform> rowSide(m_platform, rows, m_join.rows, m_join.window, m_stride, epsilon);
        std::optional<ScreenPreparation<Platform>> otherSide;
        if (!isSelfJoin()) {
            otherSide.emplace(m_platform, columns, m_join.columns, m_join.window, m_stride, epsilon);
        }
        ScreenCoverage coverage;
        coverage.runLength = cheapestRunLength([&](int runLength) {
            const double weakness = rowSide.weakness(runLength);
            return otherSide ? (weakness + otherSide->weakness(runLength)) / 2 : weakness;
        });
        coverage.leftOutRows = rowSide.cover(coverage.runLength);
        coverage.leftOutColumns = otherSide ? otherSide->cover(coverage.runLength) : coverage.leftOutRows;
        prepareOperands(rowSide, otherSide ? *otherSide : rowSide);
        return coverage;
    }

    void guess() override {
        const FirstGuess<GapFunction> guess{m_join, Platform::guessesPerWindow, m_platform.gapFunction()};
        m_platform.forEach({0, guess.items()}, 32 * guess.stretchRows() + m_join.window, guess);
    }

    Profile answer(bool direct) override {
        return m_platform.collect(
            Answer<GapFunction>{m_join, m_constantColumns, m_presentColumns, direct, m_platform.gapFunction()});
    }

protected:
    /// Lays out the cores' step terms as the platform's screen reads them. In a self-join both sides are one object.
    virtual void prepareOperands(const ScreenPreparation<Platform>& rows,
                                 const ScreenPreparation<Platform>& columns) = 0;

    [[nodiscard]] Platform& platform() { return m_platform; }
    [[nodiscard]] const JoinView& join() const { return m_join; }
    [[nodiscard]] int stride() const { return m_stride; }
    [[nodiscard]] bool isSelfJoin() const { return m_join.exclusion >= 0; }

private:
    using GapFunction = typename Platform::GapFunction;

    /// Long runs repay their starting product; short ones have tighter bounds.
    template <typename Weakness>
    [[nodiscard]] int cheapestRunLength(const Weakness& weakness) const {
        constexpr double costOfUselessCores = 12;
        const int longest =
            8 * static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::clamp(m_join.window, 512, 8192))));
        std::pair<double, int> cheapest{std::numeric_limits<double>::infinity(), longest};
        for (const int runLength : {longest, longest / 2, longest / 4, longest / 16}) {
            const double cost = (m_join.window + 64.0) / runLength + costOfUselessCores * weakness(runLength);
            if (cost >= cheapest.first) {
                break;
            }
            cheapest = {cost, runLength};
        }
        return cheapest.second;
    }

    Platform m_platform;
    int m_stride;
    JoinView m_join;
    Extent m_constantColumns;
    Extent m_presentColumns;
};

} // namespace refrain::kernels

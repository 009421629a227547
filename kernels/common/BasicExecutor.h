// The part of an Executor that is the same on every platform: preparation, the first guess and the answer.
#pragma once

#include "kernels/common/Adoption.h"
#include "kernels/common/Executor.h"
#include "kernels/common/FirstGuess.h"
#include "kernels/common/LedgerReader.h"
#include "kernels/common/ScreenPreparation.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

namespace refrain::kernels {

/// Beyond what WindowPreparation.h lists, the Platform gives `gapFunction()`, `screenEpsilon()`, `collect(answer)`,
/// which fills the distances and indices of a Profile, and `expect(answer)`, which gives it time to get ready for that.
template <typename Platform>
class BasicExecutor : public Executor {
public:
    template <typename... Arguments>
    explicit BasicExecutor(Variant variant, Arguments&&... arguments)
        : m_platform(std::forward<Arguments>(arguments)...), m_variant(std::move(variant)) {}

    void prepareWindows(const JoinShape& shape, const SeriesSurvey& rows, const SeriesSurvey& columns) override {
        m_join = shape.view;
        m_sameSeries = shape.sameSeries;
        m_join.keyDoubt = m_variant.precision() == Precision::Single ? m_join.keyDoubt : provenKeyDoubt;
        const Metric metric = m_join.rows.metric;
        m_join.rows = kernels::prepareWindows(m_platform, rows, m_join.window, metric, rows.unit());
        // Plain distances subtract one series from the other, so both must be in one unit.
        const double unit = metric == Metric::Plain ? rows.unit() : columns.unit();
        m_join.columns =
            m_sameSeries ? m_join.rows : kernels::prepareWindows(m_platform, columns, m_join.window, metric, unit);
        m_join.rows.ledger = openLedger();
        m_join.columns.ledger = shape.symmetric ? m_join.rows.ledger : Ledger{};
        m_platform.expect(LedgerReader<GapFunction>{m_join, true, m_platform.gapFunction()});
    }

    ScreenCoverage prepareScreen(const SeriesSurvey& rows, const SeriesSurvey& columns) override {
        const ScreenArithmetic arithmetic{stride(), screenEpsilon(), m_variant.operands == OperandFormat::Half};
        ScreenPreparation<Platform> rowSide(m_platform, rows, m_join.rows, m_join.window, arithmetic);
        std::optional<ScreenPreparation<Platform>> otherSide;
        if (!m_sameSeries) {
            otherSide.emplace(m_platform, columns, m_join.columns, m_join.window, arithmetic);
        }
        ScreenCoverage coverage;
        coverage.runLength = cheapestRunLength([&](int runLength) {
            const double weakness = rowSide.weakness(runLength);
            return otherSide ? (weakness + otherSide->weakness(runLength)) / 2 : weakness;
        });
        coverage.leftOutRows = rowSide.cover(coverage.runLength);
        coverage.leftOutColumns = otherSide ? otherSide->cover(coverage.runLength) : coverage.leftOutRows;
        const ScreenPreparation<Platform>& columnSide = otherSide ? *otherSide : rowSide;
        m_rowScreen = rowSide.screen();
        m_columnScreen = columnSide.screen();
        m_columnScreen.gapCeiling = columnsAsk() ? m_columnScreen.gapCeiling : static_cast<float>(notAsking);
        // Limits are first taken from gaps that must at least be numbers.
        if (!m_sameSeries) {
            refreshGaps(m_join.transposed(), m_columnScreen);
        }
        prepareOperands(rowSide, columnSide);
        return coverage;
    }

    void guess(int perWindow) override {
        const FirstGuess<GapFunction> guess{m_join, perWindow, m_platform.gapFunction()};
        m_platform.forEach({0, guess.items()}, 32 * guess.stretchRows() + m_join.window, guess);
    }

    void adopt(std::span<const double> distances, std::span<const std::int64_t> indices) override {
        const std::int64_t atOnce = std::min<std::int64_t>(std::ssize(indices), 1 << 22);
        if (m_adoptedIndices == nullptr) {
            m_adoptedIndices = m_platform.template allocate<std::int64_t>(atOnce);
            m_adoptedDistances = m_platform.template allocate<double>(atOnce);
        }
        for (std::int64_t first = 0; first < std::ssize(indices); first += atOnce) {
            const std::int64_t count = std::min(atOnce, std::ssize(indices) - first);
            m_platform.upload(indices.subspan(first, count), m_adoptedIndices);
            m_platform.upload(distances.subspan(first, count), m_adoptedDistances);
            m_platform.forEach(
                {0, count}, m_join.window,
                Adoption<GapFunction>{m_join, m_platform.gapFunction(), first, m_adoptedDistances, m_adoptedIndices});
        }
    }

    Profile answer(bool direct) override {
        return m_platform.collect(LedgerReader<GapFunction>{m_join, direct, m_platform.gapFunction()});
    }

protected:
    /// The relative error that one group of samples can add to a covariance.
    [[nodiscard]] virtual float screenEpsilon() const { return m_platform.screenEpsilon(); }

    /// Lays out the cores' step terms as the platform's screen reads them, and the limits of columns that never ask.
    virtual void prepareOperands(const ScreenPreparation<Platform>& rows,
                                 const ScreenPreparation<Platform>& columns) = 0;

    /// The first step of refreshLimits. Columns that ask share the rows' gaps.
    void refreshGaps() { refreshGaps(m_join, m_rowScreen); }

    [[nodiscard]] Platform& platform() { return m_platform; }
    [[nodiscard]] const JoinView& join() const { return m_join; }
    [[nodiscard]] const ScreenView& rowScreen() const { return m_rowScreen; }
    [[nodiscard]] const ScreenView& columnScreen() const { return m_columnScreen; }
    [[nodiscard]] const Variant& variant() const { return m_variant; }
    [[nodiscard]] int stride() const { return m_variant.stride; }
    [[nodiscard]] bool columnsAsk() const {
        return m_join.columns.ledger.best != nullptr && m_join.kind != ProfileKind::Summary;
    }

private:
    using GapFunction = typename Platform::GapFunction;

    void refreshGaps(const JoinView& join, const ScreenView& screen) {
        if (join.isPlain()) {
            m_platform.forEach(paddedRange<Platform>(join.rows.count), 4, RefreshBar{join, screen});
        } else {
            m_platform.forEach(paddedRange<Platform>(join.rows.count), 4, RefreshGap{join, screen});
        }
    }

    template <typename T>
    T* filled(Range range, T value) {
        T* array = allocateOver<T>(m_platform, range);
        m_platform.forEach(range, 1, steps::Fill<T>{array, value});
        return array;
    }

    Ledger openLedger() {
        const bool isSummary = m_join.kind == ProfileKind::Summary;
        const Range slots =
            isSummary ? Range{0, m_join.summaryRows * m_join.summaryColumns} : paddedRange<Platform>(m_join.rows.count);
        Ledger ledger;
        if (m_join.kind == ProfileKind::Sum) {
            ledger.sums = filled(slots, 0.0);
            return ledger;
        }
        ledger.best = filled(slots, startingKey(m_join));
        if (isSummary || m_join.kind == ProfileKind::KNearest) {
            ledger.locks = filled(slots, 0);
            ledger.entries =
                filled(isSummary ? slots : Range{0, std::int64_t{m_join.rows.count} * m_join.neighbours}, emptyKey);
        }
        return ledger;
    }

    /// Long runs repay their starting product; short ones have tighter bounds.
    template <typename Weakness>
    [[nodiscard]] int cheapestRunLength(const Weakness& weakness) const {
        constexpr double costOfUselessCores = 8;
        const auto stretch = std::bit_ceil(static_cast<unsigned>(std::clamp(m_join.window, 512, 8192))) / 512;
        const int longest = m_variant.runLength * static_cast<int>(stretch);
        std::pair<double, int> cheapest{std::numeric_limits<double>::infinity(), longest};
        for (int runLength = longest; runLength >= std::min(longest, std::max(longest / 16, 256)); runLength /= 2) {
            const double cost =
                traits().startCost * (m_join.window + 64) / runLength + costOfUselessCores * weakness(runLength);
            if (cost >= cheapest.first) {
                break;
            }
            cheapest = {cost, runLength};
        }
        return cheapest.second;
    }

    Platform m_platform;
    Variant m_variant;
    JoinView m_join;
    ScreenView m_rowScreen;
    ScreenView m_columnScreen;
    bool m_sameSeries = false;
    double* m_adoptedDistances = nullptr;
    std::int64_t* m_adoptedIndices = nullptr;
};

} // namespace refrain::kernels

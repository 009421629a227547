// Builds a ScreenView on any platform: the levelled series, the cores' error bounds, and which windows they cover.
#pragma once

#include "kernels/common/PlainCover.h"
#include "kernels/common/ScreenBounds.h"

#include <array>
#include <numeric>
#include <vector>

namespace refrain::kernels {

namespace steps {

struct BoundCores {
    BoundModel model;
    ScreenView screen;
    int runLength = 0;

    REFRAIN_SHARED void operator()(std::int64_t group) const {
        const double bound = model.boundSquared(group, runLength);
        for (std::int64_t c = group * groupLength; c < (group + 1) * groupLength; ++c) {
            const double squares = model.cores.squares[c];
            screen.coreMean.store(c, model.cores.values[c] + model.cores.mean[c]);
            screen.coreBound[c] = static_cast<float>(std::sqrt(bound));
            screen.coreRadius[c] = 4 * bound < squares ? static_cast<float>(std::sqrt(squares - bound)) : 0;
        }
    }
};

/// Decides which windows of a group the screen covers, and flags the group if an Ordinary one is left out.
struct CoverWindows {
    WindowView windows;
    ScreenView screen;
    const double* levelled = nullptr;
    LevelTable table;
    int window = 0;
    int stride = 0;
    std::uint8_t* leftOut = nullptr;

    REFRAIN_SHARED void operator()(std::int64_t group) const {
        bool anyLeftOut = false;
        for (std::int64_t i = group * groupLength; i < (group + 1) * groupLength; ++i) {
            const bool ordinary = windows.kinds[i] == WindowKind::Ordinary;
            const double gain = table[i + 1].gain / windows.unit;
            const double norm = ordinary ? gain / windows.inverseNorm[i] : 0;
            const bool covered = ordinary && covers(static_cast<Position>(i), norm);
            screen.windowNorm[i] = covered ? static_cast<float>(norm) : 0;
            screen.windowMean.store(i, levelled[i] + (covered ? windows.mean[i] * gain : 0));
            anyLeftOut = anyLeftOut || (ordinary && !covered);
        }
        leftOut[group] = anyLeftOut ? 1 : 0;
    }

    [[nodiscard]] REFRAIN_SHARED bool covers(Position i, double norm) const {
        const Levelling& level = table[i + 1];
        if (windows.isExtreme(i) || level.gain != table[i + window - 1].gain) {
            return false;
        }
        bool sound = levellingError(levelled[i], level) * std::sqrt(static_cast<double>(window)) <= 0x1p-22 * norm;
        // A core that is a small part of its window would hit on nearly every pair.
        for (int k = 0; k < stride; ++k) {
            sound = sound && 32 * screen.coreRadius[i + k] > norm;
        }
        return sound;
    }
};

} // namespace steps

/// Runs of rows, in order, that hold the flagged groups. Runs less than `mergeWithin` apart become one.
std::vector<Range> flaggedRows(std::span<const std::uint8_t> flags, std::int64_t rowCount, std::int64_t mergeWithin);

template <typename Platform>
class ScreenPreparation {
public:
    ScreenPreparation(Platform& platform, const SeriesSurvey& survey, const WindowView& windows, int window,
                      const ScreenArithmetic& arithmetic)
        : m_platform(platform), m_windows(windows), m_window(window), m_padded(paddedRange<Platform>(windows.count)),
          m_groups{m_padded.begin / groupLength, m_padded.end / groupLength}, m_common(survey.commonLevel()) {
        const Range cores{m_padded.begin, m_padded.end + 2 * groupLength};
        const Range samples{m_padded.begin, m_padded.end + window + sampleMargin};
        allocate(samples, cores);
        m_model.cores.length = window - arithmetic.stride + 1;
        m_model.firstGroup = m_groups.begin;
        m_model.arithmetic = arithmetic;
        if (windows.metric == Metric::Plain) {
            m_screen.gapCeiling = highestPlainBar;
            m_screen.windowLevel = {allocateOver<float>(platform, m_padded)};
            m_screen.coreLevel = {allocateOver<float>(platform, m_padded)};
            m_screen.plainGain = m_common.gain / windows.unit;
            m_screen.coreShare = static_cast<float>(m_model.cores.length) / static_cast<float>(window);
        }

        auto* levels = platform.template allocate<Levelling>(std::ssize(survey.levels()));
        platform.upload(survey.levels(), levels);
        m_table = {levels, survey.blockLength(), std::ssize(survey.values()) - 1};
        platform.forEach(samples, 16,
                         steps::LevelSample{windows.values, m_table, m_screen.sample, this->cores().values});
        platform.moments(this->cores().values, this->cores().length, 1, cores, this->cores().mean,
                         this->cores().squares);
        platform.forEach(m_groups, 128, steps::MeasureGroup{m_model});
    }

    [[nodiscard]] const CoreView& cores() const { return m_model.cores; }
    [[nodiscard]] const ScreenView& screen() const { return m_screen; }
    [[nodiscard]] Range padded() const { return m_padded; }

    /// The mean over a sample of the cores, for runs of `runLength`.
    [[nodiscard]] double weakness(int runLength) {
        const std::int64_t groups = (std::int64_t{m_windows.count} + groupLength - 1) / groupLength;
        std::vector<float> sampled(static_cast<std::size_t>(std::min(groups, weaknessSamples)));
        const steps::SampleWeakness sample{m_model, groups / std::ssize(sampled), runLength, m_weakness};
        m_platform.forEach({0, std::ssize(sampled)}, runLength / groupLength, sample);
        m_platform.download(m_weakness, std::span(sampled));
        return std::accumulate(sampled.begin(), sampled.end(), 0.0) / static_cast<double>(sampled.size());
    }

    /// Fixes the bounds for runs of at most `runLength`, and gives the rows that the screen cannot cover.
    std::vector<Range> cover(int runLength) {
        auto* leftOut = allocateOver<std::uint8_t>(m_platform, m_groups);
        if (m_windows.metric == Metric::Plain) {
            m_platform.forEach(
                m_groups, 512 + runLength / groupLength,
                steps::CoverPlainWindows{m_model, m_windows, m_screen, m_table, m_common, runLength, leftOut});
        } else {
            m_platform.forEach(m_groups, 64 + runLength / groupLength, steps::BoundCores{m_model, m_screen, runLength});
            m_platform.forEach(m_groups, 512,
                               steps::CoverWindows{m_windows, m_screen, cores().values, m_table, m_window,
                                                   m_model.arithmetic.stride, leftOut});
        }
        std::vector<std::uint8_t> flags(static_cast<std::size_t>(m_windows.count / groupLength + 1));
        m_platform.download(leftOut, std::span(flags));
        // Starting a diagonal costs about as much as walking a window's length of it.
        return flaggedRows(flags, m_windows.count, m_window / 2);
    }

private:
    static constexpr std::int64_t weaknessSamples = 1024;

    template <int Count>
    std::array<Field, Count> allocateRecord(Range range) {
        std::array<Field, Count> fields{};
        if constexpr (Platform::interleavesRecords) {
            float* records = allocateOver<float>(m_platform, {range.begin * Count, range.end * Count});
            for (int k = 0; k < Count; ++k) {
                fields[k] = {records + k, Count};
            }
        } else {
            for (Field& field : fields) {
                field = {allocateOver<float>(m_platform, range), 1};
            }
        }
        return fields;
    }

    void allocate(Range samples, Range cores) {
        const auto sample = allocateRecord<2>(samples);
        const auto window = allocateRecord<4>(m_padded);
        const auto core = allocateRecord<4>(m_padded);
        m_screen = {
            {sample[0], sample[1]}, {window[0], window[1]}, window[2], window[3], {core[0], core[1]}, core[2], core[3]};
        m_model.cores.values = allocateOver<double>(m_platform, samples);
        m_model.cores.mean = allocateOver<double>(m_platform, cores);
        m_model.cores.squares = allocateOver<double>(m_platform, cores);
        m_model.energy = allocateOver<GroupEnergy>(m_platform, m_groups);
        m_weakness = m_platform.template allocate<float>(weaknessSamples);
    }

    Platform& m_platform;
    WindowView m_windows;
    int m_window;

    Range m_padded;
    Range m_groups;
    CommonLevel m_common;
    steps::LevelTable m_table;
    ScreenView m_screen;
    BoundModel m_model;
    float* m_weakness = nullptr;
};

} // namespace refrain::kernels

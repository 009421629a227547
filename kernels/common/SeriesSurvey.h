// One pass over a series on the host: what is missing, what is constant, and how loud each stretch is.
#pragma once

#include "kernels/api/Join.h"
#include "kernels/common/Windows.h"

#include <span>
#include <stop_token>
#include <vector>

namespace refrain::kernels {

/// Maps one block of samples to the screen's series: base + (x - origin) * gain.
///
/// Correlation does not change under such a map. Blocks of like amplitude share one, and the maps join without a step,
/// so the screen sees a series that fits FP16 everywhere and in which a spike is no louder than what follows it. Only
/// windows that span a change of gain differ from the originals, and those go to the diagonal kernel.
struct Levelling {
    double origin = 0;
    double gain = 1; ///< A power of two.
    double base = 0;

    REFRAIN_SHARED double operator()(double value) const { return base + (value * gain - origin * gain); }
};

/// Plain distances do change under a map, so the screen takes only the blocks that have one gain, in both series.
struct CommonLevel {
    double origin = 0; ///< A typical sample.
    double gain = 1;
};

class SeriesSurvey {
public:
    /// Borrows `series`. The second series of a join names the `first`. Throws Interrupted.
    SeriesSurvey(std::span<const double> series, int window, Metric metric, const JoinOptions& options,
                 const SeriesSurvey* first = nullptr);

    /// The series with each missing sample replaced by the one before it.
    [[nodiscard]] std::span<const double> values() const { return m_filled.empty() ? m_original : m_filled; }

    [[nodiscard]] std::span<const WindowKind> kinds() const { return m_kinds; }
    [[nodiscard]] bool hasConstantWindows() const { return m_hasConstantWindows; }

    /// Whether the amplitude often jumps from one block to the next, as it does at spikes and steps.
    [[nodiscard]] bool hasJumps() const { return m_hasJumps; }

    /// The largest magnitude of any sample.
    [[nodiscard]] double peak() const { return m_peak; }

    /// A power of two that brings the typical amplitude near 1.
    [[nodiscard]] double unit() const { return m_unit; }

    /// At least a window, so that no window spans three blocks.
    [[nodiscard]] int blockLength() const { return m_blockLength; }
    [[nodiscard]] std::span<const Levelling> levels() const { return m_levels; }
    [[nodiscard]] CommonLevel commonLevel() const { return m_common; }

private:
    void markMissing(int window, const std::stop_token& stop);
    void markConstant(int window, const JoinOptions& options);
    void fillMissing(const std::stop_token& stop);
    std::vector<int> measureBlocks(const JoinOptions& options);
    void level(const std::vector<int>& exponents);
    [[nodiscard]] CommonLevel typicalLevel(const std::vector<int>& exponents) const;
    void levelInCommon(const std::vector<int>& exponents);
    void continueLevels(double gain, std::size_t end);

    std::span<const double> m_original;
    std::vector<double> m_filled;
    std::vector<WindowKind> m_kinds;
    bool m_hasConstantWindows = false;
    bool m_hasJumps = false;
    double m_peak = 0;
    double m_unit = 1;
    int m_blockLength;
    std::vector<Levelling> m_levels;
    CommonLevel m_common;
};

} // namespace refrain::kernels

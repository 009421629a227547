#include "kernels/discords/SegmentScreen.h"

#include "kernels/common/WindowPreparation.h"
#include "kernels/multichannel/SlidingSums.h"

#include <cmath>
#include <limits>

namespace refrain::kernels::discords {
namespace {

/// Sixteen roundings in FP32, of which a segment takes eight at most.
constexpr double roundingShare = 0x1p-20;

/// Clipping only brings samples closer, and no window that the screen normalises reaches this.
constexpr double largestSample = 0x1p50;
constexpr double largestNorm = 0x1p30;
constexpr double largestLevel = 0x1p18;

/// Puts a window at the largest gap from any pattern.
constexpr float missingLevel = 0x1p55F;

/// For about `count` segments, which leave as few samples over as they can.
int segmentLengthFor(int window, int count) {
    int best = std::max((window + count / 2) / count, 1);
    for (int tried = count - count / 5; tried <= std::min(count + count / 5, window); ++tried) {
        const int length = window / tried;
        best = window % length < window % best ? length : best;
    }
    return best;
}

/// By the plain metric a few levels often tell two windows apart. Shapes take more.
std::vector<int> segmentLengthsFor(const JoinView& join) {
    std::vector<int> lengths{segmentLengthFor(join.window, join.isPlain() ? 10 : 60), segmentLengthFor(join.window, 60),
                             1};
    lengths.erase(std::ranges::unique(lengths).begin(), lengths.end());
    return lengths;
}

/// FP32 keeps most digits of the samples that are near it.
double typicalSample(const WindowView& view) {
    constexpr std::int64_t count = 255;
    std::vector<double> samples(count);
    for (std::int64_t k = 0; k < count; ++k) {
        samples[k] = view.values[k * view.count / count];
    }
    std::ranges::nth_element(samples, samples.begin() + count / 2);
    return samples[count / 2] * view.unit;
}

} // namespace

SegmentScreen::SegmentScreen(cpu::CpuPlatform& platform, const JoinView& join)
    : m_window(join.window), m_segmentLengths(segmentLengthsFor(join)), m_isPlain(join.isPlain()),
      m_gapPerDistance(m_isPlain ? join.rows.unit : 1 / std::sqrt(join.window)),
      m_rows(prepare(platform, join.rows, typicalSample(join.rows))),
      m_columns(join.columns.values == join.rows.values
                    ? m_rows
                    : prepare(platform, join.columns, typicalSample(m_isPlain ? join.rows : join.columns))) {}

SegmentScreen::Side SegmentScreen::prepare(cpu::CpuPlatform& platform, const WindowView& view, double centre) const {
    const Range windows{0, std::int64_t{view.count} + groupSize};
    const Range samples{0, windows.end + m_window};
    Side side{{}, allocateOver<float>(platform, windows), allocateOver<float>(platform, windows)};
    const auto sampleAt = [&](std::int64_t t) {
        return std::clamp(view.values[std::min(t, samples.end)] * view.unit - centre, -largestSample, largestSample);
    };
    for (const int length : m_segmentLengths) {
        float* const sums = side.sums.emplace_back(allocateOver<float>(platform, samples));
        const std::vector<double> ones(length, 1.0);
        platform.forEachPart(samples, 16 + length / 4, [&](Range part) {
            std::vector<double> values(part.size() + length - 1);
            for (std::int64_t t = 0; t < std::ssize(values); ++t) {
                values[t] = sampleAt(part.begin + t);
            }
            std::vector<double> rises(part.size());
            slidingSums(SlidingSum::Products, values.data(), ones, rises);
            const double weight = 1 / std::sqrt(length);
            for (std::int64_t t = 0; t < part.size(); ++t) {
                sums[part.begin + t] = static_cast<float>((rises[t] + length * values[t]) * weight);
            }
        });
    }
    platform.forEach(windows, 16, [&, root = std::sqrt(m_window)](std::int64_t i) {
        const WindowKind kind = view.kinds[i];
        side.gain[i] = kind == WindowKind::Ordinary ? 1.0F : 0.0F;
        side.level[i] = kind == WindowKind::Missing ? missingLevel : 0.0F;
        if (kind == WindowKind::Ordinary && !m_isPlain) {
            const double level = (sampleAt(i) + view.mean[i]) * view.inverseNorm[i];
            const bool fits =
                view.norm[i] > 1 / largestNorm && view.norm[i] < largestNorm && std::abs(level) * root < largestLevel;
            side.gain[i] = fits ? static_cast<float>(view.inverseNorm[i]) : std::numeric_limits<float>::quiet_NaN();
            side.level[i] = fits ? static_cast<float>(level) : 0.0F;
        }
    });
    return side;
}

SegmentScreen::Pattern SegmentScreen::patternOf(Position row, std::size_t grain) const {
    const int stride = m_segmentLengths[grain];
    const float* sums = m_rows.sums[grain] + row;
    const float offset = m_rows.level[row] * std::sqrt(static_cast<float>(stride));
    Pattern pattern{grain, std::vector<float>(m_window / stride)};
    for (std::int64_t k = 0; k < std::ssize(pattern.terms); ++k) {
        pattern.terms[k] = sums[k * stride] * m_rows.gain[row] - offset;
    }
    double size = 2 + std::sqrt(m_window) * std::abs(m_rows.level[row]);
    if (m_isPlain) {
        double squares = 0x1p-80; // What FP32 loses to underflow is far below this.
        for (const float sample : std::span(m_rows.sums.back() + row, m_window)) {
            squares += squared(static_cast<double>(sample));
        }
        size = 2 * std::sqrt(squares);
    }
    pattern.slack = static_cast<float>(roundingShare * size);
    return pattern;
}

void SegmentScreen::bound(const Pattern& pattern, std::int64_t first, std::span<float> gaps) const {
    const int stride = m_segmentLengths[pattern.grain];
    segmentGaps({.sums = m_columns.sums[pattern.grain] + first,
                 .gain = m_columns.gain + first,
                 .level = m_columns.level + first,
                 .stride = stride,
                 .levelWeight = std::sqrt(static_cast<float>(stride)),
                 .pattern = pattern.terms,
                 .shrink = 1 - static_cast<float>(pattern.terms.size() + 16) * 0x1p-23F,
                 .levelSlack = static_cast<float>(roundingShare * std::sqrt(m_window)),
                 .slack = pattern.slack},
                gaps);
}

float SegmentScreen::gapAt(double distance) const {
    return static_cast<float>(std::min<double>(distance * m_gapPerDistance * (1 + roundingShare), largestGap));
}

} // namespace refrain::kernels::discords

#include "kernels/common/SeriesSurvey.h"

#include "kernels/common/Interruption.h"
#include "kernels/cpu/HelperThreads.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

namespace refrain::kernels {
namespace {

constexpr std::int64_t samplesBetweenStopChecks = 1 << 20;
constexpr std::int64_t samplesPerPart = 1 << 16;
constexpr int flatBlock = std::numeric_limits<int>::min();

/// No block of the screen's series spans more than 2^12, so its operands, at most 2^14, fit FP16.
constexpr int levelledExponent = 12;

/// Blocks within 2^8 of each other share a gain. Across a wider span the loud ones' rounding drowns the quiet ones.
constexpr int widestExponentSpan = 8;

double powerOfTwo(int exponent) {
    return std::ldexp(1.0, std::clamp(exponent, -1020, 1000));
}

std::pair<double, double> extremesOf(std::span<const double> block) {
    // Independent lanes, so that the comparisons overlap.
    constexpr std::size_t lanes = 4;
    std::array<double, lanes> low{};
    low.fill(block.back());
    std::array<double, lanes> high = low;
    std::size_t t = 0;
    for (; t + lanes <= block.size(); t += lanes) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            low[lane] = smaller(low[lane], block[t + lane]);
            high[lane] = larger(high[lane], block[t + lane]);
        }
    }
    for (; t < block.size(); ++t) {
        low[0] = smaller(low[0], block[t]);
        high[0] = larger(high[0], block[t]);
    }
    return {std::ranges::min(low), std::ranges::max(high)};
}

/// The least e with amplitude < 2^e.
int exponentOf(double amplitude) {
    if (amplitude == 0) {
        return flatBlock;
    }
    return std::isfinite(amplitude) ? std::ilogb(amplitude) + 1 : std::numeric_limits<double>::max_exponent + 1;
}

/// About eightfold, at one border in 200. A random walk has that at one in 5,000.
bool oftenJumps(std::span<const int> exponents) {
    std::int64_t jumps = 0;
    for (std::size_t block = 1; block < exponents.size(); ++block) {
        jumps += std::abs(std::int64_t{exponents[block]} - exponents[block - 1]) >= 3 ? 1 : 0;
    }
    return 200 * jumps > std::ssize(exponents);
}

std::vector<int> withoutFlat(std::vector<int> exponents) {
    std::erase(exponents, flatBlock);
    return exponents;
}

/// Reorders the values.
template <typename T>
auto quantileOf(std::vector<T>& values, double share) {
    const auto found = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
    std::nth_element(values.begin(), found, values.end());
    return found;
}

double typicalUnit(const std::vector<int>& exponents) {
    std::vector<int> moving = withoutFlat(exponents);
    return moving.empty() ? 1 : powerOfTwo(-*quantileOf(moving, 0.5));
}

/// Free of branches, so that it is done in vectors.
bool allFinite(std::span<const double> values) {
    constexpr std::uint64_t exponentBits = 0x7FFULL << 52U;
    std::uint64_t carries = 0;
    for (const double value : values) {
        carries |= (std::bit_cast<std::uint64_t>(value) & exponentBits) + (1ULL << 52U);
    }
    return carries >> 63U == 0;
}

/// `kinds` are those of the windows in `values`. Returns whether any is constant.
bool markConstantIn(std::span<const double> values, std::span<WindowKind> kinds) {
    // A constant window holds a sample whose position is a multiple of `step`, and the one after it.
    const std::int64_t step = std::ssize(values) - std::ssize(kinds);
    bool found = false;
    Range run;
    for (std::int64_t t = 0; t + 1 < std::ssize(values); t += step) {
        if (t < run.end || values[t] != values[t + 1]) {
            continue;
        }
        for (run = {t, t + 2}; run.begin > 0 && values[run.begin - 1] == values[t]; --run.begin) {
        }
        for (; run.end < std::ssize(values) && values[run.end] == values[t]; ++run.end) {
        }
        if (run.size() > step) {
            std::fill_n(kinds.begin() + run.begin, run.size() - step, WindowKind::Constant);
            found = true;
        }
    }
    return found;
}

} // namespace

SeriesSurvey::SeriesSurvey(std::span<const double> series, int window, Metric metric, const JoinOptions& options,
                           const SeriesSurvey* first)
    : m_original(series), m_kinds(series.size() - static_cast<std::size_t>(window) + 1, WindowKind::Ordinary),
      m_blockLength(std::max(window, 64)) {
    if (metric == Metric::Normalised) {
        markConstant(window, options);
    }
    std::vector<int> exponents = measureBlocks(options);
    if (exponents.empty()) {
        markMissing(window, options.stop);
        fillMissing(options.stop);
        exponents = measureBlocks(options);
    }
    m_unit = typicalUnit(exponents);
    m_hasJumps = oftenJumps(exponents);
    if (metric == Metric::Plain) {
        m_common = first != nullptr ? first->m_common : typicalLevel(exponents);
        levelInCommon(exponents);
    } else {
        level(exponents);
    }
}

void SeriesSurvey::markConstant(int window, const JoinOptions& options) {
    const std::int64_t partLength = std::max<std::int64_t>(samplesPerPart, window);
    std::atomic<bool> found = false;
    cpu::runOnHelpers(options.threads, (std::ssize(m_kinds) - 1) / partLength + 1,
                      [&](std::int64_t part, int /*thread*/) {
                          throwIfStopped(options.stop);
                          const std::int64_t count = std::min(partLength, std::ssize(m_kinds) - part * partLength);
                          if (markConstantIn(m_original.subspan(part * partLength, count + window - 1),
                                             std::span(m_kinds).subspan(part * partLength, count))) {
                              found = true;
                          }
                      });
    m_hasConstantWindows = found;
}

void SeriesSurvey::markMissing(int window, const std::stop_token& stop) {
    std::int64_t markedTo = 0;
    inParts({0, std::ssize(m_original)}, 4096, stop, [&](Range part) {
        if (allFinite(m_original.subspan(part.begin, part.size()))) {
            return;
        }
        for (std::int64_t t = part.begin; t < part.end; ++t) {
            if (!std::isfinite(m_original[t])) {
                const Range holding = Range{t - window + 1, t + 1}.within({markedTo, std::ssize(m_kinds)});
                std::fill_n(m_kinds.begin() + holding.begin, holding.size(), WindowKind::Missing);
                markedTo = holding.end;
            }
        }
    });
}

void SeriesSurvey::fillMissing(const std::stop_token& stop) {
    const auto firstPresent = std::ranges::find_if(m_original, [](double value) { return std::isfinite(value); });
    double previous = firstPresent == m_original.end() ? 0 : *firstPresent;
    m_filled.reserve(m_original.size());
    inParts({0, std::ssize(m_original)}, samplesBetweenStopChecks, stop, [&](Range part) {
        for (const double value : m_original.subspan(part.begin, part.size())) {
            previous = std::isfinite(value) ? value : previous;
            m_filled.push_back(previous);
        }
    });
}

/// Gives nothing when a value is missing.
std::vector<int> SeriesSurvey::measureBlocks(const JoinOptions& options) {
    const std::int64_t length = std::ssize(m_original);
    const std::int64_t partLength = (samplesPerPart / m_blockLength + 1) * m_blockLength;
    const std::int64_t parts = (length + partLength - 1) / partLength;
    std::vector<int> exponents((length + m_blockLength - 1) / m_blockLength);
    std::vector<double> peaks(parts);
    std::atomic<bool> missing = false;
    cpu::runOnHelpers(options.threads, parts, [&](std::int64_t part, int /*thread*/) {
        double peak = 0;
        inParts({part * partLength, std::min((part + 1) * partLength, length)}, m_blockLength, options.stop,
                [&](Range block) {
                    // The step into a block counts as part of it.
                    const std::int64_t begin = std::max<std::int64_t>(block.begin - 1, 0);
                    const std::span<const double> samples = values().subspan(begin, block.end - begin);
                    if (missing || !allFinite(samples)) {
                        missing = true;
                        return;
                    }
                    const auto [low, high] = extremesOf(samples);
                    exponents[block.begin / m_blockLength] = exponentOf(high - low);
                    peak = std::max({peak, high, -low});
                });
        peaks[part] = peak;
    });
    m_peak = std::ranges::max(peaks);
    return missing ? std::vector<int>() : exponents;
}

void SeriesSurvey::level(const std::vector<int>& exponents) {
    m_levels.reserve(exponents.size());
    while (m_levels.size() < exponents.size()) {
        int quietest = std::numeric_limits<int>::max();
        int loudest = flatBlock;
        std::size_t end = m_levels.size();
        for (; end < exponents.size(); ++end) {
            if (exponents[end] == flatBlock) {
                continue;
            }
            if (std::max(loudest, exponents[end]) - std::min(quietest, exponents[end]) > widestExponentSpan) {
                break;
            }
            quietest = std::min(quietest, exponents[end]);
            loudest = std::max(loudest, exponents[end]);
        }
        continueLevels(loudest == flatBlock ? 1 : powerOfTwo(levelledExponent - loudest), end);
    }
}

CommonLevel SeriesSurvey::typicalLevel(const std::vector<int>& exponents) const {
    std::vector<double> samples;
    for (std::size_t t = 0; t < values().size(); t += values().size() / 256 + 1) {
        samples.push_back(values()[t]);
    }
    const double origin = *quantileOf(samples, 0.5);
    // The few blocks that are much louder than the rest would drown it.
    std::vector<int> moving = withoutFlat(exponents);
    if (moving.empty()) {
        return {origin, 1};
    }
    const int loudest = std::ranges::max(moving);
    return {origin,
            powerOfTwo(levelledExponent - std::min(loudest, *quantileOf(moving, 0.9) + widestExponentSpan / 2))};
}

void SeriesSurvey::levelInCommon(const std::vector<int>& exponents) {
    constexpr int largestExponent = 80;
    m_levels.reserve(exponents.size());
    for (std::size_t block = 0; block < exponents.size(); ++block) {
        // A flat block has no amplitude to keep its samples from overflowing.
        const int exponent = exponents[block] != flatBlock
                                 ? exponents[block] - levelledExponent
                                 : exponentOf(std::abs(values()[block * m_blockLength]) + 0x1p-1000) - largestExponent;
        const double gain = std::min(m_common.gain, powerOfTwo(-exponent));
        if (!m_levels.empty() && m_levels.back().gain == gain) {
            m_levels.push_back(m_levels.back());
        } else {
            continueLevels(gain, block + 1);
        }
    }
}

/// Gives the blocks before `end` that have none a map that joins the last one without a step.
void SeriesSurvey::continueLevels(double gain, std::size_t end) {
    const double origin =
        values()[m_levels.empty() ? 0 : m_levels.size() * static_cast<std::size_t>(m_blockLength) - 1];
    m_levels.resize(end, {origin, gain, m_levels.empty() ? 0 : m_levels.back()(origin)});
}

} // namespace refrain::kernels

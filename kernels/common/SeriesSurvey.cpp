#include "kernels/common/SeriesSurvey.h"

#include "kernels/common/Interruption.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

namespace refrain::kernels {
namespace {

constexpr std::int64_t samplesBetweenStopChecks = 1 << 20;
constexpr int flatBlock = std::numeric_limits<int>::min();

/// No block of the screen's series spans more than 2^12, so its operands, at most 2^14, fit FP16.
constexpr int levelledExponent = 12;

/// Blocks within 2^8 of each other share a gain. Across a wider span the loud ones' rounding drowns the quiet ones.
constexpr int widestExponentSpan = 8;

double powerOfTwo(int exponent) {
    return std::ldexp(1.0, std::clamp(exponent, -1020, 1000));
}

/// The least e with maximum - minimum < 2^e.
int amplitudeExponent(std::span<const double> block) {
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
    const double amplitude = std::ranges::max(high) - std::ranges::min(low);
    if (amplitude == 0) {
        return flatBlock;
    }
    return std::isfinite(amplitude) ? std::ilogb(amplitude) + 1 : std::numeric_limits<double>::max_exponent + 1;
}

double typicalUnit(std::vector<int> exponents) {
    std::erase(exponents, flatBlock);
    if (exponents.empty()) {
        return 1;
    }
    const auto median = exponents.begin() + std::ssize(exponents) / 2;
    std::nth_element(exponents.begin(), median, exponents.end());
    return powerOfTwo(-*median);
}

template <typename Predicate>
Extent extentOf(std::span<const WindowKind> kinds, Predicate isMember) {
    const auto first = std::find_if(kinds.begin(), kinds.end(), isMember);
    if (first == kinds.end()) {
        return {};
    }
    const auto last = std::find_if(kinds.rbegin(), kinds.rend(), isMember);
    return {static_cast<Position>(first - kinds.begin()), static_cast<Position>(kinds.rend() - last - 1)};
}

} // namespace

SeriesSurvey::SeriesSurvey(std::span<const double> series, int window, const std::stop_token& stop)
    : m_original(series), m_blockLength(std::max(window, 64)) {
    classifyWindows(window, stop);
    const std::vector<int> exponents = amplitudeExponents(stop);
    m_unit = typicalUnit(exponents);
    level(exponents);
}

void SeriesSurvey::classifyWindows(int window, const std::stop_token& stop) {
    m_kinds.resize(m_original.size() - static_cast<std::size_t>(window) + 1, WindowKind::Ordinary);
    WindowKind* const kinds = m_kinds.data();
    const double* const values = m_original.data();
    std::int64_t lastMissing = -1;
    std::int64_t lastChange = 0;
    bool anyConstant = false;
    inParts({0, std::ssize(m_original)}, samplesBetweenStopChecks, stop, [&](Range part) {
        std::int64_t missing = lastMissing;
        std::int64_t change = lastChange;
        double previous = values[std::max<std::int64_t>(part.begin - 1, 0)];
        for (std::int64_t t = part.begin; t < part.end; ++t) {
            missing = std::isfinite(values[t]) ? missing : t;
            change = values[t] == previous ? change : t;
            previous = values[t];
            const std::int64_t start = t - window + 1;
            if (start >= 0 && missing >= start) {
                kinds[start] = WindowKind::Missing;
            } else if (change <= start) {
                kinds[start] = WindowKind::Constant;
                anyConstant = true;
            }
        }
        lastMissing = missing;
        lastChange = change;
    });
    if (anyConstant) {
        m_constantWindows = extentOf(m_kinds, [](WindowKind kind) { return kind == WindowKind::Constant; });
    }
    m_presentWindows = extentOf(m_kinds, [](WindowKind kind) { return kind != WindowKind::Missing; });
    if (lastMissing >= 0) {
        fillMissing(stop);
    }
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

std::vector<int> SeriesSurvey::amplitudeExponents(const std::stop_token& stop) const {
    std::vector<int> exponents;
    inParts({0, std::ssize(m_original)}, m_blockLength, stop, [&](Range block) {
        // The step into a block counts as part of it.
        const std::int64_t begin = std::max<std::int64_t>(block.begin - 1, 0);
        exponents.push_back(amplitudeExponent(values().subspan(begin, block.end - begin)));
    });
    return exponents;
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
        Levelling next;
        next.origin = values()[m_levels.empty() ? 0 : m_levels.size() * static_cast<std::size_t>(m_blockLength) - 1];
        next.gain = loudest == flatBlock ? 1 : powerOfTwo(levelledExponent - loudest);
        next.base = m_levels.empty() ? 0 : m_levels.back()(next.origin);
        m_levels.resize(end, next);
    }
}

} // namespace refrain::kernels

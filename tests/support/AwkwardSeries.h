// Seeded series for property tests.
#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

namespace refrain::test {

enum class Shape { Walk, Noise, NoisySine, CleanSine, Bursts, SmallIntegers, Repeats, Ramp, SparseEvents };
inline constexpr int shapeCount = 9;

enum class Damage { Spikes, Gaps, FlatStretches, Offset, LevelSteps, QuietStretch, RangeEnds, Rescale, PlantedCopies };
inline constexpr int damageCount = 9;

class SeriesMaker {
public:
    explicit SeriesMaker(std::uint64_t seed) : m_random(seed) {}

    std::vector<double> make(Shape shape, std::int64_t length);
    void damage(std::span<double> series, Damage kind, std::int64_t window);

    /// Any shape, with up to three kinds of damage.
    std::vector<double> anything(std::int64_t length, std::int64_t window);

    /// From `low` to `high`, both included.
    std::int64_t between(std::int64_t low, std::int64_t high);

    /// About normal, and the same with every standard library.
    double noise();

private:
    std::span<double> stretchOf(std::span<double> series, std::int64_t longest);

    std::mt19937_64 m_random;
};

} // namespace refrain::test

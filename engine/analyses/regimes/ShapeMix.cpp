#include "engine/analyses/regimes/ShapeMix.h"

#include "engine/profile/InParallel.h"
#include "engine/series/samples/Random.h"

#include <algorithm>
#include <cmath>

namespace refrain::regimes {
namespace {

using kernels::nearest::blockSize;
using kernels::nearest::maxPoints;

constexpr std::int64_t codebookSize = 256;
constexpr std::int64_t windowsPerCell = 40;

/// Words share these, each with a sign of its own, which keeps dot products but for a little noise.
constexpr Eigen::Index mixSlots = 512;

} // namespace

std::vector<std::int64_t> shapeLengthsFor(std::int64_t rows) {
    std::vector<std::int64_t> lengths;
    const std::int64_t longest = std::min(std::clamp<std::int64_t>(rows / 300, 64, 1024), rows / 12);
    for (std::int64_t length = maxPoints; length <= longest; length *= 2) {
        lengths.push_back(length);
    }
    return lengths;
}

ShapeMix::ShapeMix(std::span<const double> column, std::int64_t cells, std::int64_t columns, const Task& task)
    : m_sums(column.size() + 1),
      m_missing(tallyOf(std::ssize(column), [&](std::size_t row) { return !std::isfinite(column[row]); })),
      m_cells(Eigen::MatrixXf::Zero(mixSlots, cells)) {
    const std::vector<double> values = standardise(column);
    for (std::size_t row = 0; row < values.size(); ++row) {
        m_sums[row + 1] = m_sums[row] + (std::isnan(values[row]) ? 0 : values[row]);
    }
    const std::vector<std::int64_t> lengths = shapeLengthsFor(std::ssize(column));
    const std::int64_t each =
        std::min(std::max(2 * windowsPerCell / (columns + 1), windowsPerCell / 3), 5 * std::ssize(column) / cells);
    m_codebooks.resize(lengths.size());
    std::vector<Eigen::Array2Xi> found(lengths.size());
    inParallel(task, std::ssize(lengths), 0, [&](std::int64_t at, const Task& /*each*/) {
        m_codebooks[at] = codebookOf(lengths[at]);
        found[at] = wordsIn(m_codebooks[at], {0, std::ssize(column)}, each * cells);
    });

    Random random(1);
    Eigen::Index slot = 0;
    for (std::size_t at = 0; at < lengths.size(); ++at) {
        std::vector<Word>& words = m_codebooks[at].words;
        const auto size = static_cast<double>(m_codebooks[at].sketches.size());
        Eigen::ArrayXd shares = Eigen::ArrayXd::Zero(std::ssize(words));
        const auto counted = static_cast<double>((found[at].row(0) >= 0).count());
        for (const int word : found[at].reshaped()) {
            if (word >= 0) {
                shares[word] += 1 / counted;
            }
        }
        Eigen::VectorXf usual = Eigen::VectorXf::Zero(mixSlots);
        for (Eigen::Index word = 0; word < shares.size(); ++word) {
            // A rare word says more than a common one.
            const double weight = std::sqrt(size / std::sqrt(shares[word] * size + 0.1));
            words[word] = {slot++ % mixSlots, static_cast<float>(random.uniform() < 0.5 ? weight : -weight)};
            usual[words[word].slot] += words[word].weight * static_cast<float>(shares[word]);
        }
        for (std::int64_t cell = 0; cell < cells; ++cell) {
            const auto own = found[at].middleCols(cell * each, each);
            const auto count = static_cast<float>((own.row(0) >= 0).count());
            for (const int word : own.reshaped()) {
                if (word >= 0) {
                    m_cells(words[word].slot, cell) += words[word].weight / count;
                }
            }
            if (count == 0) {
                m_cells.col(cell) += usual;
            }
        }
    }
}

/// It may start between two rows. Whole rows would meet a cycle at a few phases only, which drift.
std::optional<ShapeMix::Sketch> ShapeMix::sketchAround(double centre, std::int64_t length) const {
    const std::int64_t start = static_cast<std::int64_t>(centre) - length / 2;
    if (start < 0 || start + length + 1 >= std::ssize(m_sums) || m_missing[start + length + 1] > m_missing[start]) {
        return {};
    }
    const auto sumBefore = [this, part = centre - std::floor(centre)](std::int64_t row) {
        return m_sums[row] + part * (m_sums[row + 1] - m_sums[row]);
    };
    const double level = (sumBefore(start + length) - sumBefore(start)) / static_cast<double>(length);
    // The level is left out, since it wanders. Plain distances still tell the sizes apart.
    Sketch sketch;
    const std::int64_t width = length / maxPoints;
    for (int point = 0; point < maxPoints; ++point) {
        const std::int64_t begin = start + point * width;
        sketch.shape[point] =
            static_cast<float>((sumBefore(begin + width) - sumBefore(begin)) / static_cast<double>(width) - level);
        sketch.norm += sketch.shape[point] * sketch.shape[point];
    }
    // What the running sums leave of a constant window is no shape.
    sketch.size = std::sqrt(sketch.norm);
    const float gain = sketch.size > 1e-5F ? 1 / sketch.size : 0;
    std::ranges::transform(sketch.shape, sketch.shape.begin(), [gain](float point) { return gain * point; });
    sketch.norm *= gain * gain;
    return sketch;
}

ShapeMix::Codebook ShapeMix::codebookOf(std::int64_t length) const {
    const auto rows = static_cast<double>(m_sums.size() - 1);
    const std::int64_t size = std::min(codebookSize, std::ssize(m_sums) / 4);
    Codebook codebook{length, {}, {}};
    Random random(length);
    for (std::int64_t part = 0; part < size; ++part) {
        const double place = (static_cast<double>(part) + random.uniform()) / static_cast<double>(size);
        if (std::optional<Sketch> sketch = sketchAround(place * rows, length)) {
            sketch->start = static_cast<std::int32_t>(codebook.sketches.size());
            codebook.sketches.push_back(*sketch);
        }
    }
    codebook.words.resize(2 * codebook.sketches.size());
    return codebook;
}

Eigen::Array2Xi ShapeMix::wordsIn(const Codebook& codebook, RowRange rows, std::int64_t parts) const {
    Eigen::Array2Xi words = Eigen::Array2Xi::Constant(2, parts, -1);
    Random random(2);
    for (std::int64_t first = 0; first < parts && !codebook.sketches.empty(); first += blockSize) {
        kernels::nearest::Block block;
        std::array<bool, blockSize> isThere{};
        for (int slot = 0; slot < blockSize && first + slot < parts; ++slot) {
            // Even steps could keep in time with a cycle.
            const double place =
                (static_cast<double>(first + slot) + 1 - random.uniform()) / static_cast<double>(parts);
            if (const auto sketch = sketchAround(
                    static_cast<double>(rows.begin) + place * static_cast<double>(rows.size()), codebook.length)) {
                block.set(slot, *sketch, maxPoints);
                isThere[slot] = true;
            }
        }
        kernels::nearest::Matches matches;
        kernels::nearest::improve(block, codebook.sketches, maxPoints, 0, matches);
        for (int slot = 0; slot < blockSize; ++slot) {
            if (isThere[slot]) {
                words.col(first + slot) << matches.shape.start[slot],
                    matches.plain.start[slot] + static_cast<int>(codebook.sketches.size());
            }
        }
    }
    return words;
}

Eigen::ArrayXd ShapeMix::along(const Eigen::VectorXf& direction, RowRange rows, std::int64_t parts) const {
    Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(parts);
    for (const Codebook& codebook : m_codebooks) {
        const Eigen::Array2Xi words = wordsIn(codebook, rows, parts);
        for (std::int64_t part = 0; part < parts; ++part) {
            for (const int word : words.col(part)) {
                sums[part] += word < 0 ? absent : codebook.words[word].weight * direction[codebook.words[word].slot];
            }
        }
    }
    return sums;
}

} // namespace refrain::regimes

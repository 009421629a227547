// The mix of shapes in any stretch of a column. Some of the column's own windows serve as a codebook, and every window
// counts for the nearest of them, at several lengths. This is the bag of patterns of Lin, Khade and Li (2012), with
// sampled windows for their symbols.
#pragma once

#include "engine/profile/Task.h"
#include "engine/stats/Moving.h"
#include "kernels/nearest/NearestSketch.h"

#include <Eigen/Core>

namespace refrain::regimes {

/// Of the windows that are counted in a series of so many rows, shortest first. A very short one has none.
std::vector<std::int64_t> shapeLengthsFor(std::int64_t rows);

class ShapeMix {
public:
    /// The rows are counted in `cells` equal parts. One of several `columns` counts fewer windows.
    ShapeMix(std::span<const double> column, std::int64_t cells, std::int64_t columns, const Task& task);

    /// A column for each cell.
    [[nodiscard]] const Eigen::MatrixXf& cells() const { return m_cells; }

    /// For the windows centred in each of `parts` equal parts of `rows`, their mix's dot product with `direction`. NaN
    /// where all of them have missing values.
    [[nodiscard]] Eigen::ArrayXd along(const Eigen::VectorXf& direction, RowRange rows, std::int64_t parts) const;

private:
    using Sketch = kernels::nearest::Sketch;

    /// What a window adds to a mix.
    struct Word {
        Eigen::Index slot = 0;
        float weight = 0;
    };

    struct Codebook {
        std::int64_t length = 0;
        std::vector<Sketch> sketches; ///< The start of each is its number here.
        std::vector<Word> words;      ///< For the nearest by shape, and then for the nearest by plain distance.
    };

    [[nodiscard]] std::optional<Sketch> sketchAround(double centre, std::int64_t length) const;
    [[nodiscard]] Codebook codebookOf(std::int64_t length) const;
    /// The two words of the window at the middle of each of `parts` equal parts. -1 where it has none.
    [[nodiscard]] Eigen::Array2Xi wordsIn(const Codebook& codebook, RowRange rows, std::int64_t parts) const;

    std::vector<double> m_sums; ///< Of the standardised values before each row.
    std::vector<std::int32_t> m_missing;
    std::vector<Codebook> m_codebooks;
    Eigen::MatrixXf m_cells;
};

} // namespace refrain::regimes

// Motifs as sets: each with all of its occurrences, and a length of its own. docs/using/motifs.md explains the ranking.
//
//     for (const MotifSet& motif : findMotifSets({values})) { show(motif.positions, motif.length); }
#pragma once

#include "engine/profile/Task.h"
#include "engine/profile/search/MotifsAndDiscords.h"
#include "engine/study/Memo.h"

namespace refrain {

struct MotifSet {
    std::int64_t length = 0; ///< Of the most typical occurrence.
    /// The most typical occurrence and its nearest, lower position first; then the rest, nearest first. Two share at
    /// most a quarter of their rows.
    std::vector<std::int64_t> positions;
    std::vector<std::int64_t> lengths = {}; ///< Of each. One that runs faster is shorter.
    std::vector<double> distances = {};     ///< Of each from the most typical one, when stretched to its length.
    double distance = 0;    ///< Between the first two. Over several columns, the distances and the next are means.
    double correlation = 0; ///< How tight the set is: the mean of the others' with the most typical one.
    bool clear = false;     ///< Chance is unlikely to give it.
    std::vector<std::size_t> columns = {}; ///< Places in the list given: those that carry it, the most telling first.
};

struct MotifSetOptions {
    FindingOptions picking = {};                       ///< Constant windows never count.
    std::optional<std::int64_t> length = std::nullopt; ///< Absent to search them all.
    Memo memo = {}; ///< Of searches that differ only in `picking.top` and in the value of `length`.
};

/// Best first. `columns` are of one length. Throws Stopped, and InputError for a length that cannot be used.
std::vector<MotifSet> findMotifSets(const std::vector<std::span<const double>>& columns,
                                    const MotifSetOptions& options = {}, const Task& task = {});

/// The lengths from which the search starts, in a series of so many rows.
std::vector<std::int64_t> motifLengthsFor(std::int64_t rows);

} // namespace refrain

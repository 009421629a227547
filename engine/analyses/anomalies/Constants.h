// The numbers of the anomaly search that were set by hand. Weights.h has those that were fitted.
#pragma once

#include <array>
#include <cstdint>

namespace refrain::anomalies {

/// The window lengths. A series is at least so many times as long as any that is used on it.
inline constexpr std::array<std::int64_t, 16> ladder{4,   8,   16,  32,  48,  64,   96,   128,
                                                     192, 256, 384, 512, 768, 1024, 1536, 3072};
inline constexpr std::int64_t minWindows = 8;

inline constexpr std::int64_t shortestMatch = 8;
/// About so many pairs of windows are compared at each length, or more in a long series.
inline constexpr double pairsPerLength = 5e7;

/// What a match says of a window is averaged with so many windows on either side.
inline constexpr std::int64_t steadyReach = 2;
/// A window is scaled to its shape as if it had so much more of the usual spread.
inline constexpr double quietShare = 0.1;

/// The bulk is this share of a feature's values, or what this share of its blocks reach.
inline constexpr double bulkShare = 0.9;
inline constexpr std::int64_t fewestBlocks = 64;
inline constexpr std::int64_t usualBlock = 384;

/// Pulses are so many units high, and regular when a long gap between them is at most so many short ones.
inline constexpr double lowestPulse = 1.5;
inline constexpr double regularGaps = 1.5;
/// Spikes of one row that are so high and come at random are faults, however many they are.
inline constexpr double lowestStraySpike = 4;

/// A lead is taken over the rival peak, in the spacing from there to the ordinary one. Both count from 0.
inline constexpr std::size_t rivalPeak = 2;
inline constexpr std::size_t ordinaryPeak = 12;
inline constexpr std::int64_t closestPeaks = 200;
/// A lead also counts for the windows so many rows away, where other features may have theirs.
inline constexpr std::int64_t leadReach = 16;
inline constexpr double greatestLead = 1.5;
inline constexpr double trustedWindows = 140;

/// Whether a column's shapes repeat is told from this length on, by these usual distances to the nearest.
inline constexpr std::int64_t shortestCycle = 48;
inline constexpr double closeShapes = 0.1;
inline constexpr double farShapes = 0.5;

/// A recording often opens with a transient. Over this share of its rows the leads fade in, and the rest rises from
/// that.
inline constexpr float warmUp = 0.04F;
inline constexpr float coldBulk = 0.6F;

/// An entry that scores this much is confident.
inline constexpr double confidentScore = 10;

/// So is a shift with this squared t statistic, five times what chance reaches, or a trend with twice that.
inline constexpr double confidentShift = 125;
/// And a run of one value that is so many times the shortest stuck one.
inline constexpr double confidentRun = 6;

/// A window with this excess shows a fault clearly, and one with half of it goes on with it.
inline constexpr float clearExcess = 1.6F;
/// Where no window is clear, an entry spans the rows with this share of its score.
inline constexpr float plateauShare = 0.7F;
/// A step that is taken back within so many rows is one event with the rows between.
inline constexpr std::int64_t longestNotch = 256;
/// Two entries are one when the shorter is so many times as long as the gap between them.
inline constexpr std::int64_t rowsPerJoiningGap = 2;
/// An entry takes the extent of a shift that has this share of a confident one's strength.
inline constexpr double shiftBehind = 0.5;
/// So many times shorter than a fault is brief within it.
inline constexpr std::int64_t briefWithin = 16;

/// Of several columns, the mean has this share of the score, and the highest the rest.
inline constexpr double meanShare = 0.3;
/// A further column takes part in an entry from this share of the first one's score, or of the threshold.
inline constexpr double leastColumnShare = 0.7;
/// A fault in one column also breaks its relations, and is better named for what it is.
inline constexpr double relationWeight = 0.9;

/// A gap is bridged in windows that are this many times as long.
inline constexpr std::int64_t windowsPerGap = 16;
/// A longer gap in time is bridged in none.
inline constexpr std::int64_t longestDropout = 16;

/// So many gaps of a length are ordinary.
inline constexpr std::size_t manyOutages = 5;

/// On a flat baseline, changes are ordinary when there are more than many, or more than a few and one in so many rows.
/// Of counts of 1, more than a few are.
inline constexpr std::int64_t manyChanges = 50;
inline constexpr std::int64_t fewChanges = 3;
inline constexpr std::int64_t rowsPerRareChange = 150;

/// A change below this share of the next is jitter.
inline constexpr double jitterShare = 0.02;

/// Differences that no plot would show: in the column's unit, and in a ratio.
inline constexpr double negligibleValue = 0.001;
inline constexpr double negligibleRatio = 0.05;

} // namespace refrain::anomalies

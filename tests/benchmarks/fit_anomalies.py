"""Fits the weights of the anomaly score, starting from the present ones, and rewrites Weights.h.

    python3 tests/benchmarks/fit_anomalies.py build/bin/anomaly_features FOLDER

FOLDER holds tsb-u, tsb-m, nab and ucr. Each is a folder of series with a labels.json, which gives each file's `member`
(its published name), its `rows`, its anomalous `ranges` and, for UCR, its `normal` rows. Generated series are added.
It prints what each loss measures, as fitted and with each family of series left out of its own fit. Needs numpy and scipy.
"""

import re
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import anomaly_cases
import numpy as np
from anomaly_losses import Problem
from anomaly_model import FEATURES, FIRST_KNOT, KNOTS, PER_PART, SOURCES, WEIGHED_AS, Sample, constant, sample_of

WEIGHTS = SOURCES / "Weights.h"
FOLDS = 4


def even_guess(bulk: float, lead: float) -> np.ndarray:
    return np.outer([bulk, lead], np.arange(PER_PART) < len(FEATURES)).astype(float)


def present_weights() -> tuple[np.ndarray, float]:
    """A feature that has none yet starts low."""
    text, parameters = WEIGHTS.read_text(), even_guess(-4, -4)
    for numbers, name in re.findall(r"\{(.+)\}, +// (\w+)", text):
        if name in FEATURES:
            parameters[:, FEATURES.index(name) : FIRST_KNOT : len(FEATURES)] = np.array(numbers.split(","), float).reshape(2, 3)
    parameters[:, FIRST_KNOT :] = np.array(re.findall(r"Weight\{(\S+), (\S+)\}", text), float).T
    return parameters, float(re.search(r"confidentSum = ([\d.]+)", text)[1])


def write_weights(parameters: np.ndarray, threshold: float, chance: np.ndarray) -> None:
    """`chance` has the highest scores of series with no anomaly."""

    def numbers(values: np.ndarray) -> str:
        return "{" + ", ".join(f"{value:.2f}" for value in values.ravel()) + "}"

    rows = [numbers(parameters[:, at : FIRST_KNOT : len(FEATURES)]) + "," for at in WEIGHED_AS]
    features = "\n".join(f"    {row:<{max(map(len, rows))}} // {name}" for row, name in zip(rows, FEATURES, strict=True))
    alone, among = (
        "\n".join(f"    LengthWeight{numbers(each)}," for each in part.T) for part in np.split(parameters[:, FIRST_KNOT :], 2, 1)
    )
    usual = np.quantile(chance, 0.9)
    WEIGHTS.write_text(f"""// Written by tests/benchmarks/fit_anomalies.py. docs/using/anomalies.md names the data.
#pragma once

#include <array>

namespace refrain::anomalies {{

/// All are logarithms. A slope is what a weight gains from a column whose shapes repeat to one whose shapes do not.
/// It gains the third where it is measured against normal rows.
struct FeatureWeight {{
    double bulk, bulkSlope, bulkTold, lead, leadSlope, leadTold;
}};
struct LengthWeight {{
    double bulk, lead;
}};

// clang-format off
inline constexpr std::array<FeatureWeight, {len(FEATURES)}> featureWeights{{{{
{features}
}}}};

/// Lengths, as powers of 2, and their weights for the features of a window alone, and among the others.
inline constexpr std::array lengthKnots{numbers(KNOTS)};
inline constexpr std::array lengthWeightsAlone{{
{alone}
}};
inline constexpr std::array lengthWeightsAmong{{
{among}
}};
// clang-format on

/// The sum that is confident.
inline constexpr double confidentSum = {threshold:.3f};

/// Of series with no anomaly, one in ten has an entry above the first. Each second above that is ten times rarer.
inline constexpr double chanceScore = {usual:.1f};
inline constexpr double scorePerRarity = {np.log(10) * (chance[chance > usual] - usual).mean():.1f};

}} // namespace refrain::anomalies
""")


def sampled(case: anomaly_cases.Case) -> Sample:
    sample = sample_of(case.read(sys.argv[1]), [present_weights()[0], even_guess(-3, -30), even_guess(-30, -3)])
    return replace(sample, case=replace(case, odd=[]))


def chance_scores(samples: list[Sample], parameters: np.ndarray, threshold: float) -> np.ndarray:
    clean = Problem([each for each in samples if each.case.group in ("untidy", "plain") and not each.case.normal])
    scores = clean.sums(parameters)[-1]
    firsts = np.cumsum([0, *(len(each.rows) for each in clean.samples)])[:-1]
    return np.maximum.reduceat(scores, firsts) * constant("confidentScore") / threshold


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        cases = [*anomaly_cases.public_cases(Path(sys.argv[2]), Path(scratch)), *anomaly_cases.generated_cases(Path(scratch))]
        cases += anomaly_cases.spoilt_cases([case for case in cases if case.group == "opening"])
        cases += list(anomaly_cases.told_cases(cases))
        samples = [each for each in pool.map(sampled, cases) if len(each.columns)]
    whole = Problem(samples)
    parameters, threshold = whole.fit(*present_weights())
    write_weights(parameters, threshold, chance_scores(samples, parameters, threshold))

    families = sorted({each.case.family for each in samples})
    left_out: dict[str, list[float]] = {}
    for some in (families[fold::FOLDS] for fold in range(FOLDS)):
        without = Problem([each for each in samples if each.case.family not in some]).fit(even_guess(-3, -3), threshold, 240)
        for name, measures in Problem([each for each in samples if each.case.family in some]).evaluate(*without)[2].items():
            left_out.setdefault(name, []).extend(measures)
    for name, measures in whole.evaluate(parameters, threshold)[2].items():
        print(f"{name}: {np.mean(measures):.3f} as fitted, {np.mean(left_out[name]):.3f} with its family left out")


if __name__ == "__main__":
    main()

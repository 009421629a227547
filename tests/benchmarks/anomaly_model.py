"""The anomaly score as a function of its weights, and the rows of a case that matter to a fit. Layers.cpp is the original."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from anomaly_cases import Case
from scipy import sparse

SOURCES = Path(__file__).parents[2] / "engine/analyses/anomalies"
FEATURES = re.findall(r"^FEATURE\((\w+)", (SOURCES / "Features.inc").read_text().partition("FEATURE(Stuck")[0], re.MULTILINE)
FIRST_MATCH = FEATURES.index("Shape")
# Few series have timestamps. So what is left of the season takes the weights of the level, which is the same measure.
WEIGHED_AS = np.array([FEATURES.index("Level" if name == "Season" else name) for name in FEATURES])
KNOTS = np.array([0, 3, 6, 8, 11.6])  # Of log2 of the length.
# Each feature has a weight, a slope, and what it gains when told the normal rows. The lengths have weights for two kinds of them.
FIRST_KNOT = 3 * len(FEATURES)
PER_PART = FIRST_KNOT + 2 * len(KNOTS)


def constant(name: str) -> float:
    return float(re.search(rf"\b{name} = ([\d.]+)", (SOURCES / "Constants.h").read_text())[1])


WARM_UP, COLD_BULK, MEAN_SHARE = map(constant, ("warmUp", "coldBulk", "meanShare"))
SHORTEST_CYCLE, CLOSE_SHAPES, FAR_SHAPES = map(constant, ("shortestCycle", "closeShapes", "farShapes"))


def design(case: Case) -> sparse.csr_matrix:
    """Gives the logarithm of each curve's weight, from one part's parameters."""
    heads = case.heads
    feature, at = WEIGHED_AS[heads["feature"]], np.arange(len(heads))
    place = np.interp(np.log2(heads["length"]), KNOTS, np.arange(len(KNOTS))).clip(max=len(KNOTS) - 1.001)
    knot = FIRST_KNOT + len(KNOTS) * (feature >= FIRST_MATCH) + place.astype(int)
    disorder = np.zeros(len(at))
    for column in np.unique(heads["column"]):
        own = heads["column"] == column
        if len(known := heads["disorder"][own & (heads["length"] >= SHORTEST_CYCLE) & (heads["disorder"] >= 0)]):
            disorder[own] = np.clip((known.min() - CLOSE_SHAPES) / (FAR_SHAPES - CLOSE_SHAPES), 0, 1) - 0.5
    values = np.r_[np.ones(len(at)), disorder, case.normal // heads["length"] >= constant("minWindows"), 1 - place % 1, place % 1]
    columns = np.r_[feature, len(FEATURES) + feature, 2 * len(FEATURES) + feature, knot, knot + 1]
    return sparse.csr_matrix((values.astype("f4"), (np.tile(at, 5), columns)), (len(at), PER_PART))


def covering(head: np.void, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first window over each row, and the end."""
    parts = head["length"] // head["stride"]
    cell = np.minimum(rows // head["stride"], head["windows"] + parts - 2)
    return np.maximum(cell - parts + 1, 0), np.minimum(cell + 1, head["windows"])


def powers(odd: np.ndarray) -> np.ndarray:
    return np.stack([odd["f1"].astype("f4") ** 2, odd["f2"].astype("f4") ** 1.5])


def warmth(case: Case, rows: np.ndarray) -> np.ndarray:
    ramp = np.minimum((rows + 1) / (WARM_UP * case.rows), 1)
    return np.stack([COLD_BULK + (1 - COLD_BULK) * ramp, ramp]).astype("f4")


def column_weights(case: Case) -> tuple[np.ndarray, np.ndarray]:
    columns, first = np.unique(case.heads["column"], return_index=True)
    two = case.heads["two"][first] > 0
    return columns, np.where(two, 1 / np.sqrt(max(two.sum(), 1)), 1).astype("f4")


def combined(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    scores = scores * weights[:, None]
    return (1 - MEAN_SHARE) * scores.max(0) + MEAN_SHARE * scores.sum(0) / weights.sum()


def row_scores(case: Case, parameters: np.ndarray) -> np.ndarray:
    """Before they are divided by the threshold."""
    rows = np.arange(case.rows)
    weights = np.exp(design(case) @ parameters.T).T
    columns, of_columns = column_weights(case)
    scores = []
    for column in columns:
        parts, layers = np.zeros((2, case.rows), "f4"), {}
        for at in np.flatnonzero(case.heads["column"] == column):
            head, odd = case.heads[at], case.odd[at]
            layers.setdefault(head["length"], (head, []))[1].append((odd["f0"], powers(odd) * weights[:, at, None]))
        for head, some in layers.values():
            places, values = np.concatenate([s[0] for s in some]), np.concatenate([s[1] for s in some], 1)
            first, end = covering(head, rows[:: head["stride"]])
            for part in (0, 1):
                sums = np.r_[0, np.bincount(places, values[part], head["windows"]).cumsum()]
                parts[part] += np.repeat(((sums[end] - sums[first]) / (end - first)).astype("f4"), head["stride"])[: case.rows]
        parts = parts.clip(0) * warmth(case, rows)
        scores.append((np.log1p(parts[0]) ** 4 + parts[1] ** 4) ** 0.25)
    found = combined(np.array(scores), of_columns) if scores else np.zeros(case.rows)
    found[: case.normal] = 0
    return found


@dataclass
class Sample:
    """Some rows of a case, with what each curve adds to each."""

    case: Case
    rows: np.ndarray
    label: np.ndarray  # The one that each row lies in, or -1.
    stands_for: np.ndarray  # So many rows.
    is_peak: np.ndarray
    columns: np.ndarray
    parts: list[sparse.csr_matrix]
    design: sparse.csr_matrix


def peaks_of(scores: np.ndarray, width: int, most: int) -> np.ndarray:
    blocks = np.pad(scores, (0, -len(scores) % width)).reshape(-1, width)
    tops = blocks.max(1)
    at = np.flatnonzero((tops > np.r_[0, tops[:-1]]) & (tops >= np.r_[tops[1:], 0]))
    at = at[np.argsort(-tops[at])[:most]]
    return at * width + blocks[at].argmax(1)


def sample_of(case: Case, guesses: list[np.ndarray]) -> Sample:
    """The rows that decide the losses, by the scores of `guesses`: peaks, the best of each label, and some of every rank."""
    random, margin = np.random.default_rng(case.rows), 100 * case.group.startswith(("ucr", "spoilt"))
    label = np.full(case.rows, -1)
    for number, (first, end) in enumerate(case.labels):
        label[max(first - margin, 0) : end + margin] = number
    alone = guesses[0] - 30 * np.outer([0, 1], np.arange(PER_PART) < len(FEATURES))
    ranked = case.group.startswith("tsb")
    chosen = random.permutation(len(case.labels))[:40]
    peaks, drawn, counts = [np.zeros(1, int)], [], []
    for guess in guesses:
        scores = row_scores(case, guess)
        peaks.append([case.labels[k][0] + scores[slice(*case.labels[k])].argmax() for k in chosen])
        if case.group not in ("gross", "dented") and not (ranked and guess is not guesses[0]):
            peaks += [peaks_of(scores, 32, 40 if ranked else 12), peaks_of(scores * (label < 0), 256, 0 if ranked else 8)]
        if ranked and guess is guesses[0]:
            order = np.argsort(-row_scores(case, alone), kind="stable")
            edges = np.geomspace(10, case.rows, 12).astype(int)[:-1]
            for pool in [np.flatnonzero(label >= 0), *np.split(order[label[order] < 0], edges)]:
                drawn.append(random.permutation(pool)[: 10 if drawn else 50])
                counts.append(np.full(len(drawn[-1]), len(pool) / max(len(drawn[-1]), 1)))
    peaks = np.unique(np.concatenate(peaks).astype(int))
    rows = np.concatenate([peaks, *drawn])
    columns, of_columns = column_weights(case)
    found = [[], []]
    warm = warmth(case, rows)
    for at, (head, odd) in enumerate(zip(case.heads, case.odd, strict=True)):
        # An entry explains the long windows around it, so its neighbours must stand out in short ones.
        if not len(odd) or (case.group in ("gross", "dented") and head["length"] > max(16, 2 * (case.labels[0][1] - case.labels[0][0]))):
            continue
        first, end = covering(head, rows)
        sums = np.pad(powers(odd).cumsum(1, "f8"), ((0, 0), (1, 0)))
        values = (sums[:, odd["f0"].searchsorted(end)] - sums[:, odd["f0"].searchsorted(first)]) / (end - first)
        for part in (0, 1):
            own = np.flatnonzero(values[part] > 0.01)
            found[part].append((values[part, own] * warm[part, own], own + len(rows) * columns.searchsorted(head["column"]), np.full(len(own), at)))
    shape = (len(rows) * len(columns), len(case.heads))
    parts = []
    for some in found:
        values, row, curve = map(np.concatenate, zip(*some, strict=True)) if some else (np.zeros(0),) * 3
        parts.append(sparse.csr_matrix((values.astype("f4"), (row, curve)), shape))
    stands_for = np.concatenate([np.zeros(len(peaks)), *counts])
    return Sample(case, rows, label[rows], stands_for, np.arange(len(rows)) < len(peaks), of_columns, parts, design(case))

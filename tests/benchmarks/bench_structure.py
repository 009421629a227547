#!/usr/bin/env python3
"""Times `motifs` and `regimes` beside motiflets, claspy and ruptures, on generated series with known answers.

    bench_structure.py build/bin/refrain-cli POINTS [--peers]

Refrain is timed as a whole process, and told nothing. The peers are timed after a first call has compiled them, and
motiflets is told the length. ruptures runs its fastest exact search, for changes of the mean, with the BIC penalty.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
MOTIF_LENGTH = 200
OCCURRENCES = 8
STRETCHES = 12


def with_motif(points: int) -> tuple[Values, list[int]]:
    random = np.random.default_rng(1)
    values = np.cumsum(random.normal(size=points))
    shape = 15 * np.sin(np.arange(MOTIF_LENGTH) ** 2 / 1500)
    starts = [points * (2 * at + 1) // (2 * OCCURRENCES) for at in range(OCCURRENCES)]
    for start in starts:
        values[start : start + MOTIF_LENGTH] = values[start] + shape + random.normal(size=MOTIF_LENGTH)
    return values, starts


def with_regimes(points: int) -> tuple[Values, list[int]]:
    phase = np.arange(points) * 2 * np.pi / 50
    cuts = [points * 3 // 10, points * 7 // 10]
    overtone = 2 + np.searchsorted(cuts, np.arange(points), side="right")
    return np.sin(phase) + 0.6 * np.sin(overtone * phase) + np.random.default_rng(2).normal(0, 0.2, points), cuts


def with_steps(points: int) -> tuple[Values, list[int]]:
    random = np.random.default_rng(3)
    cuts = [int(points * (at + random.uniform(-0.3, 0.3)) / STRETCHES) for at in range(1, STRETCHES)]
    return random.normal(5 * (np.searchsorted(cuts, np.arange(points), side="right") % 2)), cuts


def by_refrain(cli: str, command: str, path: Path) -> list[int]:
    answer = json.loads(subprocess.run([cli, command, str(path), "--json"], check=True, capture_output=True).stdout)
    if command == "motifs":
        return list(answer["motifs"][0]["positions"])
    return [entry["position"] for entry in answer["entries"]]


def by_motiflets(values: Values) -> list[int]:
    from motiflets import Motiflets

    search = Motiflets("generated", values, n_jobs=os.cpu_count())
    _, sets, elbows = search.fit_k_elbow(
        OCCURRENCES + 4, motif_length=MOTIF_LENGTH, plot_elbows=False, plot_motifs_as_grid=False
    )
    return [int(start) for start in np.ravel(sets[np.ravel(elbows)[-1]])]


def by_claspy(values: Values) -> list[int]:
    from claspy.segmentation import BinaryClaSPSegmentation

    return [int(cut) for cut in BinaryClaSPSegmentation(n_jobs=os.cpu_count()).fit_predict(values)]


def by_ruptures(values: Values) -> list[int]:
    import ruptures

    search = ruptures.KernelCPD(kernel="linear", min_size=5)
    return [int(cut) for cut in search.fit_predict(values, pen=2 * np.log(values.size))[:-1]]


def report(name: str, find: Callable[..., list[int]], *arguments: object) -> None:
    start = time.perf_counter()
    found = find(*arguments)
    print(f"  {name:12}{time.perf_counter() - start:9.2f} s  {sorted(found)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli")
    parser.add_argument("points", type=int)
    parser.add_argument("--peers", action="store_true")
    options = parser.parse_args()
    jobs = (
        ("motifs", with_motif, by_motiflets),
        ("regimes", with_regimes, by_claspy),
        ("regimes", with_steps, by_ruptures),
    )
    for command, make, peer in jobs:
        values, truth = make(options.points)
        print(f"{command}: the truth is {truth}")
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / "values.npy"
            np.save(path, values)
            for _ in range(3):
                report("refrain", by_refrain, options.cli, command, path)
        if options.peers:
            peer(make(4000)[0])
            report(peer.__name__.removeprefix("by_"), peer, values)


if __name__ == "__main__":
    main()

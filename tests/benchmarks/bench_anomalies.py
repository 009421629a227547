#!/usr/bin/env python3
"""Counts how often the top entry of `anomalies` overlaps a known anomaly, for the merged list and each detector alone.

    bench_anomalies.py build/bin/refrain-cli            generated series
    bench_anomalies.py build/bin/refrain-cli FOLDER     the files that FOLDER/labels.json lists
"""

import itertools
import json
import math
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

LISTS = ["merged", "shape", "plain", "steps", "kth-neighbour", "forecast"]
ROWS = 8000

Labels = list[tuple[int, int]]  # First and last row.


def cycles(rng: random.Random, wave: Callable[[float], float], jitter: float, noise: float) -> list[float]:
    """Cycles whose length and height vary by `jitter`."""
    period = rng.uniform(40, 140)
    values: list[float] = []
    while len(values) < ROWS:
        length, height = round(period * rng.gauss(1, jitter)), rng.gauss(1, jitter)
        values += [height * wave(row / length) + rng.gauss(0, noise) for row in range(length)]
    return values[:ROWS]


def wandering(rng: random.Random, memory: float, size: float) -> list[float]:
    values = [0.0]
    while len(values) < ROWS:
        values.append(memory * values[-1] + rng.gauss(0, size))
    return values


def daily(phase: float) -> float:
    return math.sin(2 * math.pi * phase) + 0.4 * math.sin(4 * math.pi * phase + 1)


def beat(phase: float) -> float:
    return 3 * math.exp(-(((phase - 0.3) / 0.04) ** 2)) + math.exp(-(((phase - 0.65) / 0.1) ** 2))


BACKGROUNDS: dict[str, Callable[[random.Random], list[float]]] = {
    "cycle": lambda rng: cycles(rng, daily, 0, 0.2),
    "beats": lambda rng: cycles(rng, beat, 0.06, 0.05),
    "drifting": lambda rng: [a + b for a, b in zip(cycles(rng, daily, 0.02, 0.08), wandering(rng, 0.999, 0.04))],
    "no-period": lambda rng: wandering(rng, 0.95, 0.2),
}

FAULTS: dict[str, Callable[[list[float], random.Random], list[float]]] = {
    "spike": lambda part, rng: [part[0] + 1.5],
    "level": lambda part, rng: [value + 1.2 for value in part],
    "size": lambda part, rng: [1.8 * value for value in part],
    "noise": lambda part, rng: [value + rng.gauss(0, 0.35) for value in part[:60]],
    "stuck": lambda part, rng: [part[0] + rng.gauss(0, 0.02) for _ in part[:50]],
    "faster": lambda part, rng: part[::2],
    "twice": lambda part, rng: [part[0] + 0.8 * math.sin(row / 2) for row in range(40)],
}


def generated_files(folder: Path) -> Iterator[tuple[Path, Labels]]:
    for (background, make), seed in itertools.product(BACKGROUNDS.items(), ["", "1", "2"]):
        for fault, spoil in FAULTS.items():
            rng = random.Random(background + fault + seed)
            values = make(rng)
            starts = [rng.randrange(1200, 4000), rng.randrange(4500, 7500)]
            spoilt = spoil(values[starts[0] : starts[0] + 150], rng)
            labels = [(start, start + len(spoilt) - 1) for start in starts[: 2 if fault == "twice" else 1]]
            for first, last in labels:
                values[first : last + 1] = spoilt
            path = folder / f"{background}-{fault}{seed}.txt"
            path.write_text("".join(f"{value:.5f}\n" for value in values))
            yield path, labels


def labelled_files(folder: Path) -> Iterator[tuple[Path, Labels]]:
    for name, entry in json.loads((folder / "labels.json").read_text()).items():
        yield folder / name, [(first, last) for first, last in entry["windows"]]


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    hits = dict.fromkeys(LISTS, 0)
    print("Each cell: the rank of the first hit in the top three, then the top entry's position, length and score.")
    print(f"{'':30}" + "".join(f"{name:24}" for name in LISTS))
    with tempfile.TemporaryDirectory() as scratch:
        files = list(labelled_files(Path(sys.argv[2])) if len(sys.argv) == 3 else generated_files(Path(scratch)))
        for path, labels in files:
            line = f"{path.name[:28]:30}"
            for name in LISTS:
                command = [sys.argv[1], "anomalies", str(path), "--top", "3", "--json"]
                command += [] if name == "merged" else ["--detectors", name]
                entries = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["anomalies"]
                found = [any(e["position"] <= b and a < e["position"] + e["length"] for a, b in labels) for e in entries]
                hits[name] += any(found[:1])
                rank = found.index(True) + 1 if any(found) else "-"
                top = "{position}+{length} {score:.1f}".format(**entries[0]) if entries else ""
                line += f"{rank} {top:22}"
            print(line, flush=True)
    print(f"{f'Top entry hits, of {len(files)}':30}" + "".join(f"{hits[name]:<24}" for name in LISTS))


if __name__ == "__main__":
    main()

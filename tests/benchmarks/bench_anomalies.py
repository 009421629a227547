#!/usr/bin/env python3
"""Counts how often the top entry of `anomalies` overlaps a known anomaly, for the merged list and each detector alone.

    bench_anomalies.py build/bin/refrain-cli            generated series
    bench_anomalies.py build/bin/refrain-cli FOLDER     the files that FOLDER/labels.json lists, as for fit_anomalies.py
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from faulty_series import Labels, faulty_series, series_with_lasting_faults

LISTS = ["merged", "shape", "plain", "steps", "roughness", "level", "spread", "kth-neighbour", "forecast"]
SEEDS = range(100, 102)  # The weights were fitted on seeds 0 and 1.


def generated_files(folder: Path) -> Iterator[tuple[Path, Labels]]:
    for name, values, labels in [*faulty_series(SEEDS), *series_with_lasting_faults(SEEDS)]:
        path = folder / f"{name}.txt"
        path.write_text("".join(f"{value:.5f}\n" for value in values))
        yield path, labels


def labelled_files(folder: Path) -> Iterator[tuple[Path, Labels]]:
    for name, entry in json.loads((folder / "labels.json").read_text()).items():
        yield folder / name, [(first, end - 1) for first, end in entry["ranges"]]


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

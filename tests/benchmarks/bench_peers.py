"""Times Refrain, pyscamp and STUMPY on the same series, one after another, and compares their answers.

    python3 tests/benchmarks/bench_peers.py build/bin/refrain-cli gpu gpu-hard --peers pyscamp
    python3 tests/benchmarks/bench_peers.py build/bin/refrain-cli cpu --also cpu-sieve8-avx2

Needs numpy, pandas and the peers. Prints a Markdown table. Exits with 1 if a peer found a nearer neighbour.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from peer_workloads import SUITES, Array, Workload

TOLERANCE = 1e-5
MOST_ARBITRATED = 2000


@dataclass(frozen=True)
class Timing:
    label: str
    seconds: float
    cold_seconds: float | None = None

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s" + (f" (cold {self.cold_seconds:.3g} s)" if self.cold_seconds else "")


def output_of(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError((done.stderr.strip().splitlines() or [f"exit status {done.returncode}"])[-1])
    return done.stdout


def direct_distance(series: Array, window: int, i: int, j: int) -> float:
    """From the definition, in extended precision."""
    a, b = (series[at : at + window].astype(np.longdouble) for at in (i, j))
    if j < 0 or len(b) < window or abs(i - j) <= -(-window // 4) or not np.isfinite([a, b]).all():
        return np.inf
    a, b = ((x - x[0] - (x - x[0]).mean()) / (x - x[0]).std() if np.ptp(x) > 0 else x * 0 for x in (a, b))
    return float(np.sqrt(((a - b) ** 2).sum()))


def agreement(work: Workload, series: Array, ours: pd.DataFrame, theirs: dict[str, Array]) -> tuple[str, bool]:
    """Says how the answers compare, and whether Refrain's stands."""
    if "sum" in theirs:
        difference = np.nanmax(np.abs(ours["sum"].to_numpy() / theirs["sum"] - 1))
        return f"sums within {difference:.0e}, relatively", True
    if "cells" in theirs:
        return f"cells within {np.nanmedian(np.abs(ours['distance'].to_numpy() - theirs['cells'])):.0e} (median)", True
    ours = (ours[ours["rank"] == 1] if "rank" in ours else ours)[: len(theirs["distance"])]
    distance, index = ours["distance"].to_numpy(), ours["index"].to_numpy()
    # No finite distance is above this, so windows with no neighbour on both sides agree.
    mine, other = (np.fmin(each, 3 * np.sqrt(work.window)) for each in (distance, theirs["distance"]))
    # SCAMP's exclusion zone is one narrower, so a neighbour on its edge is no disagreement.
    on_edge = np.abs(theirs["index"] - np.arange(len(other))) == -(-work.window // 4)
    difference = np.where(on_edge & (other <= mine), 0, np.abs(mine - other))
    disputed = int((difference > TOLERANCE).sum())
    for i in np.argsort(-difference)[: min(disputed, MOST_ARBITRATED)]:
        claimed = direct_distance(series, work.window, i, index[i])
        rival = direct_distance(series, work.window, i, theirs["index"][i])
        if not np.isclose(claimed, distance[i], rtol=0, atol=TOLERANCE) or rival < claimed - TOLERANCE:
            return f"REFRAIN IS WRONG at {i}: {distance[i]}, measured {claimed}, against {rival}", False
    if disputed == 0:
        return f"within {difference.max():.0e}", True
    return f"peer off at {disputed:,} windows, by up to {difference.max():.1g}", True


class Bench:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.arguments = arguments
        self.series_path = str(folder / "series.npy")
        self.ours_path = str(folder / "profile.csv")
        self.theirs_path = str(folder / "answer.npz")
        self.versions: set[str] = set()
        self.stands = True

    def refrain(self, command: str, work: Workload, device: str, *more: str) -> str:
        job = [self.series_path, "--window", str(work.window), "--profile-kind", work.kind]
        where = ["--device", device, "--threads", str(self.arguments.threads)]
        return output_of([self.arguments.program, command, *job, *where, *more])

    def time_refrain(self, work: Workload, device: str, cold: float | None, *more: str) -> Timing:
        repeats = str(self.arguments.repeats if work.length <= 2**22 else 1)
        result = json.loads(self.refrain("bench", work, device, "--json", "--repeats", repeats, *more))
        self.versions.add(result["device_name"])
        return Timing(result["variant"], result["seconds"], cold)

    def time_peer(self, peer: str, work: Workload, device: str) -> Timing:
        job = {"peer": peer, "device": device, "window": work.window, "kind": work.kind, "cold": work.cold}
        job |= {"series": self.series_path, "answer": self.theirs_path, "started": time.time()}
        job |= {"threads": self.arguments.threads, "repeats": self.arguments.repeats}
        worker = str(Path(__file__).with_name("peer_worker.py"))
        result = json.loads(output_of([sys.executable, worker, json.dumps(job)]).splitlines()[-1])
        self.versions.add(f"{peer} {result['version']}")
        return Timing(peer, result["seconds"], result["cold_seconds"])

    def row(self, work: Workload, device: str) -> list[str]:
        series = work.make(work.length)
        np.save(self.series_path, series)
        peers = self.arguments.peers if work.length <= self.arguments.peer_limit else []
        start = time.perf_counter()
        if peers or work.cold:
            self.refrain("profile", work, device, "--output", self.ours_path)
        ours = self.time_refrain(work, device, time.perf_counter() - start if work.cold else None)
        others = [self.time_refrain(work, device, None, "--variant", variant) for variant in self.arguments.also]
        cells = [work.name, f"{len(series):,}", str(work.window), work.kind, f"{ours}, {ours.label}", *map(str, others)]
        for peer in self.arguments.peers:
            if peer not in peers or (peer == "stumpy" and work.kind != "nearest"):
                cells.append("not run")
                continue
            try:
                theirs = self.time_peer(peer, work, device)
            except RuntimeError as error:
                cells.append(f"failed: {error}")
                continue
            verdict, stands = agreement(work, series, pd.read_csv(self.ours_path), dict(np.load(self.theirs_path)))
            self.stands &= stands
            cells.append(f"{theirs}, {theirs.seconds / ours.seconds:.1f}×; {verdict}")
        return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", help="the path of refrain-cli")
    parser.add_argument("suites", nargs="+", choices=SUITES)
    parser.add_argument("--peers", nargs="*", choices=["pyscamp", "stumpy"], default=["pyscamp", "stumpy"])
    parser.add_argument("--peer-limit", type=int, default=2**22, help="the longest series that the peers are given")
    parser.add_argument("--also", nargs="*", default=[], metavar="VARIANT", help="further variants of Refrain to time")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--repeats", type=int, default=5, help="warm runs; a peer stops early after 1.5 s")
    arguments = parser.parse_args()

    titles = ["series", "n", "m", "kind", "Refrain", *arguments.also, *arguments.peers]
    print("| " + " | ".join(titles) + " |\n" + "|---" * len(titles) + "|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments, Path(folder))
        for suite in arguments.suites:
            for work in SUITES[suite]:
                try:
                    print("| " + " | ".join(bench.row(work, suite.partition("-")[0])) + " |", flush=True)
                except FileNotFoundError:
                    print(f"| {work.name} | skipped: set REFRAIN_REAL_DATA and REFRAIN_RECORDINGS |", flush=True)
    print(f"\n{', '.join(sorted(bench.versions))}; {arguments.threads} threads")
    sys.exit(0 if bench.stands else 1)


if __name__ == "__main__":
    main()

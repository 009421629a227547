"""Times refrain-cli against pandas.read_csv on timestamped rows, and takes each one's peak memory.

    python3 tests/engine/io/bench_import.py build/bin/refrain-cli [--rows N] [--repeats N]

Needs pandas, and Linux or macOS. Refrain's time is that of the whole process; pandas' is that of the call alone.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

WRITE = """
import sys, numpy, pandas
rows = int(sys.argv[2])
walk = numpy.random.default_rng(1).normal(size=rows).cumsum().round(4)
times = pandas.date_range("2024-01-01", periods=rows, freq="s")
pandas.DataFrame({"timestamp": times, "value": walk}).to_csv(sys.argv[1], index=False)
"""

READ = """
import json, sys, time, pandas
start = time.perf_counter()
frame = pandas.read_csv(sys.argv[1], parse_dates=["timestamp"])
seconds = time.perf_counter() - start
print(json.dumps({"seconds": seconds, "rows": len(frame), "sum": float(frame["value"].sum()),
                  "last_time": frame["timestamp"].iloc[-1].isoformat()}))
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    rows: int
    total: float
    last_time: str


def run(command: list[str]) -> Run:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        result = json.load(process.stdout)
        _, _, usage = os.wait4(process.pid, 0)
    seconds = result.get("seconds", time.perf_counter() - start)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(seconds, peak_bytes, result["rows"], result["sum"], result["last_time"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", help="the path of refrain-cli")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "rows.csv")
        subprocess.run([sys.executable, "-c", WRITE, path, str(arguments.rows)], check=True)
        print(f"{arguments.rows} rows, {os.path.getsize(path) / 1e6:.0f} MB, {os.cpu_count()} cores")
        commands = {
            "pandas": [sys.executable, "-c", READ, path],
            "refrain": [arguments.program, "inspect", path, "--json"],
            "refrain, 1 thread": [arguments.program, "inspect", path, "--json", "--threads", "1"],
        }
        # In turns, so that other load on the machine falls on all alike.
        rounds = [{name: run(command) for name, command in commands.items()} for _ in range(arguments.repeats)]

    peer = rounds[0]["pandas"]
    peer_seconds = statistics.median(each["pandas"].seconds for each in rounds)
    for name in commands:
        runs = [each[name] for each in rounds]
        for one in runs:
            if (one.rows, one.last_time) != (peer.rows, peer.last_time) or not math.isclose(one.total, peer.total):
                sys.exit(f"{name} read {one}, but pandas read {peer}")
        seconds = [one.seconds for one in runs]
        peak_bytes = max(one.peak_bytes for one in runs)
        print(
            f"{name:18} {statistics.median(seconds):5.2f} s ({min(seconds):.2f} to {max(seconds):.2f}), "
            f"{peer_seconds / statistics.median(seconds):4.1f} times pandas' speed, "
            f"peak {peak_bytes / 1e6:.0f} MB, {peak_bytes / (16 * arguments.rows):.2f} times the columns"
        )


if __name__ == "__main__":
    main()

"""Pipes rows with timestamps into `refrain-cli watch -`, and reports its speed and its memory as the stream goes on.

    python3 tests/benchmarks/bench_watch.py build/bin/refrain-cli [ROWS]

Needs NumPy and Linux. A new shape is planted every 100,000 rows, since each costs a search of the whole history.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

SPACING = 100_000
PARTS = 10


def stream(kind: str, rows: int) -> list[bytes]:
    random = np.random.default_rng(1)
    values = random.normal(size=rows)
    if kind == "walk":
        values = values.cumsum()
    elif kind == "cycle":
        values += 10 * np.sin(np.arange(rows) * 2 * np.pi / 288)
    for start in range(SPACING // 2, rows, SPACING):
        values[start : start + 60] += 30 * random.normal(size=60)
    lines = [f"{1_700_000_000 + row},{value:.4f}\n" for row, value in enumerate(values.tolist())]
    return ["".join(lines[part * rows // PARTS : (part + 1) * rows // PARTS]).encode() for part in range(PARTS)]


def megabytes(process: int) -> float:
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    return int(found[1]) / 1024 if found else float("nan")


def measure(program: str, kind: str, rows: int) -> None:
    parts = stream(kind, rows)
    rates: list[float] = []
    memory: list[float] = []
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen([program, "watch", "-"], stdin=subprocess.PIPE, stdout=output) as watch:
            assert watch.stdin
            watch.stdin.write(b"timestamp,value\n")
            for part in parts:
                start = time.perf_counter()
                watch.stdin.write(part)
                rates.append(rows / PARTS / (time.perf_counter() - start))
                memory.append(megabytes(watch.pid))
        output.seek(0)
        positions = [json.loads(line)["position"] for line in output]
    planted = {position // SPACING for position in positions if abs(position % SPACING - SPACING // 2) < 300}
    others = sum(abs(position % SPACING - SPACING // 2) >= 300 for position in positions)
    print(
        f"{kind}: slowest tenth {min(rates):,.0f} rows/s; peak memory {memory[PARTS // 2 - 1]:.0f} MB halfway and "
        f"{memory[-1]:.0f} MB at the end; {len(planted)} of {rows // SPACING} planted found, and {others} others"
    )


if __name__ == "__main__":
    for name in ("cycle", "walk", "noise"):
        measure(sys.argv[1], name, int(sys.argv[2]) if len(sys.argv) > 2 else 5_000_000)

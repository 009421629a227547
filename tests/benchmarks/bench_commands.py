"""Times every command and its Python function, on a small and a large real file, and prints one table.

    python3 tests/benchmarks/bench_commands.py build "$REFRAIN_REAL_DATA" [--rows N] [--cpu-time] [--only ROW,...]

`build` holds bin/refrain-cli and python/refrain. Needs pandas. The small file is nyc_taxi.csv, of 10,320 rows, and the
large one the start of mitdb_100.csv. A command's time includes reading the file and writing the result; a function is
handed a DataFrame. `tune` is left out, since it takes the time that it is given.
"""

import argparse
import functools
import importlib
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

Call = Callable[[], object]


def jobs(refrain: Any, frame: pd.DataFrame, window: int) -> dict[str, tuple[str, Call | None]]:
    """Each row's command line and function. DATA, HALF, REST and PROJECT stand for files."""
    values = frame.iloc[:, 0].to_numpy(float)
    half, long = len(frame) // 2, len(frame) // 20
    table: dict[str, tuple[str, Call | None]] = {}

    def analysis(name: str, flags: str = "", row: str = "", **keywords: object) -> None:
        table[row or name] = (f"{name} DATA {flags}", functools.partial(getattr(refrain, name), frame, **keywords))

    table["inspect"] = ("inspect DATA", None)
    table["profile"] = (f"profile DATA --window {window}", lambda: refrain.profile(values, window))
    table["bench"] = (f"bench DATA --window {window} --repeats 1", None)
    analysis("analyze", "--save PROJECT")
    table["batch"] = ("batch DATA", None)
    for name in ("anomalies", "motifs", "regimes", "snippets", "chain", "discords", "channels", "windows"):
        analysis(name)
    analysis("discords", "--by kth-neighbour", "discords, k-th", by="kth-neighbour")
    analysis("similar", f"--like 0:{window}", like=(0, window))
    analysis("similar", f"--like 0:{long}", "similar, long", like=(0, long))
    analysis("similar", f"--like 0:{window} --warp 20", "similar, warped", like=(0, window), warp=20)
    table["mass, long"] = ("", lambda: refrain.stumpy.mass(values[:long], values))
    table["shared"] = ("shared HALF REST", lambda: refrain.shared(frame[:half], [frame[half:]]))
    analysis("compare", f"--normal 0:{half}", normal=(0, half))
    for name in ("forecast", "calendar", "quality", "missing"):
        analysis(name)
    table["events"] = ("events DATA --add 0:9", lambda: refrain.events(frame, kept=[(0, 9, "")]))
    table["note"] = ("note PROJECT --at 0:9 --label start", lambda: refrain.notes(frame, kept=[(0, 9, "start")]))
    table["report"] = ("report PROJECT", None)
    table["watch"] = ("watch -", None)
    table["devices"] = ("devices", refrain.devices)
    table["variants"] = ("variants", None)
    return table


def cpu_time() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def seconds(call: Call | None, clock: Callable[[], float]) -> str:
    """The best of up to three runs: a slow call gets one."""
    times: list[float] = []
    while call and len(times) < 3 and sum(times) < 0.3:
        start = clock()
        call()
        times.append(clock() - start)
    return f"{min(times):.3f}" if times else ""


def run(program: Path, line: str, folder: Path) -> None:
    files = {"DATA": "data.csv", "HALF": "half.csv", "REST": "rest.csv", "PROJECT": "project.refrain"}
    words = [files.get(word, word) for word in line.split()]
    if "--save" in words:
        (folder / files["PROJECT"]).unlink(missing_ok=True)
    with (folder / files["DATA"]).open() as data:
        done = subprocess.run([program, *words], cwd=folder, stdin=data, capture_output=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{line}: {done.stderr.decode()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=200_000, help="of the large file, up to 650,000")
    parser.add_argument("--cpu-time", action="store_true", help="add up all threads' time, for a busy computer")
    parser.add_argument("--only", default="", help="rows that start so; note and report need analyze")
    options = parser.parse_args()
    sys.path.insert(0, str(options.build / "python"))
    refrain = importlib.import_module("refrain")
    program = (options.build / "bin" / "refrain-cli").resolve()
    clock = cpu_time if options.cpu_time else time.perf_counter

    small = pd.read_csv(options.data / "anomaly" / "nyc_taxi.csv", index_col=0, parse_dates=True)
    small["change"] = small["value"].diff().fillna(0)  # `channels` needs two columns,
    large = pd.read_csv(options.data / "series" / "mitdb_100.csv", nrows=options.rows)
    large.index = pd.date_range("2020-01-01", periods=len(large), freq="min", name="time")  # and `calendar` days.

    with tempfile.TemporaryDirectory() as temporary:
        os.environ["XDG_CACHE_HOME"] = temporary  # No tuning and no checkpoint of the user's.
        sizes = []
        for frame, window in ((small, 48), (large, 288)):
            folder = Path(tempfile.mkdtemp(dir=temporary))
            for name, part in (("data", frame), ("half", frame[: len(frame) // 2]), ("rest", frame[len(frame) // 2 :])):
                part.to_csv(folder / f"{name}.csv")
            sizes.append((folder, jobs(refrain, frame, window)))
        print(f"| Seconds | Command, {len(small):,} rows | Python | Command, {len(large):,} rows | Python |")
        print("|---|---|---|---|---|")
        for row in filter(lambda name: name.startswith(tuple(options.only.split(","))), sizes[0][1]):
            cells = [row]
            for folder, table in sizes:
                line, function = table[row]
                cells.append(seconds(functools.partial(run, program, line, folder) if line else None, clock))
                cells.append(seconds(function, clock))
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

"""Runs one peer on one job, in a process of its own. bench_peers.py starts it."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Array = np.ndarray
Answer = dict[str, Array]
Job = dict[str, Any]


def scamp(job: Job) -> tuple[str, Callable[[Array], Any], Callable[[Any], Answer]]:
    import pyscamp

    if job["device"] == "gpu" and not pyscamp.gpu_supported():
        sys.exit("This pyscamp was built without CUDA.")
    where = {"gpus": [0]} if job["device"] == "gpu" else {"gpus": [], "threads": job["threads"]}
    options = {"precision": "double", **where}
    window = job["window"]

    def nearest_of(matches: list[tuple[int, int, float]]) -> Answer:
        table = np.array(sorted(matches, key=lambda match: -match[2]))
        distance = np.full(int(table[:, 0].max()) + 1, np.inf)
        index = np.full(len(distance), -1)
        distance[table[:, 0].astype(int)], index[table[:, 0].astype(int)] = table[:, 2], table[:, 1]
        return {"distance": distance, "index": index}

    calls: dict[str, tuple[Callable[[Array], Any], Callable[[Any], Answer]]] = {
        "nearest": (lambda x: pyscamp.selfjoin(x, window, **options), lambda r: {"distance": r[0], "index": r[1]}),
        "k-nearest": (lambda x: pyscamp.selfjoin_knn(x, window, 3, **options), nearest_of),
        "sum": (lambda x: pyscamp.selfjoin_sum(x, window, threshold=0.0, **options), lambda r: {"sum": r}),
        "summary": (
            lambda x: pyscamp.selfjoin_matrix(x, window, mheight=100, mwidth=100, **options),
            lambda r: {"cells": np.fmin(r, r.T).ravel()},
        ),
    }
    return getattr(pyscamp, "__version__", "unknown"), *calls[job["kind"]]


def stumpy(job: Job) -> tuple[str, Callable[[Array], Any], Callable[[Any], Answer]]:
    import numba
    import stumpy as library

    numba.set_num_threads(job["threads"])
    call = library.gpu_stump if job["device"] == "gpu" else library.stump
    return (
        library.__version__,
        lambda x: call(x, job["window"]),
        lambda r: {"distance": r[:, 0].astype(float), "index": r[:, 1].astype(int)},
    )


def main() -> None:
    job: Job = json.loads(sys.argv[1])
    version, call, convert = {"pyscamp": scamp, "stumpy": stumpy}[job["peer"]](job)
    series = np.load(job["series"])
    call(series if job["cold"] else series[: 4 * job["window"] + 4096])
    cold = time.time() - job["started"] if job["cold"] else None
    seconds: list[float] = []
    while len(seconds) < job["repeats"] and sum(seconds) < 1.5:
        start = time.perf_counter()
        result = call(series)
        seconds.append(time.perf_counter() - start)
    np.savez(job["answer"], **convert(result))
    print(json.dumps({"version": version, "seconds": statistics.median(seconds), "cold_seconds": cold}))


if __name__ == "__main__":
    main()

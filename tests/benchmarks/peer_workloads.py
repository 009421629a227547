"""The rows of bench_peers.py."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

Array = np.ndarray


@dataclass(frozen=True)
class Workload:
    name: str
    make: Callable[[int], Array]
    length: int
    window: int
    kind: str = "nearest"
    cold: bool = False  # Also time each program from its start to its first result.


def noise(length: int) -> Array:
    return np.random.default_rng(1).normal(size=length)


def walk(length: int) -> Array:
    return noise(length).cumsum()


def sine(length: int) -> Array:
    return np.sin(2 * np.pi * np.arange(length) / 97.3) + 0.001 * noise(length)


def ecg(length: int) -> Array:
    path = Path(os.environ.get("REFRAIN_REAL_DATA", "")) / "series" / "mitdb_100.csv"
    return pd.read_csv(path)["MLII"].to_numpy(float)[:length]


def recording(name: str) -> Callable[[int], Array]:
    """docs/developing/benchmarks.md says where each comes from."""
    return lambda length: np.load(Path(os.environ.get("REFRAIN_RECORDINGS", "")) / f"{name}.npy")[:length]


def repeats(length: int) -> Array:
    return np.resize(walk(1000), length)


def sprinkled(series: Array, share: float, value: float) -> Array:
    return np.where(np.random.default_rng(2).random(len(series)) < share, value, series)


def spikes(length: int) -> Array:
    return np.where(np.arange(length) % 10000 == 5000, 1e9, walk(length))


MILLION = 2**20
RECORDINGS = ("ecg", "long-ecg", "blood-pressure", "breathing", "foot-switch", "server", "refrigerator")
HELD_BACK = ("desktop-pc", "arrhythmia", "other-server", "monitor", "amplifier", "dishwasher", "fountain")
SUITES: dict[str, list[Workload]] = {
    "gpu": [
        Workload("random walk", walk, MILLION, 100, cold=True),
        Workload("white noise", noise, MILLION, 1024),
        Workload("mitdb_100.csv", ecg, 650_000, 360),
        Workload("random walk", walk, 2**22, 256),
        Workload("random walk", walk, 2**24, 256),
        Workload("random walk", walk, MILLION, 32),
        Workload("random walk", walk, MILLION, 16),
        Workload("sine + noise of 0.001", sine, MILLION, 200),
        Workload("random walk", walk, MILLION, 100, "summary"),
    ],
    "gpu-hard": [
        *(Workload("random walk", walk, MILLION, window) for window in (4, 8, 16384)),
        Workload("exact repeats", repeats, MILLION, 100),
        Workload("90% zeros", lambda length: sprinkled(noise(length), 0.9, 0), MILLION, 100),
        Workload("a 1e9 spike every 10,000", spikes, MILLION, 100),
        Workload("1% missing", lambda length: sprinkled(walk(length), 0.01, np.nan), MILLION, 100),
        *(Workload("random walk", walk, 10_000, 100, kind) for kind in ("nearest", "k-nearest", "sum", "summary")),
        *(Workload("random walk", walk, MILLION // 2, 100, kind) for kind in ("k-nearest", "sum")),
    ],
    "gpu-real": [
        Workload(name, recording(name), 650_000, window)
        for name in RECORDINGS + HELD_BACK
        for window in (8, 16, 32, 64, 128, 512)
    ],
    "cpu-real": [Workload(name, recording(name), 131_072, window) for name in RECORDINGS for window in (16, 64, 512)],
    "cpu": [
        Workload("random walk", walk, 2**17, 100, cold=True),
        Workload("random walk", walk, 2**18, 100),
        Workload("random walk", walk, 2**18, 1024),
    ],
}

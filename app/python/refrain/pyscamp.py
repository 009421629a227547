"""pyscamp's `selfjoin` and `abjoin`, with its arguments, layouts and conventions: `from refrain import pyscamp`."""

import operator
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._inputs import Values, one_series
from ._progress import reporting

__all__ = ["abjoin", "gpu_supported", "selfjoin"]

Joined: TypeAlias = tuple[NDArray[np.float32], NDArray[np.int32]]


def _join(
    a: NDArray[np.float64],
    b: NDArray[np.float64] | None,
    m: int,
    /,
    pearson: bool = False,
    precision: Literal["single", "mixed", "double", "ultra"] = "double",
    gpus: Sequence[int] | None = None,
    threads: int = 0,
    verbose: bool = False,
    **unknown: object,
) -> Joined:
    if unknown:
        raise ValueError(f"The argument `{next(iter(unknown))}` is not supported.")
    # As in pyscamp, threads without GPUs mean the CPU alone.
    device = "gpu" if gpus else "auto" if gpus is None and threads == 0 else "cpu"
    where = _core.Where(device, threads, [f"gpu{number}" for number in gpus or []])
    spec = _core.Spec("nearest", "normalised", 1, None, (1, 1))
    with reporting(bool(verbose)) as on_progress:
        mode = "double" if precision == "mixed" else precision
        parts = _core.join(a, b, operator.index(m), spec, mode, True, where, on_progress).parts()
    found = np.where(parts["index"] < 0, np.nan, parts["distance"])
    return (1 - found**2 / (2 * m) if pearson else found).astype(np.float32), parts["index"].astype(np.int32)


def selfjoin(a: Values, m: int, **kwargs: Any) -> Joined:
    """Each window's distance to its nearest neighbour, and that one's index: NaN and -1 where there is none.

    The keywords are `pearson`, `precision`, `gpus`, `threads` and `verbose`. All precisions but "single" are exact.
    """
    return _join(one_series(a, "a"), None, m, **kwargs)


def abjoin(a: Values, b: Values, m: int, **kwargs: Any) -> Joined:
    """As `selfjoin`, with the neighbours in `b`."""
    return _join(one_series(a, "a"), one_series(b, "b"), m, **kwargs)


def gpu_supported() -> bool:
    """Whether a GPU can be used."""
    return len(_core.devices()) > 1

"""STUMPY's `stump`, `aamp` and `mass`, with its arguments and layouts: `from refrain import stumpy`."""

import operator
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._inputs import Values, one_series
from ._progress import reporting

__all__ = ["aamp", "mass", "mparray", "stump"]


class mparray(np.ndarray[Any, np.dtype[np.object_]]):
    """A row for each window: k distances, their k indices, and the indices of the nearest on the left and right."""

    def _part(self, first: int, kind: type[np.generic]) -> NDArray[Any]:
        k = self.shape[1] // 2 - 1
        return np.asarray(self[:, first] if k == 1 else self[:, first * k : (first + 1) * k], kind)

    @property
    def P_(self) -> NDArray[np.float64]:
        """The distances."""
        return self._part(0, np.float64)

    @property
    def I_(self) -> NDArray[np.int64]:
        """Their indices."""
        return self._part(1, np.int64)

    @property
    def left_I_(self) -> NDArray[np.int64]:
        """The nearest earlier window, or -1."""
        return np.asarray(self[:, -2], np.int64)

    @property
    def right_I_(self) -> NDArray[np.int64]:
        """The nearest later window, or -1."""
        return np.asarray(self[:, -1], np.int64)


def _refuse(**arguments: object) -> None:
    if given := [name for name, value in arguments.items() if value is not None]:
        raise NotImplementedError(f"Refrain does not support `{given[0]}`. Leave it out, or use STUMPY for this call.")


def _metric(normalize: bool, p: float) -> str:
    if not normalize and p != 2:
        raise NotImplementedError(f"Refrain does not support `p` = {p}, but only the Euclidean distance, p = 2.")
    return "normalised" if normalize else "plain"


def stump(
    T_A: Values,
    m: int,
    T_B: Values | None = None,
    ignore_trivial: bool = True,
    normalize: bool = True,
    p: float = 2.0,
    k: int = 1,
    T_A_subseq_isconstant: None = None,
    T_B_subseq_isconstant: None = None,
) -> mparray:
    """The k nearest neighbours of each window of `T_A`, in itself or in `T_B`."""
    _refuse(T_A_subseq_isconstant=T_A_subseq_isconstant, T_B_subseq_isconstant=T_B_subseq_isconstant)
    metric = _metric(normalize, p)
    a, b = one_series(T_A, "T_A"), None if T_B is None else one_series(T_B, "T_B")
    if b is not None and ignore_trivial:
        if np.array_equal(a, b, equal_nan=True):
            b = None
        else:
            warnings.warn("`T_A` and `T_B` differ, so `ignore_trivial` is taken as False.", stacklevel=2)

    def join(kind: str) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        spec = _core.Spec(kind, metric, k, None, (1, 1))
        with reporting(None) as on_progress:
            found = _core.join(a, b, operator.index(m), spec, "double", False, _core.Where("auto", 0, []), on_progress)
        parts = found.parts()
        return parts["distance"], parts["index"]

    left: NDArray[np.int64] | int = -1
    right: NDArray[np.int64] | int = -1
    if b is None:
        (before, left), (after, right) = join("left"), join("right")
    if b is None and k == 1:
        distance, index = np.minimum(before, after), np.where(before <= after, left, right)
    else:
        distance, index = join("nearest" if k == 1 else "k-nearest")
    table = np.empty((len(a) - m + 1, 2 * k + 2), object)
    table[:, :k], table[:, k:-2], table[:, -2], table[:, -1] = (
        distance.reshape(-1, k),
        index.reshape(-1, k),
        left,
        right,
    )
    return table.view(mparray)


def aamp(
    T_A: Values, m: int, T_B: Values | None = None, ignore_trivial: bool = True, p: float = 2.0, k: int = 1
) -> mparray:
    """As `stump`, by the distance between the values as they are."""
    return stump(T_A, m, T_B, ignore_trivial, normalize=False, p=p, k=k)


def mass(
    Q: Values,
    T: Values,
    M_T: None = None,
    Σ_T: None = None,
    normalize: bool = True,
    p: float = 2.0,
    T_subseq_isfinite: None = None,
    T_subseq_isconstant: None = None,
    Q_subseq_isconstant: None = None,
    query_idx: int | None = None,
) -> NDArray[np.float64]:
    """The distance from `Q` to each window of `T`."""
    _refuse(M_T=M_T, Σ_T=Σ_T, T_subseq_isfinite=T_subseq_isfinite)
    _refuse(T_subseq_isconstant=T_subseq_isconstant, Q_subseq_isconstant=Q_subseq_isconstant)
    metric = _metric(normalize, p)
    pattern, values = one_series(Q, "Q", may_be_column=True), one_series(T, "T", may_be_column=True)
    if not 3 <= len(pattern) <= len(values):
        raise ValueError(f"`Q` has {len(pattern)} values, and must have from 3 to the {len(values)} of `T`.")
    with reporting(None) as on_progress:
        distances = _core.distances(pattern, values, metric, _core.Where("auto", 0, []), on_progress)
    if query_idx is not None and np.isfinite(pattern).all():
        distances[int(query_idx)] = 0
    return distances

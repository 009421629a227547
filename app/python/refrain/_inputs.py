"""Arrays and pandas objects, as the engine takes them. pandas is never imported for this."""

import datetime
import operator
import sys
from collections.abc import Hashable
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import InputError

Values: TypeAlias = ArrayLike
Window: TypeAlias = int | np.integer[Any] | str | datetime.timedelta | np.timedelta64
Rows: TypeAlias = tuple[int, int] | range | slice


def _is_pandas(values: object, kind: str) -> bool:
    return "pandas" in sys.modules and isinstance(values, getattr(sys.modules["pandas"], kind))


def floats(values: Any) -> NDArray[np.float64]:
    """The values themselves if they are doubles already. What is masked or NA becomes NaN."""
    if not _is_pandas(values, "Series"):
        values = np.asanyarray(values)
    if values.dtype.kind not in "biufO":
        raise TypeError(f"The values must be real numbers, not {values.dtype}.")
    try:
        if _is_pandas(values, "Series") and values.dtype != np.float64:
            values = values.to_numpy(np.float64, na_value=np.nan)
        elif np.ma.isMaskedArray(values):
            values = np.ma.filled(values.astype(np.float64), np.nan)
        return np.require(np.asarray(values, np.float64), requirements="A")
    except (TypeError, ValueError) as error:
        raise TypeError(f"The values must be real numbers: {error}") from None


def one_series(values: Values, name: str, may_be_column: bool = False) -> NDArray[np.float64]:
    """Contiguous doubles, for the argument `name` of another library's function."""
    array = floats(values)
    if array.ndim != 1 and not (may_be_column and array.shape[1:] == (1,)):
        raise ValueError(f"`{name}` must have one dimension, and has {array.ndim}.")
    return array.ravel()


class Data:
    """Columns with their index, of which one is chosen."""

    def __init__(self, values: Any, column: Hashable | None = None, name: str = "values") -> None:
        self.name = name
        self.index: Any = None
        self.labels: list[Hashable]
        if _is_pandas(values, "DataFrame"):
            numeric = [(label, each) for label, each in values.items() if each.dtype.kind in "biuf"]
            self.labels, self.arrays = [label for label, _ in numeric], [floats(each) for _, each in numeric]
            self.index = values.index
        elif _is_pandas(values, "Series"):
            self.labels, self.arrays = ["value" if values.name is None else values.name], [floats(values)]
            self.index = values.index
        else:
            array = floats(values)
            if array.ndim not in (1, 2):
                raise InputError(f"The values must be a series, or rows of columns, but have {array.ndim} dimensions.")
            self.arrays = [array] if array.ndim == 1 else list(array.T)
            self.labels = ["value"] if array.ndim == 1 else list(range(len(self.arrays)))
        if not self.arrays or len(self.arrays[0]) == 0:
            raise InputError("There are no numbers to analyse.")
        self.chosen = 0 if column is None else self.place_of(column)

    def place_of(self, column: Hashable) -> int:
        if column not in self.labels:
            raise InputError(f"There is no numeric column {column!r}. Choose from: {self.labels}.")
        return self.labels.index(column)

    def other(self, values: Values, name: str) -> "Data":
        """A second series, in the column of the same name if it has one."""
        other = Data(values, name=name)
        if self.labels[self.chosen] in other.labels:
            other.chosen = other.place_of(self.labels[self.chosen])
        return other

    @cached_property
    def values(self) -> NDArray[np.float64]:
        return np.ascontiguousarray(self.arrays[self.chosen])

    @property
    def has_times(self) -> bool:
        return self.index is not None and not _is_pandas(self.index, "RangeIndex")

    def _clock(self) -> tuple[NDArray[np.int64] | None, str]:
        index = self.index.to_timestamp() if _is_pandas(self.index, "PeriodIndex") else self.index
        if index is None or index.dtype.kind not in "mM":
            return None, ""
        if index.hasnans or not index.is_monotonic_increasing:
            raise InputError("The times must all be present and in order. Drop those that are NaT, and sort_index().")
        kind = "elapsed" if index.dtype.kind == "m" else "local" if index.tz is None else "utc"
        return np.ascontiguousarray(index.as_unit("ns").asi8), kind

    @cached_property
    def series(self) -> _core.Series:
        """The engine's own copy, which analyses and projects need."""
        columns = [(str(label), array) for label, array in zip(self.labels, self.arrays)]
        return _core.Series(self.name, columns, self.chosen, *self._clock())

    def rows_in(self, window: Window) -> int:
        if isinstance(window, (datetime.timedelta, np.timedelta64)):
            second: Any = np.timedelta64(1, "s")
            window = f"{window / second:.9f} s"
        if isinstance(window, str):
            return _core.suggest_window(self.values) if window == "auto" else self.series.window(window)
        if not 3 <= operator.index(window) <= len(self.arrays[0]):
            raise InputError(f"The window of {window} must be from 3 to the series' {len(self.arrays[0])} values.")
        return int(window)

    def range_of(self, rows: Rows) -> tuple[int, int]:
        if isinstance(rows, slice):
            rows = range(len(self.arrays[0]))[rows]
        if isinstance(rows, range) and rows.step != 1:
            raise InputError("A range of rows cannot have a step.")
        start, stop = (rows.start, rows.stop) if isinstance(rows, range) else rows
        return operator.index(start), operator.index(stop)

"""The matrix profile."""

import os
import zlib
from collections.abc import Hashable
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._inputs import Data, Values, Window
from ._progress import Progress, reporting
from ._running import Device

if TYPE_CHECKING:
    import pandas as pd


def _checksums(*series: Data | None) -> list[int]:
    return [zlib.crc32(np.ascontiguousarray(each.arrays[each.chosen]).data) for each in series if each]


class Profile:
    """Each window's distance to its nearest neighbour. What its kind does not have is empty.

    Attributes:
        distance: One a window, infinite where there is no neighbour. With k nearest, a row of k; in a summary, the grid.
        index: Where each neighbour starts, or -1.
        sum: Of the kind "sum": each window's sum of correlations.
        position: Of a summary: the window of each cell's nearest pair.
        exact: False in single precision, and for a draft.
        precision: "double", "single" or "draft".
    """

    def __init__(self, computed: _core.Profile, data: Data, against: Data | None) -> None:
        self._computed, self._data, self._against = computed, data, against
        self._checksums = _checksums(data, against)
        parts = computed.parts()
        self.kind: str = parts["kind"]
        shape = (-1, parts["width"]) if self.kind in ("k-nearest", "summary") else (-1,)
        self.distance: NDArray[np.float64] = parts["distance"].reshape(shape)
        self.index: NDArray[np.int64] = parts["index"].reshape(shape)
        self.position: NDArray[np.int64] = parts["position"].reshape(shape)
        self.sum: NDArray[np.float64] = parts["sum"]
        self._own_checksum = zlib.crc32(parts["distance"].data)
        self.window: int = parts["window"]
        self.exact: bool = parts["exact"]
        self.precision: str = parts["precision"]
        self.device: str = parts["device"]
        self.variant: str = parts["variant"]
        self.notices: list[str] = parts["notices"]

    def __repr__(self) -> str:
        exactness = "draft" if self.precision == "draft" else f"exact={self.exact}"
        return f"Profile(kind={self.kind!r}, window={self.window}, {exactness}, device={self.device!r})"

    def to_dataframe(self) -> "pd.DataFrame":
        """A row for each window, under the series' own index; for each of its k neighbours; or for each cell."""
        import pandas as pd

        arrays = {"position": self.position, "distance": self.distance, "index": self.index, "sum": self.sum}
        frame = pd.DataFrame({name: array.ravel() for name, array in arrays.items() if array.size})
        if self.kind == "summary":
            return frame.set_axis(pd.MultiIndex.from_product(list(map(range, self.distance.shape))))
        windows = len(self._data.values) - self.window + 1
        starts = pd.RangeIndex(windows) if self._data.index is None else self._data.index[:windows]
        if self.kind == "k-nearest":
            frame.insert(0, "rank", np.tile(np.arange(self.distance.shape[1]) + 1, windows))
        neighbours = self._against or self._data
        if neighbours.has_times and self.index.size:
            times = pd.Series(neighbours.index.take(self.index.ravel()))
            frame["neighbour_time"] = times.where(self.index.ravel() >= 0)
        return frame.set_axis(starts.repeat(len(frame) // windows))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves the data and the profile as a project for the desktop program, or adds them to the one at `path`."""
        is_same = self._checksums == _checksums(self._data, self._against)
        if not is_same or self._own_checksum != zlib.crc32(self.distance.ravel().data):
            raise _core.InputError("The values or the distances have been changed since. Compute the profile again.")
        study = _core.Study(self._data.series)
        study.keep_profile(self._computed, self._against.series if self._against else None)
        study.save(path)


def profile(
    values: Values,
    window: Window = "auto",
    *,
    against: Values | None = None,
    kind: Literal["nearest", "nearest-distance", "left", "right", "k-nearest", "sum", "summary"] = "nearest",
    metric: Literal["normalised", "plain"] = "normalised",
    neighbours: int | None = None,
    threshold: float | None = None,
    grid: tuple[int, int] = (100, 100),
    precision: Literal["double", "ultra", "single", "draft"] = "double",
    column: Hashable | None = None,
    device: Device = "auto",
    threads: int = 0,
    progress: Progress = None,
) -> Profile:
    """Computes the matrix profile. Contiguous doubles are not copied, and must not change meanwhile.

    Args:
        values: An array, a pandas Series or a DataFrame. NaN and infinities are missing.
        window: Rows, or with a time index a length of time such as "1 day". By default the suggested one.
        against: A second series to look for the neighbours in.
        kind: What to keep of each window's distances.
        metric: "plain" lets level and scale count.
        neighbours: For "k-nearest": how many, by default 3.
        threshold: For "sum": the correlation to exceed. For "k-nearest": the least one, or the greatest plain distance.
        grid: For "summary": its rows and columns.
        precision: "double" and "ultra" are exact. "single" is approximate. "draft" is quick: each distance is true,
            but a window may have a nearer neighbour.
        column: Which of a table's columns. By default the first numeric one.
        device: "auto", "cpu" or "gpu".
        threads: CPU threads; 0 uses every core.
        progress: True, False, or a function of the fraction done. By default a long run shows it.
    """
    if neighbours is not None and kind != "k-nearest":
        raise _core.InputError('neighbours needs kind="k-nearest".')
    data = Data(values, column)
    other = None if against is None else data.other(against, "against")
    spec = _core.Spec(kind, metric, 3 if neighbours is None else neighbours, threshold, grid)
    where = _core.Where(device, threads, [])
    with reporting(progress) as on_progress:
        second = other.values if other else None
        computed = _core.join(data.values, second, data.rows_in(window), spec, precision, False, where, on_progress)
    return Profile(computed, data, other)

"""What an analysis gives."""

import os
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._inputs import Data

if TYPE_CHECKING:
    import pandas as pd


class Finding(Mapping[str, Any]):
    """One entry of a list. Its keys, which are also attributes, are those of the command line's JSON.

    Each has `position` and `length`. With a pandas index, `time` and `end_time` are its labels.
    """

    def __init__(self, members: dict[str, Any]) -> None:
        self._members = members

    def __getitem__(self, key: str) -> Any:
        return self._members[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def __getattr__(self, name: str) -> Any:
        if name not in self.__dict__.get("_members", ()):
            raise AttributeError(f"This finding has no {name!r}.")
        return self._members[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._members]

    def __int__(self) -> int:
        return int(self._members["position"])

    def __repr__(self) -> str:
        plain = (f"{key}={value!r}" for key, value in self.items() if not isinstance(value, (list, type(None))))
        return f"Finding({', '.join(plain)})"


def _finding(members: dict[str, Any], data: Data, others: Mapping[str, Data]) -> Finding:
    if "positions" in members:
        members = {"position": members["positions"][0], **members}
    own = others.get(members.get("outside", ""), data)
    if own.has_times:
        last = len(own.index) - 1
        members["time"] = own.index[min(members["position"], last)]
        members["end_time"] = own.index[min(members["position"] + max(members["length"], 1) - 1, last)]
        if "positions" in members:
            members["times"] = list(own.index[members["positions"]])
            members["end_times"] = list(own.index[np.add(members["positions"], members["length"] - 1)])
    labels = {str(label): label for label in own.labels}
    for key in members.keys() & {"columns", "channels"}:
        members[key] = [labels[name] for name in members[key]]
    return Finding(members)


class Findings(Sequence[Finding]):
    """A list of findings, the best first.

    Attributes:
        window: That of the profile behind it, if it has one.
        summary: One sentence about the list.
        notices: What you should know about it.
        curves: Arrays by name, such as the distance to a pattern at every position.
        scores: Of anomalies: how unusual each row is, with NaN where it is masked. None for other lists.
        column_scores: The same for each column, by its label, when several were searched.
        threshold: The score from which an anomaly is confident.

    Each further table of the analysis's JSON is an attribute too, under the same name.
    """

    def __init__(self, answer: dict[str, Any], data: Data, others: Mapping[str, Data], study: _core.Study) -> None:
        self._findings = [_finding(entry, data, others) for entry in answer["findings"]]
        self._tables = {
            name: [_finding(row, data, others) if "position" in row else row for row in rows]
            for name, rows in answer["tables"].items()
        }
        self._study = study
        self.window: int | None = answer["members"].get("window")
        self.summary: str = answer["summary"]
        self.notices: list[str] = answer["notices"]
        self.curves: dict[str, NDArray[np.floating[Any]]] = answer["curves"]
        self.scores: NDArray[np.float64] | None = answer.get("scores")
        labels = {str(label): label for label in data.labels}
        self.column_scores: dict[Hashable, NDArray[np.float64]] = {
            labels[name]: scores for name, scores in answer.get("column_scores", {}).items()
        }
        self.threshold: float | None = answer.get("threshold")

    def __getattr__(self, name: str) -> list[Any]:
        if name not in self.__dict__.get("_tables", ()):
            raise AttributeError(f"These findings have no {name!r}.")
        return self._tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._tables]

    @overload
    def __getitem__(self, place: int) -> Finding: ...
    @overload
    def __getitem__(self, place: slice) -> list[Finding]: ...
    def __getitem__(self, place: int | slice) -> Finding | list[Finding]:
        return self._findings[place]

    def __len__(self) -> int:
        return len(self._findings)

    def __repr__(self) -> str:
        lines = [self.summary, *(f"  {finding}" for finding in self[:10]), "  ..." * (len(self) > 10), *self.notices]
        return "\n".join(filter(None, lines)) or "No findings."

    def to_dataframe(self) -> "pd.DataFrame":
        """A row for each finding."""
        import pandas as pd

        return pd.DataFrame([dict(finding) for finding in self], columns=None if self else ["position", "length"])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves the data and these results as a project for the desktop program, or adds them to the one at `path`."""
        self._study.save(path)


@dataclass(frozen=True, repr=False)
class Overview:
    """The first look at a series. The regimes are their boundaries, and have the `stretches` between those."""

    motifs: Findings
    anomalies: Findings
    regimes: Findings

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {findings}" for name, findings in vars(self).items())

    def to_dataframe(self) -> "pd.DataFrame":
        """A row for each finding, with the name of its list under `list`."""
        import pandas as pd

        return pd.DataFrame([{"list": name, **each} for name, findings in vars(self).items() for each in findings])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Saves the data and all three lists as a project for the desktop program, or adds them to the one at `path`."""
        self.anomalies.save(path)

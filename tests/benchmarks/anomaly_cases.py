"""The series that the anomaly weights are fitted on, and what anomaly_features reads in them."""

import itertools
import json
import random
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import faulty_series
import numpy as np

HEADER = np.dtype([*((key, "i4") for key in ("column", "two", "feature", "length", "stride", "windows")), ("disorder", "f4"), ("odd", "i4")])
WINDOW = np.dtype([("at", "i4"), ("value", "f4"), ("bulk", "f4"), ("lead", "f4")])


@dataclass
class Case:
    group: str
    family: str  # Related series are left out together.
    path: Path
    rows: int
    labels: list[tuple[int, int]]  # First row and end.
    normal: int = 0
    heads: np.ndarray = field(default_factory=lambda: np.zeros(0, HEADER))
    odd: list[np.ndarray] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.group + " told" * (self.normal > 0)

    def read(self, program: str, *more: str) -> "Case":
        data = subprocess.run([program, self.path, str(self.normal), *more], check=True, capture_output=True).stdout
        heads, self.odd, at = [], [], 0
        while at < len(data):
            head = np.frombuffer(data, HEADER, 1, at)[0]
            odd = np.frombuffer(data, WINDOW, head["odd"], at + HEADER.itemsize)
            at += HEADER.itemsize + odd.nbytes
            heads.append(head)
            self.odd.append(odd[odd["bulk"] + odd["lead"] > 0.1][["at", "bulk", "lead"]].astype("i4,f2,f2"))
        self.heads = np.array(heads, HEADER)
        return self


def family_of(group: str, member: str) -> str:
    if group == "ucr":
        name = re.sub("DISTORTED|NOISE", "", member.split("_")[3])
        return re.match(r"\d*[A-Za-z]{3}", name + "abc")[0].lower() if re.match(r"\d*[A-Za-z]{3}", name) else name[:3]
    return member.split("_")[1] if group.startswith("tsb") else member.split("/")[0]


def public_cases(folder: Path, scratch: Path) -> Iterator[Case]:
    """`folder` has one for each set, with its labels.json. A UCR series also comes with its normal rows named, and as them alone."""
    for group in ("tsb-u", "tsb-m", "nab", "ucr"):
        for name, label in json.loads((folder / group / "labels.json").read_text()).items():
            path, family = folder / group / name, family_of(group, label["member"])
            yield Case(group, family, path, label["rows"], label["ranges"])
            if group == "ucr":
                yield Case(group, family, path, label["rows"], label["ranges"], label["normal"])
                opening = path.read_text().split()[: min(label["normal"], 30_000)]
                (scratch / name).write_text("\n".join(opening))
                yield Case("opening", family, scratch / name, len(opening), [])


def spoilt_cases(openings: list[Case]) -> Iterator[Case]:
    """Real recordings with one generated fault, of about a cycle."""
    for case, turn in itertools.product(openings, range(3)):
        rng, values = random.Random(f"{case.path.name} {turn}"), np.loadtxt(case.path)[:12_000]
        likeness = np.fft.irfft(np.abs(np.fft.rfft(values - values.mean(), 2 * len(values))) ** 2)[: len(values) // 12]
        first = max(int(np.argmax(likeness < 0)), 12)
        period, spoilt = min(first + int(likeness[first:].argmax()), 400), values.tolist()
        fault = rng.choice([name for name in faulty_series.FAULTS if name != "excursion"])
        start, size = rng.randrange(len(values) // 8, len(values) - 4 * period), rng.choice([-1, 1]) * rng.uniform(0.15, 0.7) * values.std()
        start, last = faulty_series.spoil(spoilt, start, fault, period // rng.choice([1, 1, 2]), size, rng)
        np.save(path := case.path.with_suffix(f".{turn}.npy"), spoilt)
        yield Case("spoilt", case.family, path, len(values), [(start, last + 1)])


def generated_cases(scratch: Path) -> Iterator[Case]:
    groups = {
        "slight": faulty_series.faulty_series(range(2)),
        "untidy": faulty_series.faultless_series(range(12)),
        "plain": faulty_series.plain_series(range(60)),
        "gross": [*faulty_series.series_with_gross_faults(range(60, 110)), *faulty_series.series_with_many_spikes(range(110, 120))],
        "dented": faulty_series.series_that_change(range(12)),
    }
    for group, series in groups.items():
        for name, values, labels in series:
            np.save(path := scratch / f"{name}.npy", values)
            normal = len(values) // 10 if group == "dented" else 0
            yield Case(group, name.split("-")[0], path, len(values), [(a, b + 1) for a, b in labels], normal)


def told_cases(cases: list[Case]) -> Iterator[Case]:
    """Some of them again, with up to a third of their rows named as normal."""
    steps = {"tsb-u": 1, "untidy": 1, "slight": 2, "opening": 2, "gross": 2, "spoilt": 2, "plain": 3}
    for number, case in enumerate(cases):
        normal = min([case.rows // random.Random(number).choice([3, 5, 10]), *(first - 10 for first, _ in case.labels)])
        if case.group in steps and number % steps[case.group] == 0 and normal >= case.rows // 12:
            yield replace(case, normal=normal)

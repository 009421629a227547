"""Seeded series with known faults, for bench_anomalies.py.

The backgrounds are as untidy as recordings: cycles differ from one another, the level wanders, and noise has heavy tails.
"""

import itertools
import math
import random
import statistics
from collections.abc import Callable, Iterator

ROWS = 8000

Values = list[float]
Labels = list[tuple[int, int]]  # First and last row.


def heavy(rng: random.Random) -> float:
    """Student's t with five degrees of freedom."""
    return rng.gauss(0, 1) / math.sqrt(rng.gammavariate(2.5, 0.4))


def wandering(rng: random.Random, rows_of_memory: float) -> Values:
    """Has a spread of about 1."""
    memory = math.exp(-1 / rows_of_memory)
    values = [rng.gauss(0, 1)]
    while len(values) < ROWS:
        values.append(memory * values[-1] + math.sqrt(0.6 * (1 - memory**2)) * heavy(rng))
    return values


def phases(rng: random.Random, period: float, jitter: float) -> Values:
    return list(itertools.accumulate(math.exp(jitter * pace) / period for pace in wandering(rng, 2 * period)))


def bump(phase: float, centre: float, width: float) -> float:
    return math.exp(-((((phase - centre + 0.5) % 1 - 0.5) / width) ** 2))


def cycle(rng: random.Random) -> tuple[Values, int]:
    period = rng.randrange(40, 140)
    turns = [2 * math.pi * row / period for row in range(ROWS)]
    return [math.sin(turn) + 0.4 * math.sin(2 * turn + 1) + rng.gauss(0, 0.15) for turn in turns], period


def weather(rng: random.Random) -> tuple[Values, int]:
    day = rng.choice([24, 48, 96])
    cloud, fronts, gusts = wandering(rng, 2 * day), wandering(rng, 5 * day), wandering(rng, day / 8)
    return [
        math.exp(0.3 * cloud[row]) * 2 * bump(row / day, 0.6, 0.22)
        + 0.5 * fronts[row]
        + 0.12 * gusts[row]
        + math.sin(row / 1500)
        for row in range(ROWS)
    ], day


def demand(rng: random.Random) -> tuple[Values, int]:
    day = rng.choice([24, 48])
    morning, evening, base = (wandering(rng, days * day) for days in (4, 10, 20))
    values = []
    for row in range(ROWS):
        work = (1, 1, 1, 1, 1, 0.55, 0.35)[row // day % 7]
        peaks = (1 + 0.1 * morning[row]) * work * bump(row / day, 0.42, 0.16)
        peaks += (0.4 + 0.4 * work + 0.12 * evening[row]) * bump(row / day, 0.76, 0.12)
        values.append(peaks + 0.1 * base[row] + 0.015 * heavy(rng))
    return values, day


def beats(rng: random.Random) -> tuple[Values, int]:
    period = rng.randrange(60, 200)
    height, base = wandering(rng, 3 * period), wandering(rng, 6 * period)
    return [
        (1 + 0.08 * height[row]) * (3 * bump(phase, 0.3, 0.03) + bump(phase, 0.62, 0.1) + 0.4 * bump(phase, 0.12, 0.05))
        + 0.15 * base[row]
        + 0.02 * heavy(rng)
        for row, phase in enumerate(phases(rng, period, 0.06))
    ], period


def gait(rng: random.Random) -> tuple[Values, int]:
    period = rng.randrange(60, 140)
    tones = [(k, rng.uniform(0.3, 1) / k**0.7, rng.uniform(0, 7), wandering(rng, period)) for k in range(1, 8)]
    jolts = wandering(rng, 2)
    return [
        sum(size * (1 + 0.2 * sway[row]) * math.sin(2 * math.pi * k * phase + lag) for k, size, lag, sway in tones)
        + (0.03 + 0.2 * bump(phase, 0.1, 0.06)) * jolts[row]
        for row, phase in enumerate(phases(rng, period, 0.04))
    ], period


def server(rng: random.Random) -> tuple[Values, int]:
    load, unrest = wandering(rng, 300), wandering(rng, 200)
    return [
        math.exp(0.15 * load[row] + 0.15 * math.sin(row * math.pi / 144) + 0.07 * math.exp(0.3 * unrest[row]) * heavy(rng))
        for row in range(ROWS)
    ], 72


def plant(rng: random.Random) -> tuple[Values, int]:
    """A sensor that follows a set point, which changes now and then."""
    level, target, values = 0.0, 0.0, []
    for drift in wandering(rng, 60):
        target = rng.uniform(-1, 1) if rng.random() < 1 / 250 else target
        level += (target - level) / 12
        values.append(level + 0.25 * drift + 0.04 * heavy(rng))
    return values, 80


BACKGROUNDS = [cycle, weather, demand, beats, gait, server, plant]


def smoothed(part: Values) -> Values:
    reach = len(part) // 6 + 1
    return [statistics.fmean(part[max(row - reach, 0) : row + reach + 1]) for row in range(len(part))]


def arch(row: int, rows: int) -> float:
    return math.sin(math.pi * (row + 0.5) / rows)


# Each takes four cycles, the length of one, and a size near the series' spread, and gives the rows that it spoils.
FAULTS: dict[str, Callable[[Values, int, float, random.Random], Values]] = {
    "spike": lambda part, n, size, rng: [part[0] + 2.5 * size],
    "level": lambda part, n, size, rng: [value + 1.5 * size for value in part[:n]],
    "excursion": lambda part, n, size, rng: [value + 4 * size * arch(row, 4 * n) for row, value in enumerate(part)],
    "size": lambda part, n, size, rng: [part[0] + 2 * (value - part[0]) for value in part[:n]],
    "noise": lambda part, n, size, rng: [value + rng.gauss(0, 0.5 * size) for value in part[:n]],
    "stuck": lambda part, n, size, rng: [part[0] + rng.gauss(0, 0.02 * size) for _ in part[:n]],
    "faster": lambda part, n, size, rng: part[: 2 * n : 2],
    "slower": lambda part, n, size, rng: [(part[row // 2] + part[(row + 1) // 2]) / 2 for row in range(2 * n)],
    "reversed": lambda part, n, size, rng: part[n::-1],
    "smoothed": lambda part, n, size, rng: smoothed(part[:n]),
    "wiggle": lambda part, n, size, rng: [part[0] + size * math.sin(row / 2) for row in range(n // 2)],
}


def spoil(values: Values, start: int, fault: str, period: int, size: float, rng: random.Random) -> tuple[int, int]:
    spoilt = FAULTS[fault](values[start : start + 4 * period], period, size, rng)
    values[start : start + len(spoilt)] = spoilt
    return start, start + len(spoilt) - 1


def faulty_series(seeds: range) -> Iterator[tuple[str, Values, Labels]]:
    """One fault of each kind, where the wiggle comes twice; then three faults at once, and then six."""
    for seed, background, case in itertools.product(seeds, BACKGROUNDS, [*FAULTS, 3, 6]):
        name = f"{background.__name__}-{case}-{seed}"
        rng = random.Random(name)
        values, period = background(rng)
        size = rng.choice([-1, 1]) * rng.uniform(0.8, 1.3) * statistics.pstdev(values)
        faults = rng.sample(list(FAULTS), case) if isinstance(case, int) else [case] * (2 if case == "wiggle" else 1)
        starts = [place + rng.randrange(200) for place in rng.sample(range(1000, 7001, 1000), len(faults))]
        yield name, values, [spoil(values, start, fault, period, size, rng) for start, fault in zip(starts, faults)]


# Each takes the rows that it spoils, and a size near the series' spread.
LASTING_FAULTS: dict[str, Callable[[Values, float, random.Random], Values]] = {
    "shift": lambda part, size, rng: [value + 2 * size for value in part],
    "spread": lambda part, size, rng: [value + rng.gauss(0, 0.7 * size) for value in part],
    "drift": lambda part, size, rng: [value + 5 * size * row / len(part) for row, value in enumerate(part)],
    "frozen": lambda part, size, rng: [part[0]] * (len(part) // 4),
}


def series_with_lasting_faults(seeds: range) -> Iterator[tuple[str, Values, Labels]]:
    for seed, background, fault in itertools.product(seeds, BACKGROUNDS, LASTING_FAULTS):
        name = f"{background.__name__}-{fault}-{seed}"
        rng = random.Random(name)
        values, _ = background(rng)
        start = rng.randrange(1000, 5500)
        size = rng.choice([-1, 1]) * statistics.pstdev(values)
        spoilt = LASTING_FAULTS[fault](values[start : start + rng.randrange(500, 2000)], size, rng)
        values[start : start + len(spoilt)] = spoilt
        yield name, values, [(start, start + len(spoilt) - 1)]


def faultless_series(seeds: range) -> Iterator[tuple[str, Values, Labels]]:
    for seed, background in itertools.product(seeds, BACKGROUNDS):
        name = f"{background.__name__}-none-{seed}"
        yield name, background(random.Random(name))[0], []


def ring(rng: random.Random, rows: int, shape: Callable[[float], float]) -> Values:
    period, noise = rng.uniform(10, max(11, min(150, rows / 10))), rng.choice([0.01, 0.05, 0.15])
    return [shape(row / period % 1) + rng.gauss(0, noise) for row in range(rows)]


def switching(rng: random.Random, rows: int) -> Values:
    values, usual = [], rng.randrange(4, 30)
    while len(values) < rows:
        values += [0.0] * usual + [1.0] * (usual + (rng.random() < 0.05))
    return values[:rows]


def counts(rng: random.Random, rows: int, rate: float) -> Values:
    return [float(sum(rng.random() < rate / 20 for _ in range(20))) for _ in range(rows)]


def filtered(rng: random.Random, rows: int, memory: float) -> Values:
    return list(itertools.accumulate((rng.gauss(0, 1) for _ in range(rows + 50)), lambda a, b: memory * a + b))[50:]


PLAIN_BACKGROUNDS: dict[str, Callable[[random.Random, int], Values]] = {
    "noise": lambda rng, rows: filtered(rng, rows, 0),
    "smooth": lambda rng, rows: filtered(rng, rows, rng.uniform(0.6, 0.95)),
    "even": lambda rng, rows: [rng.random() for _ in range(rows)],
    "sine": lambda rng, rows: ring(rng, rows, lambda phase: math.sin(2 * math.pi * phase)),
    "pulses": lambda rng, rows: ring(rng, rows, lambda phase: 2 * bump(phase, 0.5, 0.1)),
    "teeth": lambda rng, rows: ring(rng, rows, lambda phase: 2 * phase),
    "switching": switching,
    "counts": lambda rng, rows: counts(rng, rows, rng.choice([0.5, 2, 6])),
    "rare": lambda rng, rows: counts(rng, rows, max(0.01, 10 / rows)),
    "idle": lambda rng, rows: [0.0] * rows,
}


def plain_series(seeds: range) -> Iterator[tuple[str, Values, Labels]]:
    """Tidy, and with no fault."""
    for seed, background in itertools.product(seeds, PLAIN_BACKGROUNDS):
        rng = random.Random(name := f"{background}-plain-{seed}")
        yield name, PLAIN_BACKGROUNDS[background](rng, rng.choice([60, 100, 200, 500, 1500, 4000, 12_000, 20_000])), []


def series_with_gross_faults(seeds: range) -> Iterator[tuple[str, Values, Labels]]:
    """From one to thirty faults that lie far outside all else."""
    for name, values, _ in plain_series(seeds):
        rng = random.Random(name := name.replace("plain", "gross"))
        span, count = max(values) - min(values) or 1, min(rng.choice([1, 3, 8, 30]), len(values) // 200 + 1)
        part, labels = len(values) // count, []
        length = rng.choice([1, rng.randint(3, max(3, min(200, part // 12)))])
        size, steady = rng.choice([-1, 1]) * rng.uniform(2.5, 6) * span, rng.random() < 0.5 or length == 1
        for start in (k * part + rng.randrange(length, part - length + 1) for k in range(count)):
            for row in range(start, start + length):
                values[row] += size * (1 if steady else rng.choice([-1, 1]) * rng.uniform(0.4, 1))
            labels.append((start, start + length - 1))
        yield name, values, labels


def series_with_many_spikes(seeds: range) -> Iterator[tuple[str, Values, Labels]]:
    """One row in forty is far off."""
    for name, values, _ in plain_series(seeds):
        if len(values) >= 1500 and not name.startswith(("idle", "rare", "switching")):
            rng = random.Random(name := name.replace("plain", "spiky"))
            rows = [row + rng.randrange(32) for row in range(0, len(values) - 40, 40)]
            size = rng.choice([-1, 1]) * rng.uniform(20, 200) * (max(values) - min(values))
            for row in rows:
                values[row] += size
            yield name, values, [(row, row) for row in rows]


def series_that_change(seeds: range) -> Iterator[tuple[str, Values, Labels]]:
    """Every cycle after the first tenth of the rows has the same dent."""
    for seed in seeds:
        rng = random.Random(name := f"dented-{seed}")
        period, noise = rng.randrange(30, 80), rng.uniform(0.005, 0.03)
        values = [math.sin(2 * math.pi * row / period) + rng.gauss(0, noise) for row in range(ROWS)]
        first, width = ROWS // 10 + rng.randrange(period), period // rng.randint(5, 10)
        labels = [(start, start + width - 1) for start in range(first, ROWS - width, period)]
        for row in (row for start, last in labels for row in range(start, last + 1)):
            values[row] -= 20 * noise
        yield name, values, labels

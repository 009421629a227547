"""Progress as a line of text that rewrites itself."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Progress: TypeAlias = bool | Callable[[float], object] | None

_QUIET_SECONDS = 1


@contextmanager
def reporting(progress: Progress) -> Iterator[Callable[[float], object]]:
    """Gives the function that the engine reports to."""
    if callable(progress):
        yield progress
        return
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    start = time.monotonic()
    shown = ""

    def show(fraction: float) -> None:
        nonlocal shown
        is_due = progress is None and is_watched and time.monotonic() - start > _QUIET_SECONDS
        if (progress or is_due) and (line := f"Refrain: {int(100 * fraction):3}%") != shown:
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            shown = line

    try:
        yield show
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)

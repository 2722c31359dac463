"""Waits for scripts to change."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from .discover import scripts_in

INTERVAL = 0.1  # seconds


def _state(paths: Sequence[Path]) -> dict[Path, tuple[int, int]]:
    """A script that is watched on its own may import its neighbours, so they count too."""
    found = {}
    for path in paths:
        with suppress(OSError, InputError):
            for script in scripts_in(path) if path.is_dir() else path.parent.glob("*.py"):
                status = script.stat()
                found[script] = status.st_mtime_ns, status.st_size
    return found


def changes(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """First nothing, then each time the files edited or added. An edit during a check counts."""
    seen = _state(paths)
    yield []
    while True:
        time.sleep(INTERVAL)
        if (now := _state(paths)) != seen:
            edited, seen = [path for path in now if now[path] != seen.get(path)], now
            yield edited

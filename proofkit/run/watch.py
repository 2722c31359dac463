"""Waits for scripts and documents, what they read, and locks to change."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from .bundled import located
from .survey import survey

INTERVAL = 0.1  # seconds
Stamp = tuple[int, int, int]


def _stamps(files: Iterable[Path]) -> dict[Path, Stamp]:
    found = {}
    for file in files:
        with suppress(OSError):
            status = file.stat()
            found[file] = status.st_mtime_ns, status.st_size, status.st_ino
    return found


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    """A script that is watched on its own may come to import its neighbours, so they count too.

    Likewise a document may name a source that is not there yet.
    """
    for path in map(located, paths):
        found = survey(path)
        yield from (*found.scripts, *found.documents, *found.skipped, *found.locks)
        if not path.is_dir():
            patterns = ("*.sty", "*.tex", "*/*.tex") if found.documents else ("*.py",)
            yield from (file for pattern in patterns for file in path.parent.glob(pattern))


def changes(paths: Sequence[Path], used: Collection[Path]) -> Iterator[list[Path]]:
    """First nothing, then each time the files edited or added. An edit during a check counts.

    `used` holds further files. It grows, as each check finds what it depends on.
    """
    edited: list[Path] = []
    while True:
        known, began = set(used), time.time_ns()
        seen = _stamps([*_files(paths), *known])
        yield edited
        seen |= {file: stamp for file, stamp in _stamps({*used} - known).items() if stamp[0] < began}
        while (now := _stamps([*_files(paths), *used])) == seen:
            time.sleep(INTERVAL)
        time.sleep(INTERVAL)  # an editor may save in several steps
        edited = [file for file in now if now[file] != seen.get(file)]

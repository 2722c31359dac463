"""Runs a command, and measures its time and the peak memory of its largest process."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
PROOFKIT = [sys.executable, "-P", "-m", "proofkit"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def environment(tree: Path) -> dict[str, str]:
    """In which `proofkit` is the package of this tree."""
    return {**os.environ, "PYTHONPATH": str(tree), "PYTHONUTF8": "1"}


def cost(*args: object, cwd: Path = ROOT, tree: Path = ROOT) -> Cost:
    start, line = time.monotonic(), [*PROOFKIT, *map(str, args)]
    process = subprocess.Popen(line, cwd=cwd, env=environment(tree), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)  # the usage covers the workers, which it has waited for
    if status:
        sys.exit(f"proofkit {' '.join(map(str, args))} failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.monotonic() - start, megabytes, usage.ru_utime + usage.ru_stime)

"""Runs a command, and measures its time and the peak memory of its largest process."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
PROOFKIT = [sys.executable, "-m", "proofkit"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def cost(*args: object, cwd: Path = ROOT) -> Cost:
    start = time.monotonic()
    process = subprocess.Popen([*PROOFKIT, *map(str, args)], cwd=cwd, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)  # the peak covers the workers, which it has waited for
    if status:
        sys.exit(f"proofkit {' '.join(map(str, args))} failed")
    return Cost(time.monotonic() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))

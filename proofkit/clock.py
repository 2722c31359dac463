"""The clock of every deadline. It stands still while this process is paused, or waits its turn."""

import os


def cpu_time() -> float:
    """The seconds that this process has worked, with those of its children that have ended."""
    return sum(os.times()[:4])

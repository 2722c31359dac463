"""The commands that sum up a paper."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from .options import fresh_option, jobs_option, json_option, paths_argument, step_timeout_option


def _listing(function: Callable[..., None]) -> click.Command:
    for option in (fresh_option, jobs_option, step_timeout_option, json_option, paths_argument):
        function = option(function)
    return click.command()(function)


@_listing
def errata(paths: tuple[Path, ...], **options: Any) -> None:
    """List the errata, with counterexamples, repairs and the results downstream."""
    from ..report.command import print_listing
    from ..report.errata import ErrataListing

    sys.exit(print_listing(ErrataListing, paths, **options))


@_listing
def coverage(paths: tuple[Path, ...], **options: Any) -> None:
    """Set a paper's numbered statements and equations against their verdicts."""
    from ..report.command import print_listing
    from ..report.coverage import CoverageListing

    sys.exit(print_listing(CoverageListing, paths, **options))

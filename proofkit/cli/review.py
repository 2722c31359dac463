"""The commands that examine a paper as a whole."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from .options import fresh_option, jobs_option, json_option, label_option, paths_argument, step_timeout_option


def _command(function: Callable[..., None]) -> click.Command:
    for option in (fresh_option, jobs_option, step_timeout_option, json_option, paths_argument):
        function = option(function)
    return click.command()(function)


@_command
def errata(paths: tuple[Path, ...], **options: Any) -> None:
    """List the errata. Each has its counterexample, its repair and the results downstream."""
    from ..report.errata import ErrataListing
    from .reports import print_listing

    sys.exit(print_listing(ErrataListing, paths, **options))


@_command
def coverage(paths: tuple[Path, ...], **options: Any) -> None:
    """Set a paper's numbered results against their verdicts."""
    from ..report.coverage import CoverageListing
    from .reports import print_listing

    sys.exit(print_listing(CoverageListing, paths, **options))


@_command
@label_option
@click.option(
    "--sample", type=click.IntRange(1), metavar="N", help="At most this many mutants of each lemma."
)
@click.option("--seed", default=0, show_default=True, help="Which sample.")
def mutate(paths: tuple[Path, ...], **options: Any) -> None:
    """See what is still proved after a small change. It alters constants, signs, relations and hypotheses."""
    from .mutants import mutate_and_print

    sys.exit(mutate_and_print(paths, **options))

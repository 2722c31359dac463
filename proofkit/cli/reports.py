"""The work of `proofkit report`, `errata` and `coverage`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..api import open_checker
from ..report.coverage import CoverageListing
from ..report.errata import ErrataListing, listing_errors
from ..report.papers import papers
from ..report.records import outcome_record
from ..report.summary import summary_lines
from ..report.terminal import Line
from .console import Screen, print_json
from .report_files import require_writable, write_report
from .session import run_quietly


def write_reports(paths: Sequence[Path], outputs: Sequence[Path], **options: Any) -> int:
    """The exit status is that of the check."""
    for output in outputs:  # before a check that may take minutes
        require_writable(output)
    screen = Screen()
    with open_checker(**options) as checker:
        report = run_quietly(checker, paths, screen)
    report.errors += [error for paper in papers(report) for error in listing_errors(paper)]
    screen.write(summary_lines(report))
    for output in outputs if report.lemmas else ():  # a mistyped path must not wipe an earlier report
        write_report(report, output)
        screen.write([Line("wrote ", click.format_filename(output))])
    return report.exit_status


def print_listing(
    kind: type[ErrataListing | CoverageListing], paths: Sequence[Path], as_json: bool, **options: Any
) -> int:
    screen = Screen()
    with open_checker(**options) as checker:
        report = run_quietly(checker, paths, screen)
    listing = kind(report)
    report.errors += listing.errors
    if as_json:
        print_json({"papers": listing.records(), **outcome_record(report)})
    else:
        screen.write([*(listing.lines() if report.lemmas else ()), *summary_lines(report)])
    return report.exit_status or int(not listing.ok)

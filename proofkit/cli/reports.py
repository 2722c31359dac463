"""The work of `proofkit report`, `errata` and `coverage`."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..api import open_checker
from ..report import markdown, page, tex
from ..report.coverage import CoverageListing
from ..report.errata import ErrataListing, listing_errors
from ..report.papers import papers
from ..report.records import outcome_record
from ..report.summary import summary_lines
from .console import Screen
from .session import run_quietly

FORMATS = {".html": page.render, ".htm": page.render, ".tex": tex.render, ".md": markdown.render}


def _refuse(output: Path, why: str) -> click.BadParameter:
    return click.BadParameter(f"{click.format_filename(output)}: {why}", param_hint="-o")


def write_reports(paths: Sequence[Path], outputs: Sequence[Path], **options: Any) -> int:
    """The exit status is that of the check."""
    for output in outputs:  # before a check that may take minutes
        if output.suffix.lower() not in FORMATS:
            raise _refuse(output, "the name must end in .html, .tex or .md")
        if not output.parent.is_dir():
            raise _refuse(output, "its folder does not exist")
        if not os.access(output if output.exists() else output.parent, os.W_OK):
            raise _refuse(output, "it cannot be written")
    screen = Screen()
    with open_checker(**options) as checker:
        report = run_quietly(checker, paths, screen)
    report.errors += [error for paper in papers(report) for error in listing_errors(paper)]
    screen.write(summary_lines(report))
    for output in outputs if report.lemmas else ():  # a mistyped path must not wipe an earlier report
        try:
            output.write_text(FORMATS[output.suffix.lower()](report), encoding="utf-8", errors="replace")
        except OSError as error:
            raise _refuse(output, error.strerror or "it cannot be written") from None
        click.echo(f"wrote {click.format_filename(output)}")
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
        print(json.dumps({"papers": listing.records(), **outcome_record(report)}))
    else:
        screen.write([*(listing.lines() if report.lemmas else ()), *summary_lines(report)])
    return report.exit_status or int(not listing.ok)

"""Runs a check at the terminal, printing each lemma as its verdict arrives."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn
from uuid import uuid4

from ..judge.results import LemmaResult, Report
from ..report.github import workflow_commands
from ..report.records import report_record
from ..report.safe_text import one_line
from ..report.summary import is_short, summary_lines
from ..report.terminal import Line, first_look_lines, lemma_lines
from ..run.bundled import located
from ..run.checker import Checker
from ..run.discover import Target
from ..run.importing import forget
from ..run.survey import survey
from ..run.watch import changes
from .console import Screen, print_json

UNFINISHED = 1  # the exit status of a watch that is stopped in the middle of a check


def _run(
    checker: Checker,
    targets: Sequence[Target],
    screen: Screen,
    quiet: bool,
    shown: set[str],
    unused: bool = False,
    verbose: bool = False,
) -> Report:
    """`shown` holds the findings that were printed before, and need not be again."""
    with screen.progress as progress:
        task = progress.add_task("reading", total=None)

        def on_result(result: LemmaResult, total: int) -> None:
            progress.update(task, advance=1, total=total)
            places = [(step.line, step.text, step.verdict) for step in result.steps if result.is_undeclared]
            finding = repr(
                (result.file, result.name, result.statement, result.verdict, result.seconds, places)
            )
            if not quiet and finding not in shown and not (checker.locking and result.ok):
                screen.write(lemma_lines(result, unused, verbose or is_short(result, total)))
            shown.add(finding)

        checker.on_result = on_result
        checker.on_first_look = lambda result: screen.aside([] if quiet else first_look_lines(result))
        checker.on_step = lambda label, total: progress.update(task, description=one_line(label), total=total)
        report = checker.check(targets)
        progress.remove_task(task)
    return report


def _conclude(report: Report, screen: Screen, as_json: bool) -> None:
    if as_json:
        print_json(report_record(report))
    else:
        screen.write(summary_lines(report))


def run_and_print(
    checker: Checker, targets: Sequence[Target], as_json: bool, github: bool, unused: bool, verbose: bool
) -> Report:
    screen = Screen()
    # Were the runner listening, a line that a script prints could pass for a command.
    token = uuid4().hex if github and not as_json else None
    if token:
        print(f"::stop-commands::{token}", flush=True)
    report = _run(checker, targets, screen, as_json, set(), unused, verbose)
    _conclude(report, screen, as_json)
    if token:
        print(f"::{token}::", flush=True)
    for annotation in workflow_commands(report) if github else ():
        print(annotation, file=sys.stderr if as_json else sys.stdout, flush=True)
    return report


def run_quietly(checker: Checker, paths: Sequence[Path], screen: Screen) -> Report:
    return replace(_run(checker, paths, screen, True, set()), paths=[*map(located, paths)])


def watch_and_print(
    checker: Checker, paths: Sequence[Path], as_json: bool, unused: bool, verbose: bool
) -> NoReturn:
    """The edited scripts come first, so that their verdicts do not wait for the rest to be read."""
    screen, status = Screen(), UNFINISHED
    shown: set[str] = set()
    try:
        for edited in changes(paths, checker.used_files):
            status = UNFINISHED
            forget(checker.used_files)
            watched = {script for path in paths for script in survey(located(path)).scripts}
            first = [script for script in edited if script in watched]
            if first and len(first) < len(watched) and not as_json:
                _run(checker, first, screen, False, shown, unused, verbose)
            report = _run(checker, paths, screen, as_json, shown, unused, verbose)
            status = report.exit_status
            _conclude(report, screen, as_json)
            screen.write([] if as_json else [Line("", "watching for changes; Ctrl-C stops", style="dim")])
    except KeyboardInterrupt:
        pass
    sys.exit(status)

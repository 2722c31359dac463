"""The commands that check scripts and documents."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

import click

from ..api import STEP_SECONDS, open_checker
from ..errors import InputError
from .guard import GuardedCommand
from .options import (
    at_option,
    fresh_option,
    instances_option,
    jobs_option,
    json_option,
    label_option,
    paths_argument,
    step_timeout_option,
    unused_option,
)


def _check_options(command: Callable[..., Any]) -> Callable[..., Any]:
    options = [
        json_option,
        step_timeout_option,
        jobs_option,
        label_option,
        click.option("--locked", is_flag=True, help="Replay the locks with no search; fail if any is stale."),
        fresh_option,
        unused_option,
        instances_option,
        click.option("--verbose", is_flag=True, help="Print every step of every lemma."),
        click.option(
            "--github/--no-github",
            envvar="GITHUB_ACTIONS",
            help="Print GitHub annotations. The default on GitHub Actions.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _check(
    targets: Sequence[Any],
    as_json: bool = False,
    github: bool = False,
    watch: bool = False,
    unused: bool = False,
    verbose: bool = False,
    **options: Any,
) -> NoReturn:
    if options.get("locked") and options["fresh"]:
        raise click.UsageError("--locked uses only what is stored, and --fresh none of it; choose one")
    with open_checker(**options) as checker:
        from .session import run_and_print, watch_and_print

        if watch:
            watch_and_print(checker, targets, as_json, unused, verbose)
        sys.exit(run_and_print(checker, targets, as_json, github, unused, verbose).exit_status)


@click.command()
@paths_argument
@_check_options
@at_option
@click.option("--watch", is_flag=True, help="Check again whenever a source, or what it uses, changes.")
def check(paths: tuple[Path, ...], **options: Any) -> None:
    """Check LaTeX, Markdown, proof scripts, or folders of them."""
    _check(paths, **options)


@click.command()
@paths_argument
@json_option
@step_timeout_option
@jobs_option
@fresh_option
def lock(paths: tuple[Path, ...], **options: Any) -> None:
    """Check, and store the certificates beside the sources. A document needs declarations for that."""
    _check(paths, locking=True, **options)


def _papers_in(folder: Path) -> list[Path]:
    """Those at its top that have a proof to check, if their names need no quotes in a workflow."""
    from ..run.documents import Documents

    files = [file for file in sorted(folder.glob("*.tex")) if re.fullmatch(r"\w[\w.+-]*", file.name)]
    (found := Documents()).add_folder(files, has_scripts=False)
    checked = {document.file for document, _ in (*found.declared.values(), *found.undeclared)}
    return [file for file in files if str(file.resolve()) in checked]


@click.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Start a project in FOLDER. It gets a locked script, and a GitHub workflow for that and its papers."""
    from ..starter import REQUIREMENTS, SCRIPT, requirement, start_project

    papers = _papers_in(folder)
    try:
        for path in start_project(folder, papers):
            click.echo(f"wrote {path}")
    except InputError as error:
        raise click.UsageError(str(error)) from None
    if requirement() is None:
        click.echo(f"Put the git URL of proofkit in {folder / REQUIREMENTS}, for the workflow to install it.")
    _check([folder / SCRIPT, *papers], locking=True, timeout=STEP_SECONDS)


@click.command(cls=GuardedCommand)
@_check_options
@click.pass_obj
def check_own(targets: list[Any], /, **options: Any) -> None:
    """Check the lemmas of this script."""
    _check(targets, **options)


@click.command()
@paths_argument
@click.option(
    "-o",
    "--output",
    "outputs",
    required=True,
    multiple=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .html, .tex or .md file. Repeat it for several formats. Only a report is ever replaced.",
)
@step_timeout_option
@jobs_option
@fresh_option
def report(paths: tuple[Path, ...], outputs: tuple[Path, ...], **options: Any) -> None:
    """Check, and write the typeset derivations with their verdicts."""
    from .reports import write_reports

    sys.exit(write_reports(paths, outputs, **options))

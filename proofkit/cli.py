"""The `proofkit` command."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NoReturn

import click

from .api import GOAL_SECONDS, STEP_SECONDS, open_checker, time_limit
from .errors import InputError
from .run.workers import workers

_as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")


def _timeout(default: float, each: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(
        "--timeout",
        type=lambda text: time_limit(float(text)),
        metavar="SECONDS",
        default=default,
        show_default=True,
        help=f"The time limit for each {each}.",
    )


_jobs = click.option(
    "--jobs", type=click.IntRange(1, 256), metavar="N", help="How many lemmas to check at once."
)
_fresh = click.option("--fresh", is_flag=True, help="Ignore the locks.")
_paths = click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))


def _check_options(command: Callable[..., Any]) -> Callable[..., Any]:
    options = [
        _as_json,
        _timeout(STEP_SECONDS, "step"),
        _jobs,
        click.option(
            "--label",
            "labels",
            multiple=True,
            metavar="LABEL",
            help="Only this result, or the lemma of this name.",
        ),
        click.option("--locked", is_flag=True, help="Replay the locks with no search; fail if any is stale."),
        _fresh,
        click.option(
            "--github/--no-github",
            envvar="GITHUB_ACTIONS",
            help="Print GitHub annotations. The default on GitHub Actions.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="proofkit")
def cli() -> None:
    """Referee mathematics: each step is proved for all sizes, refuted, or reported as neither.

    The exit status is 0 if everything is proved or as its script declares, 1 otherwise, and 2 for bad input.
    """


def _check(
    targets: Sequence[Any], as_json: bool = False, github: bool = False, watch: bool = False, **options: Any
) -> NoReturn:
    if options.get("locked") and options["fresh"]:
        raise click.UsageError("--locked uses only what is stored, and --fresh none of it; choose one")
    with open_checker(**options) as checker:
        from .report.session import run_and_print, watch_and_print

        if watch:
            watch_and_print(checker, targets, as_json)
        sys.exit(run_and_print(checker, targets, as_json, github).exit_status)


@cli.command()
@_paths
@_check_options
@click.option("--watch", is_flag=True, help="Check again whenever a script changes.")
def check(paths: tuple[Path, ...], **options: Any) -> None:
    """Check the lemmas in proof scripts, or in folders of them."""
    _check(paths, **options)


@cli.command()
@_paths
@_as_json
@_timeout(STEP_SECONDS, "step")
@_jobs
@_fresh
def lock(paths: tuple[Path, ...], **options: Any) -> None:
    """Check scripts, and store their certificates beside them."""
    _check(paths, locking=True, **options)


@cli.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Start a project in FOLDER, with a locked script and a GitHub workflow."""
    from .starter import REQUIREMENTS, SCRIPT, requirement, start_project

    try:
        for path in start_project(folder):
            click.echo(f"wrote {path}")
    except InputError as error:
        raise click.UsageError(str(error)) from None
    if requirement() is None:
        click.echo(f"Put the git URL of proofkit in {folder / REQUIREMENTS}, for the workflow to install it.")
    _check([folder / SCRIPT], locking=True, fresh=True, timeout=STEP_SECONDS)


@click.command()
@_check_options
@click.pass_obj
def check_own(lemmas: list[Any], /, **options: Any) -> None:
    """Check the lemmas of this script."""
    _check(lemmas, **options)


def _sorts(declarations: Iterable[str]) -> dict[str, str]:
    sorts: dict[str, str] = {}
    for declaration in declarations:
        names, colon, sort = declaration.partition(":")
        if not colon:
            raise InputError(f"`--var {declaration}` needs a sort, as in `--var n:int`")
        sort = sort.replace(" ", "")
        for name in names.replace(",", " ").split():
            if sorts.setdefault(name, sort) != sort:
                raise InputError(f"the name `{name}` is given two different sorts")
    return sorts


def _not_an_option(context: click.Context, parameter: click.Parameter, goal: str) -> str:
    if goal == "-h":
        click.echo(context.get_help())
        context.exit()
    if re.fullmatch(r"--[\w-]+", goal):
        raise click.NoSuchOption(goal, ctx=context)
    return goal


# A claim may begin with a minus sign, so there are no short options: `-h*h <= 0` would ask for help.
@cli.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("goal", callback=_not_an_option)
@click.option("--assume", "assumptions", multiple=True, metavar="FORMULA", help="A hypothesis of the claim.")
@click.option("--var", "declarations", multiple=True, metavar="NAME:SORT", help="Such as n:int or a:real[n].")
@_timeout(GOAL_SECONDS, "goal")
@_as_json
def prove(
    goal: str, assumptions: tuple[str, ...], declarations: tuple[str, ...], timeout: float, as_json: bool
) -> None:
    """Settle GOAL: a goal file, or one claim such as 'log(x) <= x - 1'."""
    with workers(1) as (worker,):
        from .report.console import Screen
        from .report.records import goal_record
        from .report.terminal import goal_lines
        from .run.goals import Goal, read_goals, settle_goal, typed_goal

        goals: Iterable[tuple[Any, Goal | InputError]]
        is_file = os.path.exists(goal) or goal.endswith((".jsonl", ".json", ".py"))
        if is_file and (assumptions or declarations):
            raise click.UsageError("--assume and --var go with a claim; a goal file carries its own")
        try:
            goals = (
                list(read_goals(Path(goal)))
                if is_file
                else [(None, typed_goal(goal, assumptions, _sorts(declarations)))]
            )
        except InputError as error:
            goals = [(None, error)]
        screen, verdicts = Screen(), set()
        for identity, item in goals:
            result = settle_goal(identity, item, worker, timeout)
            verdicts.add(result.verdict)
            if as_json:
                click.echo(json.dumps(goal_record(result)))
            else:
                screen.write(goal_lines(result))
    sys.exit(2 if "error" in verdicts else 0 if verdicts == {"proved"} else 1)

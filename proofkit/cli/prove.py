"""The command that settles goals."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from ..api import GOAL_SECONDS
from ..errors import InputError
from ..read.latex.sources import DOCUMENT_SUFFIXES
from ..settle.workers import default_jobs, workers
from .options import instances_option, jobs_option, json_option, timeout_option, unused_option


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
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("goal", callback=_not_an_option)
@click.option("--assume", "assumptions", multiple=True, metavar="FORMULA", help="A hypothesis of the claim.")
@click.option("--var", "declarations", multiple=True, metavar="NAME:SORT", help="Such as n:int or a:real[n].")
@timeout_option(GOAL_SECONDS, "goal")
@jobs_option
@json_option
@unused_option
@instances_option
def prove(
    goal: str,
    assumptions: tuple[str, ...],
    declarations: tuple[str, ...],
    timeout: float,
    jobs: int | None,
    as_json: bool,
    unused: bool,
    require_instances: bool,
) -> None:
    """Settle one claim, or a file of them. GOAL is a goal file, or one claim such as 'log(x) <= x - 1'."""
    if Path(goal).suffix.lower() in DOCUMENT_SUFFIXES:
        raise click.UsageError("that is a document, and no goal; use `proofkit check`")
    is_file = os.path.exists(goal) or goal.endswith((".jsonl", ".json", ".py"))
    with workers((jobs or default_jobs()) if is_file else 1) as team:
        from ..judge.goals import settle_goals
        from ..read.goal_files import read_goals
        from ..read.goal_input import Goal, typed_goal
        from ..report.records import goal_record
        from ..report.summary import goal_summary_lines
        from ..report.terminal import goal_lines
        from .console import Screen, print_json

        goals: Iterable[tuple[Any, Goal | InputError]]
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
        screen, results = Screen(), []
        for result in settle_goals(goals, team, timeout):
            results.append(result)
            if as_json:
                print_json(goal_record(result))
            else:
                screen.write(goal_lines(result, unused))
    failed = any(not result or (require_instances and result.lacks_instance) for result in results)
    screen.write([] if as_json else goal_summary_lines(results, failed))
    sys.exit(2 if any(result.verdict == "error" for result in results) else int(failed))

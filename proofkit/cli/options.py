"""The options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..api import STEP_SECONDS, time_limit
from ..read.latex.tokens import Place

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")


def timeout_option(default: float, each: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(
        "--timeout",
        type=lambda text: time_limit(float(text)),
        metavar="SECONDS",
        default=default,
        show_default=True,
        help=f"The time limit for each {each}.",
    )


def _place(text: str) -> Place:
    file, _, line = text.rpartition(":")
    if not (file and line.isdecimal()):
        raise ValueError(f"expected FILE:LINE, such as paper.tex:120, and not `{text}`")
    return Place(file, int(line))


at_option = click.option(
    "--at",
    type=_place,
    multiple=True,
    metavar="FILE:LINE",
    help="Only the display there. It may be repeated.",
)
step_timeout_option = timeout_option(STEP_SECONDS, "step")
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), metavar="N", help="How many workers to use; one a core by default."
)
unused_option = click.option("--unused", is_flag=True, help="Name the hypotheses that each proof never used.")
label_option = click.option(
    "--label", "labels", multiple=True, metavar="LABEL", help="Only this result, or the lemma of this name."
)
instances_option = click.option(
    "--require-instances", is_flag=True, help="Fail if a proof has no instance of its hypotheses."
)
fresh_option = click.option("--fresh", is_flag=True, help="Ignore the locks.")
paths_argument = click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))

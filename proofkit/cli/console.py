"""Writes lines to the terminal, in colour and with a progress bar where there is a terminal."""

from __future__ import annotations

import json
import sys
import textwrap
from collections.abc import Iterable

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.text import Text

from ..report.safe_text import safe, without_commands
from ..report.terminal import Line


def print_json(record: object) -> None:
    print(json.dumps(record).replace("##[", r"#\u0023["), flush=True)  # or GitHub's runner would act on it


class Screen:
    def __init__(self) -> None:
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(errors="backslashreplace")  # for terminals that have no Σ
        self.console = Console(highlight=False)
        errors = Console(stderr=True)
        self.progress = Progress(
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.description}", markup=False),
            console=self.console if sys.stdout.isatty() else errors,
            transient=True,
            redirect_stdout=False,
            disable=not sys.stderr.isatty(),  # FORCE_COLOR, as notebooks set it, makes a pipe pass for one
        )

    def write(self, lines: Iterable[Line]) -> None:
        _write(self.console, lines)

    def aside(self, lines: Iterable[Line]) -> None:
        """Beside the progress bar, since what depends on timing must stay out of a piped report."""
        _write(self.progress.console, lines)


def _write(console: Console, lines: Iterable[Line]) -> None:
    for margin, text, margin_style, style in map(safe, lines):
        if console.is_terminal:
            rows = textwrap.wrap(text, max(console.width - len(margin), 30), break_on_hyphens=False)
            text = without_commands(("\n" + " " * len(margin)).join(rows))
        console.print(Text.assemble((margin, margin_style), (text, style)), soft_wrap=True)

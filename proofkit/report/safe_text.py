"""Keeps a user's words from acting on a terminal, or on whatever reads its output."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .terminal import Line, plain_text

# Control characters but for tab and newline, those that reorder text, and Unicode's own line ends.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
# GitHub's runner takes `::` at the start of a line for a command, and `##[` anywhere.
_COMMANDS = re.compile(r"^(\s*:)(?=:)|(##)(?=\[)", re.MULTILINE)


def without_controls(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def without_commands(text: str) -> str:
    return _COMMANDS.sub(r"\g<0> ", text)


def one_line(text: str) -> str:
    return without_commands(without_controls(text).replace("\n", "↵"))


def safe(line: Line) -> Line:
    return line._replace(margin=one_line(line.margin), text=one_line(line.text))


def safe_text(lines: Iterable[Line]) -> str:
    return plain_text(map(safe, lines))

"""TeX's tokens, each with the place where it was written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Place(NamedTuple):
    file: str
    line: int
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Token(NamedTuple):
    """A command with its backslash, one character, one space for any run of them, or a declaration's comment.

    A token of a macro's body has the place of the call. Compare tokens by their `text`.
    """

    text: str
    place: Place

    @property
    def is_command(self) -> bool:
        return self.text[0] == "\\"

    @property
    def is_declaration(self) -> bool:
        return self.text.startswith(DECLARATION)


Tokens = tuple[Token, ...]

DECLARATION = "%proofkit:"
PARAGRAPH = "\\par"

_TOKEN = re.compile(
    r"""(?P<verbatim>\\verb\*?(?P<fence>[^A-Za-z*\s]).*?(?P=fence) | \\(?:url|href)\{[^{}%\s]*+%[^{}\s]++\})
      | (?P<word>\\[A-Za-z@]+)[ \t]*
      | %+[ \t]*(?i:proofkit)[ \t]*:(?P<declaration>.*)
      | (?P<comment>%.*)
      | (?P<space>\s+)
      | \\.? | .""",
    re.VERBOSE,
)


def tokenize(text: str, file: str = "<string>", line: int = 1, column: int = 1) -> list[Token]:
    """The tokens of a text that starts at that place. As in TeX, a blank line is `\\par`."""
    tokens: list[Token] = []
    for number, row in enumerate(text.split("\n"), line):
        if not row.strip():
            if number > line:
                tokens.append(Token(PARAGRAPH, Place(file, number)))
            continue
        shift, ends_in_space = column if number == line else 1, True
        for found in _TOKEN.finditer(row, 0 if number == line else len(row) - len(row.lstrip())):
            kind, word = found.lastgroup, found[0]
            ends_in_space = kind is None or kind == "verbatim"
            if kind in ("comment", "verbatim"):
                continue
            if kind == "word":
                word = found["word"]
            elif kind == "declaration":
                word = DECLARATION + found["declaration"]
            elif kind == "space":
                word = " "
            elif word == "\\":
                word = "\\ "
            tokens.append(Token(word, Place(file, number, found.start() + shift)))
        if ends_in_space:
            tokens.append(Token(" ", Place(file, number, len(row) + shift)))
    return tokens[:-1] if tokens and tokens[-1].text == " " else tokens


def spell(tokens: Iterable[Token]) -> str:
    """LaTeX that has these tokens."""
    words: list[str] = []
    for token in tokens:
        if words and token.text[0].isalpha() and words[-1][0] == "\\" and words[-1][-1].isalpha():
            words.append(" ")
        words.append(token.text)
    return "".join(words)


def group_end(tokens: Sequence[Token], start: int) -> int | None:
    """The position after the brace that closes the one at `start`."""
    depth = 0
    for position in range(start, len(tokens)):
        depth += {"{": 1, "}": -1}.get(tokens[position].text, 0)
        if depth == 0:
            return position + 1
    return None


def argument(tokens: Sequence[Token], start: int) -> tuple[Tokens, int]:
    """The token at `start`, or the group there without its braces, and the position after it."""
    while start < len(tokens) and tokens[start].text == " ":
        start += 1
    end = group_end(tokens, start) if start < len(tokens) and tokens[start].text == "{" else None
    if end is None:
        return tuple(tokens[start : start + 1]), start + 1
    return tuple(tokens[start + 1 : end - 1]), end

"""The files of a document: which may be read, and their tokens."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from proofkit.errors import InputError
from proofkit.read.latex.tokens import Token, tokenize

MAX_FILE_BYTES = 2_000_000
MARKDOWN_SUFFIXES = (".md", ".qmd", ".rmd", ".markdown")
DOCUMENT_SUFFIXES = (".tex", *MARKDOWN_SUFFIXES)
_TEX_SUFFIXES = (".tex", ".sty", ".cls", ".def", ".ltx")

# These stand for a brace that has no partner, so that it swallows nothing.
UNCLOSED, UNOPENED = "{?", "}?"

_VERBATIM = re.compile(r"\\(begin|end) ?\{([Vv]erbatim|lstlisting|minted|comment|filecontents|alltt)\*?\}")


def read_source(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES:,} bytes", str(path))
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(error.strerror or str(error), str(path)) from error


def find_source(name: str, suffix: str, folders: Iterable[Path]) -> Path | None:
    """The TeX source that a relative path names in the first folder that has it."""
    if os.path.isabs(name) or "\0" in name:
        return None
    for folder in folders:
        for candidate in (folder / (name + suffix), folder / name):
            if os.path.isfile(candidate) and candidate.resolve().suffix in _TEX_SUFFIXES:
                return Path(os.path.normpath(candidate))
    return None


def tex_tokens(text: str, file: str) -> list[Token]:
    return balanced(tokenize(_without_verbatim(text), file))


def balanced(tokens: list[Token]) -> list[Token]:
    """The tokens, with each brace that has no partner marked."""
    opened: list[int] = []
    for position, token in enumerate(tokens):
        if token.text == "{":
            opened.append(position)
        elif token.text == "}":
            if opened:
                opened.pop()
            else:
                tokens[position] = Token(UNOPENED, token.place)
    for position in opened:
        tokens[position] = Token(UNCLOSED, tokens[position].place)
    return tokens


def _without_verbatim(text: str) -> str:
    lines, inside = text.split("\n"), None
    for number, line in enumerate(lines):
        marks = _VERBATIM.findall(line)
        if inside is None and marks and marks[0][0] == "begin" and line.lstrip().startswith("\\begin"):
            inside = marks[0][1]
        if inside is not None:
            lines[number] = ""
            inside = None if ("end", inside) in marks else inside
    return "\n".join(lines)

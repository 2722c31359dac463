"""Cuts a display into rows, and finds what stands outside all brackets in them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from proofkit.read.latex.environments import ROWS, WITH_COLUMNS
from proofkit.read.latex.macros import texts, words
from proofkit.read.latex.sources import UNCLOSED, UNOPENED
from proofkit.read.latex.stream import Stream
from proofkit.read.latex.tidy import GAP, RELATIONS, plain
from proofkit.read.latex.tokens import Token, Tokens, argument, group_end

OPERATORS = frozenset(words(r"+-\cdot\times/\pm\mp\circ\otimes\odot\cup\cap\wedge\vee"))
SPACING = ("&", GAP)
STOPS = (",", ";", ".")
DOTS = frozenset(words(r"\dots\ldots\cdots\dotsc"))
_OPENING = frozenset(words(r"([\{\langle\lfloor\lceil\llbracket"))
_CLOSING = frozenset(words(r")]\}\rangle\rfloor\rceil\rrbracket"))


@dataclass
class Piece:
    """A token, or a whole group or environment."""

    tokens: Tokens
    outside: bool = True  # of all brackets

    @property
    def text(self) -> str:
        """What it is as a sign between formulas, which nothing in brackets is."""
        return self.tokens[0].text if self.outside else ""


@dataclass
class Row:
    pieces: list[Piece] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    skipped: bool = False
    fault: str | None = None
    after_text: bool = False


def unspaced(pieces: Sequence[Piece]) -> list[Piece]:
    return [piece for piece in pieces if piece.text not in SPACING]


def rows(tokens: Sequence[Token]) -> list[Row]:
    found, ended_on = [Row()], 0
    for piece in _pieces(_flattened(plain(tokens))):
        first, row = piece.tokens[0], found[-1]
        if first.text in ("\\\\", "\\intertext"):
            found.append(Row(after_text=first.text == "\\intertext"))
            ended_on = first.place.line
        elif first.is_declaration:
            ended = [row for row in found if row.pieces][-1:] if first.place.line == ended_on else []
            (ended[0] if ended and not row.pieces else row).skipped = True
        elif first.text == "\\label":
            row.labels.append("".join(texts(piece.tokens[2:-1])).strip())
        else:
            row.pieces.append(piece)
    _match_brackets(found)
    return found


def _flattened(tokens: Sequence[Token]) -> list[Token]:
    """Without the environments that only lay out rows, and the braces around a whole formula."""
    while tokens and tokens[0].text == "{" and group_end(tokens, 0) == len(tokens):
        tokens = tokens[1:-1]
    if texts([*tokens[:3], *tokens[-2:]]) == ("\\left", "\\{", "\\begin", "\\right", "."):  # a system
        tokens = tokens[2:-2]
    stream, kept, opened = Stream(tokens), list[Token](), list[bool]()
    while stream.rest:
        token = stream.rest.pop()
        if token.text not in ("\\begin", "\\end"):
            kept.append(token)
            continue
        name = stream.argument()
        bare = "".join(texts(name)).rstrip("*")
        if token.text == "\\end":
            lays_out = opened.pop() if opened else bare in ROWS
        else:
            lays_out = all(opened) and (bare in ROWS or (bare == "array" and not kept))
            opened.append(lays_out)
            if lays_out and texts(stream.rest[-3:]) in [("]", letter, "[") for letter in "tbc"]:
                stream.optional()
            if lays_out and bare in WITH_COLUMNS:
                stream.argument()
        if not lays_out:
            kept += [token, token._replace(text="{"), *name, token._replace(text="}")]
    return kept


def _pieces(tokens: Sequence[Token]) -> list[Piece]:
    pieces, start = [], 0
    while start < len(tokens):
        text, end = tokens[start].text, start + 1
        if text == "{":
            end = group_end(tokens, start) or end
        elif text in ("\\text", "\\label", "\\intertext", "^", "_"):
            end = argument(tokens, end)[1]
        elif text in ("\\left", "\\right", "\\middle"):
            end += 1
        elif text == "\\begin":
            depth = 1
            while end < len(tokens) and depth:
                depth += (tokens[end].text == "\\begin") - (tokens[end].text == "\\end")
                end += 1
            end = argument(tokens, end)[1]
        pieces.append(Piece(tuple(tokens[start:end])))
        start = end
    return pieces


def _match_brackets(found: list[Row]) -> None:
    """Marks what brackets enclose, and each row that has a bracket with no partner."""
    placed = [(row, piece) for row in found for piece in row.pieces]
    opened: list[int] = []
    change = [0] * (len(placed) + 1)

    def unmatched(position: int, what: str) -> None:
        row, piece = placed[position]
        row.fault = row.fault or f"the {what} on line {piece.tokens[0].place.line} has no partner"

    def give_up() -> None:
        while opened:
            unmatched(opened.pop(), "bracket")

    for position, (row, piece) in enumerate(placed):
        marks = texts(piece.tokens)
        sign = marks[-1] if marks[0] in ("\\left", "\\right") else marks[0]
        if UNCLOSED in marks or UNOPENED in marks or marks in (("{",), ("}",)):
            unmatched(position, "brace")
        elif marks == ("\\left", ".") and _is_evaluated(row, piece):
            opened.append(position)
        elif sign == "." or marks[0] == "\\middle":
            continue
        elif marks[0] == "\\left" or (sign in _OPENING and marks[0] != "\\right"):
            opened.append(position)
        elif marks[0] == "\\right" or sign in _CLOSING:
            if opened:
                change[opened.pop() + 1] += 1
                change[position] -= 1
            elif marks[0] != "\\right" or sign in _CLOSING:
                unmatched(position, "bracket")
        elif sign in RELATIONS and opened and _starts_step(row, piece):
            give_up()
    give_up()
    depth = 0
    for position, (_, piece) in enumerate(placed):
        depth += change[position]
        piece.outside = depth == 0


def _is_evaluated(row: Row, opener: Piece) -> bool:
    """Whether a `\\left.` goes with a bar that has limits, and not with a bracket of another row."""
    pieces, depth = row.pieces[row.pieces.index(opener) :], 0
    for piece, after in pairwise(texts(piece.tokens) for piece in pieces):
        depth += (piece[0] == "\\left") - (piece[0] == "\\right")
        if not depth:
            return piece[-1] in ("|", "\\rvert") and after[0] in ("_", "^")
    return False


def _starts_step(row: Row, piece: Piece) -> bool:
    """Whether only the mark of alignment comes before it in its row."""
    return any(piece is other for other in row.pieces[1:2]) and row.pieces[0].tokens[0].text == "&"

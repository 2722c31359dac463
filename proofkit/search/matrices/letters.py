"""Words in matrices and vectors, as strings, and the terms for their entries.

A column followed by a row is a `break`: the word has rank one. A row, matrices and a column make a number.
"""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from ...errors import TooLarge
from ...kernel.normal import polynomial
from ...terms.term import ONE, TRUE, ZERO, Term, node, substitute, var
from ..sums.sums import Limits

ROW, COLUMN = var("?row", integer=True), var("?column", integer=True)
Side = Limits | None  # a vector has one side only

# Each sort of letter has its own block of characters.
_BLOCK = 0x100
_ROWS, _COLUMNS, _MATRICES = "[\u0100-\u01ff]", "[\u0200-\u02ff]", "[\u0300-\u03ff]"
_NUMBER = re.compile(f"{_ROWS}{_MATRICES}*{_COLUMNS}")
_BREAK = re.compile(f"(?<={_COLUMNS})(?={_ROWS})")


class Letter(NamedTuple):
    entry: Term  # at ROW and COLUMN
    rows: Side
    columns: Side
    is_diagonal: bool = False

    def at(self, row: Term, column: Term) -> Term:
        return substitute(self.entry, {ROW: row, COLUMN: column})


@cache
def transposed(letter: Letter) -> Letter:
    if letter.is_diagonal:
        return letter
    return Letter(polynomial(letter.at(COLUMN, ROW)).term, letter.columns, letter.rows)


def pieces(word: str) -> list[str]:
    return _BREAK.split(word)


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None


def numbers_in(word: str) -> tuple[list[str], str]:
    """The numbers that are factors of a word, and what is left. A word that is one number stays a word."""
    found = _NUMBER.findall(word)
    if not found:
        return found, word
    rest = _NUMBER.sub("", word)
    return (found, rest) if rest else (found[1:], found[0])


def _index(depth: int) -> Term:
    return var("?inner", integer=True, serial=depth)


class Alphabet:
    def __init__(self) -> None:
        self.letters: dict[str, Letter] = {}
        self._names: dict[Letter, str] = {}
        self._flips: dict[int, str] = {}

    def name(self, letter: Letter) -> str:
        if letter not in self._names:
            if len(self.letters) >= _BLOCK - 1:
                raise TooLarge("there are too many matrices")
            pair = letter, transposed(letter)
            for one in dict.fromkeys(pair):
                block = 1 if one.rows is None else 2 if one.columns is None else 3
                self._names[one] = name = chr(block * _BLOCK + len(self.letters))
                self.letters[name] = one
            self._flips |= {ord(self._names[a]): self._names[b] for a, b in (pair, pair[::-1])}
        return self._names[letter]

    def flipped(self, word: str) -> str:
        """Its transpose."""
        return word[::-1].translate(self._flips)

    def rows(self, word: str) -> Side:
        return self.letters[word[0]].rows

    def columns(self, word: str) -> Side:
        return self.letters[word[-1]].columns

    def readings(self, word: str) -> list[str]:
        """The words with the same trace, or of a number, with the same value."""
        turns = [word] if is_number(word) else [word[n:] + word[:n] for n in range(len(word))]
        return list(dict.fromkeys([*turns, *map(self.flipped, turns)]))

    def entry(self, word: str, row: Term, column: Term) -> Term:
        """The index for a side that the word lacks is ignored."""
        if not word:
            return node("ite", node("eq", row, column), ONE, ZERO)
        first = self.letters[word[0]]
        if len(word) == 1:
            return first.at(row, column)
        inner = _index(len(word))
        product = node("mul", first.at(row, inner), self.entry(word[1:], inner, column))
        return product if first.columns is None else node("sum", inner, *first.columns, TRUE, product)

    def trace(self, word: str, side: Side) -> Term:
        diagonal = self.entry(word, _index(0), _index(0))
        return diagonal if side is None else node("sum", _index(0), *side, TRUE, diagonal)

"""Infers which symbols are random. In doubt a symbol is, since a constant is a special random variable."""

from __future__ import annotations

import re
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from . import signs
from .symbols import is_atom
from .syntax import Node, walk
from .usage import look

_PARAMETER = re.compile(r"[a-t]|\\[a-z]+|\\Delta")  # if it is a denominator or a threshold
_CONSTANTS = frozenset([*"abcn", r"\mu", r"\sigma", r"\lambda", r"\alpha", r"\beta", r"\eta"])
_CUSTOMARY = frozenset([*"XYZW", r"\xi", r"\zeta"])


class _Occurrence(NamedTuple):
    symbol: Node
    mean: Node | None  # the innermost around it


def _occurrences(node: Node, mean: Node | None = None, bound: tuple[str, ...] = ()) -> Iterator[_Occurrence]:
    """Of the free symbols, the inner ones first."""
    if node.kind == "fold":
        bound += tuple(clause.args[0].text for clause in node.args[:-1])
    elif node.kind in ("integral", "limit"):
        bound += (node.args[0].text,)
    for arg in node.args:
        yield from _occurrences(arg, node if node.kind == "mean" else mean, bound)
    if node.kind == "symbol" and node.text not in bound:
        yield _Occurrence(node, mean)


def _symbols(*nodes: Node) -> list[Node]:
    return [part for node in nodes for part in walk(node) if part.kind == "symbol"]


def letter_of(key: str) -> str:
    return re.split(r"_|\^(?!\{\W)|\(", key)[0]


def _is_opaque_mean(source: Node) -> bool:
    first = next((part for part in walk(source) if part.kind == "letter"), source)
    return first.text in signs.MEANS and source.kind == "product"


def _parameters(formula: Node) -> Iterator[Node]:
    """The symbols that it treats as constants by custom, or by giving their sign."""
    if formula.kind == "compare" and formula.text in (">", r"\ge") and formula.args[1].kind == "number":
        yield formula.args[0]
    for part in walk(formula):
        if part.kind in ("quotient", "compare") and part is not formula:
            yield from (symbol for symbol in _symbols(part.args[1]) if _PARAMETER.fullmatch(symbol.text))
        elif part.kind == "clause":
            yield from _symbols(*part.args[2:])


def ties(formulas: Sequence[Node]) -> set[tuple[str, str]]:
    """Each letter that an equation defines, with each symbol that it is defined by."""
    equations = (f.args for f in formulas if f.kind == "compare" and f.text == "=")
    named = ((name, value) for name, value in equations if name.kind == "symbol" and not name.args)
    return {
        (name.text, o.symbol.text) for name, value in named for o in _occurrences(value) if o.symbol != name
    }


class Randomness:
    """`drawn` has the letters that the text gives a law."""

    def __init__(self, whole: Container[str], drawn: Collection[str], sources: Mapping[str, Node]) -> None:
        self.whole, self.drawn, self.sources = whole, drawn, sources
        self.random: set[str] = set()
        self.constants: set[str] = set()

    def varies(self, node: Node) -> bool:
        return any(found.mean is None and found.symbol.text in self.random for found in _occurrences(node))

    def learn(self, formulas: Sequence[Node]) -> set[str]:
        averaged = [[*_occurrences(f)] for f in formulas if any(part.kind == "mean" for part in walk(f))]
        if not averaged:
            return self.random
        parameters = {symbol for formula in formulas for symbol in _parameters(formula)}
        outside = [{found.symbol for found in own if found.mean is None} for own in averaged]
        self.constants = {symbol.text for symbol in parameters.union(*outside)}
        # Beside x_t outside, an x_{t+1} inside is random.
        inside = [
            (found, found.symbol not in own and found.symbol.text in {symbol.text for symbol in own})
            for occurrences, own in zip(averaged, outside, strict=True)
            for found in occurrences
            if found.mean is not None
        ]
        for (symbol, mean), differs in sorted(inside, key=lambda pair: "@" in pair[0].symbol.text):
            if self._is_random(symbol, mean, differs) and ("@" not in symbol.text or not self.varies(symbol)):
                self.random.add(symbol.text)
        for mean in dict.fromkeys(found.mean for found, _ in inside):
            own_symbols = [found.symbol for found, _ in inside if found.mean == mean]
            if not any(symbol.text in self.random for symbol in own_symbols):
                self._add_some(own_symbols)
        self._spread(formulas)
        return self.random

    def _is_random(self, symbol: Node, mean: Node | None, differs: bool) -> bool:
        given, *averaged = mean.args if mean else (symbol,)
        if symbol in averaged or (given.kind == "generated" and symbol in given.args):
            return True
        key = symbol.text
        is_customary = "@" not in key and (look(key).letter in _CUSTOMARY or letter_of(key) in self.drawn)
        return key not in self.whole and (differs or is_customary or key not in self.constants)

    def _add_some(self, symbols: Sequence[Node]) -> None:
        """The mean of a constant is seldom taken, and then its letters show it."""
        if all(symbol.text in self.constants and symbol.text in _CONSTANTS for symbol in symbols):
            return
        plain = {s.text for s in symbols if "@" not in s.text and s.text not in self.whole}
        self.random |= plain if plain and not self._may_index(symbols) else {s.text for s in symbols}

    def _may_index(self, symbols: Sequence[Node]) -> bool:
        """As in the mean of f_i(x), where it may be i that is drawn."""
        return any("#" in symbol.text and "@" in symbol.text for symbol in symbols)

    def _spread(self, formulas: Sequence[Node]) -> None:
        """An atom that mentions something random is random too, and so is what that defines."""
        atoms = {symbol.text for symbol in _symbols(*formulas) if is_atom(symbol)} & self.sources.keys()
        atoms = {key for key in atoms if not _is_opaque_mean(self.sources[key])}
        equations = [
            sides
            for f in formulas
            if f.kind == "compare" and f.text == "="
            for sides in (f.args, f.args[::-1])
        ]
        before = -1
        while before < len(self.random):
            before, letters = len(self.random), {*map(letter_of, self.random)}
            self.random |= {key for key in atoms if not letters.isdisjoint(self.sources[key].letters)}
            for name, value in equations:
                own = [found.symbol.text for found in _occurrences(value) if found.mean is None]
                if self.varies(name) and not self.varies(value):  # or the equation would make it constant
                    free = (key for key in own if "@" not in key and key not in self.whole)
                    self.random.update(key for key in free if key not in self.constants)
                if name.kind != "symbol" or name.text in self.whole or self.varies(name):
                    continue
                is_drawn = bool(own) and {*own} <= _CUSTOMARY and not look(name.text).is_capital
                if is_drawn or (self.varies(value) and not (name.args and name.text in self.constants)):
                    self.random.add(name.text)

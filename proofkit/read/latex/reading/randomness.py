"""Infers which symbols are random. In doubt a symbol is, since a constant is a special random variable."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping, Sequence

from . import signs
from .symbols import is_atom
from .syntax import Node, walk
from .usage import look

_PARAMETER = re.compile(r"[a-t]|\\[a-z]+|\\Delta")  # if it is a denominator or a threshold
_CUSTOMARY = frozenset([*"XYZW", r"\xi", r"\zeta"])


def _outside_means(node: Node) -> Iterator[Node]:
    if node.kind != "mean":
        yield node
        for arg in node.args:
            yield from _outside_means(arg)


def _symbols(*nodes: Node) -> list[Node]:
    return [part for node in nodes for part in walk(node) if part.kind == "symbol"]


def _is_opaque_mean(source: Node) -> bool:
    first = next((part for part in walk(source) if part.kind == "letter"), source)
    return first.text in signs.MEANS and source.kind == "product"


def random_symbols(formulas: Sequence[Node], whole: Container[str], sources: Mapping[str, Node]) -> set[str]:
    means = [part for formula in formulas for part in walk(formula) if part.kind == "mean"]
    if not means:
        return set()
    inside = {symbol for mean in means for symbol in _symbols(mean)}
    alone = {arg.text for mean in means for arg in mean.args[1:] if arg.kind == "symbol"}
    alone |= {s.text for mean in means if mean.args[0].kind == "generated" for s in _symbols(mean.args[0])}
    outside: set[Node] = set()
    fixed: set[str] = set()  # bound variables, and parameters whose sign is given
    for formula in formulas:
        parts = list(walk(formula))
        if any(part.kind == "mean" for part in parts):
            outside.update(part for part in _outside_means(formula) if part.kind == "symbol")
        elif formula.kind == "compare" and formula.text in (">", r"\ge") and formula.args[1].kind == "number":
            outside.add(formula.args[0])
        levels = (
            part.args[1] for part in parts if part.kind in ("quotient", "compare") and part is not formula
        )
        outside.update(symbol for symbol in _symbols(*levels) if _PARAMETER.fullmatch(symbol.text))
        fixed |= {part.args[0].text for part in parts if part.kind in ("clause", "integral", "limit")}
        fixed |= {s.text for part in parts if part.kind == "clause" for s in _symbols(*part.args[2:])}

    def is_candidate(symbol: Node) -> bool:
        return symbol.text not in fixed and (symbol.text not in whole or symbol.text in alone)

    def mentions_random(symbol: Node, found: set[str]) -> bool:
        source = sources.get(symbol.text)
        letters = {re.split(r"[_^(]", key)[0] for key in found}
        return source is not None and not _is_opaque_mean(source) and not letters.isdisjoint(source.letters)

    def varies(node: Node, found: set[str]) -> bool:
        return any(part.kind == "symbol" and part.text in found for part in _outside_means(node))

    leaves = [symbol for symbol in inside if is_candidate(symbol)]
    found = {
        s.text
        for s in leaves
        if "@" not in s.text and (s not in outside or s.text in alone or look(s.text).letter in _CUSTOMARY)
    }
    # A function is random itself only if none of its arguments is.
    for symbol in sorted(leaves, key=lambda s: (len(_symbols(s)), s.text)):
        if (
            "@" in symbol.text
            and (symbol not in outside or symbol.text in alone)
            and not varies(symbol, found)
        ):
            found.add(symbol.text)
    for mean in means:
        if not any(varies(arg, found) for arg in mean.args[1:]):
            own = (part for arg in mean.args[1:] for part in _outside_means(arg) if part.kind == "symbol")
            found |= {symbol.text for symbol in own if symbol.text not in fixed}
    # What is defined by something random is random too.
    constants = {symbol.text for symbol in outside}
    before = -1
    while before < len(found):
        before = len(found)
        for formula in formulas:
            found |= {s.text for s in _symbols(formula) if is_atom(s) and mentions_random(s, found)}
            for name, value in (formula.args, formula.args[::-1]) if formula.text == "=" else ():
                is_open = name.kind == "symbol" and is_candidate(name) and name.text not in constants
                if is_open and varies(value, found) and not varies(name, found):
                    found.add(name.text)
    return found

"""How a text uses its letters: which are applied as functions, which are numbers, and which are whole."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from . import signs
from .grammar import bound_by, differential
from .syntax import DOTS, INFINITY, NOTHING, Node, factors, listed, scripts, spelled, walk

Head = tuple[str, bool]  # a letter, and whether it has a subscript

_FUNCTION_LIKE = frozenset([*"fghFGH", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\Gamma"])
DOTTED_INDEX = Node("letter", r"\mathit{j}")  # of a sum that is written with dots
_DENSITIES = frozenset({*"pqPf", r"\pi", r"\mathrm{P}", r"\mathrm{p}"})
_TRANSPOSES = (r"\top", r"\mathrm{T}", r"\mathrm{t}", r"\mathbf{T}")


class Look(NamedTuple):
    letter: str  # without its font and accents
    is_bold: bool
    is_capital: bool
    is_word: bool


@lru_cache(maxsize=4096)
def look(name: str) -> Look:
    """Of the letter with which a name begins."""
    found = re.match(r"((?:\\[A-Za-z]+\{)*)(\\?[A-Za-z]+|.)", name)
    assert found is not None
    letter = found[2]
    is_word = len(letter) > 1 and letter[0] != "\\"
    return Look(
        letter,
        "mathbf" in found[1] or "vec" in found[1],
        letter.lstrip("\\")[:1].isupper() and not is_word,
        is_word,
    )


def head_of(node: Node) -> Head | None:
    base, below, _ = scripts(node)
    return (base.text, bool(below)) if base.kind == "letter" else None


def is_transposition(above: Node) -> bool:
    return (above.args[0] if above.kind == "row" and len(above.args) == 1 else above).text in _TRANSPOSES


def linear_parts(node: Node) -> list[Node] | None:
    """The symbols of an expression such as `2n - k + 1`, which is whole if they are."""
    if node.kind == "number":
        return None if "." in node.text else []
    if node.kind in ("sum", "product"):
        parts = [linear_parts(arg) for arg in node.args if not arg.is_sign(r"\cdot", r"\times")]
        return None if None in parts else [symbol for part in parts for symbol in part or ()]
    return [node] if head_of(node) and not scripts(node)[2] else None


def _takes_log_or_root_of_bars(node: Node) -> bool:
    if node.kind == "product":
        pairs = zip(node.args, node.args[1:], strict=False)
        operands = [after for before, after in pairs if signs.ELEMENTARY.get(before.text) == "log"]
    elif node.kind == "script":
        operands = [node.args[0]] * spelled(node.args[2]).endswith(("/2", "{2}"))
    else:
        operands = [*factors(node.args[0])] if node.text == r"\sqrt" else []
    return any(part.is_fence(r"\lvert") and look(part.args[0].text or "x").is_capital for part in operands)


@dataclass
class Evidence:
    """What one formula shows."""

    applied: set[Head] = field(default_factory=set)
    numbers: set[Head] = field(default_factory=set)
    exponents: set[Head] = field(default_factory=set)
    brackets: set[tuple[Head, Node]] = field(default_factory=set)  # a letter, and a sum that follows it
    whole: set[Node] = field(default_factory=set)
    subscripts: set[Node] = field(default_factory=set)
    bound: set[str] = field(default_factory=set)
    ranges: dict[Node, Node] = field(default_factory=dict)  # the first sum over each index
    constants: set[str] = field(default_factory=set)
    has_binary_logs: bool = False  # as `2^{\log n}` shows
    laws: list[Node] = field(default_factory=list)  # the subscript of each expectation
    integrated: set[str] = field(default_factory=set)
    has_determinants: bool = False  # in bars, as `\ln |A|` or `|A|^{1/2}` shows
    drawn: set[str] = field(default_factory=set)  # from a law
    signatures: set[tuple[Head, str]] = field(default_factory=set)
    measures: set[str] = field(default_factory=set)
    complex: set[str] = field(default_factory=set)
    outcomes: set[tuple[Head, Node]] = field(default_factory=set)  # the X of p(X = 0)
    variables: set[str] = field(default_factory=set)  # where `e` or `\pi` cannot be the number

    def note(self, node: Node) -> None:
        for part in node.args if node.kind != "script" else ():
            base, below, _ = scripts(part)
            if base.text in signs.MEANS or (base.is_fence(r"\langle") and base.args[0].kind != "list"):
                self.laws.append(below)
        self.has_determinants |= _takes_log_or_root_of_bars(node)
        match node.kind:
            case "product":
                self._product(node.args)
            case "sum":
                self._numbers(node.args)
                if node.text == "+-" and [arg.text for arg in node.args] == ["1", r"\pi"]:
                    self.variables.add(r"\pi")
            case "command" if node.text in (r"\frac", r"\sqrt", r"\binom"):
                self._numbers(node.args)
                self.constants |= {arg.text for arg in node.args if arg.text == r"\pi"}
            case "chain":
                self._chain(node)
            case "split" if node.text == ":" and r"\to" in node.args[1].text.split():
                self.applied.update(filter(None, map(head_of, listed(node.args[0]))))
            case "script":
                self._script(*node.args)
            case "big" | "quantified":
                self._binder(node)
            case "list" if DOTS in node.args:
                self._enumeration(node.args)

    def _numbers(self, nodes: Iterable[Node]) -> None:
        self.numbers.update(filter(None, map(head_of, nodes)))

    def _whole(self, *nodes: Node) -> None:
        self.whole.update(symbol for node in nodes for symbol in linear_parts(node) or ())

    def _product(self, parts: tuple[Node, ...]) -> None:
        for before, part, after in zip((NOTHING, *parts), parts, (*parts[1:], NOTHING), strict=False):
            if (head := head_of(part)) is None:
                continue
            if part.text == r"\pi" and (before.kind == "number" or after.is_sign("/")):
                self.constants.add(part.text)
            if part.text == "e" and (before.is_sign("/") or before.text in signs.ELEMENTARY):
                self.constants.add(part.text)
            is_differential = before is parts[0] and before.text in ("d", r"\mathrm{d}") and not after
            self.measures.update([part.text] * (is_differential and part.text in (r"\mu", r"\nu")))
            if (
                before.text in (r"\nabla", r"\partial")
                or is_differential
                or (part.text == r"\Delta" and head_of(after))
            ):
                continue
            if not after.is_fence("(", "["):
                self._numbers([part] * (not after.is_sign(r"\circ") and not before.is_sign(r"\circ")))
            elif (
                after.is_fence("(")
                and not is_transposition(scripts(part)[2])
                and scripts(part)[2].text != "T"
            ):
                self._bracket(part, head, after.args[0])
            if after.kind == "script" and after.args[0].is_fence("("):
                self.numbers.discard(head)
                self._bracket(part, head, after.args[0].args[0])

    def _bracket(self, part: Node, head: Head, inside: Node) -> None:
        self.signatures.add(
            (head, f"{inside.kind} {len(inside.args)}" if inside.kind in ("list", "split") else "")
        )
        self.outcomes |= {(head, part.args[0]) for part in walk(inside) if part.kind == "chain"}
        if inside.kind in ("list", "split", "chain", "letter", "number", "sign") or (
            inside.kind == "script" and inside.args[2].kind != "number"
        ):
            self.applied.update([head] * (head[0] != "e" or not scripts(part)[2]))
        elif inside.kind == "sum" and any(head_of(term) == head for term in inside.args):
            self.numbers.add(head)
        else:
            self.brackets.add((head, inside))

    def _chain(self, node: Node) -> None:
        for relation, left, right in zip(node.text.split(), node.args, node.args[1:], strict=False):
            name = signs.NUMBER_SETS.get(scripts(right)[0].text.partition("^")[0])
            if relation in signs.ORDERS or (relation == r"\in" and (name or right.is_fence("(", "["))):
                self._numbers((left, right))
            if relation == r"\in" and scripts(right)[0].text == r"\mathbb{C}":
                self.complex |= scripts(left)[0].letters
            if relation == r"\sim" and head_of(left):
                self.drawn.add(scripts(left)[0].text)
            if relation == r"\in" and name in ("N", "Z"):
                self._whole(left)
            if relation == r"\in" and right.is_fence("[") and right.args[0].kind != "list":
                self._whole(left, right.args[0])

    def _script(self, base: Node, below: Node, above: Node) -> None:
        self.has_binary_logs |= base.text == "2" and factors(above)[0].text == signs.upright("log")
        if base.text in signs.NUMBER_SETS:
            self._whole(above)
        elif above.is_fence("(") and base.kind == "letter":
            self.subscripts.add(above.args[0])
        elif above and not is_transposition(above):
            self.exponents.update(filter(None, [head_of(above)]))
            if (
                base.text == "e"
                and not below
                and above.text not in ("2", "T")
                or base.text == r"\pi"
                and above.text == "2"
            ):
                self.constants.add(base.text)
        if base.kind == "letter":
            self.subscripts.update(listed(below))
            self.variables.update(below.letters & {r"\pi"})

    def _binder(self, node: Node) -> None:
        variables = bound_by(node.args[0])
        if node.text == r"\int":
            last = factors(node.args[2].args[-1] if node.args[2].kind == "sum" else node.args[2])
            self.integrated.update(last[-1].letters if differential(last) else ())
            return
        self.bound.update(scripts(variable)[0].text for variable in variables)
        if node.kind == "big" and node.args[1] and "int" not in node.text:
            self._whole(*variables, node.args[1], *node.args[0].args[1:])
            self.ranges |= {v: self.ranges.get(v, node) for v in variables if node.args[0].text == "="}
        elif node.text in (r"\sum", r"\prod") and node.args[0].text.partition(" ")[0] in signs.ORDERS:
            is_counted = len(node.args[0].args) > 2 or all(v.text in signs.COUNTERS for v in variables)
            self._whole(*node.args[0].args * is_counted)
        elif node.text == r"\lim" and INFINITY in walk(node.args[0]):
            self._whole(*(variable for variable in variables if variable.text in (*signs.COUNTERS, "N")))

    def _enumeration(self, parts: tuple[Node, ...]) -> None:
        if parts[0].kind == "chain" and parts[0].text == "=" and parts[0].args[1].kind == "number":
            self._whole(parts[0].args[0], *parts[1:])
        elif parts[0].kind == "number":
            self._whole(*parts[1:])


@lru_cache(maxsize=20_000)
def evidence(formula: Node) -> Evidence:
    found = Evidence()
    for node in walk(formula):
        found.note(node)
        if node.kind == "list":  # in `m, n \in \mathbb{N}` the set is that of both
            for part, later in zip(node.args, node.args[1:], strict=False):
                last = next((n for n in node.args[node.args.index(later) :] if not head_of(n)), NOTHING)
                if head_of(part) and last.text == r"\in" and head_of(last.args[0]):
                    found.note(Node("chain", last.text, (part, last.args[1])))
    return found


class Usage:
    """The evidence of several formulas together. The earlier ones have the last word."""

    def __init__(self, formulas: Iterable[Node]) -> None:
        self.sources = [evidence(formula) for formula in formulas]
        self.applied = {head for source in self.sources for head in source.applied}
        self.numbers = {head for source in self.sources for head in source.numbers}
        self.bound = {letter for source in self.sources for letter in source.bound}
        self.constants: dict[str, bool] = {}
        for source in reversed(self.sources):
            self.constants |= dict.fromkeys(source.constants, True) | dict.fromkeys(source.variables, False)
        self.has_binary_logs = any(source.has_binary_logs for source in self.sources)
        self.laws = [law for source in self.sources for law in source.laws]
        self.integrated = {letter for source in self.sources for letter in source.integrated}
        self.has_determinants = any(source.has_determinants for source in self.sources)
        self.drawn = {letter for source in self.sources for letter in source.drawn}
        heads = Counter(head for head, _ in {pair for source in self.sources for pair in source.signatures})
        # One letter for all densities, as in p(x) and p(y | x)
        self.densities = {head for head, count in heads.items() if count > 1 and head[0] in _DENSITIES}
        self.measures = {letter for source in self.sources for letter in source.measures}
        self.complex = {letter for source in self.sources for letter in source.complex}
        self.outcomes = {pair for source in self.sources for pair in source.outcomes}
        self.brackets = {pair for source in self.sources for pair in source.brackets}
        self.ranges = {v: big for source in reversed(self.sources) for v, big in source.ranges.items()}
        self.whole = {symbol for source in self.sources for symbol in source.whole}
        for subscript in {part for source in self.sources for part in source.subscripts}:
            self.whole.update(self._indices_in(subscript))
        self.whole.add(DOTTED_INDEX)
        self.index_letters = {symbol.text for symbol in self.whole if symbol.kind == "letter"}
        self.raised: set[str] = set()  # the letters on which a superscript is an index
        self.families: set[str] = set()  # the symbols in which a numeral is an index too

    def add_indices(self, letters: Iterable[str]) -> None:
        self.index_letters.update(letters)
        self.whole.update(Node("letter", letter) for letter in self.index_letters)

    def _indices_in(self, subscript: Node) -> list[Node]:
        parts = linear_parts(subscript) or []
        is_step = subscript.kind == "sum" and any(term.kind == "number" for term in subscript.args)
        if is_step and all(look(scripts(part)[0].text).letter.isalpha() for part in parts):
            return parts
        if subscript.kind == "product" and len(subscript.args) > 2:  # a word, such as `min`
            parts = parts if all(part.text in "ijklm" for part in parts) and len(set(parts)) > 2 else []
        return [part for part in parts if self._is_counter(scripts(part)[0].text)]

    def _is_counter(self, letter: str) -> bool:
        name = letter.rstrip("'")
        return name in signs.COUNTERS or (name in "st" and (letter, False) not in self.numbers)

    def is_number(self, node: Node) -> bool:
        return head_of(node) in self.numbers or node in self.whole

    def is_applied(self, node: Node, inside: Node) -> bool:
        """Whether a letter before a round bracket is a function. In doubt it is, which assumes the least."""
        head = head_of(node)
        assert head is not None
        if inside.kind in ("list", "split", "chain", "quantified", "sign"):
            return True
        name = look(head[0])
        if head in self.applied:
            if inside.kind != "sum" or head not in self.numbers:
                return True
            first = next(s for s in self.sources if head in s.applied or head in s.numbers)
            return head in first.applied and all(head_of(term) != head for term in inside.args)
        is_function_like = name.letter in _FUNCTION_LIKE and not name.is_bold or "cal{" in head[0]
        if is_function_like or name.is_word:
            return not any(head in s.numbers and (head, inside) in s.brackets for s in self.sources) and not (
                head[0] in inside.letters and head in self.numbers
            )
        if self.is_number(node) or scripts(node)[2]:
            return False
        return inside.kind != "sum" or any(h == head and other != inside for h, other in self.brackets)

    def is_constant(self, letter: str) -> bool:
        """`e` and `\\pi` are the numbers only where something shows it."""
        return self.constants.get(letter, False) and letter not in self.index_letters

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
from .syntax import DOTS, INFINITY, NOTHING, Node, factors, listed, scripted, scripts, spelled, walk

Head = tuple[str, bool]  # a letter, and whether it has a subscript

FUNCTION_LIKE = frozenset([*"fghFGH", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\Gamma"])
DOTTED_INDEX = Node("letter", r"\mathit{j}")  # of a sum that is written with dots
_DENSITIES = frozenset({*"pqPf", r"\pi", r"\mathrm{P}", r"\mathrm{p}"})
_E = ("e", r"\mathrm{e}")
_ITERATES = frozenset([*"aclmpsuvwxyzQV", r"\theta", r"\ell", r"\pi", r"\mu"])
_COUNTS = frozenset({*signs.COUNTERS, *"stNTK"})
_RATES = ("c", *(f"\\{name}" for name in "alpha beta gamma delta epsilon varepsilon eta lambda".split()))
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


def law_of(operator: Node) -> Node:
    """The scripts of an expectation."""
    _, below, above = scripts(operator)
    return Node("list", "", (below, above)) if above else below


def is_transposed(node: Node) -> bool:
    above = scripts(node)[2]
    return is_transposition(above) or above.text == "T"


def is_for_script(node: Node) -> bool:
    """Whether the brackets keep two superscripts apart, as in `(x^*)^2`."""
    bracket, _, above = scripts(node)
    base, _, inner = scripts(bracket.args[0])
    return bool(above) and base.kind == "letter" and (bool(inner) or base.text.endswith(("'", "*}")))


def is_grouped(node: Node) -> bool:
    """Whether its brackets would be there anyway, as in `(X - a)` or `(\\sum_i X_i)^2`."""
    bracket, _, above = scripts(node)
    return bracket.args[0].kind == "sum" or (bracket.args[0].kind == "big" and bool(above))


def _is_update(left: Node, right: Node) -> bool:
    """As `x^{k+1} = x^k - g` is."""
    base, below, above = scripts(left)
    is_next = spelled(above) in ("k+1", "t+1") and look(base.text or "?").letter in _ITERATES
    return is_next and right.kind == "sum" and right.args[0] == scripted(base, below, above.args[0])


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
        operands = [*walk(node)] if node.text == r"\sqrt" else []
    lasts = (scripts(factors(part.args[0])[-1])[0] for part in operands if part.is_fence(r"\lvert"))
    return any(last.kind == "letter" and look(last.text).is_capital for last in lasts)


@dataclass
class Evidence:
    """What one formula shows."""

    applied: set[Head] = field(default_factory=set)
    numbers: set[Head] = field(default_factory=set)
    exponents: set[Head] = field(default_factory=set)
    superscripts: set[tuple[Head, Node]] = field(default_factory=set)
    updated: set[str] = field(default_factory=set)  # as x is by `x^{k+1} = x^k - g`
    bare: set[Head] = field(default_factory=set)  # with no superscript
    last: set[str] = field(default_factory=set)  # the letters that no factor follows
    from_zero: set[str] = field(default_factory=set)  # those whose subscript a sum starts at 0
    arrays: set[Node] = field(default_factory=set)  # transposed, or in a norm or an inner product
    names: set[Node] = field(default_factory=set)  # as B_w is in a supremum over w up to B_w
    reals: set[Node] = field(default_factory=set)  # that are said to lie in an interval
    has_terms: bool = False  # that are called I_1, I_2 and so on
    has_bare_means: bool = False  # as in `E X`
    has_round_means: bool = False  # as in `E(X)`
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
            base, _, above = scripts(part)
            self.bare.update(filter(None, [None if above else head_of(part)]))
            self.last.update([base.text] * (node.kind != "product" or part is node.args[-1]))
            if base.text in signs.MEANS or (base.is_fence(r"\langle") and base.args[0].kind != "list"):
                self.laws.append(law_of(part))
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
            case "fence" if node.is_fence(r"\lVert", r"\langle"):
                self.arrays.update(listed(node.args[0]))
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
            if signs.MEANS.get(head[0], head[0]) == "E":
                operand = scripts(after)[0]
                self.has_round_means |= operand.is_fence("(") and not is_grouped(after)
                self.has_bare_means |= bool(operand) and not operand.is_fence("(", "[", r"\{")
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
            bracket = scripts(after)[0]
            if not bracket.is_fence("(") and not after.is_fence("["):
                self._numbers([part] * (not after.is_sign(r"\circ") and not before.is_sign(r"\circ")))
            elif bracket.is_fence("(") and not is_transposed(part) and not is_for_script(after):
                self._bracket(part, head, bracket.args[0])

    def _bracket(self, part: Node, head: Head, inside: Node) -> None:
        self.signatures.add(
            (head, f"{inside.kind} {len(inside.args)}" if inside.kind in ("list", "split") else "")
        )
        self.outcomes |= {(head, part.args[0]) for part in walk(inside) if part.kind == "chain"}
        above = scripts(inside)[2]
        is_power = above.kind in ("number", "row") or (above.kind == "sum" and not above.letters)
        if inside.kind in ("list", "split", "chain", "letter", "number", "sign", "script") and not is_power:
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
            if relation == "=" and _is_update(left, right):
                self.updated.add(left.args[0].text)
            if relation == r"\sim" and head_of(left):
                self.drawn.add(scripts(left)[0].text)
            if relation == r"\in" and name in ("N", "Z"):
                self._whole(left)
            if relation == r"\in" and right.is_fence("[") and right.args[0].kind != "list":
                self._whole(left, right.args[0])
            elif relation == r"\in" and (right.is_fence("(", "[") or (name == "R" and not scripts(right)[2])):
                self.reals.add(left)

    def _script(self, base: Node, below: Node, above: Node) -> None:
        self.has_binary_logs |= base.text == "2" and factors(above)[0].text == signs.upright("log")
        self.has_terms |= (base.text, below.text) == ("I", "1")
        self.arrays.update([base] * is_transposition(above))
        if base.text in signs.NUMBER_SETS:
            self._whole(above)
        elif above.is_fence("(") and base.kind == "letter":
            self.subscripts.add(above.args[0])
        elif above and not is_transposition(above):
            is_letter = base.kind == "letter" and base.text not in _E
            self.superscripts.update([((base.text, bool(below.letters)), above)] * is_letter)
            self.exponents.update(filter(None, [head_of(above)]))
            if (
                base.text == "e"
                and not below
                and above.text not in ("2", "T")
                or base.text == r"\pi"
                and above.text == "2"
            ):
                self.constants.add(base.text)
        if base.is_fence("(", "[") and below.letters <= {*"ijkl"}:  # an entry
            self.subscripts.update(listed(below))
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
        limits = (part.args[-1] for part in listed(node.args[0]) if part.kind == "chain")
        self.names.update(limit for limit in limits if head_of(limit) and scripts(limit)[1] in variables)
        if node.kind == "big" and node.args[1] and "int" not in node.text:
            self._whole(*variables, node.args[1], *node.args[0].args[1:])
            if node.args[0].text == "=" and node.args[0].args[1].text == "0":
                parts = map(scripts, walk(node.args[2]))
                self.from_zero.update(base.text for base, below, _ in parts if below in variables)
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
        self.whole: set[Node] = set()
        for source in reversed(self.sources):  # a count further off may share the letter of a real
            reals = {real for real in source.reals if real.text not in _COUNTS}
            reals |= {Node("letter", letter) for letter in _RATES if (letter, False) in source.numbers}
            self.whole = self.whole - reals | source.whole
        self.arrays = {symbol for source in self.sources for symbol in source.arrays}
        self.names = {symbol for source in self.sources for symbol in source.names}
        self.has_terms = any(source.has_terms for source in self.sources)
        self.last = {letter for source in self.sources for letter in source.last}
        self.from_zero = {letter for source in self.sources for letter in source.from_zero}
        superscripts = {pair for source in self.sources for pair in source.superscripts}
        self.raised = self._raised(superscripts)  # the letters on which a superscript is an index
        indices = {above for (letter, _), above in superscripts if letter in self.raised}
        for subscript in indices.union(*(source.subscripts for source in self.sources)):
            self.whole.update(self._indices_in(subscript))
        self.whole.add(DOTTED_INDEX)
        self.index_letters = {symbol.text for symbol in self.whole if symbol.kind == "letter"}
        self.are_means_bare = any(source.has_bare_means for source in self.sources) and not any(
            source.has_round_means for source in self.sources
        )
        self.families: set[str] = set()  # the symbols in which a numeral is an index too

    def _raised(self, superscripts: set[tuple[Head, Node]]) -> set[str]:
        """As `x^0` and `w_i^{t+1}` show, if there is no plain x or w_i of which they could be powers."""
        bare = {head for source in self.sources for head in source.bare}
        squared = {head[0] for head, above in superscripts if above.text == "2"}
        found = {letter for source in self.sources for letter in source.updated}
        for (letter, has_index), above in superscripts:
            if (letter, has_index) not in bare:
                is_step = [part.text for part in linear_parts(above) or ()] in (["t"], ["k"])
                is_iterate = (
                    has_index and is_step and letter not in squared and look(letter).letter in _ITERATES
                )
                is_first = above.text in ("0", "1") and (letter, not has_index) not in bare
                found.update([letter] * (is_iterate or is_first))
        return found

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
        if scripts(subscript)[0].text in (*"aAIJ",) and scripts(subscript)[1].text in ("t", "s"):  # an arm
            return parts
        return [part for part in parts if self._is_counter(scripts(part)[0].text)]

    def _is_counter(self, letter: str) -> bool:
        name = look(letter).letter if not look(letter).is_bold and "\\math" not in letter else letter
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
            if inside.kind != "sum" or head not in self.numbers or self.is_function(node, inside):
                return True
            first = next(s for s in self.sources if head in s.applied or head in s.numbers)
            return head in first.applied and all(head_of(term) != head for term in inside.args)
        is_function_like = name.letter in FUNCTION_LIKE and not name.is_bold or "cal{" in head[0]
        if is_function_like or name.is_word:
            return not any(head in s.numbers and (head, inside) in s.brackets for s in self.sources) and not (
                head[0] in inside.letters and head in self.numbers
            )
        if self.is_number(node) or scripts(node)[2]:
            return False
        is_time = inside.kind == "sum" and [part.text for part in linear_parts(inside) or ()] == ["t"]
        if is_time and inside.args[0].text == "t" and (head[1] or "{" in head[0] or head[0] in "uvwxyz"):
            return True
        return inside.kind != "sum" or any(h == head and other != inside for h, other in self.brackets)

    def is_function(self, node: Node, argument: Node) -> bool:
        """Whether it surely is one, though it may stand alone, as f does in `(f + g)(x)`."""
        head = head_of(node)
        is_customary = head is not None and look(head[0]).letter in FUNCTION_LIKE
        return is_customary and head in self.applied and scripts(node)[0].text not in argument.letters

    def is_constant(self, letter: str) -> bool:
        """`e` and `\\pi` are the numbers only where something shows it."""
        return self.constants.get(letter, False) and letter not in self.index_letters

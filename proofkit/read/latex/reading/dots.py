"""Reads `a_1 + \\dots + a_n` as a sum, if one number changes from term to term, and by 1."""

from __future__ import annotations

from typing import NamedTuple

from .syntax import (
    DOTS,
    INFINITY,
    NOTHING,
    Node,
    Parts,
    Unread,
    numeral,
    product,
    quoted,
    replaced,
    scripted,
    scripts,
)
from .usage import DOTTED_INDEX, linear_parts


class _Change(NamedTuple):
    old: Node
    new: Node
    is_subscript: bool


def without_dots(node: Node) -> Node:
    terms, at = node.args, node.args.index(DOTS)
    refusal = Unread(f"it is not clear what the dots in {quoted(node)} stand for")
    if {*node.text} == {"+"} and (series := _powers(terms[:at], terms[at + 1 :])):
        return series
    if not 0 < at < len(terms) - 1 or terms.count(DOTS) > 1 or "-" in node.text[at - 1 : at + 2]:
        raise refusal
    changes: set[_Change] = set()
    term = _pattern(terms[at - 1], terms[at + 1], changes)
    if not term or len({change[:2] for change in changes}) != 1:
        raise refusal
    low, high, _ = next(iter(changes))
    is_confirmed = at > 1 and node.text[at - 2] == "+" and terms[at - 2] in _instances(term, _before(low))
    others: set[_Change] = set()
    is_contradicted = at > 1 and not is_confirmed and _pattern(terms[at - 2], terms[at + 1], others) == term
    if is_contradicted or not (is_confirmed or all(change.is_subscript for change in changes)):
        raise refusal
    if not _runs_upwards(low, high):
        raise refusal
    if is_confirmed and terms[at - 2] == _instances(term, _before(low))[0]:
        low, at, terms = _before(low), at - 1, terms[: at - 1] + terms[at:]
        node = Node("sum", node.text[:at] + node.text[at + 1 :], terms)
    total = _over(r"\sum", low, high, term)
    parts = (*terms[: at - 1], total, *terms[at + 2 :])
    return Node("sum", node.text[:at] + node.text[at + 2 :], parts) if len(parts) > 1 else total


def _powers(first: Parts, last: Parts) -> Node:
    """`1 + q + \\dots + q^n`, or `1 + q + q^2 + \\dots`."""
    if len(first) < 2 or first[0] != numeral(1) or len(last) > 1 or first[1].kind == "number":
        return NOTHING
    base, below, above = scripts(first[1])
    end = scripts(last[0])[2] if last else INFINITY
    exponents = [NOTHING, *map(numeral, range(2, len(first))), *[end] * len(last)]
    if above or not end or [scripted(base, below, e) for e in exponents] != [*first[1:], *last]:
        return NOTHING
    if (not last and len(first) < 3) or (last and not _runs_upwards(numeral(len(first) - 1), end)):
        return NOTHING
    return _over(r"\sum", numeral(0), end, scripted(base, below, DOTTED_INDEX))


def _over(operator: str, low: Node, high: Node, term: Node) -> Node:
    return Node("big", operator, (Node("chain", "=", (DOTTED_INDEX, low)), high, term))


def folded(operator: str, terms: Parts) -> Node:
    """Of terms with dots among them, all of which would make one sum."""
    total = without_dots(Node("sum", "+" * len(terms), tuple(terms)))
    if total.kind != "big":
        raise Unread(f"it is not clear what the dots in {quoted(Node('list', '', tuple(terms)))} stand for")
    return Node("big", operator, total.args)


def multiplied_out(parts: Parts) -> Node:
    """`a_1 a_2 \\cdots a_n`. The factors after the dots show how many make a term."""
    parts = [part for part in parts if not part.is_sign(r"\cdot", r"\times")]
    at = parts.index(DOTS)
    width = len(parts) - at - 1
    if not width or not at or at % width or any(part.kind == "sign" for part in parts if part != DOTS):
        raise Unread(f"it is not clear what the dots in {quoted(product(tuple(parts)))} stand for")
    first = [product(tuple(parts[start : start + width])) for start in range(0, at, width)]
    return folded(r"\prod", [*first, DOTS, product(tuple(parts[at + 1 :]))])


def as_family(node: Node) -> tuple[Node, Node] | None:
    """`x_1, \\dots, x_n > 0` as one member's formula, and the range of its index."""
    if node.kind != "list" or len(node.args) != 3 or node.args[1] != DOTS:
        return None
    first, _, rest = node.args
    changes: set[_Change] = set()
    member = _pattern(first, rest.args[0] if rest.kind == "chain" else rest, changes)
    if not member or len(changes) != 1 or not (change := changes.pop()).is_subscript:
        return None
    formula = Node("chain", rest.text, (member, *rest.args[1:])) if rest.kind == "chain" else member
    return formula, Node("list", "", (Node("chain", "=", (DOTTED_INDEX, change.old)), DOTS, change.new))


def _before(node: Node) -> Node:
    if node.kind == "number":
        return numeral(int(node.text) - 1)
    if node.text == "++" and node.args[1].text.isdigit():
        stem, amount = node.args[0], int(node.args[1].text) - 1
        return Node("sum", "++", (stem, numeral(amount))) if amount else stem
    return NOTHING


def _instances(term: Node, value: Node) -> tuple[Node, ...]:
    """The term at that value, also as it is written with no exponent 1."""
    is_power = term.kind == "script" and term.args[2] == DOTTED_INDEX and value.text == "1"
    return replaced(term, DOTTED_INDEX, value), *(
        [scripted(term.args[0], term.args[1], NOTHING)] if is_power else ()
    )


def _runs_upwards(low: Node, high: Node) -> bool:
    if high.kind == "number":
        return low.kind == "number" and int(low.text) < int(high.text)
    has_step = high.kind == "product" or any(part.kind == "product" for part in high.args)
    return not has_step and bool(high.letters) and not (high.text == "+-" and high.args[0] == low)


def _pattern(first: Node, last: Node, changes: set[_Change], is_subscript: bool = False) -> Node:
    """What two terms share, with the index where they differ."""
    if first == last:
        return first
    end = last.args[0] if last.is_fence("(") and first.kind == "number" else last
    if (is_subscript or first.kind == "number") and None not in (linear_parts(first), linear_parts(end)):
        changes.add(_Change(first, end, is_subscript))
        return DOTTED_INDEX
    if (first.kind, first.text, len(first.args)) != (last.kind, last.text, len(last.args)):
        return NOTHING
    pairs = enumerate(zip(first.args, last.args, strict=True))
    parts = tuple(_pattern(a, b, changes, first.kind == "script" and n == 1) for n, (a, b) in pairs)
    is_whole = all(part or (not a and not b) for part, a, b in zip(parts, first.args, last.args, strict=True))
    return Node(first.kind, first.text, parts) if is_whole else NOTHING

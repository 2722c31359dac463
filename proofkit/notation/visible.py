"""What of a term is seen in print, and which defined names have to be explained."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, reduce

from ..terms.term import BINDERS, RELATIONS, TRUE, ZERO, Term, is_named, label, node, num, shown
from .wholes import ENTRIES, compact

OVER = "{0:over}"  # a quantifier's body, with how the range of its variable is printed


def is_name(term: Term) -> bool:
    """Whether it is printed by a name that the author gave it."""
    return is_named(term) and not term.data.startswith("‖{0}‖")


def title(name: Term) -> str:
    """The name itself, without its arguments."""
    text = re.sub(r"(\(\{0\}(, \{\d+\})*\))?\{\d+:[^{}]*\}$", "", name.data)
    return text.replace("{{", "{").replace("}}", "}")


def _product(coefficient: int, powers: list[tuple[Term, int]]) -> Term:
    factors = sorted((a if n == 1 else node("pow", a, num(n)) for a, n in powers), key=lambda a: a.height)
    factors = factors if coefficient == 1 and factors else [num(coefficient), *factors]
    return reduce(lambda a, b: node("mul", a, b), factors)


def _expanded(poly: Term) -> Term:
    total = None
    for p, q, powers in sorted(poly.data, key=lambda row: row[0] < 0):
        factors = [(poly.args[i], n) for i, n in powers]
        product = _product(abs(p), [(a, n) for a, n in factors if a.op != "inv"])
        if (bottom := _product(q, [(a.args[0], n) for a, n in factors if a.op == "inv"])) is not num(1):
            product = node("div", product, bottom)
        if total is None:
            total = node("neg", product) if p < 0 else product
        else:
            total = node("sub" if p < 0 else "add", total, product)
    return ZERO if total is None else total


@cache
def seen(term: Term) -> Term:
    """The term whose own form is printed for this one. Brackets are decided on that."""
    args = term.args
    match term.op:
        case "given":
            return seen(args[1])
        case "derived":
            return seen(args[0])
        case "shown" if term.data == OVER:
            return seen(args[0])
        case "shown" if term.data in ("{0}", "{0:formula}", "{0:array}"):
            return seen(args[1])
        case "shown" if digits := re.fullmatch(r"([\d._]+)[eE]([-+]?[\d_]+)", term.data):
            power = node("pow", num(10), num(int(digits[2])))  # 1e-3 would read as e − 3
            return power if digits[1] == "1" else node("mul", shown(digits[1], ZERO), power)
        case "shown" if re.fullmatch(r"−[\d.]+", term.data):
            return node("neg", shown(term.data[1:], ZERO))
        case "and" | "or" if len(args) == 1:
            return seen(args[0])
        case "implies" if args[0] is TRUE:
            return seen(args[1])
        case "poly":
            return seen(_expanded(term))
        case "inv":
            return node("div", num(1), args[0])
        case "num" if term.data < 0:
            return node("neg", num(-term.data))
        case "num" if term.data.q != 1:
            return node("div", num(term.data.p), num(term.data.q))
    return term if (short := compact(term)) is None else seen(short)


def continues(first: Term, second: Term) -> bool:
    """Whether they are comparisons, and the second begins where the first ends."""
    first, second = seen(first), seen(second)
    if first.op == second.op == "ne":  # a ≠ b ≠ c would seem to say that all three differ
        return False
    return first.op in RELATIONS and second.op in RELATIONS and first.args[1] is second.args[0]


def _parts(term: Term) -> tuple[Term, ...]:
    """Those that are printed, in the formula or in the explanation of its names."""
    return term.args[1:] if term.op == "shown" else term.args


def walk(terms: Iterable[Term], into_names: bool = True) -> Iterator[Term]:
    """Each part that is seen, once, in the order of reading."""
    done: set[Term] = set()
    stack = list(terms)[::-1]
    while stack:
        if (term := seen(stack.pop())) not in done:
            done.add(term)
            yield term
            stack += reversed(_parts(term) if into_names or not is_name(term) else term.args[1:-1])


def likeness(root: Term, known: dict[Term, int]) -> int:
    """Equal for terms that are written alike, though their indices were bound at different depths."""
    stack = [root]
    while stack:
        term = seen(stack[-1])
        if waiting := [part for part in _parts(term) if part not in known]:
            stack += waiting
        else:
            head = (term.data.name, bool(term.data.serial)) if term.op == "var" else str(term.data)
            known[stack.pop()] = hash((term.op, head, *(known[part] for part in _parts(term))))
    return known[root]


def _form(term: Term) -> tuple[object, tuple[Term, ...]]:
    """Its head and operands, with an entry of a matrix as an entry of a row."""
    if term.op == "read" or (term.op == "shown" and term.data in ENTRIES):
        array, *first, last = _parts(term)
        return "entry", (reduce(lambda row, i: label(ENTRIES[0], row, i), first, array), last)
    return (term.op, term.data), term.args[1:-1] if is_named(term) else _parts(term)


def _fits(pattern: Term, term: Term, values: dict[Term, Term], is_open: bool) -> bool:
    """Whether the term is the pattern at these values. If `is_open`, further variables may take one."""
    done: set[tuple[Term, Term]] = set()
    stack = [(pattern, term)]
    while stack:
        if (pair := stack.pop()) in done:
            continue
        done.add(pair)
        left, right = map(seen, pair)
        if left.op == "var":
            value = values.setdefault(left, right) if is_open else values.get(left, left)
            if value is not right and likeness(value, {}) != likeness(right, {}):
                return False
            continue
        (head, mine), (other, theirs) = _form(left), _form(right)
        if head != other or len(mine) != len(theirs):
            return False
        if left.op in BINDERS:
            values[mine[0]] = theirs[0]
        stack += zip(mine, theirs, strict=True)
    return True


def _explains(general: Term, use: Term) -> bool:
    values: dict[Term, Term] = {}
    arguments = zip(general.args[1:-1], use.args[1:-1], strict=True)
    return all(_fits(a, b, values, True) for a, b in arguments) and _fits(
        general.args[-1], use.args[-1], values, False
    )


def uses_to_explain(uses: Iterable[Term]) -> list[Term]:
    """Of the uses of one name, enough to say what all of them mean: f(x) tells f(0), but not the reverse."""
    kept: list[Term] = []
    for use in uses:
        if not any(_explains(general, use) for general in kept):
            kept = [*(other for other in kept if not _explains(use, other)), use]
    return kept

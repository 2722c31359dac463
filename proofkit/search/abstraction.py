"""Forgets what stands inside named terms, and reasons about them as wholes.

Once `gain > 0` and `|h(j)| <= reach(j)` are known, what follows is easier to see without their
expansions. A named term becomes a variable, or an array over the indices that it mentions.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ..errors import TooLarge
from ..kernel.normal import polynomial
from ..kernel.poly import is_integer
from ..terms.kinds.functions import FUNCTIONS
from ..terms.kinds.row import NUMBER
from ..terms.term import (
    BINDERS,
    RANGED,
    Term,
    along_axes,
    entry,
    is_named,
    make,
    substitute,
    subterms,
    var,
)


class Pattern(NamedTuple):
    """A term with placeholders for its indices. Terms of one value have the same `key`."""

    key: Term
    body: Term
    sizes: tuple[Term, ...]
    indices: tuple[Term, ...]  # what stood in place of the placeholders


def placeholder(position: int) -> Term:
    return var("?i", True, serial=position + 1)


@cache
def pattern(term: Term) -> Pattern | None:
    if not is_named(term) or term.type != NUMBER:
        return None
    meaning = term.args[0]
    sizes: dict[Term, Term] = {}
    for read in (t for t in subterms(meaning) if t.op == "read"):
        for index, size in zip(read.args[1:], read.args[0].data.shape, strict=True):
            if index in meaning.free and index.data.integer:
                sizes.setdefault(index, size)
    for fold in (t for t in subterms(meaning) if t.op in RANGED):
        for test in (t for t in subterms(fold.args[3]) if t.op in ("eq", "ne") and t.args[0] is fold.args[0]):
            if (
                test.args[1] in meaning.free
                and test.args[1].data.integer
                and fold.args[2].free <= meaning.free
            ):
                sizes.setdefault(test.args[1], fold.args[2])
    body = substitute(meaning, {index: placeholder(n) for n, index in enumerate(sizes)})
    try:
        poly = polynomial(body)
    except TooLarge:
        return None
    worth_hiding = len(poly.terms) > 1 or any(a.op not in ("var", "read") for a in poly.atoms)
    return Pattern(poly.term, body, tuple(sizes.values()), tuple(sizes)) if worth_hiding else None


def _children(term: Term) -> tuple[Term, ...]:
    return () if term.op == "read" else term.args[:1] if term.op == "shown" else term.args


def _has_name(term: Term) -> bool:
    return any(pattern(part) for part in subterms(term.args[0]))


def _has_function(term: Term) -> bool:
    return any(part.op in FUNCTIONS and part.op != "pow" for part in subterms(term))


def levels(claim: Term) -> list[Callable[[Term], bool]]:
    """Which named terms to look into: none, those with functions or names inside, or all that hold sums."""
    arguments = (
        a for part in subterms(claim) if part.op in FUNCTIONS and part.op != "pow" for a in part.args
    )
    inside_functions = {found.key for part in subterms(*arguments) if (found := pattern(part))}

    def holds_sum(term: Term) -> bool:
        found = pattern(term)
        return bool(found and found.body.height and found.key not in inside_functions)

    return [lambda term: False, _has_function, _has_name, holds_sum]


def _keys(formula: Term, opens: Callable[[Term], bool]) -> Iterator[Term]:
    """Those of the named terms in the formula that stay closed."""
    seen, stack = {formula}, [formula]
    while stack:
        term = stack.pop()
        if (found := pattern(term)) and not opens(term):
            yield found.key
        stack += [child for child in _children(term) if child not in seen]
        seen.update(_children(term))


def abstract(
    formulas: Sequence[Term], opens: Callable[[Term], bool]
) -> tuple[list[Term], dict[Term, Pattern]]:
    """The formulas with a variable for each named term that recurs, and what each variable stands for.

    The first formula is the claim, whose two sides count apart.
    """
    claim = formulas[0]
    while claim.op in ("implies", "all", "forall"):
        claim = claim.args[-1]
    parts = [*(claim.args if len(claim.args) == 2 else [claim]), *formulas[1:]]
    shared = Counter(key for part in parts for key in set(_keys(part, opens)))
    names: dict[Term, Term] = {}
    patterns: dict[Term, Pattern] = {}

    @cache
    def visit(term: Term, bound: frozenset[Term]) -> Term:
        found = pattern(term)
        if found and shared[found.key] > 1 and not opens(term) and bound.isdisjoint(found.body.free):
            if found.key not in names:
                names[found.key] = var(f"?term{len(names)}", is_integer(found.key), found.sizes)
                patterns[names[found.key]] = found
            return entry(names[found.key], found.indices)
        if term.op == "shown":
            return visit(term.args[0], bound)
        inner = bound | {term.args[0]} if term.op in BINDERS else bound
        return (
            make(term.op, tuple(visit(a, inner) for a in term.args), term.data) if _children(term) else term
        )

    return [visit(formula, frozenset()) for formula in formulas], patterns


def value_of(found: Pattern) -> Term:
    return along_axes("array", [*map(placeholder, range(len(found.sizes)))], found.sizes, found.body)

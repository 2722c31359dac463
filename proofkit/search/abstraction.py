"""Forgets what stands inside named terms, and reasons about them as wholes.

Once `gain > 0` and `|h(j)| <= reach(j)` are known, what follows is easier to see without their
expansions. A named term becomes a variable, or an array over the indices that it mentions.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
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


@cache
def _has_name(term: Term) -> bool:
    return any(pattern(part) for part in subterms(term.args[0]))


@cache
def _has_function(term: Term) -> bool:
    return any(part.op in FUNCTIONS and part.op != "pow" for part in subterms(term))


def _never(term: Term) -> bool:
    return False


@cache
def _holds_sum(unless: frozenset[Term]) -> Callable[[Term], bool]:
    return lambda term: bool((found := pattern(term)) and found.body.height and found.key not in unless)


def levels(claim: Term) -> list[Callable[[Term], bool]]:
    """Which named terms to look into: none, those with functions or names inside, or all that hold sums."""
    arguments = (
        a for part in subterms(claim) if part.op in FUNCTIONS and part.op != "pow" for a in part.args
    )
    inside_functions = frozenset(found.key for part in subterms(*arguments) if (found := pattern(part)))
    return [_never, _has_function, _has_name, _holds_sum(inside_functions)]


@cache
def _keys(term: Term, opens: Callable[[Term], bool]) -> frozenset[Term]:
    """Those of the named terms in it that stay closed."""
    own = [found.key] if (found := pattern(term)) and not opens(term) else []
    return frozenset(own).union(*(_keys(child, opens) for child in _children(term)))


@cache
def _hidden(
    formula: Term, opens: Callable[[Term], bool], keys: frozenset[Term]
) -> tuple[Term, dict[Term, Pattern]]:
    """A variable is named after its term, so that the steps of a lemma have their formulas in common."""
    patterns: dict[Term, Pattern] = {}

    @cache
    def visit(term: Term, bound: frozenset[Term]) -> Term:
        found = pattern(term)
        if found and found.key in keys and not opens(term) and bound.isdisjoint(found.body.free):
            name = var(f"?term{found.key.digest.hex()}", is_integer(found.key), found.sizes)
            patterns.setdefault(name, found)
            return entry(name, found.indices)
        if term.op == "shown":
            return visit(term.args[0], bound)
        inner = bound | {term.args[0]} if term.op in BINDERS else bound
        return (
            make(term.op, tuple(visit(a, inner) for a in term.args), term.data) if _children(term) else term
        )

    return visit(formula, frozenset()), patterns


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
    counts = Counter(key for part in parts for key in _keys(part, opens))
    shared = {key for key, count in counts.items() if count > 1}
    hidden = [_hidden(formula, opens, _keys(formula, opens) & shared) for formula in formulas]
    patterns = {name: found for _, own in reversed(hidden) for name, found in own.items()}
    return [formula for formula, _ in hidden], patterns


def value_of(found: Pattern) -> Term:
    return along_axes("array", [*map(placeholder, range(len(found.sizes)))], found.sizes, found.body)

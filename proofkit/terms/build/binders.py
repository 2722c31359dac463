"""Sums, quantifiers, integrals and averages, from their clauses and their bodies."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...errors import InputError
from ..measurable import is_finite, measurability, plainly_has_mean
from ..term import (
    FALSE,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    Term,
    bare,
    conjunction,
    conjuncts,
    fresh,
    given,
    is_formula,
    new_index,
    node,
    results_only,
    shown,
    substitute,
    subterms,
    var,
    where,
)
from .arrays import Array, summed, tabulate
from .domains import Domain, IndexSet
from .leftovers import other_entries
from .sorts import constant, formula, number, quantity

FOLDS = {"sum": "sum", "prod": "prod", "max": "maximum", "min": "minimum", "all": "all", "any": "any"}


@dataclass(frozen=True)
class Clause:
    """One `for index in range(low, high) if test`. With no index, just a test that guards what follows."""

    index: Term | None
    low: Term = ZERO
    high: Term = ZERO
    test: Term = TRUE
    domain: Domain | None = None  # in place of the range
    is_link: bool = False  # the test is the earlier links of a chain


def fold(op: str, clauses: Sequence[Clause], body: Term) -> Term:
    """Nest one binder for each clause."""
    if not clauses:
        return body
    first, *rest = clauses
    if first.index is None:
        return node("implies", first.test, fold(op, rest, body))
    if first.domain is not None and (requires := first.domain.requires) is not TRUE:
        plain = replace(first, domain=replace(first.domain, requires=TRUE))
        return given(requires, fold(op, [plain, *rest], body))
    if first.domain is not None:
        if op not in ("all", "any"):
            raise InputError("only `all` and `any` can run over subsets, vectors or all numbers")
        inner = fold(op, rest, body)
        inner = where(first.test, inner) if op == "all" else conjunction([first.test, inner])
        return node(
            "forall" if op == "all" else "exists", first.index, first.domain.captioned(first.index, inner)
        )
    test = first.test
    if rest and op in ("maximum", "minimum"):  # an inner range may be empty, as long as not all are
        test = conjunction([test, shown("", fold("any", rest, TRUE))])
    return node(op, first.index, first.low, first.high, test, fold(op, rest, body))


def folded(name: str, clauses: Sequence[Clause], value: Any) -> Term | Array:
    """One of `FOLDS`. Arrays can be summed too."""
    if name == "sum" and any(c.domain and c.domain.start is not None for c in clauses):
        return _series(clauses, number(value))
    if name == "sum" and isinstance(value, Array):
        for c in reversed(clauses):
            if c.index is None or c.domain:
                raise InputError("a sum runs over a range or an index set")
            value = summed(c.index, (c.low, c.high, c.test), value)
        return quantity(value)
    return fold(FOLDS[name], clauses, formula(value) if name in ("all", "any") else number(value))


def _series(clauses: Sequence[Clause], body: Term) -> Term:
    """Several clauses make one series, which has to converge absolutely as a whole."""

    def nested(term: Term) -> Term:
        for c in reversed(clauses):
            if c.index is None or c.domain is None or c.domain.start is None:
                term = fold("sum", [c], term)
                continue
            test = conjunction(part for part in conjuncts(c.test) if part is not c.domain.admits(c.index))
            inside = term if test is TRUE else node("ite", test, term, ZERO)
            term = node("series", c.index, c.domain.start, inside)
        return term

    if len(clauses) == 1:
        return nested(body)
    size = nested(node("abs", body))
    return given(node("eq", size, size), nested(body))


def listed(clauses: Sequence[Clause], value: Any) -> Array:
    (clause, *others) = clauses
    if (
        others
        or bare(clause.test) is not TRUE
        or clause.low is not ZERO
        or clause.index is None
        or clause.domain
    ):
        raise InputError("a vector is written `[entry for t in range(n)]`, with no filter")
    array = tabulate(clause.index, clause.high, quantity(value))
    return replace(array, all_entries=other_entries(array), is_list=True)


def index_set(clauses: Sequence[Clause], value: Any) -> IndexSet:
    if len(clauses) != 1 or value is not clauses[0].index or clauses[0].domain:
        raise InputError("an index set is written `{i for i in range(n) if ...}`")
    return IndexSet(number(value), clauses[0].low, clauses[0].high, clauses[0].test)


def movable(symbol: Term, body: Term, role: str) -> Term:
    """A symbol that is to take other values in the body."""
    if symbol.op != "var" or symbol.data.shape:
        raise InputError(f"{role} must be a symbol")
    if any(symbol in size.free for v in body.free for size in v.data.shape):
        raise InputError(f"{role} cannot be the size of an array")
    return symbol


def inclusive(op: str, body: Term, symbol: Term, low: Term, high: Term) -> Term:
    """A sum or product whose upper limit is included. As on paper, a reversed range is empty."""
    first, last = constant(low), constant(high)
    if first is not None and last is not None and last < first - 1:
        raise InputError("these limits run backwards, which to sympy is not an empty range; swap them")
    index = new_index(body, low, high, name=movable(symbol, body, "the index of a sum").data.name)
    if high is INFINITY:
        if op != "sum":
            raise InputError("an infinite product is not supported; take its logarithm")
        return node("series", index, low, substitute(body, {symbol: index}))
    end = high.args[0] if high.op == "sub" and high.args[1] is ONE else node("add", high, ONE)
    return node(op, index, low, end, TRUE, substitute(body, {symbol: index}))


def as_real(symbol: Term, body: Term, *others: Term) -> tuple[Term, Term]:
    """A new real variable, and the body with it for the symbol."""
    movable(symbol, body, "the variable of an integral, a limit or a derivative")
    # Taking an item or testing for a member does not ask again whether a whole symbol is whole.
    if symbol.data.integer and any(is_formula(t) and symbol in t.free for t in subterms(results_only(body))):
        raise InputError(
            f"`{symbol.data.name}` is whole, so it cannot run over an interval; use a real symbol"
        )
    x = fresh(var(symbol.data.name), body.free.union(*(other.free for other in others)))
    return x, substitute(body, {symbol: x})


def average(name: str, clauses: Sequence[Clause], value: Any) -> Term:
    """`Pr` or `E`. Each variable is drawn given those before it, and a filter is a condition."""
    body = formula(value) if name == "Pr" else number(value)
    draws = [
        (c.index, c.domain.law, c.test)
        for c in clauses
        if c.index is not None and c.domain and c.domain.law is not None
    ]
    if len(draws) < len(clauses):
        raise InputError(
            f"`{name}` runs over a law, such as `uniform(0, 1)`, and a range or a set is none; "
            "for the mean of a[0] to a[n - 1] write sum(...) / n"
        )
    requires = conjunction(c.domain.requires for c in clauses if c.domain)
    top = _drawn(draws, body if requires is TRUE else given(requires, body))
    means = (part for part in subterms(top) if part.op == "expect" and part.args[0] in {x for x, *_ in draws})
    if (
        name == "E"
        and not all(is_finite(law) for _, law, _ in draws[:-1])
        and not all(map(plainly_has_mean, means))
    ):
        size = _drawn(draws, node("abs", body))  # an inner mean may cancel what is not integrable
        top = given(node("eq", size, size), top)
    return top if all(test is TRUE for *_, test in draws) else node("div", top, _drawn(draws, TRUE))


def _drawn(draws: Sequence[tuple[Term, Term, Term]], body: Term, earlier: Term = TRUE) -> Term:
    """The average of the body where the filters hold, and of 0 elsewhere."""
    (x, law, test), *rest = draws
    test = conjunction([earlier, test])
    if not rest:
        inner = (
            body
            if test is TRUE
            else node("ite", test, body, ZERO)
            if not is_formula(body)
            else test
            if body is TRUE
            else node("and", test, body)
        )
    elif test is not TRUE and any(v.data.serial for _, later, _ in rest for v in later.free):
        inner = node(
            "ite", test, _drawn(rest, body), ZERO
        )  # a later law need make sense only where it is reached
    else:
        inner = _drawn(rest, body, test)
    if measurability(inner, frozenset({x})) is FALSE:
        raise InputError("quantifiers over numbers or arrays alternate here, so it may not be measurable")
    return node("prob" if is_formula(inner) else "expect", x, law, inner)

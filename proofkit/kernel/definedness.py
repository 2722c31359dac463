"""Carries formulas from the partial reading that users write to the total one that the rules use."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from ..errors import Rejected
from ..terms.kinds import EXISTENCE_TESTS, KINDS
from ..terms.kinds.row import LAW
from ..terms.laws import domain
from ..terms.measurable import plainly_has_mean
from ..terms.regions import limits_fit, region
from ..terms.term import (
    AVERAGES,
    ONE,
    RANGED,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    conjunction,
    conjuncts,
    implication,
    in_range,
    node,
    shown,
    whole,
)
from ..terms.text import fill
from .conditions import CONDITIONS
from .conditions.maps import everywhere
from .obligations import obligations

# Among the granted conditions, it lets a term be undefined at an outcome whose chance is 0. Either way the
# formula is enough for the term to be defined, so a certificate may choose.
POSSIBLE = shown("possible outcomes only", TRUE)


def existence(binder: Term) -> Term:
    """That an integral or an average exists, unless its form shows that."""
    test = KINDS[binder.op].exists
    if test is None or (binder.op == "expect" and plainly_has_mean(binder)):
        return TRUE
    return node("eq", node(test, *binder.args), ONE)


def sufficient(claim: Term, granted: frozenset[Term] = frozenset()) -> Term:
    """A total formula that holds only where the claim is defined and true."""
    return conjunction([*sorted(granted), defined(claim, granted), claim])


@cache
def necessary(fact: Term, known: frozenset[Term] = frozenset()) -> Term:
    """A total formula that holds wherever the fact is defined and true."""
    match fact.op, fact.args:
        case "shown", (inner, *_):
            return necessary(inner, known)
        case (("and" | "given"), parts):
            return conjunction(necessary(part, known) for part in parts)
        case "implies", (premise, conclusion):
            return conjunction(
                [_defined(premise, False, known), implication(premise, necessary(conclusion, known))]
            )
        case (("forall" | "exists"), (variable, body)):
            return node(fact.op, variable, necessary(body, _without(variable, known) | {TRUE}))
        case "all", (index, low, high, test, body):
            inside = _inside(fact, known)
            each = node("all", index, low, high, test, necessary(body, inside))
            return conjunction(
                [_defined(fact, False, known), _each(fact, TRUE, _defined(test, False, inside)), each]
            )
    return conjunction([_defined(fact, False, known), fact])


def defined(term: Term, granted: frozenset[Term] = frozenset()) -> Term:
    """Where the `granted` conditions hold, this is enough for the term to be defined."""
    return _defined(term, True, granted)


def _without(variable: Term, known: frozenset[Term]) -> frozenset[Term]:
    return frozenset(k for k in known if variable not in k.free)


def _inside(binder: Term, known: frozenset[Term]) -> frozenset[Term]:
    return _without(binder.args[0], known) | set(in_range(*binder.args[:3]).args)


def _each(binder: Term, test: Term, condition: Term) -> Term:
    return TRUE if condition is TRUE else node("all", *binder.args[:3], test, condition)


def _whole(term: Term) -> Term:
    plainly = (term.op == "var" and term.data.integer) or (term.op == "num" and term.data.q == 1)
    return TRUE if plainly else whole(term)


@cache
def _defined(term: Term, enough: bool, known: frozenset[Term]) -> Term:
    """A condition that is `enough` for the term to be defined, or else one that follows from it.

    The two differ only for quantifiers, which one value can settle whatever happens at the others.
    `known` holds conditions that need not be repeated.
    """

    def of(part: Term) -> Term:
        return _defined(part, enough, known)

    op, args = term.op, term.args
    # Under a binder, that an index is in range is seldom news, and fewer consequences are always sound.
    ranges = enough or not known
    if op in RANGED:
        index, low, high, test, body = args
        conditions = [of(low), of(high), _whole(low), _whole(high)]
        if enough or op not in ("all", "any"):
            inside = _inside(term, known)
            conditions.append(_each(term, TRUE, _defined(test, enough, inside)))
            conditions.append(_each(term, test, _defined(body, enough, inside)))
        if op in ("maximum", "minimum") and ranges:
            conditions.append(node("any", index, low, high, test, TRUE))
        return conjunction(conditions)
    match op:
        case "shown":
            return of(args[0])
        case "derived":
            return conjunction([*map(sufficient, obligations(term) if enough else ()), of(args[0])])
        case "array":
            ranged = node("all", args[0], ZERO, args[1], TRUE, TRUE)
            return conjunction(
                [of(args[1]), _each(ranged, TRUE, _defined(args[2], enough, _inside(ranged, known)))]
            )
        case "forall" | "exists":
            return everywhere(args[0], _defined(args[1], True, _without(args[0], known))) if enough else TRUE
        case "and" | "or":
            result = TRUE
            for part in reversed(args):
                result = conjunction(
                    [of(part), implication(part if op == "and" else node("not", part), result)]
                )
            return result
        case "implies":
            return conjunction([of(args[0]), implication(args[0], of(args[1]))])
        case "ite":
            branches = [implication(args[0], of(args[1])), implication(node("not", args[0]), of(args[2]))]
            return conjunction([of(args[0]), *branches])
        case "given":
            return conjunction(
                [of(args[0]), *(h for h in conjuncts(args[0]) if ranges and h not in known), of(args[1])]
            )
        case "read":
            conditions = [of(index) for index in args[1:]]
            for index, size in zip(args[1:], args[0].data.shape, strict=True) if ranges else ():
                conditions += [
                    _whole(index),
                    *(c for c in in_range(index, ZERO, size).args if c not in known),
                ]
            return conjunction(conditions)
        case "div" | "inv":
            return conjunction([*map(of, args), *{node("ne", args[-1], ZERO)} - known])
        case "pow" if args[1].op == "num" and args[1].data.q == 1 and args[1].data >= 0:
            return of(args[0])
    kind = KINDS[op]
    if op in EXISTENCE_TESTS:  # it is 1 or 0, whatever becomes of its parts
        return TRUE
    if op in CONDITIONS:
        outside = _without(args[0], known) if kind.binds else known
        if (found := CONDITIONS[op](term, enough, lambda part: _defined(part, enough, outside))) is not None:
            return found
    if kind.domain is None:
        raise Rejected(f"the kernel does not know where `{op}` is defined")
    if kind.gives == LAW:
        return conjunction([*map(of, args), domain(term)])
    if not kind.binds:
        needed = conjuncts(fill(kind.domain, *args)) if kind.domain != "True" else ()
        return conjunction([*map(of, args), *(part for part in needed if part not in known)])
    x, *over, body = args
    # An average says nothing of any one outcome.
    inner = _defined(body, enough, _without(x, known)) if enough or op not in AVERAGES else TRUE
    return conjunction(
        [
            *map(of, over),
            limits_fit(term),
            everywhere(x, inner, region(term, POSSIBLE in known and x in inner.free)),
            existence(term),
        ]
    )


def conditions_in(definedness: Term) -> Iterator[Term]:
    if definedness.op in ("and", "implies", "all", "forall"):
        for part in definedness.args if definedness.op == "and" else definedness.args[-1:]:
            yield from conditions_in(part)
    elif definedness.op in RELATIONS:
        yield definedness

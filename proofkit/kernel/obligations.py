"""What has to be proved for sympy's results in a term to be right, wherever the term reaches them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, partial

from ..errors import Rejected
from ..terms.kinds import KINDS
from ..terms.regions import region
from ..terms.term import RANGED, TRUE, ZERO, Term, conjunction, node, results_only, where, with_sizes

Obligations = dict[Term, Term]  # each formula, with the `derived` term that it is for


def obligations(term: Term, known: Iterable[Term] = ()) -> Obligations:
    """Each condition under its guards, ranges and supports. One that is `known` to hold needs none."""
    if not term.has_derived:
        return {}
    facts = frozenset(known)
    return {term: term} if term in facts else dict(_obligations(term, facts))


@cache
def _obligations(term: Term, known: frozenset[Term]) -> Obligations:
    op, args = term.op, term.args
    found: Obligations = {}

    def reach(part: Term, guarded: Callable[[Term], Term] = lambda condition: condition) -> None:
        if not part.has_derived:
            return
        usable = known.union(found)
        if KINDS[op].binds:
            usable = frozenset(fact for fact in usable if args[0] not in with_sizes(fact.free))
        for condition, call in _obligations(part, usable).items():
            found.setdefault(condition if condition in usable else results_only(guarded(condition)), call)

    def reach_if(test: Term, part: Term) -> None:
        reach(part, lambda condition: where(test, condition))

    if op == "derived":
        reach(args[2])
        reach(args[1])
        if args[1] is not TRUE:
            found.setdefault(results_only(args[1]), term)
        reach(args[0])
    elif op in ("and", "or"):
        for position, part in enumerate(args):
            reach_if(conjunction(p if op == "and" else node("not", p) for p in args[:position]), part)
    elif op in ("implies", "ite"):
        reach(args[0])
        for test, part in zip((args[0], node("not", args[0])), args[1:], strict=False):
            reach_if(test, part)
    elif not KINDS[op].binds:
        for part in args[:1] if op == "shown" else args:
            reach(part)
    else:
        for position, part in enumerate(args[1:], start=1):
            if position not in KINDS[op].binds:
                reach(part)
            else:
                reach(part, partial(_throughout, term, position))
    return found


def _throughout(binder: Term, position: int, condition: Term) -> Term:
    op, args = binder.op, binder.args
    if op in RANGED:
        return node("all", *args[:3], TRUE if position == 3 else args[3], condition)
    if op == "array":
        return node("all", args[0], ZERO, args[1], TRUE, condition)
    if op in ("forall", "exists"):
        return node("forall", args[0], condition)
    if KINDS[op].domain is None:
        raise Rejected(f"the kernel does not know where `{op}` reaches its body")
    return node("forall", args[0], where(region(binder, sharp=True), condition))

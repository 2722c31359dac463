"""Finds the comparison inside a formula that gives it the wrong truth value."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing

from ..terms.closures import numeral
from ..terms.evaluate import State, Undefined
from ..terms.term import RELATIONS, Term, node
from ..terms.values.chance import space
from ..terms.values.maps import sources_of

Pick = Callable[[Sequence[int]], int]
NEGATED = {"lt": "ge", "le": "gt", "eq": "ne", "ne": "eq", "ge": "lt", "gt": "le"}


def culprit(state: State, formula: Term, wanted: bool = True, pick: Pick | None = None) -> Term | None:
    """A comparison that is false and ought to be true. The indices on the way to it stay bound in `state`.

    Where any one of several would do, `pick` chooses; without it, the descent stops there.
    """
    op, args = formula.op, formula.args
    if wanted and op == "eq" and args[0].op == "almost" and args[0].args[1].op == "space":
        outcome, _, body = args[0].args
        failing = (
            at for at, _ in space(state) if not sources_of(state, body) and not state.under(outcome, at, body)
        )
        if (first := next(failing, None)) is not None:
            state.values[outcome] = first
            return culprit(state, body, wanted, pick)
    if op in RELATIONS:
        return formula if wanted else node(NEGATED[op], *args)
    if op in ("shown", "derived", "given", "not"):
        return culprit(state, args[op == "given"], wanted != (op == "not"), pick)
    if op == "ite":
        return culprit(state, args[1] if state(args[0]) else args[2], wanted, pick)
    if op == "implies" and wanted and (pick is None or pick((0, 1))):
        return culprit(state, args[1], wanted, pick)
    if op == "implies":
        return culprit(state, node("or", node("not", args[0]), args[1]), wanted, pick)
    if op in ("and", "or") and args:
        if wanted == (op == "and"):
            part = next((a for a in args if state(a) != wanted), None)
        else:
            part = None if pick is None else args[pick(range(len(args)))]
        return None if part is None else culprit(state, part, wanted, pick)
    if op in ("all", "any"):
        with closing(state.indices(formula)) as indices:
            if wanted == (op == "all"):
                index = next((i for i in indices if state(args[4]) != wanted), None)
            else:
                options = list(indices)
                index = pick(options) if pick and options else None
        if index is not None:
            state.values[args[0]] = numeral(index)
            return culprit(state, args[4], wanted, pick)
    return None


def undefined_part(state: State, formula: Term) -> Term | None:
    try:
        state(formula)
    except Undefined as error:
        return error.term
    return None

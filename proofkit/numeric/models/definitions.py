"""Finds the hypotheses that give each value of a function or a sequence, such as a recurrence."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ...kernel.normal import polynomial
from ...kernel.poly import Poly
from ...terms.kinds.row import FUNCTION
from ...terms.signatures import Signature
from ...terms.term import ONE, TRUE, ZERO, Term, bare, make, node, num, subterms, var
from ...terms.text import fill
from ..equations import degree


class Definition(NamedTuple):
    function: Term
    parameters: tuple[Term, ...]  # a bound variable for each argument, and for each index of the value
    shift: int  # a sequence is given at its first variable plus this
    start: int | None  # the first place at which it is given
    value: Term
    is_exact: bool  # or else the hypothesis only bounds the value, or gives its mean

    @property
    def calls(self) -> frozenset[Term]:
        return frozenset(v for v in self.value.free if v.type == FUNCTION)


def is_sequence(function: Term) -> bool:
    first, *rest = Signature.of(function).parameters
    return first.op == "integers" and not first.args and all(sort.op == "outcomes" for sort in rest)


def _core(term: Term) -> Term:
    while (term := bare(term)).op == "given":
        term = term.args[1]
    return term


def _variable_of(argument: Term) -> Term:
    """The variable that an array spells out, or else the argument."""
    indices = []
    while (argument := _core(argument)).op == "array":
        indices.append(argument.args[0])
        argument = argument.args[2]
    return (
        argument.args[0]
        if indices and argument.op == "read" and [*argument.args[1:]] == indices
        else argument
    )


def _read_as(side: Term, value: Term, starts: dict[Term, int | None], is_exact: bool) -> Definition | None:
    outcome = None
    if (side := _core(side)).op == "expect" and side.args[1].op in ("space", "conditional"):
        outcome, side, is_exact = side.args[0], _core(side.args[2]), False
    if side.op != "apply":
        return None
    function, shift, parameters = side.args[0], 0, [*map(_variable_of, side.args[1:])]
    if is_sequence(function):
        place = polynomial(side.args[1])
        if place.offset.q != 1:
            return None
        shift, parameters[0] = int(place.offset.p), (place - Poly.constant(place.offset)).term
    elif function in value.free or not is_exact or len(Signature.of(function).parameters) > 2:
        return None
    if outcome is not None:  # the value may depend on the outcome outside the average
        parameters = [
            next((v for v in starts if v.data.name == p.data.name), p) if p is outcome else p
            for p in parameters
        ]
    is_general = all(p in starts or p is outcome for p in parameters) and len({*parameters}) == len(
        parameters
    )
    if not is_general or not value.free.isdisjoint(starts.keys() - {*parameters}):
        return None
    start = starts.get(parameters[0])
    return Definition(
        function, (*parameters,), shift, None if start is None else start + shift, value, is_exact
    )


def _roots(relation: Term, starts: dict[Term, int | None]) -> Iterator[Definition | None]:
    """Where it is linear or quadratic in a member of a sequence, the larger root is taken for that member."""
    members = {
        t: var(t.digest.hex()) for t in subterms(relation) if t.op == "apply" and is_sequence(t.args[0])
    }

    def rewritten(term: Term, values: dict[Term, Term]) -> Term:
        if (term := _core(term)) in values or not term.args:
            return values.get(term, term)
        return make(term.op, tuple(rewritten(arg, values) for arg in term.args), term.data)

    gap = node("sub", *relation.args)
    for member, name in members.items() if not gap.height else ():
        if (power := degree(rewritten(gap, members), name)) in (1, 2):
            below, c, above = (rewritten(gap, {member: num(n)}) for n in (-1, 0, 1))
            b, twice_a = node("div", node("sub", above, below), num(2)), fill("x + y - 2*z", above, below, c)
            root = fill("-z/y" if power == 1 else "-y/x + sqrt((y/x)**2 - 2*z/x)", twice_a, b, c)
            yield _read_as(member, root, starts, relation.op == "eq")


def _start_in(test: Term, starts: dict[Term, int | None]) -> dict[Term, int | None]:
    """The least value that a filter gives to a whole variable, if that is all it does."""
    if test.op != "ge" or test.args[0] not in starts or not test.args[0].data.integer:
        return {}
    least = polynomial(test.args[1])
    return {test.args[0]: int(least.offset.ceil())} if least.is_constant else {}


def _found_in(formula: Term, starts: dict[Term, int | None]) -> Iterator[Definition]:
    """`starts` has the variables that are bound so far, each with its least value."""
    op, args = (formula := _core(formula)).op, formula.args
    if op == "and":
        for part in args:
            yield from _found_in(part, starts)
    elif op == "forall" or (op == "all" and bare(args[3]) is TRUE and starts):
        yield from _found_in(args[-1], starts | {args[0]: None})
    elif op == "implies" and (start := _start_in(bare(args[0]), starts)):
        yield from _found_in(args[1], starts | start)
    elif op == "implies":  # elsewhere the function may as well be 0
        for inner in _found_in(args[1], starts):
            is_own = args[0].free.isdisjoint({inner.function, *(starts.keys() - {*inner.parameters})})
            if is_own and not is_sequence(inner.function):
                yield inner._replace(value=node("ite", args[0], inner.value, ZERO))
    elif op == "eq" and args[0].op == "almost" and args[1] is ONE:
        yield from _found_in(args[0].args[2], starts | {args[0].args[0]: None})
    elif op in ("eq", "le", "ge") and starts:
        options = (_read_as(side, value, starts, op == "eq") for side, value in (args, args[::-1]))
        found = [*filter(None, options)] or [*filter(None, _roots(formula, starts))]
        yield from sorted(found, key=lambda definition: -definition.shift)[:1]


@cache
def definitions(hypothesis: Term) -> tuple[Definition, ...]:
    return tuple(_found_in(hypothesis, {}))

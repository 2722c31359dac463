"""σ-algebras, independence and laws on a finite space, in which every outcome has a positive chance."""

from __future__ import annotations

from contextlib import suppress
from itertools import product
from typing import Any

from flint import fmpq

from ..kinds.chance import ON_THE_SPACE
from ..laws import domain
from ..space import is_one
from ..term import INFINITY, MINUS_INFINITY, ZERO, Term, in_range, layers, node, num
from .evaluator import Evaluator, Rule, Undefined, Unsure
from .maps import CHANCES, at_arguments, is_outcome, sources_of
from .outcomes import Outcomes, by_count, outcomes

MAX_MEMBERS = 200
WINDOW = 12  # the members of an independent sequence, from 0 on, that need not be constant

Cells = list[list[int]]


def space(state: Evaluator) -> Outcomes:
    if CHANCES not in state.values:
        raise Unsure
    return [(fmpq(n), chance) for n, chance in enumerate(state.values[CHANCES])]


def _same(state: Evaluator, left: Any, right: Any) -> bool:
    if type(left) is list and type(right) is list and len(left) == len(right):
        return all(_same(state, a, b) for a, b in zip(left, right, strict=True))
    if type(left) is list or type(right) is list:
        raise Unsure
    return state.holds("eq", left, right)


def _grouped(state: Evaluator, values: list[Any]) -> Cells:
    """The positions of equal values."""
    groups: Cells = []
    for n, value in enumerate(values):
        group = next((g for g in groups if _same(state, values[g[0]], value)), None)
        groups.append([n]) if group is None else group.append(n)
    return groups


def _labels(state: Evaluator, field: Term) -> list[Any]:
    if field.op != "generated":
        raise Unsure
    return [[state.under(f.args[0], outcome, f.args[1]) for f in field.args] for outcome, _ in space(state)]


def cells(state: Evaluator, field: Term) -> Cells:
    return _grouped(state, _labels(state, field))


def _listed(state: Evaluator, term: Term, law: Term) -> Outcomes | None:
    if law.op == "space":
        return space(state)
    if not all(state(domain(part)) for part in layers(law)):
        raise Undefined(term)
    return outcomes(state, law)


def _weighed(state: Evaluator, values: list[Any], chances: list[Any]) -> Any:
    total = fmpq(0)
    for value, chance in zip(values, chances, strict=True):
        value = fmpq(int(value)) if type(value) is bool else value
        total = state.arithmetic("add", total, state.arithmetic("mul", chance, value))
    return total


def _at_each(state: Evaluator, term: Term, listed: Outcomes) -> list[Any]:
    x, law, body = term.args
    if law.op in ("space", "conditional"):
        return [state.under(x, outcome, body) for outcome, _ in listed]
    inner = [state.child({**state.values, x: outcome}) for outcome, _ in listed]
    for each in inner:
        each.outcomes //= len(listed)
    return [each(body) for each in inner]


def cell_of(state: Evaluator, conditional: Term) -> list[int]:
    field, outcome = conditional.args[0], state(conditional.args[1])
    if sources_of(state, field) or not is_outcome(state, outcome):
        raise Unsure
    return next(cell for cell in cells(state, field) if outcome in cell)


def _conditional(state: Evaluator, term: Term) -> Any:
    """It is defined only where the plain average is."""
    listed = space(state)
    values, cell = _at_each(state, term, listed), cell_of(state, term.args[1])
    chances = [listed[n][1] for n in cell]
    return _weighed(state, [values[n] for n in cell], [p / sum(chances) for p in chances])


def _average(state: Evaluator, term: Term) -> Any:
    law = term.args[1]
    if law.op == "conditional":
        return _conditional(state, term)
    if law.op != "space" and not all(state(domain(part)) for part in layers(law)):
        raise Undefined(term)
    listed = space(state) if law.op == "space" else by_count(state, term) or outcomes(state, law)
    if listed is None:
        with suppress(Unsure):
            return state.decide(term)
        return state.inexact.average(state, term)
    return _weighed(state, _at_each(state, term, listed), [chance for _, chance in listed])


def _everywhere(state: Evaluator, term: Term) -> list[Any]:
    if term.args[1].op == "conditional" or (listed := _listed(state, term, term.args[1])) is None:
        raise Unsure
    return _at_each(state, term, listed)


def _has_mean(state: Evaluator, term: Term) -> bool:
    try:
        _everywhere(state, term)
    except Undefined:  # the test itself is defined all the same
        raise Unsure from None
    return True


def _coarser(state: Evaluator, term: Term) -> bool:
    labels = _labels(state, term.args[0])
    return all(_same(state, labels[c[0]], labels[n]) for c in cells(state, term.args[1]) for n in c[1:])


def factorise(state: Evaluator, partitions: list[Cells]) -> bool:
    """Whether each choice of one cell from each has the product of their chances."""
    chances, count = [chance for _, chance in space(state)], 1
    partitions = [partition for partition in partitions if len(partition) > 1]
    for partition in partitions:
        count *= len(partition)
    if count > len(chances):  # some choice has no outcome
        return False
    for choice in product(*partitions):
        together, apart = set(range(len(chances))), fmpq(1)
        for cell in choice:
            together, apart = together.intersection(cell), apart * sum(chances[n] for n in cell)
        if sum((chances[n] for n in together), fmpq(0)) != apart:
            return False
    return True


def members(state: Evaluator, mutual: Term) -> list[tuple[Evaluator, Term]]:
    """Each σ-algebra of a finite family, with the state in which it is that one."""
    index, low, high, field = mutual.args
    start, stop = state(low), state(high)
    if not (type(start) is type(stop) is fmpq and start.q == stop.q == 1 and stop - start <= MAX_MEMBERS):
        raise Unsure
    return [(state.child({**state.values, index: fmpq(i)}), field) for i in range(int(start.p), int(stop.p))]


def _mutual(state: Evaluator, term: Term) -> bool:
    index, low, high, field = term.args
    if low is MINUS_INFINITY and high is INFINITY:
        low, high = ZERO, num(WINDOW)
        is_constant = is_one(node("coarser", field, node("generated")))
        if not state(node("forall", index, node("or", in_range(index, low, high), is_constant))):
            raise Unsure
    return factorise(
        state, [cells(*member) for member in members(state, node("mutual", index, low, high, field))]
    )


def _same_law(state: Evaluator, term: Term) -> bool:
    values, chances = [], []
    for sign, (law, function) in ((1, term.args[:2]), (-1, term.args[2:])):
        if law.op == "conditional" or (listed := _listed(state, term, law)) is None:
            raise Unsure
        values += [at_arguments(state, function, [outcome]) for outcome, _ in listed]
        chances += [state.arithmetic("mul", fmpq(sign), chance) for _, chance in listed]
    return all(
        state.holds("eq", _weighed(state, [True] * len(group), [chances[n] for n in group]), fmpq(0))
        for group in _grouped(state, values)
    )


def _test(question: Rule) -> Rule:
    return lambda state, term: fmpq(int(question(state, term)))


def _unless_drawn(rule: Rule) -> Rule:
    return lambda state, term: state.decide(term) if _is_drawn(state, term) else rule(state, term)


def _is_drawn(state: Evaluator, term: Term) -> bool:
    """Over a named law, the sources keep the values that they have."""
    is_on_space = term.op not in ("prob", "expect", "almost", "has_mean") or term.args[1].op in ON_THE_SPACE
    return is_on_space and bool(sources_of(state, term))


_FINITE: dict[str, Rule] = {
    "prob": _average,
    "expect": _average,
    "almost": _test(lambda state, term: all(_everywhere(state, term))),
    "has_mean": _test(_has_mean),
    "moments": _test(lambda state, term: bool(space(state))),
    "coarser": _test(_coarser),
    "independent": _test(lambda state, term: factorise(state, [cells(state, f) for f in term.args])),
    "mutual": _test(_mutual),
    "same_law": _test(_same_law),
}
VALUES = {op: _unless_drawn(rule) for op, rule in _FINITE.items()}

"""The facts about averages, in normal form."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from ...kernel.logic import literal, side
from ...terms.term import AVERAGES, TRUE, Term
from ..notes import Note
from ..scope import Scope
from .clauses import LEARNT, Clause, clauses_of, instance, restated
from .definitions import solved
from .facts import Memo, gathered, placed
from .frames import (
    PLAIN,
    TESTS,
    has_averages,
    integrand,
    is_conditional,
    stated,
)
from .matching import matches
from .outcomes import same, surely
from .rewriting import SET_ASIDE, in_normal_form

_NORMAL: Memo = Note(dict)


def is_about_averages(clause: Clause) -> bool:
    is_plain = clause.test is None or clause.test.op == "almost" or clause.test.op not in TESTS
    return is_plain and has_averages(clause.says)


def _as_rule(scope: Scope, fact: Term) -> list[Term]:
    return [in_normal_form(scope, fact)]


def _symmetries(scope: Scope, clause: Clause) -> list[Term]:
    """A mean that is the same with two indices swapped, as in E(x xᵀ) = A, shows that its value is too."""
    if (pattern := leader(clause.says)) is None or len(clause.variables) < 2 or not clause.is_countable:
        return []

    def mirrored(here: Scope, fact: Term) -> Iterator[Term]:
        if (average := leader(stated(fact))) is None or (own := solved(stated(fact), average)) is None:
            return
        for values in matches(clause.variables, pattern, average):
            other = instance(here, clause, values)
            if other is None or other is fact or (value := solved(stated(other), average)) is None:
                continue
            if surely(here, PLAIN, literal("eq", own - value), [fact, other]):
                yield same(PLAIN, own, value)

    return restated(scope, clause, mirrored)


def _without_itself(scope: Scope, clause: Clause) -> list[Term]:
    """An empty fact is learnt before and after, so that no normal form is remembered across the change."""
    SET_ASIDE.of(scope.session).add(clause)
    LEARNT.of(scope).append(TRUE)
    try:
        return restated(scope, clause, _as_rule)
    finally:
        SET_ASIDE.of(scope.session).remove(clause)
        LEARNT.of(scope).append(TRUE)


def prepare(scope: Scope) -> None:
    """An equation that its normal form changes may then give the value of a mean."""
    equations = ((place, c) for place, c in placed(scope) if is_about_averages(c) and c.says.op == "eq")
    for place, clause in sorted(equations, key=lambda pair: (len(pair[0].chain), pair[1].says.size)):
        if clause not in (done := _NORMAL.of(place)):
            done[clause] = []
            found = _without_itself(place, clause)
            as_given = restated(place, clause, lambda _, fact: [fact])
            new = [fact for fact in found if fact not in as_given]
            done[clause] = [*as_given, *new, *_symmetries(place, clause)]
            LEARNT.of(place).extend(new)
            done.update((learnt, []) for fact in new for learnt in clauses_of(fact))


def normal_facts(scope: Scope) -> list[Term]:
    prepare(scope)
    return list(gathered(scope, _NORMAL, lambda c: is_about_averages(c) and c.is_countable, _as_rule))


@cache
def leader(equation: Term) -> Term | None:
    """The average that an equation is read as giving. It is the largest, and no other is of its variables."""
    found = [atom for atom in side(equation).atoms if atom.op in AVERAGES] if equation.op == "eq" else []

    def rank(atom: Term) -> tuple[bool, int, int, Term]:
        degree = max((sum(n for _, n in m) for m in integrand(atom).terms), default=0)
        return is_conditional(atom), degree, -atom.height, atom

    best = max(found, key=rank, default=None)
    if best is None or solved(equation, best) is None:
        return None
    is_recurrence = any(
        o is not best
        and rank(o)[:3] == rank(best)[:3]
        and o.free == best.free
        and any(v.data.name == "#" for v in o.free)
        for o in found
    )
    return None if is_recurrence else best

"""Random variables that an equation defines, almost surely, by others or by their own past."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

from ...kernel.logic import literal, side
from ...kernel.poly import Poly, decode
from ...terms.term import Term, subterms
from ..algebra import coefficients, kinds_in
from ..scope import Scope
from .clauses import LEARNT, Clause, clauses, completed, instance
from .frames import PLAIN, indices_of, is_leaf, stated
from .matching import matches
from .outcomes import surely


def solved(equation: Term, atom: Term) -> Poly | None:
    """The value that an equation gives to one of its atoms."""
    parts = coefficients(side(equation), atom) if equation.op == "eq" else []
    if len(parts) != 2 or not parts[1].is_constant or atom in subterms(parts[0].term):
        return None
    return parts[0].scaled(-1 / parts[1].offset)


def _lead(leaf: Term) -> int:
    return sum(int(decode(index).offset.floor()) for index in indices_of(leaf))


@cache
def _may_define(equation: Term) -> tuple[Term, ...]:
    """The leaves that stand alone, and are later than any other of their variable."""
    if equation.op != "eq" or "conditional" in kinds_in(equation):
        return ()
    leaves = [part for part in subterms(equation) if is_leaf(part)]
    return tuple(
        leaf
        for leaf in side(equation).atoms
        if is_leaf(leaf)
        and solved(equation, leaf) is not None
        and all(_lead(o) < _lead(leaf) for o in leaves if o.args[0] is leaf.args[0] and o is not leaf)
    )


def is_recurrence(equation: Term, leaf: Term) -> bool:
    return any(is_leaf(o) and o.args[0] is leaf.args[0] and o is not leaf for o in subterms(equation))


def definitions(scope: Scope) -> Iterator[tuple[Clause, Term]]:
    """An equation defines the variable of which least else is said."""
    given = [clause for clause in clauses(scope) if clause.test is None or clause.test.op != "moments"]

    def rank(equation: Term, leaf: Term) -> tuple[bool, int, bool, Term]:
        terms, own = side(equation).terms, ((leaf, 1),)
        is_opposed = all(c * terms[own] < 0 for m, c in terms.items() if m not in ((), own))
        mentions = sum(leaf.args[0] in clause.says.free for clause in given if clause.path[0] not in learnt)
        return is_recurrence(equation, leaf), -mentions, is_opposed, leaf

    learnt = {fact for outer in scope.chain for fact in LEARNT.of(outer)}
    for clause in given:
        if clause.says is not clause.path[-1] and (leaves := _may_define(clause.says)):
            yield clause, max(leaves, key=partial(rank, clause.says))


def unfolded(scope: Scope, leaf: Term) -> Poly | None:
    """What it is defined to be, which is made known. A recurrence goes back only from an index like t + 1."""
    for clause, pattern in definitions(scope):
        if is_recurrence(clause.says, pattern) and _lead(leaf) < max(1, _lead(pattern)) and clause.variables:
            continue
        for values in matches(clause.variables, pattern, leaf):
            fact = instance(scope, clause, values := completed(clause, values))
            value = None if fact is None else solved(stated(fact), leaf)
            if fact is None or value is None:
                continue
            if surely(scope, PLAIN, literal("eq", Poly.atom(leaf) - value), [fact]):
                return value
    return None

"""Goals that the axioms turn into goals about forms: definiteness, invertibility, norms and eigenvalues."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...kernel.logic import negate, side
from ...kernel.normal import normal
from ...terms.term import FALSE, ONE, Term, along_axes, axes, conjuncts, entry, node, subterms
from ..algebra import halves, is_closed
from ..arithmetic.signs import quickly
from ..scope import Scope
from .facts import asserted, atoms_of_kind, chosen, connected, consequences, has_sign, holds, is_regular
from .inequalities import Comparison
from .letters import COLUMN, ROW, is_number
from .theory import Theory

_EXTREMES = {"opnorm": "operator_norm", "lambda_max": "largest_eigenvalue"}


def _extremes(scope: Scope, goal: Term, facts: Sequence[Term], every: bool) -> list[Term]:
    """What the axioms say of the norms and eigenvalues in sight. One that may be too large is attained."""
    found: list[Term] = []
    for atom in atoms_of_kind([goal, *facts], *_EXTREMES):
        parts = [*conjuncts(rule := scope.axiom(_EXTREMES[atom.op], *atom.args))]
        if atom.op == "lambda_max" and quickly(scope, some := normal(node("ge", atom.args[0].args[1], ONE))):
            parts += consequences(scope, rule, some)
        is_wanted = atom in atoms_of_kind([goal], atom.op) and not has_sign(goal, atom, 1)
        is_attained = every or is_wanted or any(has_sign(fact, atom, 1) for fact in facts if fact.op == "gt")
        found += chosen(scope, (p for p in parts if p.op != "or" and (is_attained or p.op != "exists")))
    return found


def _margins(scope: Scope, facts: Sequence[Term]) -> list[Term]:
    """A definite form is at least a positive multiple of the identity."""
    found: list[Term] = []
    for fact in facts:
        if (atom := asserted(fact)) is not None and atom.op == "pd":
            promised = consequences(scope, scope.axiom("definite", *atom.args), fact)
            found += chosen(scope, (f for f in promised if f.op == "exists"))
    return found


def _attempts(scope: Scope, goal: Term, effort: int, extra: Sequence[Term]) -> Iterator[list[Term]]:
    """Growing sets of facts that the scope does not offer."""
    facts = connected(scope.facts(), [goal, *extra])
    base = [*extra, *_extremes(scope, goal, facts, every=False)]
    yield base
    if goal.op in ("gt", "ne", "eq", "false") and (margins := _margins(scope, facts)):
        yield [*base, *margins]
    theory = Theory.of(scope, [goal], base)
    words = (
        (theory.numbers.words.get(a) for a in theory.numbers.of(side(goal)).top.atoms)
        if goal is not FALSE
        else ()
    )
    if any(word and not is_number(word) for word in words):  # the trace of a product needs a root of a factor
        for fact in theory.facts:
            if (atom := asserted(fact)) is not None and atom.op == "psd":
                yield [
                    *base,
                    *chosen(scope, consequences(scope, scope.axiom("square_root", *atom.args), fact)),
                ]
    if effort > 1:
        inverted = dict.fromkeys(part.args[0] for part in subterms(goal) if part.op == "inverse")
        definite = [
            fact
            for array in inverted
            if is_closed(array)
            and not scope.knows(fact := holds("psd", array))
            and scope.prove(fact, effort - 1)
        ]
        if (more := [*extra, *definite, *_extremes(scope, goal, facts, every=True)]) != base:
            yield more


def by_forms(scope: Scope, goal: Term, effort: int, extra: Sequence[Term] = ()) -> bool:
    if goal.op == "eq" and atoms_of_kind([goal], *_EXTREMES):
        sides = halves(goal)
        return all(scope.prove(half, effort) for half in sides) and scope.follows(goal, *sides)
    return any(
        Comparison(Theory.of(scope, [goal], facts), goal, effort).settles()
        for facts in _attempts(scope, goal, effort, extra)
    )


def _has_no_null_vector(scope: Scope, array: Term, effort: int) -> bool:
    goal = is_regular(array)
    denied = scope.assuming(negate(goal))
    facts = [*chosen(denied, consequences(denied, denied.axiom("null_vector", array), negate(goal)))]
    return by_forms(denied, FALSE, effort, facts) and scope.follows(goal, denied.discharge(FALSE))


def by_meaning(scope: Scope, goal: Term, effort: int) -> bool:
    """That a matrix is semidefinite, definite or invertible."""
    if (atom := asserted(goal)) is None:
        return False
    (array,) = atom.args
    if atom.op == "det":
        if scope.knows(definite := holds("pd", array)):
            return scope.follows(goal, definite, scope.axiom("definite", array))
        flipped = transposed(array)
        return _has_no_null_vector(scope, array, effort) or (
            _has_no_null_vector(scope, flipped, effort)
            and scope.follows(goal, is_regular(flipped), scope.axiom("det_transposed", array))
        )
    rule = scope.axiom("definite" if atom.op == "pd" else "semidefinite", array)
    if scope.knows(goal):
        return True
    (clause,) = (part for part in conjuncts(rule) if goal in part.args)
    needed = sorted(
        (negate(option) for option in clause.args if option is not goal), key=lambda f: f.op != "eq"
    )
    return all(scope.prove(part, effort) for part in needed) and scope.follows(goal, clause, *needed)


def transposed(array: Term) -> Term:
    return along_axes("array", (ROW, COLUMN), axes(array)[::-1], entry(array, (COLUMN, ROW)))

"""The moves that treat functions as unknowns: pieces, roots and the solver."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.certificate import Product
from ...kernel.logic import LITERALS, OPPOSITE, literal, negate, side
from ...kernel.poly import Poly, decode
from ...terms.term import FALSE, Term, conjuncts, num
from ..algebra import coefficients, root_degree
from ..arithmetic.equations import Rewriting
from ..arithmetic.functions import describe
from ..arithmetic.ground import by_solver
from ..arithmetic.signs import Signed
from ..scope import Scope
from .expressions import PIECES, at, branches, has_pieces, is_algebraic, parts
from .regions import apply
from .samples import plausible

SOLVER_EFFORT = 20_000
MAX_UNKNOWNS = 7


def by_sign_of_atom(scope: Scope, goal: Term, effort: int) -> bool:
    """The axioms that say that a function is positive."""
    poly = side(goal)
    if len(poly.terms) != 1 or len(poly.atoms) != 1 or poly.ordered[0][0][0][1] > 1:
        return False
    atom = poly.atoms[0]
    if atom.op == "inv":
        return apply(scope, scope.axiom("inverse.sign", *atom.args), goal, effort)
    if (degree := root_degree(atom)) and goal.op == "ge":
        return apply(scope, scope.axiom("root", atom.args[0], num(degree)), goal, effort)
    name = {"exp": "positive", "pow": "positive", "gamma": "positive", "log": "sign"}.get(atom.op)
    if name is None:
        return False
    names = [name, *["exp"] * (atom.op == "pow")]
    return any(apply(scope, scope.axiom(f"{atom.op}.{n}", *atom.args), goal, effort) for n in names)


def pieces(goal: Term) -> tuple[Term, list[tuple[Term, Poly]]]:
    """The simplest abs, relu or max, with the condition for each of its values."""
    atom = min((a for a in parts(goal) if a.op in PIECES), key=lambda a: a.size)
    first, other = branches(atom)
    return atom, [(literal("ge", first - other), first), (literal("ge", other - first), other)]


def _in_piece(scope: Scope, goal: Term, atom: Term, test: Term, value: Poly, effort: int) -> bool:
    rewriting = Rewriting(scope, side(goal))
    return rewriting.put(atom, value, test, scope.axiom(f"{atom.op}.cases", *atom.args)) and rewriting.proves(
        goal, effort
    )


def on_piece(scope: Scope, goal: Term, effort: int, for_test: int | None = None) -> bool:
    """Where only one piece applies."""
    atom, cases = pieces(goal)
    return any(
        scope.prove(test, effort if for_test is None else for_test)
        and _in_piece(scope, goal, atom, test, value, effort)
        for test, value in cases
    )


def on_both_pieces(scope: Scope, goal: Term, effort: int, by_cases: bool = False) -> bool:
    """A piece is proved without its condition, if it seems to need none."""
    atom, cases = pieces(goal)
    cases[0] = negate(cases[1][0]), cases[0][1]
    claims = [literal(goal.op, at(side(goal), atom, value)) for _, value in cases]
    if not (by_cases or plausible(scope, *claims)):
        return False
    if not all(scope.prove(claim, effort) or by_cases for claim in claims if plausible(scope, claim)):
        return False
    return all(
        _in_piece(scope.assuming(test), goal, atom, test, value, effort) for test, value in cases
    ) and scope.follows(goal, *(scope.assuming(test).discharge(goal) for test, _ in cases))


def by_pieces(scope: Scope, goal: Term, effort: int) -> bool:
    if not has_pieces(goal):
        return False
    return on_piece(scope, goal, effort) or on_both_pieces(scope, goal, effort, by_cases=True)


def on_zero_base(scope: Scope, goal: Term, effort: int) -> bool:
    """A power has no logarithm where its base is 0, so that case is taken apart."""
    for atom in parts(goal):
        if atom.op == "pow" and not root_degree(atom):
            base = decode(atom.args[0])
            cases, weak = [literal("eq", base), literal("gt", base)], literal("ge", base)
            if not any(scope.prove(case, 1) for case in cases) and scope.prove(weak, 1):
                return scope.by_cases(goal, cases, effort, weak)
    return False


def _sides(poly: Poly) -> Iterator[tuple[Poly, Poly, int]]:
    """Ways to read it as large - small, with the power that removes a root from one of them."""
    for root in sorted((a for a in poly.atoms if root_degree(a) and a.free), key=lambda a: -a.size):
        rest, *higher = coefficients(poly, root)
        if (
            rest.terms
            and len(higher) < (root_degree(root) or 2)
            and sum(bool(row.terms) for row in higher) == 1
        ):
            yield from (
                (a, -b, root_degree(root) or 2) for a, b in ((poly - rest, rest), (rest, poly - rest))
            )


def by_powering(scope: Scope, goal: Term, effort: int) -> bool:
    """large ≥ small follows from largeⁿ ≥ smallⁿ and large ≥ 0."""
    for large, small, n in _sides(side(goal)):
        if n > 4 or len(side(goal).terms) ** n > 2000:
            continue
        sign, powers = Signed("ge", large), literal(goal.op, large**n - small**n)
        if not plausible(scope, sign.fact, powers):
            continue
        if not (scope.prove(sign.fact, effort) and scope.prove(powers, effort)):
            return False
        denied, op = scope.assuming(negate(goal)), OPPOSITE[goal.op]
        gap, above = Signed(op, -side(goal)), Signed(op, small)
        denied.follows(above.fact, negate(goal), sign.fact)
        steps = [Product((gap.factor, *[above.factor] * k, *[sign.factor] * (n - 1 - k))) for k in range(n)]
        return scope.by_contradiction(goal, steps, powers)
    return False


def by_powering_once(scope: Scope, goal: Term, effort: int) -> bool:
    """Where that removes every root, before the logarithms under them are taken apart."""
    products = {
        tuple(f for f in monomial if root_degree(f[0]) and f[0].free) for monomial in side(goal).terms
    }
    return len(products) == 2 and by_powering(scope, goal, effort)


def by_nlsat(scope: Scope, goal: Term, effort: int) -> bool:
    facts = [f for f in scope.facts() if f.op in LITERALS and is_algebraic(f)]
    if goal is not FALSE and (not is_algebraic(goal) or len(side(goal).terms) > 40):
        return False
    reach = goal.free.union(*(f.free for f in facts if f.free & goal.free))
    for allowed in dict.fromkeys([goal.free, reach]):
        chosen = [f for f in facts if f.free <= allowed]
        atoms = list(dict.fromkeys(a for f in (goal, *chosen) for a in parts(f)))
        if len(atoms) <= MAX_UNKNOWNS:
            axioms = [
                part for a in atoms if a.op != "var" for f in describe(scope, a) for part in conjuncts(f)
            ]
            scope.session.spend(30)
            if by_solver(scope, goal, [*chosen, *axioms], SOLVER_EFFORT):
                return True
    return False

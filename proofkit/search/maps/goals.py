"""Which goals the instances at points are for, and the forms in which these are handed to them."""

from __future__ import annotations

from functools import cache

from flint import fmpq

from ...kernel.certificate import Product
from ...kernel.logic import LITERALS, literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import Monomial, Poly
from ...terms.kinds.row import FUNCTION
from ...terms.term import FALSE, Term, conjuncts, node, substitute, subterms
from ..algebra import ENTRIES, atoms, factors, is_range, kinds_in, literals, owner
from ..arithmetic.equations import branch_test, simplify
from ..arithmetic.ground import by_nlsat
from ..arithmetic.roots import by_sides
from ..arithmetic.saturate import notice, reads
from ..arithmetic.signs import Signed, is_guessing, monomial_sign
from ..logic.unfold import unfolded
from ..scope import Scope
from ..sums.cauchy import root_factors
from ..sums.induction import recurrent_in
from ..sums.links import subtract
from ..sums.sums import INDEX
from .congruence import whole_value
from .engine import BASIC, RICH, by_cases, by_levels, by_vanishing, gathered
from .forms import is_plain, takes_reals
from .inequalities import doubtful_gaps
from .norms import is_length, meaning, sized
from .qualities import recognise_smoothness, tested
from .sight import NOT_POINTWISE
from .vectors import equations_in, opened, total, vanishing

NEAR_THE_TOP = 4  # scopes; deeper, most subgoals are guesses
MAX_PIECES = 3
MAX_NUMBERS = 14  # facts that are handed to arithmetic


@cache
def _has_subject(formula: Term) -> bool:
    if "sup" in kinds_in(formula) or any(v.type == FUNCTION and takes_reals(v) for v in formula.free):
        return True
    norms = [part for part in atoms(formula) if sized(part)]
    if len(norms) > 1 and any(norm.op == "maximum" for norm in norms):
        return True
    return any(_is_optimality(part) or _is_update(part) for part in conjuncts(formula))


def _is_optimality(fact: Term) -> bool:
    """Whether it compares a term at every point with the same term at one, as `argmin` does."""
    if fact.op != "forall" or fact.args[0].data.integer:
        return False
    u = fact.args[0]
    if not u.data.shape and fact.args[1].op != "ge":
        return False
    alike = [v for v in fact.free if v.data[1:3] == u.data[1:3]]
    bounds = (part for part in literals(fact.args[1]) if part.op == "ge" and u in part.free)
    return any(not polynomial(substitute(bound.args[0], {u: v})).terms for bound in bounds for v in alike)


def _is_update(fact: Term) -> bool:
    """Whether it gives one vector as a combination of several, perhaps at every step."""
    equations = (zero for part in subterms(fact) for _, zero in equations_in(part))
    return any(
        len(zero.terms) > 2 and all(a.op in ENTRIES for a in zero.atoms if INDEX in a.free)
        for zero in equations
    )


def applies(scope: Scope, goal: Term, effort: int) -> bool:
    """Whether there is a function, an update of a vector, a minimiser, or a triangle."""
    is_pointwise = kinds_in(goal).isdisjoint(NOT_POINTWISE) and all(a.op != "indicator" for a in atoms(goal))
    is_meant = is_pointwise and not is_guessing(scope) and tested(goal) is None
    is_triangle = sum(map(is_length, atoms(goal))) > 2 and goal.op == "ge"
    formulas = (goal, *(outer.given for outer in scope.chain))
    return is_meant and (
        is_triangle or "sup" in kinds_in(scope.session.claim) or any(map(_has_subject, formulas))
    )


def _is_entry(atom: Term) -> bool:
    found = whole_value(atom) if atom.op in ("apply", "grad") else None
    return found is not None and found[0] is not None


def is_about_vectors(scope: Scope, goal: Term, effort: int) -> bool:
    return not all(is_plain(a) or _is_entry(a) for a in atoms(goal)) and applies(scope, goal, effort)


def compares_maxima(scope: Scope, goal: Term, effort: int) -> bool:
    return sum(atom.op == "maximum" for atom in atoms(goal)) > 1 and applies(scope, goal, effort)


def is_near_the_top(scope: Scope, goal: Term, effort: int) -> bool:
    return len(scope.chain) < NEAR_THE_TOP and applies(scope, goal, effort)


def is_about_steps(scope: Scope, goal: Term, effort: int) -> bool:
    """It is about vectors, or sums the members of a sequence or neighbouring rows."""
    is_summed = {"sum", "apply"} <= kinds_in(goal) and kinds_in(goal).isdisjoint(NOT_POINTWISE)
    is_summed |= any(axis == 0 and (name, 1) in dict(reads(goal)) for name, axis in recurrent_in(goal))
    is_meant = is_summed and len(scope.chain) < NEAR_THE_TOP and not is_guessing(scope)
    return is_meant or is_about_vectors(scope, goal, effort)


def has_entries(scope: Scope, goal: Term, effort: int) -> bool:
    return any(map(_is_entry, atoms(goal))) and applies(scope, goal, effort)


def is_about_entries(scope: Scope, goal: Term, effort: int) -> bool:
    return len(scope.chain) < NEAR_THE_TOP and has_entries(scope, goal, effort)


def is_about_numbers(scope: Scope, goal: Term, effort: int) -> bool:
    return all(map(is_plain, atoms(goal))) and not is_range(goal) and is_near_the_top(scope, goal, effort)


def with_equations(scope: Scope, goal: Term, effort: int) -> bool:
    """Not a proof: offers the equations between vectors, for a goal about their entries."""
    gathered(scope, [goal], RICH)
    notice(scope, goal)
    return False


def _by_squaring(scope: Scope, goal: Term, effort: int) -> bool:
    """Between lengths, compare the squares."""
    poly = side(goal)
    degrees = {sum(power for atom, power in m if is_length(atom)) for m in poly.terms}
    if goal.op not in ("ge", "gt") or max(degrees) != 1:
        return False
    signs = {m: monomial_sign(scope, m) for m in poly.terms}
    if not all(signs[m] for m in poly.terms if any(is_length(atom) for atom, _ in m)):
        return False
    large = Poly({m: c for m, c in poly.terms.items() if (sign := signs[m]) and sign.direction * c > 0})
    small = large - poly
    if (
        not large.terms
        or any(atom.op == "sum" for atom in small.atoms)
        or not scope.prove(literal("ge", large), 0)
    ):
        return False
    if not all(meaning(scope, atom) for atom in poly.atoms if is_length(atom)):
        return False
    squares = large * large - small * small
    plain = simplify(scope, squares)
    return (
        by_levels(scope, simpler := literal(goal.op, plain.poly), effort)
        and scope.follows(literal(goal.op, squares), simpler, *plain.evidence)
        and by_sides(scope, goal, large, small, 0)
    )


def _by_roots(scope: Scope, goal: Term, effort: int) -> bool:
    """A bound on the square of a change in value is one on the change, up and down."""
    parts = opened(side(goal))
    change = root_factors(-parts[None]) if goal.op == "ge" and len(parts) == 2 else None
    if not change or not any(atom.op == "apply" and not is_plain(atom) for atom in parts[None].atoms):
        return False
    constant, own = factors((side(goal) - parts[None]).term)
    plain = [(part, power) for part, power in own if all(map(is_plain, part.atoms))]
    scale = root_factors(Poly.product(part**power for part, power in plain))
    radicand = Poly.product(part**power for part, power in own if (part, power) not in plain).scaled(constant)
    length, rise = polynomial(node("sqrt", radicand.term)), Poly.product(change)
    if scale is None or not is_length(length.term) or not meaning(scope, length.term):
        return False
    both = [Signed("ge", Poly.product(scale) * length + way) for way in (rise, -rise)]
    if not all(by_combining(scope, bound.fact, effort) for bound in both):
        return False
    product = scope.derive(Product(tuple(bound.factor for bound in both)))
    return scope.follows(goal, product, *simplify(scope, side(product)).evidence)


def _pieces(scope: Scope, goal: Term) -> list[Term]:
    facts = (goal, *gathered(scope, [goal], BASIC)[0].facts)
    found = (a for fact in facts for a in atoms(fact) if a.op in ("abs", "relu", "max") and not is_plain(a))
    return [branch_test(atom) for atom in dict.fromkeys(found)][:MAX_PIECES]


def by_combining(scope: Scope, goal: Term, effort: int) -> bool:
    if goal.op == "ne":
        return False
    recognise_smoothness(scope.chain[-1])
    if goal is not FALSE and (_by_squaring(scope, goal, effort) or _by_roots(scope, goal, effort)):
        return True
    return (
        by_levels(scope, goal, effort)
        or any(by_vanishing(scope, goal, gap, effort) for gap in doubtful_gaps(scope))
        or any(by_cases(scope, goal, test, 1) for test in _pieces(scope, goal))
    )


def by_values(scope: Scope, goal: Term, effort: int) -> bool:
    """Put in the values of functions that are defined by a formula."""
    defined = {fact: None for fact in scope.facts() if fact.op == "forall" and not fact.args[0].data.integer}
    equations = (part for fact in defined for part in subterms(fact) if part.op == "eq")
    names = {owner(atom) for part in equations for atom in side(part).atoms if atom.op == "apply"}
    if names.isdisjoint(owner(part) for part in subterms(goal) if part.op == "apply"):
        return False
    return unfolded(scope, side(goal)).proves(goal, effort)


def by_one_instance(scope: Scope, goal: Term, effort: int) -> bool:
    """Take away an instance that has just the goal's values of functions, and leave the rest to others."""

    def values(poly: Poly) -> dict[Monomial, fmpq]:
        return {m: c for m, c in poly.terms.items() if any(a.op == "apply" and not is_plain(a) for a, _ in m)}

    if goal.op != "ge" or not (own := values(side(goal))) or "sum" not in kinds_in(goal):
        return False
    pivot, rows = next(iter(own)), gathered(scope, [goal], BASIC)[1]
    for link in [
        row.link for row in rows if row.link and row.is_signed and values(row.poly).keys() == own.keys()
    ]:
        ratio = own[pivot] / side(link.fact).terms[pivot]
        is_match = ratio > 0 and not values(side(goal) - side(link.fact).scaled(ratio))
        if is_match and subtract(scope, goal, link, pivot, effort):
            return True
    return False


def by_arithmetic(scope: Scope, goal: Term, effort: int) -> bool:
    """Where the weights would depend on the values themselves, leave the simplest instances to a solver."""
    sight, rows = gathered(scope, [goal], RICH if is_about_numbers(scope, goal, effort) else BASIC)

    def reduced(fact: Term) -> tuple[Term, list[Term]]:
        poly, evidence = side(fact), list[Term]()
        for space, body in opened(poly).items():
            change = body - sight.equations.reduced(space, body)
            if change.terms and (zero := sight.equations.zero_total(space, change)) is not None:
                poly, evidence = poly - total(space, change), [*evidence, zero]
        return literal(fact.op, poly), evidence

    simpler, evidence = reduced(goal)
    links = [row.link for row in rows if row.link and not all(map(is_plain, row.poly.atoms))]
    links.sort(key=lambda link: len(set(atoms(link.fact)) - {*atoms(goal), *atoms(simpler)}))
    facts = []
    for link in (link for link in links[:MAX_NUMBERS] if link.prove() is not None):
        fact, reasons = reduced(link.fact)
        facts += [fact] * (fact.op in LITERALS and scope.follows(fact, link.fact, *reasons))
    inner = scope.assuming(*facts)
    notice(inner, simpler, functions=True)
    is_proved = inner.prove(simpler, 0) or (simpler.op in LITERALS and by_nlsat(inner, simpler, effort))
    return is_proved and scope.follows(goal, inner.discharge(simpler), *facts, *evidence)


def by_distance(scope: Scope, goal: Term, effort: int) -> bool:
    """Two vectors are equal by the equations, or because the distance between them is at most 0."""
    for limits, zero in equations_in(goal)[:1]:
        sight, _ = gathered(scope, [goal], RICH)
        fact = sight.equations.zero(limits, zero)
        if fact is None and by_combining(scope, literal("ge", -total(limits, zero * zero)), effort):
            fact = vanishing(scope, limits, zero)
        return fact is goal
    return False

"""Rewrites a goal by the hypotheses that define its terms, under sums too."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from ...kernel.logic import LITERALS, literal, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import Poly
from ...terms.term import TRUE, ZERO, Term, conjuncts, in_range, node, substitute, subterms
from ..algebra import ENTRIES, coefficients, deep_atoms, owner, within
from ..arithmetic.equations import Rewriting, simplify
from ..arithmetic.roots import squared_fact
from ..arithmetic.saturate import CLEARED_FROM, notice, reads
from ..notes import Note
from ..scope import Scope
from ..sums.links import as_numbers
from ..sums.sums import INDEX, openings

MAX_STEPS = 16
MAX_DEPTH = 5  # arbitrary indices; a definition may bring in a sum that it applies to again
MAX_FACTS = 6  # that are unfolded beside a goal

_VALUES: Note[dict[Term, tuple[Poly, Term] | None]] = Note(dict)  # of atoms, each with its equation


def _rank(atom: Term) -> int:
    """An equation defines its lone atom of the lowest rank."""
    if atom.op == "var":
        return 3 if atom.data.integer else 1
    return 0 if atom.op in ENTRIES else 2 if atom.op == "sum" else 4


def _definition(scope: Scope, atom: Term) -> tuple[Poly, Term] | None:
    equations = (f for f in scope.literals_with(((atom, 1),)) if f.op == "eq")
    for equation in sorted(equations, key=lambda f: f.size):
        poly, stated = side(equation), side(CLEARED_FROM.of(scope.session).get(equation, equation))
        if stated.term is not poly.term and any(
            a.op in ENTRIES and _solvable(stated, a) for a in stated.atoms
        ):
            continue  # x = y - g/L defines x; cleared, it would define g too, and unfolding would go round
        lone = [a for a in poly.atoms if _solvable(poly, a)]
        if lone and min(lone, key=lambda a: (_rank(a), -a.size)) is atom and _rank(atom) < 4:
            constant, slope = coefficients(poly, atom)
            if atom.op != "sum" or constant.term.height < atom.height:
                return constant.scaled(-1 / slope.offset), equation
    return None


def _solvable(poly: Poly, atom: Term) -> bool:
    parts = coefficients(poly, atom)
    return len(parts) == 2 and parts[1].is_constant and atom not in subterms(parts[0].term)


def _under_sum(scope: Scope, atom: Term, arrays: set[str]) -> tuple[Poly, Term] | None:
    """A new value for a sum, from rewriting its term at an arbitrary index."""
    depth = sum(outer.variable is not None for outer in scope.chain)
    if depth > MAX_DEPTH or arrays.isdisjoint(slot[0] for slot, _ in reads(atom)):
        return None
    arbitrary = scope.arbitrary(INDEX)
    index = arbitrary.variable
    assert index is not None
    for limits, opened in openings(atom):
        inside = arbitrary.assuming(normal(in_range(index, *limits)))
        body = polynomial(substitute(opened.term, {INDEX: index}))
        rewriting = unfolded(inside, body)
        change = body - rewriting.poly
        if not change.terms or not inside.follows(equation := literal("eq", change), *rewriting.evidence):
            continue
        inside.discharge(equation)
        total = node("sum", index, *limits, TRUE, change.term)
        each = normal(node("all", index, *limits, TRUE, node("eq", change.term, ZERO)))
        result = literal("eq", polynomial(total))
        if scope.prove(each, 0) and scope.follows(result, each, scope.axiom("sum_zero", total)):
            return Poly.atom(atom) - polynomial(total), result
    return None


def unfolded(scope: Scope, poly: Poly) -> Rewriting:
    rewriting = Rewriting(scope, poly)
    quantified = [f for f in scope.facts() if f.op == "forall"]
    arrays = {
        slot[0] for f in quantified for part in subterms(f) if part.op == "eq" for slot, _ in reads(part)
    }
    values = _VALUES.of(scope)
    done: set[Term] = set()

    def step() -> bool:
        notice(scope, node("ge", rewriting.poly.term, ZERO), functions=True)
        simpler = simplify(scope, rewriting.poly)
        rewriting.poly, rewriting.evidence = simpler.poly, rewriting.evidence + simpler.evidence
        for atom in (inner for outer in rewriting.poly.atoms for inner in within(outer)):
            if atom not in done:
                done.add(atom)
                if atom not in values:
                    values[atom] = _definition(scope, atom) or _under_sum(scope, atom, arrays)
                if (found := values[atom]) and rewriting.put(atom, *found):
                    if found[0].term.size <= atom.size:  # a step that cannot loop may recur
                        done.discard(atom)
                    return True
        return False

    for _ in range(MAX_STEPS):
        if not step():
            break
    return rewriting


@cache
def _defines(fact: Term) -> tuple[str, frozenset[str]] | None:
    """The array whose entries a quantified equation gives as sums, and the arrays in those sums."""
    while fact.op in ("forall", "or"):
        fact = max(fact.args, key=lambda part: part.size)
    lone = (
        [a for a in side(fact).atoms if a.op in ENTRIES and _solvable(side(fact), a)]
        if fact.op == "eq"
        else []
    )
    if len(lone) != 1 or not fact.height:
        return None
    name = owner(lone[0])
    return name, _arrays(fact) - {name}


@cache
def _arrays(formula: Term) -> frozenset[str]:
    return frozenset(slot[0] for slot, _ in reads(formula))


def defining_arrays(facts: Iterable[Term], goal: Term) -> frozenset[str]:
    """The arrays in a definition that the goal needs: it has most of them, and no other fact links them."""
    stated = {fact: _defines(fact) if fact.op == "forall" else None for fact in facts}
    found = [definition for definition in stated.values() if definition]
    others = [_arrays(fact) for fact, definition in stated.items() if not definition]
    own, linked = _arrays(goal), frozenset[str]()
    for name, arrays in found * 2:
        shared = arrays & (own | linked)
        is_needed = name in own | linked and 2 * len(shared) > len(arrays)
        if is_needed and (linked or not any(shared | {name} <= other for other in others)):
            linked |= arrays
    return linked


def by_plain_unfolding(scope: Scope, goal: Term, effort: int) -> bool:
    """The goal sets an array against those that define it, so nothing but the definition can link them."""
    given = conjuncts(scope.chain[-1].given)
    return bool(defining_arrays(given, goal)) and unfolded(scope, side(goal)).proves(goal, effort)


def _facts_about_sums(scope: Scope, goal: Term) -> list[Term]:
    """The inequalities with sums that bound an entry or a sum of the goal."""
    own = {atom for atom in deep_atoms(goal) if atom.op in (*ENTRIES, "sum")}
    stated = (f for f in scope.facts() if f.op in ("ge", "gt") and f.height and len(side(f).terms) > 1)
    return [fact for fact in stated if not own.isdisjoint(deep_atoms(fact))][:MAX_FACTS]


def by_unfolding_facts(scope: Scope, goal: Term, effort: int) -> bool:
    """Put the goal and the facts about it in the same terms, with no roots around their sums."""
    facts, changed = [], False
    for fact in _facts_about_sums(scope, goal) if goal.op in ("ge", "gt") else ():
        plain = squared_fact(scope, fact)
        rewriting = unfolded(scope, side(plain))
        result = literal(plain.op, rewriting.poly)
        if result.op in LITERALS and scope.follows(result, plain, *rewriting.evidence):
            facts.append(result)
            changed = changed or result is not fact
    if not changed:
        return False
    rewriting = unfolded(scope, side(goal))
    simpler = literal(goal.op, rewriting.poly)
    return as_numbers(scope, simpler, facts, effort) and scope.follows(goal, simpler, *rewriting.evidence)


def by_unfolding(scope: Scope, goal: Term, effort: int) -> bool:
    return unfolded(scope, side(goal)).proves(goal, effort if goal.op == "eq" else effort - 1)

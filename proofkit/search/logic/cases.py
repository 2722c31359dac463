"""Case splits: on the pieces of the goal, on a clause, and on the first value of an integer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.normal import normal
from ...kernel.poly import Poly, decode, is_integer
from ...terms.kinds.functions import FUNCTIONS
from ...terms.term import FALSE, TRUE, Term, conjunction, conjuncts, node, subterms
from ..algebra import ENTRIES, atoms, closed_parts, deep_atoms, is_range
from ..arithmetic.equations import branch_test
from ..arithmetic.ground import by_linear, neighbourhoods
from ..arithmetic.saturate import reads
from ..arithmetic.signs import quickly, sign
from ..scope import Exhausted, Scope
from ..sums.links import has_loose_sum, sums_in
from ..sums.sums import INDEX, openings

MAX_CONDITIONS = 7  # no deeper in a proof than this


def _for_good(scope: Scope, goal: Term, options: Sequence[Term], effort: int) -> bool:
    if scope.by_cases(goal, options, effort) or (
        not has_loose_sum(scope, goal) and by_linear(scope, goal, effort)
    ):
        return True
    raise Exhausted


def _open(scope: Scope, test: Term) -> bool:
    return not quickly(scope, test) and not quickly(scope, negate(test))


def on_indicator(scope: Scope, goal: Term, effort: int) -> bool:
    tests = [part.args[0] for part in closed_parts(goal) if part.op == "indicator"]
    tests.sort(key=lambda test: not (test.op == "eq" and is_range(test)))
    test = next((test for test in tests if _open(scope, test)), None)
    return test is not None and _for_good(scope, goal, [test, negate(test)], effort)


def on_same_index(scope: Scope, goal: Term, effort: int) -> bool:
    """Take the diagonal apart, if a fact about one of the goal's atoms holds only off it."""
    wanted = {atom for atom in deep_atoms(goal) if atom.op != "var"}
    for clause in scope.facts():
        if clause.op == "or" and len(clause.args) == 2:
            test, rest = sorted(clause.args, key=is_range, reverse=True)
            is_diagonal = test.op in ("eq", "ne") and is_range(test) and not is_range(rest)
            is_diagonal = is_diagonal and (len(test.free) > 1 or any(v.data.serial for v in test.free))
            if is_diagonal and not wanted.isdisjoint(deep_atoms(rest)) and _open(scope, test):
                return _for_good(scope, goal, [negate(test), test], effort)
    return False


def _is_plain(scope: Scope, goal: Term) -> bool:
    """Whether it follows from the signs of its sums."""
    for total in sums_in([goal]):
        if found := sign(scope, Poly.atom(total)):
            scope.offer(found.fact)
    return scope.prove(goal, 0)


def on_easy_case(scope: Scope, goal: Term, effort: int) -> bool:
    """A fact has a condition on the goal's own sums, and where that fails the goal is plain."""
    own = set(atoms(goal))
    for clause in (fact for fact in scope.facts() if fact.op == "or" and goal.op in ("ge", "gt")):
        is_axiom = any(atom.op in FUNCTIONS or atom.op == "inv" for atom in atoms(clause))
        for option in () if is_axiom else clause.args:
            if option.op not in ("ge", "gt") or not option.height or not own.issuperset(atoms(option)):
                continue
            lead, coefficient = side(option).ordered[0]
            weight = side(goal).terms.get(lead, 0) / coefficient
            rest = literal(goal.op, side(goal) - side(option).scaled(weight))
            is_gone = set(atoms(rest)).isdisjoint(atom for atom in atoms(option) if atom.op != "var")
            if weight > 0 and is_gone and _open(scope, option) and _is_plain(scope, rest):
                return scope.assuming(option).follows(goal, option, rest) and _for_good(
                    scope, goal, [option, negate(option)], effort
                )
    return False


def on_piece(scope: Scope, goal: Term, effort: int) -> bool:
    pieces = [branch_test(a) for a in reversed(deep_atoms(goal)) if a.op in ("abs", "relu", "max")]
    tests = [test for test in pieces if _open(scope, test)]
    return bool(tests) and scope.by_cases(goal, [tests[0], negate(tests[0])], effort - (len(tests) > 3))


def on_piece_with_sum(scope: Scope, goal: Term, effort: int) -> bool:
    """A sum inside abs, relu or max has to come out before its terms can be compared."""
    for atom in atoms(goal):
        is_product = atom.height and atom.args[0].op == "prod"  # induction needs it whole
        if (
            atom.op in ("abs", "relu", "max")
            and atom.height
            and not is_product
            and _open(scope, test := branch_test(atom))
        ):
            return _for_good(scope, goal, [test, negate(test)], effort)
    return False


def on_empty_range(scope: Scope, goal: Term, effort: int) -> bool:
    """Closed forms and induction need to know that a range does not run backwards."""
    for total in sums_in([goal]):
        test = literal("ge", decode(total.args[2]) - decode(total.args[1]))
        if not reads(total) and _open(scope, test):
            return scope.by_cases(goal, [negate(test), test], effort)
    return False


def on_member(scope: Scope, goal: Term, effort: int) -> bool:
    """To show that a set has at most one member, take one if there is any."""
    poly = side(goal)
    if goal.op != "ge" or poly.offset != 1 or len(poly.terms) != 2 or len(poly.atoms) != 1:
        return False
    for limits, body in openings(poly.atoms[0])[:1]:
        if all(atom.op == "indicator" for atom in body.atoms) and body.atoms:
            tests = conjunction(atom.args[0] for atom in body.atoms)
            some = normal(node("any", INDEX, *limits, TRUE, tests))
            return _open(scope, some) and scope.by_cases(goal, [negate(some), some], effort)
    return False


def on_zero_exponent(scope: Scope, goal: Term, effort: int) -> bool:
    """A whole power of a sum is convex from the first on."""
    for power in (a for a in atoms(goal) if a.op == "pow" and a.args[0].height and is_integer(a.args[1])):
        exponent = decode(power.args[1])
        weak, zero = literal("ge", exponent), literal("eq", exponent)
        if exponent.term.op == "var" and quickly(scope, weak) and _open(scope, zero):
            return scope.by_cases(goal, [zero, literal("gt", exponent)], effort, weak)
    return False


def on_sign_of_ratio(scope: Scope, goal: Term, effort: int) -> bool:
    """The terms of a sum of powers either keep their sign, or alternate."""
    for total in (atom for atom in side(goal).atoms if atom.op == "sum" and not reads(atom)):
        for power in (part for part in subterms(total.args[4]) if part.op == "pow"):
            if total.args[0] in power.args[1].free and power.args[0].free <= total.free:
                cases = [keeps := literal("ge", decode(power.args[0])), negate(keeps)]
                if scope.models and not any(scope.plausible(case, thoroughly=True) for case in cases):
                    return scope.by_cases(goal, cases, effort)
    return False


def on_condition(scope: Scope, goal: Term, effort: int) -> bool:
    """Split on a condition under which one of the given facts says something about the goal."""
    wanted = {a for a in deep_atoms(goal) if a.op != "var"} or set(deep_atoms(goal))
    given = conjuncts(scope.chain[-1].given)
    votes: Counter[Term] = Counter()
    for clause in (f for f in given if f.op == "or" and not any(map(scope.knows, f.args))):
        *conditions, conclusion = sorted(clause.args, key=lambda option: option.size)
        if goal is FALSE or conclusion.op not in LITERALS or not wanted.isdisjoint(deep_atoms(conclusion)):
            votes.update(c for c in conditions if c.op in LITERALS and _open(scope, c))
    for test, _ in votes.most_common(1) if len(scope.chain) < MAX_CONDITIONS else ():
        return scope.by_cases(goal, [negate(test), test], effort)
    return False


def on_clause(scope: Scope, goal: Term, effort: int) -> bool:
    _, near, _ = neighbourhoods(scope, goal)
    quantified = [
        f for f in scope.facts() if f.op == "or" and any(o.op in ("forall", "exists") for o in f.args)
    ]
    clauses = [f for f in dict.fromkeys([*near, *quantified]) if f.op == "or" and len(f.args) <= 3]
    clauses = [f for f in clauses if not any(is_range(o) and o.op == "ge" for o in f.args)]
    clauses.sort(key=lambda f: scope.session.generations.get(f, 0))
    return any(scope.by_cases(goal, clause.args, effort - 1, clause) for clause in clauses[: effort - 1])


def _on_least_value(scope: Scope, goal: Term, effort: int, most_values: int | None) -> bool:
    """Take apart the least value of an integer that stands inside a function or bounds a sum."""
    inside = frozenset().union(*(a.free for a in deep_atoms(goal) if a.op not in ("var", "inv", *ENTRIES)))
    for variable in sorted(v for v in inside if v.data.integer and not v.data.shape):
        lead = ((variable, 1),)
        bounds = [
            side(f) for f in scope.literals_with(lead) if f.op == "ge" and side(f).terms.keys() <= {lead, ()}
        ]
        lowest = max((-b.offset for b in bounds if b.terms[lead] > 0), default=None)
        highest = min((b.offset for b in bounds if b.terms[lead] < 0), default=None)
        if lowest is None or (most_values and (highest is None or highest - lowest >= most_values)):
            continue
        above = Poly.atom(variable) - Poly.constant(lowest)
        options, floor = [literal("eq", above), literal("gt", above)], literal("ge", above)
        if (
            not scope.knows(options[0])
            and quickly(scope, floor)
            and scope.by_cases(goal, options, effort, floor)
        ):
            return True
    return False


def on_equality(scope: Scope, goal: Term, effort: int) -> bool:
    """One variable is at least another, and is more if their being equal is absurd."""
    poly = side(goal) + Poly.constant(int(is_range(goal)))
    if len(poly.terms) != 2 or poly.offset or any(atom.op != "var" for atom in poly.atoms):
        return False
    weak, equal = literal("ge", poly), literal("eq", poly)
    if literal("gt", poly) is not goal or not quickly(scope, weak):
        return False
    case = scope.assuming(equal)
    return case.prove(FALSE, effort - 1) and scope.follows(goal, weak, case.discharge(FALSE))


def on_few_integers(scope: Scope, goal: Term, effort: int) -> bool:
    return _on_least_value(scope, goal, effort, 8 * effort)


def on_first_integer(scope: Scope, goal: Term, effort: int) -> bool:
    return _on_least_value(scope, goal, effort - 1, None)

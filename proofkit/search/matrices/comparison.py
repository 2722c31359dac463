"""Sets a goal against the facts on numbers and some inequalities, all in their simplest words.

nlsat works on variables that stand for the words. Only the formulas that it needs are then derived.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from ...kernel import solver
from ...kernel.certificate import Certificate, General
from ...kernel.logic import LITERALS, conjoin, disjoin, literal, negate, side
from ...kernel.poly import UNIT, Poly
from ...terms.term import FALSE, TRUE, Term, conjuncts
from ..algebra import atoms, deep_atoms, factors, literals, root_degree
from ..arithmetic.denominators import cleared_fact
from ..arithmetic.signs import sign
from .forms import Bound
from .ratios import NOUGHT, ONE, Ratio
from .results import concluded
from .rewriting import Relation, Use
from .selection import conflict
from .theory import Theory

MAX_FACTS, MAX_BOUNDS = 40, 100
SOLVER_EFFORT = 150_000  # times four for each further level of effort

_ALGEBRAIC = frozenset({"var", "sum", "inv", "pow", "abs", "opnorm", "lambda_max"})
_OF_ENTRIES = frozenset({"read", "inverse", "indicator"})


def _mapped(formula: Term, change: Callable[[Term], Term]) -> Term:
    if formula.op in ("and", "or"):
        return (conjoin if formula.op == "and" else disjoin)(_mapped(part, change) for part in formula.args)
    return change(formula) if formula.op in LITERALS else formula


def _repeats_a_root(fact: Term) -> bool:
    """A clause on roots says nothing new, unless it gives the power of one."""
    powers = [n for part in literals(fact) for m in side(part).terms for atom, n in m if root_degree(atom)]
    return fact.op == "or" and max(powers, default=0) == 1


class Comparison:
    def __init__(self, theory: Theory, goal: Term, effort: int) -> None:
        self.theory, self.numbers, self.goal, self.effort = theory, theory.numbers, goal, effort
        self.values = theory.values(effort + (goal is FALSE))
        self._denied = theory.scope.assuming(negate(goal))
        self._sources: dict[Term, Callable[[], Term]] = {}  # each makes known what its formula stands for
        self._tried: set[tuple[Term, ...]] = set()
        stated = [*conjuncts(negate(goal)), *self._facts_on_numbers()]
        self._stated = [self._source(_mapped(f, self._reduced), partial(self._restated, f)) for f in stated]
        self.target = self._simplest(goal)[0] if goal.op in LITERALS else NOUGHT
        seen = [atom for formula in (*self._stated, *self._unsolved()) for atom in atoms(formula)]
        self.in_sight = self.numbers.words.keys() & seen
        seen += (
            atom for f in stated for part in literals(f) for atom in self.numbers.of(side(part)).top.atoms
        )
        self.seeds = list(dict.fromkeys(self.numbers.words[a] for a in seen if a in self.numbers.words))

    def _facts_on_numbers(self) -> list[Term]:
        """Not those on functions that the goal lacks, nor on entries, unless the goal has some."""
        kinds = {atom.op for atom in deep_atoms(self.goal)}
        kinds |= _ALGEBRAIC | (_OF_ENTRIES if kinds & _OF_ENTRIES else set())
        spoken = {a for f in (self.goal, *(s.given for s in self.theory.scope.chain)) for a in deep_atoms(f)}

        def bears(fact: Term) -> bool:
            is_near = all(a.op in kinds and (a in spoken or not root_degree(a)) for a in deep_atoms(fact))
            is_quantified = any(part.op in ("forall", "exists") for part in (fact, *fact.args))
            return is_near and not is_quantified and not _repeats_a_root(fact)

        return [*filter(bears, self.theory.facts)][:MAX_FACTS]

    def _source(self, formula: Term, derive: Callable[[], Term]) -> Term:
        self._sources.setdefault(formula, derive)
        return formula

    def _simplest(self, fact: Term) -> tuple[Ratio, list[Use]]:
        return self.values.of(self.numbers.of(side(fact)))

    def _reduced(self, fact: Term) -> Term:
        return self._cleared(fact.op, self._simplest(fact)[0])

    def _cleared(self, op: str, ratio: Ratio) -> Term:
        if ratio.bottom is UNIT or op in ("eq", "ne"):
            return literal(op, ratio.top)
        constant, parts = factors(ratio.bottom.term)
        top = ratio.top.scaled(constant)
        for part in (part for part, power in parts if power % 2):
            known = sign(self.theory.scope, self.numbers.real(part), strict=True)
            top *= part if known is None else Poly.constant(known.direction)
        return literal(op, top)

    def _restated(self, fact: Term) -> Term:
        """A known fact in its simplest words, with no denominators."""
        evidence: list[Term] = []

        def restated(part: Term) -> Term:
            rest, uses = self._simplest(part)
            if (same := self.theory.equation(side(part) - self.numbers.quotient(rest), uses)) is None:
                return part
            evidence.append(same)
            simpler = literal(part.op, self.numbers.quotient(rest))
            if rest.bottom is not UNIT and simpler.op in LITERALS:
                case = self._denied.assuming(simpler)
                evidence.append(case.discharge(simpler := cleared_fact(case, simpler)))
            return simpler

        return concluded(self._denied, _mapped(fact, restated), fact, *evidence)

    def _unsolved(self) -> list[Term]:
        def derive(relation: Relation) -> Term:
            poly = self.numbers.quotient(relation.terms[""])
            found = self.theory.equation(poly, [Use(ONE, "", relation, "")])
            return TRUE if found is None else cleared_fact(self._denied, found) if found.op == "eq" else found

        return [
            self._source(literal("eq", r.terms[""].top), partial(derive, r)) for r in self.values.unsolved
        ]

    def settles(self, bounds: Sequence[Bound]) -> bool:
        """The first bounds are tried first."""
        offered = tuple(
            self._source(self._cleared("ge", b.slack), lambda b=b: self._restated(b.derive()))  # type: ignore[misc]
            for b in bounds[:MAX_BOUNDS]
        )
        if offered in self._tried:
            return False
        self._tried.add(offered)
        given = dict.fromkeys([*self._stated, *self._unsolved(), *(f for f in offered if f is FALSE)])
        optional = [f for f in dict.fromkeys(offered) if f.op in LITERALS]
        limit = SOLVER_EFFORT * 4 ** min(self.effort - 1, 2)
        needed = conflict(self.theory.scope, [f for f in given if f is not TRUE], optional, limit)
        return bool(needed) and self._concluded(tuple(needed))

    def _concluded(self, needed: tuple[Term, ...]) -> bool:
        denied, together = self._denied, conjoin(needed)
        if together is not FALSE and not solver.unsatisfiable(needed):
            return False
        facts = [self._sources[formula]() for formula in needed]
        if together is not FALSE:
            variables = sorted(together.free.intersection(self.numbers.words))
            values = tuple((v, self.numbers.real(Poly.atom(v)).term) for v in variables)
            facts.append(denied.derive(General(negate(together), Certificate((), needed, True), values)))
        return denied.follows(FALSE, *facts) and self.theory.scope.follows(self.goal, denied.discharge(FALSE))

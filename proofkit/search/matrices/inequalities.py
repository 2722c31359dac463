"""Proves a goal from the inequalities that forms give. z3 picks some, and only those are derived."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from ...kernel.logic import LITERALS, conjoin, disjoin, literal, negate, side
from ...kernel.poly import UNIT, Poly
from ...terms.term import FALSE, TRUE, Term, conjuncts
from ..algebra import atoms, deep_atoms, literals
from ..arithmetic.denominators import cleared_fact
from ..arithmetic.ground import by_solver
from ..arithmetic.signs import sign
from ..scope import Scope
from .forms import Bound, Form, Gram, Vector, diagonal_forms, extended, halves, of_rank_one, stated_forms
from .letters import is_number
from .ratios import Ratio
from .results import concluded
from .rewriting import Relation, Use
from .selection import conflict
from .theory import Theory

MAX_FACTS, MAX_BOUNDS = 40, 120
SOLVER_EFFORT = 40_000  # times four for each further level of effort

Derive = Callable[[], Sequence[Term]]  # makes known the facts that a formula over words stands for


class Comparison:
    """One goal, against the facts of a theory and the forms among them."""

    def __init__(self, theory: Theory, goal: Term, effort: int) -> None:
        self.theory, self.numbers, self.goal, self.effort = theory, theory.numbers, goal, effort
        self.values = theory.values(effort)
        self.denied = theory.scope.assuming(negate(goal))
        self.sources: dict[Term, Derive] = {}
        stated = [*conjuncts(negate(goal)), *self._scalar_facts()]
        self.stated = [self._source(self._reduced(f), partial(self._restated, f)) for f in stated]
        written = (self.numbers.of(side(part)) for fact in stated for part in literals(fact))
        self.in_sight = self._words(atom for formula in self.stated for atom in atoms(formula))
        self.seeds = self.in_sight | self._words(atom for ratio in written for atom in ratio.top.atoms)

    def _words(self, found: Iterable[Term]) -> dict[Term, str]:
        return {atom: self.numbers.words[atom] for atom in found if atom in self.numbers.words}

    def _scalar_facts(self) -> list[Term]:
        """Not those on functions that the goal lacks, nor on entries, unless the goal has some."""
        own = {atom.op for atom in deep_atoms(self.goal)} | {"var", "sum", "inv", "pow", "abs"}
        own |= {"opnorm", "lambda_max"} | (
            {"inverse", "read", "indicator"} if own & {"inverse", "read"} else set()
        )
        plain = (f for f in self.theory.facts if not {"forall", "exists"} & {p.op for p in (f, *f.args)})
        return [f for f in plain if all(atom.op in own for atom in deep_atoms(f))][:MAX_FACTS]

    def _source(self, formula: Term, derive: Derive) -> Term:
        self.sources.setdefault(formula, derive)
        return formula

    def _cleared(self, op: str, ratio: Ratio) -> Term:
        if ratio.bottom is UNIT or op in ("eq", "ne"):
            return literal(op, ratio.top)
        known = sign(self.theory.scope, self.numbers.real(ratio.bottom), strict=True)
        return literal(op, ratio.top * (ratio.bottom if known is None else Poly.constant(known.direction)))

    def _reduced(self, formula: Term) -> Term:
        if formula.op in LITERALS:
            return self._cleared(formula.op, self.values.of(self.numbers.of(side(formula)))[0])
        if formula.op in ("and", "or"):
            return (conjoin if formula.op == "and" else disjoin)(map(self._reduced, formula.args))
        return formula

    def _restated(self, fact: Term) -> list[Term]:
        """A known fact in its simplest words. In a clause, z3 is left to deal with denominators."""
        evidence: list[Term] = []

        def simplest(formula: Term) -> Term:
            if formula.op in ("and", "or"):
                return (conjoin if formula.op == "and" else disjoin)(map(simplest, formula.args))
            if formula.op not in LITERALS:
                return formula
            rest, uses = self.values.of(self.numbers.of(side(formula)))
            equation = self.theory.equation(side(formula) - self.numbers.quotient(rest), uses)
            evidence.append(TRUE if equation is None else equation)
            return formula if equation is None else literal(formula.op, self.numbers.quotient(rest))

        simpler = concluded(self.denied, simplest(fact), fact, *evidence)
        if simpler.op in LITERALS:
            simpler = cleared_fact(self.denied, simpler)
        reciprocals = (atom for atom in atoms(simpler) if atom.op == "inv")
        return [simpler, *(f for atom in reciprocals for f in _reciprocal(self.denied, atom))]

    def _unsolved(self, relation: Relation) -> list[Term]:
        found = self.theory.equation(
            self.numbers.quotient(relation.terms[""]), [Use(Ratio(UNIT), "", relation, "")]
        )
        return [] if found is None or found.op != "eq" else [cleared_fact(self.denied, found)]

    def _bound(self, bound: Bound) -> Term:
        return self._source(self._cleared("ge", bound.slack), lambda: self._restated(bound.derive()))

    def _vectors(self, forms: Sequence[Form]) -> tuple[list[Vector], list[str]]:
        """The vectors to put into forms, and the matrices that are in play."""
        theory = self.theory
        others = [word for rule in (*theory.rules.rules.values(), *theory.rules.loose) for word in rule.terms]
        words = [*self.seeds.values(), *(word for form in forms for word in form.matrix), *others]
        spelt = "".join(word + self.numbers.flipped(word) for word in words)
        names = [n for n in dict.fromkeys(spelt) if self.numbers.rows(n) and self.numbers.columns(n)]
        vectors = [vector for word in self.seeds.values() for vector in halves(theory, word)]
        if not vectors or (self.goal is FALSE and not any(map(is_number, self.seeds.values()))):
            sides = dict.fromkeys(self.numbers.columns(name) for name in names)
            vectors += (Vector("", limits, limits) for limits in sides if limits)
            vectors = [*extended(theory, extended(theory, vectors, names), names)]
        vectors = [*dict.fromkeys(extended(theory, dict.fromkeys(vectors), names))]
        if len({vector.columns is None for vector in vectors}) == 2:
            vectors += of_rank_one(theory, vectors)
        return vectors, names

    def _strangers(self, ratio: Ratio) -> list[Term]:
        return [atom for atom in self._words(ratio.top.atoms) if atom not in self.in_sight]

    def _free(self, grams: Sequence[Gram]) -> set[Term]:
        """The words that nothing keeps from being huge."""
        signs: dict[Term, set[bool]] = defaultdict(set)
        for gram in grams:
            for value in gram.diagonal.values():
                for monomial, c in value.top.terms.items():
                    for atom, _ in monomial:
                        signs[atom].add(c > 0)
            for value in gram.pairs().values():
                for atom in value.top.atoms:
                    signs[atom] |= {True, False}
        return {atom for atom in self._words(signs) if atom not in self.in_sight and len(signs[atom]) == 1}

    def _bounds(self, grams: Sequence[Gram], longest: int) -> list[Bound]:
        """Those whose new words are no longer than this, and are not free to meet them."""
        for gram in grams:
            gram.keep(lambda v: all(len(self.numbers.words[a]) <= longest for a in self._strangers(v)), True)
        while free := self._free(grams):
            for gram in grams:
                gram.keep(lambda v, free=free: free.isdisjoint(v.top.atoms))
        signs = [bound for gram in grams for bound in gram.signs()]
        known = {atom for bound in signs for atom in self._strangers(bound.slack)}
        minors = [bound for gram in grams for bound in gram.minors()]
        counts = Counter(atom for bound in minors for atom in self._strangers(bound.entries[0]))
        known.update(atom for atom, count in counts.items() if count > 1 and longest)
        return [*signs, *(bound for bound in minors if known.issuperset(self._strangers(bound.slack)))]

    def _degenerate(self, grams: Sequence[Gram], bounds: Sequence[Bound]) -> list[Bound]:
        """However large a form is at one vector, where it is 0 at another it is 0 at the pair."""
        known = {atom for bound in bounds for atom in self._strangers(bound.slack)}
        found = []
        for gram in grams:
            gram.keep(lambda _: True, True)
            for bound in gram.minors():
                pair, *ends = (known.issuperset(self._strangers(entry)) for entry in bound.entries)
                found += [bound] * (pair and any(ends))
        return found

    def _selections(self) -> Iterator[list[Bound]]:
        """Growing sets of inequalities."""
        if not self.seeds and not self.theory.rules.rules:
            yield []
            return
        forms = list(stated_forms(self.theory, self.theory.facts))
        vectors, names = self._vectors(forms)
        forms += diagonal_forms(self.theory, vectors, names)
        grams = [Gram(self.theory, self.values, form, vectors) for form in forms]
        self.theory.scope.session.spend(sum(len(gram.diagonal) for gram in grams) // 2)
        longest = max(map(len, self.seeds.values()), default=0)
        yield self._bounds(grams, 0)
        yield (near := self._bounds(grams, longest + 1))
        if self.goal.op != "ge" or self.effort > 1:
            yield [*near, *self._degenerate(grams, near)]
        yield self._bounds(grams, longest + 2)

    def settles(self) -> bool:
        scope, limit = self.theory.scope, SOLVER_EFFORT * 4 ** min(self.effort - 1, 3)
        tried = set()
        for bounds in self._selections():
            bounds.sort(key=lambda b: (len(b.entries), len(self._strangers(b.slack)), len(b.slack.top.terms)))
            unsolved = (
                self._source(literal("eq", r.terms[""].top), partial(self._unsolved, r))
                for r in self.values.unsolved
            )
            offered = tuple(dict.fromkeys(map(self._bound, bounds[:MAX_BOUNDS])))
            given = [*self.stated, *unsolved, *(f for f in offered if f is FALSE)]
            if offered in tried:
                continue
            tried.add(offered)
            given = [formula for formula in dict.fromkeys(given) if formula is not TRUE]
            if needed := conflict(scope, given, [f for f in offered if f.op in LITERALS], limit):
                facts = [fact for formula in needed for fact in self.sources[formula]()]
                if by_solver(self.denied, FALSE, facts, 16 * limit):
                    return scope.follows(self.goal, self.denied.discharge(FALSE))
        return False


def _reciprocal(scope: Scope, atom: Term) -> Iterator[Term]:
    yield scope.axiom("inverse", *atom.args)
    if scope.knows(nonzero := literal("ne", Poly.atom(atom.args[0]))):
        yield nonzero

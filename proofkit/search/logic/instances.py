"""First-order reasoning that z3's models steer.

The facts are read as clauses, each monomial and each quantified formula being one unknown. While these
have a model, the lemmas that it overlooks are added: instances and witnesses for the quantified formulas
that it relies on, axioms, congruence, and the values of products. Each lemma carries its own proof.
"""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial, reduce
from itertools import product
from math import prod

from flint import fmpq

from ...kernel import linear, solver
from ...kernel.certificate import (
    Axiom,
    Certificate,
    Choose,
    Have,
    Instance,
    Product,
    Step,
    conclusion,
    has_sort,
)
from ...kernel.logic import LITERALS, disjoin, literal, negate, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import Monomial, Poly, decode, is_integer
from ...terms.kinds.functions import FUNCTIONS
from ...terms.kinds.row import NUMBER
from ...terms.term import (
    ARGUMENT,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    bare,
    conjuncts,
    make,
    node,
    substitute,
    subterms,
    var,
)
from ..algebra import ENTRIES, deep_atoms, is_closed, literals, quotient
from ..arithmetic.equations import HOLE
from ..arithmetic.functions import compare, describe
from ..arithmetic.ground import LINEAR_EFFORT, Linearised, refuted, shared_engine
from ..arithmetic.saturate import Slot, hint_shape, reads
from ..scope import Scope
from ..sums.sums import INDEX

MAX_EFFORT = 3
MAX_ROUNDS = 25  # for each level of effort, like the next
MAX_LEMMAS = 200
MAX_CLAUSES = 48  # that one disjunction is multiplied out to
MAX_VALUES = 12  # for one quantifier in one round

_NOTHING = fmpq(0)


@cache
def _clauses(formula: Term) -> tuple[Term, ...]:
    """What the formula says, as disjunctions, without those that are true by form."""
    if formula.op in ("and", "true"):
        return tuple(dict.fromkeys(c for part in formula.args for c in _clauses(part)))
    if formula.op != "or":
        return (formula,)
    plain = {negate(option) for option in formula.args}
    factors = [[c for c in _clauses(o) if plain.isdisjoint(_options(c))] for o in formula.args]
    if prod(map(len, factors)) > MAX_CLAUSES:
        return (formula,)
    joined = dict.fromkeys(map(disjoin, product(*factors)))
    return tuple(c for c in joined if not any(negate(option) in _options(c) for option in _options(c)))


def _options(clause: Term) -> tuple[Term, ...]:
    return clause.args if clause.op == "or" else (clause,)


@cache
def _places(term: Term) -> tuple[tuple[Slot, Term], ...]:
    """What stands as an index, as the end of a sum or as an exponent."""
    ends = ((("", 0), t.args[2]) for t in subterms(term) if t.op in ("sum", "prod"))
    exponents = ((("", 1), t.args[1]) for t in subterms(term) if t.op == "pow")
    return (*reads(term), *ends, *exponents)


@cache
def _patterns(quantified: Term) -> tuple[tuple[Slot, Poly], ...]:
    bound, body = quantified.args
    shifts = ((slot, decode(at) - Poly.atom(bound)) for slot, at in _places(body) if bound in at.free)
    return tuple((slot, shift) for slot, shift in shifts if is_closed(shift.term))


@cache
def _edges(quantified: Term) -> tuple[Term, ...]:
    """The values at which a guard of the formula stops excusing it."""
    bound, body = quantified.args
    guards = (side(negate(o)) for o in _options(body) if o.op in ("ge", "ne"))
    edges = (
        (Poly.atom(bound) - guard.scaled(1 / slope)).term
        for guard in guards
        if (slope := guard.terms.get(((bound, 1),)))
    )
    return tuple(edge for edge in edges if is_closed(edge))


@cache
def _is_about_ranges(formula: Term) -> bool:
    return all(t.op not in ENTRIES and (t.op != "var" or t.data.integer) for t in subterms(formula))


def _given(clause: Term, step: Step) -> tuple[Step, ...]:
    """The clause, where the step gives one of its options from the denial of the others."""
    fact = conclusion(step)
    return (Have(clause, Certificate((step,), (fact, negate(fact)))),)


class _Model:
    def __init__(self, names: dict[object, str]) -> None:
        self.values = dict(zip(names, shared_engine().model(names.values()), strict=True))
        self.truths: dict[Term, bool | None] = {}

    def value(self, poly: Poly) -> fmpq | None:
        total, values = _NOTHING, self.values
        for monomial, c in poly.terms.items():
            if monomial and monomial not in values:
                return None
            total += c * values[monomial] if monomial else c
        return total

    def truth(self, formula: Term) -> bool | None:
        """None if the formula speaks of something new."""
        if formula not in self.truths:
            self.truths[formula] = self._truth(formula)
        return self.truths[formula]

    def _truth(self, formula: Term) -> bool | None:
        if formula.op in LITERALS:
            value = self.value(side(formula))
            return None if value is None else bool(getattr(operator, formula.op)(value, 0))
        if formula.op in ("forall", "exists"):
            value = self.values.get(("holds", formula if formula.op == "forall" else negate(formula)))
            return None if value is None else bool(value) == (formula.op == "forall")
        settling, parts = formula.op in ("or", "false"), [self.truth(part) for part in formula.args]
        return settling if settling in parts else None if None in parts else not settling

    def reasons(self, formula: Term) -> Iterator[Term]:
        """Literals and quantified formulas that make the formula true, the simplest if there is a choice."""
        if formula.op == "or":
            true = [option for option in formula.args if self.truth(option)]
            if true:
                yield from self.reasons(min(true, key=lambda o: (o.op not in LITERALS, o.size)))
        elif formula.op == "and":
            for part in formula.args:
                yield from self.reasons(part)
        else:
            yield formula


class _Refutation:
    def __init__(self, scope: Scope, goal: Term, effort: int) -> None:
        self.scope, self.goal, self.effort = scope, goal, effort
        self.encoding = Linearised()
        self.proofs: dict[Term, tuple[Step, ...]] = {}  # in an order in which names are chosen before use
        self.source: dict[Term, Term] = {}  # of each clause
        self.asserted: list[Term] = []
        self.age: dict[Term, int] = {}  # how many instances it took to reach a clause or a value
        self.atoms: dict[Term, int] = {}
        self.done: set[Term] = set()
        self.axioms = Scope(scope.session, None, TRUE)
        for fact in (
            f for given in (negate(goal), *(s.given for s in scope.chain)) for f in conjuncts(given)
        ):
            self.add(fact, (), 0)

    def add(self, formula: Term, proof: tuple[Step, ...], age: int) -> None:
        if formula is not TRUE and formula not in self.proofs:
            self.proofs[formula] = proof
            for clause in _clauses(formula):
                self.source.setdefault(clause, formula)
                self.age.setdefault(clause, age)

    def state(self, step: Step, age: int) -> None:
        self.add(conclusion(step), (step,), age)

    def tautology(self, *options: Term) -> None:
        """One that is true of whole numbers only, which the clauses would otherwise drop."""
        clause = disjoin(options)
        self.proofs.setdefault(clause, (Have(clause, Certificate((), conjuncts(negate(clause)))),))
        self.source.setdefault(clause, clause)
        self.age.setdefault(clause, 0)

    def run(self) -> bool:
        with shared_engine().query():
            is_refuted = self.refine()
        return is_refuted and self.conclude()

    def refine(self) -> bool:
        limit = len(self.proofs) + MAX_LEMMAS * self.effort
        for _ in range(MAX_ROUNDS * self.effort):
            answer = self.solve()
            if not answer:
                return answer is False
            if len(self.proofs) > limit:
                break
            model = _Model(self.encoding.names)
            reasons: dict[Term, int] = {}
            for clause in self.asserted:
                for reason in model.reasons(clause):
                    reasons.setdefault(reason, self.age[clause])
            self.explain(model, reasons)
            self.instantiate(model, reasons, sparingly=True)
            if len(self.source) == len(self.asserted):
                self.instantiate(model, reasons, sparingly=False)
            if len(self.source) == len(self.asserted):
                break
        return False

    def solve(self) -> bool | None:
        self.scope.session.time_left()
        start = len(self.asserted)
        self.asserted = list(self.source)
        return self.encoding.satisfiable(self.asserted[start:])

    def conclude(self) -> bool:
        core = tuple(refuted(self.scope, self.asserted, "linear", LINEAR_EFFORT) or ())
        needed = {self.source[clause] for clause in core}
        steps = [step for formula, proof in self.proofs.items() if formula in needed for step in proof]
        for clause in core:
            if clause not in conjuncts(source := self.source[clause]):
                conflict = (source, *conjuncts(negate(clause)))
                by_solver = linear.contradiction(conflict) is None
                steps.append(Have(clause, Certificate((), conflict, by_solver)))
        by_solver = linear.contradiction(core, linear.MAX_WORK // 8) is None
        if by_solver and not solver.unsatisfiable(core):
            return False
        denial = conjuncts(negate(self.goal))
        outside = [f for f, proof in self.proofs.items() if f in needed and not proof and f not in denial]
        self.scope.derive(Have(self.goal, Certificate(tuple(steps), core, by_solver)), outside)
        return True

    # Quantifiers

    def instantiate(self, model: _Model, reasons: dict[Term, int], sparingly: bool) -> None:
        """If `sparingly`, leave out the instances that the model happens to meet."""
        sighted: dict[Slot, dict[Term, None]] = defaultdict(dict)
        variables: dict[Term, None] = {}
        for reason, age in reasons.items():
            for slot, value in _places(reason):
                if is_closed(value):
                    sighted[slot][value] = None
                    self.age[value] = min(age, self.age.get(value, age))
            for variable in sorted(reason.free):
                variables[variable] = None
                self.age.setdefault(variable, age)
        hints = [h for h in reversed(self.scope.session.hints) if ARGUMENT not in h.free]
        for reason, age in reasons.items():
            if reason.op == "exists" and reason not in self.done:
                self.name_witness(reason, age)
            if reason.op != "forall":
                continue
            bound = reason.args[0]
            values = [(hint, 0) for hint in hints if hint_shape(hint) == bound.data.shape]
            if _is_about_ranges(reason):
                values = [(edge, age) for edge in _edges(reason)]
            elif patterns := () if bound.data.shape else _patterns(reason):
                found = ((at, shift) for slot, shift in patterns for at in sighted[slot])
                values += [((decode(at) - shift).term, self.age[at]) for at, shift in found]
            else:
                values += [(v, self.age[v]) for v in variables if v.data[1:3] == bound.data[1:3]]
                values += [(edge, age) for edge in _edges(reason)]
            for value, since in sorted(dict(values[::-1]).items(), key=lambda pair: pair[1])[:MAX_VALUES]:
                if since <= self.effort + 1 and has_sort(value, bound):
                    step = Instance(reason, value)
                    instance = conclusion(step)
                    if not (sparingly and model.truth(instance)):
                        clause = disjoin([negate(reason), instance])
                        self.add(clause, _given(clause, step), max(age, since + 1))

    def name_witness(self, promise: Term, age: int) -> None:
        """Some value is a witness if any is; that value gets a name."""
        self.done.add(promise)
        bound, body = promise.args
        sort = bound.data
        name, inner = (var(f"?{role}{promise.digest.hex()}", sort.integer, sort.shape, 1) for role in "wv")
        some = node("exists", bound, disjoin([negate(promise), body]))
        found = Choose(promise, inner)
        steps = (Instance(negate(some), name), found, Instance(negate(some), inner))
        proof = Certificate(steps, (conclusion(found), negate(conclusion(found))))
        self.add(conclusion(Choose(some, name)), (Have(some, proof), Choose(some, name)), age)

    # Arithmetic

    def explain(self, model: _Model, reasons: dict[Term, int]) -> None:
        ground = {reason: age for reason, age in reasons.items() if reason.op in LITERALS}
        atoms = {atom: age for reason, age in reversed(ground.items()) for atom in deep_atoms(reason)}
        for atom, age in atoms.items():
            if atom not in self.atoms:
                self.introduce(atom, age)
            if atom.op in ("sum", "prod") and atom.args[3] is TRUE:
                shorter = make(atom.op, (*atom.args[:2], node("sub", atom.args[2], ONE), *atom.args[3:]))
                if model.value(polynomial(shorter)) is not None:
                    self.state(Axiom("last_term", (atom,)), age)
        for reason in ground:
            if reason.op == "ne" and is_integer(reason.args[0]):
                self.tautology(negate(reason), literal("gt", side(reason)), literal("gt", -side(reason)))
        for test in dict.fromkeys(part for clause in self.asserted for part in literals(clause)):
            if test.op == "ge" and model.truth(test) is model.truth(negate(test)) is False:
                self.tautology(test, negate(test))
        for monomial, age in {m: age for r, age in ground.items() for m in side(r).terms}.items():
            if sum(power for _, power in monomial) > 1:
                self.multiply(model, monomial, age)
        self.identify(model, atoms)

    def introduce(self, atom: Term, age: int) -> None:
        """The axioms of an atom, and those that link it to its neighbours."""
        facts = list(describe(self.axioms, atom))
        for other in self.atoms:
            if atom.op == other.op == "pow" and atom.args[0] is other.args[0]:
                facts += compare(self.axioms, atom, other)
        if atom.op in ("sum", "prod"):
            self.state(Axiom("empty", (atom,)), age)
        self.atoms[atom] = age
        for fact in (part for formula in facts for part in conjuncts(formula)):
            if reason := self.axioms.reasons.get(fact):
                self.state(reason.step, age)

    def multiply(self, model: _Model, monomial: Monomial, age: int) -> None:
        """A product is linear once a whole factor is fixed, and has the sign of its factors."""
        known = {a: value for a, _ in monomial if (value := model.value(Poly.atom(a))) is not None}
        total = model.value(Poly.monomial(monomial))
        if len(known) == len(monomial) and total == prod(known[atom] ** power for atom, power in monomial):
            return
        for atom in sorted(known, key=lambda a: (known[a] != 0, known[a] not in (1, -1), not is_integer(a))):
            others = quotient(monomial, ((atom, 1),)) or ()
            factor, rest = Poly.atom(atom), Poly.monomial(others)
            left, right = known[atom], model.value(rest)
            if left in (0, 1, -1):
                fixed = literal("eq", factor - Poly.constant(left))
                self.times([fixed], Product((fixed,), rest.term), age)
                if left and sum(power for _, power in others) > 1:
                    self.multiply(model, others, age)
                return
            if is_integer(atom) and 0 < left < 1:
                self.tautology(literal("gt", factor), literal("ge", -factor))
            elif right and total is not None and left * right * total <= 0:
                signs = [literal("gt", p if v > 0 else -p) for p, v in ((factor, left), (rest, right))]
                self.times(signs, Product(tuple(signs)), age)

    def times(self, premises: Iterable[Term], step: Product, age: int) -> None:
        clause = disjoin([*map(negate, premises), conclusion(step)])
        self.add(clause, _given(clause, step), age)

    def identify(self, model: _Model, atoms: dict[Term, int]) -> None:
        """Atoms of one form have one value where their parts do."""
        first: dict[object, Term] = {}
        equal: dict[fmpq | None, list[Term]] = defaultdict(list)
        for atom in atoms:
            if atom.op == "var" and atom.data.integer:
                equal[model.value(Poly.atom(atom))].append(atom)
        for atom, age in atoms.items():
            value = model.value(Poly.atom(atom))
            if atom.op in ("inv", *FUNCTIONS) or (atom.op in ENTRIES and not atom.height):
                parts = [model.value(decode(a)) if a.type == NUMBER else a for a in atom.args]
                other = first.setdefault((atom.op, *parts), atom)
                if other is not atom and value != model.value(Poly.atom(other)):
                    for n, (old, new) in enumerate(zip(atom.args, other.args, strict=True)):
                        if old is not new:
                            context = make(atom.op, (*other.args[:n], HOLE, *atom.args[n + 1 :]))
                            self.state(Axiom("equals", (HOLE, context, old, new)), age)
            elif atom.height and value is not None:
                for old in sorted(v for v in atom.free if v.data.integer and not v.data.shape):
                    for new in equal[model.value(Poly.atom(old))]:
                        if model.value(polynomial(substitute(atom, {old: new}))) not in (None, value):
                            self.state(Axiom("equals", (old, atom, old, new)), age)


def _summand(total: Term, index: Term) -> Term:
    own, _, _, test, body = total.args
    return substitute(node("ite", test, body, ZERO), {own: index})


def _about_sums(claim: Term, facts: Sequence[Term]) -> Iterator[Axiom]:
    """The signs of sums as they were written: the counts, and the sum that the claim compares.

    The normal form has taken these apart, and the author's terms may be the ones to compare.
    """
    for formula in (claim, *facts):
        for part in subterms(formula):
            if part.op == "sum" and part.args[4] is ONE and part.free <= formula.free:
                yield Axiom("sum_sign", (part,))
                yield Axiom("sum_zero", (part,))
    sums = [bare(a) for a in bare(claim).args if bare(a).op == "sum"] if bare(claim).op in RELATIONS else []
    if sums and sums[0].args[1:3] == sums[-1].args[1:3]:
        term = reduce(partial(node, "sub"), (_summand(total, INDEX) for total in sums))
        for body in (term, node("neg", term)):
            for name in ("sum_sign", "sum_positive")[: 1 + (bare(claim).op not in ("le", "ge", "eq"))]:
                yield Axiom(name, (node("sum", INDEX, *sums[0].args[1:3], TRUE, body),))


def by_instances(scope: Scope, claim: Term, effort: int, written: Sequence[Term]) -> bool:
    refutation = _Refutation(scope, normal(claim), effort)
    for axiom in _about_sums(claim, written):
        refutation.state(axiom, 0)
    return refutation.run()

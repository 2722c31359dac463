"""How a standard result is stated, argued and used. Its certificate goes into that of each use."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from ...kernel.certificate import Certificate, General, Instance, Product, has_sort
from ...kernel.normal import normal, polynomial
from ...terms.term import (
    ONE,
    TRUE,
    ZERO,
    Term,
    bare,
    conjuncts,
    implication,
    in_range,
    node,
    substitute,
    var,
)
from ...terms.text import declare, parse
from ..arithmetic.ground import by_solver
from ..notes import Chore
from ..scope import Scope, Session

BUDGET = 10**6  # no line of an argument comes near it
SOLVER_EFFORT = 10**6

NAMES = declare(
    dict.fromkeys("knlh", "int") | dict.fromkeys("xypquvw", "real") | dict.fromkeys("abc", "real[h]")
)


_OFFERED: Chore[tuple[Lemma, tuple[Term, ...]]] = Chore()
_PROVED: dict[Lemma, Certificate] = {}


class Gap(Exception):
    """A line of an argument does not follow."""


def forget() -> None:
    """A proof leaves traces in z3, so when it is made must not depend on what was checked before."""
    _PROVED.clear()


def read(text: str, names: Mapping[str, Term] = NAMES) -> Term:
    term: Term = parse(text, names)
    return term


class Argument:
    """One place in the proof of a result. Each method returns the fact that it has made known."""

    def __init__(self, scope: Scope, names: Mapping[str, Term] = NAMES) -> None:
        self.scope, self.names = scope, names

    def read(self, text: str) -> Term:
        return read(text, self.names)

    def _offered(self, fact: Term | None, text: str) -> Term:
        if fact is None:
            raise Gap(text)
        self.scope.offer(fact)
        return fact

    def have(self, text: str, *reasons: Term) -> Term:
        """By arithmetic from the reasons, or with none by the search."""
        scope, goal = self.scope, normal(self.read(text))
        scope.session.round += 1
        if reasons:
            facts = [part for reason in reasons for part in conjuncts(reason)]
            facts += (part for s in scope.chain for part in conjuncts(s.given) if not part.height)
            proved = scope.follows(goal, *facts) or by_solver(scope, goal, facts, SOLVER_EFFORT)
        else:
            proved = any(scope.prove(goal, effort) for effort in (0, 1, 2))
        return self._offered(goal if proved else None, text)

    def axiom(self, name: str, *texts: str) -> Term:
        return self.scope.axiom(name, *map(self.read, texts))

    def times(self, equation: Term, text: str) -> Term:
        return self.scope.derive(Product((equation,), polynomial(self.read(text)).term))

    def product(self, *facts: Term) -> Term:
        return self.scope.derive(Product(facts))

    def _array(self, entry: str) -> Term:
        index = var("i", integer=True)
        return node("array", index, NAMES["h"], read(entry, {**self.names, "i": index}))

    def use(self, lemma: Lemma, **texts: str) -> Term:
        """The text for an array is that of its entry at i."""
        values = {
            name: self._array(t) if NAMES[name].data.shape else self.read(t) for name, t in texts.items()
        }
        return self._offered(lemma.use(self.scope, 1, **values), lemma.conclusion)

    @contextmanager
    def supposing(self, text: str, goal: str) -> Iterator[Argument]:
        """A case, in which the goal is to be made known. That the case implies it is then offered."""
        inner = self.scope.assuming(normal(self.read(text)))
        yield Argument(inner, self.names)
        self.scope.offer(inner.discharge(Argument(inner, self.names).have(goal)))

    @contextmanager
    def each(self, claim: str, limits: str) -> Iterator[Argument]:
        """An arbitrary j in the range, at which the claim is to be made known. It is then offered for all."""
        goal = self.read(f"all({claim} for j in range({limits}))")
        arbitrary = self.scope.arbitrary(NAMES["k"])
        assert arbitrary.variable is not None
        inside = arbitrary.assuming(normal(in_range(arbitrary.variable, *bare(goal).args[1:3])))
        yield (here := Argument(inside, {**self.names, "j": arbitrary.variable}))
        inside.discharge(here.have(claim))
        arbitrary.generalize(normal(goal))
        self.scope.offer(normal(goal))

    @contextmanager
    def termwise(self, term: str, relation: str, limits: str) -> Iterator[Argument]:
        """As `each`, for a term that is `==` or `>=` 0. That its sum is too is then offered."""
        with self.each(f"{term} {relation} 0", limits) as here:
            yield here
        total = f"sum({term} for j in range({limits}))"
        rule = self.axiom("sum_zero" if relation == "==" else "sum_sign", total)
        self.have(
            f"{total} {relation} 0", rule, self.have(f"all({term} {relation} 0 for j in range({limits}))")
        )


Proof = Callable[[Argument], object]


@dataclass(frozen=True)
class Lemma:
    """With a `base`, it goes by induction on k from 0, and the proof has the conclusion for k at hand."""

    premise: str
    conclusion: str
    proof: Proof
    base: Proof | None = None

    @property
    def statement(self) -> Term:
        return implication(read(self.premise), read(self.conclusion))

    def at(self, **values: Term) -> tuple[Term, Term]:
        """The premise and the conclusion at these values. Other variables stay as they are."""
        given = {NAMES[name]: value for name, value in values.items()}
        premise, conclusion = (normal(substitute(read(t), given)) for t in (self.premise, self.conclusion))
        return premise, conclusion

    def use(self, scope: Scope, effort: int, **values: Term) -> Term | None:
        """The conclusion at these values, if the premise can be proved."""
        given = {NAMES[name]: value for name, value in values.items()}
        premise, conclusion = self.at(**values)
        if not all(has_sort(value, name) for name, value in given.items()) or not scope.prove(
            premise, effort
        ):
            return None
        with suppress(Gap):
            instance = scope.derive(
                General(self.statement, self.certificate(scope.session), tuple(given.items()))
            )
            return conclusion if scope.follows(conclusion, instance, premise) else None
        return None

    def offer(self, scope: Scope, **values: Term) -> None:
        """Put the conclusion before the strategies, if the premise is plain."""
        is_new = _OFFERED.first_time(scope, (self, tuple(values.values())))
        if is_new and (fact := self.use(scope, 0, **values)) is not None:
            scope.offer(fact)

    def certificate(self, asking: Session) -> Certificate:
        if self not in _PROVED:
            session = Session(asking.prove, asking.time_left(), (), {})
            session.budget, session.has_lemmas = BUDGET, False
            _PROVED[self] = self._argued(Scope(session, None, TRUE))
        return _PROVED[self]

    def _argued(self, root: Scope) -> Certificate:
        goal = normal(self.statement)
        facts = [self._case(root, {}, self.proof)] if self.base is None else self._induction(root, self.base)
        if not root.follows(goal, *facts):
            raise Gap(self.conclusion)
        return root.certificate(goal)[0]

    def _case(self, scope: Scope, values: Mapping[str, Term], proof: Proof) -> Term:
        premise, goal = self.at(**values)
        inner = scope.assuming(premise)
        proof(Argument(inner))
        inner.session.round += 1
        if not any(inner.prove(goal, effort) for effort in (0, 1, 2)):
            raise Gap(self.conclusion)
        return inner.discharge(goal)

    def _induction(self, root: Scope, base: Proof) -> list[Term]:
        k, claim = NAMES["k"], self.statement
        ahead = node("add", k, ONE)
        step = implication(node("and", node("ge", k, ZERO), claim), substitute(claim, {k: ahead}))

        def with_hypothesis(here: Argument) -> None:
            here.scope.follows(normal(read(self.conclusion)), normal(claim), here.have(self.premise))
            here.have(self.conclusion)
            self.proof(here)

        assumed = root.assuming(normal(step.args[0]))
        assumed.follows(normal(step.args[1]), self._case(assumed, {"k": ahead}, with_hypothesis))
        root.follows(normal(step), assumed.discharge(normal(step.args[1])))
        arbitrary, each = root.arbitrary(k), normal(node("forall", k, step))
        assert arbitrary.variable is not None
        arbitrary.derive(General(step, root.certificate(normal(step))[0], ((k, arbitrary.variable),)))
        arbitrary.generalize(each)
        everywhere = normal(node("forall", k, implication(node("ge", k, ZERO), claim)))
        first = self._case(root, {"k": ZERO}, base)
        if not root.follows(everywhere, root.axiom("induction", k, ZERO, claim), first, each):
            raise Gap(self.conclusion)
        return [root.derive(Instance(everywhere, k))]


def lemma(premise: str, conclusion: str, base: Proof | None = None) -> Callable[[Proof], Lemma]:
    return lambda proof: Lemma(premise, conclusion, proof, base)


def plainly(here: Argument) -> None:
    """The search needs no help."""

"""Rewrites determinants by products, transposes and Sylvester's identity, towards one form."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...kernel.axioms import axiom
from ...kernel.logic import LITERALS, literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly, decode
from ...terms.term import ONE as NUMBER_ONE
from ...terms.term import TRUE, ZERO, Term, node
from ..algebra import kinds_in
from ..arithmetic.denominators import by_clearing
from ..arithmetic.equations import Rewriting
from ..axioms import use
from ..lemmas.argument import lemma, plainly
from ..notes import Chore
from ..scope import Scope
from .facts import atoms_of_kind, connected, is_regular
from .identities import inside_functions
from .letters import COLUMN, ROW, Letter, Side, pieces
from .numbers import Combination, accumulate, sides_of
from .ratios import ONE, Ratio
from .small import is_small
from .theory import Theory

MAX_REWRITES = 14

_ONES = lemma("k >= 0", "prod(1 for i in range(k)) == 1")(plainly)
_POWER = lemma("k >= 0", "prod(x for i in range(k)) == x**k", base=plainly)(plainly)
_EXPLAINED: Chore[tuple[Term, int]] = Chore()


class Value(NamedTuple):
    """What a determinant equals, by linear arithmetic from the facts."""

    poly: Poly
    facts: Sequence[Term]


def det(array: Term) -> Poly:
    return polynomial(node("det", array))


def _sides_of_axiom(name: str, *arrays: Term) -> tuple[Term, Term]:
    """Those of an equation, as terms that are no notation."""
    left, right = (polynomial(part).term for part in axiom(name, arrays).args[-2:])
    return left, right


def constant_product(scope: Scope, factor: Term, size: Term) -> Value:
    """The product of equal factors, as a power if their number is known not to be negative."""
    same = _ONES.use(scope, 0, k=size) if factor is NUMBER_ONE else _POWER.use(scope, 0, x=factor, k=size)
    if same is None:
        return Value(polynomial(node("prod", ROW, ZERO, size, TRUE, factor)), [])
    return Value(UNIT if factor is NUMBER_ONE else polynomial(node("pow", factor, size)), [same])


class _Determinant:
    def __init__(self, theory: Theory, atom: Term, effort: int) -> None:
        self.scope, self.numbers, self.atom, self.effort = theory.scope, theory.numbers, atom, effort
        self.side = sides_of(atom.args[0])[0]
        theory.values(effort)
        self.rules, self.written = theory.rules, theory.numbers.matrix(atom.args[0])

    def _array(self, matrix: Combination, side: Side = None) -> Term:
        return self.numbers.array(matrix, side or self.side, side or self.side)

    def _reduced(self, matrix: Combination) -> Combination:
        return self.rules.reduced(matrix)[0]

    def _difference(self, first: Combination, second: Combination) -> Combination:
        total = dict(first)
        for word, c in second.items():
            accumulate(total, word, -c)
        return self._reduced(total)

    def _equal(self, first: Term, second: Term) -> Term | None:
        return TRUE if first is second else use(self.scope, self.effort, "congruence", first, second)

    def _by(self, name: str, *arrays: Term) -> Iterator[Value]:
        """By an axiom whose left side is the determinant of an equal matrix."""
        left, right = _sides_of_axiom(name, *arrays)
        if right is not self.atom and (same := self._equal(self.atom, left)) is not None:
            yield Value(polynomial(right), [same, self.scope.axiom(name, *arrays)])

    def values(self, others: Sequence[Term]) -> Iterator[Value]:
        """The others are determinants that stand beside it."""
        if is_small(self.atom):
            yield from self._by("det_expansion", *self.atom.args)
            return
        alike = {o: self.numbers.matrix(*o.args) for o in others if sides_of(*o.args)[0] == self.side}
        for other, matrix in alike.items():
            if (other.size, other) < (self.atom.size, self.atom):
                if not self._difference(self.written, matrix):
                    yield from (
                        Value(Poly.atom(other), [f]) for f in [self._equal(self.atom, other)] if f is not None
                    )
                elif not self._difference(self.written, self.numbers.transposed(matrix)):
                    yield from self._by("det_transposed", *other.args)
        reduced = self._reduced(self.written)
        for matrix in (self.written, reduced)[: 1 + (reduced.keys() != self.written.keys())]:
            if len(matrix) == 1:
                yield from self._of_word(*next(iter(matrix.items())))
            elif matrix:
                yield from self._of_sum(
                    matrix, [m for o, m in alike.items() if o is not self.atom], len(others) > 1
                )

    def _of_word(self, word: str, scale: Ratio) -> Iterator[Value]:
        numbers, is_plain = self.numbers, not scale - ONE
        if not word:
            factor = numbers.quotient(scale).term
            power = constant_product(self.scope, factor, self.side[1])
            for value in self._by("det_diagonal", node("array", ROW, self.side[1], factor)):
                yield Value(power.poly, [*value.facts, *power.facts])
            return
        cuts = [0] * (not is_plain) + [n for n in range(1, len(word)) if numbers.rows(word[n:]) == self.side]
        if cuts:
            yield from self._by(
                "det_product", self._array({word[: cuts[0]]: scale}), self._array({word[cuts[0] :]: ONE})
            )
        elif len(word) == 1:
            yield from self._of_letter(word, numbers.letters[word])

    def _of_letter(self, name: str, letter: Letter) -> Iterator[Value]:
        if letter.is_diagonal:
            yield from self._by("det_diagonal", node("array", ROW, self.side[1], letter.at(ROW, ROW)))
        elif letter.entry.args[-2:] == (COLUMN, ROW):
            yield from self._by("det_transposed", self._array({self.numbers.flipped(name): ONE}))
        elif letter.entry.op == "inverse" and self.scope.prove(is_regular(letter.entry.args[0]), 0):
            yield from self._of_inverse(letter.entry.args[0])

    def _of_inverse(self, original: Term) -> Iterator[Value]:
        scope, value = self.scope, polynomial(node("inv", det(original).term))
        product, right = _sides_of_axiom("det_product", original, *self.atom.args)
        for one in _Determinant(Theory.of(scope, [product]), product, self.effort)._of_word("", ONE):
            rule, both = (
                scope.axiom("det_product", original, *self.atom.args),
                literal("eq", decode(right) - UNIT),
            )
            if scope.follows(both, rule, *one.facts) and by_clearing(
                scope, same := literal("eq", Poly.atom(self.atom) - value), 0
            ):
                yield Value(value, [same])

    def _splits(
        self, matrix: Combination, others: Sequence[Combination]
    ) -> Iterator[tuple[Combination, Combination]]:
        """Into a base and an update. The base is I, a simpler one of the others, or some of its words."""

        def at(words: Iterable[str]) -> tuple[Combination, Combination]:
            base = {word: matrix[word] for word in words}
            return base, {word: c for word, c in matrix.items() if word not in base}

        if "" in matrix and not matrix[""] - ONE:
            yield at([""])
        for other in others:
            if len(self._reduced(other)) < len(self._reduced(matrix)):
                yield other, self._difference(matrix, other)
        yield at(word for word in matrix if len(pieces(word)) == 1)
        yield from (at([word]) for word in sorted(matrix, key=len) if len(matrix) == 2)

    def _of_sum(
        self, matrix: Combination, others: Sequence[Combination], is_compared: bool
    ) -> Iterator[Value]:
        """An update of rank one is always taken out, and another word if there are several determinants."""
        for base, update in self._splits(matrix, others):
            is_thin = all(len(pieces(word)) == 2 for word in update)
            if not (base and update) or "" in update or not (is_thin or (len(update) == 1 and is_compared)):
                continue
            if base.keys() == {""} and not base[""] - ONE:
                yield from self._of_rank_one(update) if is_thin else self._turned(*next(iter(update.items())))
                return
            if (inverse := self._inverse(base)) is not None:
                rest = self.numbers.between(inverse[0], update, "", inverse[1])
                yield from self._by("det_product", self._array(base), self._array({"": ONE} | rest))

    def _inverse(self, matrix: Combination) -> tuple[str, Ratio] | None:
        if matrix.keys() == {""}:
            return ("", ONE / matrix[""]) if self.numbers.divides(matrix[""]) else None
        if not self.scope.prove(is_regular(array := self._array(matrix)), self.effort):
            return None
        entry = polynomial(node("inverse", array, ROW, COLUMN)).term
        return self.numbers.name(Letter(entry, self.side, self.side)), ONE

    def _sylvester(self, left: Combination, right: Combination, inner: Side) -> Iterator[Value]:
        arrays = self.numbers.array(left, self.side, inner), self.numbers.array(right, inner, self.side)
        return self._by("det_sylvester", *arrays)

    def _of_rank_one(self, update: Combination) -> Iterator[Value]:
        """If it is a column times a row, then its first word shows which."""
        table = [(pieces(word)[0], pieces(word)[1], c) for word, c in update.items()]
        column, row, corner = table[0]
        if len(table) == 1 or self.numbers.divides(corner):
            left = {a: c for a, b, c in table if b == row}
            yield from self._sylvester(left, {b: c / corner for a, b, c in table if a == column}, None)

    def _turned(self, word: str, scale: Ratio) -> Iterator[Value]:
        """To the simplest word with the same letters in a circle. A symmetric one has real eigenvalues."""

        def rank(turn: str) -> tuple[int, bool, bytes]:
            is_skew = bool(self._difference({turn: ONE}, {self.numbers.flipped(turn): ONE}))
            length = max(map(len, self._reduced({turn: ONE})), default=0)
            return length, is_skew, polynomial(self.numbers.entry(turn, ROW, COLUMN)).term.digest

        best = min(self.numbers.readings(word), key=rank)
        if (cut := (word + word).find(best)) > 0:
            yield from self._sylvester({word[:cut]: scale}, {word[cut:]: ONE}, self.numbers.rows(best))
        elif cut < 0:
            yield from self._by("det_transposed", self._array({"": ONE, self.numbers.flipped(word): scale}))


def simplified(scope: Scope, poly: Poly, effort: int, beside: Sequence[Term] = ()) -> Rewriting:
    rewriting, seen = Rewriting(scope, poly), set[Term]()
    for _ in range(MAX_REWRITES):
        atoms = atoms_of_kind([rewriting.poly.term], "det")
        theory = Theory.of(scope, [rewriting.poly.term, *beside])
        steps = (
            (atom, value)
            for atom in sorted(atoms, key=lambda atom: -atom.size)
            for value in _Determinant(theory, atom, effort).values(list(dict.fromkeys([*atoms, *beside])))
            if seen.isdisjoint(value.poly.atoms) or len(value.poly.atoms) > 1
        )
        for atom, value in steps:
            if rewriting.put(atom, value.poly, *value.facts):
                seen.add(atom)
                break
        else:
            break
    return rewriting


def _of_equations(scope: Scope, goal: Term, effort: int) -> Iterator[Term]:
    """The determinants of the two sides of each hypothesis such as QᵀQ = I, which it shows to be equal."""
    theory = Theory.of(scope, [goal])
    for (fact, _, rows, columns), relation in theory.given.items():
        terms = sorted(relation.terms.items(), key=lambda pair: pair[1].top.leading)
        is_square = rows == columns and rows[0] is ZERO and "inverse" not in kinds_in(fact)
        if is_square and len(terms) == 2 and any(len(word) > 1 for word, _ in terms):
            (first, a), (second, b) = terms
            sides = [det(theory.numbers.array(m, rows, rows)).term for m in ({first: -a}, {second: b})]
            if (same := use(scope, effort, "congruence", *sides)) is not None:
                scope.offer(same)
                yield from sides


def by_determinants(scope: Scope, goal: Term, effort: int) -> bool:
    own = atoms_of_kind([goal], "det")
    stated = atoms_of_kind((f for f in connected(scope.facts(), [goal]) if f.op in LITERALS), "det")
    rewriting = simplified(scope, side(goal), effort)
    if rewriting.evidence and inside_functions(rewriting, effort).proves(goal, effort):
        return True
    for atom in (*stated, *_of_equations(scope, goal, effort)):
        if _EXPLAINED.first_time(scope, (atom, effort)):
            found = simplified(scope, Poly.atom(atom), effort, own)
            if scope.follows(value := literal("eq", Poly.atom(atom) - found.poly), *found.evidence):
                scope.offer(value)
    return False

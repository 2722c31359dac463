"""Chooses growing sets of the inequalities that forms give, for the words in a goal."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ...kernel.logic import literal
from ...kernel.poly import Poly
from ...terms.term import FALSE, Term
from ..arithmetic.signs import quickly
from .comparison import Comparison
from .facts import atoms_of_kind
from .forms import Bound, Form, Gram, diagonal_forms, stated_forms
from .letters import is_number
from .numbers import sides_of
from .ratios import ONE, Ratio
from .vectors import Factor, Vectors


class Inequalities:
    """A word that the goal and the facts on numbers do not have is a stranger."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.theory, self.numbers = comparison, comparison.theory, comparison.numbers
        self.seeds = comparison.seeds
        self._longest = max(map(len, self.seeds), default=3)

    def _strangers(self, *ratios: Ratio) -> set[Term]:
        found = (atom for ratio in ratios for atom in ratio.top.atoms if atom in self.numbers.words)
        return {atom for atom in found if atom not in self.comparison.in_sight}

    def _names(self, forms: Sequence[Form]) -> list[str]:
        """The matrices that are in play."""
        numbers, rules = self.numbers, self.theory.rules
        words = [*self.seeds, *(word for form in forms for word in form.matrix)]
        words += (word for rule in (*rules.rules.values(), *rules.loose) for word in rule.terms)
        spelt = "".join(word + numbers.flipped(word) for word in words)
        return [name for name in dict.fromkeys(spelt) if numbers.rows(name) and numbers.columns(name)]

    def _sums(self, forms: Sequence[Form]) -> Iterator[Factor]:
        """The sums of matrices that have a norm, or are forms."""
        normed = atoms_of_kind(self.theory.facts, "opnorm")
        for atom in normed:
            yield Factor(self.numbers.matrix(*atom.args), *sides_of(*atom.args))
        for form in forms:
            if not any(atom in c.top.atoms for c in form.matrix.values() for atom in normed):
                yield Factor(self.theory.rules.reduced(form.matrix)[0], form.side, form.side)

    def _vectors(self, forms: Sequence[Form], names: Sequence[str]) -> Vectors:
        numbers, vectors = self.numbers, Vectors(self.theory)
        letters = [Factor({name: ONE}, numbers.rows(name), numbers.columns(name)) for name in names]
        for word in self.seeds:
            vectors.add_halves(word)
        if not self.seeds or (self.comparison.goal is FALSE and not any(map(is_number, self.seeds))):
            for side in (*(letter.columns for letter in letters), *(form.side for form in forms)):
                if side is not None:
                    vectors.add({"": ONE}, side, side)
            for _ in range(0 if forms and self.comparison.goal is not FALSE else 2):
                vectors.multiply(letters, vectors)
        halves = [*vectors]
        vectors.multiply([factor for factor in self._sums(forms) if len(factor.terms) > 1], halves)
        vectors.multiply(letters, halves)
        if len({vector.columns is None for vector in halves}) == 2:
            vectors.add_rank_one()
        return vectors

    def _grams(self) -> list[Gram]:
        theory, values = self.theory, self.comparison.values
        forms = list(stated_forms(theory, theory.facts))
        vectors = self._vectors(forms, names := self._names(forms))
        forms += diagonal_forms(theory, [*vectors], names)
        plain = [vector for vector in vectors if len(vector.terms) == 1]
        for gram in (Gram(theory, values, form, plain) for form in forms) if self.comparison.target else ():
            gram.start(self._longest)
            gram.keep(lambda value: not self._strangers(value))
            for first in gram.vectors if len(gram.vectors) > 2 else ():
                others = (v for v in gram.vectors if v is not first and v.columns == first.columns)
                vectors.add_square(
                    self.comparison.target, [(v, gram.entry(first, v)) for v in (first, *others)]
                )
        return [Gram(theory, values, form, [*vectors]) for form in forms]

    def _is_plain(self, atom: Term) -> bool:
        return atom in self.numbers.words or quickly(self.theory.scope, literal("ge", Poly.atom(atom)))

    def _free(self, grams: Sequence[Gram]) -> set[Term]:
        """The strangers that nothing keeps from being huge."""
        signs: dict[Term, set[bool]] = defaultdict(set)
        for gram in grams:
            for bound in gram.signs():
                for monomial, c in bound.slack.top.terms.items():
                    is_signed = all(n % 2 == 0 or self._is_plain(a) for a, n in monomial)
                    for atom, power in monomial:
                        signs[atom] |= {c > 0} if is_signed and (power % 2 or c > 0) else {True, False}
        free = {a for a, own in signs.items() if len(own) == 1 and a in self.numbers.words}
        free -= self.comparison.in_sight
        for gram in grams:
            for pair in gram.pairs() if free else ():
                free -= {*gram.entry(*pair).top.atoms}
        return free

    def _bounds(self, grams: Sequence[Gram], longest: int) -> list[Bound]:
        """Those whose strangers are no longer than this, and are not free to meet them."""
        words = self.numbers.words
        for gram in grams:
            gram.start(max(longest, self._longest))
            gram.keep(lambda value: all(len(words[a]) <= longest for a in self._strangers(value)))
        while free := self._free(grams):
            for gram in grams:
                gram.keep(lambda value: free.isdisjoint(value.top.atoms))
        signs = [bound for gram in grams for bound in gram.signs()]
        minors = [bound for gram in grams for bound in gram.minors()]
        counts = Counter(atom for bound in minors for atom in self._strangers(bound.entries[0]))
        known = self._in(signs) | {atom for atom, count in counts.items() if count > 1 and longest}
        return [*signs, *(bound for bound in minors if self._strangers(*bound.entries) <= known)]

    def _in(self, bounds: Iterable[Bound]) -> set[Term]:
        return self._strangers(*(entry for bound in bounds for entry in bound.entries))

    def _degenerate(self, grams: Sequence[Gram], known: set[Term]) -> Iterator[Bound]:
        """However large a form is at one vector, where it is 0 at another it is 0 at the pair."""
        for gram in grams:
            gram.start(self._longest + 3)
            for bound in gram.minors(lambda value: self._strangers(value) <= known):
                if self._strangers(bound.entries[0]) <= known:
                    yield bound

    def _in_order(self, bounds: Iterable[Bound]) -> list[Bound]:
        def cost(bound: Bound) -> tuple[int, int, int]:
            terms = sum(len(entry.top.terms) for entry in bound.entries)
            return len(bound.entries), len(self._strangers(*bound.entries)), terms

        return sorted(bounds, key=cost)

    def attempts(self) -> Iterator[bool]:
        """Whether each set settles the goal."""
        comparison, grams = self.comparison, self._grams()
        longest = self._longest
        for reach in (0, longest, longest + 1, longest + 2):
            bounds = self._bounds(grams, reach)
            yield comparison.settles(self._in_order(bounds))
            if reach == longest + 1 and (comparison.goal.op != "ge" or comparison.effort > 1):
                yield comparison.settles(
                    self._in_order([*bounds, *self._degenerate(grams, self._in(bounds))])
                )

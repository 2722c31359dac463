"""Non-commutative rewriting. Equations between words are completed to rules, and remember their origin."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from ...kernel.poly import Poly
from ...terms.term import Term
from ..algebra import coefficients
from .letters import Side, is_number, pieces
from .lifting import Equation
from .numbers import Combination, Numbers, accumulate
from .ratios import NOUGHT, ONE, Ratio

MAX_STEPS = 300  # in one reduction
MAX_NUMBERS = 400  # whose equations are looked for
MAX_LOOSE = 6
MAX_TERMS = 40  # of a rule

_SERIALS = count()


class Use(NamedTuple):
    """The multiple scale · left · relation · right."""

    scale: Ratio
    left: str
    relation: Relation
    right: str


@dataclass(eq=False)
class Relation:
    """A combination that is 0, by a fact, as the transpose of another, or as the sum of its uses."""

    terms: Combination
    side: Side  # its rows
    origin: Equation | Term | Relation | list[Use]
    serial: int = field(default_factory=lambda: next(_SERIALS))  # above those that it comes from


def _scaled(uses: Sequence[Use], scale: Ratio) -> list[Use]:
    return [use._replace(scale=use.scale * scale) for use in uses]


class Rules:
    def __init__(self, numbers: Numbers, given: Sequence[Relation]) -> None:
        self.numbers = numbers
        self.rules: dict[str, Relation] = {}  # by the leading word, whose coefficient is 1
        self.loose: list[Relation] = []  # those that no word leads
        self._weights: dict[str, int] = {}
        self._waiting: list[tuple[int, int, list[Use]]] = []
        for relation in (*given, *given):
            self._weigh(relation.terms)
        for relation in given:
            self._wait(0, [Use(ONE, "", relation, "")])
            flipped = numbers.transposed(relation.terms)
            side = next((numbers.rows(word) for word in flipped if word), relation.side)
            self._wait(0, [Use(ONE, "", Relation(flipped, side, relation), "")])

    def _weigh(self, terms: Combination) -> None:
        """A letter that the relation defines outweighs its definition, and so is replaced by it."""
        everything = "".join(word + self.numbers.flipped(word) for word in terms)
        lone = [w for w, c in terms.items() if len(w) == 1 == everything.count(w) and c.top.is_constant]
        if lone and len(terms) > 1:
            defined = max(lone, key=lambda word: (self.weight(word), word))
            heaviest = 1 + max(self.weight(word) for word in terms if word != defined)
            for name in (defined, self.numbers.flipped(defined)):
                self._weights[name] = max(heaviest, self.weight(name))

    def weight(self, word: str) -> int:
        return len(word) + sum(word.count(name) * (extra - 1) for name, extra in self._weights.items())

    def rank(self, word: str) -> tuple[int, bool, int, str]:
        """A word of rank one counts as its heavier half, since on a vector it leaves only that."""
        halves = [*map(self.weight, pieces(word))]
        return max(halves), len(halves) == 1, sum(halves), word

    def _wait(self, length: int, uses: list[Use]) -> None:
        heapq.heappush(self._waiting, (length, next(_SERIALS), uses))

    def reduced(self, terms: Combination) -> tuple[Combination, list[Use]]:
        """What is left, and the uses that were taken away."""
        todo, done, uses = dict(terms), Combination(), list[Use]()
        while todo:
            word = max(todo, key=self.rank)
            lead = next((lead for lead in self.rules if lead in word), None)
            if lead is None or len(uses) > MAX_STEPS:
                accumulate(done, word, todo.pop(word))
                continue
            left, _, right = word.partition(lead)
            uses.append(Use(todo[word], left, self.rules[lead], right))
            for other, c in self.numbers.between(left, self.rules[lead].terms, right, -todo[word]).items():
                accumulate(todo, other, c)
        return done, uses

    def complete(self, length: int, turns: int) -> bool:
        """Settle so many overlaps of rules, none longer than this. False if there were none."""
        settled = 0
        while (
            self._waiting and self._waiting[0][0] <= length and (settled < turns or not self._waiting[0][0])
        ):
            self.numbers.scope.session.spend(1)
            self._settle(heapq.heappop(self._waiting)[2])
            settled += 1
        return settled > 0

    def _settle(self, uses: list[Use]) -> None:
        total: Combination = {}
        for scale, left, relation, right in uses:
            for word, c in self.numbers.between(left, relation.terms, right, scale).items():
                accumulate(total, word, c)
        rest, taken = self.reduced(total)
        if not rest or len(rest) > MAX_TERMS:
            return
        lead, uses = max(rest, key=self.rank), [*uses, *_scaled(taken, -ONE)]
        side = self.numbers.rows(uses[0].left) if uses[0].left else uses[0].relation.side
        if not lead or is_number(lead) or len(pieces(lead)) > 1 or not self.numbers.divides(rest[lead]):
            if len(self.loose) < MAX_LOOSE and all(rest.keys() != r.terms.keys() for r in self.loose):
                self.loose.append(Relation(rest, side, uses))
            return
        scale = ONE / rest[lead]
        rule = Relation({word: c * scale for word, c in rest.items()}, side, _scaled(uses, scale))
        for other in [other for other in self.rules if lead in other]:
            self._wait(0, [Use(ONE, "", self.rules.pop(other), "")])
        self.rules[lead] = rule
        for other in self.rules:
            for first, second in dict.fromkeys([(lead, other), (other, lead)]):
                self._overlap(first, second)

    def _overlap(self, first: str, second: str) -> None:
        for shared in range(1, min(len(first), len(second))):
            if first.endswith(second[:shared]):
                left, right = first[:-shared], second[shared:]
                uses = [Use(ONE, "", self.rules[first], right), Use(-ONE, left, self.rules[second], "")]
                self._wait(len(first + right), uses)


class Values:
    """Solves the equations that the rules give between numbers, each for its heaviest word."""

    def __init__(self, rules: Rules, given: Sequence[Relation]) -> None:
        self.rules, self.numbers = rules, rules.numbers
        self.unsolved: list[Relation] = []
        self._solved: dict[Term, tuple[Ratio, Relation]] = {}
        self.explored: set[Term] = set()
        for relation in given:
            self._solve(relation.terms[""], [Use(ONE, "", relation, "")])
        for relation in rules.loose:
            if relation.side is None and all(map(is_number, relation.terms)):
                self._solve(self.numbers.traced(relation.terms), [Use(ONE, "", relation, "")])

    def of(self, ratio: Ratio) -> tuple[Ratio, list[Use]]:
        """Its simplest form, and the uses whose traces were taken away."""
        uses: list[Use] = []
        while len(uses) < MAX_STEPS:
            for atom in sorted(ratio.top.atoms, key=self._rank, reverse=True):
                self._explore(atom)
            solved = [atom for atom in ratio.top.atoms if atom in self._solved]
            if not solved:
                break
            value, relation = self._solved[atom := max(solved, key=self._rank)]
            ratio, scale = ratio.put(atom, value)
            uses.append(Use(scale, "", relation, ""))
        return ratio, uses

    def _rank(self, atom: Term) -> tuple[int, str, bytes]:
        word = self.numbers.words.get(atom, "")
        return self.rules.weight(word), word, atom.order

    def _explore(self, atom: Term) -> None:
        if atom in self.explored or atom not in self.numbers.words or len(self.explored) > MAX_NUMBERS:
            return
        self.explored.add(atom)
        for equation, uses in self._equations(self.numbers.words[atom]):
            self._solve(equation, uses)

    def _equations(self, word: str) -> Iterator[tuple[Ratio, list[Use]]]:
        numbers = self.numbers
        for reading in numbers.readings(word):
            side = numbers.rows(reading)
            rest, uses = self.rules.reduced({reading: ONE})
            if uses:
                yield numbers.value(reading) - numbers.traced(rest, side), uses
                continue
            for relation in self.rules.loose:
                whole = [w for w in relation.terms if w and len(pieces(w)) == 1]
                for lead in whole:
                    if lead in reading and self.rules.weight(lead) == max(map(self.rules.weight, whole)):
                        left, _, right = reading.partition(lead)
                        product = numbers.between(left, relation.terms, right)
                        yield numbers.traced(product, side), [Use(ONE, left, relation, right)]

    def _solve(self, equation: Ratio, uses: list[Use]) -> None:
        equation, taken = self.of(equation)
        if not equation:
            return
        uses = [*uses, *_scaled(taken, -ONE)]
        atoms = sorted(equation.top.atoms, key=self._rank, reverse=True)
        for atom in [a for a in atoms if a in self.numbers.words] or [a for a in atoms if a.op != "var"]:
            parts = coefficients(equation.top, atom)
            if len(parts) == 2 and self.numbers.divides(slope := Ratio.lowest(parts[1], equation.bottom)):
                relation = Relation({"": equation / slope}, None, _scaled(uses, ONE / slope))
                self._solved[atom] = Ratio(Poly.atom(atom)) - relation.terms[""] or NOUGHT, relation
                return
        self.unsolved.append(Relation({"": equation}, None, uses))

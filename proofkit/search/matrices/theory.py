"""The equations that bear on a goal, as rules, and the steps by which the kernel follows their use."""

from __future__ import annotations

from collections.abc import Sequence

from ...kernel.certificate import Product
from ...kernel.logic import literal, side
from ...kernel.normal import polynomial
from ...kernel.poly import UNIT, Poly
from ...terms.term import TRUE, Term, along_axes
from ..arithmetic.denominators import by_clearing
from ..arithmetic.equations import tidy
from ..notes import Note
from ..scope import Scope
from .facts import gathered, sequences_in
from .letters import COLUMN, ROW
from .lifting import Equation, as_equation
from .numbers import Combination, Numbers, accumulate
from .ratios import Ratio
from .results import VANISHING, concluded, over
from .rewriting import Relation, Rules, Use, Values

# For each level of effort, the longest overlap of two rules, and how many are settled at a time.
COMPLETION = ((5, 25), (7, 60), (9, 150))

_PLAIN = ("var", "inv", "sum", "read", "inverse", "indicator")

_THEORIES: Note[dict[tuple[Term, ...], Theory]] = Note(dict)


class Theory:
    def __init__(self, scope: Scope, facts: tuple[Term, ...], sequences: frozenset[Term]) -> None:
        self.scope, self.facts = scope, facts
        self.numbers = numbers = Numbers(scope, sequences)
        self.given: dict[Equation, Relation] = {}
        for equation in filter(None, map(as_equation, facts)):
            if sequences_in(equation.fact) and equation.columns is not None:
                continue  # its instances are the equations between vectors
            if terms := numbers.combination(equation.entry, equation.rows, equation.columns):
                self.given[equation] = Relation(terms, equation.rows, equation)
        self.rules = Rules(numbers, [*self.given.values()])
        # To put a root, a norm or an eigenvalue for a word would only raise the degree.
        equations = (f for f in facts if f.op == "eq" and all(a.op in _PLAIN for a in side(f).atoms))
        lifted = ((fact, numbers.of(side(fact))) for fact in equations)
        self._scalars = [
            Relation({"": ratio}, None, fact)
            for fact, ratio in lifted
            if not numbers.words.keys().isdisjoint(ratio.top.atoms)
        ]
        self._values: Values | None = None
        self._level = -1

    @staticmethod
    def of(scope: Scope, subjects: Sequence[Term], extra: Sequence[Term] = ()) -> Theory:
        facts = gathered(scope, subjects, extra)
        sequences = frozenset[Term]().union(*map(sequences_in, (*subjects, *facts)))
        theories, key = _THEORIES.of(scope), (*facts, *sorted(sequences))
        if key not in theories:
            theories[key] = Theory(scope, facts, sequences)
        return theories[key]

    def values(self, level: int) -> Values:
        """At level 0 the rules are only the equations themselves."""
        while self._level < min(level, len(COMPLETION)):
            self._values, before = None, self._values
            if not self.rules.complete(*((0, 0), *COMPLETION)[self._level + 1]):
                self._values = before
            self._level += 1
        if self._values is None:
            self._values = Values(self.rules, self._scalars)
        return self._values

    def shows_zero(self, poly: Poly, effort: int) -> bool:
        ratio = self.numbers.of(poly)
        for level in range(effort + 2):
            rest, uses = self.values(level).of(ratio)
            if not rest:
                return self.equation(poly, uses) is not None
        return False

    def _weights(self, uses: Sequence[Use]) -> dict[Equation | Term, Combination]:
        """For each fact, the C for which the trace of C times it is what the uses take from it."""
        pending: dict[Relation, Combination] = {}

        def note(use: Use, context: str, scale: Ratio) -> None:
            factor, word = self.numbers.joined(use.right, context, use.left)
            accumulate(pending.setdefault(use.relation, {}), word, use.scale * scale * factor)

        for use in uses:
            note(use, "", Ratio(UNIT))
        found: dict[Equation | Term, Combination] = {}
        while pending:
            relation = max(pending, key=lambda r: r.serial)
            contexts, origin = pending.pop(relation), relation.origin
            if isinstance(origin, Equation | Term):
                found[origin] = contexts
                continue
            for context, scale in contexts.items():
                if isinstance(origin, Relation):
                    accumulate(pending.setdefault(origin, {}), self.numbers.flipped(context), scale)
                else:
                    for use in origin:
                        note(use, context, scale)
        return {origin: contexts for origin, contexts in found.items() if contexts}

    def _multiplied(self, origin: Equation | Term, contexts: Combination) -> tuple[Term, Poly]:
        """A fact, and the polynomial of which it says that it is 0."""
        numbers = self.numbers
        if isinstance(origin, Term):
            cofactor = numbers.quotient(numbers.traced(contexts))
            return self.scope.derive(Product((origin,), cofactor.term)), side(origin) * cofactor
        limits = over(origin.rows, origin.columns)
        entries = origin.entry.term, numbers.entries(contexts, COLUMN, ROW)
        y, z = (along_axes("array", (ROW, COLUMN), (limits["h"], limits["q"]), e) for e in entries)
        total = VANISHING.at(Y=y, Z=z, **limits)[1]
        return VANISHING.use(self.scope, Y=y, Z=z, **limits), polynomial(total.args[0])

    def equation(self, poly: Poly, uses: Sequence[Use]) -> Term | None:
        """The fact that a polynomial is 0, if it is the sum of the traces of these uses."""
        scope, goal = self.scope, literal("eq", poly)
        if scope.knows(goal):
            return goal
        multiples = [self._multiplied(*pair) for pair in self._weights(uses).items()]
        scope.session.spend(5 * len(multiples))
        left = tidy(scope, poly - Poly.total(multiple for _, multiple in multiples))
        rest = literal("eq", left.poly)
        if rest is not TRUE and not (rest.op == "eq" and by_clearing(scope, rest, 0)):
            return None
        return concluded(scope, goal, rest, *left.evidence, *(fact for fact, _ in multiples))

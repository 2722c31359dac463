"""What is fixed before the numbers are looked for: sizes, families and the form of the space."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from flint import fmpq

from ...terms.evaluate import Unsure
from ...terms.kinds.row import FUNCTION
from ...terms.meter import Meter
from ...terms.signatures import Signature, is_random, shape_in, sizes_of
from ...terms.term import RANGED, Term, conjuncts, layers, num, subterms, variables
from ...terms.values.maps import PROPERTIES
from ..draws import Draws
from ..sampler import Sampler
from .definitions import Definition, definitions, is_sequence
from .families import EXPONENTIAL, FAMILIES, LINEAR, NEAR_ZERO, NOISES, STEP, TAILS, Family, Noise, heavy

MAX_SIZE = 24
# The first turns are fixed, and the later ones drawn. They have these dimensions, and these other sizes.
OPENING = ((1, 2), (1, 1), (2, 2), (1, 3), (1, 2), (2, 1), (0, 1), (1, 0))
DIMENSIONS, LENGTHS, PLACES = (
    (1, 1, 1, 1, 2, 2, 2, 3),
    (1, 1, 2, 2, 2, 3, 3, 4, 6),
    (0, 1, 2, 3, 5, 8, 12, 20),
)
# The outcomes of a space that is not a product, and whether their chances are left open.
FLAT = ((2, False), (2, True), (3, False), (4, False), (3, True))
MAX_FACTORS = 4


@dataclass(frozen=True)
class Plan:
    sizes: dict[Term, Term]
    families: dict[Term, Family]
    defined: dict[Term, Definition]
    tails: dict[Term, str | None]
    listed: int  # how many values of a sequence are free
    factors: tuple[int, ...]
    is_uneven: bool
    noises: dict[Term, Noise]
    shares_draws: bool
    unordered: frozenset[Term]  # the lists of σ-algebras that are no filtration
    seed: int


def _structural(terms: Sequence[Term], named: Sequence[Term]) -> list[Term]:
    """The whole numbers that decide which entries, members and outcomes there are."""
    found = {v for variable in named for size in sizes_of(variable) for v in size.free}
    for part in subterms(*terms):
        if part.op in ("read", "apply"):
            found.update(*(index.free for index in part.args[1:]))
        elif part.op in (*RANGED, "mutual", "array", "uniform_range", "iid"):
            found.update(*(limit.free for limit in part.args[: 3 if part.op != "array" else 2]))
    return [v for v in named if v in found and v.data.integer and not v.data.shape]


def _is_plain(variable: Term) -> bool:
    """Whether it is a random number or array, and no sequence or σ-algebra."""
    parameters, result = Signature.of(variable)
    return parameters[0].op == "outcomes" and result.op != "events"


def _named_laws(hypotheses: Sequence[Term]) -> dict[Term, Noise]:
    """For the variables of which a law with infinitely many values is assumed, or that of such a variable."""
    found: dict[Term, Noise] = {}
    tests = [t for t in subterms(*hypotheses) if t.op == "same_law"]
    for test in sorted(tests, key=lambda t: t.args[2].op == "space"):
        about = [v for v in sorted(test.free) if v.type == FUNCTION and _is_plain(v)]
        noise = NOISES.get(layers(test.args[2])[-1].op) or next((found[v] for v in about if v in found), None)
        found |= {v: found.get(v, noise) for v in about if noise}
    return found


class Planner:
    def __init__(self, hypotheses: Sequence[Term], others: Sequence[Term], meter: Meter) -> None:
        terms = [*hypotheses, *others]
        parts, self.meter = list(subterms(*terms)), meter
        self.variables = variables(*terms)
        self.functions = [v for v in self.variables if v.type == FUNCTION]
        self.structural = _structural(terms, self.variables)
        self.draws = Draws(terms, seed=2)
        self._on_sizes = [
            c for h in hypotheses for c in conjuncts(h) if c.free and c.free <= {*self.structural}
        ]
        shapes = [shape_in(sort) for f in self.functions for sort in Signature.of(f).parameters]
        shapes += [t.args[0].data.shape for t in parts if t.op in ("forall", "exists", "sup", "inf")]
        shapes += [size[1:] for v in self.variables if len(size := sizes_of(v)) > 1]
        self._dimensions = {v for shape in shapes for size in shape for v in size.free}
        self._counts = {
            v for t in parts if t.op in (*RANGED, "mutual") for limit in t.args[1:3] for v in limit.free
        }
        self._counts.update(*(size.free for v in self.variables for size in sizes_of(v)))
        self._definitions = [found for h in hypotheses for found in definitions(h)]
        self._families = {f: self._suitable(f, hypotheses) for f in self.functions}
        is_split = any(t.op in ("independent", "mutual", "same_law") for t in subterms(*hypotheses))
        is_split |= any(self._is_filtration(f) for f in self.functions)
        self._is_split, self._has_range = is_split, any(t.op == "uniform_range" for t in parts)
        self._may_share = not any(t.op in ("independent", "mutual") for t in subterms(*hypotheses))
        self._laws = _named_laws(hypotheses)
        self._has_pairs = any(t.op == "independent" for t in subterms(*hypotheses))
        ordered = (t.args[0].free & t.args[1].free for t in subterms(*hypotheses) if t.op == "coarser")
        self._unordered = frozenset(self.functions).difference(*ordered)
        self._has_sequences = any(map(is_sequence, self.functions))
        self._is_random = any(map(is_random, self.functions))

    @staticmethod
    def _is_filtration(function: Term) -> bool:
        parameters, result = Signature.of(function)
        return result.op == "events" and bool(result.args or len(parameters) > 1)

    @staticmethod
    def _suitable(function: Term, hypotheses: Sequence[Term]) -> list[Family]:
        if Signature.of(function).result.op == "integers":
            return [STEP]
        said = {
            t.op
            for t in subterms(*hypotheses)
            if t.op in (*PROPERTIES, "grad") and function in t.args[0].free
        }
        wanted = {"differentiable" if op == "grad" else op for op in said - {"borel"}}
        found = [family for family in FAMILIES if wanted <= {*family.suits.split()}]
        is_map = bool(Signature.of(function).result.args)
        return sorted(found, key=lambda family: is_map and family is not LINEAR) or [LINEAR]

    def _sizes(self, turn: int, dimension: int, length: int) -> dict[Term, Term]:
        def size(v: Term) -> int:
            if v in self._dimensions or (v in self._counts and (turn < len(OPENING) or self.draws.below(3))):
                return dimension if v in self._dimensions else length
            is_place = v not in self._counts and self._has_sequences and turn > 1 and self.draws.below(2)
            return self.draws.pick(PLACES) if is_place else (v in self._counts) + self.draws.below(length)

        start = {v: fmpq(size(v)) for v in self.structural}
        sampler = Sampler(self._on_sizes, self.structural, turn, self.meter)
        best = None
        for _ in range(8):
            point = sampler.complete(start, loose=True)
            if point is not None and all(type(x) is fmpq and abs(x) <= MAX_SIZE for x in point.values()):
                distance = sum(abs(point[v] - start[v]) for v in start)
                best = min(best or (distance, point), (distance, point), key=lambda pair: pair[0])
                if not distance:
                    break
        if best is None:
            raise Unsure
        return {v: num(value) for v, value in best[1].items()}

    def _noises(self, turn: int, is_wild: bool) -> dict[Term, Noise]:
        found = dict(self._laws)
        plain = [v for v in self.functions if _is_plain(v) and Signature.of(v).result.op == "reals"]
        for v in () if not (is_wild and plain) else plain if turn % 2 else [self.draws.pick(plain)]:
            orders = [int(n.data.floor()) for n in Signature.of(v).parameters[0].args if n.op == "num"]
            options = [*map(heavy, orders), NOISES["exponential"], NEAR_ZERO]
            found.setdefault(v, options[turn // 2 % len(options)])
        return found

    def _defined(self, turn: int, noises: dict[Term, Noise]) -> dict[Term, Definition]:
        """The exact ones nearly always, so that they hold by construction."""
        chosen: dict[Term, Definition] = {}
        for found in sorted(self._definitions, key=lambda found: not found.is_exact):
            if _is_plain(found.function) and not (noises and found.function not in noises):
                continue  # on a finite space its equations are solved like any others
            earlier = (chosen[f] for f in found.calls if f in chosen)
            if any(found.function in other.calls and not (found.shift or other.shift) for other in earlier):
                continue  # each would wait for the other
            is_wanted = found.is_exact or (found.calls and turn % 2 == 0) or self.draws.below(3) == 0
            if is_wanted and not (
                is_sequence(found.function) and turn % 5 == 3 and found.function in found.calls
            ):
                chosen.setdefault(found.function, found)
        return chosen

    def _family(self, turn: int, options: list[Family]) -> Family:
        """Each odd turn has the next, and the even ones mostly a simple one."""
        if turn % 2:
            return options[(turn + 1) // 2 % len(options)]
        return options[0 if turn < 4 else min(self.draws.below(len(options)) for _ in range(3))]

    def _space(self, turn: int, length: int) -> tuple[tuple[int, ...], bool]:
        """The outcomes of each independent factor, and whether their chances are left open."""
        if not self._is_random:
            return (), False
        outcomes, is_uneven = FLAT[turn % len(FLAT)]
        if not self._is_split or (turn > 4 and not self.draws.below(5)):
            return (outcomes,), is_uneven
        count = min(max(length, 2), MAX_FACTORS)
        count = self.draws.pick((2, count, count, min(count + 1, 3))) if turn > 3 else count
        if self._has_pairs and length == 3 and self.draws.below(2):  # a third member may be their parity
            return (2, 2), False
        first = max(length, 2) if self._has_range else 3 if count == 2 and turn % 7 == 6 else 2
        return (first, *[2] * (count - 1)), is_uneven and count < MAX_FACTORS

    def plan(self, turn: int, is_wild: bool) -> Plan:
        """The simplest kinds come first. If it `is_wild`, some variable has a long tail or nears a pole."""
        pick = self.draws.pick
        dimension, length = OPENING[turn] if turn < len(OPENING) else (pick(DIMENSIONS), pick(LENGTHS))
        families = {f: self._family(turn, options) for f, options in self._families.items()}
        families |= {
            f: EXPONENTIAL for f in families if is_wild and turn % 2 == 0 and EXPONENTIAL in self._families[f]
        }
        tails = {
            f: None if turn < 2 or is_random(f) or not self.draws.below(3) else pick(TAILS)
            for f in self.functions
        }
        listed = pick((1, 1, 2)) if any(tails.values()) else max(min(length + 1 - self._may_share, 4), 2)
        noises = self._noises(turn, is_wild)
        defined = self._defined(turn, noises)
        is_all_noise = noises and all(f in noises or f in defined for f in self.functions if is_random(f))
        space = ((1,), False) if is_all_noise else self._space(turn, length)
        shares = self._may_share and turn % (2 if is_wild else 3) == 1
        sizes = self._sizes(turn, dimension, length)
        unordered = self._unordered if turn > 2 and self.draws.below(2) else frozenset()
        return Plan(sizes, families, defined, tails, listed, *space, noises, shares, unordered, turn)

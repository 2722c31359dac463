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
from .families import FAMILIES, LINEAR, NEAR_ZERO, NOISES, STEP, TAILS, Family, Noise, heavy

MAX_SIZE = 24
# At each turn: the dimension of the vectors that functions take, and the other sizes.
SIZES = (
    (1, 2),
    (1, 1),
    (2, 2),
    (1, 3),
    (1, 2),
    (1, 1),
    (2, 1),
    (1, 2),
    (1, 4),
    (2, 2),
    (1, 3),
    (3, 1),
    (1, 6),
)
# The outcomes of each independent factor of the space, and whether their chances are left open.
FLAT = (((2,), False), ((3,), False), ((2,), True), ((4,), False), ((3,), True))
PRODUCTS = (
    ((2, 2), False),
    ((2, 2), True),
    ((2, 2), False),
    ((2, 2, 2), False),
    ((3, 2), False),
    ((2,), True),
)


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
        self._spaces = [*PRODUCTS, *FLAT[1:3]] if is_split else [*FLAT]
        self._may_share = not any(t.op in ("independent", "mutual") for t in subterms(*hypotheses))
        self._laws = _named_laws(hypotheses)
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
        return [family for family in FAMILIES if wanted <= {*family.suits.split()}] or [LINEAR]

    def _sizes(self, turn: int) -> dict[Term, Term]:
        dimension, length = SIZES[turn % len(SIZES)]
        start = {
            v: fmpq(
                dimension
                if v in self._dimensions
                else length
                if v in self._counts
                else self.draws.below(length)
            )
            for v in self.structural
        }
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
        for v in [self.draws.pick(plain)] if is_wild and plain else ():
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
            is_wanted = found.is_exact or (found.calls and turn % 2 == 0) or self.draws.below(3) == 0
            if is_wanted and not (
                is_sequence(found.function) and turn % 5 == 3 and found.function in found.calls
            ):
                chosen.setdefault(found.function, found)
        return chosen

    def plan(self, turn: int, is_wild: bool) -> Plan:
        """The simplest kinds come first. If it `is_wild`, some variable has a long tail or nears a pole."""
        pick = self.draws.pick
        families = {
            f: options[(turn + 1) // 2 % len(options)]
            if turn % 2
            else options[0]
            if turn < 4
            else pick(options)
            for f, options in self._families.items()
        }
        tails = {f: None if turn < 2 or self.draws.below(3) == 0 else pick(TAILS) for f in self.functions}
        factors, is_uneven = self._spaces[turn % len(self._spaces)] if self._is_random else ((), False)
        listed = 2 + turn % 3 // 2 if not any(tails.values()) else pick((1, 1, 2))
        noises = self._noises(turn, is_wild)
        defined = self._defined(turn, noises)
        if (
            self._is_random
            and noises
            and all(f in noises or f in defined for f in self.functions if is_random(f))
        ):
            factors, is_uneven = (1,), False
        space = factors, is_uneven, noises, self._may_share and turn % 3 == 1
        return Plan(self._sizes(turn), families, defined, tails, listed, *space, turn)

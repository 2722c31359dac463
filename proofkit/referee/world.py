"""A typical point in floats, which makes up each value when it is first asked for.

It is quick enough to try hundreds of edits, and has a value for every entry of any array, sequence, function
or random variable. It only chooses what the kernel is asked to prove.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from random import Random
from typing import Any, Literal

import numpy as np

from ..terms.kinds import KINDS
from ..terms.kinds.functions import FUNCTIONS
from ..terms.signatures import Signature
from ..terms.term import INFINITY, MINUS_INFINITY, RANGED, RELATIONS, Term, bare, subterms

Cell = tuple[Term, tuple[Any, ...]]  # a variable, and its indices or arguments
# Of the reals. Only "signed" and "wild" ones are negative, and the latter differ widely in size.
Style = Literal["small", "large", "mixed", "signed", "discrete", "wild"]

CHANCES = (0.1, 0.15, 0.2, 0.12, 0.25, 0.18)  # of the outcomes; every σ-algebra tells just which half came
MAX_RANGE, MAX_WORK = 60, 400_000
NOISE = 1e-9  # what rounding may leave of 0
_RANGES = {
    "small": (0.15, 0.85),
    "large": (1.2, 2.6),
    "mixed": (0.2, 2.2),
    "signed": (-1.5, 1.5),
    "wild": (0.1, 2),
}
_SCALES = {"mixed": (0.15, 0.5, 1, 1, 3), "wild": (0.01, 0.1, 0.5, 1, 5, 30, -0.3, -4)}
_COUNTS = frozenset("dmnKNT")  # letters that are seldom below 1
_PROBES = (0.31, 0.83, 1.0, 1.57, 2.0, 3.0, -0.6)  # stand for all values of a bound variable
_NODES, _WEIGHTS = (values.tolist() for values in np.polynomial.legendre.leggauss(14))


class NoValue(Exception):
    """The term is undefined here."""


class Unknown(Exception):
    """Floats cannot tell."""


class World:
    def __init__(self, seed: int, style: Style, sizes: frozenset[Term], *, wide: bool) -> None:
        """Unless `wide`, the whole numbers that are no sizes are small enough to be indices."""
        self.seed, self.style, self.sizes, self.wide = seed, style, sizes, wide
        self.cells: dict[Cell, float] = {}
        self.seen: dict[Cell, None] = {}  # in the order in which they were first read
        self.bound: dict[Term, Any] = {}
        self.is_rough = False  # something was approximated, such as an integral or a supremum
        self.is_unsettled = False  # a limit was still on the move
        self.is_near_pole = False  # something may owe its value to rounding, as tan(π/2) does
        self.filled: set[Term] = set()  # the folds that have had a value over a range that is not empty
        self.roots: frozenset[Term] = frozenset()  # the functions that give the square root of a matrix
        self.lopsided: frozenset[str] = frozenset()  # the names of matrices that are never made symmetric
        self.work = self.effort = 0  # for the present value, and in all
        self._known: dict[Term, dict[tuple[Any, ...], Any]] = {}

    def truth(self, formula: Term) -> bool | None:
        """`None` where it has no value, or none that floats can tell."""
        try:
            return bool(self.value(formula))
        except (NoValue, Unknown):
            return None

    def value(self, term: Term) -> Any:
        if not self.bound:
            self.work = 0
        try:
            return self(term)
        except (ZeroDivisionError, ValueError, np.linalg.LinAlgError):
            raise NoValue from None
        except OverflowError:
            raise Unknown from None

    def __call__(self, term: Term) -> Any:
        op = term.op
        if op in _PLAIN:
            return _PLAIN[op](*[self(arg) for arg in term.args])
        if op in _QUICK:
            return _QUICK[op](self, term)
        if op not in _REMEMBERED:
            raise Unknown
        known = self._known.setdefault(term, {})
        key = tuple([self.bound.get(v) for v in _free(term)])
        if key not in known:
            self.work += 1
            self.effort += 1
            if self.work > MAX_WORK:
                raise Unknown
            known[key] = _REMEMBERED[op](self, *term.args) if op not in _FOLDS else self._fold(term)
        return known[key]

    def update(self, values: dict[Cell, float]) -> None:
        self.cells |= values
        changed = {variable for variable, _ in values}
        self._known = {term: known for term, known in self._known.items() if changed.isdisjoint(term.free)}

    def forget(self) -> None:
        self._known, self.seen = {}, {}

    def cell_of(self, term: Term) -> Cell | None:
        """Where its value is kept, if it is a variable's."""
        while term.op in ("shown", "given"):
            term = term.args[term.op == "given"]
        if term.op == "var" and term not in self.bound:
            return term, ()
        if term.op in ("read", "apply") and term.args[0] not in self.bound:
            return self._cell(term.args[0], [self(arg) for arg in term.args[1:]])
        return None

    def _cell(self, head: Term, place: Sequence[Any]) -> Cell:
        return head, tuple([_rounded(value) for value in place])

    def read(self, cell: Cell) -> float:
        self.seen[cell] = None
        if cell not in self.cells:
            self.cells[cell] = self._made_up(*cell)
        return self.cells[cell]

    def _made_up(self, variable: Term, place: tuple[Any, ...]) -> float:
        is_function = variable.type == "function"
        result = Signature.of(variable).result if is_function else None
        shape = result.args if result is not None else variable.data.shape
        is_square = len(shape) == 2 and shape[0] is shape[1] and self.style != "signed"
        is_square &= variable.data.name not in self.lopsided
        if is_square:  # symmetric and positive definite, as prose so often says
            place = (*place[:-2], *sorted(place[-2:]))
        whole, real = list[float](), list[float]()
        for value in _flat(place):
            (whole if value == int(value) else real).append(value)
        draw = Random(f"{self.seed} {variable.data.name} {[*map(int, whole)]}")
        if variable.data.integer or (result is not None and result.op == "integers"):
            if variable in self.sizes:
                return draw.choice((2, 3, 3, 4, 5) if self.wide else (3, 4))
            return draw.randint(2, 9) if self.wide and self.style != "discrete" else draw.choice((1, 2, 2, 3))
        if self.style == "discrete":  # so that an event such as X = x can happen
            return draw.choice((1, 2))
        low, high = _RANGES["large" if variable.data.name in _COUNTS and not place else self.style]
        share = draw.random()
        if real:  # smooth in its real arguments
            share = (1 + math.sin(7 * share + sum(draw.uniform(0.5, 1.5) * x for x in real))) / 2
        value = low + (high - low) * share
        if self.style == "wild" or (self.style == "mixed" and variable.data.name not in _COUNTS):
            scale = Random(f"{self.seed} {variable.data.name}").choice(_SCALES[self.style])
            value *= abs(scale) if self.seed % 200 < 100 or is_square else scale
        return value / 5 if is_square and place[-1] != place[-2] else value

    @contextmanager
    def binding(self, variable: Term) -> Iterator[dict[Term, Any]]:
        outer = self.bound
        self.bound = dict(outer)
        try:
            yield self.bound
        finally:
            self.bound = outer

    def each(self, variable: Term, values: Sequence[Any], body: Term, test: Term | None = None) -> list[Any]:
        found = []
        with self.binding(variable) as bound:
            for value in values:
                bound[variable] = value
                if test is None or self(test):
                    found.append(self(body))
        return found

    def span(self, low: float, high: float) -> range:
        if low != int(low) or high != int(high):
            raise NoValue
        if high - low > MAX_RANGE:
            raise Unknown
        return range(int(low), int(high))

    def _fold(self, term: Term) -> Any:
        index, low, high, test, body = term.args
        found = _FOLDS[term.op](self.each(index, span := self.span(self(low), self(high)), body, test))
        if span:
            self.filled.add(term)
        return found

    def with_pole(self, term: Term) -> Any:
        values = [self(arg) for arg in term.args]
        found = _WITH_POLES[term.op](*values)
        if abs(found) > 1 / NOISE or abs(values[term.op == "div"]) < NOISE:
            self.is_near_pole = True
        return found

    def compare(self, term: Term) -> bool:
        left, right = self(term.args[0]), self(term.args[1])
        if not math.isfinite(left - right):
            raise Unknown
        size = max(abs(left), abs(right))
        is_tie = abs(left - right) <= (1e-4 if self.is_rough else 1e-9) * size
        if size < 1e-11 and not is_tie:  # what is left after cancelling, or two numbers too small to tell
            if left * right > 0:
                raise Unknown
            is_tie = True
        if is_tie and self.style == "wild" and term.op in ("lt", "gt", "ne") and not self.bound:
            raise Unknown
        return bool(getattr(operator, term.op)(0 if is_tie else left - right, 0))

    def entry(self, term: Term) -> Any:
        head, place = term.args[0], [self(arg) for arg in term.args[1:]]
        if term.op == "read":
            for index, size in zip(place, head.data.shape, strict=True):
                if index != int(index) or not 0 <= index < self(size):
                    raise NoValue
        if head in self.roots:
            return _at(_root(place[0]), place[1:])
        if head not in self.bound:
            return self.read(self._cell(head, place))
        return _at(self.bound[head], place)

    def outcomes(self, law: Term) -> list[int]:
        if law.op == "space":
            return list(range(len(CHANCES)))
        if law.op != "conditional":
            raise Unknown
        half = len(CHANCES) // 2
        self.is_rough |= law.args[0].op != "generated" or not _is_abstract(law.args[0])
        return [outcome for outcome in range(len(CHANCES)) if outcome // half == self(law.args[1]) // half]

    def mean(self, outcome: Term, law: Term, body: Term) -> float:
        possible = self.outcomes(law)
        chances, values = [CHANCES[n] for n in possible], self.each(outcome, possible, body)
        return float(sum(map(operator.mul, chances, values)) / sum(chances))

    def probes(self, variable: Term) -> list[Any]:
        self.is_rough = True
        if variable.type == "function":
            raise Unknown
        if not variable.data.shape:
            return [value for value in _PROBES if value == int(value) or not variable.data.integer]
        shape = [len(self.span(0, self(size))) for size in variable.data.shape]
        return [_tuples(np.random.default_rng(n).uniform(-1, 2, shape).tolist()) for n in range(4)]

    def extreme(
        self, choose: Callable[[list[float]], float], variable: Term, test: Term, body: Term
    ) -> float:
        if not (values := self.each(variable, self.probes(variable), body, test)):
            raise Unknown
        return choose(values)

    def integral(self, x: Term, low: Term, high: Term, body: Term) -> float:
        self.is_rough = True
        ends = [math.pi / 2 * (1 if end is INFINITY else -1) for end in (low, high)]
        is_finite = low is not MINUS_INFINITY and high is not INFINITY
        for n, end in enumerate((low, high)):
            if end.type == "number":
                ends[n] = self(end) if is_finite else math.atan(self(end))
        middle, radius = (ends[0] + ends[1]) / 2, (ends[1] - ends[0]) / 2
        nodes = [middle + radius * node for node in _NODES]
        weights = [
            w * radius / (1 if is_finite else math.cos(t) ** 2) for w, t in zip(_WEIGHTS, nodes, strict=True)
        ]
        values = self.each(x, nodes if is_finite else [*map(math.tan, nodes)], body)
        return float(sum(map(operator.mul, weights, values)))

    def series(self, index: Term, start: Term, body: Term) -> float:
        self.is_rough = True
        return float(sum(self.each(index, self.span(self(start), self(start) + 40), body)))

    def limit(self, x: Term, target: Term, side: Term, body: Term) -> float:
        self.is_rough = True
        counts = any(part.op in RANGED and x in part.args[2].free for part in subterms(body))
        if target.type == "number":
            points = [self(target) + math.copysign(gap, self(side)) for gap in (1e-5, 1e-6)]
        else:
            points = [far * (1 if target is INFINITY else -1) for far in ((7, 8) if counts else (1e5, 1e6))]
        before, last = self.each(x, points, body)
        self.is_unsettled |= not math.isclose(before, last, rel_tol=1e-4)
        return float(last)

    def derivative(self, x: Term, point: Term, body: Term) -> float:
        self.is_rough = True
        below, above = self.each(x, [self(point) - 1e-3 / 7, self(point) + 1e-3 / 7], body)
        return float((above - below) * 3500)

    def gradient(self, function: Term, point: Term, *indices: Term) -> float:
        variable, body = function.args
        here, place = np.array(self(point)), tuple(int(self(index)) for index in indices)
        if (head := _only_applied(body)) is not None:  # any values and gradients fit some function
            return self.read((head, (_rounded(self(point)), -1, *place)))
        self.is_rough, step = True, np.zeros_like(here)
        step[place] = 1e-4
        below, above = self.each(variable, [_tuples((here + s).tolist()) for s in (-step, step)], body)
        return float((above - below) / 2e-4)

    def matrix(self, term: Term) -> Any:
        return np.array(self(term), dtype=float)

    def is_positive(self, term: Term, least: float) -> bool:
        found = self.matrix(term)
        return bool(np.allclose(found, found.T) and np.linalg.eigvalsh(found).min() > least)


def _only_applied(body: Term) -> Term | None:
    """The function variable, if the body only applies it."""
    while body.op in ("shown", "given"):
        body = body.args[body.op == "given"]
    is_plain = body.op == "apply" and len(body.args) == 2 and body.args[1].op == "array"
    return body.args[0] if is_plain and bare(body.args[1].args[2]).op == "read" else None


def _is_abstract(algebra: Term) -> bool:
    generators = (v for v in algebra.free if v.type == "function")
    return all(Signature.of(v).result.op == "events" for v in generators)


@cache
def _free(term: Term) -> tuple[Term, ...]:
    return tuple(term.free)


def _flat(values: Any) -> Iterator[float]:
    for value in values:
        yield from _flat(value) if type(value) is tuple else (value,)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _rounded(value: Any) -> Any:
    return tuple(map(_rounded, value)) if type(value) is tuple else round(value, 8)


def _at(array: Any, place: Sequence[float]) -> Any:
    for index in place:
        if not 0 <= index < len(array):
            raise NoValue
        array = array[int(index)]
    return array


@lru_cache(maxsize=64)
def _inverse(matrix: tuple[tuple[float, ...], ...]) -> Any:
    return np.linalg.inv(np.array(matrix, dtype=float)).tolist()


@lru_cache(maxsize=64)
def _root(matrix: tuple[tuple[float, ...], ...]) -> Any:
    values, vectors = np.linalg.eig(np.array(matrix, dtype=float))
    if np.iscomplexobj(values) or values.min(initial=0) < 0:
        raise NoValue
    return (vectors * np.sqrt(values) @ np.linalg.inv(vectors)).tolist()


def _determinant(world: World, matrix: Term) -> float:
    found = world.matrix(matrix)
    return float(np.linalg.det(found)) if np.linalg.matrix_rank(found) == len(found) else 0.0


def _binomial(x: float, k: float) -> float:
    if k != int(k) or k > MAX_RANGE:
        raise NoValue
    return math.prod((x - n) / (n + 1) for n in range(int(k))) if k >= 0 else 0


def _given(world: World, term: Term) -> Any:
    if not world(term.args[0]):
        raise NoValue
    return world(term.args[1])


_WITH_POLES: dict[str, Callable[..., Any]] = {
    **{name: getattr(math, name) for name in ("log", "pow", "tan", "gamma")},
    "div": operator.truediv,
    "inv": lambda x: 1 / x,
}
_PLAIN: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")},
    **{name: getattr(math, name) for name in FUNCTIONS if hasattr(math, name) and name not in _WITH_POLES},
    "max": max, "min": min, "not": operator.not_, "indicator": int,
    "floor": lambda x: math.floor(x + 1e-9), "ceil": lambda x: math.ceil(x - 1e-9),
    "relu": lambda x: max(x, 0), "sign": lambda x: (x > 0) - (x < 0),
    "factorial": lambda x: math.gamma(x + 1), "binomial": _binomial,
    "beta": lambda x, y: math.gamma(x) * math.gamma(y) / math.gamma(x + y),
    "pi": lambda: math.pi, "true": lambda: True, "false": lambda: False,
}  # fmt: skip
_QUICK: dict[str, Callable[[World, Term], Any]] = {
    **dict.fromkeys(RELATIONS, World.compare),
    **dict.fromkeys(("read", "apply"), World.entry),
    **dict.fromkeys(_WITH_POLES, World.with_pole),
    # These exist, as far as a few points can tell.
    **{kind.exists: lambda world, term: 1 for kind in KINDS.values() if kind.exists},
    **dict.fromkeys(("has_gradient", "moments", "borel"), lambda world, term: 1),
    "num": lambda world, term: int(term.data.p) / int(term.data.q),
    "var": lambda world, term: world.bound[term] if term in world.bound else world.read((term, ())),
    "shown": lambda world, term: world(term.args[0]),
    "given": _given,
    "and": lambda world, term: all(map(world, term.args)),
    "or": lambda world, term: any(map(world, term.args)),
    "implies": lambda world, term: not world(term.args[0]) or world(term.args[1]),
    "ite": lambda world, term: world(term.args[1 if world(term.args[0]) else 2]),
}
_FOLDS: dict[str, Callable[..., Any]] = {
    "sum": math.fsum, "prod": math.prod, "maximum": max, "minimum": min, "all": all, "any": any,
}  # fmt: skip
_REMEMBERED: dict[str, Callable[..., Any]] = {
    **_FOLDS,
    "array": lambda world, index, size, body: tuple(world.each(index, world.span(0, world(size)), body)),
    "expect": World.mean,
    "prob": World.mean,
    "almost": lambda world, outcome, law, body: all(world.each(outcome, world.outcomes(law), body)),
    "forall": lambda world, variable, body: all(world.each(variable, world.probes(variable), body)),
    "exists": lambda world, variable, body: any(world.each(variable, world.probes(variable), body)),
    "sup": lambda world, *parts: world.extreme(max, *parts),
    "inf": lambda world, *parts: world.extreme(min, *parts),
    "integral": World.integral,
    "series": World.series,
    "limit": World.limit,
    "derivative": World.derivative,
    "grad": World.gradient,
    "det": _determinant,
    "inverse": lambda world, matrix, *place: _at(_inverse(world(matrix)), [*map(world, place)]),
    "opnorm": lambda world, matrix: float(np.linalg.norm(world.matrix(matrix), 2)),
    "lambda_max": lambda world, matrix: float(np.linalg.eigvalsh(world.matrix(matrix)).max()),
    "psd": lambda world, matrix: world.is_positive(matrix, -1e-9),
    "pd": lambda world, matrix: world.is_positive(matrix, 1e-9),
}

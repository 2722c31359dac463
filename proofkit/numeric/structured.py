"""Small exact matrices with the structure that hypotheses ask for, which random entries rarely have."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache
from typing import Any

from flint import fmpq, fmpq_mat

from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.kinds.matrices import MATRICES
from ..terms.meter import Meter
from ..terms.term import Term, bare, node, subterms
from .draws import Draws
from .floats import Rough, Trial

TRIES = 14  # matrices for one hypothesis
MAX_SIDE = 5


class _Shapes:
    """Each public method draws a matrix of one family."""

    def __init__(self, draws: Draws, rows: int, columns: int, levels: list[fmpq]) -> None:
        self.draws, self.rows, self.columns, self.levels = draws, rows, columns, levels

    def _small(self, rows: int, columns: int) -> fmpq_mat:
        entries = [self.draws.pick((0, 1, 1, -1, 2, -2, 3)) for _ in range(rows * columns)]
        return fmpq_mat(rows, columns, entries)

    def _diagonal(self, values: Sequence[fmpq | int], rows: int, columns: int) -> fmpq_mat:
        entries = [self.draws.pick(values) if i == j else 0 for i in range(rows) for j in range(columns)]
        return fmpq_mat(rows, columns, entries)

    def _rotation(self, size: int) -> fmpq_mat:
        """Cayley's transform of a skew matrix is orthogonal and rational."""
        half, one = self._small(size, size), self._diagonal([1], size, size)
        skew = half - half.transpose()
        return (one - skew) * (one + skew).inv() * self._diagonal([1, 1, -1], size, size)

    def _with_spectrum(self, values: Sequence[fmpq | int]) -> fmpq_mat:
        diagonal = self._diagonal(values, self.rows, self.rows)
        if self.rows > 1 and self.draws.below(4):  # or else it would often be a multiple of the identity
            diagonal[0, 0], diagonal[1, 1] = values[:2]
        if not self.draws.below(4):
            return diagonal
        turn = self._rotation(self.rows)
        return turn * diagonal * turn.transpose()

    def plain(self) -> fmpq_mat:
        return self._small(self.rows, self.columns)

    def orthonormal(self) -> fmpq_mat:
        inner = self._diagonal([1], self.rows, self.columns)
        return self._rotation(self.rows) * inner * self._rotation(self.columns)

    def low_rank(self) -> fmpq_mat:
        rank = self.draws.below(max(min(self.rows, self.columns), 1))
        return self._small(self.rows, rank) * self._small(rank, self.columns)

    def stochastic(self) -> fmpq_mat:
        return fmpq_mat(self.draws.array(False, (self.rows, self.columns), "weights"))

    def gram(self) -> fmpq_mat:
        factor = self._small(self.rows, self.draws.pick((1, 1, 2, self.rows)))
        return factor * factor.transpose()

    def definite(self) -> fmpq_mat:
        level = self.draws.pick([fmpq(1), *(abs(x) for x in self.levels if x)])
        return self.gram() + self._diagonal([level], self.rows, self.rows)

    def symmetric(self) -> fmpq_mat:
        half = self.plain()
        return half + half.transpose()

    def skew(self) -> fmpq_mat:
        half = self.plain()
        return half - half.transpose()

    def between_levels(self) -> fmpq_mat:
        low, high = self.draws.pick(self.levels), self.draws.pick(self.levels)
        return self._with_spectrum([low, high, (low + high) / 2])

    def projection(self) -> fmpq_mat:
        return self._with_spectrum([0, 1])

    def oblique(self) -> fmpq_mat:
        """Idempotent, or its own inverse, and seldom symmetric."""
        basis, values = self.definite(), self.draws.pick(([0, 1], [0, 1], [1, -1]))
        return basis * self._diagonal(values, self.rows, self.rows) * basis.inv()

    def triangular(self) -> fmpq_mat:
        """Nilpotent, or with determinant 1."""
        upper, corner = self.plain().tolist(), self.draws.below(2)
        return fmpq_mat(
            [[x if i < j else corner * (i == j) for j, x in enumerate(row)] for i, row in enumerate(upper)]
        )


_Family = Callable[[_Shapes], fmpq_mat]
_ANY: tuple[_Family, ...] = (_Shapes.plain, _Shapes.orthonormal, _Shapes.low_rank, _Shapes.stochastic)
_DEFINITE: tuple[_Family, ...] = (_Shapes.gram, _Shapes.definite, _Shapes.between_levels)
_QUADRATIC: tuple[_Family, ...] = (_Shapes.projection, _Shapes.oblique, _Shapes.orthonormal)
_SQUARE: tuple[_Family, ...] = (
    *_ANY,
    *_DEFINITE,
    _Shapes.symmetric,
    _Shapes.skew,
    _Shapes.projection,
    _Shapes.oblique,
    _Shapes.triangular,
)


@cache
def _kinds(hypothesis: Term) -> frozenset[str]:
    return frozenset(part.op for part in subterms(hypothesis)).intersection(MATRICES)


@cache
def _array_equation(hypothesis: Term) -> tuple[Term, ...]:
    """The quantifiers of an equation between arrays that are written as wholes, and then that equation."""
    if not (hypothesis.op == "shown" and len(hypothesis.args) == 2 and hypothesis.args[1].op != "all"):
        return ()
    nest = [bare(hypothesis)]
    while nest[-1].op in ("all", "given"):
        nest.append(bare(nest[-1].args[-1]))
    parts = tuple(part for part in nest if part.op != "given")
    has_matrix = any(len(v.data.shape) > 1 for v in hypothesis.free)
    return parts if len(parts) > 1 and parts[-1].op == "eq" and has_matrix else ()


def _gaps(state: State, nest: Sequence[Term]) -> Iterator[Any]:
    if len(nest) == 1:
        yield state(node("sub", *nest[0].args))
        return
    with closing(state.indices(nest[0])) as indices:
        for _ in indices:
            yield from _gaps(state, nest[1:])


def _solved(nest: Sequence[Term], point: Point, variable: Term, meter: Meter) -> list[Any] | None:
    """The array with a few entries moved, so that the equation holds if it is affine in them."""
    is_vector = len(variable.data.shape) == 1
    rows = [point[variable]] if is_vector else point[variable]
    start = [x for row in rows for x in row]

    def shaped(entries: list[Any]) -> list[Any]:
        width = len(rows[0])
        return entries if is_vector else [entries[n : n + width] for n in range(0, len(entries), width)]

    def gaps(entries: list[Any]) -> list[Any]:
        return list(_gaps(Trial(point | {variable: shaped(entries)}, Rough, meter), nest))

    if not start or not all(type(x) is fmpq for x in start):
        return None
    base, *moved = (gaps([x + (n == m) for n, x in enumerate(start)]) for m in range(-1, len(start)))
    if not base or not all(type(x) is fmpq for column in (base, *moved) for x in column):
        return None
    system, rank = fmpq_mat([[*(c[n] - gap for c in moved), gap] for n, gap in enumerate(base)]).rref()
    for row in system.tolist()[:rank]:
        if (pivot := next(n for n, x in enumerate(row) if x)) == len(start):
            return None
        start[pivot] -= row[-1]
    return shaped(start)


def _drawn(broken: Term, point: Point, variable: Term, draws: Draws) -> list[Any]:
    """A matrix, or a list of matrices of one family. One may also lie above or below another."""
    is_list = len(variable.data.shape) == 3
    first = point[variable][0] if is_list else point[variable]
    rows, columns = len(first), len(first[0])
    scalars = (x for v, x in point.items() if type(x) is fmpq and not v.data.integer)
    shapes = _Shapes(draws, rows, columns, [*draws.constants, *scalars, fmpq(-1)])
    is_ordered = not _kinds(broken).isdisjoint(("psd", "pd"))
    likely = _DEFINITE if is_ordered else _SQUARE if _kinds(broken) or draws.below(3) == 0 else _QUADRATIC
    family = draws.pick(_ANY if rows != columns else likely if draws.below(4) else _SQUARE)
    scale = fmpq(draws.pick((10, 10, 10, 10, -10, 50, 1)) if _kinds(broken) else 10, 10)
    others = [
        point[v] for v in sorted(broken.free) if v is not variable and v.data.shape == variable.data.shape
    ]
    if is_list:
        return [(family(shapes) * scale).tolist() for _ in point[variable]]
    found = family(shapes) * scale
    other = draws.pick(others) if others and is_ordered else None
    if other is not None and all(type(x) is fmpq for row in other for x in row):
        found = fmpq_mat(other) + found * draws.pick((1, -1))
    return list(found.tolist())


def _is_small(value: Any) -> bool:
    return not isinstance(value, list) or (0 < len(value) <= MAX_SIDE and _is_small(value[0]))


def _meets(point: Point, formulas: Sequence[Term], meter: Meter) -> bool:
    with suppress(Undefined, Unsure):
        return all(map(Trial(point, Rough, meter), formulas))
    return False


def restructure(
    point: Point, broken: Term, settled: set[Term], open_: set[Term], draws: Draws, meter: Meter
) -> Term | None:
    """Change one array so that a hypothesis on matrices holds, and say which. Those that hold are kept."""
    nest = _array_equation(broken)
    if not (nest or _kinds(broken)):
        return None
    arrays = [
        v
        for v in sorted(broken.free & open_)
        if type(point[v]) is list and not v.data.integer and _is_small(point[v])
    ]
    matrices = [v for v in arrays if len(v.data.shape) in (2, 3)]
    unknowns = sorted((v for v in arrays if nest and len(v.data.shape) < 3), key=lambda v: len(v.data.shape))
    for turn in range(TRIES + len(unknowns) if matrices else len(unknowns)):
        with suppress(Undefined):
            if turn < len(unknowns):
                value = _solved(nest, point, variable := unknowns[turn], meter)
            else:
                value = _drawn(broken, point, variable := draws.pick(matrices), draws)
            kept = sorted(h for h in settled if variable in h.free)
            if value is not None and _meets(point | {variable: value}, [broken, *kept], meter):
                point[variable] = value
                return variable
    return None

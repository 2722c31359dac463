"""The values of the kinds that speak of a whole matrix, from its entries at a point."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial, reduce
from typing import Any, TypeAlias

from flint import ctx, fmpq, fmpq_mat, fmpq_poly

from ..term import ZERO, Term, along_axes, conjunction, new_indices, node, num
from .evaluator import Evaluator, Rule, Unsure
from .maps import item

MAX_INEXACT = 6  # rows of a matrix with an irrational entry
MAX_SPECTRUM = 12  # rows of a matrix whose eigenvalues are looked for
MAX_FACTORED = 24  # bits of a number under a root
LEAST_BITS = 256  # of an eigenvalue's enclosure

Rows: TypeAlias = list[list[Any]]
_ROOT = node("pow", ZERO, num(fmpq(1, 2)))


def _is_rational(rows: Rows) -> bool:
    return all(type(x) is fmpq for row in rows for x in row)


def _total(s: Evaluator, numbers: Iterable[Any]) -> Any:
    return reduce(partial(s.arithmetic, "add"), numbers, fmpq(0))


def _transposed(rows: Rows) -> Rows:
    return [list(column) for column in zip(*rows, strict=True)]


def _product(s: Evaluator, left: Rows, right: Rows) -> Rows:
    columns = _transposed(right)
    return [[_total(s, map(partial(s.arithmetic, "mul"), row, c)) for c in columns] for row in left]


def _faddeev_leverrier(s: Evaluator, rows: Rows) -> tuple[list[Any], Rows]:
    """The elementary symmetric functions of the eigenvalues, from the 0th on, and the adjugate."""
    size = len(rows)
    sums: list[Any] = [fmpq(1)]
    adjugate = product = [[fmpq(0)] * size] * size
    for k in range(1, size + 1):
        adjugate = [
            [s.arithmetic("sub", sums[-1] if i == j else fmpq(0), x) for j, x in enumerate(row)]
            for i, row in enumerate(product)
        ]
        product = _product(s, rows, adjugate)
        sums.append(s.arithmetic("mul", fmpq(1, k), _total(s, (product[i][i] for i in range(size)))))
    return sums, adjugate


def _det(s: Evaluator, rows: Rows) -> Any:
    return fmpq_mat(rows).det() if _is_rational(rows) else _faddeev_leverrier(s, rows)[0][-1]


def _inverse(s: Evaluator, rows: Rows) -> Rows:
    if s.compare(_det(s, rows), fmpq(0)) == 0:
        return [[fmpq(0)] * len(rows)] * len(rows)
    if _is_rational(rows):
        return list(fmpq_mat(rows).inv().tolist())
    sums, adjugate = _faddeev_leverrier(s, rows)
    return [[s.arithmetic("div", x, sums[-1]) for x in row] for row in adjugate]


def _definite(least_sign: int, s: Evaluator, rows: Rows) -> fmpq:
    """Real eigenvalues have the sign of their elementary symmetric functions."""
    if any(s.compare(rows[i][j], rows[j][i]) for i in range(len(rows)) for j in range(i)):
        return fmpq(0)
    if _is_rational(rows):
        sums = [c * (-1) ** k for k, c in enumerate(reversed(fmpq_mat(rows).charpoly().coeffs()))]
    else:
        sums = _faddeev_leverrier(s, rows)[0]
    return fmpq(int(all(s.compare(c, fmpq(0)) >= least_sign for c in sums)))


def _root(s: Evaluator, square: Any) -> Any:
    """With no square factor under the root, so that equal roots look alike."""
    scale = fmpq(1)
    if type(square) is fmpq and square and square.height_bits() < MAX_FACTORED:
        squared = math.prod(p ** (n // 2) for p, n in (square.p * square.q).factor())
        scale = fmpq(squared, square.q)
        square /= scale * scale
    return s.arithmetic("mul", scale, s.function(_ROOT, [square, fmpq(1, 2)]))


def _written(rows: Rows) -> Term:
    i, j = new_indices(2)
    places = ((r, c, x) for r, row in enumerate(rows) for c, x in enumerate(row))
    parts = (
        node("ite", conjunction([node("eq", i, num(r)), node("eq", j, num(c))]), num(x), ZERO)
        for r, c, x in places
    )
    return along_axes("array", (i, j), (num(len(rows)),) * 2, reduce(partial(node, "add"), parts))


def _largest_factor(polynomial: fmpq_poly) -> tuple[fmpq_poly, Any] | None:
    """Of a polynomial with real roots only: the irreducible factor with the largest, and a ball around it."""
    found = []
    for factor, _ in polynomial.factor()[1]:
        roots: list[Any] = factor.complex_roots()  # each with its multiplicity
        found += [(factor, root.real) for root, _ in roots]
    return next((pair for pair in found if all(pair is other or pair[1] > other[1] for other in found)), None)


def _top_eigenvalue(s: Evaluator, rows: Rows) -> Any:
    """Of a symmetric matrix. A rational or quadratic one is given as such, so that ties can be seen."""
    if len(rows) == 1:
        return rows[0][0]
    if not _is_rational(rows):
        if len(rows) > 2:
            return None
        (a, b), (_, d) = rows
        half = s.arithmetic("mul", fmpq(1, 2), s.arithmetic("sub", a, d))
        radius = _root(s, _product(s, [[half, b]], [[half], [b]])[0][0])
        return _total(s, (d, half, radius))
    if len(rows) > MAX_SPECTRUM:
        return None
    s.meter.work += 10 * len(rows) ** 2
    with ctx.workprec(max(ctx.prec, LEAST_BITS)):
        found = _largest_factor(fmpq_mat(rows).charpoly())
    if found is None:
        return None
    factor, ball = found
    *lower, top = factor.coeffs()
    if len(lower) == 1:
        return -lower[0] / top
    if len(lower) == 2:
        centre = -lower[1] / (2 * top)
        return s.arithmetic("add", centre, _root(s, centre * centre - lower[0] / top))
    return s.inexact.enclosed(ball, node("lambda_max", _written(rows)))


def _lambda_max(s: Evaluator, rows: Rows) -> Any:
    symmetric = [
        [s.arithmetic("mul", fmpq(1, 2), s.arithmetic("add", x, rows[j][i])) for j, x in enumerate(row)]
        for i, row in enumerate(rows)
    ]
    return _top_eigenvalue(s, symmetric) if rows else None


def _opnorm(s: Evaluator, rows: Rows) -> Any:
    if not rows or not rows[0]:
        return fmpq(0)
    wide = rows if len(rows) <= len(rows[0]) else _transposed(rows)
    square = _top_eigenvalue(s, _product(s, wide, _transposed(wide)))
    return None if square is None else _root(s, square)


_VALUES: dict[str, Callable[[Evaluator, Rows], Any]] = {
    "det": _det,
    "inverse": _inverse,
    "opnorm": _opnorm,
    "lambda_max": _lambda_max,
    "psd": partial(_definite, 0),
    "pd": partial(_definite, 1),
}


def _value(s: Evaluator, op: str, rows: Rows) -> Any:
    """A number, or all the rows of an inverse. None where the kind has no stated value, or it is too dear."""
    if not all(type(row) is list and not any(type(x) is list for x in row) for row in rows):
        return None
    if op != "opnorm" and any(len(row) != len(rows) for row in rows):
        return None
    if len(rows) > MAX_INEXACT and not _is_rational(rows):
        return None
    s.meter.work += 2 + len(rows) ** 2
    return _VALUES[op](s, rows)


def _of_matrix(state: Evaluator, term: Term) -> Any:
    array, *indices = term.args
    value = state.once(term.op, array, lambda: _value(state, term.op, state(array)))
    if value is None:
        raise Unsure
    return item(value, [*map(state, indices)])


VALUES: dict[str, Rule] = dict.fromkeys(_VALUES, _of_matrix)

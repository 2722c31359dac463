"""The kinds that speak of a whole matrix, as terms in its unrolled entries."""

from __future__ import annotations

from collections.abc import Sequence

from ...terms.evaluate import Unsure
from ...terms.term import ONE, ZERO, Term, node, num
from ..unroll import folded
from .slopes import put

Rows = Sequence[Sequence[Term]]


def _det(rows: Rows) -> Term:
    if len(rows) == 1:
        return rows[0][0]
    (a, b), (c, d) = rows
    return folded("sub", folded("mul", a, d), folded("mul", b, c))


def _largest(trace: Term, det: Term) -> Term:
    """The larger eigenvalue of a symmetric matrix with two rows."""
    half = folded("div", trace, num(2))
    return folded("add", half, folded("sqrt", folded("relu", folded("sub", folded("mul", half, half), det))))


def of_matrix(op: str, rows: Rows, path: Sequence[int]) -> Term:
    """Up to two rows, which is what a function or a random matrix is tried at."""
    if not 0 < len(rows) <= 2 or len(rows) != len(rows[0]):
        raise Unsure
    first, last, det = rows[0][0], rows[-1][-1], _det(rows)
    match op:
        case "det":
            return det
        case "inverse":
            i, j = path
            cofactor = ONE if len(rows) == 1 else rows[1 - i][1 - j] if i == j else folded("neg", rows[i][j])
            return folded("div", cofactor, det)
        case "lambda_max":
            return first if len(rows) == 1 else _largest(folded("add", first, last), det)
        case "opnorm" if len(rows) == 1:
            return folded("abs", first)
        case "opnorm":
            a, b, c, d = (folded("mul", x, x) for row in rows for x in row)
            squares = folded("add", folded("add", a, b), folded("add", c, d))
            return folded("sqrt", _largest(squares, folded("mul", det, det)))
    signs = [node("le" if op == "psd" else "lt", ZERO, x) for x in (first, last, det)]
    return put(node("ite", node("and", node("eq", rows[0][-1], rows[-1][0]), *signs), ONE, ZERO), {})

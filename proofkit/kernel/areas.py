"""Encloses an integral over a bounded interval, piece by piece, by Taylor's theorem in Arb."""

from __future__ import annotations

from functools import cache

from flint import arb, arb_series, ctx, fmpq

from ..errors import require
from ..terms.term import Term, substitute
from ..terms.text import fill
from .enclosure import BITS, ORDER, Evaluation
from .normal import polynomial

DEGREE = 8  # of the remainder. It is even, so the power that it multiplies has one sign.
TOLERANCE = fmpq(1, 2**40)  # for each piece
MAX_PIECES = 400


def _on_piece(body: Term, x: Term, low: fmpq, high: fmpq) -> arb:
    values, radius = Evaluation({x: (low, high)}), arb((high - low) / 2)
    try:
        near, wide = (
            values.series(body, {x: arb_series([at, 1], prec=ORDER)})
            for at in (arb((low + high) / 2), arb(low).union(arb(high)))
        )
    except ArithmeticError:
        least, most = values.range(body)
        return arb.nan() if values.assumed else least.union(most) * 2 * radius
    terms = (
        (wide if k == DEGREE else near)[k] * radius ** (k + 1) / (k + 1) for k in range(0, DEGREE + 1, 2)
    )
    return 2 * sum(terms, arb(0))


@cache
def area(integral: Term) -> arb:
    """A ball that holds the integral, if that exists and its ends are in order. It may be infinite."""
    require(integral.op == "integral", "expected an integral")
    x, start, end, body = integral.args
    stretched = fill("x*(z - y)", substitute(body, {x: fill("y + x*(z - y)", x, start, end)}), start, end)
    body, total, pieces = polynomial(stretched).term, arb(0), [(fmpq(0), fmpq(1))]
    with ctx.workprec(BITS):
        for low, high in pieces:
            part = _on_piece(body, x, low, high)
            if (part.is_finite() and part.rad() < TOLERANCE * (1 + abs(part))) or len(pieces) > MAX_PIECES:
                total += part
            else:
                pieces += [(low, (low + high) / 2), ((low + high) / 2, high)]
    return total

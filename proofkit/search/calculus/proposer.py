"""Asks sympy for an antiderivative that the tables lack."""

from __future__ import annotations

from ...kernel.poly import Poly
from ...terms.term import Term


def sympys_primitive(poly: Poly, x: Term) -> Poly | None:
    return None

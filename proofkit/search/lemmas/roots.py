"""Rational bounds on √x that are exact where it equals √y·u. Each table has those below and those above."""

from __future__ import annotations

from .argument import Argument, Lemma


def _bound(premise: str, conclusion: str, *bottoms: str) -> Lemma:
    def proof(here: Argument) -> None:
        roots = [here.axiom("root", radicand, "2") for radicand in "xy"]
        here.have(conclusion, *roots, *(here.axiom("inverse", bottom) for bottom in bottoms))

    return Lemma(f"{premise} and y > 0 and u > 0", conclusion, proof)


FOR_ROOTS = (
    (
        _bound("x >= y*u**2", "sqrt(x) >= sqrt(y)*u"),
        _bound("x >= 0", "sqrt(x) >= sqrt(y)*2*x*u/(x + y*u**2)", "x + y*u**2"),
    ),
    (_bound("x >= 0", "sqrt(x) <= sqrt(y)*(x + y*u**2)/(2*y*u)", "y", "u"),),
)
FOR_RECIPROCALS = (
    (_bound("x > 0", "1/sqrt(x) >= sqrt(y)*2*u/(x + y*u**2)", "sqrt(x)", "x + y*u**2"),),
    (
        _bound("x >= y*u**2", "1/sqrt(x) <= sqrt(y)/(y*u)", "sqrt(x)", "y", "u"),
        _bound("x > 0", "1/sqrt(x) <= sqrt(y)*(x + y*u**2)/(2*y*u*x)", "sqrt(x)", "x", "y", "u"),
    ),
)

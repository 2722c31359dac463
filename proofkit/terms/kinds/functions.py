"""The functions of real numbers. sympy's name for one is its own, unless its row gives another."""

from __future__ import annotations

from functools import partial
from typing import Any

from flint import fmpq

from . import exact
from .row import NUMBER, Kind

_borel = partial(Kind, measurable=True)
_PAIR = (NUMBER, NUMBER)


def _alias(meaning: str, domain: str, takes: tuple[str, ...] = (NUMBER,), **names: Any) -> Kind:
    return _borel(takes, domain=domain, meaning=meaning, unfold=True, **names)


FUNCTIONS: dict[str, Kind] = {
    "abs": _borel(
        domain="True",
        exact=abs,
        whole="with its arguments",
        numpy="abs",
        meaning="x if x >= 0 else -x",
        derivative=("x/abs(x)",),
        smooth="x != 0",
        facts={
            "above": "abs(x) >= x and abs(x) >= -x and abs(x) >= 0",
            "cases": "abs(x) == x if x >= 0 else abs(x) == -x",
        },
        sympy="Abs",
        notation="|{0}|",
    ),
    "relu": _borel(
        domain="True",
        exact=lambda x: max(x, fmpq(0)),
        whole="with its arguments",
        meaning="x if x >= 0 else 0",
        derivative=("1 if x >= 0 else 0",),
        smooth="x != 0",
        facts={"above": "relu(x) >= x and relu(x) >= 0", "cases": "relu(x) == x if x >= 0 else relu(x) == 0"},
    ),
    "max": _borel(
        _PAIR,
        domain="True",
        exact=max,
        whole="with its arguments",
        numpy="maximum",
        meaning="x if x >= y else y",
        derivative=("1 if x >= y else 0", "0 if x >= y else 1"),
        smooth="x != y",
        facts={
            "above": "max(x, y) >= x and max(x, y) >= y",
            "cases": "max(x, y) == x if x >= y else max(x, y) == y",
        },
        sympy="Max",
    ),
    "min": _alias("-max(-x, -y)", "True", _PAIR, sympy="Min", numpy="minimum"),
    "sign": _alias("1 if x > 0 else -1 if x < 0 else 0", "True", numpy="sign"),
    "floor": _borel(
        domain="True",
        exact=lambda x: fmpq(x.floor()),
        whole="always",
        numpy="floor",
        facts={"bounds": "floor(x) <= x < floor(x) + 1"},
        notation="⌊{0}⌋",
    ),
    "ceil": _alias("-floor(-x)", "True", sympy="ceiling", numpy="ceil", notation="⌈{0}⌉"),
    "pow": _borel(
        _PAIR,
        exact=exact.power,
        numpy="power",
        domain="(x >= 0 or floor(y) == y) and (y >= 0 or x != 0)",
        derivative=("y*x**(y - 1)", "x**y*log(x)"),
        smooth="x > 0",
        rising="x >= 0 and y > 0",
        falling="x > 0 and y < 0",
        facts={
            "positive": "implies(x > 0, x**y > 0)",
            "zero": "implies(x == 0 and y > 0, x**y == 0)",
            "zeroth": "implies(y == 0, x**y == 1)",
            "first": "implies(y == 1, x**y == x)",
            "one": "implies(x == 1, x**y == 1)",
            "large": "implies(x >= 1 and y >= 0 or 0 < x <= 1 and y <= 0, x**y >= 1)",
            "small": "implies(0 < x <= 1 and y >= 0 or x >= 1 and y <= 0, x**y <= 1)",
            "log": "implies(x > 0, log(x**y) == y*log(x))",
            "add": "implies(x > 0, x**(y + z) == x**y*x**z)",
            "successor": "implies(n >= 0, x**(n + 1) == x*x**n)",
            "product": "implies(n >= 0, (x*y)**n == x**n*y**n)",
            "split": "implies(n >= 0 and y >= 0 and floor(y) == y, x**(n + y) == x**n*x**y)",
            "whole": "implies(n >= 0 and floor(x) == x, floor(x**n) == x**n)",
            "convex": "implies(x > 0 and (y >= 1 or y <= 0), x**y >= 1 + y*(x - 1))",
            "exp": "implies(x >= 0 and y >= 0, 0 <= x**y <= exp(y*(x - 1)))",
            "concave": "implies(x > 0 and 0 <= y <= 1, x**y <= 1 + y*(x - 1))",
        },
        sympy="Pow",
    ),
    "sqrt": _alias("x**(1/2)", "x >= 0", numpy="sqrt"),
    "exp": _borel(
        domain="True",
        exact=exact.through(0, 1),
        arb="exp",
        numpy="exp",
        smooth="True",
        derivative=("exp(x)",),
        rising="True",
        facts={
            "positive": "exp(x) > 0",
            "tangent": "exp(x) >= 1 + x and (x == 0 or exp(x) > 1 + x)",
            "small": "implies(x <= 0, exp(x) <= 1) and implies(x < 0, exp(x) < 1)",
            "add": "exp(x + y) == exp(x)*exp(y)",
        },
    ),
    "log": _borel(
        exact=exact.through(1, 0),
        arb="log",
        numpy="log",
        smooth="True",
        domain="x > 0",
        derivative=("1/x",),
        rising="x > 0",
        facts={
            "tangent": "implies(x > 0, log(x) <= x - 1 and (x == 1 or log(x) < x - 1))",
            "sign": "implies(x >= 1, log(x) >= 0) and implies(x > 1, log(x) > 0)",
            "exp": "implies(x > 0, exp(log(x)) == x)",
            "product": "implies(x > 0 and y > 0, log(x*y) == log(x) + log(y))",
            "inverse": "implies(x > 0, log(1/x) == -log(x))",
        },
    ),
    "sin": _borel(
        domain="True",
        exact=exact.through(0, 0),
        arb="sin",
        numpy="sin",
        smooth="True",
        derivative=("cos(x)",),
        rising="-pi/2 <= x <= pi/2",
        facts={
            "bounds": "-1 <= sin(x) <= 1 and sin(x)**2 + cos(x)**2 == 1",
            "positive": "implies(0 < x < pi, sin(x) > 0)",
            "tangent": "implies(x >= 0, sin(x) <= x) and implies(x <= 0, sin(x) >= x)",
            "add": "sin(x + y) == sin(x)*cos(y) + cos(x)*sin(y)",
            "reflect": "sin(-x) == -sin(x)",
            "period": "sin(x + 2*pi*n) == sin(x)",
            "values": "sin(pi/2) == 1 and sin(pi/3) == sqrt(3)/2"
            " and sin(pi/4) == sqrt(2)/2 and sin(pi/6) == 1/2",
        },
    ),
    "cos": _borel(
        domain="True",
        exact=exact.through(0, 1),
        arb="cos",
        numpy="cos",
        smooth="True",
        derivative=("-sin(x)",),
        falling="0 <= x <= pi",
        facts={
            "bounds": "-1 <= cos(x) <= 1",
            "positive": "implies(-pi/2 < x < pi/2, cos(x) > 0)",
            "add": "cos(x + y) == cos(x)*cos(y) - sin(x)*sin(y)",
            "reflect": "cos(-x) == cos(x)",
            "period": "cos(x + 2*pi*n) == cos(x)",
            "values": "cos(pi/2) == 0 and cos(pi/3) == 1/2"
            " and cos(pi/4) == sqrt(2)/2 and cos(pi/6) == sqrt(3)/2",
        },
    ),
    "tan": _alias("sin(x)/cos(x)", "cos(x) != 0", numpy="tan"),
    "asin": _borel(
        exact=exact.through(0, 0),
        arb="asin",
        numpy="arcsin",
        domain="-1 <= x <= 1",
        derivative=("1/sqrt(1 - x**2)",),
        smooth="-1 < x < 1",
        rising="-1 <= x <= 1",
        facts={
            "bounds": "implies(-1 <= x <= 1, -pi/2 <= asin(x) <= pi/2)",
            "inverse": "implies(-1 <= x <= 1, sin(asin(x)) == x and cos(asin(x)) == sqrt(1 - x**2))",
            "reflect": "implies(-1 <= x <= 1, asin(-x) == -asin(x))",
            "values": "asin(1) == pi/2 and asin(1/2) == pi/6",
        },
    ),
    "acos": _alias("pi/2 - asin(x)", "-1 <= x <= 1", numpy="arccos"),
    "atan": _borel(
        domain="True",
        exact=exact.through(0, 0),
        arb="atan",
        numpy="arctan",
        smooth="True",
        derivative=("1/(1 + x**2)",),
        rising="True",
        facts={
            "bounds": "-pi/2 < atan(x) < pi/2",
            "tail": "implies(x > 0, x/(1 + x**2) < pi/2 - atan(x) < 1/x)",
            "inverse": "implies(x > 0, atan(x) + atan(1/x) == pi/2)",
            "reflect": "atan(-x) == -atan(x)",
            "values": "atan(1) == pi/4",
        },
    ),
    "sinh": _alias("(exp(x) - exp(-x))/2", "True", numpy="sinh"),
    "cosh": _alias("(exp(x) + exp(-x))/2", "True", numpy="cosh"),
    "tanh": _alias("1 - 2/(exp(2*x) + 1)", "True", numpy="tanh"),
    "erf": _borel(
        domain="True",
        exact=exact.through(0, 0),
        arb="erf",
        smooth="True",
        derivative=("2*exp(-x**2)/sqrt(pi)",),
        rising="True",
        facts={
            "bounds": "-1 < erf(x) < 1",
            "reflect": "erf(-x) == -erf(x)",
            "tail": "implies(x > 0, 2*x/(2*x**2 + 1)*exp(-x**2)/sqrt(pi) < 1 - erf(x)"
            " < exp(-x**2)/(x*sqrt(pi)))",
        },
    ),
    "gamma": _borel(
        exact=exact.gamma,
        arb="gamma",
        domain="x > 0 or floor(x) != x",
        rising="x >= 3/2",
        falling="0 < x <= 7/5",
        facts={
            "positive": "implies(x > 0, gamma(x) > 0)",
            "successor": "implies(x > 0, gamma(x + 1) == x*gamma(x))",
            "half": "gamma(1/2) == sqrt(pi)",
            "product": "implies(x > 0, gamma(2*x) == 2**(2*x - 1)*gamma(x)*gamma(x + 1/2)/sqrt(pi))",
            "convex": "implies(x > 0 and 0 <= y <= 1, gamma(x + y) <= x**y*gamma(x))",
            "tail": "implies(x > 0, 0 < log(gamma(x)) - (x - 1/2)*log(x) + x - log(2*pi)/2 < 1/(12*x))",
        },
        notation="Γ({0})",
    ),
    "beta": _alias("gamma(x)*gamma(y)/gamma(x + y)", "x > 0 and y > 0", _PAIR, notation="B({0}, {1})"),
    "factorial": _alias("gamma(x + 1)", "x >= 0 and floor(x) == x", notation="({0})!"),
    "binomial": _borel(
        _PAIR,
        exact=exact.binomial,
        domain="floor(y) == y",
        meaning="0 if y < 0 else prod((x - i)/(i + 1) for i in range(y))",
        facts={"product": "implies(n >= 0, binomial(x, n) == prod((x - i)/(i + 1) for i in range(n)))"},
        notation="C({0}, {1})",
    ),
}

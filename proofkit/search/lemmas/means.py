"""The inequalities of the means, of Hölder and of Minkowski, for terms that may be 0."""

from __future__ import annotations

from .argument import Argument, lemma, plainly

_EACH = "for i in range(l, h)"
_SIGNS = f"all(a[i] >= 0 and b[i] >= 0 {_EACH})"
_CONJUGATE = "p > 1 and q > 1 and 1/p + 1/q == 1"


@lemma("k >= 0 and x >= 0 and y >= 0", "y**(k + 1) >= x**k*((k + 1)*y - k*x)", base=plainly)
def _tangent(here: Argument) -> None:
    here.have(
        "y**(k + 2) >= x**(k + 1)*((k + 2)*y - (k + 1)*x)",
        here.have(_tangent.conclusion),
        here.axiom("pow.successor", "x", "k"),
        here.axiom("pow.successor", "y", "k + 1"),
        here.have("x**k >= 0", here.axiom("pow.exp", "x", "k")),
    )


def _first(op: str, count: str) -> str:
    return f"{op}(a[i] for i in range(l, l + {count}))"


@lemma(
    "k >= 0 and all(a[i] >= 0 for i in range(l, l + k))",
    f"{_first('prod', 'k')} <= ({_first('sum', 'k')}/k)**k",
    base=plainly,
)
def geometric_mean(here: Argument) -> None:
    old, new = (f"({_first('sum', count)}/({count}))" for count in ("k", "k + 1"))
    last, total = here.have("a[l + k] >= 0"), here.have(f"{_first('sum', 'k')} >= 0")
    facts = [here.axiom("inverse", count) for count in ("k", "k + 1")]
    facts += [here.axiom("last_term", _first("sum", "k + 1")), here.axiom("empty", _first("sum", "k"))]
    here.have(f"{old} >= 0", total, *facts)
    here.have(f"{new} >= 0", total, last, *facts)
    step = here.have(f"(k + 1)*{new} - k*{old} == a[l + k]", *facts)
    bound = here.have(
        f"{new}**(k + 1) >= {old}**k*a[l + k]",
        here.use(_tangent, x=old, y=new),
        here.times(step, f"{old}**k"),
    )
    longer = here.axiom("last_term", _first("prod", "k + 1"))
    here.have(
        f"{_first('prod', 'k + 1')} <= {new}**(k + 1)",
        bound,
        last,
        longer,
        here.have(geometric_mean.conclusion),
    )


_ROOF = "exp({1}*(log(x) + {0}/x - 1))"


@lemma("u >= 0 and v >= 0 and x > 0", f"0 <= u**v <= {_ROOF.format('u', 'v')}")
def _below_roof(here: Argument) -> None:
    with here.supposing("v == 0", _below_roof.conclusion):
        pass
    with here.supposing("v > 0 and u == 0", _below_roof.conclusion):
        pass
    with here.supposing("v > 0 and u > 0", _below_roof.conclusion) as case:
        case.have("log(u) <= log(x) + u/x - 1")


_GEOMETRIC, _ARITHMETIC = f"prod(a[i]**b[i] {_EACH})", f"sum(b[i]*a[i] {_EACH})"


@lemma(f"x > 0 and {_SIGNS} and sum(b[i] {_EACH}) == 1", f"{_GEOMETRIC} <= exp(log(x) + {_ARITHMETIC}/x - 1)")
def _below_roofs(here: Argument) -> None:
    roof = _ROOF.format("a[{0}]", "b[{0}]")
    with here.each(f"0 <= a[j]**b[j] <= {roof.format('j')}", "l, h") as at:
        at.use(_below_roof, u="a[j]", v="b[j]")
    roofs = f"prod({roof.format('i')} {_EACH})"
    product = here.read(_GEOMETRIC)
    larger = here.read(f"prod({roof.format('i')} {_EACH})").args[4]
    order = here.scope.axiom("product_order", product, larger)
    here.have(
        f"{_GEOMETRIC} <= {roofs}", order, here.have(f"all(0 <= a[i]**b[i] <= {roof.format('i')} {_EACH})")
    )
    exponent = f"sum(b[i]*(log(x) + a[i]/x - 1) {_EACH})"
    here.have(
        f"{roofs} == exp({exponent})",
        here.axiom("product_log", roofs),
        here.have(f"all({roof.format('i')} > 0 {_EACH})"),
    )
    here.have(
        f"{exponent} <= log(x) + {_ARITHMETIC}/x - 1",
        here.times(here.have(f"sum(b[i] {_EACH}) == 1"), "log(x) - 1"),
    )
    here.scope.offer(here.axiom("exp.rising", exponent, f"log(x) + {_ARITHMETIC}/x - 1"))


@lemma("0 <= u < x", "exp(log(x) + u/x - 1) < x")
def _roof_is_low(here: Argument) -> None:
    facts = here.axiom("exp.rising.strictly", "log(x) + u/x - 1", "log(x)"), here.axiom("log.exp", "x")
    here.have(_roof_is_low.conclusion, here.have("u/x < 1"), *facts)


@lemma(f"{_SIGNS} and sum(b[i] {_EACH}) == 1", f"{_GEOMETRIC} <= {_ARITHMETIC}")
def weighted_geometric_mean(here: Argument) -> None:
    here.have(f"{_ARITHMETIC} >= 0")
    with here.supposing(f"{_GEOMETRIC} > {_ARITHMETIC}", "False") as case:
        case.have(
            "False", case.use(_below_roofs, x=_GEOMETRIC), case.use(_roof_is_low, u=_ARITHMETIC, x=_GEOMETRIC)
        )


@lemma("u >= 0 and x > 0 and p >= 1", "(u/x)**p*x**p == u**p")
def _quotient(here: Argument) -> None:
    for case in ("u == 0", "u > 0"):
        with here.supposing(case, _quotient.conclusion):
            pass


_young = lemma(f"u >= 0 and v >= 0 and {_CONJUGATE}", "u*v <= u**p/p + v**q/q")(plainly)


def _norm(array: str, power: str) -> str:
    return f"sum(({array})**{power} {_EACH})**(1/{power})"


@lemma("u >= 0 and p >= 1", "u**(1/p) >= 0 and (u**(1/p))**p == u")
def _root(here: Argument) -> None:
    for case in ("u == 0", "u > 0"):
        with here.supposing(case, _root.conclusion):
            pass


@lemma(
    f"all(a[i] >= 0 {_EACH}) and p >= 1 and x > {_norm('a[i]', 'p')}",
    f"x > 0 and sum((a[i]/x)**p {_EACH}) <= 1",
)
def _scaled(here: Argument) -> None:
    """Divided by more than its norm, an array has a norm of at most 1."""
    total, norm = f"sum(a[i]**p {_EACH})", _norm("a[i]", "p")
    here.have(f"{total} >= 0")
    root = here.use(_root, u=total)
    larger = here.have(
        f"x > 0 and x**p >= {total}", root, here.axiom("pow.rising", norm, "p", "x"), here.have(f"x > {norm}")
    )
    gap = "(a[j]/x)**p*x**p - a[j]**p"
    with here.termwise(gap, "==", "l, h") as at:
        at.use(_quotient, u="a[j]")
    same = here.have(f"sum({gap} for j in range(l, h)) == 0")
    here.have(f"sum((a[i]/x)**p {_EACH}) <= 1", larger, same, here.axiom("pow.positive", "x", "p"))


_PRODUCTS = f"sum(a[i]*b[i] {_EACH})"


@lemma(
    f"{_SIGNS} and {_CONJUGATE} and x > {_norm('a[i]', 'p')} and y > {_norm('b[i]', 'q')}",
    f"{_PRODUCTS} <= x*y",
)
def _hoelder_with_room(here: Argument) -> None:
    bounds = here.use(_scaled), here.use(_scaled, a="b[i]", p="q", x="y")
    gap = "(a[j]/x)**p/p + (b[j]/y)**q/q - a[j]/x*b[j]/y"
    with here.termwise(gap, ">=", "l, h") as at:
        at.use(_young, u="a[j]/x", v="b[j]/y")
    summed = here.have(f"sum({gap} for j in range(l, h)) >= 0")
    ratio = here.have(
        f"{_PRODUCTS}/x/y <= 1", summed, *bounds, *(here.axiom("inverse.sign", v) for v in "pq")
    )
    here.have(
        f"{_PRODUCTS} <= x*y", ratio, here.have("x > 0 and y > 0"), *(here.axiom("inverse", v) for v in "xy")
    )


_ROOM = "((u - x*y)/(x + y + u - x*y + 2))"


_room = lemma("x >= 0 and y >= 0 and u > x*y", f"{_ROOM} > 0 and (x + {_ROOM})*(y + {_ROOM}) < u")(plainly)


@lemma(f"{_SIGNS} and {_CONJUGATE}", f"{_PRODUCTS} <= {_norm('a[i]', 'p')}*{_norm('b[i]', 'q')}")
def hoelder(here: Argument) -> None:
    x, y = _norm("a[i]", "p"), _norm("b[i]", "q")
    for array, power in ("ap", "bq"):
        here.use(_root, u=f"sum({array}[i]**{power} {_EACH})", p=power)
    room = f"({_PRODUCTS} - {x}*{y})/({x} + {y} + {_PRODUCTS} - {x}*{y} + 2)"
    with here.supposing(f"{_PRODUCTS} > {x}*{y}", "False") as case:
        tight = case.use(_room, x=x, y=y, u=_PRODUCTS)
        case.have("False", tight, case.use(_hoelder_with_room, x=f"{x} + {room}", y=f"{y} + {room}"))


_convex = lemma("u >= 0 and v > 0 and p >= 1", "u**p >= v**p*(1 + p*(u/v - 1))")(plainly)


@lemma(
    "u >= 0 and v >= 0 and 0 <= w <= u + v and x > 0 and y > 0 and p >= 1",
    "(x + y)*(w/(x + y))**p <= x*(u/x)**p + y*(v/y)**p",
)
def _mixture(here: Argument) -> None:
    with here.supposing("w == 0", _mixture.conclusion) as case:
        signs = [case.have(f"({ratio})**p >= 0") for ratio in ("u/x", "v/y")]
        case.have(_mixture.conclusion, case.have("(w/(x + y))**p == 0"), *signs)
    with here.supposing("w > 0", _mixture.conclusion) as case:
        middle = "(w/(x + y))"
        positive = case.have(f"{middle} > 0"), case.have(f"{middle}**p > 0")
        slack = case.have(f"x*(u/x/{middle} - 1) + y*(v/y/{middle} - 1) >= 0")
        tangents = [case.use(_convex, u=ratio, v=middle) for ratio in ("u/x", "v/y")]
        weighted = [
            case.product(fact, case.have(f"{weight} > 0"))
            for fact, weight in zip(tangents, "xy", strict=True)
        ]
        case.have(_mixture.conclusion, *weighted, case.product(slack, positive[1], case.have("p > 0")))


_BETWEEN = f"p >= 1 and {_SIGNS} and all(0 <= c[i] <= a[i] + b[i] {_EACH})"


@lemma(
    f"{_BETWEEN} and x > {_norm('a[i]', 'p')} and y > {_norm('b[i]', 'p')}", f"{_norm('c[i]', 'p')} <= x + y"
)
def _minkowski_with_room(here: Argument) -> None:
    bounds = here.use(_scaled), here.use(_scaled, a="b[i]", x="y")
    gap = "x*(a[j]/x)**p + y*(b[j]/y)**p - (x + y)*(c[j]/(x + y))**p"
    with here.termwise(gap, ">=", "l, h") as at:
        at.use(_mixture, u="a[j]", v="b[j]", w="c[j]")
    summed = here.have(f"sum({gap} for j in range(l, h)) >= 0")
    scaled = here.have(f"sum((c[i]/(x + y))**p {_EACH}) <= 1", summed, *bounds)
    gap, total = "(c[j]/(x + y))**p*(x + y)**p - c[j]**p", f"sum(c[i]**p {_EACH})"
    with here.termwise(gap, "==", "l, h") as at:
        at.use(_quotient, u="c[j]", x="x + y")
    same = here.have(f"sum({gap} for j in range(l, h)) == 0"), here.have("(x + y)**p > 0")
    facts = here.have(f"{total} <= (x + y)**p", scaled, *same), here.use(_root, u=total), *bounds
    here.have(
        _minkowski_with_room.conclusion,
        *facts,
        here.axiom("pow.rising.strictly", "x + y", "p", _norm("c[i]", "p")),
    )


@lemma(_BETWEEN, f"{_norm('c[i]', 'p')} <= {_norm('a[i]', 'p')} + {_norm('b[i]', 'p')}")
def minkowski(here: Argument) -> None:
    x, y, both = (_norm(f"{array}[i]", "p") for array in "abc")
    room = f"({both} - {x} - {y})/3"
    with here.supposing(f"{both} > {x} + {y}", "False") as case:
        case.have(
            "False",
            case.use(_minkowski_with_room, x=f"{x} + {room}", y=f"{y} + {room}"),
            case.have(f"{room} > 0"),
        )

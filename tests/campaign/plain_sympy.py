"""What a script's calls into sympy are worth at a point. Each argument comes unevaluated, as a `Later`."""

import operator
from functools import partial, reduce

import sympy as sp
from plain_values import Array, Real, fails, moved, now, require, run, sign
from reference import TooClose

NEAR = sp.Rational(1, 10**6)
WHOLE = "ijkln"  # the names of the whole symbols


def _symbol(argument):
    """Python would have a number here, and no symbol, if the name is that of a loop."""
    if (symbol := now(argument).symbol) is None:
        raise TooClose
    return symbol


def _function(function, domain=lambda x: True):
    def apply(*args):
        values = [*map(now, args)]
        require(domain(*values))
        if any(abs(value.expr.xreplace(run.probes)) > 25 for value in values):
            raise TooClose
        return Real(function(*(value.expr for value in values)))

    return apply


def _binomial(x, k):
    return sp.Mul(*((x - i) / (i + 1) for i in range(int(Real(k))))) if sign(k) >= 0 else 0


def _piecewise(*pieces):
    for value, test in map(now, pieces):
        holds = now(test)
        run.branches += 1
        if holds:
            return now(value)
    require(False)


def _subs(term, first, value=None):
    """sympy puts pairs in one after another, so the last one moves the point first."""
    pairs = [(first, value)] if value else now(first)
    pairs = [*pairs.items()] if isinstance(pairs, dict) else [*map(now, pairs)]
    if not pairs:
        return now(term)
    old, new = pairs[-1]
    name = _symbol(old)
    if fails(new):  # like a helper's argument, it is needed where it is used
        run.spared = True
        require(name not in WHOLE)
        with moved({name: sp.nan}):
            return _subs(term, pairs[:-1])
    require(name not in WHOLE or now(new).is_whole)
    with moved({name: now(new)}):
        return Real(_subs(term, pairs[:-1]).expr)


def _fold(operation, empty, term, *limits):
    """The last limits are the outermost. A reversed range is empty; sympy's closed form may differ."""
    if not limits:
        return now(term)
    index, low, high = now(limits[-1])
    name, low, high, total = _symbol(index), int(now(low)), int(now(high)), Real(empty)
    run.in_doubt |= high < low
    for value in range(low, high + 1):
        with moved({name: value}):
            total = operation(total, _fold(operation, empty, term, *limits[:-1]))
    return total


def _in_variable(term, name, value):
    """The term as an expression in a new variable, which stands for the symbol and is near the value."""
    x = sp.Dummy(real=True)
    with moved({name: x}, {x: value.xreplace(run.probes)}):
        return x, now(term).expr


def _diff(term, *arguments):
    """sympy itself reads the variables and orders. The term has to be defined on both sides."""
    steps, values = {}, {}

    def variable(argument):
        return steps.setdefault(_symbol(argument), sp.Dummy(real=True))

    def written(item):
        if isinstance(item, tuple):
            require(int(now(item[1])) >= 0)
            return variable(item[0]), int(now(item[1]))
        return variable(item) if item.symbol or not steps else int(item)

    orders = [written(now(argument)) for argument in arguments]
    for symbol, step in steps.items():
        if isinstance(symbol, str):
            values[symbol] = now(run.point[symbol]).expr + step
        else:
            values.setdefault(symbol[0], Array(run.point[symbol[0]].entries)).entries[symbol[1]] += step
    centre = dict.fromkeys(steps.values(), sp.S.Zero)
    for step, _ in getattr(sp.Derivative(sp.Function("f")(*centre), *orders), "variable_count", ()):
        for side in (NEAR, -NEAR):
            with moved(values, centre | {step: side}):
                now(term)
    with moved(values, centre):
        return _finite(sp.diff(now(term).expr, *orders).xreplace(centre))


def _finite(expr):
    if expr.has(sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I, sp.Integral, sp.Limit, sp.AccumBounds):
        raise TooClose
    return Real(expr)


def _series(term, x, x0=0, n=6):
    centre = now(x0).expr
    t, expr = _in_variable(term, _symbol(x), centre)
    powers = (sp.diff(expr, t, k).subs(t, centre) * (now(x).expr - centre) ** k for k in range(int(now(n))))
    return _finite(sp.Add(*(power / sp.factorial(k) for k, power in enumerate(powers))))


def _limit(term, x, point, dir="+"):
    side, point = now(dir), now(point).expr
    t, expr = _in_variable(term, _symbol(x), point + (NEAR if side == "+" else -NEAR))
    return _finite(sp.limit(expr, t, point, side) if expr.has(t) else expr)


def _integrate(term, over, in_order=False):
    """Only where one formula serves at each of a few points inside, and has no pole between them."""
    if not isinstance(now(over), tuple):
        t, expr = _in_variable(term, _symbol(over), now(over).expr)
        return _finite(sp.integrate(expr, t).subs(t, now(over).expr))
    x, low, high = now(over)
    low, high = now(low), now(high)
    require(low <= high or not in_order)
    if low == high:
        return Real(0)
    inside = [low.expr + (high - low).expr * part for part in (NEAR, sp.S.Half, 1 - NEAR)]
    (t, expr), *others = (_in_variable(term, _symbol(x), value) for value in inside)
    poles = any(
        part.base.has(t) and not (part.exp.is_Integer and part.exp > 0) for part in expr.atoms(sp.Pow)
    )
    if poles or expr.has(sp.log) or any(other.xreplace({s: t}) != expr for s, other in others):
        raise TooClose
    return _finite(sp.integrate(expr, (t, low.expr, high.expr)))


def _suggestion(name, *args):
    """sympy sees the symbols, and not their values."""
    values = {key: now(value) for key, value in run.point.items() if not isinstance(value, Array)}
    symbols = {key: sp.Symbol(key, real=True) for key in values}
    back = {symbols[key]: value.expr for key, value in values.items()}
    with moved(symbols, {symbol: sp.Rational(7 + n, 101) for n, symbol in enumerate(back)}):
        first, *others = (now(argument).expr for argument in args)
    found = first.coeff(*others) if name == "coeff" else getattr(sp, name)(first, *others)
    if isinstance(found, list):
        return [_finite(item.xreplace(back)) for item in found]
    return _finite(sp.sympify(found).xreplace(back))


def _expand(term):
    return Real(sp.expand(now(term).expr))


REWRITES = "simplify factor cancel together doit powsimp trigsimp".split()
RELATIONS = {name.title(): getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
CALLS = {
    **dict.fromkeys([*REWRITES, "removeO", "S", "Integer"], now),
    **{name: _function(getattr(sp, name)) for name in ("exp", "sin", "cos", "atan")},
    **{name: partial(_suggestion, name) for name in "gcd lcm degree LC coeff solve numer denom".split()},
    **{name: lambda a, b, test=test: test(now(a), now(b)) for name, test in RELATIONS.items()},
    **dict.fromkeys(("Sum", "summation"), partial(_fold, operator.add, 0)),
    **dict.fromkeys(("Product", "product"), partial(_fold, operator.mul, 1)),
    "log": _function(sp.log, lambda x: x > 0),
    "factorial": _function(lambda x: sp.factorial(int(Real(x))), lambda x: int(x) >= 0),
    "binomial": _function(_binomial, lambda x, k: k.is_whole),
    "sqrt": lambda x: now(x) ** sp.S.Half,
    "floor": lambda x: now(x).floor(),
    "ceiling": lambda x: -(-now(x)).floor(),
    "sign": lambda x: sign(now(x).expr),
    "Abs": lambda x: abs(now(x)),
    "Max": lambda *args: reduce(max, map(now, args)),
    "Min": lambda *args: reduce(min, map(now, args)),
    "Rational": lambda top, bottom: now(top) / now(bottom),
    "KroneckerDelta": lambda i, j: int(now(i) == now(j)),
    "And": lambda *parts: all(map(now, parts)),
    "Or": lambda *parts: any(map(now, parts)),
    "Not": lambda part: not now(part),
    "Piecewise": _piecewise,
    "Integral": partial(_integrate, in_order=True),
    "expand": _expand,
    "integrate": _integrate,
    "subs": _subs,
    "diff": _diff,
    "series": _series,
    "limit": _limit,
}

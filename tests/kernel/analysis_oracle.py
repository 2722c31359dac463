"""The total reading of limits, series and integrals, by mpmath. It shares no code with the project.

It probes and does not prove, so it is right only for tame terms: breaks lie on `GRID`, and what converges
does so like a power.
"""

import operator
from functools import cache

import mpmath as mp

GRID = [mp.mpf(n) / 2 for n in range(-6, 7)]
PROBES = [*GRID, *(x + mp.mpf(3) / 16 for x in GRID), -9, 6, 9]
BLUR = mp.mpf(10) ** -7  # for comparing what is only approximated
TESTED = {
    "integrable": "integral",
    "summable": "series",
    "has_limit": "limit",
    "has_derivative": "derivative",
}
FUNCTIONS = {"f": lambda x: abs(x - 1), "g": lambda x: mp.floor(x) + x * x}


def _power(x, y):
    is_defined = (x >= 0 or y == int(y)) and (y >= 0 or x != 0)
    return x ** (int(y) if y == int(y) else y) if is_defined else mp.mpf(0)


def _inverse(x):
    return 1 / x if x else x


PLAIN = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "abs")},
    **{op: getattr(mp, op) for op in ("exp", "sin", "cos", "atan", "erf", "floor", "cosh", "sinh", "gamma")},
    "pi": lambda: +mp.pi,
    "infinity": lambda: mp.inf,
    "minus_infinity": lambda: -mp.inf,
    "div": lambda x, y: x * _inverse(y),
    "inv": _inverse,
    "pow": _power,
    "sqrt": lambda x: _power(x, mp.mpf(1) / 2),
    "log": lambda x: mp.log(x) if x > 0 else mp.mpf(0),
    "beta": mp.beta,
    "relu": lambda x: max(x, mp.mpf(0)),
    "max": max,
    "indicator": mp.mpf,
    "not": operator.not_,
}


@cache
def _is_approximate(term):
    return term.op in TESTED.values() or (term.op != "eventually" and any(map(_is_approximate, term.args)))


def _ways(target, side):
    """For each side, points ever closer to the target."""
    steps = [mp.mpf(n) / 10**digits for n, digits in ((11, 19), (17, 24), (13, 29))]
    if mp.isinf(target):
        return [[mp.sign(target) / step + mp.mpf(1) / 3 for step in steps]]
    return [[target + sign * step for step in steps] for sign in (1, -1) if sign * side >= 0]


def _limit(function, target, side):
    with mp.workdps(130):
        values = [function(x) for way in _ways(target, side) for x in way]
        return values[-1] if max(values) - min(values) < BLUR / 10 else None


def _integral(function, low, high):
    if high <= low:
        return mp.mpf(0)
    cuts = [low, *(x for x in (*GRID, *range(4, 32 if high == mp.inf else 0)) if low < x < high), high]
    with mp.workdps(60):
        near = [
            (cut, x) for cut in cuts[:16] + cuts[-1:] for way in _ways(cut, 0) for x in way if low < x < high
        ]
        if any(abs(function(x) * (x if mp.isinf(cut) else x - cut)) > 1e-4 for cut, x in near):
            return None
    total = mp.quad(function, cuts[1:-1], method="gauss-legendre", maxdegree=2) if len(cuts) > 3 else 0
    with mp.workdps(24):
        return total + sum(
            mp.quad(function, ends, maxdegree=4) for ends in {tuple(cuts[:2]), tuple(cuts[-2:])}
        )


def _series(function, start):
    with mp.workdps(40):
        if any(abs(function(k) * k) > 1e-4 for k in (mp.mpf(10**15), mp.mpf(10**15 + 1))):
            return None
        head = sum(function(mp.ceil(start) + n) for n in range(20))
        return head + mp.nsum(function, [mp.ceil(start) + 20, mp.inf], tol=1e-12)


@cache
def _found(op, args, values):
    """Its value, or None if it does not exist."""
    (variable, *limits, body), point = args, dict(values)
    limits = [value(limit, point) for limit in limits]

    def function(x):
        return value(body, point | {variable: x})

    if op == "derivative" and _is_approximate(body):  # its values are too coarse for a limit
        with mp.workdps(30):
            left, right = (mp.diff(function, limits[0], h=1e-10, direction=side) for side in (-1, 1))
        return right if abs(right - left) < BLUR else None
    if op == "derivative":
        return _limit(lambda x: (function(x) - function(limits[0])) / (x - limits[0]), limits[0], 0)
    return {"limit": _limit, "series": _series, "integral": _integral}[op](function, *limits)


def value(term, point):
    op, args = term.op, term.args
    if op in PLAIN:
        return PLAIN[op](*(value(arg, point) for arg in args))
    match op:
        case "num":
            return mp.mpf(int(term.data.p)) / int(term.data.q)
        case "var":
            return point[term]
        case "true" | "false":
            return op == "true"
        case "shown" | "given":
            return value(args[op == "given"], point)
        case "poly":
            atoms = [value(arg, point) for arg in args]
            return sum(mp.mpf(p) / q * mp.fprod(atoms[i] ** n for i, n in row) for p, q, row in term.data)
        case "apply":
            return FUNCTIONS[args[0].data.name](value(args[1], point))
        case "lt" | "le" | "eq" | "ne" | "ge" | "gt":
            left, right = (value(arg, point) for arg in args)
            blur = BLUR if _is_approximate(term) else mp.eps * 4096 * (abs(left) + abs(right))
            return getattr(operator, op)(0 if abs(left - right) <= blur else left - right, 0)
        case "and" | "or":
            return (all if op == "and" else any)(value(arg, point) for arg in args)
        case "implies":
            return not value(args[0], point) or value(args[1], point)
        case "ite":
            return value(args[1 if value(args[0], point) else 2], point)
        case "forall" | "exists":
            places = [mp.mpf(x) for x in (range(-3, 12) if args[0].data.integer else PROBES)]
            return (all if op == "forall" else any)(value(args[1], point | {args[0]: x}) for x in places)
        case "sum" | "all":
            low, high = (int(mp.ceil(value(end, point))) for end in args[1:3])
            terms = (value(args[4], point | {args[0]: mp.mpf(k)}) for k in range(low, min(high, low + 80)))
            return sum(terms, mp.mpf(0)) if op == "sum" else all(terms)
        case "eventually":
            with mp.workdps(130):
                ways = _ways(value(args[1], point), value(args[2], point))
                return mp.mpf(all(value(args[3], point | {args[0]: x}) for way in ways for x in way))
        case "continuous":
            variable, body = args[0].args

            def function(x):
                return value(body, point | {variable: x})

            ends = ((_limit(function, x, 0), function(x)) for x in GRID)
            return mp.mpf(all(limit is not None and abs(limit - own) < BLUR for limit, own in ends))
    found = _found(TESTED.get(op, op), args, frozenset((v, x) for v, x in point.items() if v in term.free))
    return mp.mpf(found is not None) if op in TESTED else found or mp.mpf(0)

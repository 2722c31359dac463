"""Seeded random terms and points, and a reference for the kernel's total reading."""

import operator

from flint import fmpq

from proofkit.kernel.witness import at_point
from proofkit.terms.evaluate import Undefined
from proofkit.terms.kinds import exact_value
from proofkit.terms.term import RANGED, RELATIONS
from proofkit.terms.text import declare, parse

NAMES = declare(
    dict.fromkeys("xyz", "real")
    | dict.fromkeys("mnk", "int")
    | {"a": "real[m]", "b": "int[n]", "w": "real[m][n]"}
)
VALUES = [fmpq(p, q) for p, q in [(0, 1), (0, 1), (1, 1), (-1, 1), (2, 1), (1, 2), (-3, 2), (5, 3)]]
WINDOW = range(-8, 12)  # a quantified index runs over this; the samples' ranges lie within it


def read(text):
    return parse(text, NAMES)


def random_point(rng):
    m, n = rng.randrange(4), rng.randrange(4)
    values = {name: rng.choice(VALUES) for name in "xyz"} | {
        "m": fmpq(m),
        "n": fmpq(n),
        "k": fmpq(rng.randrange(-1, 3)),
        "a": [rng.choice(VALUES) for _ in range(m)],
        "b": [fmpq(rng.randrange(-2, 3)) for _ in range(n)],
        "w": [[rng.choice(VALUES) for _ in range(n)] for _ in range(m)],
    }
    return {NAMES[name]: value for name, value in values.items()}


class Writer:
    """Writes formulas with rational values. Indices shadow one another, and the variable k."""

    def __init__(self, rng):
        self.rng = rng

    def index(self, scope):
        return self.rng.choice([*scope, *scope, *scope, "k", "0", *(f"{i} + 1" for i in scope[:1])])

    def loop(self, depth, scope):
        pick, index = self.rng.choice, self.rng.choice("ijk")
        limits = pick(["m", "m", "m", "n", "n", "2", "1, n", "-1, m", "k, k + 2", self.index(scope), "m/2"])
        inner = (*scope, index)
        test = f" if {self.formula(depth - 1, inner)}" if self.rng.random() < 0.4 else ""
        return f"for {index} in range({limits}){test}", inner

    def number(self, depth, scope=()):
        pick = self.rng.choice
        if depth <= 0:
            i, j = self.index(scope), self.index(scope)
            return pick(
                ["x", "y", "m", "2", "(1/2)", f"({i})", f"({j})", f"a[{i}]", f"b[{j}]", f"w[{i}][{j}]"]
            )
        if self.rng.random() < 0.45:
            loop, inner = self.loop(depth, scope)
            return f"{pick(['sum'] * 5 + ['prod', 'max', 'min'])}({self.number(depth - 1, inner)} {loop})"
        form = pick(
            "{}+{} {}-{} {}*{} {}*{} {}/{} {}**2 {}**-1 abs({}) relu({}) floor({}) ceil({}) sign({}) "
            "max({},{}) min({},{}) if".split()
        )
        left, right = self.number(depth - 1, scope), self.number(self.rng.randrange(depth), scope)
        if form == "if":
            return f"({left} if {self.formula(depth - 1, scope)} else {right})"
        return f"({form.format(left, right)})"

    def formula(self, depth, scope=()):
        pick, roll = self.rng.choice, self.rng.random()
        relation = pick(["<", "<=", "==", "!=", ">=", ">"])
        if depth <= 0 or roll < 0.35:
            if scope and self.rng.random() < 0.5:
                return f"({scope[-1]} {pick(['==', relation])} {self.index(scope[:-1])})"
            return f"({self.number(depth, scope)} {relation} {self.number(0, scope)})"
        if roll < 0.7:
            loop, inner = self.loop(depth, scope)
            return f"{pick(['all', 'any'])}({self.formula(depth - 1, inner)} {loop})"
        form = pick(["({} and {})", "({} or {})", "implies({}, {})", "(not {})", "({} if {} else {})"])
        return form.format(*(self.formula(depth - 1, scope) for _ in range(3)))


def value_at(term, point):
    """The evaluator's answer; None where the term is undefined."""
    try:
        return at_point(point, lambda state: state(term))
    except Undefined:
        return None


def total(term, point):
    """The value of a normal term where 1/0 and an empty maximum are 0, and arrays go on for ever."""
    op, args = term.op, term.args
    if op in ("num", "var"):
        return term.data if op == "num" else point[term]
    if op in ("forall", "exists"):
        cases = (total(args[1], point | {args[0]: fmpq(i)}) for i in WINDOW)
        return all(cases) if op == "forall" else any(cases)
    if op in RANGED:
        low, high = (int(total(limit, point).ceil()) for limit in args[1:3])
        inside = [point | {args[0]: fmpq(i)} for i in range(low, high)]
        items = [total(args[4], p) for p in inside if total(args[3], p)]
        if op == "maximum":
            return max(items, default=fmpq(0))
        return sum(items, fmpq(0)) if op == "sum" else _product(items)
    if op in ("and", "true", "or", "false"):
        return (all if op in ("and", "true") else any)(total(a, point) for a in args)
    values = [total(a, point) for a in args]
    if op == "read":
        item, *indices = values
        for i in indices:
            if i.q != 1 or not 0 <= i < len(item):
                return 3 * sum(indices) - 1
            item = item[int(i.p)]
        return item
    if op == "poly":
        rows = (fmpq(p, q) * _product(values[i] ** n for i, n in powers) for p, q, powers in term.data)
        return sum(rows, fmpq(0))
    if op in RELATIONS:
        return getattr(operator, op)(*values)
    if op == "indicator":
        return fmpq(int(values[0]))
    if op == "inv":
        return 1 / values[0] if values[0] else values[0]
    return exact_value(op, *values)


def _product(items):
    result = fmpq(1)
    for item in items:
        result *= item
    return result

"""The total reading of terms about chance, on a space of three coins and one outcome that never occurs."""

import operator
from collections import defaultdict
from fractions import Fraction
from itertools import product
from math import ceil, floor, prod
from random import Random

OUTCOMES = range(9)
WHOLE = range(-2, 5)
REAL = [*OUTCOMES, -1, Fraction(1, 2), 10**6, -(10**6)]
PLAIN = {
    **{name: getattr(operator, name) for name in "add sub mul neg abs lt le eq ne ge gt".split()},
    "not": operator.not_,
    "indicator": int,
    "floor": floor,
    "ceil": ceil,
    "max": max,
    "relu": lambda x: max(x, 0),
    "div": lambda x, y: Fraction(x) / y if y else 0,
    "inv": lambda x: 1 / Fraction(x) if x else 0,
    "pow": lambda x, y: Fraction(x) ** y if x or y >= 0 else 0,
    "true": lambda: True,
    "false": lambda: False,
}


class Space:
    """B[i] is a function of coin i, F[i] knows the coins before i, and the other variables are arbitrary."""

    outcomes = OUTCOMES

    def __init__(self, seed):
        self.seed, self.known = seed, {}
        heads = [Fraction(1, Random(seed + n // 2).choice([2, 3])) for n in range(3)]
        self.weights = {w: prod(h if w >> n & 1 else 1 - h for n, h in enumerate(heads)) for w in range(8)}

    def variable(self, name, outcome, *indices):
        w = int(outcome) % len(OUTCOMES)
        if name == "F":
            return w % 2 ** max(int(indices[0]), 0)
        if name == "B":
            return 3 * (w >> int(indices[0]) & 1) - 1 if indices[0] in range(3) else 0
        return Random(f"{self.seed}{name}{w}{indices}").choice([0, 1, 1, 2] if w < 8 else [-7])

    def law(self, term, at):
        """Each outcome with its chance."""
        if term.op == "space":
            return list(self.weights.items())
        if term.op == "conditional":
            here, label = self(term.args[1], at), self.labels(term.args[0], at)
            cell = {w: p for w, p in self.weights.items() if label[w] == label[int(here) % len(label)]}
            return [(w, p / sum(cell.values())) for w, p in cell.items()] or [(here, 1)]
        if term.op == "iid":
            rows = product(self.law(term.args[1], at), repeat=max(ceil(self(term.args[0], at)), 0))
            return [(tuple(z for z, _ in row), prod(p for _, p in row)) for row in rows]
        match term.op, [self(a, at) for a in term.args]:
            case "rademacher", []:
                return [(-1, Fraction(1, 2)), (1, Fraction(1, 2))]
            case "bernoulli", [p] if 0 <= p <= 1:
                return [(0, 1 - p), (1, p)]
            case "uniform_range", [a, b] if a == floor(a) < b == floor(b):
                return [(z, 1 / Fraction(b - a)) for z in range(int(a), int(b))]
        return [(0, 1)]

    def labels(self, field, at):
        """For each outcome, what the σ-algebra knows of it."""
        key = field, tuple(at[v] for v in sorted(field.free) if v in at)
        if key not in self.known:
            if field.op == "joined":
                i, test, member = field.args
                parts = [self.labels(member, at | {i: k}) for k in WHOLE if self(test, at | {i: k})]
            else:
                parts = [[self(f, at)(w) for w in self.outcomes] for f in field.args]
            self.known[key] = [tuple(part[w] for part in parts) for w in self.outcomes]
        return self.known[key]

    def are_independent(self, *labelled):
        joint = _tally((tuple(label[w] for label in labelled), p) for w, p in self.weights.items())
        margins = [_tally((label[w], p) for w, p in self.weights.items()) for label in labelled]
        cells = product(*margins)
        return all(joint.get(cell, 0) == prod(map(dict.get, margins, cell)) for cell in cells)

    def __call__(self, term, at):
        op, args = term.op, term.args
        if op in PLAIN:
            return PLAIN[op](*(self(a, at) for a in args))
        match op:
            case "num":
                return Fraction(int(term.data.p), int(term.data.q))
            case "var":
                return at[term]
            case "shown" | "given":
                return self(args[op == "given"], at)
            case "poly":
                return sum(
                    Fraction(p, q) * prod(self(args[i], at) ** n for i, n in m) for p, q, m in term.data
                )
            case "and" | "or":
                return (all if op == "and" else any)(self(a, at) for a in args)
            case "implies":
                return not self(args[0], at) or self(args[1], at)
            case "ite":
                return self(args[1] if self(args[0], at) else args[2], at)
            case "read":
                row, i = at[args[0]], self(args[1], at)
                return row[int(i)] if i in range(len(row)) else 0
            case "apply":
                return self.variable(args[0].data.name, *(Fraction(self(a, at)) for a in args[1:]))
            case "lambda":
                return lambda value: self(args[1], at | {args[0]: value})
            case "array":
                return tuple(self(args[2], at | {args[0]: i}) for i in range(ceil(self(args[1], at))))
            case "forall" | "exists":
                x = args[0].data
                values = WHOLE if x.integer else product((-1, 0, 1), repeat=3) if x.shape else REAL
                return (all if op == "forall" else any)(self(args[1], at | {args[0]: v}) for v in values)
            case "sum" | "prod" | "all" | "any" | "maximum":
                places = (at | {args[0]: i} for i in self.span(*args[1:3], at))
                fold = {"sum": sum, "prod": prod, "all": all, "any": any}.get(op, lambda v: max(v, default=0))
                return fold(self(args[4], place) for place in places if self(args[3], place))
        return self.about_chance(op, args, at)

    def span(self, low, high, at):
        return WHOLE if high.op == "infinity" else range(ceil(self(low, at)), ceil(self(high, at)))

    def about_chance(self, op, args, at):
        match op:
            case "expect" | "prob" | "almost":
                mean = sum(p * self(args[2], at | {args[0]: z}) for z, p in self.law(args[1], at))
                return int(mean == 1) if op == "almost" else mean
            case "has_mean" | "moments":
                return 1
            case "convex":
                f = self(args[0], at)
                return int(all(2 * f(Fraction(a + b, 2)) <= f(a) + f(b) for a, b in product(WHOLE, WHOLE)))
            case "coarser":
                small, large = (self.labels(field, at) for field in args)
                return int(
                    len({(small[w], large[w]) for w in self.weights}) == len({large[w] for w in self.weights})
                )
            case "independent":
                return int(self.are_independent(*(self.labels(field, at) for field in args)))
            case "mutual":
                members = (self.labels(args[3], at | {args[0]: i}) for i in self.span(*args[1:3], at))
                return int(self.are_independent(*members))
        assert op == "same_law", op
        first, second = (
            _tally((self(f, at)(z), p) for z, p in self.law(law, at)) for law, f in (args[:2], args[2:])
        )
        return int(first == second)


def _tally(pairs):
    found = defaultdict(Fraction)
    for value, chance in pairs:
        found[value] += chance
    return {value: chance for value, chance in found.items() if chance}

"""Exact KKT points on the line, which random sampling would never hit.

Stationarity makes (w, b)/v a unit vector, so the kinks t are chosen with √(1 + t²) rational.
"""

from dataclasses import dataclass

import sympy as sp
from sympy.solvers.diophantine.diophantine import sum_of_four_squares

KINKS = [sp.Rational(t) for t in ("11/60", "9/40", "7/24", "5/12", "8/15", "3/4")]


@dataclass
class Point:
    x: list
    y: list
    λ: list
    v: list
    w: list
    b: list

    @property
    def s(self):
        """The slopes. Where a kink sits on a sample, stationarity in b fixes the slope there."""
        columns = []
        for v, w, b in zip(self.v, self.w, self.b, strict=True):
            pulls = [(w * x + b, λ * y) for x, y, λ in zip(self.x, self.y, self.λ, strict=True)]
            missing = b / v - sum(pull for h, pull in pulls if h > 0)
            columns.append([missing / pull if h == 0 and pull else int(bool(h > 0)) for h, pull in pulls])
        return list(zip(*columns, strict=True))

    def with_sample(self, x, y):
        """One more sample, which has no multiplier."""
        samples = sorted([*zip(self.x, self.y, self.λ, strict=True), (x, y, 0)])
        return Point(*map(list, zip(*samples, strict=True)), self.v, self.w, self.b)

    def negated(self):
        return Point(self.x, [-y for y in self.y], self.λ, [-v for v in self.v], self.w, self.b)


def rational_roots(total):
    """At most four positive rationals whose squares add up to the total."""
    return [sp.Rational(root, total.q) for root in sum_of_four_squares(total.p * total.q) if root]


def one_root(total):
    return [sp.sqrt(total)]


def multipliers(x, y, kinks):
    """Solve stationarity in w and b. A kink on a sample adds the unknown λ σ′ of that sample."""
    λ, shares, equations = sp.symbols(f"λ:{len(x)}"), sp.symbols(f"share:{len(kinks)}"), []
    for (t, side, jump), share in zip(kinks, shares, strict=True):
        pulls = [y[i] * (share if x[i] == t else λ[i] if side * (x[i] - t) > 0 else 0) for i in range(len(x))]
        unit = sp.sign(jump) * side / sp.sqrt(1 + t**2)
        equations += [sum(pull * at for pull, at in zip(pulls, x, strict=True)) - unit, sum(pulls) + t * unit]
    (solution,) = sp.linsolve(equations, [*λ, *shares])
    return list(solution[: len(x)])


def assemble(x, y, kinks, roots):
    """Each kink is given by its place, the side that it faces, and the jump of the slope there."""
    neurons = [
        (sp.sign(jump) * root, side * root / sp.sqrt(1 + t**2), -side * root * t / sp.sqrt(1 + t**2))
        for t, side, jump in kinks
        for root in roots(abs(jump) * sp.sqrt(1 + t**2))
    ]
    return Point(x, y, multipliers(x, y, kinks), *map(list, zip(*neurons, strict=True)))


def zigzag(x, roots=rational_roots):
    """An even number of samples labelled +, -, +, ..., with a kink on each. Only the last faces left."""
    y = [(-1) ** i for i in range(len(x))]
    slopes = [-1 / (x[-1] - x[0]), *(-2 * y[i] / (x[i + 1] - x[i]) for i in range(len(x) - 1))]
    kinks = [(x[i], 1, slopes[i + 1] - slopes[i]) for i in range(len(x) - 1)]
    return assemble(x, y, [*kinks, (x[-1], -1, -slopes[0])], roots)


def some_kinks(rng, count):
    return sorted(KINKS[k] for k in rng.choice(len(KINKS), count, replace=False))


def ramp(rng):
    """Two positive samples and then five negative ones."""
    start, end = some_kinks(rng, 2)
    point = zigzag([start, end]).with_sample(start / 2, 1)
    for step in range(1, 5):
        point = point.with_sample(end + sp.Rational(step, 20), -1)
    return point


def overshoot(roots=one_root):
    """Four neurons on six samples labelled -, +, -, +, -, +. Two of the kinks lie in the middle gap."""
    x = [sp.Rational(at) for at in ("7/60", "11/60", "1/4", "7/12", "3/4", "11/12")]
    kinks = [("11/60", 1, -60), ("7/24", 1, 72), ("5/12", -1, -54), ("3/4", -1, 24)]
    return assemble(x, [-1, 1] * 3, [(sp.Rational(t), side, jump) for t, side, jump in kinks], roots)

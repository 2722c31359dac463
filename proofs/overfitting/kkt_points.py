"""Exact rational KKT points on the line, which random sampling would never hit.

Stationarity makes (w, b)/v a unit vector, so a kink t is rational together with √(1 + t²).
"""

from dataclasses import dataclass
from fractions import Fraction
from math import isqrt

from sympy.solvers.diophantine.diophantine import sum_of_four_squares

KINKS = [Fraction(t) for t in ("0", "9/40", "7/24", "5/12", "8/15", "3/4")]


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
            columns.append([missing / pull if h == 0 and pull else int(h > 0) for h, pull in pulls])
        return list(zip(*columns, strict=True))

    def with_sample(self, x, y):
        """One more sample, which has no multiplier."""
        samples = sorted([*zip(self.x, self.y, self.λ, strict=True), (x, y, 0)])
        return Point(*map(list, zip(*samples, strict=True)), self.v, self.w, self.b)

    def negated(self):
        return Point(self.x, [-y for y in self.y], self.λ, [-v for v in self.v], self.w, self.b)


def hypotenuse(t):
    return Fraction(isqrt(t.numerator**2 + t.denominator**2), t.denominator)


def roots(total):
    """At most four positive rationals whose squares add up to the total."""
    top, bottom = total.numerator, total.denominator
    return [Fraction(int(r), bottom) for r in sum_of_four_squares(top * bottom) if r]


def neurons(kinks):
    """Balanced (v, w, b) for kinks, each given by its place, its side and the jump of the slope."""
    found = [
        (root if jump > 0 else -root, side * root / hypotenuse(t), -side * root * t / hypotenuse(t))
        for t, side, jump in kinks
        for root in roots(abs(jump) * hypotenuse(t))
    ]
    return map(list, zip(*found, strict=True))


def slopes(x, values):
    return [(values[i + 1] - values[i]) / (x[i + 1] - x[i]) for i in range(len(x) - 1)]


def zigzag(x):
    """An even number of samples labelled +, -, +, ..., with a kink on each. Only the last faces left."""
    y = [(-1) ** i for i in range(len(x))]
    primal = [-1 / (x[-1] - x[0]), *slopes(x, y)]
    kinks = [(x[i], 1, primal[i + 1] - primal[i]) for i in range(len(x) - 1)] + [(x[-1], -1, -primal[0])]

    # Σ λ y relu(x - t) is -y √(1 + t²) at each kink t that faces right, and λ y is the jump of its slope.
    heights = [-y[i] * hypotenuse(x[i]) for i in range(len(x) - 1)] + [0]
    dual = [(hypotenuse(x[0]) - hypotenuse(x[-1])) / (x[-1] - x[0]), *slopes(x, heights), 0]
    return Point(x, y, [y[i] * (dual[i + 1] - dual[i]) for i in range(len(x))], *neurons(kinks))


def ramp(rng):
    """A run of positive samples and then one of negative samples."""
    start, end = sorted(KINKS[k] for k in 1 + rng.choice(len(KINKS) - 1, 2, replace=False))
    point = zigzag([start, end]).with_sample(start / 2, 1)
    for step in range(1, 5):
        point = point.with_sample(end + Fraction(step, 20), -1)
    return point

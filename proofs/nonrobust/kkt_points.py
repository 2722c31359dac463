"""Exact rational KKT points, which random sampling would never hit.

Both recipes choose a Gram matrix, multipliers and slopes, and then find vectors with that Gram matrix.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import isqrt

import numpy as np
from sympy.solvers.diophantine.diophantine import sum_of_four_squares


@dataclass
class Point:
    x: np.ndarray
    y: np.ndarray
    λ: np.ndarray
    v: np.ndarray
    s: np.ndarray

    @property
    def w(self):
        return (self.v * (self.λ * self.y * self.s.T).T).T @ self.x

    @property
    def b(self):
        return self.v * ((self.λ * self.y) @ self.s)

    @property
    def p(self):
        gram = self.x @ self.x.T
        return max(abs(gram[i, l]) for i in range(len(gram)) for l in range(i))

    @property
    def c(self):
        return Fraction(min(sum(self.y == 1), sum(self.y == -1)), len(self.y))


def exact(values):
    return np.vectorize(Fraction, otypes=[object])(np.array(values, dtype=object))


def roots(total):
    """At most four positive rationals whose squares add up to the total."""
    top, bottom = total.numerator, total.denominator
    return [Fraction(int(r), bottom) for r in sum_of_four_squares(top * bottom) if r]


def vectors(gram, d):
    """Rows in dimension d with this Gram matrix: Cholesky, with a sum of squares for each pivot."""
    rest, columns = exact(gram), []
    for t in range(len(rest)):
        column = rest[:, t] / rest[t, t]
        columns += [root * column for root in roots(rest[t, t])]
        rest = rest - np.outer(column, column) * rest[t, t]
    return np.array(columns + [exact([0] * len(rest))] * (d - len(columns))).T


def assemble(rng, gram, y, λ, families):
    """A family of neurons has a sign, a total Σ v², and its slope at each example."""
    neurons = [(sign * root, slopes) for sign, total, slopes in families for root in roots(total)]
    if rng.integers(2):
        neurons.append((0, [0] * len(y)))
    v, s = zip(*neurons, strict=True)
    return Point(vectors(gram, int(gram[0][0])), exact(y), exact(λ), exact(v), exact(s).T)


def groups(rng):
    """Each neuron is active on one group of like-labelled examples and strictly inactive elsewhere."""
    sizes = [(1, 1), (2, 1), (1, 2), (1, 1, 1)][rng.integers(4)]
    group = [g for g, size in enumerate(sizes) for _ in range(size)]
    across = -1 - Fraction(1, int(rng.integers(1, 5)))
    for root in count(4):
        d = root**2 - 1
        ρ = [root if size == 1 else Fraction(isqrt(2 * 64 * (d + 2)), 8) for size in sizes]
        inside = [(ρ[g] ** 2 / size - d - 1) / Fraction(max(size - 1, 1)) - 1 for g, size in enumerate(sizes)]
        if 3 * len(group) * (max(map(abs, [across, *inside])) + 1) <= d + 1:
            break
    gram = [
        [d if i == l else inside[g] if g == other else across for l, other in enumerate(group)]
        for i, g in enumerate(group)
    ]
    families = [
        ((-1) ** g, size / Fraction(ρ[g]), [int(o == g) for o in group]) for g, size in enumerate(sizes)
    ]
    return assemble(rng, gram, [(-1) ** g for g in group], [1 / Fraction(ρ[g]) for g in group], families)


def kinks(rng):
    """Two examples a class. Each neuron sits on its kink, with slope τ, at those of the other class."""
    τ, y = Fraction(int(rng.integers(0, 3)), 18), [1, 1, -1, -1]
    for ρ in count(int(rng.integers(6, 9))):
        mass = ρ**2 / (2 * (1 - τ**2))
        d = int(mass) - int(rng.integers(1, 3))
        inside, across = mass - d - 2, τ * mass / 2 - 1
        if 12 * (max(abs(inside), abs(across)) + 1) <= d + 1:
            break
    gram = [[d if i == l else inside if y[i] == y[l] else across for l in range(4)] for i in range(4)]
    families = [(sign, Fraction(2, ρ), [1 if label == sign else τ for label in y]) for sign in (1, -1)]
    return assemble(rng, gram, y, [Fraction(1, ρ)] * 4, families)


def idle_example(rng):
    """Stationary but not feasible: one example has no multiplier, and its neurons have no weights."""
    point = groups(rng)
    alone = [i for i, slopes in enumerate(point.s) if sum(point.s[:, np.argmax(slopes)]) == 1]
    point.λ[rng.choice(alone)] = Fraction(0)
    return point


def unit_outputs(rng):
    """Stationary but not feasible: every v is 1 or -1, as in the proof sketch."""
    point = groups(rng) if rng.integers(2) else kinks(rng)
    point.s, point.v = point.s[:, point.v != 0], np.sign(point.v[point.v != 0])
    return point

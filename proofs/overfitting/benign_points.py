"""Exact KKT points with output weights ±1, which random sampling would never hit."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import sympy as sp


@dataclass
class Point:
    x: np.ndarray
    y: np.ndarray
    λ: np.ndarray
    s: np.ndarray
    v: np.ndarray

    @property
    def coefficients(self):
        return self.v[:, None] * self.λ * self.y * self.s.T

    @property
    def w(self):
        return self.coefficients @ self.x

    @property
    def b(self):
        return self.coefficients.sum(axis=1)

    @property
    def η(self):
        return abs(self.x @ self.x.T - np.eye(len(self.x), dtype=object)).max()


def unit_vectors(m, d, tilt):
    """The first m of a basis. With a tilt, the last one leans a little towards the first."""
    x = np.eye(m, d, dtype=object) * Fraction(1)
    if tilt and m > 1:
        x[-1, 0], x[-1, m - 1] = Fraction(400, 40001), Fraction(39999, 40001)
    return x


def solve(kernel, labels):
    """The coefficients of the neuron that fits these labels, as a kernel machine."""
    return np.array([Fraction(c.p, c.q) for c in sp.Matrix(kernel).solve(sp.Matrix(labels))])


def kkt_point(m, k, d=None, tilt=0):
    """The first k labels are -1. Each neuron is 1 on its own class, and on its kink at the other."""
    x = unit_vectors(m, d or m, tilt)
    y = np.array([-1] * k + [1] * (m - k), dtype=object)
    v = np.array([1, -1], dtype=object)
    μ = np.array([sign * y * solve(x @ x.T + 1, [int(c == sign) for c in y]) for sign in v]).T
    λ = μ.max(axis=1)
    return Point(x, y, λ, μ / λ[:, None], v)


def one_neuron(m):
    """All labels are 1, and one neuron fits them with a squared norm below 2."""
    ones = np.ones(m, dtype=object)
    return Point(unit_vectors(m, m, 0), ones, ones * Fraction(1, m + 1), ones[:, None], ones[:1])

"""Random models for goals of the wider language. Their values are few, so that hypotheses are often met."""

import math
import re
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from wide_reference import Sigma

NUMBERS = [0, 0, 1, 1, 1, -1, -1, 2, -2, 0.5, 0.5, -0.5, 0.25, 3]
SORTS = {
    **dict.fromkeys("a b c p s x L mu eta".split(), "real"),
    **dict.fromkeys("d n i".split(), "int"),
    **dict.fromkeys("u v z".split(), "real[d]"),
    "w": "real[n]",
    "U": "real[n + 1][d]",
    **dict.fromkeys("A B".split(), "real[d][d]"),
    "M": "real[n][d]",
    "f": "real[d] -> real",
    "g": "real -> real",
    "r": "int -> real",
    **dict.fromkeys("X Y".split(), "random real"),
    "Z": "random real[n]",
    **dict.fromkeys("V W".split(), "random real[d]"),
    "R": "random real[n][d]",
    "S": "random(2) real",
    "Q": "random(0) real",
    **dict.fromkeys("F G".split(), "sigma"),
    "H": "sigma[n + 1]",
}


class Curve(NamedTuple):
    """A function of one real. Of an array it takes the first entry, unless it is `summed` over all."""

    value: Callable
    slope: Callable  # None at a kink
    curvature: tuple  # the least and the greatest
    steepest: float
    is_differentiable: bool = True
    is_continuous: bool = True
    summed: bool = False

    def __call__(self, point):
        return sum(map(self.value, np.ravel(point)[: None if self.summed else 1]))

    def gradient(self, point):
        slopes = [self.slope(x) if self.summed or not n else 0 for n, x in enumerate(np.ravel(point))]
        return None if None in slopes else np.reshape(np.array(slopes, float), np.shape(point))[()]


ANY = math.inf
CURVES = [
    *(Curve(lambda x, k=k: k * x * x / 2, lambda x, k=k: k * x, (k, k), ANY) for k in (1, 2, 0.5, -1)),
    Curve(lambda x: (x - 1) ** 2 / 2 - 1, lambda x: x - 1, (1, 1), ANY),
    *(Curve(lambda x, k=k: k * x + 1, lambda x, k=k: k, (0, 0), abs(k)) for k in (0, 1, -2)),
    Curve(abs, lambda x: math.copysign(1, x) if x else None, (0, ANY), 1, False),
    Curve(lambda x: -abs(x), lambda x: -math.copysign(1, x) if x else None, (-ANY, 0), 1, False),
    Curve(lambda x: x * x / 2 if abs(x) < 1 else abs(x) - 0.5, lambda x: max(-1, min(x, 1)), (0, 1), 1),
    Curve(math.sin, math.cos, (-1, 1), 1),
    Curve(lambda x: x**4, lambda x: 4 * x**3, (0, ANY), ANY),
    Curve(lambda x: float(x > 0), lambda x: 0 if x else None, (-ANY, ANY), ANY, False, False),
]
SEQUENCES = [
    *(lambda k, q=q: q ** abs(k) for q in (0.5, -0.5, 1, -1, 0.25, 0)),
    lambda k: 0,
    lambda k: k,
    lambda k: 1 / (abs(k) + 1),
]


class Model(NamedTuple):
    values: dict
    chances: list
    random: frozenset = frozenset(name for name, sort in SORTS.items() if sort.startswith("random"))


def _function(rng, d):
    curve = rng.choice(CURVES)
    if d == 0:  # there is one point, so every property holds
        return curve._replace(
            curvature=(ANY, -ANY), steepest=-ANY, is_differentiable=True, is_continuous=True
        )
    if rng.random() < 0.5:
        return curve._replace(summed=True, steepest=curve.steepest * math.sqrt(d))
    low, high = curve.curvature
    return curve._replace(curvature=(min(low, 0), max(high, 0))) if d > 1 else curve


def _array(rng, *shape):
    return np.reshape(np.array(rng.choices(NUMBERS, k=math.prod(shape)), float), shape)


def _matrix(rng, d):
    a = _array(rng, d, d)
    ranks_one = np.outer(a[0], a[0]) / (a[0] @ a[0] or 1) if d else a
    return rng.choice([a, a, a + a.T, a @ a.T, a @ a.T + np.eye(d), np.diag(np.diag(a)), ranks_one])


def some_model(rng, text):
    """Outcomes are runs of tosses, and a random value reads some of them."""
    d, n = rng.choice([0, 1, 1, 1, 2, 2]), rng.choice([0, 1, 2, 2, 3])
    tosses = max(n, 2) if re.search(r"\b[XYZVWRSQFGH]\b", text) else 0
    odds = [rng.choice([0.5, 0.5, 0.5, 0.25, 0.1]) for _ in range(tosses)]
    runs = list(product((0, 1), repeat=tosses))
    chances = [math.prod(p if bit else 1 - p for p, bit in zip(odds, run, strict=True)) for run in runs]

    def field(seen=None):
        seen = [t for t in range(tosses) if rng.random() < 0.5] if seen is None else seen
        return Sigma(tuple(run[t] for t in seen if t < tosses) for run in runs)

    def variable(seen=None, pool=None):
        labels, pool = field(seen), pool or rng.choice([NUMBERS, NUMBERS, [0, 1], [-1, 1]])
        table = dict(zip(sorted(set(labels)), rng.sample(pool, 2) + rng.choices(pool, k=8), strict=False))
        values = np.array([table[label] for label in labels], float)
        return values - (rng.random() < 0.3) * (values @ chances)

    def vector(size):
        is_own, pool = rng.random() < 0.6, rng.choice([None, [-1, 1], [0, 1]])
        return np.reshape([variable([t] if is_own else None, pool) for t in range(size)], (size, len(runs))).T

    values = {name: rng.choice(NUMBERS) for name, sort in SORTS.items() if sort == "real"}
    values |= {"d": d, "n": n, "i": rng.randrange(-1, 3), "w": _array(rng, n), "M": _array(rng, n, d)}
    values |= {name: _array(rng, d) for name in "uvz"} | {name: _matrix(rng, d) for name in "AB"}
    values |= {"f": _function(rng, d), "g": rng.choice(CURVES), "r": rng.choice(SEQUENCES)}
    values |= {"X": variable(), "Y": variable(), "Z": vector(n), "V": vector(d), "F": field(), "G": field()}
    values |= {"S": variable(), "Q": variable(), "W": rng.choice([vector(d), values["V"][::-1]])}
    values["R"] = vector(n)[:, :, None] * _array(rng, n, d)
    values["H"] = [field(range(t) if rng.random() < 0.9 else None) for t in range(n + 1)]
    values["U"] = rows = _array(rng, n + 1, d)
    for t in range(n if rng.random() < 0.7 else 0):  # a run of gradient descent
        if (slope := values["f"].gradient(rows[t])) is not None:
            rows[t + 1] = rows[t] - values["eta"] * slope
    return Model(values, chances)

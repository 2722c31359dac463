"""Claims about independent variables with infinitely many values, against quadrature.

The hypotheses fix the laws, so each claim is true or false. Whether a mean exists is decided exactly, from
the exponents. A bound differs from the mean by far more than the error of the quadrature.
"""

from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import mpmath as mp
from reference import TooClose
from wide import is_proved, read, settled
from wide_goals import Goal

HALF = Fraction(1, 2)
MARGIN, ERROR = 1e-4, 1e-9  # relative
COUNTS = 150  # that are summed under Poisson's law
CUTS = (-40, -20, -10, -5, -2, 0, 2, 5, 10, 20, 40)


def _real(number):
    return mp.mpf(number.numerator) / number.denominator if isinstance(number, Fraction) else mp.mpf(number)


class Law(NamedTuple):
    """But for Poisson's, its density between the ends is scale·exp(linear·z + square·z²)."""

    name: str
    parameters: tuple
    ends: tuple = (0, mp.inf)
    scale: object = 1
    linear: Fraction = 0
    square: Fraction = 0


def some_law(rng):
    centre, size = Fraction(rng.choice([0, 0, 1, -1])), Fraction(rng.choice([1, 1, 2, HALF]))
    peak = mp.npdf(0, _real(centre), _real(size))
    gaussian = Law("gaussian", (centre, size), (-mp.inf, mp.inf), peak, centre / size**2, -HALF / size**2)
    others = [
        Law("exponential", (size,), scale=size, linear=-size),
        Law("uniform", (centre, centre + size), (centre, centre + size), 1 / size),
        Law("poisson", (size,)),
    ]
    return rng.choice([gaussian, gaussian, *others])


class Factor(NamedTuple):
    """z^power·exp(linear·z + square·z²) strictly between the ends, and 0 elsewhere."""

    power: int
    linear: Fraction
    square: Fraction
    ends: tuple

    def text(self, z):
        parts = [f"{z}**({self.power})"] * bool(self.power)
        parts += [f"exp(({self.linear})*{z} + ({self.square})*{z}**2)"] * bool(self.linear or self.square)
        value = "*".join(parts) or "1"
        tests = [
            f"{z} {op} {end}" for op, end in zip("><", self.ends, strict=True) if abs(_real(end)) < mp.inf
        ]
        return f"({value} if {' and '.join(tests)} else 0)" if tests else value

    def __call__(self, z):
        return z**self.power * mp.exp(_real(self.linear) * z + _real(self.square) * z * z)


def some_factor(rng, law):
    return Factor(
        rng.choice([0, 0, 1, 1, 2, 3, 4] + [-1] * (law.name != "poisson")),
        rng.choice([0, 0, 0, 0, 1, -1, HALF, 2]),
        rng.choice([0, 0, 0, 0, 0, 0, -HALF, HALF, Fraction(1, 8)]),
        (rng.choice([-mp.inf] * 5 + [-1, 0, HALF]), rng.choice([mp.inf] * 6 + [1, 2])),
    )


def mean(law, factor):
    """None if it does not exist."""
    low, high = (
        pick(map(_real, ends)) for pick, *ends in zip((max, min), law.ends, factor.ends, strict=True)
    )
    if law.name == "poisson":
        rate = _real(law.parameters[0])
        counts = (mp.mpf(k) for k in range(COUNTS) if _real(factor.ends[0]) < k < high)
        total = mp.fsum(factor(k) * rate**k / mp.factorial(k) for k in counts) * mp.exp(-rate)
        return None if factor.square > 0 and high == mp.inf else total
    if low >= high:
        return 0
    whole = factor._replace(linear=factor.linear + law.linear, square=factor.square + law.square)
    sides = [side for side, end in ((-1, low), (1, high)) if mp.isinf(end)]
    if any((whole.square, side * whole.linear) >= (0, 0) for side in sides) or (
        factor.power < 0 and low <= 0 <= high
    ):
        return None
    value, error = mp.quad(whole, [low, *(cut for cut in CUTS if low < cut < high), high], error=True)
    if error > ERROR * (1 + abs(value)):
        raise TooClose
    return _real(law.scale) * value


def some_goal(rng):
    """With whether it is true. A parameter may have a name, so that the axioms meet it as a symbol."""
    hypotheses, texts, means = [], [], []
    for z, name in zip("XY"[: rng.choice([1, 1, 2])], "ab", strict=False):
        law = some_law(rng)
        *first, last = law.parameters
        if rng.random() < 0.25:
            hypotheses.append(f"{name} == {last}")
            last = name
        hypotheses.append(f"distributed({z}, {law.name}({', '.join(map(str, [*first, last]))}))")
        texts.append((factor := some_factor(rng, law)).text(z))
        means.append(mean(law, factor))
    hypotheses += ["independent(X, Y)"] * (len(texts) == 2)
    is_product = rng.random() < 0.6 and all(value is None or abs(value) > ERROR for value in means)
    term = ("*" if is_product else " + ").join(texts)
    value = None if None in means else (mp.fprod if is_product else mp.fsum)(means)
    if rng.random() < 0.25:
        is_denied = rng.random() < 0.5
        return Goal((*hypotheses,), f"{'not ' * is_denied}integrable({term})"), (value is None) == is_denied
    # Where there is no mean, the total reading has 0.
    centre, side, op = value or 0, rng.choice([1, -1]), rng.choice(["<=", ">="])
    bound = Fraction(mp.nstr(centre + side * MARGIN * (1 + abs(centre)), 8))
    return Goal((*hypotheses,), f"E({term}) {op} {bound}"), value is not None and (side > 0) == (op == "<=")


def a_named_law_gets_the_right_verdict(rng):
    """A false claim is also given to the search alone, which a counterexample would cut short."""
    with suppress(TooClose):
        with mp.workdps(20):
            goal, is_true = some_goal(rng)
        outcome = settled(goal)
        if is_true:
            assert not outcome.counterexample, goal.text
        else:
            assert not (outcome.theorem or is_proved(*read(goal)[:2])), goal.text
        yield "proved" if outcome.theorem else "caught" if outcome.counterexample else "open"


PROPERTIES = [a_named_law_gets_the_right_verdict]

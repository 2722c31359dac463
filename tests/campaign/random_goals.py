"""Random formulas with every function, and goals that are true or only just false."""

import re
from contextlib import suppress
from dataclasses import dataclass

from flint import fmpq
from kernel_samples import NAMES, VALUES, Writer, random_point
from reference import TooClose, meaning

from proofkit.terms.kinds.functions import FUNCTIONS

POWERS = ["2", "3", "0", "-1", "-2", "(1/2)", "(1/3)", "(3/2)", "(-1/2)", "(2/3)", "k", "m", "y", "(k/2)"]


class FullWriter(Writer):
    def number(self, depth, scope=()):
        pick, roll = self.rng.choice, self.rng.random()
        if depth <= 0 and roll < 0.3:
            return pick(["x", "y", "z", "k", "0", "1", "0.1", "(-1)", "pi", "E", "norm(a)", "dot(a, a)"])
        if depth <= 0 or roll < 0.6:
            return super().number(depth, scope)
        if roll < 0.7:
            return f"({self.number(depth - 1, scope)}**{pick(POWERS)})"
        if roll < 0.74:
            return f"(-{self.number(depth - 1, scope)})"
        name = pick(sorted(FUNCTIONS.keys() - {"pow"}))
        return f"{name}({', '.join(self.number(depth - 1, scope) for _ in range(FUNCTIONS[name].arity))})"


class CurveWriter(Writer):
    """Writes functions of x and y."""

    def number(self, depth, scope=()):
        pick = self.rng.choice
        if depth <= 0:
            return pick(["x", "x", "x", "y", "1", "(-2)", "(1/3)", "pi"])
        calls = "exp log sin cos atan asin erf gamma abs relu floor sqrt".split()
        forms = "{}+{} {}-{} {}*{} {}/{} {}**2 {}**3 {}**{} max({},{})".split() * 2 + [
            f"{f}({{}})" for f in calls
        ]
        return f"({pick(forms).format(self.number(depth - 1), self.number(self.rng.randrange(depth)))})"


def some_writer(rng):
    return rng.choice([Writer, FullWriter, FullWriter])(rng)


def by_name(point):
    return {variable.data.name: value for variable, value in point.items()}


def some_point(rng):
    """Often with all reals of one sign or size, as hypotheses tend to ask."""
    point, roll = random_point(rng), rng.random()
    values = VALUES if roll < 0.4 else [fmpq(rng.randrange(-24 * (roll > 0.7), 25), 8) for _ in range(4)]
    redrawn = {"a": [rng.choice(values) for _ in point[NAMES["a"]]]} | {v: rng.choice(values) for v in "xyz"}
    return point | {NAMES[name]: value for name, value in redrawn.items()}


# True wherever the terms P, Q and R, and U and V in the index i, are defined. Hypotheses come before `|-`.
TRUTHS = """
|- P**2 + Q**2 >= 2*P*Q
|- abs(P + Q) <= abs(P) + abs(Q)
|- relu(P + Q) <= relu(P) + relu(Q)
|- min(P, Q) + max(P, Q) == P + Q
|- floor(P) <= P < floor(P) + 1
|- floor(P + k) == floor(P) + k
|- exp(P) >= 1 + P
|- exp(P)*exp(Q) == exp(P + Q)
|- sqrt(P**2) == abs(P)
|- sin(P)**2 + cos(P)**2 == 1
|- cosh(P) >= 1
P > 0 |- log(P) <= P - 1
P > 0; Q > 0 |- log(P*Q) == log(P) + log(Q)
P > 0 |- exp(log(P)) == P
P > 0 |- P + 1/P >= 2
P != 0 |- P*Q/P == Q
0 < P; P < Q |- 1/Q < 1/P
P >= 0; P <= Q |- sqrt(P) <= sqrt(Q)
P >= 0 |- sqrt(P)**2 == P
P >= 0 |- (P**3)**(1/3) == P
P > 1; Q > 0 |- P**Q > 1
0 < P; P <= 1; k >= 1 |- P**k <= P
P > 0 |- P**(Q + 1) == P*P**Q
P > 0 |- gamma(P + 1) == P*gamma(P)
x >= 0 |- exp(x) >= 1 + x + x**2/2
x >= 0 |- log(1 + x) >= x - x**2/2
0 <= x; x <= 1 |- exp(-x) <= 1 - x/2
x >= 0 |- atan(x) <= x
0 <= x; x <= 1 |- asin(x) >= x
x >= -1; k >= 0 |- (1 + x)**k >= 1 + k*x
x*y >= 1; x + y <= z; x > 0 |- z >= 2
x**2 + y**2 <= 1 |- x**3*y <= 1/2
P <= Q; R >= 0 |- P*R <= Q*R
P == Q |- exp(P) == exp(Q)
k > n |- k >= n + 1
k >= 0 |- 2**k > k
|- sum(U**2 for i in range(m)) >= 0
|- abs(sum(U for i in range(m))) <= sum(abs(U) for i in range(m))
|- sum(U*V for i in range(m))**2 <= sum(U**2 for i in range(m))*sum(V**2 for i in range(m))
|- sum(U for i in range(m) if V > 0) + sum(U for i in range(m) if V <= 0) == sum(U for i in range(m))
|- sum(i for i in range(m)) == m*(m - 1)/2
|- sum(w[i][j] for i in range(m) for j in range(n)) == sum(w[j][i] for i in range(n) for j in range(m))
k >= 0 |- sum(P for i in range(k)) == k*P
m >= 1 |- sum(a[i + 1] - a[i] for i in range(m - 1)) == a[m - 1] - a[0]
m >= 1 |- sum(U for i in range(m)) <= m*max(U for i in range(m))
0 <= k; k < m |- a[k]**2 <= norm(a)**2
0 <= k; k < m |- sum(a[i] for i in range(m) if i == k) == a[k]
all(U <= P for i in range(m)) |- sum(U for i in range(m)) <= m*P
all(U > 0 for i in range(m)); m >= 1 |- sum(U for i in range(m)) > 0
all(U >= 1 for i in range(m)) |- prod(U for i in range(m)) >= 1
sum(U for i in range(m)) > 0 |- any(U > 0 for i in range(m))
any(U > P for i in range(m)); P >= 0 |- sum(U**2 for i in range(m)) > 0
all(a[i] <= a[i + 1] for i in range(m - 1)); m >= 1 |- a[0] <= a[m - 1]
""".strip().splitlines()

_SIBLINGS = [
    ["<", "<=", "==", "!=", ">=", ">"],
    ["+", "-", "*", "/"],
    ["0", "1", "2", "3", "(1/2)", "(-1)"],
    ["m", "n", "k", "(m + 1)", "(m - 1)"],
    ["x", "y", "z", "k"],
    ["all", "any"],
    ["sum", "prod"],
    ["max", "min"],
    ["abs", "relu", "floor", "ceil", "sqrt", "log", "exp", "sin", "cos", "atan", "asin"],
]


@dataclass(frozen=True)
class Sample:
    hypotheses: tuple[str, ...]
    claim: str

    def at(self, point):
        """Whether the point meets the hypotheses, and if so the claim's truth."""
        is_met = all(meaning(text, by_name(point)) for text in self.hypotheses)
        return is_met, is_met and meaning(self.claim, by_name(point))

    def outcomes(self, points):
        """The claim's truth, or None, at each point that meets the hypotheses."""
        for point in points:
            with suppress(TooClose):
                is_met, truth = self.at(point)
                if is_met:
                    yield point, truth

    def counterexample(self, points):
        return next((point for point, truth in self.outcomes(points) if not truth), None)

    def altered(self, rng):
        """With a hypothesis dropped, or with one sign, number or name changed."""
        texts = [*self.hypotheses, self.claim]
        position = rng.randrange(len(texts))
        if position < len(self.hypotheses) and rng.random() < 0.4:
            del texts[position]
        else:
            tokens = re.split(r"(for \w in|\*\*|[<>=!]=|[\w.]+|\S)", texts[position])
            options = [(n, group) for n, token in enumerate(tokens) for group in _SIBLINGS if token in group]
            place, group = rng.choice(options)
            is_sign = tokens[place] in ("+", "-") and not re.search(r"[\w)\]] ?$", "".join(tokens[:place]))
            tokens[place] = rng.choice(["+", "-"] if is_sign else group)
            texts[position] = "".join(tokens)
        return Sample(tuple(texts[:-1]), texts[-1])


def from_truth(truth, holes):
    premises, claim = re.sub(r"\b[PQRUV]\b", lambda hole: holes[hole[0]], truth).split("|- ")
    return Sample(tuple(text.strip() for text in premises.split(";") if text.strip()), claim)


PLAIN = {"P": "x", "Q": "y", "R": "z", "U": "a[i]", "V": "(a[i] - x)"}


def some_truth(rng):
    """A truth at random terms, which need not be defined."""
    writer = some_writer(rng)
    holes = {
        hole: plain if rng.random() < 0.55 else writer.number(rng.randrange(3), ("i",) * (hole in "UV"))
        for hole, plain in PLAIN.items()
    }
    return from_truth(rng.choice(TRUTHS), holes)


def some_goal(rng):
    if rng.random() < 0.2:
        writer = some_writer(rng)
        return Sample(tuple(writer.formula(1) for _ in range(rng.randrange(3))), writer.formula(2))
    goal = some_truth(rng)
    return goal.altered(rng) if rng.random() < 0.6 else goal

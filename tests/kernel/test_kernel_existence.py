"""Each condition of an axiom that a mean exists, or that a term is measurable, has a case that needs it."""

from collections import defaultdict
from fractions import Fraction
from itertools import product
from math import exp, log

import pytest
from finite_space import Space

from proofkit.kernel.axioms import axiom
from proofkit.terms.space import OUTCOME, SPACE, generated
from proofkit.terms.term import INFINITY, ZERO, bare, conjunction, conjuncts, node, subterms
from proofkit.terms.text import declare, parse

LAST = 6
PAIRS = list(product(range(1, LAST + 1), repeat=2))
# The space is that of two independent counts, with chances in proportion to 8⁻ᵏ, and is cut off.
VARIABLES = {
    "P": lambda k, _: 4**k,
    "R": lambda k, _: 8**k,
    "S": lambda k, _: (-1) ** k,
    "Q": lambda _, k: 4**k,
    "V": lambda _, k: 8**k,
    "T": lambda _, k: k % 2,
}
NAMES = declare(
    dict.fromkeys("PQ", "random(1) real")
    | dict.fromkeys("RSVT", "random(0) real")
    | dict.fromkeys(["square", "wild"], "real -> real")
    | {"i": "int", "n": "int", "z": "real", "v": "real[2]"}
)
POINT = {NAMES["n"]: 2}


def is_wild(*terms):
    """It stands for a bounded function that is not measurable, nor is anything that is made from it."""
    return any(NAMES["wild"] in term.free for term in terms)


class HeavyTails(Space):
    """A mean exists if its terms fall geometrically along each count. Otherwise it is 0."""

    def __init__(self):
        super().__init__(0)
        total = sum(Fraction(1, 8 ** sum(pair)) for pair in PAIRS)
        self.weights = {w: Fraction(1, 8 ** sum(pair)) / total for w, pair in enumerate(PAIRS)}
        self.outcomes = range(len(PAIRS))

    def variable(self, name, at):
        return at * at if name == "square" else at % 2 if name == "wild" else VARIABLES[name](*PAIRS[int(at)])

    def _exists(self, weighted):
        for axis in (0, 1):
            mass = defaultdict(Fraction)
            for w, value in weighted:
                mass[PAIRS[w][axis]] += abs(value)
            if 0 < mass[LAST - 1] <= mass[LAST] * Fraction(11, 10):
                return False
        return True

    def about_chance(self, op, args, at):
        match op:
            case "expect" | "has_mean":
                weighted = [(w, p * self(args[2], at | {args[0]: w})) for w, p in self.law(args[1], at)]
                exists = self._exists(weighted) and not is_wild(args[2])
                return int(exists) if op == "has_mean" else exists * sum(value for _, value in weighted)
            case "moments":
                (name,), order = args[0].free, int(self(args[1], at))
                sizes = ((w, p * self.variable(name.data.name, w) ** order) for w, p in self.weights.items())
                return int(self._exists(list(sizes)))
            case "borel" | "smooth" | "coarser" if is_wild(args[0]):
                return 0
            case "borel" | "smooth" | "lipschitz":
                return int(op != "lipschitz")
            case "derivative":
                return 2 * self(args[1], at)
            case "exp" | "log":
                return Fraction(exp(min(self(args[0], at), 700)) if op == "exp" else log(self(args[0], at)))
        return super().about_chance(op, args, at)

    def __call__(self, term, at):
        if term.op == "exists":  # the few values that are left of an unbounded term pass these
            return any(self(term.args[1], at | {term.args[0]: bound}) for bound in (-50, 50))
        return super().__call__(term, at)


def read(text):
    found = {"ω": OUTCOME, "space": SPACE, "oo": INFINITY}.get(text)
    if text[0] == "λ":
        return node("lambda", NAMES["z"], parse(text[1:], NAMES))
    if text[0] == "σ":
        return generated(parse(text[1:], NAMES))
    return bare(parse(text, NAMES)) if found is None else found


def weakened(formula):
    """With one condition left out of one of its premises."""
    if formula.op == "implies":
        premises, claim = conjuncts(formula.args[0]), formula.args[1]
        for premise in premises:
            yield node("implies", conjunction(p for p in premises if p is not premise), claim)
        yield from (node("implies", formula.args[0], other) for other in weakened(claim))
    elif formula.op == "and":
        yield from (other for part in formula.args for other in weakened(part))


BOTH = "(R if i == 0 else Q)"
CASES = [
    "linearity: ω; space; R + P",
    "linearity: ω; σS; P*(1 + P)",
    f"linearity: ω; space; sum({BOTH} for i in range(n))",
    "linearity: ω; space; (R if n == 2 else P)",
    "linearity: ω; space; wild(S) > 0",
    "positivity: ω; space; R > 0",
    "positivity: ω; σQ; R > 0",
    "same_mean: ω; space; R; abs(R)",
    "vanishing: ω; space; R",
    "domination: ω; space; S*R; R",
    "domination: ω; space; wild(S); 1",
    "mean_of_product: ω; space; P; P**2; 1",
    "mean_of_product: ω; space; P; 1; P**2",
    "jensen: ω; space; λ z**2; P",
    "jensen: ω; space; λ relu(1 - z); R",
    "tower: ω; space; σR; R",
    "tower: ω; σS; σR; R",
    "pull_out: ω; σQ; Q; R",
    "pull_out: ω; σP; P; P",
    "independent_product: ω; R; Q",
    "independent_product: ω; P; V",
    f"mutual_product: ω; prod({BOTH} for i in range(n))",
    "composition: σwild(S); σS",
    "generator: σwild(S); 0",
]
# Each is a term that has no mean, with the order by which `growth` might give it one.
TOO_LARGE = [
    "R; 1",
    "P**2; 1",
    "P*abs(P); 1",
    "R; oo",
    "abs(R); 1",
    "relu(R); 1",
    "max(S, R); 1",
    "floor(R/3); 1",
    "exp(P/100); 1",
    "exp(P/100); oo",
    "exp(log(P))**2; 1",
    "log(1/exp(R/1000)); 1",
    "abs(P)**n; 1",
    "(1/R)**(1 - n); 1",
    f"sum({BOTH} for i in range(n)); 1",
    f"max({BOTH} for i in range(n)); 1",
    "prod(P + i for i in range(n)); 1",
    "sum(i for i in range(P/100)); 1",
    "E(P, given=generated(P))**2; 1",
    "square(P); 1",
    "grad(square, P)**2; 1",
    "wild(S); 1",
    "abs(wild(S))/2; oo",
]


def instance(text):
    name, arguments = text.split(":")
    return axiom(name, tuple(read(part.strip()) for part in arguments.split(";")))


@pytest.mark.parametrize("text", CASES)
def test_it_holds_and_would_not_without_a_condition(text):
    space, formula = HeavyTails(), instance(text)
    assert space(formula, POINT)
    assert not all(space(other, POINT) for other in weakened(formula))


@pytest.mark.parametrize("text", TOO_LARGE)
def test_growth_gives_no_mean_where_there_is_none(text):
    assert not any(HeavyTails()(part, POINT) for part in instance(f"growth: ω; space; {text}").args)


@pytest.mark.parametrize(
    "text", ["abs(P) + Q; 1", "exp(S)*T; oo", "grad(square, P); 1", "E(P, given=generated(S)); 1"]
)
def test_growth_gives_a_mean_where_the_tails_allow(text):
    assert HeavyTails()(instance(f"growth: ω; space; {text}").args[0], POINT)


def test_the_outcome_itself_has_no_moments():
    assert any(part.op == "has_mean" for part in subterms(instance("growth: ω; space; ω; 1").args[0]))


def test_only_a_measurable_term_has_moments():
    test = node("moments", node("lambda", OUTCOME, read("abs(wild(S))")), ZERO)
    assert not HeavyTails()(axiom("all_moments", (test,)).args[0], POINT)


def test_equal_laws_say_nothing_of_a_function_that_is_not_measurable():
    alike = next(part for part in subterms(parse("same_law(P, Q)", NAMES)) if part.op == "same_law")
    premises = [axiom("transfer", (alike, NAMES["z"], read(f"{f}(z)"))).args[0] for f in ("square", "wild")]
    assert [bool(HeavyTails()(premise, POINT)) for premise in premises] == [True, False]


def test_factors_on_different_rows_need_their_means():
    law, factors = node("iid", read("2"), SPACE), (read("v[0]"), read("v[1]"))
    premise = axiom("row_product", (NAMES["v"], law, ZERO, *factors)).args[0]
    assert {part.args[2] for part in subterms(premise) if part.op == "has_mean"} == set(factors)


def test_a_mean_by_a_density_needs_an_integral():
    premise, claim = axiom("density", (NAMES["z"], parse("gaussian(0, 1)", NAMES).law, read("1/z"))).args
    (needed,), (value,) = (
        [t.args for t in subterms(f) if t.op == op]
        for f, op in ((premise, "integrable"), (claim, "integral"))
    )
    assert needed == value

"""What the kernel says at points with functions, finite spaces and named laws, against other computations."""

import itertools
import math
import random
from fractions import Fraction

import mpmath
import pytest
from flint import fmpq

from proofkit.errors import Rejected
from proofkit.kernel.balls import Ball, is_computed
from proofkit.kernel.counterexample import refute
from proofkit.kernel.theorem import assumption, cite
from proofkit.kernel.witness import at_point, status
from proofkit.read.goal_input import recorded_goal
from proofkit.terms.build.variables import implied_by_sorts
from proofkit.terms.space import OUTCOME
from proofkit.terms.term import TRUE, Term, node, num, var
from proofkit.terms.text import declare, parse
from proofkit.terms.values.maps import CHANCES, source

U, K = var("u", serial=1), var("k", True, serial=1)
PAIR = var("u", shape=(num(2),), serial=1)


def function(text, variable=U, **names):
    body = parse(text, {variable.data.name: variable, **names})
    return node("lambda", variable, body if isinstance(body, Term) else body.spelt_out())


def column(values):
    body = num(values[-1])
    for n in reversed(range(len(values) - 1)):
        body = node("ite", node("eq", OUTCOME, num(n)), num(values[n]), body)
    return node("lambda", OUTCOME, body)


def judged(claim, sorts, values, extra=None):
    goal = recorded_goal({"vars": sorts, "claim": claim})
    point = {v: values[v.data.name] for v in goal.variables} | (extra or {})
    return status(implied_by_sorts(goal.variables), goal.claim, point)


def of_line(claim, text):
    return judged(claim, {"f": "real -> real"}, {"f": function(text)})


def truth(condition):
    return "holds" if condition else "fails"


@pytest.mark.parametrize("seed", range(25))
def test_the_properties_of_two_joined_parabolas_are_those_of_their_coefficients(seed):
    pick = random.Random(seed).choice
    a, b, kink, jump, bound = (
        pick(o) for o in ((0, 1, 2, -1), (0, 1, 0), (0, 0, 1, -2), (0, 0, 0, 1), (1, 2, 4))
    )
    text = f"{a}*(u - 1)**2 + {kink}*(u - 1) + {jump} if u > 1 else {b}*(u - 1)**2"
    expected = {
        "continuous(f)": not jump,
        "differentiable(f)": not (jump or kink),
        "convex(f)": not jump and min(a, b, kink) >= 0,
        f"strongly_convex(f, {bound})": not jump and kink >= 0 and 2 * min(a, b) >= bound,
        f"smooth(f, {bound})": not (jump or kink) and 2 * max(abs(a), b) <= bound,
        f"lipschitz(f, {bound})": not (jump or a or b) and abs(kink) <= bound,
    }
    if jump:  # no trial need straddle it closely enough
        del expected["convex(f)"]
        assert of_line("convex(f)", text) != "holds"
    assert {claim: of_line(claim, text) for claim in expected} == {c: truth(e) for c, e in expected.items()}


@pytest.mark.parametrize(
    ("claim", "text", "expected"),
    [
        ("all(f(v) > 0 for v in reals)", "sqrt(1 + u**2) - u", "holds"),
        ("all(f(v) > 0 for v in reals)", "(u - 2.35)**2", "fails"),
        ("all(f(v) > 0 for v in integers)", "(u - 2.35)**2", "holds"),
        ("all(f(v) > 0 for v in reals)", "(u**2 - 2)**2", "unsure"),
        ("all(1/f(v) > 0 for v in reals)", "u**2", "undefined"),
        ("any(1/f(v) > 0 for v in reals)", "u - 2", "undefined"),
        ("any(f(v) == v for v in reals)", "u + 1", "fails"),
        ("all(any(f(w) > v for w in reals) for v in reals)", "u", "unsure"),
        ("inf(f(v) for v in reals) == 0", "sqrt(1 + u**2) - u", "holds"),
        ("inf(f(v) for v in reals if v > 0) == 1", "1 + u**2", "holds"),
        ("sup(f(v) for v in reals) == 3", "3 - abs(u - 0.7)", "holds"),
        ("sup(f(v) for v in reals) >= 0", "abs(u)", "undefined"),
        ("sup(v for v in reals if f(v) < 0) >= 0", "u**2", "undefined"),
        ("grad(f, 0) == 0", "abs(u)", "undefined"),
        ("grad(f, 0) == 0", "relu(u)**2", "holds"),
        ("grad(f, 0) == 1", "u + (1 if u == 0 else 0)", "undefined"),
        ("grad(f, 1) == 0", "floor(u)", "undefined"),
        ("all(f(v) + exp(10**15) > exp(10**15) for v in reals)", "u**2 + 1", "holds"),
        ("lipschitz(f, -1)", "0*u", "fails"),
    ],
)
def test_statements_about_the_whole_line(claim, text, expected):
    assert of_line(claim, text) == expected


@pytest.mark.parametrize(
    ("claim", "text", "expected"),
    [
        ("convex(f)", "u[0]**2 + 3*u[0]*u[1] + u[1]**2", "fails"),
        ("smooth(f, 4) and convex(f)", "(u[0] + u[1])**2", "holds"),
        ("smooth(f, 3.9)", "(u[0] + u[1])**2", "fails"),
        ("lipschitz(f, 5)", "3*u[0] - 4*u[1]", "holds"),
        ("grad(f, [1, 2]) == [2, 1]", "u[0]*u[1]", "holds"),
        ("grad(f, [0, 1]) == [0, 1]", "abs(u[0]) + u[1]", "undefined"),
        # Both partial derivatives are 0 there, but there is no gradient.
        ("grad(f, [0, 0]) == [0, 0]", "min(abs(u[0]), abs(u[1]))", "unsure"),
    ],
)
def test_statements_about_the_plane(claim, text, expected):
    assert judged(claim, {"f": "real[2] -> real"}, {"f": function(text, PAIR)}) == expected


@pytest.mark.parametrize(
    "text", ["exp(sin(u))/(1 + u**2)", "u**u*log(u)", "tanh(u)*sqrt(u) - erf(u)", "max(u**3, 2*u)*atan(u)"]
)
def test_derivatives_agree_with_mpmath(text):
    term = parse(f"diff(diff({text}, u), u) + diff({text}, u)", {"u": (u := var("u"))})
    names = {name: getattr(mpmath, name) for name in ("exp", "sin", "log", "tanh", "sqrt", "erf", "atan")}
    for at in (fmpq(1, 3), fmpq(5, 2)):
        found = at_point({u: at}, lambda state: float(Ball.of(state(term)).ball))
        slopes = (mpmath.diff(lambda x: eval(text, names | {"u": x}), float(at), n) for n in (1, 2))
        assert found == pytest.approx(float(sum(slopes)))


SEQUENCES = {"a": "int -> real", "b": "int -> real"}


def sequences(claim, **texts):
    """A call is written `A` for a(k - 1), `a` for a(k), and `N` for a(k + 1); likewise `b`."""
    a, b = declare(SEQUENCES).values()
    places = {"A": (a, node("sub", K, num(1))), "a": (a, K), "b": (b, K), "N": (a, node("add", K, num(1)))}
    calls = {name: node("apply", *place) for name, place in places.items()}
    return judged(claim, SEQUENCES, {name: function(text, K, **calls) for name, text in texts.items()})


def test_a_recurrence_is_followed_at_known_and_at_unknown_places():
    values = {"a": "1 if k <= 0 else 2*A + k", "b": "0 if k <= 0 else a - A"}
    assert sequences("a(4) == 42 and b(4) == 23", **values) == "holds"
    assert sequences("all(b(j + 1) == a(j) + j + 1 for j in range(0, oo))", **values) == "holds"
    assert sequences("all(a(j + 1) == 2*a(j) + j + 1 for j in integers)", **values) == "fails"
    assert sequences("all(a(j) <= 10**9 for j in range(0, oo))", **values) == "unsure"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("A + 1", "k"),
        ("0 if k <= 0 else a + 1", "k"),
        ("0 if k <= 0 else N", "k"),
        ("A if k <= 0 else 1", "k"),
    ]
    + [("0 if k <= 0 else b + 1", "0 if k <= 0 else a")],
)
def test_a_recurrence_that_may_never_end_is_no_value(a, b):
    assert sequences("a(0) == a(0)", a=a, b=b) == "outside"


@pytest.mark.parametrize(
    ("sort", "value"),
    [
        ("real -> real", function("1/(u - 77/3)")),
        ("real -> real", function("sqrt(u + 1000)")),
        ("real -> real", function("k", K)),
        ("real -> real", function("u + x", x=var("x"))),
        ("real -> real", fmpq(1)),
        ("int -> int", function("k/2", K)),
        ("real[3] -> real", function("u[0]", PAIR)),
        ("real -> real[3]", function("[u for i in range(2)]")),
        ("random real", column([1, 2])),
    ],
)
def test_a_function_has_to_be_total_and_of_its_sort(sort, value):
    assert judged("1 > 2", {"f": sort}, {"f": value}) in ("outside", "unsure")


@pytest.mark.parametrize("chances", [("1/2", "1/3"), ("1", "0"), ("3/2", "-1/2"), ()])
def test_chances_are_positive_and_add_up(chances):
    space = {CHANCES: [*map(fmpq, chances)]}
    assert judged("1 > 2", {"X": "random real"}, {"X": column([1, 2])}, space) == "outside"


@pytest.mark.parametrize("seed", range(30))
def test_a_finite_space_agrees_with_counting(seed):
    rng = random.Random(seed)
    weights = [rng.choice((1, 1, 1, 2)) for _ in range(4)]
    p, outcomes = [Fraction(w, sum(weights)) for w in weights], range(4)
    x, y, z, f = ([rng.choice((0, 1, seed % 3)) for _ in outcomes] for _ in range(4))

    def chance(*pairs):
        return sum(p[n] for n in outcomes if all(values[n] == value for values, value in pairs))

    def are_independent(*columns):
        choices = (
            [*zip(columns, row, strict=True)] for row in itertools.product(range(3), repeat=len(columns))
        )
        return all(chance(*pairs) == math.prod(map(chance, pairs)) for pairs in choices)

    given = [sum(v * chance((x, v), (f, f[n])) for v in range(3)) / chance((f, f[n])) for n in outcomes]
    expected = {
        "independent(X, Y)": are_independent(x, y),
        "independent([X, Y, Z])": are_independent(x, y, z),
        "measurable(X, F)": given == x,
        "same_law(X, Y)": all(chance((x, v)) == chance((y, v)) for v in range(3)),
        "distributed(X, bernoulli(1/2))": chance((x, 0)) == chance((x, 1)) == Fraction(1, 2),
        "X <= Y": all(x[n] <= y[n] for n in outcomes),
        f"E(Y*E(X, given=F)**2) == {sum(p[n] * y[n] * given[n] ** 2 for n in outcomes)}": True,
        f"Pr(X > Z) == {sum(p[n] for n in outcomes if x[n] > z[n])}": True,
    }
    sorts = dict.fromkeys("XYZ", "random real") | {"F": "sigma"}
    values, space = (
        dict(zip(sorts, map(column, (x, y, z, f)), strict=True)),
        {CHANCES: [fmpq(str(c)) for c in p]},
    )
    for claim, condition in expected.items():
        assert judged(claim, sorts, values, space) == truth(condition), claim
    assert (judged("E(1/X, given=F) >= 0", sorts, values, space) == "undefined") == (0 in x)


def drawn(claim, law, x="z", y="0*z", sort="random real"):
    names = {"z": source(1), "w": source(2)}
    law = node(law[0], *(num(fmpq(part)) for part in law[1:]))
    values = {name: node("lambda", OUTCOME, parse(text, names)) for name, text in (("X", x), ("Y", y))}
    return judged(
        claim, dict.fromkeys("XY", sort), values, {CHANCES: [fmpq(1)], source(1): law, source(2): law}
    )


GAUSSIAN, UNIFORM, EXPONENTIAL, POISSON = (
    ("gaussian", 1, 2),
    ("uniform", -1, 3),
    ("exponential", 2),
    ("poisson", 3),
)
CUTS = [-1, 0, 0.5, 1, 2, 3]
MEANS = {
    GAUSSIAN: lambda g: mpmath.quad(lambda z: g(z) * mpmath.npdf(z, 1, 2), [-60, -10, *CUTS, 10, 25, 60]),
    UNIFORM: lambda g: mpmath.quad(g, CUTS) / 4,
    EXPONENTIAL: lambda g: mpmath.quad(lambda z: g(z) * 2 * mpmath.exp(-2 * z), [*CUTS[1:], 10, 80]),
    POISSON: lambda g: sum(g(n) * mpmath.exp(-3) * 3**n / math.factorial(n) for n in range(90)),
}


@pytest.mark.parametrize("law", MEANS)
@pytest.mark.parametrize(
    "text",
    ["X**3 - X", "abs(X - 1)*X", "X**2*exp(X/2 + 1)", "exp(-X)*(X if 2*X > 1 and X != 2 else 5)"]
    + ["(X**2*exp(-X**2) if X <= 2 else X) + (7 if X == 1 else 0)"],
)
def test_means_under_named_laws_agree_with_mpmath(law, text):
    value = Fraction(float(MEANS[law](lambda z: eval(text, {"exp": mpmath.exp, "X": z}))))
    assert drawn(f"abs(E({text}) - {value}) < 1e-9", law) == "holds"


@pytest.mark.parametrize(
    ("claim", "law", "values", "expected"),
    [
        ("Var(X) == 4 and E(X*Y) == 1", GAUSSIAN, ("z", "w"), "holds"),
        ("E(exp(X**2/8)) > 0", GAUSSIAN, (), "undefined"),
        ("E(exp(X**2/9)) > 0", GAUSSIAN, (), "holds"),
        ("integrable(exp(2*X))", EXPONENTIAL, (), "fails"),
        ("E(exp(2*X) - exp(X)**2) == 0", EXPONENTIAL, (), "holds"),
        ("E(exp(2*X) if X < 5 else 0) == 10", EXPONENTIAL, (), "holds"),
        ("E(1/X) > 0", UNIFORM, (), "undefined"),
        ("X/X == 1", UNIFORM, (), "holds"),
        ("X/X == 1", POISSON, (), "undefined"),
        ("X > 0", EXPONENTIAL, (), "holds"),
        ("X <= 1000", EXPONENTIAL, (), "fails"),
        ("0.7499 < Pr(exp(-X) >= 1/2) < 0.7501", EXPONENTIAL, (), "holds"),
        ("distributed(X, gaussian(-2, 6))", GAUSSIAN, ("1 - 3*z",), "holds"),
        ("distributed(X, exponential(4))", EXPONENTIAL, ("2*z",), "fails"),
        ("independent(X, Y) and same_law(X, Y)", UNIFORM, ("z", "2 - w"), "holds"),
        ("independent(X, Y)", UNIFORM, ("z", "z**2"), "unsure"),
        ("Pr(X < Y) == 1/2", UNIFORM, ("z", "w"), "unsure"),
        ("1 > 2", EXPONENTIAL, ("exp(z)",), "unsure"),
        ("1 > 2", EXPONENTIAL, ("exp(z)", "z", "random(2) real"), "unsure"),
        ("1 > 2", EXPONENTIAL, ("exp(z)", "z", "random(1) real"), "fails"),
        ("1 > 2", ("gaussian", 0, 0), (), "outside"),
    ],
)
def test_statements_about_draws(claim, law, values, expected):
    assert drawn(claim, law, *values) == expected


def test_no_proof_rests_on_the_evaluation_of_a_quantifier():
    formula = parse("all(v**2 >= 0 for v in reals)", {})
    assert status([], formula, {}) == "holds"
    assert not is_computed(formula)
    assert is_computed(parse("exp(1) > 2", {}))


@pytest.mark.parametrize(
    "prove",
    [
        lambda facts, claim: assumption(claim),
        lambda facts, claim: cite(facts, claim, "hearsay"),
        lambda facts, claim: assumption(TRUE),
    ],
)
@pytest.mark.parametrize("text", ["integral(t, t, 0, 1) == 1/2", "all(cosh(t) <= exp(t**2) for t in reals)"])
def test_a_proof_at_a_point_may_assume_nothing(prove, text):
    with pytest.raises(Rejected):
        refute([], parse(text, {}), {}, prove)

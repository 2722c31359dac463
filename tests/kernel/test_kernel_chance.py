"""The axioms about chance: on a finite space, on one with heavy tails, and against quadrature."""

from contextlib import suppress
from fractions import Fraction
from random import Random

import mpmath as mp
import pytest
from finite_space import Space

from proofkit.errors import IllFormed, Rejected
from proofkit.kernel.axioms import axiom
from proofkit.kernel.definedness import sufficient
from proofkit.kernel.normal import normal
from proofkit.terms.build.randomness import almost_surely
from proofkit.terms.measurable import measurability
from proofkit.terms.space import OUTCOME, SPACE, declared_moments, generated
from proofkit.terms.term import FALSE, INFINITY, TRUE, ZERO, node, num, subterms, var
from proofkit.terms.text import declare, parse

NAMES = declare(
    {"k": "int", "i": "int", "n": "int", "c": "real", "z": "real", "v": "real[n]", "f": "real -> real"}
    | {"X": "random real", "Y": "random real", "A": "random real[3]", "B": "random real[3]"}
    | {"F": "sigma[4]", "G": "sigma", "P": "random(1) real", "Q": "random(2) real", "R": "random(0) real"}
)
K, I, Z, V = (NAMES[name] for name in "kizv")  # noqa: E741
TERMS = (
    "X;Y;X*Y;X - 1;B[0];B[1];B[k];B[0]*B[1];B[2]**2;B[0] + c;c;X**2;abs(X - Y);X - X;E(X, given=F[k]);"
    "X - E(X);sum(B[j] for j in range(k));sum(A[j]*X for j in range(n) if j != k)**2;E(X*Y, given=G)*B[0];"
    "sum(B[j] for j in range(floor(X)));max(A[j] for j in range(n));(1 if X > 0 else c);A[floor(Y)]"
)
EVENTS = "X >= 0;X > 0;Y >= 1;X == Y;B[0] > 0;B[k] > 0;c > 0;X >= 0 and c > 0;X != c;A[k] >= 1;X + Y > 0"
FIELDS = "F[0];F[1];F[2];F[3];F[k];G;generated(X);generated(B[1]);generated(B[2], F[1]);generated(B)"


def read(text):
    return parse(text, NAMES)


def one(rng, texts):
    return read(rng.choice(texts.split(";")))


def term(rng):
    return one(rng, TERMS)


def event(rng):
    return one(rng, EVENTS)


def field(rng):
    return one(rng, FIELDS).term


def frame(rng):
    return OUTCOME, rng.choice([SPACE, field(rng)])


def atom(op, formula):
    return next(part for part in subterms(formula) if part.op == op)


def family(rng):
    texts = "B;A;[B[j]**2 for j in range(n)];[B[j + k] for j in range(2)];[B[0] for j in range(n)]"
    return atom("mutual", read(f"independent({rng.choice(texts.split(';'))})"))


def sure_facts(rng):
    texts = (
        "X >= 0;X <= 2;c > 0;all(A[j] >= 0 for j in range(n));all(X != t + 3 for t in integers if t >= 0);"
        "all(Pr(X == t) <= 1 for t in reals)"
    )
    return node(rng.choice(["and", "or"]), *(almost_surely(one(rng, texts)) for _ in range(2)))


def line_law(rng):
    return one(rng, "bernoulli(c);bernoulli(1/2);rademacher();uniform(range(k, n));uniform(range(c))").law


def alike(rng):
    text = rng.choice(["same_law(B[0], B[1])", "distributed((B[k] + 1)/3, bernoulli(1/2))", "same_law(X, Y)"])
    if rng.random() < 0.3:
        pair = read("same_law([B[0], B[1]], [B[1], B[k]])")
        return atom("same_law", pair), V, one(rng, "v[0]*v[1];v[k];v[0] > v[1];norm(v)**2")
    return atom("same_law", read(text)), Z, one(rng, "z;z**2*c;abs(z - k);z > c;z <= 2")


def rows(rng):
    return V, node("iid", NAMES["n"], line_law(rng))


def each(rng):
    body = one(rng, "B[i];B[i]**2 + c;B[0];A[i];B[i] > 0;B[i + k];c")
    return node(
        "all" if body.type == "formula" else "prod", I, one(rng, "0;k;c"), one(rng, "n;2;3"), TRUE, body
    )


def by_cases(rng):
    """A sum that the normal form would collapse."""
    test = one(rng, "floor(X) == i;floor(Y) - 1 == i;i != k;True")
    return node("sum", I, one(rng, "0;-1;k;X"), one(rng, "3;n"), test, one(rng, "A[i];i*X;B[i]*c"))


def member(rng):
    if rng.random() < 0.5:
        return node("joined", I, one(rng, "i < k;i == 1;i >= 0"), generated(read("B[i]"))), one(
            rng, "0;1;k;c"
        )
    return (
        one(rng, "generated(B);generated(X, [B[j] for j in range(k)])").term,
        one(rng, "0;1"),
        one(rng, "0;k;c"),
    )


def product_and_squares(rng):
    a, b = term(rng), term(rng)
    return rng.choice([(node("mul", a, b), node("mul", a, a), node("mul", b, b)), (a, b, term(rng))])


ARGUMENTS = {
    "surely": lambda rng: (*frame(rng), sure_facts(rng), event(rng)),
    "linearity": lambda rng: (
        *frame(rng),
        rng.choice([event(rng), by_cases(rng), node("mul", term(rng), term(rng))]),
    ),
    "positivity": lambda rng: (*frame(rng), node(rng.choice(["ge", "gt"]), term(rng), ZERO)),
    "same_mean": lambda rng: (*frame(rng), one(rng, "X;abs(X);B[k]"), one(rng, "abs(X);relu(X);B[0];Y")),
    "vanishing": lambda rng: (OUTCOME, SPACE, rng.choice([term(rng), read("relu(-X)")])),
    "mean_of_product": lambda rng: (*frame(rng), *product_and_squares(rng)),
    "jensen": lambda rng: (*frame(rng), node("lambda", Z, one(rng, "z**2;abs(z - k);c*z**2")), term(rng)),
    "tower": lambda rng: (*frame(rng), field(rng), term(rng)),
    "pull_out": lambda rng: (OUTCOME, field(rng), term(rng), term(rng)),
    "composition": lambda rng: (generated(term(rng)), field(rng)),
    "generator": member,
    "finer": lambda rng: (field(rng), field(rng), field(rng)),
    "version": lambda rng: (OUTCOME, field(rng), one(rng, "X;abs(X)"), one(rng, "abs(X);X;B[0]")),
    "independent_parts": lambda rng: (
        field(rng),
        one(rng, "generated(B[2]);G").term,
        field(rng),
        generated(one(rng, "B[2]**2;c;X")),
    ),
    "grouping": lambda rng: (family(rng), I, one(rng, "i == k;i < 2;i > c")),
    "independent_images": lambda rng: (family(rng), family(rng), I),
    "independent_mean": lambda rng: (OUTCOME, field(rng), term(rng)),
    "independent_product": lambda rng: (OUTCOME, term(rng), term(rng)),
    "mutual_product": lambda rng: (OUTCOME, each(rng)),
    "transfer": alike,
    "finite_law": lambda rng: (Z, line_law(rng), one(rng, "z;z**2 + c;abs(z - k);1/z")),
    "row_product": lambda rng: (
        *rows(rng),
        one(rng, "0;k;c"),
        *(one(rng, "v[0];v[k];v[1]**2;v[0]*v[2]") for _ in "ab"),
    ),
    "antipodal": lambda rng: (node("expect", *rows(rng), one(rng, "v[0];v[k]*v[1] + v[2];abs(v[0] - c)")),),
}


@pytest.mark.parametrize("name", ARGUMENTS)
def test_on_a_finite_space(name):
    """A case counts only if its premise is met."""
    met, rng = 0, Random(name)
    for seed in range(1000):
        values = rng.randrange(-1, 4), rng.randrange(4), Fraction(rng.choice([-2, 0, 1, 1, 2, 4]), 2)
        space, point = Space(seed % 7), dict(zip((K, NAMES["n"], NAMES["c"]), values, strict=True))
        with suppress(Rejected, IllFormed):
            formula = axiom(name, ARGUMENTS[name](rng))
            premise, claim = formula.args if formula.op == "implies" else (TRUE, formula)
            if space(premise, point):
                assert space(claim, point), (formula, point)
                if (met := met + 1) == 18:
                    return
    pytest.fail(f"the premise was met {met} times")


def test_null_sets_are_joined_only_over_whole_numbers():
    never = {
        sort: node("forall", x, almost_surely(node("ne", read("X"), x)))
        for sort, x in (("whole", K), ("real", Z))
    }
    for sort, fact in never.items():
        _, each_outcome = axiom("surely", (OUTCOME, SPACE, fact, FALSE)).args[0].args
        assert any(part.op == "almost" for part in subterms(each_outcome)) == (sort == "real")


# Near the outcome 0 of the unit interval, X has all moments, P has one, Q has two and R has none.
TAILS = {
    "X": lambda w: -2 * mp.log(w),
    "P": lambda w: w**-0.9,
    "Q": lambda w: -(w**-0.45),
    "R": lambda w: w**-3,
}
NUMERIC = {
    "exp": mp.exp,
    "log": mp.log,
    "sqrt": mp.sqrt,
    "abs": abs,
    "sin": mp.sin,
    "factorial": mp.factorial,
    "pi": lambda: mp.pi,
    "max": max,
}


class HeavyTails(Space):
    def variable(self, name, outcome):
        return TAILS[name](outcome)

    def __call__(self, term, at):
        if term.op == "apply":
            return TAILS[term.args[0].data.name](at[term.args[1]])
        if term.op == "num":
            return mp.mpf(int(term.data.p)) / int(term.data.q)
        if term.op == "poly":
            return sum(
                mp.mpf(p) / q * mp.fprod(self(term.args[i], at) ** n for i, n in m) for p, q, m in term.data
            )
        if term.op in (*NUMERIC, "pow", "inv", "div"):
            plain = {"pow": mp.power, "inv": lambda x: 1 / x, "div": mp.fdiv}
            return (NUMERIC | plain)[term.op](*(self(a, at) for a in term.args))
        if term.op == "exists":
            return any(self(term.args[1], at | {term.args[0]: c}) for c in (mp.mpf(50), mp.mpf(-50)))
        return super().__call__(term, at)

    def about_chance(self, op, args, at):
        if op == "moments":
            return 1
        near, nearer = (self(args[2], at | {args[0]: mp.mpf(10) ** -n}) for n in (200, 400))
        return int(near and nearer) if op == "almost" else int(abs(nearer) <= abs(near) * mp.mpf(10) ** 199)


PIECES = "X;P;Q;R;X**3;Q**2;sqrt(P);sqrt(abs(R));exp(X);exp(X/4);exp(-X);log(P);1/X;sin(R);max(P, Q);abs(Q);1"


@pytest.mark.parametrize("name", ["growth", "domination"])
def test_no_mean_is_given_to_a_heavy_tail(name):
    rng, space, verdicts = Random(name), HeavyTails(0), set()
    for _ in range(100):
        body = node("add", node("mul", one(rng, PIECES), one(rng, PIECES)), one(rng, PIECES))
        last = (
            rng.choice([num(1), num(2), INFINITY]) if name == "growth" else one(rng, PIECES + ";P**(11/10)")
        )
        premise, claim = axiom(name, (OUTCOME, SPACE, body, last)).args
        verdicts.add(verdict := (bool(space(premise, {})), bool(space(claim, {}))))
        assert verdict != (True, False), (body, last)
    assert len(verdicts) == 3


@pytest.mark.parametrize(
    ("text", "order", "holds"),
    [("X**5", "oo", True), ("Q", "2", True), ("Q", "oo", False), ("Q*X", "2", False), ("sqrt(P)", "2", True)],
)
def test_all_moments(text, order, holds):
    test = node("moments", node("lambda", OUTCOME, read(text)), read(order))
    assert HeavyTails(0)(axiom("all_moments", (test,)).args[0], {}) == holds


def test_a_sort_promises_its_own_moments():
    assert [declared_moments(NAMES[name]).args[1] for name in "XQ"] == [INFINITY, num(2)]


@pytest.mark.parametrize(
    "claim",
    ["Pr(f(X) > 0) >= 0", "measurable(f(X), generated(X))", "Pr(f(t) > 0 for t in uniform(0, 1)) >= 0"],
)
def test_an_arbitrary_function_has_to_be_borel(claim):
    assert any(part.op == "borel" for part in subterms(normal(sufficient(read(claim)))))


def test_a_supremum_is_not_taken_to_be_measurable():
    assert measurability(read("sup(f(t*X) for t in reals)"), frozenset({OUTCOME})) is FALSE


DENSITIES = {
    "gaussian(1/2, 3/2)": (lambda z: mp.npdf(z, 0.5, 1.5), [-40, 0, 40]),
    "exponential(3/2)": (lambda z: 1.5 * mp.exp(-1.5 * z), [0, 10, 200]),
    "uniform(-1, 2)": (lambda z: mp.mpf(1) / 3, [-1, 2]),
    "poisson(3/2)": (lambda z: mp.exp(-1.5) * 1.5**z / mp.factorial(z), None),
}


@pytest.mark.parametrize("law", DENSITIES)
def test_moment_and_generating_function(law):
    (density, ends), space = DENSITIES[law], HeavyTails(0)
    uses = [
        ("moment", "1"),
        ("moment", "4"),
        ("moment", "5"),
        ("generating_function", "0"),
        ("generating_function", "-2/3"),
    ]
    uses += [("generating_function", "1")] + [("generating_function", "1/3", "1/10")] * ("gaussian" in law)
    for name, *texts in uses:
        premise, claim = axiom(name, (read(law).law, *map(read, texts))).args
        mean, value = next(t for t in subterms(claim) if t.op == "eq" and t.args[0].op == "expect").args

        def weighted(z, mean=mean):
            return density(z) * space(mean.args[2], {mean.args[0]: z})

        expected = mp.quad(weighted, ends) if ends else mp.fsum(map(weighted, range(60)))
        assert space(premise, {}) and mp.almosteq(space(value, {}), expected, 1e-6)


@pytest.mark.parametrize(
    ("law", "rates"), [("exponential(1)", ["1"]), ("gaussian(0, 1)", ["0", "1/2"]), ("poisson(0)", ["1"])]
)
def test_a_generating_function_has_a_domain(law, rates):
    assert normal(axiom("generating_function", (read(law).law, *map(read, rates))).args[0]) is FALSE


def test_a_sigma_algebra_cannot_depend_on_the_outcome():
    with pytest.raises(Rejected):
        axiom("tower", (OUTCOME, SPACE, generated(OUTCOME, x=var("other")), read("X")))


@pytest.mark.parametrize("law", DENSITIES)
def test_density(law):
    (density, ends), space = DENSITIES[law], HeavyTails(0)
    claim = axiom("density", (Z, read(law).law, read("abs(z)" if ends else "3"))).args[1]
    value = next(t for t in subterms(claim) if t.op == "eq" and t.args[0].op in ("expect", "prob")).args[1]
    if ends:
        limits = [
            {"infinity": 200, "minus_infinity": -40}.get(end.op) or space(end, {}) for end in value.args[1:3]
        ]
        assert limits[0] == ends[0] and limits[1] >= ends[-1]
        assert mp.almosteq(space(value.args[3], {Z: mp.mpf(0.7)}), 0.7 * density(0.7), 1e-9)
    else:
        assert mp.almosteq(space(value, {}), density(3), 1e-9)

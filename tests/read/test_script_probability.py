"""Expectations and laws, sampled spot checks, refutation by proof, and schemas."""

import pytest

from proofkit.terms.measurable import is_measurable, plainly_has_mean
from proofkit.terms.term import ONE, ZERO, node, var
from proofkit.terms.text import parse

COINS = "iid(m, bernoulli(x))"
CHANCE = "assume(0 <= x <= 1, m >= 3)\n"


@pytest.mark.parametrize(
    "body",
    [
        CHANCE + "return E((u - x) ** 2 for u in bernoulli(x)) == x * (1 - x)",
        CHANCE + f"return Pr(u[0] == 1 and u[2] == 0 for u in {COINS}) == x * (1 - x)",
        CHANCE + f"return E(len({{i for i in range(m) if u[i] == 0}}) for u in {COINS}) == m * (1 - x)",
        CHANCE + "return Pr(u == v for u in bernoulli(x) for v in bernoulli(1 / 2)) == 1 / 2",
        f"assume(0 < x <= 1, m >= 3)\nreturn Pr(u[0] == 1 for u in {COINS} if u[1] == 1) == x",
        "assume(0 <= x <= y <= 2)\nreturn Pr(x <= u < y for u in uniform(0, 2)) == (y - x) / 2",
        "assume(x >= 0)\nreturn Pr(u > x for u in exponential(2)) == sp.exp(-2 * x)",
        CHANCE + f"pair = {COINS}, ordered(m, uniform(0, 1))\n"
        "return Pr(v[0] < u[0] for u in pair[0] for v in pair[1])"
        " == Pr(v[0] < u[0] for v in pair[1] for u in pair[0])",
        "return Pr(u <= x for u in gaussian(x, 3)) == 1 / 2",
        "assume(n >= 1)\nreturn Pr(dot(a, u) >= 0 for u in sphere(n)) >= 1 / 2",
        "assume(m >= 2)\nreturn Pr(u[0] <= u[1] for u in ordered(m, uniform(0, 1))) == 1",
        "assume(m >= 2)\nreturn E(u[1] for u in iid(m, uniform(0, 1))) == E(v for v in uniform(0, 1))",
        "assume(n >= 1)\nreturn Pr(all(dot(u, v) ** 2 >= 0 for v in arrays(n)) for u in sphere(n)) == 1",
    ],
)
def test_proved(check_lemma, body):
    assert check_lemma(body).verdict == "proved"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        (CHANCE + f"return Pr(u[0] == 1 and u[0] == 1 for u in {COINS}) == x**2", "refuted"),
        (CHANCE + f"return Pr(u[0] == 1 for u in {COINS} if u[1] == 1) == x", "undefined"),
        ("return Pr(u == 1 for u in bernoulli(x)) == x", "undefined"),
        (CHANCE + "return E(1 / u for u in bernoulli(x)) >= 0", "undefined"),
        ("return E(1 / u for u in uniform(0, 1)) >= 0", "undefined"),
        ("return Pr(u <= 1 / 2 for u in uniform(0, 1)) == 1 / 3", "refuted"),
        ("assume(m >= 2)\nreturn Pr(u[0] <= u[1] for u in iid(m, uniform(0, 1))) == 1", "unknown"),
    ],
)
def test_not_proved(check_lemma, body, verdict):
    assert check_lemma(body, timeout=2).verdict == verdict


def test_a_misquoted_theorem_is_caught_but_not_refuted(check):
    report = check(
        """
        @cited("a cap", source="a book")
        def cap():
            assume(n >= 2, x >= 0)
            return Pr(u[0] >= x for u in sphere(n)) <= sp.exp(-4 * n * x**2)

        @lemma
        def user():
            assume(n >= 2, x >= 0)
            return cap()
    """,
        timeout=2,
    )
    cap, user = report.lemmas
    assert (cap.verdict, user.verdict, report.exit_status) == ("unknown", "unknown", 1)
    assert "contradict" in cap.steps[0].note and "confidence" in cap.steps[0].note


def test_a_binomial_tail_is_evaluated_exactly_at_a_supplied_instance(check):
    (lemma,) = check("""
        @erratum("a tail")
        def tail():
            assume(m >= 100)
            return Pr(sum(u[i] for i in range(m)) >= 3 * m / 5 for u in iid(m, bernoulli(1 / 2))) <= 1 / 40

        @tail.instances
        def hundred(rng):
            return {m: 100}
    """).lemmas
    assert lemma.verdict == "refuted" and "0.02844" in lemma.steps[0].failure.left


CONSTANT = """
    @erratum("a universal constant")
    def constant():
        for s in reals:
            consider(sp.floor(abs(s)) + 2)
            assert any(l >= 1 and not {} for l in integers)
        return any(all({} for l in integers if l >= 1) for s in reals)
"""


def test_a_family_of_counterexamples_refutes_a_universal_constant(check):
    report = check(CONSTANT.format(*["l <= s"] * 2))
    assert (report.lemmas[0].verdict, report.exit_status) == ("refuted", 0)


def test_a_constant_that_exists_is_not_refuted(check):
    (lemma,) = check(
        """
        @erratum("a universal constant")
        def constant():
            return any(all(1 / l <= s for l in integers if l >= 1) for s in reals)
        """,
        timeout=1,
    ).lemmas
    assert lemma.verdict != "refuted" and not lemma.ok


def test_a_disproof_needs_an_instance_that_meets_the_hypotheses(check):
    (lemma,) = check(
        """
        @erratum("never reached")
        def claim():
            assume(all(s**2 >= x for s in reals))
            return all(s**2 + 1 > x for s in reals)

        @claim.instances
        def outside(rng):
            return {x: 2}
        """,
        timeout=1,
    ).lemmas
    assert lemma.verdict == "proved" and not lemma.ok


SCHEMAS = """
    from proofkit.proofs.standard.probability import chebyshev, hoeffding, markov

    @schema("a square", source="a book")
    def square(f, law):
        return E(f(u) for u in law) ** 2 <= E(f(u) ** 2 for u in law)

    @schema("false")
    def false(f):
        return f(0) > f(0)
"""


@pytest.mark.parametrize(
    ("body", "verdict", "cites"),
    [
        ("assume(x > 0)\nreturn markov(lambda u: u, uniform(-1, 1), x)", "proved", []),
        ("assume(x > 0)\nreturn chebyshev(lambda u: 2 * u, bernoulli(1 / 3), x)", "proved", []),
        ("return markov(lambda u: u, uniform(-1, 1), x)", "refuted", []),
        (
            "assume(m >= 1, x >= 0)\nreturn hoeffding(lambda u: u**2, uniform(0, 1), m, 0, 1, x)",
            "proved",
            [],
        ),
        (
            "return hoeffding(lambda u: 9 * u, bernoulli(1 / 2), 2, 0, 1, 1)",
            "refuted",
            [],
        ),
        (
            "square(lambda u: 1 / u, uniform(0, 1))\nreturn E(u**-2 for u in uniform(0, 1)) >= 0",
            "undefined",
            ["a book"],
        ),
        ("return false(lambda u: u)", "refuted", []),
    ],
)
def test_a_schema_is_checked_at_each_use(check_lemma, body, verdict, cites):
    lemma = check_lemma(body, SCHEMAS, timeout=20)
    assert (lemma.verdict, lemma.cites) == (verdict, cites)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return markov(lambda u: u)", "takes the arguments (f, law, t)"),
        ("return sum(u for u in uniform(0, 1)) >= 0", "only `Pr` and `E` run over a law"),
        ("return E(u > 0 for u in uniform(0, 1)) >= 0", "expected a number"),
        ("return Pr(u[0, 0] > 0 for u in ordered(m, sphere(n))) >= 0", "only numbers can be `ordered`"),
        (
            "return Pr(all(any(sp.sin(s * t) > u for s in reals) for t in reals) for u in uniform(0,1)) >= 0",
            "may not be measurable",
        ),
    ],
)
def test_refused(check_lemma, body, message):
    lemma = check_lemma(body, SCHEMAS)
    assert lemma.verdict == "error" and message in lemma.notes[0]


S, T, U = var("s"), var("t"), var("u")


@pytest.mark.parametrize(
    ("outer", "inner", "body", "expected"),
    [
        ("forall", "exists", "abs(s*t) > u/s", True),
        ("forall", "forall", "sin(s*t) > u", True),
        ("forall", "exists", "floor(s*t) > u", False),
        ("exists", "forall", "s*t > sin(u)", True),
    ],
)
def test_measurable(outer, inner, body, expected):
    assert is_measurable(node(outer, S, node(inner, T, parse(body, {"s": S, "t": T, "u": U})))) == expected


@pytest.mark.parametrize(
    ("law", "body", "expected"),
    [
        ("uniform", "exp(u)*u**3", True),
        ("uniform", "1/u", False),
        ("uniform", "log(u)", False),
        ("gaussian", "u", False),
        ("gaussian", "sin(u)", True),
    ],
)
def test_a_mean_exists_plainly_only_if_the_term_is_bounded(law, body, expected):
    assert plainly_has_mean(node("expect", U, node(law, ZERO, ONE), parse(body, {"u": U}))) == expected


def test_a_lemma_without_return_concludes_the_steps_of_its_blocks(check_lemma):
    above = """
        @lemma
        def squares():
            for l in range(n):
                assert a[l] ** 2 + 1 >= 2 * a[l]
    """
    lemma = check_lemma("squares()\nreturn norm(a) ** 2 + n >= 2 * sum(a[i] for i in range(n))", above)
    assert lemma.verdict == "proved" and "a[l]² + 1" in lemma._formal.uses[0].statement

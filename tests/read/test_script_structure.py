"""Structured proofs: using lemmas, cases, arbitrary indices, witnesses, settings and arrays."""

import pytest

LIBRARY = """
    t = sp.Symbol("t", positive=True)

    @lemma
    def reciprocal():
        assume(x > 0)
        return x + 1 / x >= 2

    @lemma
    def signed():
        return t / t == 1

    @lemma
    def whole():
        return k**2 >= k

    @lemma
    def entry():
        assume(0 <= i < n)
        return a[i] ** 2 <= sum(a[j] ** 2 for j in range(n))

    @setting
    def large():
        assume(z >= 10)

    @lemma
    def in_setting():
        assume(large)
        return z > 1
"""


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("assume(x > 1); return reciprocal()", "proved"),
        ("return reciprocal(x=y**2 + 1)", "proved"),
        ("return reciprocal(x=x**2 + 1)", "proved"),
        ("assume(x >= 0); reciprocal()", "refuted"),
        ("assume(x > 0); reciprocal(x=-x)", "refuted"),
        ("reciprocal(x=1 / y**2)", "undefined"),
        ("assume(y > 0); return signed(t=y)", "proved"),
        ("signed(t=y)", "refuted"),
        ("return whole(k=2 * m + 1)", "proved"),
        ("whole(k=1 / 2)", "refuted"),
        ("assume(z >= 11); return in_setting()", "proved"),
        ("assume(z >= 5); in_setting()", "refuted"),
        ("assume(n >= 1); return entry(i=0)", "proved"),
        ("entry(i=0)", "refuted"),
        ("assume(0 <= j < n); entry(i=j); return a[j] ** 2 <= norm(a) ** 2", "proved"),
        ("assume(0 <= i < n); entry(a=b); return b[i] ** 2 <= norm(b) ** 2", "proved"),
        ("assume(0 <= i < n); entry(a=a - b); return (a[i] - b[i]) ** 2 <= norm(a - b) ** 2", "proved"),
        ("assume(0 <= i < m); return entry(a=c, n=m)", "proved"),
        ("assume(0 <= i < n, m >= 1); return entry(a=A[0])", "proved"),
        ("assume(0 <= i < n); entry(a=c)", "refuted"),
    ],
)
def test_using_a_lemma_proves_each_of_its_hypotheses(check_lemma, body, verdict):
    assert check_lemma(body, LIBRARY).verdict == verdict


def test_a_returned_chain_exports_every_link(check_lemma):
    # The two links hold, but only the citation lets the kernel know it.
    above = """
        @cited("Lemma 1", source="a handbook")
        def known():
            assume(1 <= x <= 2)
            return 1 / x**2 <= sp.gamma(x) <= 1
    """
    result = check_lemma(
        "assume(1 <= x <= 2); known(); return 1 / x**2 <= sp.gamma(x), sp.gamma(x) <= 1", above
    )
    assert (result.verdict, result.uses) == ("proved", ["known"])


def test_a_circular_argument_is_refused(check):
    report = check("""
        @lemma
        def first():
            return second()

        @lemma
        def second():
            first()
            return x > 0
    """)
    assert sorted(result.verdict for result in report.lemmas) == ["error", "unknown"]
    assert "circular: first → second → first" in str(report)


BLOCKS = {
    "cases": (
        """
        with suppose(x >= 0):
            assert abs(x) == x
        with suppose(x < 0):
            assert abs(x) == -x
        return abs(x) >= x
        """,
        ["proved", "proved", "proved"],
    ),
    "a supposition ends with its block": (
        """
        with suppose(x > 0):
            assert x >= 0
        return x >= 0
        """,
        ["proved", "refuted"],
    ),
    "a false step in a case": (
        """
        with suppose(x > 0):
            assert x > 1
        """,
        ["refuted"],
    ),
    "contradiction is not vacuity": (
        """
        assume(x > 1)
        with suppose(x**2 <= 1):
            assert False
        return x**2 > 1
        """,
        ["proved", "proved"],
    ),
    "an arbitrary index": (
        """
        assume(all(a[i] >= 1 for i in range(n)))
        for r in range(n):
            assert a[r] ** 2 >= a[r]
        return sum(a[i] ** 2 for i in range(n)) >= sum(a[i] for i in range(n))
        """,
        ["proved", "proved"],
    ),
    "a step that fails at one index": (
        """
        for r in range(n):
            assert r != 2
        """,
        ["refuted"],
    ),
    "an empty loop proves nothing outside it": (
        """
        for r in range(n):
            assert n >= 1
        return n >= 1
        """,
        ["proved", "refuted"],
    ),
    "a fixed range is unrolled": (
        """
        for r in range(3):
            assert r < 2
        """,
        ["proved", "proved", "refuted"],
    ),
    "choose": (
        """
        assume(any(a[i] > 1 for i in range(n)))
        r = choose(i for i in range(n) if a[i] > 1)
        assert a[r] ** 2 > 1
        return any(a[i] ** 2 > 1 for i in range(n))
        """,
        ["proved", "proved", "proved"],
    ),
    "argmax": (
        """
        assume(n >= 1)
        r = argmax(a[i] for i in range(n))
        assert all(a[i] <= a[r] for i in range(n))
        return any(all(a[i] <= a[j] for i in range(n)) for j in range(n))
        """,
        ["proved", "proved", "proved"],
    ),
}


@pytest.mark.parametrize(("body", "steps"), BLOCKS.values(), ids=BLOCKS)
def test_blocks_and_witnesses(check_lemma, body, steps):
    result = check_lemma(body)
    assert [step.verdict for step in result.steps] == steps
    assert result.verdict == ("refuted" if "refuted" in steps else "proved")


@pytest.mark.parametrize(
    "choice", ["choose(i for i in range(n) if a[i] > 1)", "argmax(a[i] for i in range(n))"]
)
def test_a_witness_must_exist(check_lemma, choice):
    result = check_lemma(f"r = {choice}; assert 0 <= r < n; return x**2 >= 0")
    assert result.steps[0].verdict == result.verdict == "refuted"
    assert result.steps[0].witness["n"] == "0"


@pytest.mark.parametrize("conclusion", ["a[r] >= a[0]", "top >= a[0]"])
def test_a_witness_cannot_escape_into_the_conclusion(check_lemma, conclusion):
    result = check_lemma(
        f"assume(n >= 1); r = argmax(a[i] for i in range(n)); top = a[r]; return {conclusion}"
    )
    assert result.verdict == "error"
    assert "the chosen `r` cannot appear in the conclusion" in result.notes[0]


SETS = """
    M = sp.MatrixSymbol("M", n, n)

    @definition
    def J():
        return range(n)

    @definition
    def J_plus():
        return {j for j in J if a[j] >= 0}
"""


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("return norm(a + b) ** 2 == norm(a) ** 2 + 2 * dot(a, b) + norm(b) ** 2", "proved"),
        ("return norm(a + b) ** 2 == norm(a) ** 2 + norm(b) ** 2", "refuted"),
        ("return dot(x * a, b) == x * dot(b, a)", "proved"),
        ("return a + b == b + a", "proved"),
        ("return a - b == b - a", "refuted"),
        ("return dot(A @ a, c) == dot(a, A.T @ c)", "proved"),
        ("return dot(M @ a, b) == dot(a, M @ b)", "refuted"),
        ("return dot(sum(c[i] * A[i] for i in range(m)), a) == dot(c, A @ a)", "proved"),
        ("assume(n >= 1); return a[-1] == a[n - 1]", "undefined"),
        ("assume(n >= 1); return a[n] == a[n]", "undefined"),
        ("return sum(a[j] for j in J_plus) == sum(relu(a[j]) for j in J)", "proved"),
        ("return sum(a[j] for j in J - J_plus) <= 0", "proved"),
        ("return len(J_plus) <= n", "proved"),
        ("return len(J_plus) == n", "refuted"),
        ("assume(i in J_plus); return a[i] >= 0", "proved"),
        ("assume(i in J); return sum(a[j] for j in J) == a[i] + sum(a[j] for j in J - {i})", "proved"),
        ("return len(J - {i}) == n - 1", "refuted"),
    ],
)
def test_vectors_matrices_and_index_sets(check_lemma, body, verdict):
    assert check_lemma(body, SETS).verdict == verdict


def with_generator(instance):
    """Nobody finds three cubes that add up to 30 by sampling."""
    return f"""
        @setting("three cubes")
        def cubes():
            assume(i**3 + j**3 + k**3 == 30)

        @cubes.instances
        def known(rng):
            return {instance}
    """


CUBES = "{i: 2220422932, j: -2218888517, k: -283059965}"


def test_a_generator_supplies_the_instance(check_lemma):
    result = check_lemma("assume(cubes); return i**3 + j**3 + k**3 > 0", with_generator(CUBES))
    assert (result.verdict, result.brief) == ("proved", "the setting “three cubes” (i³ + j³ + k³ = 30)")
    assert result.example == {"i": "2220422932", "j": "-2218888517", "k": "-283059965"}
    assert "i³ + j³ + k³ = 30" in result.statement


def test_a_generator_supplies_the_counterexample(check_lemma):
    (step,) = check_lemma("assume(cubes); return i < 0", with_generator(CUBES)).steps
    assert (step.verdict, step.witness["i"]) == ("refuted", "2220422932")


def test_a_generator_is_not_trusted(check_lemma):
    body = "assume(cubes); return i**3 + j**3 + k**3 > 3"
    result = check_lemma(body, with_generator("{i: 1, j: 1, k: 1}"))
    assert (result.verdict, result.example, result.samples) == ("proved", None, 0)


@pytest.mark.parametrize(
    ("instance", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("[1, 2, 3]", "a dict from symbols to exact values"),
        ("{'i': 1}", "a dict from symbols to exact values"),
        ("{i: sp.Rational(1, 2)}", "`i` does not fit its sort or shape"),
        ("{n: 2, a: [1]}", "`a` does not fit its sort or shape"),
        ("{a: [1]}", "not its size `n`"),
        ("{x: y}", "`y` is not a number"),
        ("{x: rng.normal()}", "float"),
    ],
)
def test_a_broken_generator_is_reported(check_lemma, instance, message):
    result = check_lemma("assume(cubes); return i**2 >= 0", with_generator(instance))
    assert result.verdict == "error"
    assert "paper.py:" in result.notes[0] and message in result.notes[0]


def test_a_setting_may_adopt_another(check_lemma):
    settings = """
        @setting
        def positive():
            assume(x > 0)

        @setting
        def ordered():
            assume(positive, y > x)
    """
    assert check_lemma("assume(ordered); return y > 0", settings).verdict == "proved"
    assert check_lemma("assume(positive); return y > 0", settings).verdict == "refuted"

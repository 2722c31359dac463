"""A script is read as Python and sympy would have it, or refused with what to write instead."""

import pytest

ABOVE = """
    p = sp.Symbol("p", real=True)
    M = sp.MatrixSymbol("M", 2, 3)
    U = sp.MatrixSymbol("U", n, 1)
    S = sp.MatrixSymbol("S", n, n)

    @definition
    def first(s, t):
        return s

    @definition
    def energy(v):
        return sp.Sum(v[k] ** 2, (k, 0, n - 1))

    @schema("Functions", source="the definition of a function")
    def congruence(f, s, t):
        assume(s == t)
        return f(s) == f(t)

    @schema("Constants", source="the definition of a sum")
    def twice(t):
        return sp.Sum(t, (k, 1, 2)) == 2 * t

    @schema("Constants, by any index", source="the definition of a sum")
    def by_index(t, index):
        return sp.Sum(t, (index, 1, 2)) == 2 * t

    @schema("Constants, by its own index", source="the definition of a sum")
    def by_own(t):
        return sp.Sum(t, (sp.Symbol("k", integer=True), 1, 2)) == 2 * t

    @schema("Within another", source="the definition of a sum")
    def nested(t):
        return pair(lambda s: t)

    @schema("Eventually", source="a book")
    def eventually(f):
        return for_large(lambda s: f(s) >= 0)

    @schema("Two terms", source="the definition of a sum")
    def pair(f):
        return sp.Sum(f(k), (k, 1, 2)) == f(1) + f(2)
"""

PROVED = {
    "a call in an infinite sum": "return sp.summation(sp.apart(1 / (k**2 + k), k), (k, 1, sp.oo)) == 1",
    "a limit in a hypothesis": "assume(sp.limit(sp.sin(x) / x, x, 0) < y)\nreturn sp.cancel(y / y) == 1",
    "a call after a link": "return implies(0 < y <= sp.cancel(y**3 / y), y >= 1)",
    "a call that is used only under a guard": "r = sp.cancel(x**2 / x)\nreturn implies(x > 0, r > 0)",
    "a call that is used only in a block": "r = sp.cancel(x**2 / x)\nwith suppose(x < 0):\n    assert r < 0",
    "a call in a sum": "assume(n >= 1)\nreturn sp.Sum(sp.cancel(k**2 / k), (k, 1, n)) == n * (n + 1) / 2",
    "a call in an integral": "return sp.Integral(sp.cancel(x**2 / x), (x, 1, 3)) >= 0",
    "a call in a piece": "return sp.Piecewise((sp.cancel(x**3 / x), x != 0), (0, True)) >= 0",
    "a call at one value": "return sp.cancel((x**2 - 1) / (x - 1)).subs(x, 3) == 4",
    "a call under a law": "return Pr(sp.cancel(u**2 / u) > 0 for u in exponential(1)) == 1",
    "a call in a filter": "r = choose(i for i in range(1, 4) if sp.cancel(i**2 / i) == 2)\nassert r == 2",
    "a call in an induction": "induction(sp.expand((t + 1) ** 2) >= 1 for t in range(n))",
    "a hypothesis that another confirms": "assume(sp.cancel(x**2 / x) > 1, x != 0)\nreturn x > 1",
    "a sure toss": "return E(1 / z for z in bernoulli(1)) == 1",
    "a likelihood ratio": "assume(0 <= p <= 1)\nreturn E(1 / p if z == 1 else 0 for z in bernoulli(p)) <= 1",
    "a law after a filter": "return E(w for z in bernoulli(1 / 3) if z == 1 for w in bernoulli(1 / z)) == 1",
    "a helper sees the loop": "def next_():\n    return j + 1\nfor j in range(m):\n    assert next_() >= 1",
    "a closure binds late": "fs = [lambda: j for j in (1, 2)]\nreturn fs[0]() == 2",
    "equal keys": "return {1: 5, 2 - 1: 6}[1] == 6",
    "pairs in turn": "return (x + y).subs([(x, y), (y, 2)]) == 4",
    "an entry by one index": "return M[4] == M[1, 1] and M[2] == M[0, 2]",
    "an entry of a column": "return all(U[i] == U[i, 0] for i in range(n))",
    "sympy's product": "return S * S == S @ S",
    "an outer product": "return all((a @ c.T)[i, j] == a[i] * c[j] for i in range(n) for j in range(m))",
    "an outer product, transposed": "return (a @ b.T).T == b @ a.T",
    "an outer product, applied": "return (a @ b.T) @ a == (b.T @ a) * a",
    "a row times a matrix": "return (c.T @ A).T == A.T @ c",
    "the zero vector": "return a - a == 0",
    "an n-th derivative": "assume(n >= 0)\nreturn sp.diff(sp.exp(2 * x), (x, n)) == 2**n * sp.exp(2 * x)",
    "Leibniz": "assume(n >= 0)\nreturn sp.diff(x * sp.exp(x), (x, n)) == (x + n) * sp.exp(x)",
    "a high derivative of a polynomial": "assume(n >= 4)\nreturn sp.diff(x**3 + y, (x, n)) == 0",
    "an order that is an index": "return all(sp.diff(sp.exp(x), x, j) > 0 for j in range(n))",
    "a derivative of order 0": "return sp.diff(x**2, x, 0) == x**2",
    "a mixed derivative": "return sp.diff(x**2 * y**2, x, y) == 4 * x * y",
    "a derivative of a derivative": "return sp.diff(sp.diff(x**3, x), x) == 6 * x",
    "a call in a hypothesis's chain": "assume(0 < x < sp.cancel(x**3 / x))\nreturn x > 1",
    "a moved call in a hypothesis": "assume(sp.diff(sp.log(x), x).subs(x, 2) < y)\nreturn 2 * y > 1",
    "a later hypothesis": "assume(sp.cancel(x**2 / x) > 1)\nassume(sp.expand(2 * x) > 0)\nreturn x > 1",
    "one root": "return sp.solve(x * (x**2 - y), x)[0] == 0",
    "an item's derivative": "assume(x > 0)\nreturn sp.diff([x**2, sp.log(x)][0], x) == 2 * x",
    "an entry's slope": "assume(x > 0, n > 0)\nreturn sp.diff([1 / (x + j) for j in range(n)][0], x) < 0",
    "a second derivative": "assume(x > 0)\nreturn sp.diff(sp.diff(sp.sqrt(x), x), x) < 0",
    "a length": "return len(a) >= 0 and c.shape[0] >= 0",
    "a numerator": "assume(n >= 1)\nreturn sp.numer(sp.together(1 / n + 1 / (n + 1))) == 2 * n + 1",
    "a coefficient": "return all((a[i] * x + 1).coeff(x) == a[i] for i in range(n))",
    "a sum of outer products": "return sum(outer(A[i], A[i]) for i in range(m)) == A.T @ A",
    "a cited sum": "pair(lambda t: x * t)\ntwice(x)\nreturn x == x",
    "the root of a rewrite": "return sp.solve(sp.together(1 / x - 2), x)[0] == 1 / 2",
    "a stationary point": "f = x**2 + y**2 - x\nreturn f.subs(sp.solve([f.diff(x), f.diff(y)], [x, y])) < 0",
    "a suggested order": "return sp.diff(x**3, x, sp.degree(sp.expand((x + 1) ** 3), x)) == 6",
    "a function as a hint": "return sp.collect(x * y + x, x, sp.factor) == x * (y + 1)",
    "a call in a hint": "consider(lambda t: sp.cancel(t**2 / t))\nreturn x == x",
    "a named vector": "v = a + b\nreturn v - b == a",
    "an unused call in a chain": "t = 1 if 0 < x < sp.simplify(1 / x) else 0\nreturn y == y",
    "a cited sum of calls": "pair(lambda t: sp.expand((t + 1) ** 2))\nby_index(x, k)\nreturn x == x",
    "solving for an entry": "assume(n >= 2)\nreturn sp.solve(a[1] + a[0] - 2, a[1])[0] == 2 - a[0]",
    "an integral's derivative": "return sp.diff(sp.integrate(x * y, (x, 0, 1)), y) == 1 / 2",
    "a power by both": "assume(x > 0)\nreturn sp.diff(x**y, x).diff(y).subs(x, 1) == 1",
    "a moving limit": "return sp.integrate(x**2, (x, 0, y)).diff(y) == y**2",
    "an unused piece": "t = sp.Piecewise((0, sp.Eq(x, 0)), (sp.cancel(x / x**2), True))\nreturn y == y",
    "solving for any entry": "return all(sp.solve(2 * a[i] - x, a[i])[0] == x / 2 for i in range(n))",
    "an assumed integral": "assume(sp.Integral(1 / z, (z, x, 1)) > y + 1)\nreturn y + 1 > y",
    "an assumed mean": "assume(E(sp.exp(x * t) for t in exponential(1)) <= y)\nreturn y + 1 > y",
    "argmin": "assume(n >= 1)\nr = argmin(a[i] for i in range(n))\nassert a[r] <= a[0]",
}
REFUTED = {
    "outer products commute": "return a @ b.T == b @ a.T",
    "an outer product vanishes": "assume(a.T @ b == 0)\nreturn a @ b.T == 0",
    "an n-th derivative vanishes": "assume(n == 3)\nreturn sp.diff(sp.exp(-x), (x, n)) == 0",
    "one index gives a row": "assume(M[0] == M[1])\nreturn M[0, 0] == M[1, 0]",
    "the last pair wins": "return x.subs([(x, 2 * x + 1), (x, 1)]) == 1",
    "a closure binds early": "fs = [lambda: j for j in (1, 2)]\nreturn fs[0]() == 1",
}
UNDEFINED = {
    "another item": "return (1 / x, 2)[1] == 2",
    "another item, by a symbol": "assume(k == 1)\nreturn [sp.log(x), 2][k] == 2",
    "another value": "return {0: 1 / x, 1: 2}[1] == 2",
    "another entry": "return [1 / t for t in range(3)][1] == 1",
    "another entry, scaled": "return (2 * [1 / t for t in range(3)])[1] == 2",
    "an argument that a function hides": "return (lambda s: lambda t: 1)(1 / x)(2) == 1",
    "an argument that a law hides": "return E(z for z in first(bernoulli(1), 1 / x)) == 1",
    "a list under a generator": "return not all(t > 0 for t in [-1, 1 / x])",
    "an element that is taken out": "return len(range(0) - {1 / x}) == 0",
    "an item that its turn skips": "return max([s if y > 0 else 0 for s in [1 / x**2, 2]]) >= 0",
    "an item of another turn": "return [lambda: t for t in (1 / x, 2)][0]() == 2",
    "a fraction as a limit": "return 1 in range(5 / 2)",
    "a length": "return len([sp.sqrt(x)]) == 1",
    "an item that a closure uses in a branch": (
        "return [lambda: t if x != 0 else 1 / 2 for t in (x / (2 * x),)][0]() == 1 / 2"
    ),
    "an item beside a closure": "return [lambda: x / x if x != 0 else 1, x / x][0]() == 1",
    "an item beside a closure that is ignored": "return first(1, [lambda: 1, 1 / x][0]) == 1",
    "an argument behind a closure that is ignored": "return first(1, (lambda v: lambda: 1)(1 / x)) == 1",
    "an argument behind a closure in a list": "return [(lambda v: lambda: 1)(1 / x), 1][1] == 1",
    "a dict used in a branch": "return [d[0] if x != 0 else 1 for d in [{0: x / x}]][0] == 1",
    "an ignored argument": "return first(1, 1 / x) == 1",
    "an ignored item": "return sum(1 for t in (1 / x, 2)) == 2",
    "a later option": "return 1 in [1, 1 / x]",
    "a later formula in a list": "return any([True, 1 / x > 0])",
    "a filter": "return all(True for t in reals if 1 / t > 0)",
    "an unused call": "r = sp.cancel(x / x)\nreturn x == x",
    "a call where it is reached": "return implies(x >= 0, sp.cancel(x / x) == 1)",
    "a possible toss": "assume(0 <= p <= 1)\nreturn E(1 / z for z in bernoulli(p)) >= 0",
    "an array too short": "assume(n >= 1)\nreturn all(energy(v) >= 0 for k in integers for v in arrays(k))",
}
UNKNOWN = {
    "a mean in turn": "return E((1 - 2 * z) / u for u in uniform(0, 2) for z in bernoulli(1 / 2)) == 0",
    "a mean in three turns": (
        "L = bernoulli(1 / 2)\nreturn E((2 * t - 1) / s for r in L for s in uniform(0, 1) for t in L) == 0"
    ),
    "a mixed derivative on a line": "assume(y == 0)\nreturn sp.diff(x + sp.sqrt(-(y**4)), x, y) == 0",
    "a wrong hypothesis": "assume(sp.diff(E(x * z for z in bernoulli(1)), x) == 1)\nreturn x == x",
    "a wrong guard": "with suppose(y == sp.diff(E(x * z for z in bernoulli(1)), x)):\n    assert y == 1",
    "a call past the end of any": "return any(sp.cancel(1 / (i - 1)) < 0 for i in range(3))",
    "one side only": "assume(y == 0)\nreturn sp.integrate(x * sp.sqrt(y) ** 2, (x, 0, 1)).diff(y) > 0",
    "a limit from outside": "return sp.limit(sp.simplify(sp.sqrt(x) ** 2), x, 0, '-') == 0",
    "one side within": "assume(y == 0)\nreturn sp.limit(sp.simplify(x * sp.sqrt(y) ** 2), x, 1).diff(y) == 1",
    "a moving end": "assume(y == 0)\nreturn sp.integrate(sp.sqrt(x) ** 2, (x, y, 1)).diff(y) == 0",
    "nested derivatives on a line": "assume(y == 0)\nreturn sp.diff(x + sp.sqrt(-(y**2)), x).diff(y) == 0",
    "a wrong input": "return sp.diff(E(x * y * z for z in bernoulli(1)), x).coeff(y) == 1",
    "an order that may be negative": "return sp.diff(sp.exp(x), (x, n)) == sp.exp(x)",
}
REFUSED = {
    "return sp.Symbol('x') * x >= 0": "two different symbols",
    "return all(sp.lcm(j, 2) > 0 for j in range(1, 5))": "unknown of a polynomial",
    "return sp.gcd(n, 2) == 1": "unknown of a polynomial",
    "return sum(x for j in range(2)).coeff(x) == 0": "cannot see into",
    "return sp.LC(x - a[0]) == 1": "cannot see into",
    "congruence(lambda t: sp.degree(t, x), x, 1)": "cited schema",
    "congruence(lambda t: sp.diff(t, x), x, 1)": "cited schema",
    "congruence(lambda t: t.subs(x, 0), x, 1)": "cited schema",
    "return sp.Integral([t for t in range(n)][k], (k, 0, n)) >= 0": "use a real symbol",
    "return sp.Sum(a[0], (n, 1, 3)) == 3 * a[0]": "size of an array",
    "return sp.Product(2, (k, 9, 5)) == 1": "backwards",
    "return sp.factorial(3 / 2) > 0": "sp.gamma",
    "return sp.beta(-1 / 2, 3) < 0": "sp.gamma",
    "return S[1] == S[0]": "A[i, j]",
    "return a + b.T == a": "row",
    "return A @ a.T == c": "only a column",
    "return all({j: 1, 0: 2}[j] == 1 for j in range(2))": "key",
    "pairs = zip([1], [2])\nreturn sum(s for s, t in pairs) == sum(s for s, t in pairs)": "second time",
    "def f():\n    t = y\n    y = 1\n    return t\nreturn f() == y": "before it is assigned",
    "return sum(j for i in range(n) for j in range(j)) >= 0": "before it is assigned",
    "return sp.diff(sp.tan(x), (x, n)) > 0": "as a number",
    "return sp.series(sp.exp(x), x, 0, 2, '-').removeO() == 1": "these arguments",
    "return S**n == S": "A @ A",
    "return A[0] @ A[1].T == 0": "row or a column",
    "return [t for t in range(3)][-1] == 2": "negative index",
    "return sp.degree(sum(j - 1 for j in range(3)) * x**2 + x, x) == 2": "cannot see into",
    "twice(k)": "cited schema",
    "pair(lambda t: k * t)": "cited schema",
    "congruence(sp.numer, x, 1 / 2)": "cited schema",
    "congruence(lambda t: sp.integrate((p + 1) ** t, p), n, 1)": "cited schema",
    "return all(sp.integrate((x + 1) ** j, x) >= 0 for j in range(1, 2))": "give the limits",
    "with suppose(x=1):\n    assert x > 0": "equality is written",
    "by_index(k, k)": "cited schema",
    "by_own(k)": "cited schema",
    "nested(k)": "cited schema",
    "for s in reals:\n    congruence(lambda t: t.subs(s, 0), s, 1)": "cited schema",
    "congruence(lambda t: {x: 1, 1: 2}[t], x, 1)": "cited schema",
    "eventually(lambda t: t * t)": "explicit",
    "return all((a[i] * x).coeff(a[0]) == 0 for i in range(n))": "may be",
    "return (c @ A) @ (c @ A).T == 0": "row or a column",
    "return [sp.sin, 1 / x][0](0) == 0": "may be undefined",
    "return [[s + t for t in range(2)] for s in range(2)][0][-1] == 1": "negative index",
    "return all(len(sp.solve((x - a[i]) * (x - a[0]), x)) == 2 for i in range(n))": "may be",
    "return a * b == a": "`@`",
    "return E(a[i] for i in range(n)) == 0": "range or a set is none",
}


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        pytest.param(body, verdict, id=name)
        for verdict, cases in {
            "proved": PROVED,
            "refuted": REFUTED,
            "undefined": UNDEFINED,
            "unknown": UNKNOWN,
        }.items()
        for name, body in cases.items()
    ],
)
def test_the_verdict(check_lemma, body, verdict):
    assert check_lemma(body, ABOVE, timeout=2 if verdict == "unknown" else 20).verdict == verdict


@pytest.mark.parametrize(("body", "advice"), REFUSED.items())
def test_the_refusal(check_lemma, body, advice):
    result = check_lemma(body, ABOVE)
    assert result.verdict == "error" and advice in result.notes[0] and "paper.py:" in result.notes[0]


def test_nothing_is_assumed_of_an_arbitrary_function(check_lemma):
    assert check_lemma("return f(x + x) == f(2 * x)", "f = sp.Function('f')").verdict == "proved"
    assert check_lemma("return f(x) == f(-x)", "f = sp.Function('f')", timeout=2).verdict != "proved"


def test_a_definition_is_read_once_however_often_it_is_mentioned(check_lemma):
    layers = "".join(
        f"@definition\ndef g{k}(t):\n    return g{k - 1}(t) + abs(g{k - 1}(t))\n" for k in range(1, 61)
    )
    result = check_lemma("return g60(x) >= g59(x)", f"@definition\ndef g0(t):\n    return t\n{layers}")
    assert result.verdict == "proved"


def test_definitions_may_nest_up_to_a_stated_depth(check_lemma):
    chain = "".join(
        f"@definition\ndef d{k}():\n    return {f'd{k - 1} + 1' if k else 'x'}\n" for k in range(520)
    )
    assert check_lemma("return d450 > x", chain).verdict == "proved"
    assert "more than 500 deep" in check_lemma("return d519 > x", chain).notes[0]


def test_a_long_polynomial_has_the_sign_of_its_terms(check_lemma):
    rows = (" + ".join(f"x**{i} * y**{j}" for j in range(20)) for i in range(20))
    assert check_lemma(f"assume(x > 0, y >= 0)\nreturn ({') + ('.join(rows)}) > 0").verdict == "proved"


@pytest.mark.parametrize(
    "call",
    [
        "sp.expand((x + y + z + p + 1) ** 150)",
        "sp.integrate(sp.exp(sp.cos(x)) * sp.log(2 + x**2) / (1 + sp.sin(x) ** 2 + x**4), (x, 0, 1))",
    ],
)
def test_a_call_that_does_not_finish_costs_only_its_lemma(check, call):
    body = f"@lemma\ndef slow():\n    return {call} >= 0\n"
    body += "@lemma\ndef quick():\n    return sp.expand(x**2) >= 0\n"
    slow, quick = check(f"p = sp.Symbol('p', real=True)\n{body}", timeout=0.5).lemmas
    assert (slow.verdict, quick.verdict) == ("unknown", "proved")
    assert "did not finish: stopped at the time limit" in slow.notes[0]


def test_vectors_are_not_proved_to_differ_if_a_later_entry_is_undefined(check_lemma):
    body = "return [t for t in range(3)] != [1 / (2 - t) for t in range(3)]"
    assert check_lemma(body, ABOVE, timeout=2).verdict == "tested"

"""A script states the wider language in sympy's spelling, and gets the terms that a goal gets."""

import textwrap

import pytest

from proofkit.kernel.normal import normal
from proofkit.kernel.theorem import goal_of
from proofkit.notation.printer import show
from proofkit.read.goal_input import recorded_goal
from proofkit.read.script.declarations import Lemma
from proofkit.read.script.uses import Library
from proofkit.terms.term import results_only

OPENING = """
import sympy as sp
from proofkit import *
x, y, L = sp.symbols("x y L", real=True)
d, k = sp.symbols("d k", integer=True)
u, v = (sp.IndexedBase(name, shape=(d,)) for name in "uv")
A, B, c = sp.MatrixSymbol("A", d, d), sp.MatrixSymbol("B", d, d), sp.MatrixSymbol("c", d, 1)
f, g, h = sp.Function("f"), sp.Function("g"), sp.Function("h", positive=True)
z = declare("z", "int -> real[d]")
X, Y = declare("X Y", "random real")
"""
SORTS = {"x": "real", "y": "real", "L": "real", "d": "int", "u": "real[d]", "v": "real[d]", "c": "real[d][1]"}
SORTS |= {"A": "real[d][d]", "B": "real[d][d]", "f": "real[d] -> real", "g": "real -> real"}
SORTS |= {"z": "int -> real[d]", "X": "random real", "Y": "random real"}


@pytest.fixture
def read(tmp_path):
    def outline(body, before=""):
        file = tmp_path / "paper.py"
        file.write_text(
            f"{OPENING}{before}\n@lemma\ndef claim():\n{textwrap.indent(body, '    ')}\n", "utf-8"
        )
        namespace = {"__file__": str(file), "__name__": "paper"}
        exec(compile(file.read_text("utf-8"), str(file), "exec"), namespace)
        assert isinstance(namespace["claim"], Lemma)
        return Library().outline(namespace["claim"])

    return outline


def conclusion(outline):
    assert outline.error is None, outline.error
    return outline.conclusion[-1].links[-1].formula


@pytest.mark.parametrize(
    ("script", "goal"),
    [
        ("assume(convex(f))\nreturn f(u) <= f(u - v)", "f(u) <= f(u - v)"),
        ("return smooth(g, L)", "smooth(g, L)"),
        ("return grad(f, u) == zeros(d)", "grad(f, u) == zeros(d)"),
        ("return sp.diff(g(x**2), x) == 0", "diff(g(x**2), x) == 0"),
        ("return g(x).diff(x, 2) == 0", "diff(diff(g(x), x), x) == 0"),
        ("return sp.Derivative(abs(x), x) == 0", "diff(abs(x), x) == 0"),
        ("return sp.Sum(x**k, (k, 1, sp.oo)) == 1", "sum(x**k for k in range(1, oo)) == 1"),
        ("return sp.summation(g(k), (k, 0, sp.oo)) == 1", "sum(g(k) for k in range(0, oo)) == 1"),
        ("return sp.Integral(g(x), (x, -sp.oo, y)) == 1", "integral(g(x), x, -oo, y) == 1"),
        ("t = x**2\nreturn integral(t, x, 0, x) == 1", "integral(y**2, y, 0, x) == 1"),
        ("return integral(w * x, w, 0, 1) == 1", "integral(w*x, w, 0, 1) == 1"),
        ("return sp.limit(g(x), x, 0) == 1", "limit(g(x), x, 0, '+') == 1"),
        ("return sp.Limit(1 / x, x, sp.oo) == 0", "limit(1/x, x, oo) == 0"),
        ("return limit(g(x), x, y) == 1", "limit(g(x), x, y) == 1"),
        ("return all(z(j) == u for j in range(2, sp.oo))", "all(z(j) == u for j in range(2, oo))"),
        ("return u in argmin(f(w) for w in arrays(d))", "u in argmin(f(w) for w in arrays(d))"),
        ("return inf(g(w) for w in reals) <= norm(u, sp.oo)", "inf(g(w) for w in reals) <= norm(u, oo)"),
        ("return A.inv() * B == B * A**-1", "inv(A) @ B == B @ inv(A)"),
        ("return sp.trace(A**2) == (A + sp.Identity(d)).det()", "trace(A @ A) == det(A + eye(d))"),
        ("return c.T * A * c >= 0", "(c.T @ A @ c)[0, 0] >= 0"),
        ("return sp.Matrix([[x, 1], [0, y]]).det() == x * y", "det([[x, 1], [0, y]]) == x*y"),
        ("return sp.zeros(d) == A", "zeros(d, d) == A"),
        ("return X * Y <= E(X)", "X*Y <= E(X)"),
    ],
)
def test_a_script_reads_as_the_goal_does(read, script, goal):
    assert goal_of(conclusion(read(script))) is goal_of(recorded_goal({"vars": SORTS, "claim": goal}).claim)


@pytest.mark.parametrize(
    ("call", "value"),
    [
        ("sp.summation(1 / 2**k, (k, 0, sp.oo))", "2"),
        ("sp.integrate(sp.exp(-x), (x, 0, sp.oo))", "1"),
        ("sp.limit(sp.sin(x) / x, x, 0)", "1"),
    ],
)
def test_a_closed_form_of_sympys_has_to_equal_what_was_written(read, call, value):
    claim = conclusion(read(f"return {call} == y"))
    assert show(results_only(claim)) == f"{value} = y"
    assert claim.args[0].args[1].args[0].op in ("series", "integral", "limit")


def test_almost_surely_is_printed_outside_a_quantifier(read):
    assert show(conclusion(read("return any(w == X for w in reals)"))) == "(∃ w ∈ ℝ: w = X) almost surely"


def test_a_positive_function_is_positive_everywhere(read):
    wanted = recorded_goal({"vars": {"h": "real -> real"}, "claim": "all(h(x) > 0 for x in reals)"}).claim
    assert [*map(normal, read("return h(x) > 0").hypotheses)] == [normal(wanted)]


def test_a_lemma_is_used_at_other_functions_and_random_terms(read):
    used = "@lemma\ndef used():\n    return E(X) <= g(x)\n"
    claim = conclusion(read("return used(g=lambda t: t**2, X=X * Y)", used))
    assert normal(claim) is normal(recorded_goal({"vars": SORTS, "claim": "E(X*Y) <= x**2"}).claim)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return f(u) == f(x)", "shape mismatch"),
        ("return g(x) == g(x, y)", "takes 1 argument"),
        ("return z(x, x) == u", "takes 1 argument"),
        ("return sp.Derivative(x**2 * y, (x, y)) == 2 * x", "its order"),
        ("return x < sp.oo", "end of a range"),
        ("return sp.exp(A) == B", "entry by entry"),
        ("return sp.Product(x, (k, 0, sp.oo)) == 0", "infinite product"),
        ("return sp.Limit(sp.sin(sp.pi * k), k, sp.oo) == 0", "tends_to"),
        ("with suppose(X > 0):\n    assert X >= 0", "cannot be random"),
        ("return E(x * X).subs(x, Y) == 0", "random term"),
        ("return used(x=X)", "not random"),
    ],
)
def test_what_has_no_faithful_reading_is_refused(read, body, words):
    assert words in read(body, "@lemma\ndef used():\n    return E(x * Y) <= 1\n").error.message

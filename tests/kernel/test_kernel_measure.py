"""The schemas for probabilities and integrals: what each says, and what each rejects."""

import pytest
from kernel_samples import NAMES, read

from proofkit.errors import Rejected
from proofkit.kernel.axioms import axiom
from proofkit.kernel.definedness import defined
from proofkit.kernel.normal import normal, polynomial
from proofkit.terms.term import FALSE, ONE, TRUE, ZERO, conjunction, node, var
from proofkit.terms.text import parse

X, Y, Z, K, M, N, A, W = (NAMES[name] for name in "xyzkmnaw")
SPHERE = node("sphere", M)
ROWS = node("iid", M, node("sphere", N))
ROW = var("r", shape=(N,))


def chance(text, law=SPHERE):
    return node("prob", A if law.op == "sphere" else W, law, read(text))


def integral(text, low="0", high="y"):
    return node("integral", X, read(low), read(high), read(text))


def exists(term):
    return node("eq", node("integrable", *term.args), ONE)


def every(variable, formula):
    return node("forall", variable, read(formula) if isinstance(formula, str) else formula)


def says(name, args, premises, conclusions):
    expected = (
        conjunction(read(p) if isinstance(p, str) else p for p in ps) for ps in (premises, conclusions)
    )
    return list(map(normal, axiom(name, tuple(args)).args)) == list(map(normal, expected))


def test_expectation():
    total = polynomial(node("sub", node("mul", Y, chance("a[0] > 0")), chance("a[0] > x"))).term
    pointwise = "y*(1 if a[0] > 0 else 0) >= (1 if a[0] > x else 0)"
    premise = every(A, f"implies(implies(m >= 1, dot(a, a) == 1), {pointwise})")
    assert says("expectation", [total, SPHERE], [premise], [node("ge", total, ZERO)])


def test_a_product_of_probabilities_is_not_the_probability_of_both():
    square = polynomial(node("mul", chance("a[0] > 0"), chance("a[0] > 0"))).term
    premise = axiom("expectation", (square, SPHERE)).args[0]
    assert "prob(" in repr(premise) and "indicator(" in repr(premise)


def test_conditioning():
    whole = chance("w[k][0] > w[0][0]", ROWS)
    event = parse("r[0] > (r[0] if 0 == k else w[0][0])", NAMES | {"r": ROW})
    one_row = node("le", node("mul", Z, node("prob", ROW, ROWS.args[1], event)), Y)
    support = read("all(implies(n >= 1, dot(w[i], w[i]) == 1) for i in range(m))")
    premises = ["0 <= k < m", every(W, node("implies", support, one_row))]
    assert says("conditioning", [whole, K, Y, Z], premises, [node("le", node("mul", Z, whole), Y)])


def test_integral_sign():
    f, g = integral("1/x"), integral("exp(x)")
    premises = ["0 <= y", exists(f), exists(g), every(X, "implies(0 < x < y, z + 2/x + k*exp(x) >= 0)")]
    total = node("add", node("add", read("z*y"), node("mul", read("2"), f)), node("mul", K, g))
    assert says("integral_sign", [f, Z, read("2"), f, K, g], premises, [node("ge", total, ZERO)])


def test_dominated():
    f, g = integral("sin(1/x)"), integral("z")
    premises = [exists(g), every(X, "implies(0 < x < y, abs(sin(1/x)) <= abs(z))")]
    assert says("dominated", [f, g], premises, [exists(f)])


def test_continuous():
    f = integral("1/x")
    assert says("continuous", [f], [every(X, "implies(0 <= x <= y, x != 0)")], [exists(f)])


def test_antiderivative():
    f = integral("z")
    premises = [
        "0 <= y",
        every(X, "implies(0 <= x <= y, x > 0)"),
        every(X, "implies(0 < x < y, 1/x == z)"),
    ]
    value = node("eq", f, read("log(y) - log(0)"))
    assert says("antiderivative", [f, X, read("log(x)")], premises, [exists(f), value])


def test_substitution():
    f, changed = integral("sin(x)"), integral("sin(exp(x))*exp(x)", "z", "k")
    premises = ["z <= k", every(X, "implies(z < x < k, exp(x) > 0)"), "exp(z) == 0", "exp(k) == y"]
    same = [node("eq", exists(f).args[0], exists(changed).args[0]), node("eq", f, changed)]
    assert says("substitution", [f, X, read("exp(x)"), Z, K], premises, same)


WILD = node("forall", Y, node("exists", Z, read("sin(y*z) == a[0] + x")))
UNMEASURABLE = node("integral", X, ZERO, Y, node("indicator", WILD))
MISUSES = {
    "another law": ("expectation", [chance("a[0] > 0"), node("sphere", N)]),
    "no law": ("expectation", [chance("a[0] > 0"), M]),
    "a law that varies in a sum": ("expectation", [node("sum", M, ONE, N, TRUE, chance("a[0] > 0")), SPHERE]),
    "a probability inside a function": ("expectation", [node("exp", chance("a[0] > 0")), SPHERE]),
    "an event that may not be measurable": ("expectation", [node("prob", A, SPHERE, WILD), SPHERE]),
    "rows that are not independent": ("conditioning", [chance("a[0] > 0"), K, Y, ONE]),
    "a random row": ("conditioning", [chance("w[0][0] > 0", ROWS), read("floor(w[0][0])"), Y, ONE]),
    "a random bound": ("conditioning", [chance("w[0][0] > 0", ROWS), K, read("w[0][0]"), ONE]),
    "two intervals": ("integral_sign", [integral("x"), ZERO, ONE, integral("x", high="z")]),
    "a weight that varies": ("integral_sign", [integral("x"), ZERO, X, integral("x")]),
    "a constant that varies": ("integral_sign", [integral("x"), X]),
    "a captured variable": ("dominated", [integral("x"), node("integral", Z, ZERO, Y, X)]),
    "an integrand that may not be measurable": ("dominated", [UNMEASURABLE, integral("1")]),
    "a jump": ("continuous", [integral("floor(x)")]),
    "an antiderivative with a jump": ("antiderivative", [integral("0"), Z, read("sign(z)")]),
    "a parameter named like the variable": ("antiderivative", [integral("x"), Z, read("x*z")]),
    "a change of variable with a jump": ("substitution", [integral("x"), Z, read("z + floor(z)"), ZERO, ONE]),
}


@pytest.mark.parametrize(("name", "args"), MISUSES.values(), ids=MISUSES)
def test_a_misused_schema_is_rejected(name, args):
    with pytest.raises(Rejected):
        axiom(name, tuple(args))


def test_an_integral_is_defined_only_where_it_exists():
    f = integral("1/(x - z)")
    needed = [read("0 <= y"), every(X, "implies(0 < x < y, x != z)"), exists(f)]
    assert normal(defined(f)) is normal(conjunction(needed))


def test_there_is_no_sphere_in_no_dimensions():
    assert normal(defined(node("prob", A, node("sphere", ZERO), TRUE))) is FALSE

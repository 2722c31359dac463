"""Functions and arrays as arguments: what is well formed, and what a function can see of an array."""

import pytest

from proofkit.errors import IllFormed, Rejected
from proofkit.kernel.axioms import axiom
from proofkit.kernel.certificate import Instance, conclusion, has_sort
from proofkit.kernel.normal import normal, polynomial
from proofkit.kernel.theorem import admissible
from proofkit.kernel.witness import status
from proofkit.terms.signatures import Signature, sort
from proofkit.terms.term import INFINITY, MINUS_INFINITY, ONE, TRUE, ZERO, applied, bare, node, num, var
from proofkit.terms.text import declare, parse

NAMES = declare(
    {"d": "int", "n": "int", "x": "real", "u": "real[d]", "v": "real[d]", "f": "real[d] -> real"}
    | {"h": "real[n] -> real", "g": "real -> real", "r": "real -> int", "X": "random real"}
)
d, n, x, u, v, f, h, g, r, X = NAMES.values()
I, J = (var(name, True, serial=1) for name in "ij")  # noqa: E741
SPELT = node("array", I, d, node("read", u, I))


def read(text):
    return parse(text, NAMES)


@pytest.mark.parametrize(
    "parts",
    [
        ("apply", f, u),
        ("apply", f, x),
        ("apply", f, SPELT, ZERO),
        ("apply", g),
        ("apply", node("lambda", x, x), ONE),
        ("convex", f),
        ("det", node("array", I, d, node("array", J, I, ONE))),
        ("forall", f, TRUE),
        ("read", f, ZERO),
        ("add", INFINITY, ONE),
        ("integral", x, INFINITY, ONE, x),
        ("integral", x, ZERO, MINUS_INFINITY, x),
        ("signature", node("outcomes"), node("reals"), node("reals")),
    ],
    ids=lambda parts: parts[0],
)
def test_an_ill_formed_term_cannot_be_made(parts):
    with pytest.raises(IllFormed):
        node(*parts)


def test_a_function_sees_nothing_beyond_its_array():
    w = var("w", shape=(d,), serial=1)
    assert polynomial(applied(node("lambda", w, node("read", w, d)), [SPELT])).term is ZERO
    longer = node("array", I, node("add", d, num(2)), ONE)
    assert polynomial(applied(node("lambda", w, node("read", w, d)), [longer])).term is ZERO


def test_arguments_have_a_normal_form():
    assert normal(read("f(2*(u + v) - v) == f(v + u + u)")) is TRUE
    assert normal(read("f(u) == f(v)")) is not TRUE


def test_congruence_asks_for_equal_entries_and_one_function():
    at_u, at_v = (polynomial(bare(read(text))).term for text in ("f(u)", "f(v)"))
    assert normal(axiom("congruence", (at_u, at_v))) is normal(read("implies(u == v, f(u) == f(v))"))
    with pytest.raises(Rejected):
        axiom("congruence", (node("apply", g, x), node("apply", r, x)))


def test_a_function_is_replaced_only_by_one_of_its_sort():
    assert has_sort(h, f) and not any(has_sort(*pair) for pair in [(g, r), (g, X), (u, f), (f, u)])
    assert node("eq", n, d) in admissible([read("f(u) > 0")], {f: h})
    partial = admissible([read("g(x) > 0")], {g: node("lambda", x, node("div", ONE, x))})
    assert [condition.op for condition in partial] == ["forall"]
    with pytest.raises(Rejected):
        admissible([read("g(x) > 0")], {g: Signature((sort(True),), sort(False)).variable("a")})


def test_an_array_cannot_smuggle_in_a_function_that_is_not_borel():
    w = var("w", shape=(ONE,), serial=1)
    fact = normal(node("forall", w, node("gt", node("read", w, x), ZERO)))
    instance = conclusion(Instance(fact, node("array", I, ONE, node("apply", g, I))))
    assert instance is normal(read("g(floor(x)) > 0"))


def test_a_function_of_whole_numbers_has_no_computed_gradient():
    k = var("k", True, (ONE,), 1)
    test = node("has_gradient", node("lambda", k, node("read", k, ZERO)), node("array", I, ONE, ZERO))
    for value in (ZERO, ONE):
        with pytest.raises(Rejected):
            axiom("computed", (node("eq", test, value),))


def test_a_growth_that_vanishes_at_the_only_count_shows_no_divergence():
    mean = "E(E((k - 1)*exp(z**2) if k == 1 else 0 for z in gaussian(0, 1)) for k in poisson(1))"
    assert status((), read(f"{mean} == 0"), {}) in ("holds", "unsure")

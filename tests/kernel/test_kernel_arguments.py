"""Functions and arrays as arguments: what is well formed, and what a function can see of an array."""

import pytest

from proofkit.errors import IllFormed, Rejected
from proofkit.kernel.axioms import axiom
from proofkit.kernel.certificate import has_sort
from proofkit.kernel.normal import normal, polynomial
from proofkit.kernel.theorem import admissible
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

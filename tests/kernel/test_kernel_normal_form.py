"""The normal form, substitution and definedness, against the evaluator on random terms."""

import operator
import random
from itertools import product

import pytest
from flint import fmpq
from kernel_samples import NAMES, Writer, random_point, read, total, value_at

from proofkit.errors import TooLarge
from proofkit.kernel.definedness import defined, necessary, sufficient
from proofkit.kernel.logic import negate
from proofkit.kernel.normal import normal, polynomial
from proofkit.terms.term import substitute, subterms, var

SEEDS = range(6)


def cases(seed, kind, terms=80, depth=3):
    """Texts, their terms and some points, leaving out those that are too large to normalise."""
    rng = random.Random(seed)
    for _ in range(terms):
        text = getattr(Writer(rng), kind)(rng.randint(1, depth))
        term = read(text)
        try:
            (polynomial if kind == "number" else normal)(term)
        except TooLarge:
            continue
        for _ in range(6):
            yield text, term, random_point(rng)


@pytest.mark.parametrize("seed", SEEDS)
def test_normal_form_keeps_the_value(seed):
    compared = 0
    for text, term, point in cases(seed, "number"):
        if (value := value_at(term, point)) is not None:
            compared += 1
            assert total(polynomial(term).term, point) == value, (text, point)
    assert compared > 150


@pytest.mark.parametrize("seed", SEEDS)
def test_normal_form_and_negation_keep_the_truth(seed):
    for text, term, point in cases(seed, "formula"):
        truth = total(normal(term), point)
        assert value_at(term, point) in (None, truth), (text, point)
        assert total(negate(normal(term)), point) is not truth, (text, point)


@pytest.mark.parametrize("seed", SEEDS)
def test_sufficient_and_necessary_enclose_the_evaluator(seed):
    seen = set()
    for text, term, point in cases(seed, "formula", depth=2):
        value = value_at(term, point)
        seen.add(value)
        enough, needed = (total(normal(side(term)), point) for side in (sufficient, necessary))
        assert enough <= (value is True) <= needed, (text, point)
    assert seen == {True, False, None}


@pytest.mark.parametrize("seed", SEEDS)
def test_defined_is_exact_unless_a_quantifier_stops_early(seed):
    for text, term, point in cases(seed, "number", depth=2):
        claimed, actual = total(normal(defined(term)), point), value_at(term, point) is not None
        stops_early = any(part.op in ("all", "any") for part in subterms(term))
        assert claimed <= actual if stops_early else claimed == actual, (text, point)


@pytest.mark.parametrize("seed", SEEDS)
def test_substituting_the_name_of_an_index_captures_nothing(seed):
    k = NAMES["k"]
    for text, term, point in cases(seed, "number", terms=30):
        for name in (var("i", True, serial=1), var("j", True, serial=2), var("#", True, serial=1)):
            renamed, moved = substitute(term, {k: name}), point | {name: point[k]}
            assert value_at(renamed, moved) == value_at(term, point), (text, point)
            assert total(polynomial(renamed).term, moved) == total(polynomial(term).term, point), text


@pytest.mark.parametrize("op", ["<", "<=", "==", "!=", ">=", ">"])
def test_only_whole_polynomials_are_rounded(op):
    relation = getattr(operator, read(f"0 {op} 0").op)
    for name, slope, offset in product("kx", ["1", "-2", "2/3"], ["0", "1", "-1/2", "4/3"]):
        literal = normal(read(f"{slope}*{name} {op} {offset}"))
        for step in range(-6, 7):
            value = fmpq(step, 1 if name == "k" else 4)
            assert total(literal, {NAMES[name]: value}) == relation(fmpq(slope) * value, fmpq(offset))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("x/x", "1"),
        ("sqrt(x**2)", "x"),
        ("(x**3)**(1/3)", "x"),
        ("exp(log(x))", "x"),
        ("floor(b[x])", "b[x]"),
        ("sum(1 for i in range(m))", "m"),
        ("sum(a[i] for i in range(m) if i == k)", "a[k]"),
        ("sum(i for i in range(m) if i == x)", "x if 0 <= x < m else 0"),
        (
            "sum(w[i][j] for i in range(m) for j in range(i))",
            "sum(w[j][i] for i in range(m) for j in range(i))",
        ),
    ],
)
def test_what_is_only_sometimes_equal_stays_apart(left, right):
    assert polynomial(read(left)).term is not polynomial(read(right)).term

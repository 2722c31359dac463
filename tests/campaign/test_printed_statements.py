"""The printed statement of a random lemma, read back, says what its script says."""

import random
import re
import runpy
from contextlib import suppress

import printed
import pytest
from flint import fmpq
from random_goals import by_name, some_point, some_writer
from reference import TooClose, meaning

from proofkit.judge.formal import names_of, put_in_words, statement_of
from proofkit.judge.results import LemmaResult
from proofkit.read.script.uses import Library

# Each would look like another of them, or like an index, a constant or a name that the lemma assigns.
SPELLINGS = ["eps", "epsilon", "ε", r"\varepsilon", "x1", "x_1", "x_{1}", "e", "pi", "π", "s", "i", "j", "f"]

SCRIPT = """
import sympy as sp
from sympy import acos, asin, atan, beta, binomial, cos, cosh, erf, exp, factorial, floor, gamma, log, pi
from sympy import E, ceiling as ceil, sign, sin, sinh, sqrt, tan, tanh
from proofkit import assume, definition, dot, implies, lemma, norm, prod, relu, setting, suppose

x, y, z = sp.Symbol({0!r}, real=True), sp.Symbol({1!r}, positive=True), sp.Symbol({2!r}, real=True)
m, n, k = sp.symbols("m n k", integer=True)
a = sp.IndexedBase("a", shape=(m,))
b = sp.IndexedBase("b", shape=(n,), integer=True)
w = sp.IndexedBase("w", shape=(m, n))
u = sp.IndexedBase("u", shape=(k - 1,))

@definition({3!r})
def defined():
    return {defined}

@setting("x > 9")
def standing():
    assume({standing})

@lemma
def claim():
    assume(standing, {hypothesis})
    with suppose(y > 1):
        s = {first}
        assert s >= norm(u)**2 - defined
    with suppose(y < 1):
        s = {second}
        assert s < z
    assert {step}
"""
HYPOTHESES = "m >= 0 and n >= 0 and k - 1 >= 0 and y > 0 and {standing} and {hypothesis}"
CLAIM = "implies(y > 1, {first} >= dot(u, u) - {defined}) and implies(y < 1, {second} < z) and {step}"
SORTS = {"a": "ℝ^m", "b": "ℤ^n", "w": "ℝ^(m×n)", "u": "ℝ^(k − 1)"} | dict.fromkeys("xyz", "ℝ")


def read_back(rng, write):
    writer, spellings = some_writer(rng), rng.sample(SPELLINGS, 4)
    parts = {name: writer.number(rng.randint(1, 2)) for name in ("defined", "first", "second")}
    parts |= {name: writer.formula(rng.randint(0, 1)) for name in ("standing", "hypothesis", "step")}
    script = write(SCRIPT.format(*spellings, **parts), f"paper_{rng.getrandbits(60)}.py", prelude="")
    outline = Library().outline(runpy.run_path(str(script))["claim"])
    if outline.error and "through Γ" in outline.error.message:  # scripts take fewer factorials than goals
        return read_back(rng, write)
    assert not outline.error
    put_in_words(result := LemmaResult("", "", "", 0, "unknown"), outline, {})

    names, python = names_of(statement_of(outline, {})), dict(zip(spellings[:3], "XYZ", strict=True))
    symbols = {names.of(v): python.get(v.data.name, v.data.name) for v in outline.variables}
    sorts, hypotheses, claim = printed.statement(result.statement, symbols)
    assert all(sort == SORTS.get(name.lower(), "ℤ") for name, sort in sorts.items())
    return result.statement, [(HYPOTHESES.format(**parts), hypotheses), (CLAIM.format(**parts), [claim])]


@pytest.mark.parametrize("seed", range(4))
def test_a_statement_reads_back(write, seed):
    rng, outcomes = random.Random(seed), []
    for _ in range(25):
        text, pairs = read_back(rng, write)
        assert "> 9" not in text and not re.search(r"[\\?#]", text)
        for point in (by_name(some_point(rng)) for _ in range(12)):
            point |= {name.upper(): point[name] for name in "xyz"} | {"u": [fmpq(1, 2)] * int(point["k"] - 1)}
            for written, formulas in pairs:
                with suppress(TooClose):
                    if (expected := meaning(written, point)) is not None:
                        found = [meaning(formula, point) for formula in formulas]
                        assert all(found) == expected, (text, written, point)
                        outcomes.append(expected)
    assert outcomes.count(True) > 20 and outcomes.count(False) > 20

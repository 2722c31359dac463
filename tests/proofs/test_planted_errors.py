"""Errors planted in a copy of the real derivations must be refuted."""

import pytest

# The script, the lemma concerned, what the script says, and what is put in its place.
PLANTS = {
    "overfitting, wrong constant": (
        "overfitting/eq_12_15.py",
        "expansion",
        "saving.coeff(δ, 1) == 2 * gain",
        "saving.coeff(δ, 1) == 3 * gain",
    ),
    "overfitting, flipped sign": (
        "overfitting/eq_12_15.py",
        "expansion",
        "- v[j1] * b[j1] * b[j2] / v[j2]\n",
        "+ v[j1] * b[j1] * b[j2] / v[j2]\n",
    ),
    "overfitting, dropped hypothesis": (
        "overfitting/eq_12_15.py",
        "norm_falls",
        "v[j1] > 0, t(j1) > 0, t(j2) > 0",
        "v[j1] > 0, t(j1) > 0",
    ),
    "density, wrong constant": (
        "nonrobust/density.py",
        "change_of_variable",
        "return 2 / B * (1 - y**2)",
        "return 3 / B * (1 - y**2)",
    ),
    "density, flipped sign": (
        "nonrobust/density.py",
        "change_of_variable",
        "y ** (-1 / 2)",
        "y ** (1 / 2)",
    ),
    "density, dropped hypothesis": (
        "nonrobust/density.py",
        "beyond_one_half",
        "assume(d >= 3, 1 / 2 <= y < 1)",
        "assume(d >= 3, 0 < y < 1)",
    ),
    "Lemma D.9, wrong constant": (
        "nonrobust/lemma_d9.py",
        "chain",
        "== 648 * d",
        "== 324 * d",
    ),
    "eta, wrong constant": (
        "nonrobust/eta.py",
        "step_sizes",
        "L == -1, η)",
        "L == -2, η)",
    ),
    "Lemma D.4, flipped sign": (
        "nonrobust/lemma_d4.py",
        "alignment",
        "(d - m * p) for i in I",
        "(d + m * p) for i in I",
    ),
    "Lemma D.5, dropped hypothesis": (
        "nonrobust/lemma_d5.py",
        "gap_positive",
        "assume(few_examples)\n    return d - m * p >",
        "assume(m >= 1, p >= 0)\n    return d - m * p >",
    ),
}


@pytest.mark.parametrize(("script", "name", "right", "wrong"), PLANTS.values(), ids=PLANTS)
def test_a_planted_error_is_refuted(proofs, script, name, right, wrong):
    proofs.edit(script, right, wrong)
    result = proofs.check(script, name, only={name})[name]

    assert (result.verdict, result.ok) == ("refuted", False)
    step = next(step for step in result.steps if step.verdict == "refuted")
    assert step.witness and None not in (step.failure.left, step.failure.right)

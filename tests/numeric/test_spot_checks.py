"""Spot checks: their count, their reach, and that rounding never refutes."""

import pytest

import proofkit


def test_proved_steps_are_spot_checked_and_the_count_is_shown(check):
    report = check("""
        @lemma
        def claim():
            assume(1 <= n <= 3)
            return n**2 >= n > 0
    """)
    assert [(step.verdict, step.samples) for step in report.lemmas[0].steps] == [("proved", 3)] * 2
    assert "spot-checked on 3 instances, such as n = 1" in str(report)


def test_no_instance_found_is_said_aloud(check):
    hypothesis = "i**3 + j**3 + k**3 == 30"
    report = check(f"@lemma\ndef claim():\n    assume({hypothesis})\n    return i**2 >= 0")
    goal = proofkit.prove("i**2 >= 0", hypothesis, vars=dict.fromkeys("ijk", "int"))
    for result, text in ((report.lemmas[0], str(report)), (goal, repr(goal))):
        assert (result.verdict, result.samples, result.example) == ("proved", 0, None)
        assert "no instance found" in text


def test_the_instances_are_seeded(check_lemma):
    first, second = (check_lemma("assume(x * y > 7, z > x); return x + y + z < 100") for _ in range(2))
    assert (first.example, first.samples) == (second.example, second.samples)
    assert first.steps[0].witness == second.steps[0].witness is not None


@pytest.mark.parametrize(
    ("hypothesis", "claim", "witness"),
    [
        ("x >= 17 / 5", "x > 17 / 5", {"x": "17/5"}),
        ("-9 <= x <= 9", "x**2 + x < 90", {"x": "9"}),
        *(("norm(a) >= 0", f"n != {size}", {"n": str(size), "a": ["0"] * size}) for size in range(4)),
    ],
)
def test_boundaries_and_small_sizes_are_reached(check_lemma, hypothesis, claim, witness):
    (step,) = check_lemma(f"assume({hypothesis}); unproved({claim}, 'seems right')").steps
    assert (step.verdict, step.witness) == ("refuted", witness)


def test_very_large_values_are_reached(check_lemma):
    assert check_lemma("assume(x > 1); unproved(sp.log(x) < 12, 'seems right')").verdict == "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        "sp.sin(7) ** 2 + sp.cos(7) ** 2 == 1",
        "sp.sqrt(2) * sp.sqrt(3) <= sp.sqrt(6)",
        "sp.sqrt(2) + 10**-70 > sp.sqrt(2)",
        "(sp.pi + 10**90) - 10**90 > 3",
        "sp.log(1 + 10**-80) > 0",
    ],
)
def test_a_near_tie_never_refutes(check_lemma, claim):
    (step,) = check_lemma(f"unproved({claim}, 'only the spot checks run')").steps
    assert step.verdict == "tested" and step.samples > 0


@pytest.mark.parametrize("claim", ["sqrt(2) + 10**-70 <= sqrt(2)", "exp(10**-80) == 1"])
def test_a_near_tie_that_is_false_is_refuted_at_higher_precision(worker, claim):
    assert proofkit.prove(claim).verdict == "refuted"

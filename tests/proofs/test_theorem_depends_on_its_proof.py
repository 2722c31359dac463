"""Each kind of hole in the argument of the non-robust paper stops Theorem 4.1 from being proved."""

THEOREM = ("nonrobust/theorem_4_1.py", "universal_perturbation")

SECOND_CASE = """\
    with suppose(all(from_others(i) < 1 - γ for i in I_plus)):
        for i in I_plus:
            dichotomy(i=i)
            assert A_plus(i) >= γ / (d + 1)
        assert mass >= sum(A_plus(i) for i in I_plus) >= len(I_plus) * γ / (d + 1) >= L
"""


def assert_blocked(results, by):
    theorem = results[THEOREM[1]]
    assert (theorem.label, theorem.verdict, theorem.ok) == ("Theorem 4.1", "unknown", False)
    assert any(note.startswith(f"blocked by {by}") for note in theorem.notes)


def test_granting_steps_does_not_itself_block_the_theorem(proofs):
    results = proofs.check(*THEOREM, only={"gap_positive", "positive_mass"})
    assert {result.verdict for result in results.values()} == {"proved"}


def test_a_weaker_size_hypothesis(proofs):
    proofs.edit("nonrobust/setting.py", "m <= (d + 1) / (3 * (p + 1))", "m <= (d + 1) / (p + 1)")
    results = proofs.check(*THEOREM, only={"gap_positive"}, timeout=5)
    assert results["gap_positive"].verdict == "refuted"
    assert_blocked(results, "Theorem 4.1, from the margins")


def test_a_dropped_case(proofs):
    proofs.edit("nonrobust/lemma_d2.py", SECOND_CASE, "")
    results = proofs.check(*THEOREM, only={"positive_mass"}, timeout=8)
    # The conclusion is still true, but no longer follows from the steps.
    assert results["positive_mass"].steps[-1].verdict == "tested"
    assert results["masses"].verdict == "unknown"
    assert_blocked(results, "Theorem 4.1, from the margins")


def test_a_lemma_used_outside_its_hypotheses(proofs):
    """Here nothing is granted: the whole theorem is checked."""
    proofs.edit(THEOREM[0], "for i in I_plus:\n        flips_positive", "for i in I:\n        flips_positive")
    results = proofs.check(*THEOREM)
    (step,) = (step for step in results["from_margins"].steps if step.verdict == "refuted")
    assert step.text.startswith("hypothesis of Lemma D.7") and step.witness
    assert_blocked(results, "Theorem 4.1, from the margins (refuted)")
    assert {name for name, r in results.items() if r.verdict != "proved"} == {"from_margins", THEOREM[1]}

"""`using` only chooses what the search tries first."""

from written_claims import goal_from

from proofkit.search.rounds import Search


def test_the_named_facts_are_tried_first():
    goal = goal_from("a*b >= 1 + c**2 + b**2; a*b >= 1 + exp(c) + a**4; a > 0 |- a**2*b >= a")
    *_, first, second, sign = goal.hypotheses
    for named in (first, second):
        found = Search([goal.hypotheses] * 2, goal.claim, [], 20, grounds=[named]).up_to(2)
        assert set(found.used) == {named, sign}


def test_a_step_is_proved_though_the_wrong_facts_are_named(check):
    source = "@lemma\ndef claim():\n    assume(x > 1, y > x**2)\n    using(x > 1)\n    return y > 1\n"
    assert check(source).lemmas[0].verdict == "proved"


def test_a_named_fact_is_a_step_and_no_hypothesis(check):
    (lemma,) = check(
        "@lemma\ndef claim():\n    assume(x > 0)\n    using(x > 1)\n    return x**2 > x\n"
    ).lemmas
    assert [step.verdict for step in lemma.steps] == ["refuted", "refuted"]

"""A short run of each property. `campaign.py` has the long one."""

import random
import re
from collections import Counter
from functools import partial
from itertools import islice
from pathlib import Path
from typing import get_args

import pytest
import wide_goals
from campaign import PROPERTIES, cases, turn
from random_goals import PLAIN, TRUTHS, from_truth
from rules import formula_holds, schema_holds
from schema_samples import ARGUMENTS
from verdicts import POINTS, certificate_proves_no_false_neighbour, parts_of, stored_proof
from wide import holds_in_its_models

from proofkit.kernel.axioms import FORMULAS, SCHEMAS
from proofkit.kernel.certificate import Step
from proofkit.lock.codec import leaves

FEWER = {
    "both_proved": 8,
    "wide_truth": 4,
    "named_law": 12,
    "each_verdict": 6,
    "each_schema": 1,
    "encloses": 60,
    "box": 40,
    "z3": 20,
    "forged": 40,
    "gives_it": 50,
}


def reaches(wanted, check, seeds=400):
    """Whether the property, which asserts for itself, judged so many cases."""
    judged = (case for seed in range(seeds) for case in cases(check, seed).elements())
    return len(list(islice(judged, wanted))) == wanted


# So many seeds, and the least share of the cases that has to be of each kind. Most are really compared.
SHARES = {
    "a_script_is_read_as_python_runs_it": (400, {"holds": 0.4, "fails": 0.2, "undefined": 0.08}),
    "python_confirms_a_scripts_verdict": (60, {"proved": 0.3, "refuted": 0.25, "undefined": 0.05}),
    "exactly_what_is_ill_formed_is_refused": (3000, {"refused": 0.25, "evaluated": 0.3}),
    "a_lock_holds_only_well_formed_terms": (3000, {"refused": 0.25, "read": 0.5}),
}


@pytest.mark.parametrize("name", SHARES)
def test_property_with_cases_of_each_kind(name):
    seeds, shares = SHARES[name]
    counts = sum((cases(PROPERTIES[name], seed) for seed in range(seeds)), Counter())
    assert all(counts[kind] >= share * counts.total() for kind, share in shares.items()), counts


@pytest.mark.parametrize("name", [name for name in PROPERTIES if name not in SHARES])
def test_property(name):
    assert reaches(next((count for word, count in FEWER.items() if word in name), 120), PROPERTIES[name])


@pytest.mark.parametrize("name", FORMULAS)
def test_formula_axiom(name):
    assert reaches(30, partial(formula_holds, name))


@pytest.mark.parametrize("name", ARGUMENTS)
def test_schema(name):
    assert reaches(5, partial(schema_holds, name))


def test_every_other_schema_has_a_test_of_its_own():
    tests = "".join(file.read_text("utf-8") for file in (Path(__file__).parents[1] / "kernel").glob("*.py"))
    assert not SCHEMAS.keys() - ARGUMENTS.keys() - set(re.findall(r"\w+", tests))


@pytest.mark.parametrize("goal", wide_goals.TRUTHS, ids=lambda goal: goal.claim)
def test_a_wide_truth_holds(goal):
    found = holds_in_its_models(goal)
    assert all(found) and (found or "gaussian" in goal.text)


@pytest.mark.parametrize("truth", TRUTHS)
def test_a_truth_that_goals_are_made_from_holds(truth):
    assert from_truth(truth, PLAIN).counterexample(POINTS[:25]) is None


def test_every_kind_of_step_and_of_leaf_is_corrupted():
    wanted = {step.__name__.lower() for step in get_args(Step)} | {False, True}
    for truth in TRUTHS:
        if wanted and any(mark in truth for mark in ("any(", "x**3*y", "abs(", "x*y >= 1", "log(1 + x)")):
            goal = from_truth(truth, PLAIN)
            data = proof[1][2] if (proof := stored_proof(goal)) else [[], [], 0]
            kinds = {part[0] for part, _ in parts_of(data) if isinstance(part[0], str)} | set(leaves(data))
            if kinds & wanted and list(certificate_proves_no_false_neighbour(goal, random.Random(1))):
                wanted -= kinds
    assert not wanted


def test_a_turn_in_a_worker_reports_its_cases(worker):
    worker.begin()
    counts, findings, *_ = worker.run(60, turn, "typed_signs_change_nothing", "1")
    assert counts.total() > 1 and not findings


def test_the_search_survives_a_fact_whose_square_is_constant():
    assert cases(PROPERTIES["no_goal_is_both_proved_and_false"], "19.79.32").total() == 1


def test_the_search_cites_no_fact_that_it_has_only_in_another_form():
    assert cases(PROPERTIES["python_confirms_each_verdict"], "20.177.142").total() == 1

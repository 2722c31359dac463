"""Properties of functions, calculus, matrices and random variables, against models in plain Python."""

import random
import re
from contextlib import suppress

from reference import TooClose
from scripts import written
from wide_goals import TRUTHS
from wide_models import some_model
from wide_reference import truth

from proofkit.errors import InputError
from proofkit.kernel.theorem import certify, goal_of
from proofkit.lock.shelf import Shelf
from proofkit.read.goal_input import recorded_goal
from proofkit.read.script.suggest import answer
from proofkit.run.discover import discover
from proofkit.search.rounds import Search, forget
from proofkit.settle.claims import Question, settle
from proofkit.terms.build.variables import implied_by_sorts
from proofkit.terms.term import FALSE

MODELS, ENOUGH = 600, 40  # that are tried, and that have to meet the hypotheses
SECONDS, ALLOWANCE = 20, 1500  # the search stops at its allowance of work


def outcomes(goal, rng, models=MODELS):
    """The claim's truth in each model of the hypotheses, with the model."""
    found = 0
    for model in (some_model(rng, goal.text) for _ in range(models)):
        with suppress(TooClose):
            if all(truth(hypothesis, model) for hypothesis in goal.hypotheses):
                yield truth(goal.claim, model), model
                if (found := found + 1) == ENOUGH:
                    return


def _some_goal(rng):
    goal = rng.choice(TRUTHS)
    for _ in range(rng.choice([1, 1, 1, 2])):
        goal = goal.altered(rng)
    return goal


def read(goal):
    found = recorded_goal(goal.record)
    return [*implied_by_sorts(found.variables), *found.hypotheses], found.claim, found.variables


def is_proved(facts, claim):
    """With no points, so that the search tries in earnest for a false claim too."""
    forget()
    search = Search([facts] * 2, claim, [], SECONDS)
    search.session.allowance = ALLOWANCE
    return (found := search.up_to(2)) and certify(found.used, claim, found.certificate, found.granted)


def settled(goal):
    facts, claim, declared = read(goal)
    forget()
    *_, outcome = settle(Question(facts, claim, [facts] * 2, [], 1, declared, is_suspect=True), Shelf())
    return outcome


def no_wide_goal_is_both_proved_and_false(rng):
    with suppress(InputError):
        facts, claim, _ = read(goal := _some_goal(rng))
        found = list(outcomes(goal, rng))
        failures = [model for holds, model in found if not holds]
        proved = is_proved(facts, claim)
        assert not (proved and failures), (goal.text, failures[0])
        assert not (found and rng.random() < 0.2 and is_proved(facts, FALSE)), (goal.text, found[0])
        yield "proved" if proved else "false" if failures else "open"


def no_wide_truth_is_refuted(rng):
    """Further hypotheses, taken from any goal, keep it true and lead the hunt elsewhere."""
    goal, others = rng.choice(TRUTHS), _some_goal(rng)
    with suppress(InputError):
        outcome = settled(goal._replace(hypotheses=(*goal.hypotheses, *others.hypotheses[:2])))
        assert not outcome.counterexample, (goal.text, others.hypotheses[:2], outcome.counterexample.point)
        yield "proved" if outcome.theorem else "open"


def _as_script(record):
    lines = [
        "import sympy as sp",
        "from sympy import exp, log, sqrt, sin, cosh, factorial, pi, oo",
        "from proofkit import *",
    ]
    for name, sort in sorted(record["vars"].items(), key=lambda pair: pair[1] != "int"):
        made = f'declare("{name}", "{sort}")'
        if sort in ("real", "int"):
            made = f'sp.Symbol("{name}", {"real" if sort == "real" else "integer"}=True)'
        elif re.fullmatch(r"real(\[[^]]*\])+", sort):
            made = f'sp.IndexedBase("{name}", shape=({sort[5:-1].replace("][", ", ")},))'
        lines.append(f"{name} = {made}")
    body = f"    assume({', '.join(record['assume'])})\n    return iff(True, {record['claim']})"
    return "\n".join([*lines, "@lemma", "def claim():", body, ""])


def a_wide_script_is_read_as_its_goal(rng):
    record = _some_goal(rng).record
    with written(_as_script(record)) as path:
        (outline,) = discover([path], answer).outlines
    try:
        goal = recorded_goal(record | {"claim": f"iff(True, {record['claim']})"})
    except InputError:
        assert not outline.is_read, record
        yield "refused"
        return
    assert outline.is_read, (record, outline.error)
    assert goal_of(outline.conclusion[0].formulas[0]) is goal_of(goal.claim), record
    implied = {*map(goal_of, implied_by_sorts(goal.variables))}
    assert {*map(goal_of, outline.hypotheses)} | implied == {*map(goal_of, goal.hypotheses)} | implied, record
    yield "read"


def holds_in_its_models(goal):
    return [holds for holds, _ in outcomes(goal, random.Random(1), 150)]


PROPERTIES = [
    no_wide_goal_is_both_proved_and_false,
    no_wide_truth_is_refuted,
    a_wide_script_is_read_as_its_goal,
]

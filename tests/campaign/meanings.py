"""Properties of reading, evaluating, normalising and printing."""

import json
import pickle
from contextlib import suppress

import model
from kernel_samples import read
from printed import Ambiguous, Reading
from random_goals import by_name, some_point, some_writer
from reference import TooClose, meaning

from proofkit.kernel.definedness import necessary, sufficient
from proofkit.kernel.logic import negate
from proofkit.kernel.normal import normal, polynomial
from proofkit.kernel.witness import status
from proofkit.lock.codec import Table, plain
from proofkit.notation.printer import show

POINTS = 6


def _evaluated(rng, text):
    for point in (some_point(rng) for _ in range(POINTS)):
        with suppress(TooClose):
            yield point, meaning(text, by_name(point))


def _agree(left, right):
    if left is None or right is None:
        return left is right
    with model.identities(1e-5):
        return left == right


def a_witness_is_judged_as_python_would(rng):
    text = some_writer(rng).formula(rng.randint(1, 3))
    for point, truth in _evaluated(rng, text):
        if (found := status([], read(text), point)) != "unsure":
            assert found == {True: "holds", False: "fails", None: "undefined"}[truth], (text, point, found)
            yield


def a_normal_form_keeps_its_value(rng):
    text = some_writer(rng).number(rng.randint(1, 3))
    for point, number in _evaluated(rng, text):
        with suppress(TooClose):
            if number is not None:
                assert _agree(model.value(polynomial(read(text)).term, point), number), (text, point)
                yield


def a_total_formula_encloses_the_partial_one(rng):
    text = some_writer(rng).formula(rng.randint(1, 2))
    term = read(text)
    forms = [normal(sufficient(term)), normal(necessary(term)), normal(term), negate(normal(term))]
    for point, truth in _evaluated(rng, text):
        with suppress(TooClose):
            enough, needed, itself, opposite = (model.value(form, point) for form in forms)
            assert enough <= bool(truth) <= needed, (text, point)
            assert itself != opposite and truth in (None, itself), (text, point)
            yield


def what_is_printed_reads_back(rng):
    writer = some_writer(rng)
    text = rng.choice([writer.number, writer.formula])(rng.randint(1, 3))
    with suppress(Ambiguous):
        printed = show(read(text))
        again = Reading(printed).python
        for point, expected in _evaluated(rng, text):
            with suppress(TooClose):
                if expected is not None:
                    assert _agree(meaning(again, by_name(point)), expected), (text, printed, point)
                    yield


def what_is_stored_or_sent_reads_back(rng):
    term = read(some_writer(rng).formula(rng.randint(1, 3)))
    for form in (plain(term), normal(term)):
        assert Table().read(json.loads(json.dumps(Table().write(form)))) is form
        assert pickle.loads(pickle.dumps(form)) is form
        yield


PROPERTIES = [
    a_witness_is_judged_as_python_would,
    a_normal_form_keeps_its_value,
    a_total_formula_encloses_the_partial_one,
    what_is_printed_reads_back,
    what_is_stored_or_sent_reads_back,
]

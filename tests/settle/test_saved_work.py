"""What is sent or worked out only once gives the answers that it would give each time."""

import io

import pytest
from flint import fmpq

from proofkit import caching
from proofkit.numeric import monte_carlo
from proofkit.read.goal_input import typed_goal
from proofkit.settle import workers
from proofkit.settle.wire import Wire
from proofkit.terms.term import var


@pytest.mark.parametrize("limit", [0, 300, workers.MAX_SENT])
def test_a_worker_gets_what_was_sent_before_and_after_both_ends_forget(worker, monkeypatch, limit):
    monkeypatch.setattr(workers, "MAX_SENT", limit)
    points = [{var("x"): [fmpq(n, 7) for n in range(-9, 9)]}]
    for turn in range(6):
        assert worker.run(5, iter, [(turn, points)]) == (turn, points)


def test_points_are_packed_once():
    wire, points = Wire(io.BytesIO()), [[fmpq(n, 7) for n in range(1000)]]
    assert len(wire.packed(("first", points))) > 100 * len(wire.packed(("second", points)))


def test_what_is_sent_back_is_only_named(worker):
    points = caching.Shared({var("x"): fmpq(n, 7)} for n in range(1000))
    assert worker.run(5, iter, [points]) is points


def test_values_that_come_and_go_are_not_mistaken_for_each_other(monkeypatch):
    monkeypatch.setattr(caching, "MAX_KEPT", 3)
    total = caching.by_identity(sum)
    assert [total([n, n]) for n in range(50)] == [2 * n for n in range(50)]


@pytest.mark.parametrize("work", [2_000, 60_000])
def test_an_estimate_that_is_looked_up_counts_as_it_did(monkeypatch, work):
    monkeypatch.setattr(monte_carlo, "_ESTIMATES", {})
    monkeypatch.setattr(monte_carlo, "WORK", work)
    claim = typed_goal("Pr(z > x for z in gaussian(0, 1)) <= 1 / 4", [], {}).claim
    points = [{var("x"): 1 + fmpq(n, 30)} for n in range(30)]
    first = monte_carlo.sample_check(claim, points, thorough=False)
    monkeypatch.setattr(monte_carlo, "_interval", None)
    assert first[0] > 0 and monte_carlo.sample_check(claim, points, thorough=False) == first

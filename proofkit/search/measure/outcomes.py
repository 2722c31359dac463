"""Exact outcomes of a law at the sample points. A claim about all outcomes that fails at one is not tried."""

from __future__ import annotations

from contextlib import suppress
from copy import copy
from random import Random
from typing import Any

from flint import fmpq

from ...terms.evaluate import State, Undefined, Unsure
from ...terms.laws import support
from ...terms.term import TRUE, Term
from ..points import truth
from ..scope import Scope

TRIES = 16
MAX_SIZE = 8


def _draw(state: State, law: Term, random: Random) -> Any:
    if law.op in ("iid", "ordered", "sphere"):
        if not 0 < (size := state.whole(state(law.args[0]), law)) <= MAX_SIZE:
            raise Unsure
        if law.op != "sphere":
            rows = [_draw(state, law.args[1], random) for _ in range(size)]
            return sorted(rows) if law.op == "ordered" else rows
        # The reflection of an axis in a whole vector is a rational point of the sphere.
        mirror = [random.choice((-2, -1, 1, 3)) for _ in range(size)]
        return [
            int(t == 0) - fmpq(2 * mirror[0] * a, sum(b * b for b in mirror)) for t, a in enumerate(mirror)
        ]
    if law.op == "bernoulli":
        return fmpq(random.randrange(2))
    share = fmpq(random.randrange(1, 32), 32)
    if law.op != "uniform":
        return share / (1 - share) * (1 if law.op == "exponential" else random.choice((-1, 1)))
    low, high = map(state, law.args)
    if not isinstance(low, fmpq) or not isinstance(high, fmpq):
        raise Unsure
    return low + share * (high - low)


def fails_at_an_outcome(scope: Scope, law: Term, premise: Term) -> bool:
    """The premise is as an axiom writes it: for all x, the support implies a claim."""
    random, models, (x, claim) = Random(0), scope.models, premise.args
    claim = claim if support(law, x) is TRUE else claim.args[1]
    for attempt in range(TRIES if models else 0):
        model = copy(models[attempt * len(models) // TRIES])
        with suppress(Unsure, Undefined, KeyError):
            model.values, model.known = {**model.values, x: _draw(model, law, random)}, {}
            if truth(model, claim) is False:
                return True
    return False

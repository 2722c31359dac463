"""A worker's job on an asymptotic claim: to find its constant or threshold."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from ..clock import cpu_time
from ..errors import TooLarge
from ..kernel.thresholds import is_admissible, put
from ..lock.shelf import Shelf
from ..numeric.asymptotics import guesses
from ..numeric.points import extend
from ..terms.term import ONE, Term, conjunction, substitute
from .claims import SAMPLES, Question, search_for, stored


def find_number(question: Question, unknown: Term, also: Sequence[Term], shelf: Shelf) -> Iterator[Term]:
    """A constant or threshold with which the claim and `also` those formulas can be proved, ever sharper."""
    deadline, claim = cpu_time() + question.seconds, question.claim

    def replays(guess: Term) -> bool:
        formulas = (put(formula, unknown, guess) for formula in (claim, *also))
        return is_admissible(claim, unknown, guess) and all(
            stored(question.fact_sets, f, shelf) for f in formulas
        )

    if (kept := shelf.number(claim, replays)) is not None:
        yield kept
    elif not shelf.locked:
        for guess in _provable_guesses(question, unknown, also, deadline):
            shelf.keep_number(claim, guess)
            yield guess


def _provable_guesses(
    question: Question, unknown: Term, also: Sequence[Term], deadline: float
) -> Iterator[Term]:
    points = extend(question.points, (), substitute(question.claim, {unknown: ONE}), SAMPLES)
    options, allowance = list(guesses(question.claim, unknown, points, also)), math.inf
    whole = conjunction([*also, question.claim])

    def proved(guess: Term) -> bool:
        nonlocal allowance
        with suppress(TooLarge):
            search = search_for(question, put(whole, unknown, guess), points, deadline)
            search.session.allowance = allowance
            if search.up_to(2):
                allowance = min(allowance, 100 + search.session.spent)  # a sharper number has a like proof
                return True
        return False

    if unknown.data.name == "?tends_to":  # its guesses are of different kinds, in no order of strength
        yield from islice(filter(proved, options), 1)
    elif options and proved(options[-1]):
        failed, best = -1, len(options) - 1
        yield options[best]
        while best - failed > 1:
            trial = 0 if failed < 0 else (failed + best) // 2
            failed, best = (failed, trial) if proved(options[trial]) else (trial, best)
            yield options[best]

"""The mean of a smooth or convex function at a random point, by its tangent at another point in sight."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ...kernel.axioms import axiom
from ...kernel.logic import LITERALS, side
from ...kernel.normal import normal, polynomial
from ...terms.kinds.chance import ON_THE_SPACE
from ...terms.space import OUTCOME, SPACE, Frame
from ...terms.term import AVERAGES, Term, conjuncts, substitute, subterms
from ..algebra import is_closed
from ..maps.qualities import stated as qualities
from ..scope import Scope
from .facts import pointwise
from .frames import PLAIN, closed, opened, random_variables
from .outcomes import citing, surely
from .tangents import integrated

MAX_PAIRS = 12


def _places(function: Term, term: Term) -> Iterator[tuple[Term, bool]]:
    """Each point at which the function is taken, and whether it is the gradient."""
    for part in subterms(term):
        if part.op in (*AVERAGES, "almost") and part.args[1].op in ON_THE_SPACE:
            yield from _places(function, opened(part)[1])
        elif any(v.data.name == "#" and not v.data.integer for v in part.free):
            continue
        elif part.op == "apply" and part.args[0] in function.free and len(part.args) == 2:
            yield part.args[1], False
        elif (part.op == "grad" and part.args[0] is function) or (
            part.op == "derivative" and part.args[2].op == "apply" and part.args[2].args[0] in function.free
        ):
            yield part.args[1], True


def _between(scope: Scope, frame: Frame, quality: Term, start: Term, end: Term) -> Iterator[Term]:
    args = "descent" if quality.op == "smooth" else "first_order", quality, start, end
    premise, found = map(normal, axiom(args[0], args[1:]).args)
    if OUTCOME not in found.free or not all(pointwise(scope, PLAIN, part) for part in conjuncts(premise)):
        return
    top = polynomial(substitute(quality.args[0].args[1], {quality.args[0].args[0]: end})).term
    for part in conjuncts(found):
        is_upper = part.op in LITERALS and side(part).terms.get(((top, 1),), 0) < 0
        if (is_upper or quality.op != "smooth") and surely(
            scope, PLAIN, part, [closed(p) for p in conjuncts(premise)], citing(*args)
        ):
            yield from integrated(scope, frame, part)


def tangent_bounds(scope: Scope, frame: Frame, goal: Term) -> Iterator[Term]:
    for quality in qualities(scope) if frame.law is SPACE else ():
        if quality.op not in ("smooth", "convex", "strongly_convex"):
            continue
        own = list(_places(quality.args[0], goal))
        places = [*own, *(p for s in scope.chain for p in _places(quality.args[0], s.given))]
        values = [at for at in dict.fromkeys(at for at, is_slope in own if not is_slope) if is_closed(at)]
        starts = [at for at in dict.fromkeys(at for at, _ in places) if is_closed(at)]
        pairs = ((start, end) for start in starts for end in values if start is not end)
        for start, end in islice(pairs, MAX_PAIRS):
            if _is_worthwhile(scope, quality, start, places):
                yield from _between(scope, frame, quality, start, end)


def _is_worthwhile(scope: Scope, quality: Term, start: Term, places: list[tuple[Term, bool]]) -> bool:
    """The facts or the goal speak of a gradient there, or at a point like it, if anywhere."""
    return not any(is_slope for _, is_slope in places) or any(
        is_slope and random_variables(at) == random_variables(start) and (at is start or not is_closed(at))
        for at, is_slope in places
    )

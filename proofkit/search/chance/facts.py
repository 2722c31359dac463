"""The place where the work on chance is done, and what is known there to hold almost surely."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.normal import normal, polynomial
from ...kernel.poly import UNIT, Poly
from ...terms.laws import domain, support
from ...terms.space import SPACE, Frame
from ...terms.term import AVERAGES, TRUE, ZERO, Term, conjuncts, node, substitute
from .. import algebra
from ..notes import Note
from ..scope import Scope
from .clauses import Clause, Finder, own_clauses, plain_facts, restated, without_chance
from .frames import closed, frame_under, has_averages, integrand, is_about_chance, is_conditional, opened
from .laws import of_its_copies
from .outcomes import by_numbers, surely
from .premises import use

Memo = Note[dict[Clause, list[Term]]]

_QUIET: Note[list[Scope]] = Note(list)
_SURE: Memo = Note(dict)


def quiet(scope: Scope) -> Scope:
    """A scope below this one, where the other strategies do not see the facts about chance."""
    if not (made := _QUIET.of(scope)):
        made.append(Scope(scope.session, scope, TRUE))
    made[0].retired.update(fact for fact in scope.facts() if is_about_chance(fact))
    for fact in plain_facts(scope):
        made[0].offer(fact)
    return made[0]


def workshop(scope: Scope) -> Scope | None:
    """The quiet scope that this one is in."""
    return next((s for s in scope.chain if s.parent and s in _QUIET.of(s.parent)), None)


def placed(scope: Scope) -> list[tuple[Scope, Clause]]:
    """Each clause, with the outermost quiet scope in which it is known."""
    home = workshop(scope) or scope
    return [
        (outer if len(outer.chain) > len(home.chain) else home, clause)
        for outer in reversed(scope.chain)
        for clause in own_clauses(outer)
    ]


def gathered(scope: Scope, memo: Memo, wanted: Callable[[Clause], bool], find: Finder) -> Iterator[Term]:
    """What `find` makes of each wanted clause. That is worked out once."""
    for place, clause in placed(scope):
        if wanted(clause):
            if clause not in (done := memo.of(place)):
                done[clause] = []
                done[clause] = restated(place, clause, find)
            yield from done[clause]


def _is_certain(says: Term) -> bool:
    """Whether it puts one chance at 0 or at 1, or the mean of something like a square at 0."""
    if says.op not in ("ge", "eq") or len(atoms := side(says).atoms) != 1 or atoms[0].op not in AVERAGES:
        return False
    average, body = polynomial(atoms[0]), integrand(atoms[0])
    is_size = any(n > 1 or atom.op in ("abs", "relu") for m in body.terms for atom, n in m)
    extremes = (-average, average - UNIT) if atoms[0].op == "prob" else (-average,) * is_size
    return says in (literal(says.op, p) for p in extremes) and not is_conditional(atoms[0])


def _is_sure(clause: Clause) -> bool:
    if (test := clause.test) is not None and test.op == "same_law":
        return test.args[2] is not SPACE
    is_almost = test is not None and test.op == "almost" and not has_averages(clause.says)
    return is_almost or _is_certain(clause.says)


def _sure(scope: Scope, fact: Term) -> Iterator[Term]:
    if fact.op not in LITERALS or not (atoms := side(fact).atoms):
        return
    if atoms[0].op == "same_law":
        yield from _in_support(scope, atoms[0])
    elif atoms[0].op == "prob":
        yield from _certain(scope, fact, atoms[0])
    elif atoms[0].op == "expect":
        frame, body = opened(atoms[0])
        scope.follows(literal("ge", -Poly.atom(atoms[0])), fact)
        found = use(scope, "vanishing", *frame, body)
        yield from () if found is None else (found,)
        for factor, _ in algebra.factors(body)[1] if found is not None else ():
            if (
                found is not None
                and by_numbers(scope, frame, root := literal("eq", factor), [found], 1) is not None
            ):
                yield closed(root, frame)
    else:
        yield fact
        is_about_each = scope.parent is not None and scope.parent.variable is not None
        yield from () if is_about_each else of_its_copies(scope, fact)


def _in_support(scope: Scope, same_law: Term) -> Iterator[Term]:
    (x, value), law = same_law.args[1].args, same_law.args[2]
    frame, valid = frame_under(law), normal(domain(law))
    if frame.x.data.shape or not without_chance(scope, valid):
        return
    inside = support(law, frame.x)
    for part in conjuncts(normal(inside if valid is TRUE or inside is TRUE else inside.args[1])):
        goal = closed(substitute(part, {frame.x: value}), Frame(x, SPACE))
        link = use(scope, "transfer", same_law, frame.x, part)
        if (
            link is not None
            and surely(scope, frame, part, [valid])
            and scope.follows(goal, link, closed(part, frame))
        ):
            yield goal


def _certain(scope: Scope, fact: Term, chance: Term) -> Iterator[Term]:
    frame, event = opened(chance)
    is_null = side(fact).offset == 0
    excluded = integrand(chance) if is_null else UNIT - integrand(chance)
    links = [use(scope, "linearity", *frame, body) for body in (event, excluded.term)]
    small = normal(node("le", frame.average(excluded.term), ZERO))
    if None not in links and scope.follows(small, fact, *(link for link in links if link is not None)):
        vanishes = use(scope, "vanishing", *frame, excluded.term)
        for part in conjuncts(negate(event) if is_null else event) if vanishes is not None else ():
            if vanishes is not None and by_numbers(scope, frame, part, [vanishes], 2) is not None:
                yield closed(part, frame)


def sure_facts(scope: Scope) -> list[Term]:
    """What holds almost surely and speaks of no average."""
    return list(gathered(scope, _SURE, _is_sure, _sure))


def pointwise(scope: Scope, frame: Frame, claim: Term, effort: int = 1) -> bool:
    """Prove that it holds almost surely, with the averages in it as they stand."""
    if scope.knows(closed(claim, frame)):
        return True
    return by_numbers(scope, frame, claim, sure_facts(scope), effort) is not None

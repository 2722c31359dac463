"""Claims about many steps of a sequence: by an average step, or by induction with a potential."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import product

from ...kernel.logic import LITERALS, literal, negate, side
from ...kernel.normal import canonical, normal, polynomial
from ...kernel.poly import Poly, decode, is_integer
from ...terms.kinds.row import FUNCTION
from ...terms.signatures import sizes_of
from ...terms.term import FALSE, ONE, TRUE, ZERO, Term, in_range, node, substitute, subterms
from ..algebra import atoms, cofactor, halves, is_closed, kinds_in
from ..arithmetic.roots import squared_fact
from ..arithmetic.saturate import notice, reads
from ..arithmetic.signs import quickly
from ..notes import Note
from ..scope import Scope
from ..sums import induction
from ..sums.sums import Limits, each_term, ranges_of, termwise
from . import potentials
from .certify import MayVanish
from .combination import Row
from .engine import BASIC, RICH, combined, gathered
from .forms import is_plain
from .goals import by_combining
from .sight import ground
from .telescopes import Average
from .vectors import total

MAX_SPARE, MAX_WEIGHTS = 6, 3

_TRIED: Note[set[tuple[Term, Limits, int, object]]] = Note(set)


@cache
def _coordinates(formula: Term) -> frozenset[Limits]:
    """The ranges of the entries of its functions' vectors, and of its rows."""
    sizes = (
        size for v in formula.free for size in (sizes_of(v) if v.type == FUNCTION else v.data.shape[1:][-1:])
    )
    return frozenset((ZERO, canonical(size)) for size in sizes)


def _ranges(scope: Scope, goal: Term) -> list[Limits]:
    """Those of the steps: what the goal sums over, or from the start of a sequence to its member."""
    formulas = ground(scope, goal)
    parts = (part for part in subterms(*formulas) if all(map(is_closed, part.args[1:3])))
    found = [(atom.args[1], atom.args[2]) for atom in parts if atom.op in ("sum", "maximum")]
    places = [
        i for f in formulas for slot, i in reads(f) if slot in induction.recurrences(scope) and is_closed(i)
    ]
    ends = [i for _, i in reads(goal) if i in places and i.op != "num"]
    found += ((start, end) for end in ends for start in (*(p for p in places if p.op == "num"), ZERO))
    coordinates = frozenset[Limits]().union(
        *(_coordinates(f) for f in (goal, *(s.given for s in scope.chain)))
    )
    has_steps = coordinates or "apply" in kinds_in(goal)
    return [r for r in dict.fromkeys(found) if has_steps and r not in coordinates and all(map(is_integer, r))]


class _Induction:
    """On the variable that counts the steps, from the first of them if there is one."""

    def __init__(self, scope: Scope, goal: Term, limits: Limits, level: int) -> None:
        self.scope, self.goal, self.high, self.level = scope, goal, limits[1], level
        self.slots = induction.recurrences(scope) | induction.recurrent_in(goal)
        count = decode(limits[1]) - decode(limits[0])
        self.n = next((a for a in count.atoms if a.op == "var" and count.terms.get(((a, 1),)) == 1), ZERO)
        self.start = (Poly.atom(self.n) - count + Poly.constant(quickly(scope, literal("gt", count)))).term

    def _at(self, poly: Poly, value: Term) -> Poly:
        return polynomial(substitute(poly.term, {self.n: value}))

    def _next_case(self, scope: Scope, before: Term, after: Term) -> bool:
        if before.op not in LITERALS or after.op not in LITERALS:
            return scope.knows(after)
        rewriting = induction.in_terms_of(scope, before, after)
        goal = literal(after.op, rewriting.poly)
        notice(scope, goal, functions=True)
        is_proved = goal.op in LITERALS and by_combining(scope, goal, self.level)
        return (is_proved or goal is TRUE) and scope.follows(after, goal, *rewriting.evidence)

    def through(self, claim: Poly) -> bool:
        """The goal, from a claim that each step keeps."""
        scope, kept = self.scope, literal("ge", claim)
        if not (
            scope.plausible(kept) and induction.induct(scope, kept, self.n, self.start, 1, self._next_case)
        ):
            return False
        then = scope.assuming(kept)
        return scope.knows(self.goal) or (
            by_combining(then, self.goal, RICH) and scope.follows(self.goal, kept, then.discharge(self.goal))
        )

    def _with_room(self, claim: Poly) -> Poly | None:
        """The claim less a potential, so that no step lowers what is left."""
        arbitrary = self.scope.arbitrary(self.n)
        k = arbitrary.variable
        assert k is not None
        inside, ahead = arbitrary.assuming(normal(in_range(k, self.start, self.n))), node("add", k, ONE)
        before, after, member = (
            self._at(claim, k),
            self._at(claim, ahead),
            self._at(decode(self.high), k).term,
        )
        rise = (
            induction.in_terms_of(inside, *(node("ge", p.term, ZERO) for p in (before, after))).poly - before
        )
        notice(inside, literal("ge", rise), functions=True)
        sight, rows = gathered(inside, [literal("ge", rise)], self.level, member)
        weights = dict.fromkeys([*(weight.term for weight, _ in potentials.growing(before, k)), ONE])
        distances = list(potentials.distances(sight, self.slots, member))[:MAX_SPARE]
        for weight in list(weights)[:MAX_WEIGHTS] if distances else ():
            heights = (decode(weight) * distance for distance in distances)
            spare = {Row(polynomial(substitute(h.term, {k: ahead})) - h, None): h for h in heights}
            if found := combined(sight, rise, [*rows, *spare], self.level, k):
                height = Poly.total(multiple * spare[row] for row, multiple in found.spare)
                return claim - polynomial(substitute(height.term, {k: self.n}))
        return None

    def _shrinking(self, factor: Term) -> Iterator[Poly]:
        """That what the factor multiplies, or what a hypothesis bounds at the start, shrinks by it."""
        goal, *facts = ground(self.scope, self.goal)
        slots = self.slots
        starts = (i for f in (goal, *facts) for slot, i in reads(f) if slot in slots and i.op == "num")
        bounds = (side(squared_fact(self.scope, fact)) for fact in facts if fact.op == "ge")
        bounded = (
            -Poly({m: c for m, c in b.terms.items() if not all(is_plain(a) for a, _ in m)}) for b in bounds
        )
        for size, start in product([cofactor(side(goal), ((factor, 1),)), *bounded], dict.fromkeys(starts)):
            if (later := potentials.shifted(size, slots, start, self.high)).term is not size.term:
                yield Poly.atom(factor) * size - later

    def prove(self) -> bool:
        goal = side(self.goal)
        if self.n is ZERO or self.n in self.start.free or not self.slots:
            return False
        if self.through(goal):
            return True
        if factors := _rates(self.goal, self.n):
            claims = (c for c in self._shrinking(factors[0]) if not set(c.atoms) <= set(goal.atoms))
            return any(map(self.through, list(claims)[:2]))
        is_summed = any(self.n in high.free for _, high in ranges_of(goal))
        stronger = self._with_room(goal if is_summed else potentials.undivided(goal, self.n))
        return stronger is not None and self.through(stronger)


def _rates(goal: Term, counter: Term) -> list[Term]:
    return [a for a in atoms(goal) if a.op in ("pow", "exp") and counter.free & a.args[-1].free]


def _at_each_level(scope: Scope, goal: Term, limits: Limits) -> bool:
    tried, has_steps = _TRIED.of(scope), quickly(scope, normal(node("lt", *limits)))
    is_geometric = bool(_rates(goal, limits[1]))
    ways: tuple[type[Average | _Induction], ...] = Average, _Induction
    for level, way in product((BASIC, RICH), ways):
        is_barred = (
            (is_geometric or not has_steps) if way is Average else any(s.is_induction for s in scope.chain)
        )
        with suppress(MayVanish):
            if (
                not is_barred
                and (goal, limits, level, way) not in tried
                and way(scope, goal, limits, level).prove()
            ):
                return True
        tried.add((goal, limits, level, way))
    return False


def by_mean(scope: Scope, goal: Term, effort: int) -> bool:
    """Some step is as claimed, if the steps are on average."""
    for limits, body, _ in each_term(negate(goal))[:1]:
        mean, denied = literal("ge", -total(limits, body)), scope.assuming(negate(goal))
        if scope.prove(mean, effort) and termwise(denied, negate(mean), effort):
            return denied.follows(FALSE, mean, negate(mean)) and scope.follows(goal, denied.discharge(FALSE))
    return False


def by_steps(scope: Scope, goal: Term, effort: int) -> bool:
    if goal.op == "eq":
        both = halves(goal)
        return all(by_steps(scope, half, effort) for half in both) and scope.follows(goal, *both)
    for limits in _ranges(scope, goal)[:2] if goal.op == "ge" else ():
        count = decode(limits[1]) - decode(limits[0])
        some, sign = literal("gt", count), literal("ge", count)
        if quickly(scope, some) or (_rates(goal, limits[1]) and quickly(scope, sign)):
            if _at_each_level(scope, goal, limits):
                return True
        elif not quickly(scope, negate(some)):
            none, known = (literal("eq", count), sign) if quickly(scope, sign) else (negate(some), TRUE)
            if scope.by_cases(goal, [some, none], effort, known):
                return True
    return False

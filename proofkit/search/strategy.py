"""A strategy is a record, and a list of them is tried in order."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache

from ..terms.term import Term
from .algebra import kinds_in
from .scope import Scope


@dataclass(frozen=True, slots=True, eq=False)
class Strategy:
    name: str
    run: Callable[[Scope, Term, int], bool]  # true if it has made the goal known
    effort: int  # the least at which it is tried
    needs: tuple[str, ...] = ()  # kinds of term, of which the goal must hold one, at any depth
    _: KW_ONLY
    opens_sums: bool = False  # and so is skipped where sums are treated as numbers
    when: Callable[[Scope, Term, int], bool] | None = None  # any other condition
    cap: int | None = None  # the most effort that it is given, to keep an early try cheap
    gives_up_on: tuple[type[Exception], ...] = ()  # these only mean that it has failed

    def applies(self, scope: Scope, goal: Term, effort: int) -> bool:
        return not (self.opens_sums and scope.sums_are_numbers) and (
            self.when is None or self.when(scope, goal, effort)
        )


@lru_cache(maxsize=4096)
def _suited(strategies: tuple[Strategy, ...], kinds: frozenset[str], effort: int) -> list[Strategy]:
    return [s for s in strategies if effort >= s.effort and not (s.needs and kinds.isdisjoint(s.needs))]


def in_turn(strategies: Iterable[Strategy], scope: Scope, goal: Term, effort: int) -> bool:
    """Run those that apply until one proves the goal, and count what each does."""
    session = scope.session
    for strategy in _suited(tuple(strategies), kinds_in(goal), effort):
        if not strategy.applies(scope, goal, effort):
            continue
        count, uncounted = session.counts[strategy.name], session.spent - session.counted
        count.calls += 1
        try:
            ended = strategy.run(scope, goal, effort if strategy.cap is None else min(effort, strategy.cap))
        except strategy.gives_up_on:
            ended = False
        finally:
            work = session.spent - session.counted - uncounted
            count.work += work
            session.counted += work
        proved = scope.knows(goal)  # one that only offers facts may have come upon it
        count.successes += proved
        if ended or proved:
            return proved
    return False

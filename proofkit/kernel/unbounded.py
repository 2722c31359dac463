"""What is said of all numbers or arrays, at a point: quantifiers, the properties of functions, and extremes.

One value that is tried may settle it. Otherwise every path that says anything else has to be impossible.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product, repeat
from typing import Any

from flint import fmpq

from ..errors import TooLarge
from ..terms.evaluate import Point, State, Undefined, Unsure
from ..terms.kinds import KINDS
from ..terms.kinds.chance import CHANCE
from ..terms.meter import Meter
from ..terms.properties import INEQUALITIES, inequality
from ..terms.term import TRUE, ZERO, Term, bare, node, subterms
from ..terms.values.evaluator import Numbers
from ..terms.values.maps import at_arguments
from ..terms.values.slopes import gradient, is_continuous_at
from .definedness import defined
from .paths import Path, Symbolic, all_conflict, denial, explore, plainly_conflicts
from .sources import drawn_value
from .trials import filled, trials

QUANTIFIERS = ("forall", "exists")
MAX_ENTRIES = 4  # of an array that is left unknown
TRIAL_WORK = 6_000
MAX_PROOFS = 4  # for one statement
FAR, SLACK = fmpq(10**6), fmpq(100)
_FLOOR = node("floor", ZERO)

_CONTINUOUS = {"add", "sub", "mul", "neg", "div", "abs", "relu", "max", "min", "sqrt", "exp", "log", "sin"}
_CONTINUOUS |= {"cos", "atan", "erf", "cosh", "sinh", "tanh", "sum", "prod", "maximum", "minimum"}
_STRUCTURE = {"lambda", "apply", "array", "read", "var", "num", "pi", "shown", "true"}

Prove = Callable[[Term], bool]  # whether the kernel has a theorem of the formula, from nothing
Question = Callable[[State], bool]


class Undecided(Unsure):
    """More precision would not help."""


def _sizes(state: State, variable: Term) -> list[int]:
    sizes = [state(size) for size in variable.data.shape]
    if not all(type(n) is fmpq and n.q == 1 and 0 <= n <= MAX_ENTRIES for n in sizes):
        raise Undecided
    return [int(n.p) for n in sizes]


def _at_unknowns(variables: Sequence[Term], question: Question, state: Symbolic) -> bool:
    values = {v: state.path.unknown(v.data.integer, _sizes(state, v)) for v in variables}
    return question(state.child(state.values | values))


def _has_form(state: State, function: Term, allowed: Callable[[Term], bool]) -> bool:
    """Whether all of the function, and of those that it calls, is built in the allowed ways."""
    functions = [value for value in state.values.values() if isinstance(value, Term)]
    called = [state.values[v] for v in function.free if isinstance(state.values.get(v), Term)]
    reached = functions if any(value.free for value in called) else called
    return all(part.op in _STRUCTURE or allowed(part) for part in subterms(function, *reached))


def _is_continuous_part(part: Term) -> bool:
    is_fixed = all(v.data.integer for v in part.free)
    is_power = part.op == "pow" and part.args[1].op == "num"
    is_choice = part.op in ("ite", "given") and all(v.data.integer for v in part.args[0].free)
    return is_fixed or is_power or is_choice or part.op in _CONTINUOUS


def _parameters(function: Term) -> list[Term]:
    return [function.args[0], *_parameters(function.args[1])] if function.op == "lambda" else []


def _as_question(state: State, term: Term) -> tuple[list[Term], Question]:
    """The variables of a quantifier or a property, and what it asks of each value of them."""
    if term.op in QUANTIFIERS:
        variables, body = [term.args[0]], bare(term.args[1])
        while body.op == term.op and body.args[0] not in variables and len(variables) < 3:
            if any(size.free.intersection(variables) for size in body.args[0].data.shape):
                break
            variables, body = [*variables, body.args[0]], bare(body.args[1])
        return variables, lambda s: bool(s(body))
    function = term.args[0]
    parameters = _parameters(function)
    is_borel = _has_form(
        state, function, lambda part: KINDS[part.op].measurable and part.op not in QUANTIFIERS
    )
    if not is_borel or (term.op != "borel" and (len(parameters) != 1 or parameters[0].data.integer)):
        raise Undecided
    if term.op in INEQUALITIES:
        *variables, formula = inequality(term)
        for constant in term.args[1:]:
            state(constant)
        return variables, lambda s: bool(s(formula))

    def value(s: Any, *at: Any) -> Any:
        return at_arguments(s, function, [*at])

    u, is_scalar = parameters[0], function.args[1].op != "array"
    if term.op == "borel" or (term.op == "continuous" and _has_form(state, function, _is_continuous_part)):
        return parameters, lambda s: value(s, *(s.values[v] for v in parameters)) is not None
    if term.op == "differentiable" and is_scalar:
        return parameters, lambda s: gradient(s, function, s.values[u]) is not None
    if term.op == "continuous" and is_scalar and _sizes(state, u) in ([], [1]):
        return parameters, lambda s: is_continuous_at(s, value, s.values[u])
    raise Undecided


def _as_value(term: Term, answer: bool) -> Any:
    return answer if term.op in QUANTIFIERS else fmpq(int(answer))


def _on_a_path(state: Symbolic, term: Term) -> Any:
    """Some values of the variables give the answer that all of them give together."""
    if term.op in ("sup", "inf"):
        raise Unsure
    if term.op in CHANCE:
        return drawn_value(state, state.root, term, _on_a_path)
    return _as_value(term, _at_unknowns(*_as_question(state, term), state))


class Deciding(State):
    """The kernel's state at a point."""

    __slots__ = ("prove",)

    def __init__(
        self, point: Point, inexact: Numbers, meter: Meter | None = None, prove: Prove | None = None
    ) -> None:
        self.prove = prove
        super().__init__(point, inexact, meter)

    def child(self, values: Point, inexact: Numbers | None = None) -> State:
        if inexact is not None:
            return super().child(values, inexact)
        inner = Deciding({}, self.inexact, self.meter, self.prove)
        inner.values, inner.outcomes, inner.calls = values, self.outcomes, self.calls
        return inner

    def decide(self, term: Term) -> Any:
        try:
            if term.op in CHANCE:
                return drawn_value(self, self, term, _on_a_path)
            if term.op in ("sup", "inf"):
                return _Extreme(self, term).value()
            return _as_value(term, self._quantified(term, *_as_question(self, term), term.op == "exists"))
        except TooLarge:
            raise Undecided from None

    def _unusual(self, question: Callable[[Symbolic], bool], usual: bool) -> list[Path]:
        """The paths with another result, but for those that plainly conflict."""
        paths = explore(self, question, _on_a_path)
        return [path for path in paths if path.result is not usual and not plainly_conflicts(path)]

    def _are_impossible(self, paths: Sequence[Path]) -> bool:
        if not paths or all_conflict(paths):
            return True
        left = [path for path in paths if not (self.prove and len(paths) > 1 and all_conflict([path]))]
        return self.prove is not None and len(left) <= MAX_PROOFS and all(map(self.prove, map(denial, left)))

    def always(self, question: Callable[[Symbolic], bool]) -> bool:
        """Whether the answer is seen to be yes, whatever the unknowns are."""
        return self._are_impossible(self._unusual(question, True))

    def tried(self, variables: Sequence[Term]) -> Iterator[State]:
        """At some values of the variables, the simplest first."""
        options = [trials(v.data.integer, _sizes(self, v), self.values) for v in variables]
        width = max(int(400 ** (1 / len(options))), 2) if len(options) > 1 else None
        limit, ranks = self.meter.work + TRIAL_WORK, product(*(range(len(o[:width])) for o in options))
        for choice in sorted(ranks, key=sum):
            if self.meter.work > limit:
                return
            yield self.child(
                self.values | {v: o[n] for v, o, n in zip(variables, options, choice, strict=True)}
            )

    def _quantified(self, term: Term, variables: Sequence[Term], question: Question, settling: bool) -> bool:
        """It is undefined if any instance is."""
        for variable in variables:
            _sizes(self, variable)
        paths = self._unusual(partial(_at_unknowns, variables, question), not settling)
        gaps = [path for path in paths if path.result is not settling]
        is_tried = False
        if not gaps and paths and all_conflict(paths):  # the usual case, and cheaper than the trials
            return not settling
        for state in self.tried(variables) if paths else ():
            with suppress(Unsure):
                is_tried |= question(state) is settling
            if is_tried and not gaps:
                break
        if is_tried and (defined(term) is TRUE or self._are_impossible(gaps)):
            return settling
        if not is_tried and self._are_impossible(paths):
            return not settling
        raise Undecided


class _Extreme:
    """A `sup`, or an `inf` as that of the negative. It is attained at a trial, or approached along a ray."""

    def __init__(self, state: Deciding, term: Term) -> None:
        self.state, self.term, self.sign = state, term, fmpq(1 if term.op == "sup" else -1)
        self.variable, self.shape = term.args[0], _sizes(state, term.args[0])

    def _height(self, state: State, at: Any) -> Any:
        """None where the filter fails."""
        inner, (_, test, body) = state.bound(self.variable, at), self.term.args
        return inner.arithmetic("mul", self.sign, inner(body)) if inner(test) else None

    def _is_bound(self, bound: Any) -> bool:
        """With no bound: whether nothing passes the filter."""

        def question(s: Symbolic) -> bool:
            height = self._height(s, s.path.unknown(self.variable.data.integer, self.shape))
            return height is None or (bound is not None and s.holds("le", height, bound))

        return self.state.always(question)

    def _on_ray(self, state: State, start: Any, sign: int, t: Any) -> Any:
        """The height far out, or else close to the start, as t grows."""
        if start is None:
            return self._height(state, filled(self.shape, repeat(state.arithmetic("mul", fmpq(sign), t))))
        step = state.arithmetic("div", fmpq(sign), t)

        def moved(part: Any) -> Any:
            return [*map(moved, part)] if type(part) is list else state.arithmetic("add", part, step)

        return self._height(state, moved(start))

    def _stays_above(self, start: Any, sign: int, limit: fmpq | None) -> bool:
        """For all large t: above limit − 100/t, or with no limit above t/100 − 100."""

        def question(s: Symbolic) -> bool:
            if s.holds("lt", t := s.path.unknown(self.variable.data.integer, ()), SLACK):
                return True
            top, bottom, base = (t, SLACK, -SLACK) if limit is None else (-SLACK, t, limit)
            least, height = (
                s.arithmetic("add", base, s.arithmetic("div", top, bottom)),
                self._on_ray(s, start, sign, t),
            )
            return height is not None and s.holds("ge", height, least)

        return self.state.always(question)

    def value(self) -> Any:
        state, best = self.state, None
        places = [inner.values[self.variable] for inner in state.tried([self.variable])]
        for place in places:
            height = self._height(state, place)
            if height is not None and (best is None or state.holds("gt", height, best)):
                best = height
        if self._is_bound(best):
            if best is None:
                raise Undefined(self.term)
            return state.arithmetic("mul", self.sign, best)
        for start, sign in product([None, *([] if self.variable.data.integer else places[:8])], (1, -1)):
            with suppress(Unsure):
                if (height := self._on_ray(state, start, sign, FAR)) is None:
                    continue
                if state.holds("gt", height, FAR / SLACK - SLACK) and self._stays_above(start, sign, None):
                    raise Undefined(self.term)
                near = state.function(_FLOOR, [state.arithmetic("mul", height, FAR)]) / FAR
                limit = fmpq(*Fraction(int(near.p), int(near.q)).limit_denominator(200).as_integer_ratio())
                is_higher = best is None or state.holds("gt", limit, best)
                if is_higher and self._is_bound(limit) and self._stays_above(start, sign, limit):
                    return self.sign * limit
        raise Undecided

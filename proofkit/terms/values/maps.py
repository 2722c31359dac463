"""Arrays and functions at a point. An array is a list, and a function's value there is a `lambda`."""

from __future__ import annotations

from functools import cache
from typing import Any

from flint import fmpq

from ..kinds.row import FUNCTION
from ..signatures import Signature, sort
from ..term import BINDERS, ZERO, Term, bare, node, var
from .evaluator import Evaluator, Rule, Unsure

MAX_LENGTH = 2_000  # of an array that is spelt out
MAX_STEPS = 64  # of a recurrence
MAX_BITS = 20_000  # of a value of one

# A point gives this the chances of the outcomes 0, 1, 2 and so on, as a list.
CHANCES = Signature((node("outcomes"),), sort(False)).variable("?chance")


def source(number: int) -> Term:
    """A point may give it a named law. It is then a draw, independent of the outcome and of the others."""
    return var("?source", serial=number)


def is_source(variable: Term) -> bool:
    return variable is source(variable.data.serial)


def sources_of(state: Evaluator, term: Term) -> list[Term]:
    """Those on which its random variables depend."""
    values = (state.values.get(v) for v in term.free if v.type == FUNCTION)
    return sorted({z for value in values if isinstance(value, Term) for z in value.free if is_source(z)})


def _array(state: Evaluator, term: Term) -> list[Any]:
    index, size, body = term.args
    length = state(size)
    if type(length) is not fmpq or length.q != 1 or not 0 <= length <= MAX_LENGTH:
        raise Unsure
    return [state.under(index, fmpq(i), body) for i in range(int(length.p))]


def fits(state: Evaluator, value: Any, shape: tuple[Term, ...]) -> bool:
    """Whether an array has these sizes."""
    if not shape:
        return type(value) is not list
    size = state(shape[0])
    is_long = type(value) is list and type(size) is fmpq and size == len(value)
    return is_long and all(fits(state, row, shape[1:]) for row in value)


def item(array: Any, indices: list[Any]) -> Any:
    """A word asks only for entries that exist, so nothing is said of others."""
    for index in indices:
        if type(index) is not fmpq or index.q != 1 or not 0 <= index < len(array):
            raise Unsure
        array = array[int(index.p)]
    return array


def at_arguments(state: Evaluator, function: Term, arguments: list[Any]) -> Any:
    """The value of a `lambda`, which sees the state's variables."""
    inner = state.child(dict(state.values))
    for argument in arguments:
        if (function := bare(function)).op != "lambda":
            raise Unsure
        variable, function = function.args
        if not fits(state, argument, variable.data.shape):
            raise Unsure
        inner.values[variable] = argument
    return inner(function)


@cache
def is_recurrence(value: Term) -> bool:
    return any(variable.type == FUNCTION for variable in value.free)


@cache
def recurs_after(value: Term) -> fmpq | None:
    """For `k ↦ … if k <= n else …`, the largest n. None unless each call is there, at k or before."""
    place, starts = value.args[0], []

    def is_founded(term: Term, is_guarded: bool) -> bool:
        op, args = term.op, term.args
        if term.op in BINDERS and args[0] is place:
            return False
        if op == "ite" and args[0].op == "le" and args[0].args[0] is place and args[0].args[1].op == "num":
            starts.append(args[0].args[1].data)
            return is_founded(args[1], is_guarded) and is_founded(args[2], True)
        if op == "apply":
            back = args[1].args[1] if args[1].op == "sub" and args[1].args[0] is place else ZERO
            is_earlier = back.op == "num" and back.data.q == 1 and back.data > 0
            return (
                is_guarded
                and (is_earlier or args[1] is place)
                and all(is_founded(arg, True) for arg in args[2:])
            )
        return all(is_founded(arg, is_guarded) for arg in args)

    return max(starts) if place.data.integer and is_founded(value.args[1], False) and starts else None


def is_outcome(state: Evaluator, value: Any) -> bool:
    return type(value) is fmpq and value.q == 1 and 0 <= value < len(state.values.get(CHANCES, ()))


def called(state: Evaluator, function: Term, arguments: list[Any]) -> Any:
    """A function variable at its arguments."""
    value = state.values.get(function)
    if not isinstance(value, Term):
        raise Unsure
    if any(isinstance(state.values.get(z), Term) for z in value.free if is_source(z)):  # it is not drawn
        raise Unsure
    if is_recurrence(value) and not (type(arguments[0]) is fmpq and arguments[0] <= MAX_STEPS):
        raise Unsure
    found = at_arguments(state, value, arguments)
    if is_recurrence(value) and _is_long(found):
        raise Unsure
    return found


def _is_long(value: Any) -> bool:
    if type(value) is list:
        return any(map(_is_long, value))
    return type(value) is fmpq and value.height_bits() > MAX_BITS


def _apply(state: Evaluator, term: Term) -> Any:
    function, *parts = term.args
    parameters, values = Signature.of(function).parameters, [state(part) for part in parts]
    for kind, value in zip(parameters, values, strict=False):
        is_fraction = kind.op == "integers" and type(value) is fmpq and value.q != 1
        if is_fraction or (kind.op == "outcomes" and not is_outcome(state, value)):
            raise Unsure
    return item(state.call(function, values[: len(parameters)]), values[len(parameters) :])


def _decided(state: Evaluator, term: Term) -> Any:
    return state.decide(term)


PROPERTIES = ("borel", "continuous", "differentiable", "convex", "lipschitz", "smooth", "strongly_convex")
VALUES: dict[str, Rule] = {
    "array": _array,
    "apply": _apply,
    **dict.fromkeys((*PROPERTIES, "sup", "inf"), _decided),
}

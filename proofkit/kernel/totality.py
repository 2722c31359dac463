"""Whether the functions of a point, and its probability space, are what their sorts say."""

from __future__ import annotations

from functools import partial
from typing import Any

from flint import fmpq

from ..errors import TooLarge
from ..terms.kinds import KINDS
from ..terms.kinds.row import FUNCTION
from ..terms.signatures import Signature, sizes_of
from ..terms.term import Term, subterms, whole
from ..terms.text import X
from ..terms.values.maps import (
    CHANCES,
    at_arguments,
    fits,
    is_recurrence,
    is_source,
    recurs_after,
    sources_of,
)
from .paths import Symbolic
from .sources import is_law
from .unbounded import Deciding, Undecided

_TOTAL: set[tuple[Any, ...]] = set()


def _is_space(chances: Any) -> bool:
    return type(chances) is list and all(type(p) is fmpq and p > 0 for p in chances) and sum(chances) == 1


def _is_whole(state: Symbolic, value: Any) -> bool:
    if type(value) is list:
        return all(_is_whole(state, part) for part in value)
    return bool(state.bound(X, value)(whole(X)))


def _has_value(variable: Term, outcome: list[fmpq], state: Symbolic) -> bool:
    parameters, result = Signature.of(variable)
    sorts = parameters[: len(parameters) - len(outcome)]
    arguments = [state.path.unknown(s.op == "integers", state.sizes(s.args)) for s in sorts]
    drawn = {z: state.path.unknown(state.values[z].op == "poisson", ()) for z in sources_of(state, variable)}
    value = at_arguments(state.child(state.values | drawn), state.values[variable], [*arguments, *outcome])
    return fits(state, value, result.args) and (result.op != "integers" or _is_whole(state, value))


def _is_sequence(variable: Term) -> bool:
    first = Signature.of(variable).parameters[0] if variable.type == FUNCTION else variable
    return first.op == "integers" and not first.args


def _goes_round(state: Deciding, chain: list[Term]) -> bool:
    """Whether calls that stay at one place lead back into the chain."""
    value = state.values.get(chain[-1])
    parts = subterms(value) if isinstance(value, Term) and value.op == "lambda" else ()
    called = {part.args[0] for part in parts if part.op == "apply" and part.args[1].op == "var"}
    return any(f in chain or _goes_round(state, [*chain, f]) for f in called)


def _is_closed(state: Deciding, variable: Term, value: Term) -> bool:
    """It calls only sequences, and never itself at its own place. So by induction they are all total."""
    if any(KINDS[part.op].opaque and part.op != "apply" for part in subterms(value)):
        return False
    if not is_recurrence(value):
        is_plain = Signature.of(variable).parameters[0].op == "outcomes"
        return all(is_plain and is_source(z) and is_law(state, state.values.get(z)) for z in value.free)
    is_called = (v in state.values and _is_sequence(v) for v in value.free)
    is_founded = _is_sequence(variable) and all(is_called) and recurs_after(value) is not None
    return is_founded and not _goes_round(state, [variable])


def _takes_its_sorts(variable: Term, value: Any) -> bool:
    for sort in Signature.of(variable).parameters:
        if not isinstance(value, Term) or value.op != "lambda":
            return False
        if value.args[0].data.integer != (sort.op == "integers"):
            return False
        value = value.args[1]
    return True


def functions_fit(state: Deciding) -> bool:
    """Raises `Undecided` where a function is not seen to be total."""
    chances = state.values.get(CHANCES)
    functions = {v: value for v, value in state.values.items() if v.type == FUNCTION and v is not CHANCES}
    if chances is not None and not _is_space(chances):
        return False
    for variable, value in functions.items():
        if not (_takes_its_sorts(variable, value) and _is_closed(state, variable, value)):
            return False
        if Signature.of(variable).is_random and chances is None:
            return False
    for variable, value in functions.items():
        sizes = [state(size) for size in sizes_of(variable)]
        if not all(type(n) is fmpq and n.q == 1 and n >= 0 for n in sizes):
            return False
        is_random = Signature.of(variable).is_random
        outcomes = [[fmpq(n)] for n in range(len(chances or ()))] if is_random else [[]]
        laws = [state.values[z].op for z in sources_of(state, variable)]
        if (key := (variable, value, len(outcomes), *laws, *(n.p for n in sizes))) in _TOTAL:
            continue
        try:
            if not all(state.always(partial(_has_value, variable, outcome)) for outcome in outcomes):
                raise Undecided
        except TooLarge:
            raise Undecided from None
        if not is_recurrence(value):
            _TOTAL.add(key)
    return True

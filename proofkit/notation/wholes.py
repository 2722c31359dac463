"""Gives functions, arrays and random terms in normal form the look that their authors gave them."""

from __future__ import annotations

from ..terms.kinds import KINDS
from ..terms.kinds.chance import ON_THE_SPACE
from ..terms.signatures import Signature, opened_function
from ..terms.space import OUTCOME
from ..terms.term import ONE, ZERO, Term, label, node

ENTRIES = ("{0:atom}[{1}]", "{0:atom}[{1}, {2}]")
_LESS_ONE = {(-1, 1, ()), (1, 1, ((0, 1),))}  # an atom less 1, as the data of a `poly`
_AVERAGES = {"expect": "𝔼[…]", "prob": "Pr[…]", "has_mean": "exists(𝔼[…])"}


def _fields(start: int, stop: int) -> str:
    return ", ".join(f"{{{n}}}" for n in range(start, stop))


def _indexed(whole: Term, indices: tuple[Term, ...]) -> Term:
    return label(f"{{0:atom}}[{_fields(1, len(indices) + 1)}]", whole, *indices) if indices else whole


def _split(entry: Term) -> tuple[Term, tuple[Term, ...]] | None:
    """The whole of which this is an entry, and its indices."""
    match entry.op, entry.args:
        case "read", (array, *indices):
            return array, tuple(indices)
        case "apply", (function, *rest):
            parameters = Signature.of(function).parameters
            shown = [arg for arg, sort in zip(rest, parameters, strict=False) if sort.op != "outcomes"]
            call = label(f"{{0:atom}}({_fields(1, len(shown) + 1)})", function, *shown) if shown else function
            return call, tuple(rest[len(parameters) :])
        case "grad", (function, point, *indices):
            return label("∇{0:atom}({1})", function, point), tuple(indices)
        case "inverse", (matrix, *indices):
            return label("{0:atom}⁻¹", matrix), tuple(indices)
    return None


def _gathered(array: Term) -> Term | None:
    """The array by its name, if it only lists the entries of one."""
    indices: tuple[Term, ...] = ()
    while array.op == "array":
        indices, array = (*indices, array.args[0]), array.args[2]
    if not indices or (found := _split(array)) is None or found[1][-len(indices) :] != indices:
        return None
    whole = _indexed(found[0], found[1][: -len(indices)])
    return whole if whole.free.isdisjoint(indices) else None


def _by_name(argument: Term) -> Term:
    return argument if (whole := _gathered(argument)) is None else whole


def _named_function(function: Term) -> Term | None:
    """The variable, if the function only applies it."""
    *bound, value = opened_function(function)
    call = compact(value) if value.op in ("array", "apply") else None
    if call is None or call.op != "shown" or not call.data.startswith("{0:atom}("):
        return None
    return call.args[1] if [*map(_by_name, call.args[2:])] == bound else None


def compact(term: Term) -> Term | None:
    """What is printed in place of this term, if anything."""
    op, args = term.op, term.args
    if op in ("apply", "grad", "inverse") and (found := _split(term)) is not None:
        return _indexed(*found)
    if op == "lambda" and args[0] is OUTCOME:
        return label("{0}", args[1])
    if op in ("array", "lambda"):
        return _gathered(term) if op == "array" else _named_function(term)
    if op in ("eq", "ne") and args[1] is ZERO and args[0].op == "poly" and set(args[0].data) == _LESS_ONE:
        stated = node("eq", test := args[0].args[0], ONE)
        if test.op == "almost" or is_property(test):
            return stated if op == "eq" else node("not", stated)
    if op == "almost" and args[1].op == "space":
        return node("indicator", node("eq", term, ONE))
    if op == "eq" and args[1] is ONE and args[0].op == "almost" and args[0].args[1].op == "space":
        return label("{0} almost surely", args[0].args[2])
    if op == "eq" and args[1] is ONE and is_property(args[0]):
        return label(KINDS[args[0].op].notation or "", *args[0].args)
    if op == "generated":
        values = [function.args[1] for function in args]
        is_variable = (
            len(args) == 1
            and values[0].op == "apply"
            and Signature.of(values[0].args[0]).result.op == "events"
        )
        return label("{0}" if is_variable else f"σ({_fields(0, len(args))})", *values)
    if op in _AVERAGES and args[1].op in ON_THE_SPACE:
        return label(
            _AVERAGES[op].replace("…", "{0} | {1}" if args[1].args else "{0}"), args[2], *args[1].args[:1]
        )
    return None


def is_property(term: Term) -> bool:
    """Whether it is 1 or 0, and its notation says what it means for it to be 1."""
    kind = KINDS[term.op]
    return kind.opaque and not kind.binds and kind.whole == "always" and kind.notation is not None

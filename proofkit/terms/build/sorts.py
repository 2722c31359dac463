"""The sorts of value that an expression can be read as, asking for one of them, and naming one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...errors import InputError
from ..term import INFINITY, MINUS_INFINITY, ZERO, Term, bare, is_formula, label, shown, substitute, subterms
from .arrays import Array, look
from .domains import IndexSet


def describe(value: object) -> str:
    if value is INFINITY or value is MINUS_INFINITY:
        return f"{value.type}, which can only be the end of a range"
    if isinstance(value, Term):
        return "a formula" if is_formula(value) else "a number"
    if isinstance(value, Array):
        return "a vector" if len(value.shape) == 1 else "a matrix"
    kinds: dict[type, str] = {
        IndexSet: "an index set",
        str: "text",
        type(None): "None",
    }
    name = type(value).__name__
    others = {
        "BuiltIn": "a function",
        "Map": "a function",
        "Unsorted": "a function",
        "Optimisers": "a set of optimisers; ask `u in argmin(...)`",
        "Series": "a series; call `.removeO()` on it",
    }
    return kinds.get(type(value), others.get(name, f"a {name}"))


def number(value: object) -> Term:
    if not isinstance(value, Term) or is_formula(value) or value is INFINITY or value is MINUS_INFINITY:
        raise InputError(f"expected a number, found {describe(value)}")
    return value


def end(value: Any) -> Term:
    """A number, or either infinity."""
    return value if value is INFINITY or value is MINUS_INFINITY else number(value)


def formula(value: object) -> Term:
    if not isinstance(value, Term) or not is_formula(value):
        raise InputError(f"expected a formula such as `a <= b`, found {describe(value)}")
    return value


def quantity(value: object) -> Term | Array:
    if isinstance(value, list):
        return Array.listing([quantity(item) for item in value])
    return value if isinstance(value, Array) else number(value)


def vector(value: object) -> Array:
    found = quantity(value)
    if not isinstance(found, Array) or len(found.as_vector().shape) != 1:
        raise InputError(f"expected a vector, found {describe(found)}")
    return found.as_vector()


def constant(value: object) -> int | None:
    """The value of a whole constant such as 3 or -(1 + 1)."""
    if not isinstance(value, Term):
        return None
    term = bare(value)
    if term.op == "num":
        return int(term.data.p) if term.data.q == 1 else None
    parts = [constant(a) for a in term.args] if term.op in ("neg", "add", "sub", "mul") else [None]
    a, b = parts[0], parts[-1]
    if a is None or b is None:
        return None
    return {"neg": -a, "add": a + b, "sub": a - b, "mul": a * b}[term.op]


def check_size(size: Term) -> Term:
    """A size has to be a whole number wherever its variables are."""
    for part in subterms(size):
        if not (
            part.op in ("add", "sub", "mul", "neg")
            or (part.op == "num" and part.data.q == 1)
            or (part.op == "var" and part.data.integer and not part.data.shape and not part.data.serial)
        ):
            raise InputError("a size must be built from integer variables and whole numbers with +, - and *")
    return size


def array_size(value: Any) -> Term:
    """The array is made on the spot, so its size may be a bound whole number too."""
    size = bare(number(value))
    local = (v for v in size.free if v.data.serial > 0 and v.data.integer and not v.data.shape)
    check_size(substitute(size, dict.fromkeys(local, ZERO)))
    return size


def named(name: str, value: Any, arguments: Sequence[Any], origin: str = "") -> Any:
    """The value, printed as `name(arguments)`. The origin tells two functions of one name apart."""
    if not all(isinstance(part, Term | Array | IndexSet) for part in [value, *arguments]):
        return value
    template = name.replace("{", "{{").replace("}", "}}")
    if arguments:
        template += "(" + ", ".join(f"{{{n}}}" for n in range(len(arguments))) + ")"
    tag = origin.encode().hex() + ":" if arguments else ""
    template += f"{{{len(arguments)}:{tag}where}}"
    parts = [*map(look, arguments), look(value)]
    if isinstance(value, Term):
        return shown(template, value, *parts)
    return replace(value, **{"display" if isinstance(value, Array) else "name": label(template, *parts)})

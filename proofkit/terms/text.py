"""Parses formulas and sorts from text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from ..errors import InputError
from .build.sorts import check_size, number
from .build.variables import value_of
from .reader import Reader
from .signatures import Signature
from .spelling import is_name, syntax
from .term import Term, node, substitute, var

MAX_DEPTH = 200  # Python can print and pickle a term as deep as this

# Other spellings of what is built in. A declared name hides these too.
ALIASES = {
    "π": "pi",
    "Γ": "gamma",
    "ln": "log",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "ceiling": "ceil",
    "Abs": "abs",
    "Max": "max",
    "Min": "min",
    "ReLU": "relu",
}
# Names that are never taken for a variable unless they are declared.
DOUBTFUL = {
    "e": "for Euler's number write `E` or `exp(...)`",
    **dict.fromkeys(("Pi", "PI", "pi", "π"), "for the number π write `pi`"),
    **dict.fromkeys(
        ("inf", "infinity", "Infinity"), "infinity is written `oo`, and is only the end of a range"
    ),
    **dict.fromkeys(("true", "false"), "the truth values are `True` and `False`"),
}
_KINDS = dict.fromkeys(("real", "reals", "r"), "reals") | dict.fromkeys(
    ("int", "integer", "integers", "z"), "integers"
)


def look_alike(name: str) -> str:
    """What names such as `ϵ` and `ε` have in common."""
    return unicodedata.normalize("NFKC", name)


class _TextReader(Reader):
    def lookup(self, name: str) -> Any:
        try:
            return super().lookup(ALIASES.get(name, name))
        except InputError as error:
            twins = (
                f"`{other}` is another name" for other in self.names if look_alike(other) == look_alike(name)
            )
            advice = next(twins, DOUBTFUL.get(look_alike(name)))
            raise InputError(f"{error.message}; {advice}" if advice else error.message) from None


def _depth(term: Term) -> int:
    depth, level = 0, {term}
    while level and depth <= MAX_DEPTH:
        depth, level = depth + 1, {arg for part in level for arg in part.args}
    return depth


def parse(text: str, variables: Mapping[str, Term]) -> Any:
    tree, source = syntax(text)
    names = {name: value_of(v) for name, v in variables.items()}
    with suppress(RecursionError):
        value = _TextReader(source, names).read(tree)
        if not isinstance(value, Term) or _depth(value) <= MAX_DEPTH:
            return value
    raise InputError(f"the formula has more than {MAX_DEPTH} levels; each `+` in a row is one")


class WrittenSort(NamedTuple):
    """Each part is a kind of sort, with the text of its sizes. All but the last are parameters."""

    parts: list[tuple[str, list[str]]]

    @property
    def sizes(self) -> list[str]:
        return [size for _, sizes in self.parts for size in sizes]

    def variable(self, name: str, scalars: Mapping[str, Term]) -> Term:
        *parameters, result = (
            node(kind, *(check_size(number(parse(size, scalars))) for size in sizes))
            for kind, sizes in self.parts
        )
        if parameters:
            return Signature(tuple(parameters), result).variable(name)
        return var(name, result.op == "integers", result.args)


def _read_part(text: str, kinds: Mapping[str, str]) -> tuple[str, list[str]] | None:
    match = re.fullmatch(r"(\w+)((?:\s*\[[^\[\]]+\])*)", text.strip())
    if not match or (kind := kinds.get(look_alike(match[1]).lower())) is None:
        return None
    return kind, [size for sizes in re.findall(r"\[([^\]]+)\]", match[2]) for size in sizes.split(",")]


def read_sort(name: str, sort: object) -> WrittenSort:
    text = sort.strip().replace("→", "->") if isinstance(sort, str) else ""
    parameters, arrow, result = text.rpartition("->")
    listed = re.split(r",(?![^\[]*\])", re.sub(r"^\((.*)\)$", r"\1", parameters.strip())) if arrow else []
    parts = [_read_part(part, _KINDS) for part in listed]
    if random := re.fullmatch(r"\s*random\s*(?:\(\s*(\d{1,3})\s*\)|\s)(.*)", result):
        parts += [("outcomes", [random[1]] if random[1] else []), _read_part(random[2], _KINDS)]
    elif sigma := _read_part(result, {"sigma": "events"}):
        parts += [("outcomes", ["0"]), sigma]
    else:
        parts.append(_read_part(result, _KINDS))
    if len(parts) > len(listed) + 1 and any(part != ("integers", []) for part in parts[:-2]):
        raise InputError(f"`{name}` is random, so its arguments have to be whole numbers")
    if None in parts:
        natural = f"; for a natural number use int, and assume `{name} >= 0`"
        raise InputError(
            f"`{name}` has the sort `{sort}`; expected real, int, an array such as real[m], "
            "a function such as real[d] -> real, random real, or sigma"
            + (natural if re.match(r"(n\b|nat)", look_alike(text).lower()) else "")
        )
    return WrittenSort([part for part in parts if part])


def declare(sorts: Mapping[str, str]) -> dict[str, Term]:
    """Variables from sorts such as `int`, `real[m][d]`, `real[d] -> real` and `random real`."""
    found = {}
    spellings: dict[str, str] = {}
    for name, sort in sorts.items():
        if not is_name(name):
            raise InputError(f"`{name}` is not a valid name for a variable")
        if (other := spellings.setdefault(look_alike(name), name)) != name:
            raise InputError(f"`{name}` and `{other}` are the same name to Python; rename one")
        found[unicodedata.normalize("NFC", name)] = read_sort(name, sort).parts
    scalars = {
        n: var(n, parts[0][0] == "integers")
        for n, parts in found.items()
        if len(parts) == 1 and not parts[0][1]
    }

    return {name: WrittenSort(parts).variable(name, scalars) for name, parts in found.items()}


# The variables of the formulas in the table of functions.
X, Y, Z, N = var("x"), var("y"), var("z"), var("n", integer=True)


@cache
def template(text: str) -> Term:
    parsed: Term = parse(text, {"x": X, "y": Y, "z": Z, "n": N})
    return parsed


@cache
def fill(text: str, *args: Term) -> Term:
    """A formula of the table at the given x, y and z."""
    return substitute(template(text), dict(zip((X, Y, Z), args, strict=False)))

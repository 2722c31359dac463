"""Parses formulas and sorts from text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from ..errors import InputError
from .build.arrays import Array
from .build.sorts import check_size, number
from .reader import Reader
from .spelling import is_name, syntax
from .term import Term, substitute, var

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
    **dict.fromkeys(("inf", "oo", "infinity", "Infinity"), "there is no infinity"),
    **dict.fromkeys(("true", "false"), "the truth values are `True` and `False`"),
}
_WHOLE = dict.fromkeys(("real", "reals", "r"), False) | dict.fromkeys(
    ("int", "integer", "integers", "z"), True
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
    names = {name: Array.of(v) if v.op == "var" and v.data.shape else v for name, v in variables.items()}
    with suppress(RecursionError):
        value = _TextReader(source, names).read(tree)
        if not isinstance(value, Term) or _depth(value) <= MAX_DEPTH:
            return value
    raise InputError(f"the formula has more than {MAX_DEPTH} levels; each `+` in a row is one")


def read_sort(name: str, sort: object) -> tuple[bool, list[str]]:
    """Whether the sort is whole, and the text of each of its sizes."""
    match = re.fullmatch(r"(\w+)((?:\s*\[[^\[\]]+\])*)", sort.strip()) if isinstance(sort, str) else None
    kind = look_alike(match[1]).lower() if match else ""
    if not match or kind not in _WHOLE:
        natural = f"; for a natural number use int, and assume `{name} >= 0`"
        raise InputError(
            f"`{name}` has the sort `{sort}`; expected real, int or an array such as real[m]"
            + (natural if kind == "n" or kind.startswith("nat") else "")
        )
    return _WHOLE[kind], [
        size for sizes in re.findall(r"\[([^\]]+)\]", match[2]) for size in sizes.split(",")
    ]


def declare(sorts: Mapping[str, str]) -> dict[str, Term]:
    """Variables from sorts such as `real`, `int` and `real[m][d]`."""
    found = {}
    spellings: dict[str, str] = {}
    for name, sort in sorts.items():
        if not is_name(name):
            raise InputError(f"`{name}` is not a valid name for a variable")
        if (other := spellings.setdefault(look_alike(name), name)) != name:
            raise InputError(f"`{name}` and `{other}` are the same name to Python; rename one")
        found[unicodedata.normalize("NFC", name)] = read_sort(name, sort)
    scalars = {name: var(name, integer) for name, (integer, sizes) in found.items() if not sizes}
    return {
        name: var(name, integer, tuple(check_size(number(parse(size, scalars))) for size in sizes))
        for name, (integer, sizes) in found.items()
    }


# The variables of the formulas in the table of functions.
X, Y, Z, N = var("x"), var("y"), var("z"), var("n", integer=True)


@cache
def template(text: str) -> Term:
    parsed: Term = parse(text, {"x": X, "y": Y, "z": Z, "n": N})
    return parsed


def fill(text: str, *args: Term) -> Term:
    """A formula of the table at the given x, y and z."""
    return substitute(template(text), dict(zip((X, Y, Z), args, strict=False)))

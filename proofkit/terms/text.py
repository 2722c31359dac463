"""Parses formulas and sorts from text."""

from __future__ import annotations

import ast
import re
import unicodedata
import warnings
from collections.abc import Mapping
from functools import cache
from typing import Any

from ..errors import InputError
from .kinds import number
from .reader import Reader
from .term import Term, substitute, subterms, var
from .values import Array

MAX_LENGTH = 100_000


def syntax(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula is longer than {MAX_LENGTH} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text, mode="eval").body
    except SyntaxError as error:
        hint = ""
        if re.search(r"(?<![<>=!])=(?!=)", text):
            hint = "; equality is written `==`"
        elif re.search(r"(?<![\w.])[\d.]+ *(?!(e[-+]?\d|(and|or|if|else|for|in)\b))[^\W\d]", text):
            hint = "; a product needs its `*`, as in `2*x`"
        raise InputError(
            f"syntax error at column {error.offset} of `{text[:80]}`: {error.msg}{hint}"
        ) from None
    except (RecursionError, MemoryError, ValueError):
        raise InputError(f"`{text[:40]}` is nested too deeply or is not text") from None


def parse(text: str, variables: Mapping[str, Term]) -> Any:
    text = text.strip()
    names = {name: Array.of(v) if v.op == "var" and v.data.shape else v for name, v in variables.items()}
    return Reader(text, names).read(syntax(text))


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


def declare(sorts: Mapping[str, str]) -> dict[str, Term]:
    """Variables from sorts such as `real`, `int` and `real[m][d]`."""
    found = {}
    for name, sort in sorts.items():
        if not name.isidentifier():
            raise InputError(f"`{name}` is not a valid name for a variable")
        if (read_as := unicodedata.normalize("NFKC", name)) != name and read_as in sorts:
            raise InputError(f"`{name}` and `{read_as}` are the same name to Python; rename one")
        match = re.fullmatch(r"(real|int)((?:\[[^\[\]]+\])*)", str(sort).replace(" ", ""))
        if not match:
            raise InputError(
                f"`{name}` has the sort `{sort}`; expected real, int or an array such as real[m]"
            )
        found[name] = match[1] == "int", re.findall(r"\[([^\]]+)\]", match[2])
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

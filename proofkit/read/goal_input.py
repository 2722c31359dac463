"""Reads self-contained goals from text, sympy or a JSON object."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from ..errors import InputError, SizeMismatch
from ..notation.printer import show
from ..terms.build.calculus import BINDING
from ..terms.build.chance import almost_surely
from ..terms.build.sorts import formula
from ..terms.build.words import CONSTANTS, DOMAINS
from ..terms.spelling import syntax
from ..terms.term import Term, variables
from ..terms.text import ALIASES, DOUBTFUL, declare, look_alike, parse, read_sort


@dataclass(frozen=True)
class Goal:
    variables: tuple[Term, ...]
    hypotheses: tuple[Term, ...]
    claim: Term


_ENTRY = "entry"
# Keys that mean `assume`. Were one ignored, the claim would be settled without its hypotheses.
_LIKE_ASSUME = re.compile(
    r"as+um|hypoth|premis|precond|suppos|(hyps?|givens?|if|when|where|requires?|suchthat)$"
)
_SPELT_OUT = "assume assumptions hypotheses premises conditions constraints antecedents".split()


def _formula(text: str, declared: Mapping[str, Term]) -> Term:
    try:
        return almost_surely(formula(parse(text, declared)))
    except SizeMismatch as error:
        raise error.worded(show) from None


def _looks_indexed(name: str, indices: frozenset[str]) -> bool:
    """Whether it is written as `a_i`, `aᵢ` or `w_ij`, inside a sum over i."""
    plain = look_alike(name)
    lowered = look_alike(name[-1]) if plain[-1] != name[-1] and len(name) > 1 else ""
    subscript = plain.rpartition("_")[2] if "_" in plain else lowered
    return subscript in indices or (bool(subscript) and set(subscript) <= indices)


def _free_names(tree: ast.AST, bound: frozenset[str] = frozenset()) -> Iterator[tuple[str, str | None]]:
    """Each free name, with the sort that its use calls for, if that is not `real`."""
    if isinstance(tree, ast.GeneratorExp | ast.ListComp | ast.SetComp):
        for loop in tree.generators:
            yield from ((name, sort or "int") for name, sort in _free_names(loop.iter, bound))
            bound |= {n.id for n in ast.walk(loop.target) if isinstance(n, ast.Name)}
            yield from (pair for test in loop.ifs for pair in _free_names(test, bound))
        yield from _free_names(tree.elt, bound)
    elif isinstance(tree, ast.Subscript):
        yield from ((name, sort or "real[n]") for name, sort in _free_names(tree.value, bound))
        yield from ((name, sort or "int") for name, sort in _free_names(tree.slice, bound))
    elif (
        isinstance(tree, ast.Call)
        and getattr(tree.func, "id", "") in BINDING
        and len(tree.args) > 2
        and isinstance(tree.args[1], ast.Name)
    ):
        yield from _free_names(tree.args[0], bound | {tree.args[1].id})
        yield from (pair for limit in tree.args[2:] for pair in _free_names(limit, bound))
    elif isinstance(tree, ast.Call):
        takes_vectors = isinstance(tree.func, ast.Name) and tree.func.id in ("dot", "norm")
        for arg in tree.args:
            wanted = "real[n]" if takes_vectors and isinstance(arg, ast.Name) else None
            yield from ((name, sort or wanted) for name, sort in _free_names(arg, bound))
    elif isinstance(tree, ast.Name):
        if tree.id not in bound and ALIASES.get(tree.id, tree.id) not in {*CONSTANTS, *DOMAINS}:
            yield tree.id, _ENTRY if _looks_indexed(tree.id, bound) else None
    else:
        yield from (pair for child in ast.iter_child_nodes(tree) for pair in _free_names(child, bound))


def _uses(parts: Sequence[Any]) -> list[tuple[str, str | None]]:
    try:
        return [use for part in parts if isinstance(part, str) for use in _free_names(syntax(part)[0])]
    except RecursionError:
        raise InputError("the formula is nested too deeply") from None


def _require_plain_real(name: str, wanted: str | None) -> None:
    def declaration(sort: str) -> str:
        return f"--var '{name}:{sort}' or vars={{'{name}': '{sort}'}}"

    advice = "an entry of an array is written `a[i]`" if wanted == _ENTRY else DOUBTFUL.get(look_alike(name))
    if wanted not in (None, _ENTRY):
        raise InputError(f"`{name}` needs a sort, as in {declaration(str(wanted))}")
    if advice:
        raise InputError(f"`{name}` is ambiguous: {advice}. For a variable, use {declaration('real')}")


def typed_goal(claim: Any, assumptions: Sequence[Any], sorts: Mapping[str, str]) -> Goal:
    """A goal from text or sympy expressions. A name with no sort is real, unless it is an array's size."""
    parts, sorts = [*assumptions, claim], dict(sorts)
    converted: dict[int, Term] = {}
    implicit: list[Term] = []
    if not all(isinstance(part, str) for part in parts):
        converted, implicit = _from_sympy(parts)
    known = {v.data.name: v for v in variables(*converted.values())}
    whole = [name for name, v in known.items() if v.data.integer and not v.data.shape]
    sizes = [size for name, sort in sorts.items() for size in read_sort(name, sort).sizes]
    whole += [name for name, _ in _uses(sizes)]
    sorts = dict.fromkeys(whole, "int") | sorts
    given = declare(sorts).keys() | known.keys()
    uses = [(name, sort) for name, sort in _uses(parts) if name not in given]
    for name, sort in uses:
        _require_plain_real(name, sort)
    declared = declare(sorts | {name: "real" for name, _ in uses})
    if clash := [name for name, v in known.items() if declared.setdefault(name, v) is not v]:
        raise InputError(f"the name `{clash[0]}` is used with two different sorts")
    terms = [converted[n] if n in converted else _formula(part, declared) for n, part in enumerate(parts)]
    return Goal(variables(*declared.values()), (*implicit, *terms[:-1]), terms[-1])


def _from_sympy(parts: Sequence[Any]) -> tuple[dict[int, Term], list[Term]]:
    import sympy as sp

    from .bridge import Bridge

    if any(isinstance(part, bool | sp.logic.boolalg.BooleanAtom) for part in parts):
        raise InputError(
            "Python or sympy has already turned a formula into True or False; "
            "pass it as text, or build it with sp.Eq(a, b, evaluate=False)"
        )
    bridge = Bridge()
    for part in parts:
        bridge.declare(part)
    converted = {n: formula(bridge.term(part)) for n, part in enumerate(parts) if not isinstance(part, str)}
    return converted, [sign for v in variables(*converted.values()) for sign in bridge.signs(v)]


def _resembles_assume(key: str) -> bool:
    letters = re.sub(r"[\W\d_]", "", key.casefold())
    return key != "assume" and bool(
        _LIKE_ASSUME.match(letters) or get_close_matches(letters, _SPELT_OUT, 1, 0.8)
    )


def recorded_goal(record: Any) -> Goal:
    """A goal from one line of a goal file."""
    if not isinstance(record, dict) or not isinstance(record.get("claim"), str):
        raise InputError("a goal is a JSON object with the text of its `claim`")
    for key in filter(_resembles_assume, record):
        raise InputError(f"the key `{key}` would be ignored; hypotheses go under `assume`")
    present = {key: value for key, value in record.items() if value is not None}
    sorts, assumptions = present.get("vars", {}), present.get("assume", [])
    if not isinstance(sorts, dict):
        raise InputError('`vars` must be an object such as {"x": "real"}')
    if not isinstance(assumptions, list) or not all(isinstance(text, str) for text in assumptions):
        raise InputError("`assume` must be a list of formulas, each as text")
    declared = declare(sorts)
    hypotheses = tuple(_formula(text, declared) for text in assumptions)
    return Goal(variables(*declared.values()), hypotheses, _formula(record["claim"], declared))

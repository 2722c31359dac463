"""Reads self-contained goals from files, text or sympy."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..terms.kinds import formula
from ..terms.reader import CONSTANTS
from ..terms.term import Term, variables
from ..terms.text import declare, parse, syntax


@dataclass(frozen=True)
class Goal:
    variables: tuple[Term, ...]
    hypotheses: tuple[Term, ...]
    claim: Term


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
    elif isinstance(tree, ast.Call):
        takes_vectors = isinstance(tree.func, ast.Name) and tree.func.id in ("dot", "norm")
        for arg in tree.args:
            wanted = "real[n]" if takes_vectors and isinstance(arg, ast.Name) else None
            yield from ((name, sort or wanted) for name, sort in _free_names(arg, bound))
    elif isinstance(tree, ast.Name):
        if tree.id not in bound and tree.id not in CONSTANTS:
            yield tree.id, None
    else:
        yield from (pair for child in ast.iter_child_nodes(tree) for pair in _free_names(child, bound))


def typed_goal(claim: Any, assumptions: Sequence[Any], sorts: Mapping[str, str]) -> Goal:
    """A goal from text or sympy expressions. A name with no sort is real, unless it is an array's size."""
    parts, sorts = [*assumptions, claim], dict(sorts)
    converted: dict[int, Term] = {}
    implicit: list[Term] = []
    if not all(isinstance(part, str) for part in parts):
        converted, implicit = _from_sympy(parts)
    known = {v.data.name: v for v in variables(*converted.values())}
    whole = [name for name, v in known.items() if v.data.integer and not v.data.shape]
    whole += [
        name for sort in sorts.values() for name in re.findall(r"[^\W\d]\w*", str(sort).partition("[")[2])
    ]
    declared = declare(dict.fromkeys(whole, "int") | sorts)
    if clash := [name for name, v in known.items() if declared.setdefault(name, v) is not v]:
        raise InputError(f"the name `{clash[0]}` is used with two different sorts")
    try:
        uses = [use for part in parts if isinstance(part, str) for use in _free_names(syntax(part.strip()))]
    except RecursionError:
        raise InputError("the formula is nested too deeply") from None
    for name, sort in uses:
        if sort and name not in declared:
            raise InputError(
                f"`{name}` needs a sort, as in --var '{name}:{sort}' or vars={{'{name}': '{sort}'}}"
            )
    declared |= declare({name: "real" for name, _ in uses if name not in declared})
    terms = [
        converted[n] if n in converted else formula(parse(part, declared)) for n, part in enumerate(parts)
    ]
    return Goal(variables(*declared.values()), (*implicit, *terms[:-1]), terms[-1])


def _from_sympy(parts: Sequence[Any]) -> tuple[dict[int, Term], list[Term]]:
    import sympy as sp

    from ..terms.bridge import Bridge

    if any(isinstance(part, bool | sp.logic.boolalg.BooleanAtom) for part in parts):
        raise InputError(
            "Python or sympy has already turned a formula into True or False; "
            "pass it as text, or build it with sp.Eq(a, b, evaluate=False)"
        )
    bridge = Bridge()
    converted = {n: formula(bridge.term(part)) for n, part in enumerate(parts) if not isinstance(part, str)}
    return converted, [sign for v in variables(*converted.values()) for sign in bridge.signs(v)]


def recorded_goal(record: Any) -> Goal:
    """A goal from one line of a goal file."""
    if not isinstance(record, dict) or not isinstance(record.get("claim"), str):
        raise InputError("a goal is a JSON object with the text of its `claim`")
    sorts, assumptions = record.get("vars", {}), record.get("assume", [])
    if not isinstance(sorts, dict):
        raise InputError('`vars` must be an object such as {"x": "real"}')
    if not isinstance(assumptions, list) or not all(isinstance(text, str) for text in assumptions):
        raise InputError("`assume` must be a list of formulas, each as text")
    declared = declare(sorts)
    hypotheses = tuple(formula(parse(text, declared)) for text in assumptions)
    return Goal(variables(*declared.values()), hypotheses, formula(parse(record["claim"], declared)))


def read_goals(path: Path) -> Iterator[tuple[Any, Goal | InputError]]:
    """Each goal's id, with the goal or what is wrong with it."""
    if path.suffix == ".py" or path.is_dir():
        raise InputError("a goal file is JSON Lines; for proof scripts use `proofkit check`", str(path))
    try:
        data = path.read_bytes()
        text = data.decode(json.detect_encoding(data))
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}", str(path)) from None
    if not text.strip():
        raise InputError("there are no goals in this file", str(path))
    for number, line in enumerate(text.split("\n"), start=1):
        identity = f"line {number}"
        try:
            if line.strip():
                record = json.loads(line)
                identity = record.get("id", identity) if isinstance(record, dict) else identity
                yield identity, recorded_goal(record)
        except InputError as error:
            yield identity, InputError(error.message, str(path), number)
        except (ValueError, RecursionError) as error:
            yield identity, InputError(f"not valid JSON: {getattr(error, 'msg', error)}", str(path), number)

"""Python's rules for which names a function has, and for which argument goes to which."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ...errors import InputError

_COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)


def _assigned(tree: ast.AST) -> Iterator[str]:
    for part in ast.iter_child_nodes(tree):
        if isinstance(part, ast.Name) and not isinstance(part.ctx, ast.Load):
            yield part.id
        elif isinstance(part, ast.FunctionDef | ast.ClassDef):
            yield part.name
        elif isinstance(part, ast.alias):
            yield part.asname or part.name.partition(".")[0]
        elif not isinstance(part, (ast.Lambda, *_COMPREHENSIONS)):
            yield from _assigned(part)


@lru_cache(maxsize=1024)
def own_names(function: ast.FunctionDef | ast.Lambda) -> tuple[str, ...]:
    """Its parameters, and each name that it assigns anywhere."""
    parameters = [a.arg for a in function.args.posonlyargs + function.args.args]
    return tuple(dict.fromkeys([*parameters, *_assigned(function)]))


def by_parameter(signature: ast.arguments, args: list[Any], keywords: dict[str, Any]) -> dict[str, Any]:
    """The arguments, in the order of the parameters."""
    names = [a.arg for a in signature.posonlyargs + signature.args]
    if signature.vararg or signature.kwarg or signature.kwonlyargs or signature.defaults:
        raise InputError("a helper or definition takes plain parameters only, with no defaults")
    if len(args) > len(names) or sorted(names[len(args) :]) != sorted(keywords):
        raise InputError(f"expected the arguments ({', '.join(names)})")
    return dict(zip(names, [*args, *(keywords[name] for name in names[len(args) :])], strict=True))

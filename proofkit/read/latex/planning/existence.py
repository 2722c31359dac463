"""States that an expectation exists without also stating that its term is defined."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping, Sequence
from copy import deepcopy

from .statements import Definition

_TOTAL = frozenset(
    "Cov E Pr Var abs all any atan ceil cos cosh det diag dot erf exp eye floor frobenius generated hadamard "
    "iff implies norm ones opnorm outer prod range relu sign sin sinh sum tanh trace zeros".split()
)
_DOMAINS = {"log": "{} > 0", "sqrt": "{} >= 0", "inv": "det({}) != 0", "grad": "differentiable({})"}


class _NoCondition(Exception):
    """None is known under which the term is defined."""


class _Substitution(ast.NodeTransformer):
    def __init__(self, values: Mapping[str, ast.expr]) -> None:
        self.values = values

    def visit_Name(self, name: ast.Name) -> ast.expr:
        return deepcopy(self.values.get(name.id, name))


class Existence:
    def __init__(self, sorts: Mapping[str, str], definitions: Mapping[str, Definition]) -> None:
        self.sorts, self.definitions = sorts, definitions

    def hypothesis(self, text: str) -> str | None:
        """For `integrable(t)`, perhaps under an `all`: the same wherever t is defined."""
        tree = ast.parse(text, mode="eval").body
        assert isinstance(tree, ast.Call)
        inner = tree.args[0]
        loops, claim = (inner.generators, inner.elt) if isinstance(inner, ast.GeneratorExp) else ([], tree)
        assert isinstance(claim, ast.Call)
        try:
            conditions = dict.fromkeys(self._conditions(claim.args[0], loops))
        except _NoCondition:
            return None
        if not conditions:
            return text
        premise = " and ".join(f"Pr({c}) == 1" if self._is_random(c) else c for c in conditions)
        return _for_all(f"implies({premise}, {ast.unparse(claim)})", loops)

    def _is_random(self, text: str) -> bool:
        names = set(re.findall(r"\w+", text))
        bodies = (self.definitions[name].body.text for name in names & self.definitions.keys())
        return any("random" in self.sorts.get(name, "") for name in names) or any(
            map(self._is_random, bodies)
        )

    def _conditions(self, tree: ast.AST, loops: Sequence[ast.comprehension]) -> list[str]:
        """They are enough for it to be defined, and each is defined if those before it hold."""
        if isinstance(tree, ast.GeneratorExp):
            parts = [tree.elt, *(part for loop in tree.generators for part in (loop.iter, *loop.ifs))]
            inner = (c for part in parts for c in self._conditions(part, [*loops, *tree.generators]))
            return [_for_all(condition, tree.generators) for condition in inner]
        head = tree.func if isinstance(tree, ast.Call) else tree
        args = tree.args if isinstance(tree, ast.Call) else []
        if isinstance(head, ast.Name) and head.id in self.definitions:
            found = self.definitions[head.id]
            values = _Substitution(dict(zip(found.parameters, args, strict=True)))
            body = values.visit(ast.parse(found.body.text, mode="eval").body)
            return [c for part in (*args, body) for c in self._conditions(part, loops)]
        inside = [c for child in ast.iter_child_nodes(tree) for c in self._conditions(child, loops)]
        return inside + self._own(tree, loops)

    def _own(self, tree: ast.AST, loops: Sequence[ast.comprehension]) -> list[str]:
        match tree:
            case ast.BinOp(op=ast.Div(), right=right):
                return [] if isinstance(right, ast.Constant) and right.value else [f"{_operand(right)} != 0"]
            case ast.BinOp(left=left, op=ast.Pow(), right=right):
                is_whole = isinstance(right, ast.Constant) and isinstance(right.value, int)
                return [] if is_whole else [f"{_operand(left)} > 0"]
            case ast.Subscript():
                return self._in_range(tree, loops)
            case ast.Call(func=ast.Name(name), args=[first, *_]) if name in _DOMAINS:
                return [_DOMAINS[name].format(_operand(first))]
            case ast.Call(func=ast.Name(name), args=args):
                if name not in _TOTAL | self.sorts.keys() and not (name in ("max", "min") and len(args) > 1):
                    raise _NoCondition
            case ast.Name("oo"):
                raise _NoCondition
        return []

    def _in_range(self, entry: ast.Subscript, loops: Sequence[ast.comprehension]) -> list[str]:
        array, axis = entry.value, 0
        while isinstance(array, ast.Subscript):
            array, axis = array.value, axis + 1
        name = ast.unparse(array.func if isinstance(array, ast.Call) else array)
        sizes = re.findall(r"\[([^]]*)\]", self.sorts.get(name, "").rpartition("->")[2])
        if axis >= len(sizes):
            raise _NoCondition
        index, ranges = ast.unparse(entry.slice), {ast.unparse(x.target): ast.unparse(x.iter) for x in loops}
        return [] if ranges.get(index) == f"range({sizes[axis]})" else [f"0 <= {index} < {sizes[axis]}"]


def _for_all(text: str, loops: Sequence[ast.comprehension]) -> str:
    return f"all({text}{''.join(map(ast.unparse, loops))})" if loops else text


def _operand(tree: ast.expr) -> str:
    return f"({ast.unparse(tree)})" if isinstance(tree, ast.IfExp) else ast.unparse(tree)

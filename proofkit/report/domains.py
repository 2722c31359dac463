"""The plain conditions under which a formula has a value, as a draft assumes them.

They are only suggested: the check of the draft proves that each step is defined.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator, Sequence

_CONDITIONS = {"log": "{} > 0", "sqrt": "{} >= 0", "inv": "det({}) != 0"}
_BINDERS = ("integral", "limit", "diff")  # of their second argument


def _function(node: ast.AST) -> str:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def _factors(node: ast.expr) -> list[ast.expr]:
    """It is 0 only if one of them is."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Div | ast.Pow):
        return _factors(node.left) + (_factors(node.right) if isinstance(node.op, ast.Mult) else [])
    if isinstance(node, ast.Call) and _function(node) in ("sqrt", "abs", "exp", "factorial"):
        return _factors(node.args[0]) if _function(node) in ("sqrt", "abs") else []
    return [node]


def _needs(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """Inner terms first. A term that is reached only under a condition is passed over."""
    if isinstance(node, ast.IfExp | ast.BoolOp):
        return
    for child in ast.iter_child_nodes(node):
        yield from _needs(child)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        yield from (("{} != 0", factor) for factor in _factors(node.right))
    elif isinstance(node, ast.Call) and _function(node) in _CONDITIONS:
        yield _CONDITIONS[_function(node)], node.args[0]


def _bound(tree: ast.AST) -> set[str]:
    nodes = [*ast.walk(tree)]
    targets = [node.target for node in nodes if isinstance(node, ast.comprehension)]
    targets += [node.args[1] for node in nodes if isinstance(node, ast.Call) and _function(node) in _BINDERS]
    return set(map(ast.unparse, targets))


def domain_of(formula: str, symbols: Collection[str]) -> list[str]:
    """Of its quotients, logarithms, roots and inverses whose variables are not bound around them."""
    tree, found = ast.parse(formula, mode="eval"), []
    for condition, term in _needs(tree):
        names = {node.id for node in ast.walk(term) if isinstance(node, ast.Name)}
        if not names.isdisjoint(symbols) and names.isdisjoint(_bound(tree) - _bound(term)):
            found.append(condition.format(ast.get_source_segment(formula, term)))
    return found


def is_evident(condition: str, known: Sequence[str]) -> bool:
    """Whether it is one of those, or its term is stated to be positive."""
    term = re.escape(re.sub(r" (>|>=|!=) 0$", "", condition))
    positive = re.compile(rf"{term} (> \d+|>= [1-9]\d*)|(\d+ <|[1-9]\d* <=) {term}( <.*)?")
    return condition in known or any(map(positive.fullmatch, known))

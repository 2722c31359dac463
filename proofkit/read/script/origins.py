"""Checks, from the source, that an outer sympy object was declared and not computed.

Outside a lemma sympy has already turned `x/x` into 1 and `x*y/y` into x, so the value cannot tell.
"""

from __future__ import annotations

import ast
import importlib.util
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ..sorted_symbols import declare
from .declarations import in_notebook, parsed, source_of

_DECLARING = {"symbols", "Symbol", "IndexedBase", "MatrixSymbol", "Rational", "Integer", "Fraction"}
_DECLARING |= {"Function", "declare"}
_ROUNDING = {"int", "round", "floor", "ceil", "trunc"}
_SCOPES = (
    ast.FunctionDef,
    ast.AsyncFunctionDef,
    ast.Lambda,
    ast.ClassDef,
    ast.GeneratorExp,
    ast.ListComp,
    ast.SetComp,
    ast.DictComp,
)


def _own_nodes(scope: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each node of this scope, with the statement that holds it."""
    stack = [(child, child) for child in ast.iter_child_nodes(scope)]
    while stack:
        tree, statement = stack.pop()
        yield tree, statement
        if not isinstance(tree, _SCOPES):
            stack += [(c, c if isinstance(c, ast.stmt) else statement) for c in ast.iter_child_nodes(tree)]


@lru_cache(maxsize=256)
def _bindings(scope: ast.AST) -> dict[str, list[ast.AST]]:
    """The statements that may give each name its value. Those that import `*` are listed under it."""
    found: dict[str, list[ast.AST]] = {}
    for tree, statement in _own_nodes(scope):
        if isinstance(tree, ast.Name) and isinstance(tree.ctx, ast.Store):
            found.setdefault(tree.id, []).append(statement)
        elif isinstance(tree, ast.alias):
            found.setdefault(tree.asname or tree.name, []).append(statement)
        elif isinstance(tree, ast.arg):
            found.setdefault(tree.arg, []).append(tree)
    for tree in ast.walk(scope):
        for name in tree.names if isinstance(tree, ast.Global | ast.Nonlocal) else ():
            found.setdefault(name, []).append(tree)
    return found


@lru_cache(maxsize=256)
def _changed_in_place(scope: ast.AST) -> set[str]:
    """The names whose items are assigned, or that are added to as lists, anywhere in this scope."""
    found = set()
    for tree in ast.walk(scope):
        match tree:
            case (
                ast.Subscript(value, ctx=ast.Store())
                | ast.Attribute(value, "append" | "extend" | "insert")
                | ast.AugAssign(value)
            ):
                while isinstance(value, ast.Subscript):
                    value = value.value
                found |= {value.id} if isinstance(value, ast.Name) else set()
    return found


def _lists(value: Any, seen: frozenset[int] = frozenset()) -> set[int]:
    """The identities of the lists in a value, at any depth."""
    if not isinstance(value, list | tuple) or id(value) in seen:
        return set()
    own = {id(value)} if isinstance(value, list) else set()
    return own.union(*(_lists(item, seen | {id(value)}) for item in value))


def _cells(namespace: dict[str, Any]) -> list[ast.AST]:
    """The cells that a notebook has run, the latest first."""
    return [cell for source in reversed(namespace["_ih"]) if (cell := _cell(source))]


@lru_cache(maxsize=4096)
def _cell(source: str) -> ast.AST | None:
    with suppress(SyntaxError, ValueError):
        return ast.parse(source)
    return None


class Origins:
    """The scopes that a function can see, innermost first, and its module's namespace.

    In a notebook the cells take the place of the module, and the last one to bind a name counts.
    """

    def __init__(self, scopes: Sequence[ast.AST], namespace: dict[str, Any]) -> None:
        *self.functions, module = scopes
        self.namespace, self.is_notebook = namespace, in_notebook(namespace)
        self.modules = [*_cells(namespace), module] if self.is_notebook else [module]
        self._asking: set[str] = set()

    @staticmethod
    def of_module(namespace: dict[str, Any]) -> Origins:
        return Origins([parsed(source_of(namespace.get("__file__") or "", namespace))], namespace)

    def is_declared(self, name: str) -> bool:
        if name in self._asking:
            return False
        if _is_sympy(self.namespace.get("__name__")):
            return True
        if self._was_changed(name):
            return False
        self._asking.add(name)
        try:
            for scope in [*self.functions, *self.modules]:
                if statements := self._binding(scope, name):
                    if not all(self._declares(statement, name) for statement in statements):
                        return False
                    # A cell may have failed, and any helper may have changed a list.
                    may_differ = self.is_notebook or _lists(self.namespace.get(name))
                    if scope in self.functions or not may_differ:
                        return True
                    return any(self._still_holds(statement, name) for statement in statements)
            return False
        finally:
            self._asking.discard(name)

    def _statements(self, name: str) -> list[ast.AST]:
        return next(filter(None, (self._binding(s, name) for s in [*self.functions, *self.modules])), [])

    def makes(self, name: str) -> bool:
        """Whether the name comes straight from a declaration here, and is no second name for a symbol."""
        return any(isinstance(getattr(s, "value", None), ast.Call) for s in self._statements(name))

    def may_be_rounded(self, name: str, seen: frozenset[str] = frozenset()) -> bool:
        """Whether a Python integer went through a quotient or a float. `10 ^ 2` is 8."""
        for statement in self._statements(name) if name not in seen else ():
            if isinstance(statement, ast.ImportFrom):
                original = next((a.name for a in statement.names if (a.asname or a.name) == name), name)
                module = self._imported(statement)
                if module is not self.namespace and Origins.of_module(module).may_be_rounded(original, seen):
                    return True
            computed = getattr(statement, "value", None) or getattr(statement, "iter", None)
            for part in ast.walk(computed) if computed else ():
                match part:
                    case ast.Div() | ast.BitXor() | ast.Constant(float()):
                        return True
                    case ast.Call(ast.Name(call) | ast.Attribute(attr=call)) if call in _ROUNDING:
                        return True
                    case ast.Name(other) if isinstance(self.namespace.get(other), int | float):
                        if self.may_be_rounded(other, seen | {name}):
                            return True
        return False

    def _binding(self, scope: ast.AST, name: str) -> list[ast.AST]:
        stars = [s for s in _bindings(scope).get("*", []) if name in self._imported(s)]
        return [*_bindings(scope).get(name, []), *stars]

    def _still_holds(self, declaration: Any, name: str) -> bool:
        """Whether the name has the declared value: the cell may have failed early, or a magic rebound it."""
        scratch = dict(self.namespace)
        try:
            exec(compile(ast.Module([declaration], []), "<declaration>", "exec"), scratch)
            return bool(scratch[name] == self.namespace[name])
        except Exception:
            return False

    def _was_changed(self, name: str) -> bool:
        """Whether a list may hold more than its assignment shows, through this name or another."""
        if any(name in _bindings(scope) and name in _changed_in_place(scope) for scope in self.functions):
            return True
        lists = _lists(self.namespace.get(name))
        for module in self.modules if lists else ():
            if any(lists & _lists(self.namespace.get(n)) for n in _changed_in_place(module)):
                return True
            if self._binding(module, name):
                break
        return False

    def _imported(self, statement: ast.AST) -> dict[str, Any]:
        if not isinstance(statement, ast.ImportFrom):
            return {}
        name = "." * statement.level + (statement.module or "")
        try:
            module = sys.modules.get(importlib.util.resolve_name(name, self.namespace.get("__package__")))
        except ImportError:  # a relative import that failed, in an earlier cell
            return {}
        return vars(module) if module else {}

    def _declares(self, statement: ast.AST, name: str) -> bool:
        if isinstance(statement, ast.ImportFrom):
            original = next((a.name for a in statement.names if (a.asname or a.name) == name), name)
            namespace = self._imported(statement)
            return _is_sympy(namespace.get("__name__")) or Origins.of_module(namespace).is_declared(original)
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value is not None:
            return self._is_plain(statement.value)
        return False

    def _is_plain(self, tree: ast.expr) -> bool:
        match tree:
            case ast.Name(name):
                return self.is_declared(name)
            case ast.Constant(value):
                return isinstance(value, int | str)
            case ast.Attribute(ast.Name(module), name):
                namespace = getattr(self.namespace.get(module), "__dict__", {})
                return _is_sympy(namespace.get("__name__")) or Origins.of_module(namespace).is_declared(name)
            case ast.Tuple(parts) | ast.List(parts):
                return all(map(self._is_plain, parts))
            case ast.GeneratorExp(element) | ast.ListComp(element):
                return isinstance(element, ast.Call) and self._is_plain(element)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), args, keywords) if name in _DECLARING:
                function = self.namespace.get(name) if isinstance(tree.func, ast.Name) else None
                own = function in (None, Fraction, declare) or _is_sympy(
                    getattr(function, "__module__", None)
                )
                return own and all(map(self._loses_nothing, [*args, *(k.value for k in keywords)]))
        return False

    def _loses_nothing(self, argument: ast.expr) -> bool:
        """A name, a flag, or a size made with +, - and *."""
        for part in ast.walk(argument):
            if isinstance(part, ast.Div | ast.Pow | ast.BitXor | ast.Call) or isinstance(
                getattr(part, "value", None), float
            ):
                return False
            value = self.namespace.get(part.id) if isinstance(part, ast.Name) else None
            if isinstance(part, ast.Name) and isinstance(value, int) and self.may_be_rounded(part.id):
                return False
            if isinstance(value, float) or (_is_sympy(type(value).__module__) and not self._is_plain(part)):  # type: ignore[arg-type]
                return False
        return True


def _is_sympy(module: str | None) -> bool:
    return (module or "").partition(".")[0] == "sympy"

"""Runs the Python of a lemma or definition on terms: names, assignments, helpers and sympy calls."""

from __future__ import annotations

import ast
from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any

import sympy as sp

from ...errors import IllFormed, InputError, SizeMismatch
from ...kernel.normal import normal, polynomial
from ...notation.printer import show
from ...notation.spelling import pretty_name
from ...terms.build.arrays import Array, look
from ...terms.build.domains import Domain, IndexSet
from ...terms.build.leftovers import Function, after_use, all_but, keeping, unneeded
from ...terms.build.maps import Map
from ...terms.build.sorts import constant, formula, named, number
from ...terms.kinds import KINDS
from ...terms.reader import UNBOUND, BuiltIn, snippet
from ...terms.term import FALSE, TRUE, Term, is_named, make, num, shown
from ...terms.text import fill
from ..outline import Place
from .declarations import Declared, Definition
from .frames import by_parameter, own_names
from .functions import Unsorted, sorted_by_use
from .matrix_calls import MATRIX_CALLS
from .origins import Origins
from .outer_names import OuterNames
from .spellings import check_spellings
from .suggest import Ask, answer
from .sympy_calls import Derivation
from .sympy_results import Series, Sympy

MAX_CALLS = 500  # nested
MAX_REENTRIES = 20  # short of recursion, a function may be reached again through one that it is given
MAX_UNROLLED = 200

_THROUGH_GAMMA = ("beta", "factorial", "binomial")


@dataclass(frozen=True)
class Helper(Function):
    """A `def` or `lambda` inside a lemma."""

    tree: ast.FunctionDef | ast.Lambda
    names: ChainMap[str, Any]
    owner: Declared


class Returned(Exception):
    def __init__(self, value: Any) -> None:
        self.value = value


class Once(list[Any]):
    """What `zip` and `enumerate` give. Python would find it empty the second time."""

    is_spent = False


class Interpreter(OuterNames):
    def __init__(self, owner: Declared, ask: Ask = answer) -> None:
        super().__init__(owner)
        self.line = owner.line
        self.derivation = Derivation(self.bridge, ask, self.on_result)
        self.calls: list[ast.AST] = []  # the helpers and definitions that are being read
        self.awaited: set[str] = set()  # functions that were spoken of before their sorts were known
        self.results = 0  # of sympy's, so far
        self._defined: dict[object, Any] = {}

    @property
    def place(self) -> Place:
        return Place(self.owner.file, self.line)

    def on_result(self, result: Term, is_exact: bool) -> None:
        self.results += 1

    def read(self, tree: ast.expr) -> Any:
        try:
            value = super().read(tree)
        except SizeMismatch as error:
            raise error.worded(show) from None
        return (
            self.define(value, [], {})
            if isinstance(value, Definition) and not _takes_arguments(value)
            else value
        )

    def read_callee(self, tree: ast.expr) -> Any:
        return super().read(tree)

    def attribute(self, value: Any, tree: ast.Attribute) -> Any:
        name = tree.attr
        if isinstance(value, ModuleType):
            if not hasattr(value, name):
                raise InputError(f"{snippet(tree)} does not exist")
            return self.adopt(getattr(value, name), name, Origins.of_module(vars(value)))
        if value == Sympy("S") and isinstance(getattr(sp.S, name, None), sp.Rational):
            return self.bridge.term(getattr(sp.S, name))
        if isinstance(value, Array) and name == "I":
            return MATRIX_CALLS["inv"](value)
        is_method = isinstance(value, Term | Series) or (isinstance(value, Array) and name in MATRIX_CALLS)
        return Sympy(name, value) if is_method else super().attribute(value, tree)

    # Python's own values

    def read_constant(self, tree: ast.Constant) -> Any:
        return tree.value if isinstance(tree.value, str | None) else super().read_constant(tree)

    def read_dict(self, tree: ast.Dict) -> Any:
        if None in tree.keys:
            raise InputError("`**` in a dict is not supported")
        pairs = [(_key(self.read(k)), self.read(v)) for k, v in zip(tree.keys, tree.values, strict=True) if k]
        return keeping(dict(pairs), (value for key, value in pairs if dict(pairs)[key] is not value))

    def variable_of_binder(self, name: ast.Name) -> Term:
        """A symbol is bound wherever it stands, also in what was assigned or defined earlier."""
        try:
            symbol = self.read(name)
        except InputError:
            if name.id in self.names or name.id in self.owner.function.__globals__:
                raise
            return super().variable_of_binder(name)
        self.derivation.moving([number(symbol)])
        return number(symbol)

    def read_lambda(self, tree: ast.Lambda) -> Helper:
        return Helper(tree, self.names, self.owner)

    def subscript(self, value: Any, key: Any) -> Any:
        if not isinstance(value, dict):
            if isinstance(value, Once):
                raise InputError(
                    "`zip` and `enumerate` have no items by position; write list(...) around them"
                )
            return super().subscript(value, key)
        if any(isinstance(own, Term) and own.free for own in value):
            self.derivation.require_unsealed("dict")
        if (key := _key(key)) not in value:
            raise InputError("the dict has no such key")
        return keeping(value[key], all_but(value, value[key]))

    def items(self, value: Any) -> list[Any]:
        if isinstance(value, Once):
            if value.is_spent:
                raise InputError("a `zip` or `enumerate` is empty the second time; write list(...) around it")
            value.is_spent = True
        if isinstance(value, IndexSet) and value.test is TRUE:
            low, high = constant(value.low), constant(value.high)
            if low is not None and high is not None and high - low <= MAX_UNROLLED:
                return [num(n) for n in range(low, high)]
            if low is not None and high is not None:
                raise InputError(f"a constant range is written out up to {MAX_UNROLLED} turns; use all(...)")
        return super().items(value)

    def apply(self, name: str, args: list[Any]) -> Any:
        match name, args:
            case "zip", _:
                lists = [self.items(a) for a in args]
                if len({len(items) for items in lists}) > 1:
                    raise InputError("`zip` would drop items: its lists differ in length")
                return Once(zip(*lists, strict=True))
            case "enumerate", [items]:
                return Once((num(n), item) for n, item in enumerate(self.items(items)))
            case "list" | "tuple", [items]:
                return self.items(items) if name == "list" else tuple(self.items(items))
            case "print", _:
                return None
            case "diff", [_, Term() as symbol]:
                self.derivation.moving([symbol])
            case "grad", [Unsorted() as function, point]:
                args = [sorted_by_use(self.bridge, function, [point]), point]
            case _, [Unsorted() as function, *_]:
                self.awaited.add(function.name)
                return shown(name, TRUE)  # the lemma is read again
            case _, [Term(), *_] if name in _THROUGH_GAMMA and _is_beyond_domain(name, args):
                raise InputError(f"sympy extends `{name}` through Γ, but proofkit does not; write `sp.gamma`")
        return super().apply(name, args)

    # Calls

    def arguments(self, tree: ast.Call) -> tuple[list[Any], dict[str, Any]]:
        if any(keyword.arg is None for keyword in tree.keywords):
            raise InputError("`**` in a call is not supported")
        return self.read_all(tree.args), {k.arg: self.read(k.value) for k in tree.keywords if k.arg}

    def call(self, callee: Any, tree: ast.Call) -> Any:
        if isinstance(callee, Definition):
            return self.define(callee, *self.arguments(tree))
        if isinstance(callee, Helper):
            return self.invoke(callee, *self.arguments(tree))
        if isinstance(callee, Unsorted) and not tree.keywords:
            args = self.read_all(tree.args)
            return sorted_by_use(self.bridge, callee, args)(*args)
        if isinstance(callee, Sympy):
            args, keywords = self.arguments(tree)
            line, self.line = self.line, tree.lineno
            result = self.derivation.call(callee, args, keywords)
            self.line = line
            return result
        return super().call(callee, tree)

    @contextmanager
    def inside(
        self, owner: Declared, tree: ast.FunctionDef | ast.Lambda, outer: ChainMap[str, Any]
    ) -> Iterator[None]:
        """A function has one frame of names, whatever blocks it holds."""
        saved = self.owner, self.source, self.names, self.line, self.depth
        self.owner, self.source, self.depth = owner, owner.source, 0
        self.names = outer.new_child(dict.fromkeys(own_names(tree), UNBOUND))
        try:
            yield
        except InputError as error:
            if error.line is not None:
                error.file = error.file or owner.file
            raise
        finally:
            self.owner, self.source, self.names, self.line, self.depth = saved

    def invoke(self, helper: Helper, args: list[Any], keywords: dict[str, Any]) -> Any:
        arguments = by_parameter(helper.tree.args, args, keywords)
        if self.calls.count(helper.tree) >= MAX_REENTRIES:
            raise InputError("definitions and helpers cannot be recursive")
        if len(self.calls) >= MAX_CALLS:
            raise InputError(f"definitions and helpers are nested more than {MAX_CALLS} deep")
        self.calls.append(helper.tree)
        try:
            with self.inside(helper.owner, helper.tree, helper.names):
                self.names.update(arguments)
                if isinstance(helper.tree, ast.Lambda):
                    raise Returned(self.read(helper.tree.body))
                self.run(helper.tree.body)
        except Returned as returned:
            value, passed = returned.value, (*arguments.values(), *helper.arguments)
            if isinstance(value, Helper):
                value = replace(value, arguments=(*value.arguments, *passed))
            else:
                value = after_use(value, passed)
            return keeping(value, unneeded(helper.leftovers, value))
        finally:
            self.calls.pop()
        raise InputError("the helper or definition returns nothing")

    def define(self, definition: Definition, args: list[Any], keywords: dict[str, Any]) -> Any:
        """The definition's value, printed by its name. It is read once for each set of arguments."""
        ordered = [*by_parameter(definition.tree.args, args, keywords).values()]
        key = definition, _frozen(ordered), self.locals, self.derivation.seal
        guarded = key, tuple(self.clauses)  # sympy's results are tried under the clauses around them
        if key not in self._defined and guarded not in self._defined:
            before = self.results
            value = self.invoke(Helper(definition.tree, ChainMap(), definition), ordered, {})
            name = pretty_name(definition.label) if definition.label == definition.name else definition.label
            origin = f"{Path(definition.file).stem}.{definition.name}"
            self._defined[key if self.results == before else guarded] = named(name, value, ordered, origin)
        return self._defined[key if key in self._defined else guarded]

    # Statements

    def run(self, body: Sequence[ast.stmt]) -> None:
        check_spellings(self.owner)
        for statement in body:
            self.line = statement.lineno
            try:
                method = getattr(self, f"run_{type(statement).__name__.lower()}", None)
                if method is None:
                    raise InputError(f"{snippet(statement)} is not supported in a lemma or definition")
                method(statement)
            except IllFormed as error:
                raise InputError(str(error), line=statement.lineno) from None
            except InputError as error:
                error.line = error.line or statement.lineno
                raise

    def run_pass(self, statement: ast.Pass) -> None:
        pass

    def run_expr(self, statement: ast.Expr) -> None:
        value = self.read(statement.value)
        if not isinstance(value, str | None):
            raise InputError(f"{snippet(statement)} has no effect; is an `assert` or a call missing?")

    def run_assign(self, statement: ast.Assign) -> None:
        value = self.read(statement.value)
        for target in statement.targets:
            self.assign(target, value)

    def assign(self, target: ast.expr, value: Any) -> None:
        """In a lemma, a compound value is from now on printed by the name that it is first given."""
        if isinstance(target, ast.Tuple) and len(items := self.items(value)) == len(target.elts):
            for part, item in zip(target.elts, items, strict=True):
                self.assign(part, item)
            return
        if isinstance(target, ast.Name) and self.names.get(target.id, UNBOUND) is UNBOUND and not self.calls:
            plain = (
                not isinstance(value, Term | Array | IndexSet)
                or look(value).size < 4
                or is_named(look(value))
            )
            value = value if plain else named(pretty_name(target.id), value, [])
        self.bind(target, value)

    def run_annassign(self, statement: ast.AnnAssign) -> None:
        if statement.value is not None:
            self.bind(statement.target, self.read(statement.value))

    def run_augassign(self, statement: ast.AugAssign) -> None:
        self.bind(
            statement.target,
            self.operate(type(statement.op), self.read(statement.target), self.read(statement.value)),
        )

    def run_functiondef(self, statement: ast.FunctionDef) -> None:
        if statement.decorator_list:
            raise InputError("a helper inside a lemma takes no decorator")
        self.bind(ast.Name(statement.name), Helper(statement, self.names, self.owner))

    def run_return(self, statement: ast.Return) -> None:
        raise Returned(None if statement.value is None else self.read(statement.value))

    def run_if(self, statement: ast.If) -> None:
        formula(self.read(statement.test))
        raise InputError(
            "an `if` statement would follow one branch only; for a value write `a if p else b`, "
            "and for a case of a proof `with suppose(p):`"
        )

    def run_for(self, statement: ast.For) -> None:
        self.run_turns(statement, self.read(statement.iter))

    def run_turns(self, statement: ast.For, over: Any) -> None:
        if statement.orelse:
            raise InputError("`for ... else` is not supported")
        for item in self.items(over):
            self.bind(statement.target, item)
            self.run(statement.body)


def _takes_arguments(definition: Definition) -> bool:
    return definition.function.__code__.co_argcount > 0


def _key(value: Any) -> Any:
    """Python compares keys by value, so they are limited to those whose value is plain from their form."""
    if isinstance(value, str):
        return value
    if (whole := constant(value)) is not None:
        return num(whole)
    if isinstance(value, Term) and value.op in ("var", "read") and not any(v.data.serial for v in value.free):
        parts = tuple(part if part.op == "var" else _key(part) for part in value.args)
        return make(value.op, parts, value.data)
    raise InputError(
        "a dict's key is a symbol, an entry, a whole constant or text; for a lookup write `a if p else b`"
    )


def _frozen(value: Any) -> object:
    """Equal only for arguments that mean the same. A helper may see other values at each call."""
    if type(value) in (list, tuple):
        return type(value), *map(_frozen, value)
    return (
        value
        if isinstance(value, Term | Array | IndexSet | Domain | Declared | BuiltIn | Map | str)
        else object()
    )


def _is_beyond_domain(name: str, args: list[Any]) -> bool:
    """Whether the arguments are constants at which sympy has a value and the language has none."""
    if len(args) != KINDS[name].arity or any(number(arg).free for arg in args):
        return False
    has_pole = any(
        p.is_constant and p.offset.q == 1 and p.offset <= 0
        for p in map(polynomial, args[: 1 + (name == "beta")])
    )
    return normal(fill(KINDS[name].domain or "False", *args)) is FALSE and not has_pole

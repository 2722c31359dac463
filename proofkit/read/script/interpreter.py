"""Runs the Python of a lemma or definition on terms: names, assignments, helpers and sympy calls."""

from __future__ import annotations

import ast
import builtins
import math
from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from types import ModuleType
from typing import Any

import sympy as sp

from ...errors import InputError, SizeMismatch
from ...notation.printer import pretty_name, show
from ...terms.build.sorts import BuiltIn, constant, describe, formula, snippet
from ...terms.build.values import Array, Domain, IndexSet, look, named
from ...terms.reader import Reader
from ...terms.term import TRUE, Term, is_named, num
from ..bridge import SYMPY_FUNCTIONS, Bridge
from ..outline import Place
from . import words
from .declarations import Declared, Definition, parsed
from .origins import Origins
from .spellings import check_spellings
from .sympy_calls import Derivation, Series, Sympy

MAX_CALLS = 40  # nested
MAX_UNROLLED = 200

_PYTHON = (
    "abs",
    "min",
    "max",
    "sum",
    "all",
    "any",
    "range",
    "len",
    "zip",
    "enumerate",
    "list",
    "tuple",
    "print",
)
_BUILT_IN: dict[Any, str] = {
    **{getattr(builtins, name): name for name in _PYTHON},
    **{
        value: name
        for name, value in vars(words).items()
        if getattr(value, "__module__", "") == words.__name__
    },
    **{function: name for function, name in SYMPY_FUNCTIONS.items() if name != "pow"},
    math.prod: "prod",
    sp.prod: "prod",
}


@dataclass(frozen=True)
class Helper:
    """A `def` or `lambda` inside a lemma."""

    tree: ast.FunctionDef | ast.Lambda
    names: ChainMap[str, Any]
    owner: Declared


class Returned(Exception):
    def __init__(self, value: Any) -> None:
        self.value = value


class Interpreter(Reader):
    def __init__(self, owner: Declared) -> None:
        super().__init__(owner.source, {})
        self.owner, self.line = owner, owner.line
        self.bridge = Bridge()
        self.derivation = Derivation(self.bridge, self.oblige)
        self.calls = 0  # how deep in helpers and definitions
        self._origins: dict[Declared, Origins] = {}
        self._first_names: dict[tuple[Declared, sp.Basic], str] = {}

    @property
    def place(self) -> Place:
        return Place(self.owner.file, self.line)

    def oblige(self, claim: Term, text: str, refutable: bool) -> None:
        raise NotImplementedError

    # Names from outside

    def lookup(self, name: str) -> Any:
        function, owner = self.owner.function, self.owner
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        if name in function.__code__.co_varnames + function.__code__.co_cellvars and not self._is_index(name):
            raise InputError(f"`{name}` is used before it is assigned, or outside the block that assigns it")
        if name in cells:
            value = cells[name].cell_contents
        elif name in function.__globals__:
            value = function.__globals__[name]
        elif hasattr(builtins, name):
            value = getattr(builtins, name)
        else:
            raise InputError(f"`{name}` is not declared")
        then = owner.globals_then.get(name, value)
        if isinstance(value, sp.Basic | int | Fraction | tuple | list | Declared) and (
            type(then) is not type(value) or (then is not value and then != value)
        ):
            raise InputError(f"`{name}` is declared again, differently, after `{owner.name}`; use two names")
        if owner not in self._origins:
            self._origins[owner] = Origins(
                [*owner.ancestry()[1:], parsed(owner.source)], function.__globals__
            )
        if isinstance(value, sp.Symbol | sp.IndexedBase) and self._origins[owner].makes(name):
            first = self._first_names.setdefault((owner, value), name)
            if first != name:
                raise InputError(f"`{first}` and `{name}` are both declared as `{value}`; rename one symbol")
        return self.adopt(value, name, self._origins[owner])

    def _is_index(self, name: str) -> bool:
        """Since Python 3.12, the index of a list comprehension counts among a function's variables."""
        indices = (c.target for c in ast.walk(self.owner.ancestry()[0]) if isinstance(c, ast.comprehension))
        return any(isinstance(n, ast.Name) and n.id == name for target in indices for n in ast.walk(target))

    def adopt(self, value: Any, name: str, origins: Origins) -> Any:
        """An outer Python value as one of the reader's."""
        if isinstance(value, Declared | ModuleType | str | None) or value is sp.oo:
            return value
        if value is words.reals or value is words.integers:
            return Domain(integer=value is words.integers)
        if isinstance(value, tuple | list):
            return type(value)(self.adopt(item, name, origins) for item in value)
        if isinstance(value, float):
            raise InputError(
                f"`{name}` is a float made outside the lemma, so it is already rounded; use a @definition"
            )
        if isinstance(value, int) and not isinstance(value, bool):
            if origins.may_be_rounded(name):
                raise InputError(
                    f"`{name}` was computed outside a lemma with `/`, `^`, a float or rounding; "
                    "make it a @definition"
                )
            return self.bridge.term(value)
        if value is sp.S:
            return Sympy("S")
        if isinstance(value, bool | Fraction | sp.Basic | sp.MatrixBase):
            if not origins.is_declared(name):
                raise InputError(
                    f"`{name}` was built outside a lemma, where sympy simplifies unchecked "
                    "(x/x is already 1); make it a @definition"
                )
            return self.bridge.term(value) if isinstance(value, Fraction) else self.bridge.value(value)
        if callable(value) and (known := _BUILT_IN.get(value)):
            return BuiltIn(known)
        if callable(value) and getattr(sp, own := getattr(value, "__name__", ""), None) is value:
            return Sympy(own)
        advice = "use sympy's" if getattr(value, "__module__", None) == "math" else "make it a @definition"
        raise InputError(f"`{name}` is plain Python, which cannot be read as mathematics; {advice}")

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

    def read_call(self, tree: ast.Call) -> Any:
        return self.call(super().read(tree.func), tree)

    def read_attribute(self, tree: ast.Attribute) -> Any:
        value, name = self.read(tree.value), tree.attr
        if isinstance(value, ModuleType):
            if not hasattr(value, name):
                raise InputError(f"{snippet(tree)} does not exist")
            return self.adopt(getattr(value, name), name, Origins.of_module(vars(value)))
        if isinstance(value, Array) and name == "T":
            return value.transposed()
        if isinstance(value, Array) and name == "shape":
            return value.shape
        if value == Sympy("S") and isinstance(getattr(sp.S, name, None), sp.Rational):
            return self.bridge.term(getattr(sp.S, name))
        if isinstance(value, Term | Series):
            return Sympy(name, value)
        raise InputError(f"{snippet(tree)} is not supported on {describe(value)}")

    # Python's own values

    def read_constant(self, tree: ast.Constant) -> Any:
        return tree.value if isinstance(tree.value, str | None) else super().read_constant(tree)

    def read_unaryop(self, tree: ast.UnaryOp) -> Any:
        if (
            isinstance(tree.op, ast.USub)
            and isinstance(tree.operand, ast.Attribute | ast.Name)
            and self.read(tree.operand) is sp.oo
        ):
            return -sp.oo
        return super().read_unaryop(tree)

    def read_dict(self, tree: ast.Dict) -> dict[Any, Any]:
        if None in tree.keys:
            raise InputError("`**` in a dict is not supported")
        return {
            self.read(key): self.read(value) for key, value in zip(tree.keys, tree.values, strict=True) if key
        }

    def read_lambda(self, tree: ast.Lambda) -> Helper:
        return Helper(tree, self.names, self.owner)

    def subscript(self, value: Any, key: Any) -> Any:
        if not isinstance(value, dict):
            return super().subscript(value, key)
        if not isinstance(key, Term | str) or key not in value:
            raise InputError("the dict has no such key")
        return value[key]

    def items(self, value: Any) -> list[Any]:
        if isinstance(value, IndexSet) and value.test is TRUE:
            low, high = constant(value.low), constant(value.high)
            if low is not None and high is not None and high - low <= MAX_UNROLLED:
                return [num(n) for n in range(low, high)]
            if low is not None and high is not None:
                raise InputError(f"a constant range is written out up to {MAX_UNROLLED} turns; use all(...)")
        return super().items(value)

    def unrolled(self, tree: ast.GeneratorExp | ast.ListComp) -> list[Any] | None:
        loop, *inner = tree.generators
        over = self.read(loop.iter)
        if isinstance(over, IndexSet | Domain):
            return None
        if inner or loop.ifs:
            raise InputError("a comprehension over a list takes no filter and no second `for`")
        found = []
        for item in self.items(over):
            with self.scope():
                self.bind(loop.target, item)
                found.append(self.read(tree.elt))
        return found

    def apply(self, name: str, args: list[Any]) -> Any:
        match name, args:
            case "zip", _:
                lists = [self.items(a) for a in args]
                if len({len(items) for items in lists}) > 1:
                    raise InputError("`zip` would drop items: its lists differ in length")
                return list(zip(*lists, strict=True))
            case "enumerate", [items]:
                return [(num(n), item) for n, item in enumerate(self.items(items))]
            case "list" | "tuple", [items]:
                return self.items(items) if name == "list" else tuple(self.items(items))
            case "print", _:
                return None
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
        if isinstance(callee, Sympy):
            args, keywords = self.arguments(tree)
            line, self.line = self.line, tree.lineno
            result = self.derivation.call(callee, args, keywords)
            self.line = line
            return result
        return super().call(callee, tree)

    @contextmanager
    def inside(self, owner: Declared, names: ChainMap[str, Any]) -> Iterator[None]:
        saved = self.owner, self.source, self.names, self.line
        self.owner, self.source, self.names = owner, owner.source, names.new_child()
        try:
            yield
        except InputError as error:
            if error.line is not None:
                error.file = error.file or owner.file
            raise
        finally:
            self.owner, self.source, self.names, self.line = saved

    def invoke(self, helper: Helper, args: list[Any], keywords: dict[str, Any]) -> Any:
        signature = helper.tree.args
        names = [a.arg for a in signature.posonlyargs + signature.args]
        if signature.vararg or signature.kwarg or signature.kwonlyargs or signature.defaults:
            raise InputError("a helper or definition takes plain parameters only, with no defaults")
        if len(args) > len(names) or sorted(names[len(args) :]) != sorted(keywords):
            raise InputError(f"expected the arguments ({', '.join(names)})")
        if self.calls >= MAX_CALLS:
            raise InputError("definitions and helpers cannot be recursive")
        self.calls += 1
        try:
            with self.inside(helper.owner, helper.names):
                self.names.update(zip(names, args, strict=False), **keywords)
                if isinstance(helper.tree, ast.Lambda):
                    return self.read(helper.tree.body)
                self.run(helper.tree.body)
        except Returned as returned:
            return returned.value
        finally:
            self.calls -= 1
        raise InputError("the helper or definition returns nothing")

    def define(self, definition: Definition, args: list[Any], keywords: dict[str, Any]) -> Any:
        """The definition's value, printed by its name."""
        tree = definition.ancestry()[0]
        value = self.invoke(Helper(tree, ChainMap(), definition), args, keywords)
        ordered = [*args, *(keywords[a.arg] for a in tree.args.args if a.arg in keywords)]
        name = pretty_name(definition.label) if definition.label == definition.name else definition.label
        return named(name, value, ordered)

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
        if isinstance(target, ast.Name) and target.id not in self.names and not self.calls:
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
        if statement.orelse:
            raise InputError("`for ... else` is not supported")
        for item in self.items(self.read(statement.iter)):
            self.bind(statement.target, item)
            self.run(statement.body)


def _takes_arguments(definition: Definition) -> bool:
    return definition.function.__code__.co_argcount > 0

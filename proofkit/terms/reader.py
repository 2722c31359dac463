"""Reads Python expressions as exact mathematics. Nothing is executed, and nothing is simplified."""

from __future__ import annotations

import ast
from collections import ChainMap
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from decimal import Decimal
from functools import reduce
from typing import Any

from flint import fmpq

from ..errors import InputError
from .build.sorts import BuiltIn, Clause, constant, describe, fold, formula, number, quantity, snippet, vector
from .build.values import (
    Array,
    Domain,
    IndexSet,
    combine,
    either,
    equal,
    new_index,
    norm,
    product,
    squared_norm,
    summed,
    tabulate,
)
from .kinds.functions import FUNCTIONS
from .term import (
    FALSE,
    ONE,
    PI,
    TRUE,
    ZERO,
    Term,
    bare,
    conjunction,
    is_formula,
    make,
    node,
    num,
    shown,
    var,
)

MAX_DEPTH = 250
MAX_EXPONENT = 10_000  # of a numeral such as 1e-30

CONSTANTS = {"pi": PI, "E": shown("e", node("exp", ONE))}
FOLDS = {"sum": "sum", "prod": "prod", "max": "maximum", "min": "minimum", "all": "all", "any": "any"}
BUILT_IN = (FUNCTIONS.keys() - {"pow"}) | FOLDS.keys() | {"implies", "dot", "norm", "range", "len"}

_ARITHMETIC = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"}
_SET_SIGNS = {ast.Sub: "∖", ast.BitAnd: "∩", ast.BitOr: "∪"}
_RELATIONS = {ast.Lt: "lt", ast.LtE: "le", ast.Eq: "eq", ast.NotEq: "ne", ast.GtE: "ge", ast.Gt: "gt"}
_ADVICE = {
    ast.BitXor: "`^` is not a power in Python; write `**`",
    ast.FloorDiv: "`//` is not supported; write floor(a/b)",
    ast.Mod: "`%` is not supported; write a - b*floor(a/b)",
    ast.BitAnd: "`&` joins index sets only; for formulas write `and`",
    ast.BitOr: "`|` joins index sets only; for formulas write `or`",
}


class Reader:
    """Evaluates syntax trees to terms, arrays and index sets. `source` is the text that was parsed."""

    def __init__(self, source: str, names: dict[str, Any]) -> None:
        self.source = source
        self.names: ChainMap[str, Any] = ChainMap(names)
        self.clauses: list[Clause] = []  # what surrounds the expression being read
        self.locals = 0  # how many indices are open
        self._depth = 0

    def read(self, tree: ast.expr) -> Any:
        self._depth += 1
        try:
            if self._depth > MAX_DEPTH:
                raise InputError(f"the expression is nested more than {MAX_DEPTH} deep")
            method = getattr(self, f"read_{type(tree).__name__.lower()}", None)
            if method is None:
                raise InputError(f"{snippet(tree)} is not supported")
            return method(tree)
        except InputError as error:
            if error.line is None:
                error.line = tree.lineno
                if "`" not in error.message and self._depth <= MAX_DEPTH:
                    error.message += f", in {snippet(tree)}"
            raise
        finally:
            self._depth -= 1

    def lookup(self, name: str) -> Any:
        """A name that is not local."""
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name in BUILT_IN:
            return BuiltIn(name)
        raise InputError(f"`{name}` is not declared")

    def read_name(self, tree: ast.Name) -> Any:
        return self.names[tree.id] if tree.id in self.names else self.lookup(tree.id)

    def read_constant(self, tree: ast.Constant) -> Any:
        if isinstance(tree.value, bool):
            return TRUE if tree.value else FALSE
        if isinstance(tree.value, int):
            return num(tree.value)
        if not isinstance(tree.value, float):
            raise InputError(f"{snippet(tree)} is not a real number")
        text = ast.get_source_segment(self.source, tree) or ""
        digits = Decimal(text)
        if abs(digits.adjusted()) > MAX_EXPONENT:
            raise InputError(f"`{text}` has an exponent beyond {MAX_EXPONENT}")
        return shown(text, num(fmpq(*digits.as_integer_ratio())))

    def read_unaryop(self, tree: ast.UnaryOp) -> Any:
        value = self.read(tree.operand)
        if isinstance(tree.op, ast.Not):
            return node("not", formula(value))
        if isinstance(tree.op, ast.Invert):
            raise InputError("`~` is not supported; write `not`")
        return (
            quantity(value)
            if isinstance(tree.op, ast.UAdd)
            else combine(lambda a: node("neg", a), quantity(value))
        )

    def read_binop(self, tree: ast.BinOp) -> Any:
        return self.operate(type(tree.op), self.read(tree.left), self.read(tree.right))

    def operate(self, operator: type[ast.operator], left: Any, right: Any) -> Any:
        if isinstance(left, IndexSet) and operator in _SET_SIGNS:
            if not isinstance(right, IndexSet | set):
                raise InputError(f"expected a set such as {{i}}, found {describe(right)}")
            return left.combined(
                _SET_SIGNS[operator], tuple(sorted(right)) if isinstance(right, set) else right
            )
        if operator not in _ARITHMETIC and operator is not ast.MatMult:
            raise InputError(_ADVICE.get(operator, "this operator is not supported"))
        if isinstance(left, list) or isinstance(right, list):
            raise InputError("arithmetic on a list is ambiguous; write it as a comprehension over a range")
        a, b = quantity(left), quantity(right)
        if operator is ast.MatMult:
            if not (isinstance(a, Array) and isinstance(b, Array)):
                raise InputError("`@` needs vectors or matrices on both sides")
            return product(a, b)
        op = _ARITHMETIC[operator]
        if isinstance(a, Term) and isinstance(b, Term):
            square = squared_norm(a, b) if op == "pow" else None
            return node(op, a, b) if square is None else square
        both = isinstance(a, Array) and isinstance(b, Array)
        if not {"add": both, "sub": both, "mul": not both, "div": isinstance(b, Term), "pow": False}[op]:
            raise InputError(f"shape mismatch: {describe(a)} and {describe(b)} cannot be combined this way")
        return combine(lambda x, y: node(op, x, y), a, b)

    @contextmanager
    def under(self, clause: Clause) -> Iterator[None]:
        self.clauses.append(clause)
        try:
            yield
        finally:
            self.clauses.pop()

    def read_guarded(self, test: Term, tree: ast.expr) -> Any:
        with self.under(Clause(None, test=test)):
            return self.read(tree)

    def read_boolop(self, tree: ast.BoolOp) -> Term:
        is_and = isinstance(tree.op, ast.And)
        parts: list[Term] = []
        for value in tree.values:
            reached = conjunction(p if is_and else node("not", p) for p in parts)
            parts.append(formula(self.read_guarded(reached, value)))
        return make("and" if is_and else "or", tuple(parts))

    def read_ifexp(self, tree: ast.IfExp) -> Any:
        test = formula(self.read(tree.test))
        then, otherwise = (
            self.read_guarded(test, tree.body),
            self.read_guarded(node("not", test), tree.orelse),
        )
        if isinstance(then, Array) and isinstance(otherwise, Array):
            return either(test, then, otherwise)
        kind = formula if isinstance(then, Term) and is_formula(then) else number
        return node("ite", test, kind(then), kind(otherwise))

    def links(self, tree: ast.Compare) -> Iterator[tuple[Term, ast.expr]]:
        """Each comparison of a chain, with the syntax of its right side."""
        left = self.read(tree.left)
        for operator, side in zip(tree.ops, tree.comparators, strict=True):
            right = self.read(side)
            yield self.compare(type(operator), left, right), side
            left = right

    def compare(self, operator: type[ast.cmpop], left: Any, right: Any) -> Term:
        if operator in (ast.In, ast.NotIn):
            if isinstance(right, IndexSet):
                member = right.contains(number(left))
            elif isinstance(right, tuple | list | set):
                options = sorted(right) if isinstance(right, set) else right
                member = make("or", tuple(node("eq", number(left), number(item)) for item in options))
            else:
                raise InputError(f"expected a set after `in`, found {describe(right)}")
            return member if operator is ast.In else node("not", member)
        if isinstance(left, IndexSet) and isinstance(right, IndexSet) and operator in _RELATIONS:
            return left.compared(_RELATIONS[operator], right)
        if operator not in _RELATIONS:
            raise InputError("`is` is not supported; write `==`")
        a, b = quantity(left), quantity(right)
        if isinstance(a, Term) and isinstance(b, Term):
            return node(_RELATIONS[operator], a, b)
        if not (isinstance(a, Array) and isinstance(b, Array)):
            raise InputError(f"shape mismatch: {describe(a)} is compared with {describe(b)}")
        if operator not in (ast.Eq, ast.NotEq):
            raise InputError("vectors have no order; compare their entries with all(...)")
        return equal(a, b) if operator is ast.Eq else node("not", equal(a, b))

    def read_compare(self, tree: ast.Compare) -> Term:
        return conjunction(link for link, _ in self.links(tree))

    def read_tuple(self, tree: ast.Tuple) -> tuple[Any, ...]:
        return tuple(self.read_all(tree.elts))

    def read_list(self, tree: ast.List) -> list[Any]:
        return self.read_all(tree.elts)

    def read_set(self, tree: ast.Set) -> set[Term]:
        return {number(item) for item in self.read_all(tree.elts)}

    def read_all(self, trees: Sequence[ast.expr]) -> list[Any]:
        items: list[Any] = []
        for tree in trees:
            items += self.items(self.read(tree.value)) if isinstance(tree, ast.Starred) else [self.read(tree)]
        return items

    def items(self, value: Any) -> list[Any]:
        """The members of something whose length is fixed."""
        if isinstance(value, tuple | list):
            return list(value)
        if isinstance(value, Array) and (size := constant(value.shape[0])) is not None:
            return [value[num(position)] for position in range(size)]
        raise InputError(f"expected a range, an index set or a list of fixed length, found {describe(value)}")

    def read_subscript(self, tree: ast.Subscript) -> Any:
        return self.subscript(self.read(tree.value), self.read(tree.slice))

    def subscript(self, value: Any, key: Any) -> Any:
        if isinstance(value, tuple | list) and (position := constant(key)) is not None:
            if not -len(value) <= position < len(value):
                raise InputError(f"there is no item {position} among {len(value)}")
            return value[position]
        value = quantity(value)
        for index in key if isinstance(key, tuple) else (key,):
            if not isinstance(value, Array):
                raise InputError("shape mismatch: there are more indices than dimensions")
            value = value[number(index)]
        return value

    def bind(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
            return
        if not isinstance(target, ast.Tuple | ast.List):
            raise InputError(f"cannot assign to {snippet(target)}; only to plain names")
        items = self.items(value)
        if len(items) != len(target.elts):
            raise InputError(f"{snippet(target)} has {len(target.elts)} names for {len(items)} values")
        for part, item in zip(target.elts, items, strict=True):
            self.bind(part, item)

    @contextmanager
    def scope(self) -> Iterator[None]:
        names, count = self.names, self.locals
        self.names = names.new_child()
        try:
            yield
        finally:
            self.names, self.locals = names, count

    def new_local(self, target: ast.expr, integer: bool = True, shape: tuple[Term, ...] = ()) -> Term:
        """Bind a name to a variable that no term in sight mentions."""
        if not isinstance(target, ast.Name):
            raise InputError(f"an index must be one name, not {snippet(target)}")
        self.locals += 1
        local = var(target.id, integer, shape, serial=self.locals)
        self.names[target.id] = local
        return local

    def enter(self, target: ast.expr, over: IndexSet | Domain) -> Clause:
        """Bind the target to an arbitrary member."""
        if isinstance(over, IndexSet):
            index = self.new_local(target)
            return Clause(index, over.low, over.high, over.filter(index))
        variable = self.new_local(target, over.integer, over.shape)
        self.names[variable.data.name] = over.member(variable)
        return Clause(variable, domain=over)

    def comprehend(
        self, element: ast.expr, loops: Sequence[ast.comprehension], finish: Callable[..., Any]
    ) -> Any:
        """Read `element` under the loops, and return `finish(clauses, value)`."""
        clauses = []
        with self.scope(), ExitStack() as stack:
            for loop in loops:
                over = self.read(loop.iter)
                if not isinstance(over, IndexSet | Domain):
                    raise InputError(
                        f"an index must run over range(...) or an index set, not {describe(over)}"
                    )
                clause = self.enter(loop.target, over)
                for condition in loop.ifs:
                    with self.under(clause):
                        clause = replace(
                            clause, test=conjunction([clause.test, formula(self.read(condition))])
                        )
                clauses.append(clause)
                stack.enter_context(self.under(clauses[-1]))
            return finish(clauses, self.read(element))

    def unrolled(self, tree: ast.GeneratorExp | ast.ListComp) -> list[Any] | None:
        """The items of a comprehension over a Python list; None if it runs over a range."""
        return None

    def read_listcomp(self, tree: ast.ListComp) -> Any:
        def finish(clauses: list[Clause], value: Any) -> Array:
            (clause, *others) = clauses
            if (
                others
                or bare(clause.test) is not TRUE
                or clause.low is not ZERO
                or clause.index is None
                or clause.domain
            ):
                raise InputError("a vector is written `[entry for t in range(n)]`, with no filter")
            return tabulate(clause.index, clause.high, quantity(value))

        items = self.unrolled(tree)
        return self.comprehend(tree.elt, tree.generators, finish) if items is None else items

    def read_setcomp(self, tree: ast.SetComp) -> IndexSet:
        def finish(clauses: list[Clause], value: Any) -> IndexSet:
            if len(clauses) != 1 or value is not clauses[0].index or clauses[0].domain:
                raise InputError("an index set is written `{i for i in range(n) if ...}`")
            return IndexSet(number(value), clauses[0].low, clauses[0].high, clauses[0].test)

        found: IndexSet = self.comprehend(tree.elt, tree.generators, finish)
        return found

    def read_fold(self, name: str, tree: ast.GeneratorExp | ast.ListComp) -> Any:
        def finish(clauses: list[Clause], value: Any) -> Term | Array:
            if name == "sum" and isinstance(value, Array):
                for c in reversed(clauses):
                    if c.index is None or c.domain:
                        raise InputError("a sum runs over a range or an index set")
                    value = summed(c.index, (c.low, c.high, c.test), value)
                return quantity(value)
            return fold(FOLDS[name], clauses, formula(value) if name in ("all", "any") else number(value))

        items = self.unrolled(tree)
        return (
            self.comprehend(tree.elt, tree.generators, finish) if items is None else self.apply(name, [items])
        )

    def read_call(self, tree: ast.Call) -> Any:
        return self.call(self.read(tree.func), tree)

    def call(self, callee: Any, tree: ast.Call) -> Any:
        if not isinstance(callee, BuiltIn):
            raise InputError(f"{snippet(tree.func)} is {describe(callee)}, not a function; is a `*` missing?")
        if tree.keywords:
            raise InputError(f"`{callee.name}` takes no keyword arguments")
        match tree.args:
            case [ast.GeneratorExp() | ast.ListComp() as loops] if callee.name in FOLDS:
                return self.read_fold(callee.name, loops)
            case [first, second] if callee.name == "implies":
                premise = formula(self.read(first))
                return node("implies", premise, formula(self.read_guarded(premise, second)))
        return self.apply(callee.name, self.read_all(tree.args))

    def apply(self, name: str, args: list[Any]) -> Any:
        match name, args:
            case "range", [_] | [_, _]:
                low, high = map(number, [ZERO, *args][-2:])
                return IndexSet(new_index(low, high, name="i"), low, high)
            case "len", [IndexSet() as members]:
                return members.size()
            case "len", [list() | tuple() as items]:
                return num(len(items))
            case "len", [Array() as array] if array.display.op == "var":
                # Like a range, an array under a quantifier is empty if its size is negative.
                return node("max", array.shape[0], ZERO) if array.display.data.serial else array.shape[0]
            case "dot", [left, right]:
                return product(vector(left), vector(right))
            case "norm", [value]:
                return norm(vector(value))
            case "all" | "any", [list() | tuple() as items]:
                return make("and" if name == "all" else "or", tuple(map(formula, items)))
            case "sum" | "prod", [list() | tuple() as items]:
                operator, empty = (ast.Add, ZERO) if name == "sum" else (ast.Mult, ONE)
                return reduce(lambda a, b: self.operate(operator, a, b), items) if items else empty
            case "max" | "min", [list() | tuple() as items] if items:
                return reduce(lambda a, b: node(name, a, b), map(number, items))
            case "max" | "min", [_, _, *_]:
                return self.apply(name, [args])
            case "log", [value, base]:
                ratio = node("div", node("log", number(value)), node("log", number(base)))
                return shown("log_{1:atom}({0})", ratio, value, base)
        if name in FOLDS:
            raise InputError(f"`{name}` takes a comprehension, as in {name}(... for i in range(n))")
        if name not in FUNCTIONS or len(args) != FUNCTIONS[name].arity:
            raise InputError(f"`{name}` cannot take {' and '.join(map(describe, args)) or 'no arguments'}")
        return node(name, *map(number, args))

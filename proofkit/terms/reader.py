"""Reads Python expressions as exact mathematics, through `build/`. Nothing is executed or simplified."""

from __future__ import annotations

import ast
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from typing import Any, TypeVar

from flint import fmpq

from ..errors import IllFormed, InputError
from .build import binders, calculus, maps, operators, words
from .build.arrays import Array
from .build.binders import FOLDS, Clause
from .build.domains import Domain, IndexSet
from .build.leftovers import all_but, keeping, unneeded
from .build.sorts import constant, describe, formula, number, quantity
from .term import FALSE, TRUE, Term, conjunction, given, in_range, make, node, num, shown, var

MAX_DEPTH = 250
MAX_GUARDS = 12  # links before a call that count as its guard; all of them would make a long chain quadratic
MAX_EXPONENT = 10_000  # of a numeral such as 1e-30

T = TypeVar("T")
Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp

UNBOUND = object()  # the value of a name that belongs to a scope, until it is assigned

_OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "div",
    ast.Pow: "pow",
    ast.MatMult: "@",
    ast.BitAnd: "&",
    ast.BitOr: "|",
}
_RELATIONS = {ast.Lt: "lt", ast.LtE: "le", ast.Eq: "eq", ast.NotEq: "ne", ast.GtE: "ge", ast.Gt: "gt"}
_ADVICE = {
    ast.BitXor: "`^` is not a power in Python; write `**`",
    ast.FloorDiv: "`//` is not supported; write floor(a/b)",
    ast.Mod: "`%` is not supported; write a - b*floor(a/b)",
}


@dataclass(frozen=True)
class BuiltIn:
    name: str


def snippet(tree: ast.AST) -> str:
    text = ast.unparse(tree).splitlines()[0]
    return f"`{text if len(text) <= 60 else text[:57] + '...'}`"


def targets(tree: ast.AST) -> list[str]:
    return [part.id for part in ast.walk(tree) if isinstance(part, ast.Name)]


class Reader:
    """Evaluates syntax trees to terms, arrays and index sets. `source` is the text that was parsed."""

    def __init__(self, source: str, names: dict[str, Any]) -> None:
        self.source = source
        self.names: ChainMap[str, Any] = ChainMap(names)
        self.clauses: list[Clause] = []  # what surrounds the expression being read
        self.locals = 0  # how many indices are open
        self.depth = 0

    def read(self, tree: ast.expr) -> Any:
        self.depth += 1
        try:
            if self.depth > MAX_DEPTH:
                raise InputError(f"the expression is nested more than {MAX_DEPTH} deep")
            method = getattr(self, f"read_{type(tree).__name__.lower()}", None)
            if method is None:
                raise InputError(f"{snippet(tree)} is not supported")
            try:
                return method(tree)
            except IllFormed as error:
                raise InputError(str(error)) from None
        except InputError as error:
            if error.line is None:
                error.line = tree.lineno
                if "`" not in error.message and self.depth <= MAX_DEPTH:
                    error.message += f", in {snippet(tree)}"
            raise
        finally:
            self.depth -= 1

    def lookup(self, name: str) -> Any:
        """A name that is not local."""
        if name in words.CONSTANTS or name in words.DOMAINS:
            return words.CONSTANTS[name] if name in words.CONSTANTS else words.DOMAINS[name]
        if name in words.WORDS:
            return BuiltIn(name)
        raise InputError(f"`{name}` is not declared")

    def read_name(self, tree: ast.Name) -> Any:
        value = self.names[tree.id] if tree.id in self.names else self.lookup(tree.id)
        if value is UNBOUND:
            raise InputError(
                f"`{tree.id}` is used before it is assigned, or outside the block that assigns it"
            )
        return value

    def read_attribute(self, tree: ast.Attribute) -> Any:
        return self.attribute(self.read(tree.value), tree)

    def attribute(self, value: Any, tree: ast.Attribute) -> Any:
        if isinstance(value, Array) and tree.attr == "T":
            return value.transposed()
        if isinstance(value, Array) and tree.attr == "shape" and not value.is_row:
            return value.shape
        raise InputError(f"{snippet(tree)} is not supported on {describe(value)}")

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
        return quantity(value) if isinstance(tree.op, ast.UAdd) else operators.negative(value)

    def read_binop(self, tree: ast.BinOp) -> Any:
        return self.operate(type(tree.op), self.read(tree.left), self.read(tree.right))

    def operate(self, operator: type[ast.operator], left: Any, right: Any) -> Any:
        if operator not in _OPERATORS:
            raise InputError(_ADVICE.get(operator, "this operator is not supported"))
        return operators.operate(_OPERATORS[operator], left, right)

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
        then = self.read_guarded(test, tree.body)
        return operators.conditional(test, then, self.read_guarded(node("not", test), tree.orelse))

    def links(self, tree: ast.Compare) -> list[tuple[Term, ast.expr]]:
        """Each comparison of a chain, with the syntax of its right side."""
        left = self.read(tree.left)
        found: list[tuple[Term, ast.expr]] = []
        for operator, side in zip(tree.ops, tree.comparators, strict=True):
            with self.under(
                Clause(None, test=conjunction(link for link, _ in found[-MAX_GUARDS:]), is_link=True)
            ):
                right = self.read(side)
            found.append((self.compare(type(operator), left, right), side))
            left = right
        return found

    def compare(self, operator: type[ast.cmpop], left: Any, right: Any) -> Term:
        if operator in (ast.In, ast.NotIn):
            member = operators.is_member(left, right)
            return member if operator is ast.In else node("not", member)
        if operator not in _RELATIONS:
            raise InputError("`is` is not supported; write `==`")
        return operators.compare(_RELATIONS[operator], left, right)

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
        if isinstance(value, Array) and value.is_sympy_matrix:
            raise InputError("sympy runs through a MatrixSymbol entry by entry; write `A[i, j]` over ranges")
        if isinstance(value, Array) and (size := constant(value.shape[0])) is not None:
            return [value[num(position)] for position in range(size)]
        raise InputError(f"expected a range, an index set or a list of fixed length, found {describe(value)}")

    def read_subscript(self, tree: ast.Subscript) -> Any:
        return self.subscript(self.read(tree.value), self.read(tree.slice))

    def subscript(self, value: Any, key: Any) -> Any:
        return operators.subscript(value, key)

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
    def scope(self, own: Iterable[str] = ()) -> Iterator[None]:
        """As in Python, its `own` names hide outer ones from the start."""
        names, count = self.names, self.locals
        self.names = names.new_child(dict.fromkeys(own, UNBOUND))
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

    def enter(self, target: ast.expr, over: IndexSet | Domain, is_average: bool = False) -> Clause:
        """Bind the target to an arbitrary member."""
        if isinstance(over, IndexSet):
            index = self.new_local(target)
            return Clause(index, over.low, over.high, over.filter(index))
        if over.law is not None and not is_average:
            raise InputError("only `Pr` and `E` run over a law; for all vectors write `arrays(d)`")
        variable = self.new_local(target, over.integer, over.shape)
        self.names[variable.data.name] = over.member(variable)
        return Clause(variable, test=over.admits(variable), domain=over)

    def arbitrary(self, target: ast.expr, over: IndexSet | Domain) -> tuple[Term, Term]:
        """For a block of steps: the member, and all that is asked of it."""
        clause = self.enter(target, over)
        assert clause.index is not None
        limits = TRUE if clause.domain else in_range(clause.index, clause.low, clause.high)
        requires = over.has_whole_limits if isinstance(over, IndexSet) else over.requires
        return clause.index, given(requires, conjunction([limits, clause.test]))

    def comprehend(
        self,
        tree: Comprehension,
        finish: Callable[[list[Clause], Any], T],
        first: Any = None,
        is_average: bool = False,
    ) -> T:
        """Read the element under the loops. `first` is what the first runs over, if that has been read."""
        clauses: list[Clause] = []
        first = self.read(tree.generators[0].iter) if first is None else first
        with (
            self.scope(name for loop in tree.generators for name in targets(loop.target)),
            ExitStack() as stack,
        ):
            for loop in tree.generators:
                over = self.read(loop.iter) if clauses else first
                if not isinstance(over, IndexSet | Domain):
                    raise InputError(
                        f"an index must run over range(...) or an index set, not {describe(over)}"
                    )
                clause = self.enter(loop.target, over, is_average)
                for condition in loop.ifs:
                    with self.under(clause):
                        clause = replace(
                            clause, test=conjunction([clause.test, formula(self.read(condition))])
                        )
                clauses.append(clause)
                stack.enter_context(self.under(clause))
            return finish(clauses, self.read(tree.elt))

    def unrolled(self, tree: Comprehension, over: Any) -> list[Any]:
        """The items of a comprehension over a Python list. Its turns share their variable, as in Python."""
        loop, *inner = tree.generators
        items, found = self.items(over), []
        if inner or loop.ifs:
            raise InputError("a comprehension over a list takes no filter and no second `for`")
        with self.scope():
            for item in items:
                self.bind(loop.target, item)
                found.append(self.read(tree.elt))
        spare = [part for item, value in zip(items, found, strict=True) for part in unneeded(item, value)]
        return [keeping(value, spare) for value in found]

    def read_listcomp(self, tree: ast.ListComp) -> Any:
        over = self.read(tree.generators[0].iter)
        if isinstance(over, IndexSet | Domain):
            return self.comprehend(tree, binders.listed, over)
        return self.unrolled(tree, over)

    def read_setcomp(self, tree: ast.SetComp) -> IndexSet:
        return self.comprehend(tree, binders.index_set)

    def read_fold(self, name: str, tree: ast.GeneratorExp | ast.ListComp) -> Any:
        over = self.read(tree.generators[0].iter)
        if isinstance(over, IndexSet | Domain):
            return self.comprehend(tree, partial(binders.folded, name), over)
        items = self.unrolled(tree, over)
        if isinstance(tree, ast.ListComp) or name not in ("all", "any"):
            return self.apply(name, [items])
        # A generator stops at the first item that settles it, but the list under it has been built.
        return keeping(
            words.apply(name, [items]), all_but(over)[1:] if isinstance(over, list | tuple) else ()
        )

    def read_call(self, tree: ast.Call) -> Any:
        callee = self.read_callee(tree.func)
        is_mean = callee is words.CONSTANTS["E"]
        return self.call(BuiltIn("E") if is_mean else callee, tree)

    def read_callee(self, tree: ast.expr) -> Any:
        return self.read(tree)

    def call(self, callee: Any, tree: ast.Call) -> Any:
        if isinstance(callee, maps.Map) and not tree.keywords:
            return callee(*self.read_all(tree.args))
        if not isinstance(callee, BuiltIn):
            raise InputError(f"{snippet(tree.func)} is {describe(callee)}, not a function; is a `*` missing?")
        name = callee.name
        match tree.args, tree.keywords:
            case _, [] | [ast.keyword("of")] if name == "arrays":
                shape = self.read_all(tree.args)
                return words.arrays(shape, self.read(tree.keywords[0].value) if tree.keywords else Domain())
            case [ast.GeneratorExp() as loops], [] if name in ("Pr", "E"):
                return self.comprehend(loops, partial(binders.average, name), is_average=True)
            case _, [ast.keyword("given", condition)] if name in words.FAMILIES:
                return words.apply(name, self.read_all(tree.args), given=self.read(condition))
            case _, [_, *_]:
                raise InputError(f"`{name}` takes no {'other ' * (name == 'arrays')}keyword arguments")
            case [ast.GeneratorExp() | ast.ListComp() as loops], _ if name in FOLDS:
                return self.read_fold(name, loops)
            case [ast.GeneratorExp() as loops], _ if name in maps.COMPREHENSIONS:
                return self.comprehend(loops, maps.COMPREHENSIONS[name])
            case [body, ast.Name() as variable, *limits], _ if name in calculus.BINDING:
                return self.read_binding(name, body, variable, limits)
            case [first, second], _ if name == "implies":
                premise = formula(self.read(first))
                return node("implies", premise, formula(self.read_guarded(premise, second)))
        return self.apply(name, self.read_all(tree.args))

    def variable_of_binder(self, name: ast.Name) -> Term:
        return self.new_local(name, integer=False)

    def read_binding(self, name: str, body: ast.expr, variable: ast.Name, limits: list[ast.expr]) -> Any:
        """A word such as `integral(t, x, a, b)`, which binds x in t."""
        rest = [
            a.value if isinstance(a, ast.Constant) and isinstance(a.value, str) else self.read(a)
            for a in limits
        ]
        with self.scope():
            x = self.variable_of_binder(variable)
            return words.called(name, calculus.BINDING[name], [self.read(body), x, *rest], {})

    def apply(self, name: str, args: list[Any]) -> Any:
        value = words.apply(name, args)
        return keeping(value, args[0][1:]) if name in ("all", "any") else value

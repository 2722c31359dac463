"""What a script means, with no code of proofkit's: Python runs it at a point, on sympy's exact numbers.

Names, closures, loops and the order of evaluation are Python's own. The language differs on purpose in these:

- literals are exact, an array has no negative index, and a reversed `Sum` is empty;
- a comprehension over a range is a vector, whose conditional entries need be defined only where taken;
- `u == v` is an `all` over the entries, so it stops at the first that differs;
- an assignment, or an argument that its function mentions, need be defined only where it is used.
"""

import ast
import dis
import inspect
import math
import operator
from functools import lru_cache, partial
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import sympy as sp
from plain_sympy import CALLS
from plain_values import Array, Indices, Later, Law, Real, Symbol, average, fails, moved, now, require, run
from reference import NoValue, TooClose

FILE = "<script>"
GRID = [sp.Rational(n, 2) for n in (0, 2, -2, 1, -1, 4)]


class Outside(Exception):
    """The point does not meet a hypothesis."""


class Step(NamedTuple):
    status: str  # holds, fails, undefined or unsure
    spared: bool = False  # it may be called undefined too


class Outcome(NamedTuple):
    steps: dict  # by line, the first time that it did not hold
    in_doubt: bool
    values: dict  # the first number that each `SOME(n)` was compared with


def _call(name, *args):
    return ast.Call(ast.Name(name, ast.Load()), list(args), [])


def _thunk(tree, *parameters):
    return ast.Lambda(ast.arguments([], [*map(ast.arg, parameters)], None, [], [], None, []), tree)


class _Rewriter(ast.NodeTransformer):
    def later(self, tree, whole=False):
        """Unless it is needed `whole`, each item of a display waits on its own."""
        if isinstance(tree, ast.GeneratorExp | ast.Starred):
            return self.visit(tree)
        is_display = isinstance(tree, ast.List | ast.Tuple | ast.Dict)
        return _call("_Later", _thunk(self.display(tree) if is_display and not whole else self.visit(tree)))

    def display(self, tree, whole=False):
        if isinstance(tree, ast.Dict):
            return ast.Dict([*map(self.visit, tree.keys)], [self.later(v, whole) for v in tree.values])
        return type(tree)([self.later(item, whole) for item in tree.elts], ast.Load())

    def visit_List(self, tree):
        return _call("_defined", self.display(tree, True)) if isinstance(tree.ctx, ast.Load) else tree

    visit_Tuple = visit_List

    def visit_Dict(self, tree):
        return _call("_defined", self.display(tree, True))

    def visit_Constant(self, tree):
        return _call("_exact", ast.Constant(str(tree.value))) if type(tree.value) in (int, float) else tree

    def visit_Name(self, tree):
        return _call("_now", tree) if isinstance(tree.ctx, ast.Load) else tree

    def visit_Subscript(self, tree):
        is_literal = ast.unparse(tree.slice).lstrip("-").isdigit()
        return _call("_item", self.visit(tree.value), self.visit(tree.slice), ast.Constant(is_literal))

    def visit_IfExp(self, tree):
        self.generic_visit(tree)
        return ast.IfExp(_call("_branch", tree.test), tree.body, tree.orelse)

    def visit_Compare(self, tree):
        self.generic_visit(tree)
        name = {ast.Eq: "eq", ast.NotEq: "ne"}.get(type(tree.ops[0]))
        if name is None or len(tree.ops) > 1:
            return tree
        sides = ast.Tuple([tree.left, *tree.comparators], ast.Load())
        return ast.copy_location(_call("_compared", ast.Constant(name), _thunk(sides)), tree)

    def visit_ListComp(self, tree):
        first, rank = tree.generators[0], 1 + isinstance(tree.elt, ast.ListComp)
        over, element = self.visit(first.iter), self.later(tree.elt, True)
        loop = ast.comprehension(
            first.target, ast.Name("_over", ast.Load()), [*map(self.visit, first.ifs)], 0
        )
        loops = [loop, *map(self.visit, tree.generators[1:])]
        return _call("_listed", _thunk(ast.ListComp(element, loops), "_over"), over, ast.Constant(rank))

    def visit_SetComp(self, tree):
        self.generic_visit(tree)
        return _call("_members", ast.GeneratorExp(tree.elt, tree.generators))

    def visit_Call(self, tree):
        args, is_sympy = tree.args, isinstance(tree.func, ast.Attribute)
        if is_sympy:
            args = args if ast.unparse(tree.func.value) == "sp" else [tree.func.value, *args]
        callee = _call("_sympy", ast.Constant(tree.func.attr)) if is_sympy else self.visit(tree.func)
        call = _call("_apply", callee, *(self.later(arg, not is_sympy) for arg in args))
        call.keywords = [ast.keyword(k.arg, self.later(k.value, True)) for k in tree.keywords]
        return call

    def visit_FunctionDef(self, tree):
        decorators, tree.decorator_list = tree.decorator_list, []
        self.generic_visit(tree)
        tree.decorator_list = decorators
        return tree

    def visit_Assign(self, tree):
        def assigned(value):
            has_call = any(isinstance(part, ast.Call) for part in ast.walk(value))
            return _call("_assigned", self.later(value, True), ast.Constant(has_call))

        is_several = isinstance(tree.targets[0], ast.Tuple)
        tree.value = (
            ast.Tuple([*map(assigned, tree.value.elts)], ast.Load()) if is_several else assigned(tree.value)
        )
        return tree

    def visit_AugAssign(self, tree):
        value = ast.BinOp(ast.Name(tree.target.id, ast.Load()), tree.op, tree.value)
        return self.visit_Assign(ast.Assign([tree.target], value))

    def step(self, name, tree):
        return _call(name, ast.Constant(tree.lineno), _thunk(self.visit(tree)))

    def visit_Assert(self, tree):
        return ast.Expr(self.step("_step", tree.test))

    def visit_With(self, tree):
        conditions = tree.items[0].context_expr.args
        test = ast.copy_location(ast.BoolOp(ast.And(), [*conditions, ast.Constant(True)]), tree)
        return ast.If(self.step("_heading", test), [*map(self.visit, tree.body)], [])

    def visit_For(self, tree):
        return ast.For(tree.target, self.step("_heading", tree.iter), [*map(self.visit, tree.body)], [])


@lru_cache(maxsize=4)
def _compiled(source):
    functions = [part for part in ast.parse(source).body if isinstance(part, ast.FunctionDef)]
    if isinstance(last := functions[-1].body[-1], ast.Return):
        functions[-1].body[-1] = ast.Assert(last.value)
    return compile(ast.fix_missing_locations(_Rewriter().visit(ast.Module(functions, []))), FILE, "exec")


def _defined(items):
    for item in items.values() if isinstance(items, dict) else items:
        now(item)
    return items


def _item(items, key, is_literal):
    if isinstance(items, list | tuple):
        require(-len(items) <= int(key) < len(items))
        run.spared |= int(key) < 0 and not is_literal  # the list may be taken for an array
    return now(items[key])


def _branch(test):
    run.branches += 1
    return test


def _compared(name, sides):
    try:
        left, right = sides()
    except NoValue:
        outer, run.by_entries = run.by_entries, True
        try:
            with moved({}):  # so that no name keeps a vector with holes
                left, right = sides()
        finally:
            run.by_entries = outer
        require(isinstance(left, Array) or isinstance(right, Array))
    return getattr(operator, name)(left, right)


def _entry(later):
    before = run.branches
    if fails(later):
        require(run.branches > before or run.by_entries)
        run.spared = True
        return sp.nan
    return now(later).entries if isinstance(now(later), Array) else now(later).expr


def _listed(comprehension, over, rank):
    items = comprehension(over)
    if not isinstance(over, Indices):
        return _defined(items)
    entries = [*map(_entry, items)]
    return Array(np.reshape(np.array(entries, dtype=object), (len(items),) * rank))


def _members(members):
    """A filter need be defined only where the set is asked about, which Python cannot tell."""
    try:
        return Indices(map(int, members))
    except NoValue:
        raise TooClose from None


def _assigned(later, has_call):
    """A call into sympy is checked at its line if its result is not used."""
    try:
        if has_call and fails(later):
            run.in_doubt = True
    except TooClose:
        run.in_doubt = True
    return later


def _apply(function, *args, **keywords):
    code = getattr(function, "__code__", None)
    if code and code.co_filename == FILE:
        mentioned = {step.argval for step in dis.get_instructions(code) if step.opname.startswith("LOAD")}
        for name, argument in inspect.signature(function).bind(*args, **keywords).arguments.items():
            if fails(argument):
                require(name in mentioned)
                run.spared = True
    return now(function(*args, **keywords))


def _eager(function):
    return lambda *args: function(*map(now, args))


def _over_items(function):
    return _eager(lambda *args: function(map(now, args if len(args) > 1 else args[0])))


def _extreme(pick, items):
    require(items := list(items))
    return pick(items)


def _bernoulli(p):
    require(Real(0) <= p <= 1)
    return Law([(Real(0), 1 - p.expr), (Real(1), p.expr)])


def _subsets(members):
    return [Indices(part) for size in range(len(members) + 1) for part in combinations(members, size)]


class _Endless(list):
    """A few members of an infinite set. They settle a quantifier only if it stops at one."""

    def __iter__(self):
        yield from super().__iter__()
        raise TooClose


def _assume(*hypotheses):
    if any(fails(hypothesis) or now(hypothesis) is False for hypothesis in hypotheses):
        raise Outside


WORDS = {
    **{f.__name__: _eager(f) for f in (abs, len, zip, enumerate, list, tuple)},
    **{f.__name__: _over_items(f) for f in (sum, math.prod, all, any)},
    **{f.__name__: _over_items(partial(_extreme, f)) for f in (max, min)},
    **dict.fromkeys(("E", "Pr"), average),
    **dict.fromkeys(("definition", "setting"), lambda f: f if f.__code__.co_argcount else Later(f)),
    "lemma": lambda function: function,
    "assume": _assume,
    "range": _eager(lambda *limits: Indices(range(*limits))),
    "implies": lambda premise, conclusion: not _branch(now(premise)) or now(conclusion),
    "iff": _eager(lambda left, right: left == right),
    "relu": _eager(lambda x: max(x, Real(0))),
    "dot": _eager(lambda u, v: u @ v),
    "outer": _eager(lambda u, v: u @ v.T),
    "norm": _eager(lambda u: (u @ u) ** sp.S.Half),
    "subsets": _eager(_subsets),
    "reals": _Endless(GRID),
    "arrays": _eager(lambda n: _Endless(map(Array, product(GRID[:3], repeat=max(int(n), 0))))),
    "bernoulli": _eager(_bernoulli),
    "iid": _eager(lambda count, law: law.rows(count)),
    "ordered": _eager(lambda count, law: law.rows(count, sorted)),
    "_Later": Later,
    "_now": now,
    "_exact": lambda text: Real(sp.Rational(text)),
    "_members": _members,
    "_sympy": CALLS.__getitem__,
    **{f.__name__: f for f in (_defined, _item, _branch, _compared, _listed, _assigned, _apply)},
}


def outcome(source, point):
    """How each step of the script's last function fares; None if the point breaks a hypothesis.

    Raises `TooClose` if it is not known which steps are reached.
    """
    steps, values = {}, {}

    def record(line, status):
        before = steps.get(line, Step("holds"))
        steps[line] = Step(status, before.spared or run.spared) if before.status == "holds" else before

    def step(line, claim):
        try:
            record(line, "holds" if claim() else "fails")
        except NoValue:
            record(line, "undefined")
        except TooClose:
            record(line, "unsure")

    def heading(line, over):
        try:
            found = over()
        except NoValue:
            record(line, "undefined")
            found = ()
        if run.spared:
            raise TooClose
        return found

    class Some:
        def __init__(self, number):
            self.number = int(now(number))

        def __eq__(self, other):
            values.setdefault(self.number, other.expr)
            return True

    run.__init__(point)
    names = {**WORDS, **{name: Symbol(name) for name in point}, "_step": step, "_heading": heading}
    exec(_compiled(source), names := {"__builtins__": {}, "SOME": Some, **names})
    try:
        names["claim"]()
    except Outside:
        return None
    return Outcome(steps, run.in_doubt, values)

"""Records the blocks of a proof, and the witnesses that it chooses."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...errors import InputError
from ...kernel.theorem import decided, promised
from ...notation.printer import show
from ...terms.build.binders import FOLDS, Clause, fold
from ...terms.build.domains import Domain, IndexSet
from ...terms.build.sorts import check_size, constant, formula, number
from ...terms.reader import UNBOUND, BuiltIn
from ...terms.term import (
    TRUE,
    Term,
    conjunction,
    node,
)
from ..outline import Block, Choice, Claim, Item
from .recorder import STATEMENTS, Recorder

_CHOICES = ("choose", "argmax", "argmin")


class Blocks(Recorder):
    @contextmanager
    def block(self) -> Iterator[list[Item]]:
        self.started = True
        saved = self.items_here, list(self.open_locals), self.outer_names, self.hints
        self.items_here, frame, count = [], self.names.maps[0], self.locals
        self.outer_names = {name for name, value in frame.items() if value is not UNBOUND}
        own = frame.keys() - self.outer_names
        yield self.items_here
        frame.update(dict.fromkeys(own, UNBOUND))  # they stood for something only inside the block
        self.locals, (self.items_here, self.open_locals, self.outer_names, self.hints) = count, saved

    def _has_value(self, guard: Term) -> Claim:
        return self.claim(decided(guard), text=f"the condition {show(guard)} is defined", routine=True)

    def local(self, target: ast.expr, over: IndexSet | Domain) -> tuple[Term, Term]:
        """An arbitrary member, and the condition that it meets."""
        if isinstance(target, ast.Name) and target.id in self.outer_names:
            raise InputError(f"`{target.id}` is already in use here; choose another name")
        for size in over.shape if isinstance(over, Domain) else ():
            check_size(size)
        index, guard = self.arbitrary(target, over)
        self.open_locals.append(index)
        return index, guard

    def run_for(self, statement: ast.For) -> None:
        over = self.read(statement.iter)
        fixed = (
            isinstance(over, IndexSet)
            and over.test is TRUE
            and None not in map(constant, (over.low, over.high))
        )
        if not isinstance(over, IndexSet | Domain) or fixed or statement.orelse:
            self.run_turns(statement, over)
            return
        self._require_proof_level("a `for` over a symbolic range")
        with self.block() as items:
            index, guard = self.local(statement.target, over)
            has_value = self._has_value(guard)
            self.outline.formulas.append(guard)
            self.run(statement.body)
        self.items_here.append(Block(index, guard, has_value, items))

    def run_with(self, statement: ast.With) -> None:
        tree = statement.items[0].context_expr
        if (
            len(statement.items) > 1
            or statement.items[0].optional_vars
            or not isinstance(tree, ast.Call)
            or self.callee(tree) != BuiltIn("suppose")
        ):
            raise InputError("the only `with` in a lemma is `with suppose(...):`")
        self._require_proof_level("`suppose`")
        if tree.keywords:
            raise InputError("`suppose` takes formulas; equality is written `==`")
        guard = conjunction(map(formula, self.read_all(tree.args)))
        has_value = self._has_value(guard)
        self.outline.formulas.append(guard)
        with self.block() as items:
            self.run(statement.body)
        self.items_here.append(Block(None, guard, has_value, items))

    def run_assign(self, statement: ast.Assign) -> None:
        tree = statement.value
        callee = self.callee(tree) if isinstance(tree, ast.Call) else None
        if not (isinstance(tree, ast.Call) and isinstance(callee, BuiltIn) and callee.name in _CHOICES):
            super().run_assign(statement)
            return
        self._require_proof_level(f"`{callee.name}`")
        if (
            len(statement.targets) > 1
            or tree.keywords
            or len(tree.args) != 1
            or not isinstance(tree.args[0], ast.GeneratorExp)
        ):
            raise InputError(f"`{callee.name}` is written {STATEMENTS[callee.name]}")

        (loop, *others), element = tree.args[0].generators, tree.args[0].elt
        if others or (callee.name == "choose" and ast.unparse(element) != ast.unparse(loop.target)):
            raise InputError(f"`{callee.name}` is written {STATEMENTS[callee.name]}")

        def existence(clauses: list[Clause], value: Any) -> Term:
            attained = (
                TRUE
                if callee.name == "choose"
                else node("eq", number(value), fold(FOLDS[callee.name[3:]], clauses, value))
            )
            return fold("any", clauses, attained)

        self.started = True
        over = self.read(loop.iter)
        claim = self.claim(self.comprehend(tree.args[0], existence, over), minor=True)
        name, _ = self.local(statement.targets[0], over)
        self.outline.formulas.append(promised(claim.formula, name))
        self.items_here.append(Choice(claim, name))

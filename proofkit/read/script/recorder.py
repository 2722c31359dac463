"""Records the statements of a proof: its hypotheses and its steps."""

from __future__ import annotations

import ast
from collections import ChainMap
from dataclasses import replace
from functools import partial
from typing import Any

from ...errors import InputError
from ...terms.build.arrays import Array
from ...terms.build.binders import Clause, fold
from ...terms.build.chance import OUTCOME, almost_surely
from ...terms.build.domains import IndexSet
from ...terms.build.maps import COMPREHENSIONS, Map
from ...terms.build.sorts import formula, number, quantity
from ...terms.laws import support
from ...terms.reader import BuiltIn, snippet
from ...terms.term import (
    ARGUMENT,
    FALSE,
    TRUE,
    Term,
    conjunction,
    node,
    results_only,
    substitute,
    var,
    variables,
)
from ..outline import Assumed, Call, Chain, Claim, Heading, Induction, Outline, Place
from ..sorted_symbols import SortedSymbol
from .asymptotics import ASYMPTOTICS, Asymptotics
from .declarations import Declared, Definition, Lemma, Setting
from .functions import Unsorted
from .interpreter import Helper
from .meanings import meanings_at
from .origins import Origins
from .schemas import Schema
from .suggest import Ask, answer


class Recorder(Asymptotics):
    def __init__(self, lemma: Declared, ask: Ask = answer) -> None:
        super().__init__(lemma, ask)
        self.lemma = lemma
        heading = lemma.heading if isinstance(lemma, Lemma) else Heading(lemma.name, lemma.label, *self.place)
        self.outline = Outline(heading)
        self.items_here = self.outline.items
        self.open_locals: list[Term] = []
        self.outer_names: set[str] = set()  # those that the current block may not assign
        self.started = False
        self.called_at: Place | None = None  # the use of the schema that is being read
        self.hints: tuple[Term, ...] = ()
        self.grounds: tuple[Term, ...] = ()  # of the next step
        self.settings: list[Setting] = []
        self.named: dict[str, Term] = {}  # the Python names of its symbols
        self.function_names: dict[str, str] = {}  # by their Python names
        self.own_meanings: dict[str, str] = {}  # of the symbols that it names, which outrank those of sizes
        self.described: set[tuple[Declared, str]] = set()

    def lookup(self, name: str) -> Any:
        value = self.derivation.named(super().lookup(name))
        symbol = value.display if isinstance(value, Array) else value
        if isinstance(declared := self.owner.function.__globals__.get(name), SortedSymbol):
            symbol = self.bridge.sorted_variable(declared)
        elif isinstance(value, Map | Unsorted):
            self.function_names[name] = value.name if isinstance(value, Unsorted) else value.display.data.name
        if isinstance(symbol, Term) and symbol.op == "var":
            self.named.setdefault(name, symbol)
            self._note_meaning(name, symbol)
        return value

    def _note_meaning(self, name: str, symbol: Term) -> None:
        """The lemma's own script has the last word, before those of its settings and definitions."""
        if (self.owner, name) not in self.described:
            self.described.add((self.owner, name))
            scripts = (owner.function.__globals__ for owner in (self.lemma, self.owner))
            declared = self.owner.function.__globals__.get(name)
            for script in (script for script in scripts if script.get(name) is declared):
                meanings = meanings_at(name, script)
                if symbol.data.name in meanings:
                    self.own_meanings.setdefault(symbol.data.name, meanings[symbol.data.name])
                self.outline.meanings = meanings | self.outline.meanings | self.own_meanings

    def adopt(self, value: Any, name: str, origins: Origins) -> Any:
        return self.derivation.named(super().adopt(value, name, origins))

    def attribute(self, value: Any, tree: ast.Attribute) -> Any:
        self._mention([value] if tree.attr == "shape" else [])
        return super().attribute(value, tree)

    def apply(self, name: str, args: list[Any]) -> Any:
        self._mention(args if name == "len" else [])
        return super().apply(name, args)

    def _mention(self, values: list[Any]) -> None:
        """An array whose size is asked for is one of the lemma's, though no formula may hold it."""
        arrays = (v for value in values if isinstance(value, Array) for v in value.body.free if v.data.shape)
        self.outline.formulas += sorted(v for v in arrays if not v.data.serial)

    def bind(self, target: ast.expr, value: Any) -> None:
        if (
            isinstance(target, ast.Name)
            and target.id in self.outer_names
            and not (self.calls or self.clauses)
        ):
            raise InputError(
                f"`{target.id}` cannot be assigned again inside a block; for a total write sum(...)"
            )
        super().bind(target, value)

    def assign(self, target: ast.expr, value: Any) -> None:
        """A schema's own names would mean nothing in the lemma that uses it."""
        (self.bind if self.called_at else super().assign)(target, value)

    def _require_proof_level(self, what: str) -> None:
        if self.calls or self.clauses or isinstance(self.owner, Setting):
            raise InputError(
                f"{what} belongs in the lemma itself, not in a helper, definition, setting or expression"
            )

    def claim(self, statement: Term, line: int | None = None, **details: Any) -> Claim:
        if OUTCOME in statement.free:
            raise InputError("this cannot be random; state it as a step, as in `assert implies(p, q)`")
        if escaped := [v for v in statement.free if v.data.serial > 0 and v not in self.open_locals]:
            raise InputError(
                f"`{escaped[0].data.name}` is used outside the block or comprehension that binds it"
            )
        return Claim(
            self.called_at or Place(self.owner.file, line or self.line),
            statement,
            hints=self.hints,
            grounds=self.grounds,
            **details,
        )

    def on_result(self, result: Term, is_exact: bool) -> None:
        super().on_result(result, is_exact)
        if self.is_rereading:
            return
        # The links of a chain are steps of their own, so one proof without them serves them all.
        wide = _under([clause for clause in self.clauses if not clause.is_link], result.args[1])
        reached = _under(self.clauses, result.args[1])
        if all(v.data.serial >= 0 for v in reached.free):  # a threshold has yet to be found
            self.outline.formulas.append(wide)
            claim = self.claim(wide, text=result.data, refutable=is_exact, minor=True)
            self.items_here.append(Call(result, claim, reached))

    def invoke(self, helper: Helper, args: list[Any], keywords: dict[str, Any]) -> Any:
        seal = self.derivation.seal
        if seal is None or helper.owner is seal.schema:
            return super().invoke(helper, args, keywords)
        seal.applying.append([args, keywords])
        value = super().invoke(helper, args, keywords)
        seal.applying.pop()
        seal.applied.append(partial(self._without, helper, args, keywords))
        return value

    def _without(self, helper: Helper, args: list[Any], keywords: dict[str, Any], symbol: Term) -> Any:
        """What the function gives with another symbol in its arguments. Nothing is recorded."""
        other = {symbol: var(f"{symbol.data.name}′", *symbol.data[1:])}

        def renamed(value: Any) -> Any:
            return substitute(value, other) if isinstance(value, Term) else value

        seal, self.derivation.seal, self.is_rereading = self.derivation.seal, None, True
        value = super().invoke(helper, [*map(renamed, args)], {k: renamed(v) for k, v in keywords.items()})
        self.derivation.seal, self.is_rereading = seal, False
        return value

    # Steps

    def chains(self, tree: ast.expr, gap: str | None = None) -> list[Chain]:
        """Record a step: each part of a conjunction, and each link of a chain, on its own."""
        callee = self.callee(tree) if isinstance(tree, ast.Call) else None
        match tree:
            case ast.Tuple(parts) | ast.BoolOp(ast.And(), parts):
                return [chain for part in parts for chain in self.chains(part, gap)]
            case ast.Call(args=[premise, conclusion], keywords=[]) if callee == BuiltIn("implies"):
                with self.under(Clause(None, test=formula(self.read(premise)))):
                    return self.chains(conclusion, gap)
            case ast.Call() if isinstance(callee, Lemma | Schema):
                return [self._record([(f, tree.lineno) for f in links]) for links in self.use(callee, tree)]
            case ast.Call() if isinstance(callee, BuiltIn) and callee.name in ASYMPTOTICS:
                return [self._record([(self.asymptotic(callee.name, tree, as_step=True), tree.lineno)], gap)]
            case ast.Compare():
                try:
                    return [self._record([(link, side.lineno) for link, side in self.links(tree)], gap)]
                except InputError as error:
                    error.line = error.line or tree.lineno
                    raise
        return [self._record([(formula(self.read(tree)), tree.lineno)], gap)]

    def _record(self, links: list[tuple[Term, int]], gap: str | None = None) -> Chain:
        self.started = True
        formulas = [almost_surely(fold("all", self.clauses, link)) for link, _ in links]
        if (gap or self.outline.lemma.cited_from) and any(v.data.serial < 0 for v in variables(*formulas)):
            raise InputError("only a proof can find a constant or threshold; here it must be explicit")
        chain = Chain.of([self.claim(f, line, gap=gap) for f, (_, line) in zip(formulas, links, strict=True)])
        self.outline.formulas += chain.formulas
        self.items_here.append(chain)
        return chain

    def run_assert(self, statement: ast.Assert) -> None:
        self._require_proof_level("`assert`")
        if statement.msg is not None and not isinstance(statement.msg, ast.Constant):
            raise InputError(
                "what follows the comma of an `assert` is a message, not a claim; join claims with `and`"
            )
        self.chains(statement.test)
        self.grounds = ()

    def run_return(self, statement: ast.Return) -> None:
        if self.calls:
            super().run_return(statement)
        if self.owner is not self.lemma or statement is not self.owner.tree.body[-1]:
            raise InputError("`return` must be the last statement of a lemma, outside every block")
        if statement.value is None:
            raise InputError("`return` needs the conclusion")
        self.outline.conclusion = self.chains(statement.value)
        for link in (link for chain in self.outline.conclusion for link in chain.links):
            if chosen := [v for v in link.formula.free if v.data.serial > 0]:
                name = chosen[0].data.name
                raise InputError(
                    f"the chosen `{name}` cannot appear in the conclusion; state it with any(...)"
                )

    def run_expr(self, statement: ast.Expr) -> None:
        tree = statement.value
        callee = self.callee(tree) if isinstance(tree, ast.Call) else None
        if isinstance(tree, ast.Call) and isinstance(callee, Lemma | Schema):
            self.use(callee, tree)
        elif isinstance(tree, ast.Call) and callee == BuiltIn("assume"):
            self.assume(tree)
        elif isinstance(tree, ast.Call) and callee == BuiltIn("unproved"):
            self._require_proof_level("`unproved`")
            reasons = [self.read(r) for r in [*tree.args[1:], *(k.value for k in tree.keywords)]]
            if len(reasons) != 1 or not isinstance(reasons[0], str) or not tree.args:
                raise InputError("`unproved` takes a claim and the reason, as text")
            self.chains(tree.args[0], reasons[0])
        elif (
            isinstance(tree, ast.Call)
            and isinstance(callee, BuiltIn)
            and callee.name in ("contradiction", "induction", "consider", "using")
        ):
            self._require_proof_level(f"`{callee.name}`")
            if tree.keywords or len(tree.args) != {"contradiction": 0, "induction": 1}.get(
                callee.name, len(tree.args)
            ):
                raise InputError(f"`{callee.name}` is written {STATEMENTS[callee.name]}")
            getattr(self, callee.name)(*tree.args)
        else:
            super().run_expr(statement)

    def contradiction(self) -> None:
        self._record([(FALSE, self.line)])

    def induction(self, tree: ast.expr) -> None:
        if not isinstance(tree, ast.GeneratorExp):
            raise InputError(f"`induction` is written {STATEMENTS['induction']}")
        claim = formula(self.read_fold("all", tree))
        found = Induction.of(replace(self.claim(almost_surely(claim)), formula=claim))
        self.started = True
        self.outline.formulas.append(found.claim)
        self.items_here.append(found)

    def consider(self, *trees: ast.expr) -> None:
        hints = [*map(self._hint, self.read_all(trees))]
        self.derivation.consume(hints)
        self.hints += tuple(map(results_only, hints))

    def using(self, *trees: ast.expr) -> None:
        earlier, self.grounds = self.grounds, ()
        named = (fact for tree in trees for chain in self.chains(tree) for fact in chain.formulas)
        self.grounds = (*earlier, *map(results_only, named))

    def _hint(self, value: Any) -> Term:
        if isinstance(value, Helper | Definition):
            return number(self.at(value, ARGUMENT))
        value = value.as_array(value.high) if isinstance(value, IndexSet) else quantity(value)
        return value if isinstance(value, Term) else value.as_term()

    def callee(self, tree: ast.Call) -> Any:
        """What a call is to, if that is plain from a name."""
        name = tree.func
        while isinstance(name, ast.Attribute):
            name = name.value
        return self.read_callee(tree.func) if isinstance(name, ast.Name) else None

    def call(self, callee: Any, tree: ast.Call) -> Any:
        if isinstance(callee, Lemma | Schema):
            raise InputError(
                f"{snippet(tree)} uses a lemma, so it stands on a line of its own or after `return`"
            )
        if isinstance(callee, Setting):
            raise InputError(f"a setting is adopted with `assume({callee.name})`")
        if isinstance(callee, BuiltIn) and callee.name in STATEMENTS.keys() - COMPREHENSIONS.keys():
            raise InputError(f"`{callee.name}` is written {STATEMENTS[callee.name]}")
        return super().call(callee, tree)

    # Hypotheses

    def assume(self, tree: ast.Call) -> None:
        if self.calls or self.items_here is not self.outline.items:
            raise InputError(
                "`assume` cannot stand in a block or helper; for a case write `with suppose(...):`"
            )
        if self.started:
            raise InputError("`assume` must come before every step")
        args, keywords = self.arguments(tree)
        if keywords:
            raise InputError("`assume` takes formulas; equality is written `==`")
        for value in args:
            if isinstance(value, Setting):
                self.adopt_setting(value)
            else:
                hypothesis = self.claim(almost_surely(formula(value)))
                self.outline.hypotheses.append(hypothesis.formula)
                self.items_here += [Assumed(hypothesis)] * hypothesis.formula.has_derived

    def adopt_setting(self, setting: Setting) -> None:
        if setting not in self.settings:
            self.settings.append(setting)
            before = len(self.outline.hypotheses)
            with self.inside(setting, setting.tree, ChainMap()):
                self.run(setting.tree.body)
            self.outline.settings[setting.label] = self.outline.hypotheses[before:]

    def use(self, used: Lemma | Schema, tree: ast.Call) -> list[list[Term]]:
        """Record a use, and give the links of each chain of its conclusion."""
        raise NotImplementedError


def _under(clauses: list[Clause], condition: Term) -> Term:
    for clause in reversed(clauses):
        if clause.index is not None and clause.domain and clause.domain.law is not None:
            inside = support(clause.domain.law, clause.index, sharp=True)
            clause = replace(clause, test=conjunction([inside, clause.test]))
        if clause.index is not None or clause.test is not TRUE:
            condition = fold("all", [clause], condition)
    return results_only(node("forall", OUTCOME, condition) if OUTCOME in condition.free else condition)


STATEMENTS = {
    "assume": "on a line of its own",
    "unproved": "on a line of its own",
    "contradiction": "`contradiction()`, on a line of its own",
    "induction": "`induction(p(n) for n in range(a, b))`, on a line of its own",
    "using": "`using(fact, ...)`, on the line before a step",
    "consider": "`consider(value)`, on a line of its own",
    "suppose": "`with suppose(p):`",
    "choose": "`r = choose(i for i in range(m) if p)`",
    "argmax": "`r = argmax(a[i] for i in range(m))`",
    "argmin": "`r = argmin(a[i] for i in range(m))`",
}

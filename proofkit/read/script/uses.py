"""Reads a lemma into an outline, with the lemmas and schemas that it uses."""

from __future__ import annotations

import ast
import sys
from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import takewhile
from typing import Any

from ...errors import InputError, Rejected, SizeMismatch, TooLarge
from ...kernel.theorem import admissible, decided
from ...notation.printer import naming, show
from ...terms.build.arrays import Array
from ...terms.build.chance import OUTCOME, almost_surely
from ...terms.build.domains import IndexSet
from ...terms.build.maps import Map
from ...terms.build.randomness import SigmaAlgebra, SigmaAlgebras
from ...terms.build.sorts import constant, describe, formula, quantity
from ...terms.build.variables import implied_by_sorts, value_of
from ...terms.kinds.row import FUNCTION, NUMBER
from ...terms.reader import BuiltIn
from ...terms.signatures import Signature, sort, sorts_agree
from ...terms.term import TRUE, Term, applied, given, new_indices, node, substitute, subterms, variables
from ..naming import names_in
from ..outline import Assumed, Block, Call, Chain, Citation, Item, Outline, Use, stated
from .blocks import Blocks
from .declarations import Definition, Lemma
from .functions import Unsorted, abstracted, sorted_by_use
from .generators import instances_of
from .interpreter import Helper
from .schemas import Schema
from .seal import Seal
from .suggest import Ask, answer

RECURSION = 12_000  # Python's frames, for definitions and uses that nest deeply


class _UnreadableUse(Exception):
    pass


class Library:
    """The outlines read so far. `ask` runs sympy; it raises `TooLarge` if that does not finish."""

    def __init__(self, ask: Ask = answer) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION))
        self.ask = ask
        self.outlines: dict[Lemma, Outline] = {}
        self.tracers: dict[Lemma, Tracer] = {}
        self.reading: list[Lemma] = []

    def reader(self, lemma: Lemma, read: Callable[[Tracer], object]) -> Tracer:
        """It has read with every function's sort known. One that is never applied takes a real."""
        functions: dict[str, tuple[Term, ...]] = {}
        while True:
            read(tracer := Tracer(lemma, self, functions))
            if not tracer.awaited:
                return tracer
            functions = dict.fromkeys(tracer.awaited, (sort(False),)) | tracer.bridge.functions

    def outline(self, lemma: Lemma) -> Outline:
        if lemma in self.reading:
            circle = " → ".join(used.name for used in [*self.reading[self.reading.index(lemma) :], lemma])
            raise InputError(f"the argument is circular: {circle}")
        if lemma not in self.outlines:
            self.reading.append(lemma)
            try:
                self.tracers[lemma] = tracer = self.reader(lemma, Tracer.trace)
                self.outlines[lemma] = tracer.outline
                # Captions are worded while it is read, and only now is it known which names clash.
                if (names := names_in(self.outlines[lemma])).changed:
                    with naming(names):
                        self.outlines[lemma] = Tracer(lemma, self, tracer.bridge.functions).trace()
            except InputError as error:  # it has no source
                self.outlines[lemma] = Outline(lemma.heading, error=error)
            finally:
                self.reading.pop()
            if lemma.repair is not None:
                self.outlines[lemma].repair = self.outline(lemma.repair)
        return self.outlines[lemma]


class Tracer(Blocks):
    lemma: Lemma

    def __init__(
        self, lemma: Lemma, library: Library, functions: Mapping[str, tuple[Term, ...]] = {}
    ) -> None:
        super().__init__(lemma, library.ask)
        self.bridge.functions.update(functions)
        self.library = library
        self.schemas: tuple[Schema, ...] = ()  # those being read

    def trace(self) -> Outline:
        outline, lemma = self.outline, self.lemma
        try:
            tree = lemma.tree
            if ast.unparse(tree.args):
                raise InputError(
                    "a lemma takes no parameters; to use it at other values, call it as `name(i=r)`, "
                    "and for a function or a law as a parameter, make it a @schema"
                )
            self.run(tree.body)
            self._finish()
        except InputError as error:
            error = error.worded(show) if isinstance(error, SizeMismatch) else error
            error.file, error.line = error.file or lemma.file, error.line or lemma.line
            outline.error = error
        except RecursionError:
            outline.error = InputError("the lemma is nested too deeply", lemma.file, self.line)
        except TooLarge as error:
            outline.unfinished = f"line {self.line}: {error}"
        except _UnreadableUse as error:
            outline.unreadable_use = str(error)
        return outline

    def _finish(self) -> None:
        outline = self.outline
        if not outline.conclusion:
            if not self.started:
                raise InputError("the lemma claims nothing; it needs an `assert` or a `return`")
            outline.conclusion = [
                chain
                for chain in stated(outline.items)
                if not any(v.data.serial > 0 for f in chain.formulas for v in f.free)
            ]
        if outline.lemma.cited_from and outline.items != outline.conclusion:
            raise InputError("a cited result has no steps: only `assume` and `return`")
        # A hypothesis may need a later one, and with it the calls that the later one makes.
        opening = [*takewhile(lambda item: isinstance(item, Call | Assumed), outline.items)]
        outline.items[: len(opening)] = sorted(opening, key=lambda item: isinstance(item, Assumed))
        _mark_unused(outline.items, _calls_in(outline) | self.derivation.consumed)
        # A symbol that only a used lemma mentions adds no hypothesis here: what it needs must be proved.
        own = [v for v in variables(*outline.hypotheses, *outline.formulas) if not v.data.serial]
        sizes = [h for h in implied_by_sorts(own) if h.op != "ge" or (constant(h.args[0]) or -1) < 0]
        outline.implicit = len(set(sizes))
        signs = [sign for v in own for sign in self.bridge.signs(v)]
        outline.hypotheses = list(dict.fromkeys([*sizes, *signs, *outline.hypotheses]))
        outline.variables = tuple(own)
        outline.supplied = instances_of(self.lemma)
        outline.instances = [*outline.supplied, *(point for s in self.settings for point in instances_of(s))]
        outline.inferred_settings = [s.label for s in self.settings if s.inferred]

    def use(self, used: Lemma | Schema, tree: ast.Call) -> list[list[Term]]:
        self._require_proof_level("a use of a lemma")
        self.started = True
        return self._call(used, tree) if isinstance(used, Lemma) else self._inline(used, tree)

    def _inline(self, schema: Schema, tree: ast.Call) -> list[list[Term]]:
        """Its hypotheses and steps become steps here, in a block of their own, shown at the call."""
        if schema in self.schemas:
            raise InputError(f"the argument is circular: `{schema.name}` uses itself")
        (args, keywords), body = self.arguments(tree), schema.tree.body
        if len(args) > len(schema.parameters) or sorted(keywords) != sorted(schema.parameters[len(args) :]):
            raise InputError(f"`{schema.name}` takes the arguments ({', '.join(schema.parameters)})")
        saved, place = (self.called_at, self.schemas), self.called_at or self.place
        premises: list[Term] = []
        outer_seal = self.derivation.seal
        if schema.cited_from:
            self.derivation.seal = Seal(schema, [*args, *keywords.values()])
        with self.block() as items, self.inside(schema, schema.tree, ChainMap()):
            self.called_at, self.schemas, self.outer_names = place, (*self.schemas, schema), set()
            self.names.update(zip(schema.parameters, args, strict=False), **keywords)
            for statement in body[:-1]:
                call = statement.value if isinstance(statement, ast.Expr) else None
                if (
                    isinstance(call, ast.Call)
                    and not call.keywords
                    and self.callee(call) == BuiltIn("assume")
                ):
                    premises += (almost_surely(formula(value)) for value in self.read_all(call.args))
                    continue
                self._demand(schema, premises)
                self.run([statement])
            self._demand(schema, premises)
            before = len(items)
            if not isinstance(body[-1], ast.Return) or body[-1].value is None:
                raise InputError("a schema ends by returning its conclusion", schema.file, schema.line)
            chains = self.chains(body[-1].value)
            if schema.cited_from and any(v.data.serial < 0 for c in chains for v in variables(*c.formulas)):
                raise InputError(
                    "only a proof can find a constant or threshold; here it must be explicit", *place
                )
            if schema.cited_from:  # a source speaks of arguments for which its terms make sense
                claimed, items[before:] = items[before:], []
                items += [item for item in claimed if item not in chains]
                premises += [decided(link.formula) for chain in chains for link in chain.links]
                self._demand(schema, premises)
                items += chains
        (self.called_at, self.schemas), self.derivation.seal = saved, outer_seal
        if schema.cited_from:
            self.outline.sources.append(schema.cited_from)
        for position, item in enumerate(items):
            if position >= before and item in chains:
                cited = Citation(schema.cited_from, tuple(premises)) if schema.cited_from else None
                items[position] = replace(item, links=tuple(replace(c, cited=cited) for c in item.links))
        conclusion = [[link.formula for link in chain.links] for chain in chains]
        exports = frozenset(f for chain in chains for f in chain.formulas)
        self.items_here.append(Block(None, TRUE, self._has_value(TRUE), items, exports))
        return conclusion

    def _demand(self, schema: Schema, premises: list[Term]) -> None:
        stated = {item.links[0].formula for item in self.items_here if isinstance(item, Chain)}
        for premise in (p for p in dict.fromkeys(premises) if p not in stated):
            self.outline.formulas.append(premise)
            routine = premise.op == "or" and premise is decided(premise.args[0])
            text = f"{show(premise.args[0])} is defined" if routine else show(premise)
            claim = self.claim(premise, text=f"hypothesis of {schema.label}: {text}", routine=routine)
            self.items_here.append(Chain((claim,)))

    def _call(self, lemma: Lemma, tree: ast.Call) -> list[list[Term]]:
        used = self.library.outline(lemma)
        self.outline.uses.append(used)
        if not used.is_read:
            raise _UnreadableUse(lemma.label)
        args, keywords = self.arguments(tree)
        if args:
            raise InputError(f"a lemma's symbols are replaced by name, as in `{lemma.name}(i=r)`")
        tracer = self.library.tracers[lemma]
        own = {v.data.name: v for v in used.variables}
        symbols = own | {n: own[f] for n, f in tracer.function_names.items() if f in own} | tracer.named
        for name in (name for name in keywords if symbols.get(name) not in used.variables):
            raise InputError(f"`{lemma.name}` has no symbol `{name}`")
        values: dict[Term, Term] = {}
        for name in sorted(keywords, key=lambda name: symbols[name].type == FUNCTION):  # sizes come first
            values[symbols[name]] = self._replacement(symbols[name], keywords[name], values)
        for variable in variables(*used.statement):
            if variable not in values and not variable.data.serial:
                if variable.data.name in tracer.bridge.functions:
                    self.bridge.functions.setdefault(variable.data.name, Signature.of(variable).parameters)
                self.bridge.register(*tracer.bridge.by_name[variable.data.name])
        self.outline.formulas += values.values()
        try:
            fitting = admissible(used.statement, values)
        except Rejected as error:
            raise InputError(str(error)) from None
        texts = {h: f"the values fit the symbols of {lemma.label}: {show(h)}" for h in fitting}
        for hypothesis in (substitute(h, values) for h in used.hypotheses):
            texts[hypothesis] = f"hypothesis of {lemma.label}: {show(hypothesis)}"
        conditions = tuple(
            self.claim(h, text=text, minor=True, routine=h in fitting) for h, text in texts.items()
        )
        self.items_here.append(Use(self.place, used, values, conditions))
        return [[substitute(link.formula, values) for link in chain.links] for chain in used.conclusion]

    def _function_for(self, variable: Term, value: Any, sizes: dict[Term, Term]) -> Term:
        """A declared function, a Python one, or for a random variable a random term."""
        signature = Signature.of(variable)
        sorts = tuple(substitute(s, sizes) for s in signature.parameters if s.op != "outcomes")
        with self.scope():
            names = (ast.Name(f"u{n}" if n else "u") for n in range(len(sorts)))
            bound = tuple(
                self.new_local(name, s.op == "integers", s.args) for name, s in zip(names, sorts, strict=True)
            )
            args = list(map(value_of, bound))
            if isinstance(value, Unsorted):
                value = sorted_by_use(self.bridge, value, args)
            if isinstance(value, Map) and not signature.is_random and sorts_agree(value.display, variable):
                return value.display
            if isinstance(value, Definition | Helper) and bound:
                value = (self.define if isinstance(value, Definition) else self.invoke)(value, args, {})  # type: ignore[arg-type]
            elif bound:
                if not callable(value):
                    raise InputError(f"`{variable.data.name}` is a function, and {describe(value)} is none")
                value = value(*args)
        found = (
            self._generator(variable, value, bound) if signature.result.op == "events" else quantity(value)
        )
        if len(signature.result.args) != (len(found.shape) if isinstance(found, Array) else 0):
            raise InputError(
                f"shape mismatch: the values of `{variable.data.name}` cannot be {describe(found)}"
            )
        return abstracted((*bound, OUTCOME) if signature.is_random else bound, found)

    @staticmethod
    def _generator(variable: Term, value: Any, bound: tuple[Term, ...]) -> Term | Array:
        """A declared σ-algebra is that of one random number, so only such a one can replace it."""
        if isinstance(value, SigmaAlgebras):
            indices = new_indices(len(value.shape), *value.start, value.requires, *bound)
            entry = given(value.requires, node("apply", *value.start, *indices))
            return Array(indices, value.shape, entry, value.display)
        if isinstance(value, SigmaAlgebra) and len(value.term.args) == 1:
            number = applied(value.term.args[0], [OUTCOME])
            if number.type == NUMBER:
                return given(value.requires, number)
        raise InputError(
            f"`{variable.data.name}` can be replaced by a declared σ-algebra, or by that of one number"
        )

    def _replacement(self, variable: Term, value: Any, sizes: dict[Term, Term]) -> Term:
        found = (
            self._function_for(variable, value, sizes)
            if variable.type == FUNCTION
            else self._entries(variable, value)
        )
        if OUTCOME in found.free:
            raise InputError(f"`{variable.data.name}` is not random, so a random term cannot replace it")
        return found

    @staticmethod
    def _entries(variable: Term, value: Any) -> Term:
        is_set = isinstance(value, IndexSet) and len(variable.data.shape) == 1
        value = value.as_array(value.high) if is_set else quantity(value)
        if len(variable.data.shape) != (len(value.shape) if isinstance(value, Array) else 0):
            raise InputError(
                f"shape mismatch: `{variable.data.name}` cannot be replaced by {describe(value)}"
            )
        return value if isinstance(value, Term) else value.as_term()


def _calls_in(outline: Outline) -> set[str]:
    """The calls into sympy whose results stand in a formula."""
    written = (formula for formula in (*outline.hypotheses, *outline.formulas) if formula.has_derived)
    return {part.data for part in subterms(*written) if part.op == "derived"}


def _mark_unused(items: list[Item], used: set[str]) -> None:
    for position, item in enumerate(items):
        if isinstance(item, Call) and item.result.data not in used:
            items[position] = replace(item, claim=replace(item.claim, formula=item.reached), is_used=False)
        elif isinstance(item, Block):
            _mark_unused(item.items, used)

"""What a lemma, schema, setting or definition says. It is read, but not checked."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from textwrap import dedent, indent
from typing import cast

from ..errors import InputError, TooLarge
from ..judge.formal import assumptions, names_of, statement_of, terms_of
from ..judge.results import Statement
from ..notation.printer import Printer, definitions, naming, show, with_sizes
from ..notation.spelling import printable
from ..read.bridge import DECLARED
from ..read.script.declarations import Declared, Definition, Lemma, Setting
from ..read.script.schemas import Schema
from ..read.script.uses import Library, Tracer
from ..settle.sympy_jobs import asking
from ..settle.workers import Worker
from ..terms.build.arrays import Array, look
from ..terms.build.domains import IndexSet
from ..terms.term import Term, is_named, var, variables

SYMPY_SECONDS = 20


@dataclass
class Reading:
    """One of the last three is given."""

    usage: str
    statement: Statement | None = None
    value: Term | None = None  # of a definition
    code: str = ""  # of a schema, which means something only once it has arguments


def _call(name: str, parameters: list[str]) -> str:
    return f"{name}({', '.join(parameters)})"


def _lemma(lemma: Lemma, library: Library) -> Reading:
    outline = library.outline(lemma)
    if not outline.is_read:
        raise outline.error or InputError(
            outline.unfinished or f"it uses {outline.unreadable_use}, which could not be read"
        )
    written = {symbol: name for name, symbol in reversed(library.tracers[lemma].named.items())}
    keywords = [f"{written.get(v, v.data.name)}=…" for v in outline.variables]
    return Reading(_call(lemma.name, keywords), statement_of(outline, {}))


def _reader(declared: Declared, library: Library) -> Tracer:
    return Tracer(cast(Lemma, declared), library)  # it reads no steps, so any owner will do


def _setting(setting: Setting, library: Library) -> Reading:
    reader = library.reader(cast(Lemma, setting), lambda tracer: tracer.adopt_setting(setting))
    symbols = variables(*reader.outline.hypotheses)
    signs = [sign for v in symbols for sign in reader.bridge.signs(v)]
    hypotheses = list(dict.fromkeys([*signs, *reader.outline.hypotheses]))
    return Reading(f"assume({setting.name})", Statement(symbols, with_sizes(symbols, hypotheses), ()))


def _definition(definition: Definition, library: Library) -> Reading:
    """A parameter stands for the module's symbol of its name, which has the right shape, or for a number."""
    reader, names = _reader(definition, library), [argument.arg for argument in definition.tree.args.args]
    symbols = [definition.function.__globals__.get(name) for name in names]
    arguments = [
        reader.bridge.value(symbol) if isinstance(symbol, DECLARED) else var(name)
        for name, symbol in zip(names, symbols, strict=True)
    ]
    usage, value = _call(definition.name, names) if names else definition.name, None
    with suppress(InputError):  # it may need arguments of a shape that only a lemma knows
        value = reader.define(definition, arguments, {})
    if isinstance(value, Term | Array | IndexSet):
        return Reading(usage, value=look(value))
    return Reading(usage, code=_without_proof(definition))


def _names(tree: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {part.id for part in ast.walk(tree) if isinstance(part, ast.Name) and type(part.ctx) is context}


def _without_proof(declared: Declared) -> str:
    """Its hypotheses and conclusion as they are written, with the names that they need."""
    kept: list[ast.stmt] = []
    needed: set[str] = set()
    for line in reversed(declared.tree.body):
        match line:
            case ast.Return() | ast.Expr(ast.Call(ast.Name("assume") | ast.Attribute(attr="assume"))):
                is_kept = True
            case ast.FunctionDef():
                is_kept = line.name in needed
            case _:
                is_kept = isinstance(line, ast.Assign | ast.AnnAssign | ast.AugAssign) and bool(
                    needed & _names(line, ast.Store)
                )
        if is_kept:
            kept.insert(0, line)
            needed |= _names(line, ast.Load)
    return "\n".join(
        dedent(ast.get_source_segment(declared.source, line, padded=True) or "") for line in kept
    )


def reading(declared: Declared) -> Reading:
    if isinstance(declared, Schema):
        return Reading(_call(declared.name, declared.parameters), code=_without_proof(declared))
    worker = Worker()  # it starts only if sympy is called
    library = Library(asking(worker, SYMPY_SECONDS))
    try:
        if isinstance(declared, Lemma):
            return _lemma(declared, library)
        if isinstance(declared, Setting):
            return _setting(declared, library)
        return _definition(cast(Definition, declared), library)
    except TooLarge as error:
        raise InputError(str(error)) from None
    finally:
        worker.stop()


def remarks(declared: Declared) -> Iterator[str]:
    yield from filter(None, declared.description.split("\n\n"))
    if getattr(declared, "inferred", False):
        yield "The statement is inferred."
    if isinstance(declared, Lemma) and declared.erratum:
        yield "It is declared an erratum."
    if isinstance(declared, Lemma | Schema) and declared.cited_from:
        yield f"Cited from {declared.cited_from.rstrip('.')}."


def _stated(claim: Statement) -> list[str]:
    with naming(names_of(claim)):
        sorts, hypotheses = "; ".join(Printer.current().declarations(claim.variables)), assumptions(claim)
        lines = [f"for {sorts}"] * bool(sorts) + [f"assuming {hypotheses}"] * bool(hypotheses)
        lines += [f"then {show(part)}" for part in claim.conclusion]
        lines += [f"with {meaning}" for meaning in definitions(*terms_of(claim))]
    return lines


def statement_lines(found: Reading) -> list[str]:
    if found.statement:
        return _stated(found.statement)
    if found.value is not None:
        return definitions(found.value) if is_named(found.value) else [show(found.value)]
    return found.code.splitlines()


def help_text(declared: Declared) -> str:
    try:
        found = reading(declared)
        blocks = [found.usage, indent("\n".join(statement_lines(found)), "    ")]
    except InputError as error:
        blocks = [f"It cannot be read: {error.message}"]
    return printable("\n\n".join([*blocks, *remarks(declared)]))

"""The small changes that can be made to a lemma's source."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import Literal

from ..read.script.declarations import Lemma

Kind = Literal["constant", "sign", "relation", "hypothesis"]

# What plainly says less is left out: `≤` for a claim's `<`, and `<` for a hypothesis's `≤`.
_IN_CLAIMS = {"<": [">"], "<=": ["<", ">="], ">": ["<"], ">=": [">", "<="], "==": ["!="], "!=": ["=="]}
_IN_HYPOTHESES = {"<": ["<=", ">"], "<=": [">="], ">": [">=", "<"], ">=": ["<="], "==": ["<=", ">="]}
_OPERATOR = re.compile(rb"(?:#.*\n|[\s()\\])*([<>=!]=|[-+<>])")


@dataclass(frozen=True)
class Edit:
    kind: Kind
    line: int
    start: int  # in the bytes of the source, as Python's syntax trees count
    end: int
    new: str
    before: str  # the expression around it, for the reader
    after: str

    def applied_to(self, lemma: Lemma) -> Lemma:
        """A copy that is in no script's list of lemmas."""
        mutant, source = copy(lemma), lemma.source.encode()
        mutant.source = (source[: self.start] + self.new.encode() + source[self.end :]).decode()
        vars(mutant).pop("ancestry", None)  # the syntax that the original remembers
        return mutant


def _on_one_line(source: bytes) -> str:
    return " ".join(re.sub(r"#.*", "", source.decode()).split())


class _Editor:
    def __init__(self, source: str) -> None:
        self.source = source.encode()
        self.line_starts = [0, *accumulate(map(len, self.source.splitlines(keepends=True)))]

    def span(self, node: ast.expr) -> tuple[int, int]:
        assert node.end_lineno is not None and node.end_col_offset is not None
        start = self.line_starts[node.lineno - 1] + node.col_offset
        return start, self.line_starts[node.end_lineno - 1] + node.end_col_offset

    def edit(self, kind: Kind, span: tuple[int, int], new: str, around: ast.expr) -> Edit:
        (start, end), (first, last), source = span, self.span(around), self.source
        # Of a calculation that runs over several lines, the line itself is enough.
        first = max(first, source.rfind(b"\n", 0, start) + 1)
        last = min(last, (source + b"\n").find(b"\n", end))
        before = _on_one_line(source[first:last])
        after = _on_one_line(source[first:start] + new.encode() + source[end:last])
        line = source.count(b"\n", 0, start) + 1
        return Edit(kind, line, start, end, new, before, "" if kind == "hypothesis" else after)

    def operator_after(self, left: ast.expr) -> tuple[tuple[int, int], str]:
        match = _OPERATOR.match(self.source, self.span(left)[1])
        return (match.span(1), match[1].decode()) if match else ((0, 0), "")

    def within(self, whole: ast.expr, relations: dict[str, list[str]]) -> Iterator[Edit]:
        for node in ast.walk(whole):
            start, end = span = self.span(node) if isinstance(node, ast.expr) else (0, 0)
            match node:
                case ast.Constant(int(value)) if not isinstance(value, bool):
                    for new in (str(value - 1) if value else "(-1)", str(value + 1)):
                        yield self.edit("constant", span, new, whole)
                case ast.Constant(float()):
                    exact = Decimal(self.source[start:end].decode())
                    for scaled in (exact / 2, exact * 2) if exact else (1,):
                        yield self.edit("constant", span, str(scaled), whole)
                case ast.UnaryOp(ast.USub()):
                    yield self.edit("sign", (start, start + 1), "", whole)
                case ast.BinOp(left, ast.Add() | ast.Sub(), right) if not isinstance(right, ast.Set):
                    span, sign = self.operator_after(left)
                    yield self.edit("sign", span, "+" if sign == "-" else "-", whole)
                case ast.Compare(left, _, others):
                    for side, _ in pairwise([left, *others]):
                        span, relation = self.operator_after(side)
                        for new in relations.get(relation, ()):
                            yield self.edit("relation", span, new, whole)

    def of_statement(self, statement: ast.AST) -> Iterator[Edit]:
        match statement:
            case ast.Expr(ast.Call(ast.Name("assume") | ast.Attribute(attr="assume"), hypotheses)):
                for hypothesis in hypotheses:
                    if not isinstance(hypothesis, ast.Starred):
                        yield self.edit("hypothesis", self.span(hypothesis), "True", hypothesis)
                    yield from self.within(hypothesis, _IN_HYPOTHESES)
            case ast.Assert(claim) | ast.Return(ast.expr() as claim) | ast.Assign(value=claim):
                yield from self.within(claim, _IN_CLAIMS)


def edits_of(lemma: Lemma) -> list[Edit]:
    """In the lemma's own hypotheses, steps, names and conclusion. Settings and definitions are left whole."""
    editor = _Editor(lemma.source)
    found = (edit for node in ast.walk(lemma.tree) for edit in editor.of_statement(node))
    return sorted(found, key=lambda edit: edit.start)

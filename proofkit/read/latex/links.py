"""Gathers the pieces of one chain, and makes its links."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from proofkit.read.latex.asides import is_note
from proofkit.read.latex.document import Chain, Link
from proofkit.read.latex.macros import texts, words
from proofkit.read.latex.reading.grammar import parse
from proofkit.read.latex.reading.syntax import Unread
from proofkit.read.latex.rows import DOTS, OPERATORS, Piece, Row
from proofkit.read.latex.tidy import RELATIONS, without_layout
from proofkit.read.latex.tokens import Token, Tokens

_COUNTS = frozenset(words(r"dijkmnpstKNT\ell"))


@dataclass
class _Side:
    tokens: list[Token] = field(default_factory=list)
    fault: str | None = None


@dataclass
class Draft:
    """A chain that may still grow."""

    sides: list[_Side] = field(default_factory=lambda: [_Side()])
    relations: list[tuple[Token, Row]] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    conditions: list[Token] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    arrow: tuple[Token, Row, Draft] | None = None  # that leads to it, and from where
    leaps: set[int] = field(default_factory=set)  # the relations that reach across dots
    is_premise: bool = False
    stopped: bool = False  # by punctuation
    may_relate: bool = False  # a relation stands in its brackets, or a negated one anywhere
    skipped: bool = False

    @property
    def is_complete(self) -> bool:
        last = self.sides[-1].tokens
        return bool(self.relations and last) and last[-1].text not in OPERATORS

    def _around_dots(self, relation: Piece) -> list[str]:
        """The one relation that `= \\dots \\le` comes to, if the chain stands at such dots."""
        if not self.relations or [token.text in DOTS for token in self.sides[-1].tokens] != [True]:
            return []
        signs = [*{self.relations[-1][0].text, relation.text} - {"="}] or ["="]
        return signs if len(signs) == 1 and signs != ["\\ne"] else []

    def add(self, piece: Piece, row: Row) -> None:
        self.pieces.append(piece)
        if piece.text in RELATIONS:
            if signs := self._around_dots(piece):
                self.relations[-1], self.sides[-1] = (piece.tokens[0]._replace(text=signs[0]), row), _Side()
                self.leaps.add(len(self.relations) - 1)
            # A relation may be printed at the end of a row and again at the start of the next.
            elif self.sides[-1].tokens or not self.relations or self.relations[-1][1] is row:
                self.relations.append((piece.tokens[0], row))
                self.sides.append(_Side())
            self.stopped = False
        else:
            self.sides[-1].tokens += piece.tokens
            marks = texts(piece.tokens)
            is_signed = any(
                mark in RELATIONS or mark.startswith(("\\not", "\\nle", "\\nge")) for mark in marks
            )
            self.may_relate |= is_signed and marks[0] not in "_^"
            self.skipped |= row.skipped
        self.sides[-1].fault = self.sides[-1].fault or row.fault

    def links(self) -> list[Link]:
        sides, condition = (
            [without_layout(side.tokens) for side in self.sides],
            without_layout(self.conditions),
        )
        links = []
        for number, (relation, row) in enumerate(self.relations):
            left, right = sides[number : number + 2]
            fault = self.sides[number].fault or self.sides[number + 1].fault
            if not (left and right):
                fault = fault or f"nothing stands {'after' if left else 'before'} {relation.text}"
            if number in self.leaps and _are_alike(left, right):
                fault = fault or "the dots stand for many links"
            premise = self.is_premise and len(self.relations) == 1
            links.append(Link(left, relation, right, condition, fault, row.skipped, premise))
        return links

    def leftover(self) -> Iterator[Chain]:
        """Mathematics with no relation is no link, unless it may hide one or belong to one."""
        if self.arrow and not (self.relations and self.arrow[2].relations):
            yield unread(
                self.arrow[:1], "the arrow needs a relation on each side", skipped=self.arrow[1].skipped
            )
        elif not self.relations and (tokens := without_layout(self.sides[0].tokens)):
            if self.may_relate or tokens[0].text in OPERATORS - {"-"}:
                yield unread(tokens, "no relation stands outside its brackets", skipped=self.skipped)
            elif tokens[0].text != "\\text" and not is_note(self.pieces):
                try:
                    parse(texts(tokens))
                except Unread as error:
                    yield unread(tokens, error.message, skipped=self.skipped)

    def chains(self) -> Iterator[Chain]:
        links = self.links()
        if links and self.arrow and (before := self.arrow[2].links()):
            sign, row, _ = self.arrow
            left = (*before[0].left, *(token for link in before for token in (link.relation, *link.right)))
            right, fault = links[0].tokens, next((k.fault for k in (*before, links[0]) if k.fault), None)
            if sign.text == "\\impliedby":
                left, sign, right = right, sign._replace(text="\\implies"), left
            arrow = Link(left, sign, right, links[0].condition, fault, row.skipped)
            yield Chain((arrow,), tuple(self.labels))
            links = links[1:]
        if links:
            yield Chain(tuple(links), tuple(self.labels))


def _are_alike(left: Tokens, right: Tokens) -> bool:
    """Whether they may be the ends of one sequence, as in `a_1 \\le \\dots \\le n a_n`."""
    first, last = ({mark for mark in texts(side) if mark[-1].isalpha()} - _COUNTS for side in (left, right))
    return first <= last or last <= first


def unread(tokens: Tokens, why: str, *, skipped: bool = False) -> Chain:
    """Stands for what may hold a link, so that it is not passed over in silence."""
    return Chain((Link((), tokens[0], tokens[1:], fault=why, skipped=skipped),))

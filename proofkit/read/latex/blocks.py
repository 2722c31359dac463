"""Keeps track of the statements and proofs that are open, and of how each is numbered."""

from __future__ import annotations

import re
from collections import Counter
from typing import Literal, NamedTuple

from proofkit.read.latex.document import Block, Document
from proofkit.read.latex.environments import LAYOUTS, SETTINGS, STATEMENTS, is_proof
from proofkit.read.latex.tokens import Place

LEAD_IN = 9  # the level of a word in bold or italics that starts a paragraph
MAX_DEPTH = 50
_HEADED_PROOF = re.compile(r"[\d.\s]*(proofs?|solution)\b(?! (sketch|outline|idea|overview|technique))", re.I)
_STAGE = re.compile(r"(?i:step|case|part) +\(?(\d|[IVXivx]+\b|[A-Za-z]\b)")
_MEANS = re.compile(r"\b(using|via|by|from|assuming|given|under|with)\b.*", re.I)  # as in "Proof by Lemma 2"
_NAMED = re.compile(rf"\b({'|'.join(sorted(set(STATEMENTS.values())))})\b[ ~]*([A-Z]?[\d.]*\d)?", re.I)


class TheoremKind(NamedTuple):
    printed: str
    counter: str | None
    within: str | None = None


class _Open(NamedTuple):
    block: Block
    environment: str | None  # that ends it
    level: int | None  # of the heading that began it


class Blocks:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.kinds: dict[str, TheoremKind] = {}
        self._open: list[_Open] = []
        self._counts: Counter[str] = Counter()
        self._in_appendix = False
        self._unproved: dict[Block | None, Block] = {}  # the last statement in each block
        self._titles: list[tuple[Block, str]] = []

    @property
    def current(self) -> Block | None:
        return self._open[-1].block if self._open else None

    def begin(self, environment: str, note: str, place: Place) -> None:
        bare = environment.rstrip("*")
        if is_proof(bare):
            self._end_headed(LEAD_IN)
            self._proof(note, place, environment, None)
        elif environment in self.kinds or bare.lower() in STATEMENTS:
            self._end_headed(LEAD_IN)
            usual = TheoremKind(
                STATEMENTS.get(bare.lower(), bare).title(), None if "*" in environment else bare
            )
            kind = self.kinds.get(environment, usual)
            title = f"{kind.printed} {self._number(kind)}".strip()
            self._statement(kind.printed.lower(), title, place, environment, None)
        elif bare not in LAYOUTS and not self._open:
            self._push("statement", "environment", bare, place, environment, None)

    def end(self, environment: str) -> None:
        for position in range(len(self._open) - 1, -1, -1):
            if self._open[position].environment == environment:
                del self._open[position:]
                return

    def heading(self, level: int, title: str, place: Place, *, may_state: bool) -> None:
        named, is_proof_heading = _NAMED.search(title), _HEADED_PROOF.match(title)
        states = (
            named and may_state and (named.start() == 0 or (level < LEAD_IN and named.end() == len(title)))
        )
        # Within a proof environment, a heading is one of its steps.
        if any(entry.environment and entry.block.kind == "proof" for entry in self._open):
            return
        if _STAGE.match(title) and self.current and self.current.kind == "proof":
            return
        if level < LEAD_IN or is_proof_heading or states:
            self._end_headed(level)
        if is_proof_heading:
            if self._open and self._open[-1].level is not None and self._open[-1].block.kind == "statement":
                self._open.pop()
            self._proof(title, place, None, level)
        elif named and states:
            self._statement(named[1].lower(), named[0].strip().title(), place, None, level)

    def count(self, counter: str) -> None:
        self._counts[counter] += 1
        for kind in self.kinds.values():
            if kind.within == counter and kind.counter:
                self._counts[kind.counter] = 0

    def appendix(self) -> None:
        self._in_appendix = True
        self._counts["section"] = self._counts["chapter"] = 0

    def end_of_proof(self) -> None:
        if self._open and self._open[-1].level == LEAD_IN:
            self._open.pop()

    def finish(self) -> None:
        """A proof whose title names a statement proves that one, wherever it stands."""
        by_title = {block.title.lower(): block for block in self.document.blocks}
        for proof, title in self._titles:
            key, named = re.search(r"\\ref\{(.*?)\}", title), _NAMED.search(title)
            is_other = named and proof.statement and named[1].lower() not in proof.statement.title.lower()
            if key or (named and named[2]):
                target = (
                    self.document.labels.get(key[1])
                    if key
                    else by_title.get(named[0].lower() if named else "")
                )
                is_statement = isinstance(target, Block) and target.kind == "statement"
                if isinstance(target, Block) and is_statement and not target.within(proof):
                    proof.statement = target
                elif key or is_other:
                    proof.statement = None
            elif is_other:
                proof.statement = None

    def _number(self, kind: TheoremKind) -> str:
        if kind.counter is None:
            return ""
        self._counts[kind.counter] += 1
        within = self.kinds.get(kind.counter, kind).within
        if within not in ("section", "chapter"):
            return str(self._counts[kind.counter])
        outer = self._counts[within]
        prefix = chr(64 + outer) if self._in_appendix and 0 < outer < 27 else outer
        return f"{prefix}.{self._counts[kind.counter]}"

    def _end_headed(self, level: int) -> None:
        while self._open and (self._open[-1].level or -1) >= level:
            self._open.pop()

    def _statement(
        self, name: str, title: str, place: Place, environment: str | None, level: int | None
    ) -> None:
        block = self._push("statement", name, title, place, environment, level)
        if name not in SETTINGS or name == "example":
            self._unproved[block.parent] = block

    def _proof(self, title: str, place: Place, environment: str | None, level: int | None) -> None:
        block = self._push("proof", "proof", "Proof", place, environment, level)
        parent = block.parent
        is_inside = parent is not None and parent.kind == "statement" and parent.environment != "environment"
        block.statement = self._unproved.pop(parent, None) or (parent if is_inside else None)
        if block.statement is None and parent is not None and parent.kind == "proof":
            block.statement = parent.statement
        self._titles.append((block, _MEANS.sub("", title)))

    def _push(
        self,
        kind: Literal["statement", "proof"],
        name: str,
        title: str,
        place: Place,
        environment: str | None,
        level: int | None,
    ) -> Block:
        del self._open[MAX_DEPTH:]
        block = Block(kind, name, title, place, self.current)
        self.document.blocks.append(block)
        self._open.append(_Open(block, environment, level))
        return block

"""A document as it was read: its structure, and its mathematics as tokens with the macros expanded."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from proofkit.read.latex.tokens import Place, Token, Tokens

_STANDING = ("definition", "assumption", "condition", "notation")  # what they declare outlasts them
_END_OF_CALL = re.compile(r"(\\[A-Za-z]+|\\?.)( *\})*")
_UNSEEN = re.compile(r"(?<!\\)%.*|\\(nonumber|notag)\b|\\label\{.*?\}|^ *>", re.MULTILINE)
_LAYOUT = re.compile(r"(?<!\\)&|\\\\+(?=\s|$)")


class Fault(NamedTuple):
    """What could not be read, such as a missing file or an unbalanced brace."""

    message: str
    place: Place


@dataclass(eq=False)
class Block:
    """A proof, or a statement: a theorem, definition, example or the like."""

    kind: Literal["statement", "proof"]
    environment: str  # in lower case, as it is printed: "lemma", "definition", "proof"
    title: str  # "Lemma 2"
    place: Place
    parent: Block | None = None
    statement: Block | None = None  # what a proof proves
    labels: list[str] = field(default_factory=list)

    def within(self, other: Block | None) -> bool:
        """Whether what is declared in `other` holds here. `None` is the whole document."""
        return (
            other is None
            or any(
                block is not None and (block is other or block.within(other))
                for block in (self.parent, self.statement)
            )
            or self is other
        )


@dataclass(frozen=True, eq=False)
class Link:
    """One relation between two expressions, or `\\implies` or `\\iff` between two relations."""

    left: Tokens
    relation: Token  # in one spelling: = < > \le \ge \ne \coloneqq \eqqcolon \preceq \implies \iff ...
    right: Tokens
    condition: Tokens = ()  # what is printed after its chain, such as `\forall t \ge 0` or `\text{if } x > 0`
    fault: str | None = None  # why it cannot be read, whatever its sides say
    skipped: bool = False
    premise: bool = False  # an arrow starts from it, so the author may not be asserting it

    @property
    def place(self) -> Place:
        return self.relation.place

    @property
    def tokens(self) -> Tokens:
        return (*self.left, self.relation, *self.right)


@dataclass(frozen=True, eq=False)
class Chain:
    """Links in a row: the right side of each is the left side of the next."""

    links: tuple[Link, ...]
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Display:
    place: Place
    last_line: int
    block: Block | None
    chains: tuple[Chain, ...]
    tokens: Tokens = ()  # all of it, with its rows and columns
    before: str = ""  # the prose since the last mathematics in its paragraph
    after: str = ""

    @property
    def links(self) -> list[Link]:
        return [link for chain in self.chains for link in chain.links]


@dataclass(frozen=True, eq=False)
class Inline:
    place: Place
    block: Block | None
    tokens: Tokens
    chains: tuple[Chain, ...] = ()  # empty if it holds no relation
    before: str = ""
    after: str = ""


@dataclass(frozen=True, eq=False)
class Declaration:
    """A `% proofkit:` comment. Its parts are its words and commas, and the tokens of each `$...$`.

    `\\ref{key}`, `\\eqref{key}` and their like are the one word `\\ref{key}`.
    """

    place: Place
    block: Block | None
    text: str
    parts: tuple[str | Tokens, ...]

    @property
    def scope(self) -> Block | None:
        """The block to whose end it holds."""
        return self.block.parent if self.block and self.block.environment in _STANDING else self.block


Item = Display | Inline | Declaration


@dataclass(frozen=True, eq=False)
class Passage:
    """Displays that are checked together, and reported as one lemma."""

    name: str  # unique in the document
    label: str
    place: Place
    block: Block | None  # a proof, a statement that has none, or `None` for the text outside both
    displays: tuple[Display, ...]
    declared: bool


@dataclass(eq=False)
class Document:
    file: str
    items: list[Item] = field(default_factory=list)  # in the order of reading
    blocks: list[Block] = field(default_factory=list)
    labels: dict[str, Block | Chain] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    sources: dict[str, list[str]] = field(default_factory=dict)  # the lines of each file that was read
    missing: list[str] = field(default_factory=list)  # where the inputs that are not there would be

    def line(self, place: Place) -> str:
        return "".join(self.sources.get(place.file, [])[place.line - 1 : place.line]).strip()

    def printed(self, link: Link) -> str:
        """Its source, without the note that may end the row above."""
        if link.left and link.left[-1].place[:2] != link.place[:2]:
            return f"{self.source(link.left)} {self.source((link.relation, *link.right))}"
        return self.source(link.tokens) or self.line(link.place) or link.relation.text

    def source(self, tokens: Tokens) -> str:
        """The text from which these tokens came, with its macros, in one line."""
        file = tokens[-1].place.file
        places = [token.place for token in tokens if token.place.file == file]
        first, last = min(places), max(places)
        lines = self.sources.get(file, [])[first.line - 1 : last.line]
        if lines:
            end = _END_OF_CALL.match(lines[-1], last.column - 1)
            lines[-1] = lines[-1][: end.end() if end else last.column]
            lines[0] = lines[0][first.column - 1 :]
        text = _UNSEEN.sub(" ", "\n".join(lines))
        return " ".join((text if "\\begin" in text else _LAYOUT.sub(" ", text)).split())

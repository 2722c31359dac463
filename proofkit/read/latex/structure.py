"""Reads a LaTeX or Markdown source into a document."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from proofkit.read.latex.blocks import LEAD_IN, Blocks, TheoremKind
from proofkit.read.latex.chains import chains
from proofkit.read.latex.document import Chain, Declaration, Display, Document, Fault, Inline
from proofkit.read.latex.environments import DISPLAYS, STATEMENTS, WITH_COLUMNS, is_proof
from proofkit.read.latex.expand import END_OF_DECLARATION, MISSING_INPUT, Expander
from proofkit.read.latex.links import unread
from proofkit.read.latex.macros import texts, words
from proofkit.read.latex.markdown import HEADINGS, markdown_tokens
from proofkit.read.latex.sources import MARKDOWN_SUFFIXES, read_source, tex_tokens
from proofkit.read.latex.strays import Strays
from proofkit.read.latex.stream import Stream
from proofkit.read.latex.tidy import ARROWS, tidy, with_definitions
from proofkit.read.latex.tokens import DECLARATION, PARAGRAPH, Token, Tokens

_REFERENCES = frozenset(words(r"\ref\eqref\cref\Cref\autoref\vref"))
_EMPHASIS = frozenset(words(r"\textbf\textit\emph\textsc\underline\bf\it\em\bfseries\itshape\sc"))
_END_OF_PROOF = frozenset(words(r"\qed\qedsymbol\square\blacksquare\Box∎□■"))
_THEOREM_KINDS = frozenset(words(r"\newtheorem\spnewtheorem\newsiamthm\newsiamremark\newmdtheoremenv"))
_PROSE_KEPT = 300


def read_file(path: Path) -> Document:
    return _read(read_source(path), str(path), path.suffix.lower() in MARKDOWN_SUFFIXES, path)


def read_text(text: str, file: str = "<string>", *, markdown: bool = False) -> Document:
    """No other file is read."""
    return _read(text.replace("\r\n", "\n"), file, markdown, None)


def _read(text: str, file: str, markdown: bool, path: Path | None) -> Document:
    document = Document(file, sources={file: text.split("\n")})
    expander = Expander(document, path and path.parent, markdown=markdown)
    tokens = expander.expand(markdown_tokens(text, file) if markdown else tex_tokens(text, file), path)
    _Reader(document, with_definitions(tokens), markdown).read()
    return document


def _said(tokens: Tokens | None) -> str:
    """The words of a title, with each reference as `\\ref{key}`."""
    stream, said = Stream(tokens or ()), []
    while stream.rest:
        text = stream.rest.pop().text
        if text in _REFERENCES:
            said.append(f"\\ref{{{stream.name()}}}")
        elif text[0] not in "\\{}$":
            said.append(" " if text == "~" else text)
    return "".join(said).strip(" .:")


class _Reader:
    def __init__(self, document: Document, tokens: list[Token], markdown: bool) -> None:
        self.document, self.stream, self.markdown = document, Stream(tokens), markdown
        self.blocks = Blocks(document)
        self.prose: list[str] = []
        self.awaits_prose: int | None = None  # the item that the prose comes after
        self.starts_paragraph = True
        self.skip: Declaration | None = None  # that waits for a display
        self.strays = Strays()
        self.is_declared = False  # by something outside all blocks
        self.closed_on = 0  # the line on which the last formula ended
        self.last_display: Display | None = None

    @property
    def is_claiming(self) -> bool:
        """Whether a verdict may cover a display here, so that none may be lost."""
        return self.blocks.current is not None or self.is_declared

    def read(self) -> None:
        while self.stream.rest:
            token = self.stream.rest.pop()
            text = token.text
            if (why := self.strays.see(token, self.stream)) and self.is_claiming:
                self.unread_display(token, why)
            if text[0] == "\\":
                self.command(token)
            elif text == "$":
                if self.stream.peek() == "$":
                    self.stream.rest.pop()
                    self.display(token, self.mathematics(token, "$", "$"))
                else:
                    self.inline(token, self.mathematics(token, "$"))
            elif token.is_declaration:
                self.declaration(token, self.stream.until(END_OF_DECLARATION) or ())
            elif text in _END_OF_PROOF:
                self.blocks.end_of_proof()
            elif text not in "{}":
                self.prose.append(" " if text == "~" else text)
                self.starts_paragraph &= text == " "
        self.end_prose()
        self.blocks.finish()

    def command(self, token: Token) -> None:
        text, stream = token.text, self.stream
        if text == "\\[":
            self.display(token, self.mathematics(token, "\\]"))
        elif text in ("\\(", "\\ensuremath"):
            self.inline(token, self.mathematics(token, "\\)") if text == "\\(" else stream.argument())
        elif text == "\\begin":
            self.begin(token, stream.name())
        elif text == "\\proof":
            self.begin(token, "proof")
        elif text in ("\\end", "\\endproof"):
            self.blocks.end(stream.name() if text == "\\end" else "proof")
            self.end_paragraph()
        elif text in (PARAGRAPH, "\\item", "\\noindent"):
            self.end_paragraph()
        elif text in HEADINGS or text == "\\subparagraph":
            if not stream.accept("*"):
                self.blocks.count(text[1:])
            stream.optional()
            self.end_paragraph()
            level = 1 + (*HEADINGS, text).index(text)
            title = _said(stream.argument())
            self.blocks.heading(level, title, token.place, may_state=self.markdown)
            self.keep_case(title)
        elif text in _EMPHASIS and self.starts_paragraph:
            title = _said(tuple(reversed(stream.rest[-80:])) if stream.peek() != "{" else self.next_group())
            self.blocks.heading(LEAD_IN, title, token.place, may_state=True)
        elif text == "\\label":
            self.label(stream.name())
        elif text in _REFERENCES:
            self.prose.append(f"\\ref{{{stream.name()}}}")
        elif text in _THEOREM_KINDS:
            self.theorem_kind()
        elif text == MISSING_INPUT and self.is_claiming:
            self.unread_display(token, "a file is missing here")
        elif text == "\\appendix":
            self.blocks.appendix()
        elif text in _END_OF_PROOF:
            self.blocks.end_of_proof()

    def next_group(self) -> Tokens:
        inside = self.stream.argument()
        self.stream.push(inside)
        return inside

    def label(self, key: str) -> None:
        if block := self.blocks.current:
            block.labels.append(key)
            self.document.labels[key] = block

    def theorem_kind(self) -> None:
        numbered = not self.stream.accept("*")
        name, shared, printed = (
            self.stream.name(),
            _said(self.stream.optional()),
            _said(self.stream.argument()),
        )
        within = _said(self.stream.optional()) or None
        counter = (shared or name) if numbered else None
        self.blocks.kinds[name] = TheoremKind(printed or name.rstrip("*").title(), counter, within)

    def begin(self, token: Token, name: str) -> None:
        bare = name.rstrip("*")
        if bare in DISPLAYS or bare == "math":
            if bare in WITH_COLUMNS:
                self.stream.optional()
                self.stream.argument()
            tokens = self.mathematics(token, "\\end", "{", *name, "}")
            return self.inline(token, tokens) if bare == "math" else self.display(token, tokens, bare)
        if bare.endswith("numcases"):
            self.mathematics(token, "\\end", "{", *name, "}")
            return self.unread_display(token, f"`{bare}` is not read")
        self.end_paragraph()
        note = self.stream.optional()
        if bare == "restatable":
            kind = self.stream.name()
            self.stream.argument()
            self.blocks.kinds[name] = self.blocks.kinds.get(kind, TheoremKind(kind.title(), kind))
        elif note is None and "proof" in bare.lower() and bare != "proof" and self.stream.peek() == "{":
            note = self.next_group()
        self.blocks.begin(name, _said(note), token.place)

    def mathematics(self, opening: Token, *ends: str) -> Tokens | None:
        """The tokens up to the end of a formula. If that never comes, they are dropped."""
        rest, taken, depth = self.stream.rest, list[Token](), 0
        while rest:
            text = rest[-1].text
            if text == ends[0] and (depth <= 0 or text != "$") and texts(rest[: -len(ends) - 1 : -1]) == ends:
                self.closed_on = rest[-1].place.line
                del rest[-len(ends) :]
                return tuple(taken)
            if text == PARAGRAPH and (len(ends) == 1 or ends[0] == "$") and ends[0] != "\\]":
                break
            if text in HEADINGS or text == "\\[" or (text in ("\\begin", "\\end") and self.ends_formula()):
                break
            taken.append(rest.pop())
            depth += (text == "{") - (text == "}")
            if taken[-1].is_declaration:
                inside = self.stream.until(END_OF_DECLARATION) or ()
                if _said(inside) != "skip":
                    self.declaration(taken.pop(), inside)
        self.document.faults.append(Fault("this formula is never closed", opening.place))
        return None

    def ends_formula(self) -> bool:
        """Whether the environment that begins or ends next cannot do so within a formula."""
        name = "".join(texts(self.stream.rest[-3:-30:-1])).partition("}")[0].rstrip("*")
        if name in DISPLAYS:
            return not self.markdown
        return name in self.blocks.kinds or name in STATEMENTS or is_proof(name)

    def inline(self, opening: Token, tokens: Tokens | None) -> None:
        formula = tidy(tokens or ())
        if len(formula) == 1 and formula[0].text in _END_OF_PROOF:
            self.blocks.end_of_proof()
        elif tokens and formula:
            self.add(Inline(opening.place, self.blocks.current, formula, chains(tokens), self.end_prose()))

    def display(self, opening: Token, tokens: Tokens | None, environment: str = "") -> None:
        if tokens is None:
            return self.unread_display(opening, "this formula is never closed")
        skipped = self.is_skipped()
        if not tokens:
            return
        block, above = self.blocks.current, self.last_display
        links = above.links if above and above.block is block else []
        last = self.document.items[-1] if self.document.items else None
        follows_inline = isinstance(last, Inline) and len("".join(self.prose).strip()) < 4
        goes_on = links and not (links[-1].relation.text in ARROWS or links[-1].fault or follows_inline)
        previous = links[-1].right if goes_on else ()
        one_formula = environment == "multline" or "{multline" in "".join(texts(tokens[:14]))
        found = chains(tokens, previous=previous, one_formula=one_formula, is_display=True)
        last_line = max(self.closed_on, opening.place.line)
        display = Display(opening.place, last_line, block, found, tidy(tokens), self.end_prose())
        self.add(_skipping(display, 0) if skipped else display)

    def is_skipped(self) -> bool:
        """A `skip` that its own statement or proof has no display for reaches into no other."""
        skip, self.skip = self.skip, None
        block = self.blocks.current
        while skip and block and block is not skip.block:
            block = block.parent
        return skip is not None and block is skip.block

    def unread_display(self, opening: Token, why: str) -> None:
        chain = unread((opening,), why, skipped=self.is_skipped())
        self.add(
            Display(opening.place, opening.place.line, self.blocks.current, (chain,), (), self.end_prose())
        )

    def add(self, item: Display | Inline) -> None:
        self.awaits_prose, self.starts_paragraph = len(self.document.items), False
        self.document.items.append(item)
        self.note(item)

    def note(self, item: Display | Inline) -> None:
        if isinstance(item, Display):
            self.last_display = item
            self.document.labels.update((key, chain) for chain in item.chains for key in chain.labels)

    def end_prose(self) -> str:
        said = " ".join("".join(self.prose).split())
        if self.awaits_prose is not None:
            item = self.document.items[self.awaits_prose]
            assert not isinstance(item, Declaration)
            self.document.items[self.awaits_prose] = replace(item, after=said[:_PROSE_KEPT])
        self.prose, self.awaits_prose = [], None
        return said[-_PROSE_KEPT:]

    def end_paragraph(self) -> None:
        # In Markdown a display is a paragraph of its own, in the middle of a sentence.
        if not self.markdown or "".join(self.prose).rstrip().endswith("."):
            self.keep_case(self.end_prose())
        self.prose.append(" ")
        self.starts_paragraph = True

    def keep_case(self, said: str) -> None:
        """The next formula has to know that a case began, even in a heading or a paragraph of its own."""
        if said.lstrip("[( ").lower().startswith("case "):
            self.prose.append("Case begun. ")

    def declaration(self, token: Token, inside: Tokens) -> None:
        text = token.text.removeprefix(DECLARATION).strip()
        parts = _parts(inside)
        self.document.items.append(found := Declaration(token.place, self.blocks.current, text, parts))
        if parts != ("skip",):
            self.is_declared |= found.block is None
            return
        position = len(self.document.items) - 2
        above = self.document.items[position] if position >= 0 else None
        if isinstance(above, Display) and token.place[:2] == (above.place.file, above.last_line):
            above = _skipping(above, max((link.place.line for link in above.links), default=0))
            self.document.items[position] = above
            self.note(above)
        else:
            self.skip = found


def _skipping(display: Display, first_line: int) -> Display:
    def skip(chain: Chain) -> Chain:
        links = (replace(k, skipped=k.skipped or k.place.line >= first_line) for k in chain.links)
        return replace(chain, links=tuple(links))

    return replace(display, chains=tuple(map(skip, display.chains)))


def _parts(tokens: Tokens) -> tuple[str | Tokens, ...]:
    stream, parts, word = Stream(tokens), list[str | Tokens](), ""
    while stream.rest:
        text = stream.rest.pop().text
        formula = stream.until({"$": "$", "\\(": "\\)"}[text]) if text in ("$", "\\(") else None
        if formula is None and text not in (" ", "~", ",", *_REFERENCES):
            word += text
            continue
        parts += [word] if word else []
        word = ""
        if formula is not None:
            parts.append(tidy(formula))
        elif text in _REFERENCES:
            parts.append(f"\\ref{{{stream.name()}}}")
        elif text == ",":
            parts.append(text)
    return (*parts, word) if word else tuple(parts)

"""Notices a relation in the prose, which shows that something unknown, as `\\beq`, hides a display."""

from __future__ import annotations

import re
from functools import cache

from proofkit.read.latex.environments import DISPLAYS, LAYOUTS, STATEMENTS, is_proof
from proofkit.read.latex.macros import texts, words
from proofkit.read.latex.stream import Stream
from proofkit.read.latex.tidy import RELATIONS, tidy
from proofkit.read.latex.tokens import PARAGRAPH, Token, tokenize

_BREAKS = frozenset([PARAGRAPH, *words(r"\item\[\($\begin\end")])
# These have equals signs of their own: in drawings, code, addresses and settings.
_DRAWING = re.compile(r"tikz|pgf|picture|algo|forest|circuit|listing", re.IGNORECASE)
_SETTING = re.compile(
    r"tikz|pgf|^.xy|url|hyperref|graphics|lst|texttt|set(up|l|counter)|(skip|sep|indent|width|break|penalty)$|^.if(?!f$)"
)
_STYLE = re.compile(r".(\w*ref$|cite|text|em|bf|it|noindent|underline|paragraph|label|centering|l?dots)")


@cache
def _is_relation(text: str) -> bool:
    """In any spelling. Arrows are common in prose too."""
    return not (RELATIONS - {"\\to", "\\leftarrow"}).isdisjoint(texts(tidy(tokenize(text))))


class Strays:
    def __init__(self) -> None:
        self.opener = ""  # the first command or environment since the last formula or word
        self.drawing = ""  # the environment that is open
        self.letters = 0  # in a row
        self.is_stale = False  # a word has come after the opener
        self.quiet_line = 0
        self.is_noticed = False

    def see(self, token: Token, stream: Stream) -> str | None:
        """Takes each token outside formulas. Says what is wrong at the first relation of a hidden display."""
        text = token.text
        self.is_stale |= text == " " and self.letters > 3
        self.letters = self.letters + 1 if text.isalpha() else 0
        if text in _BREAKS and (not self.is_noticed or text in (PARAGRAPH, "\\[", "\\end")):
            self.opener, self.is_noticed = "", False
        if text in ("\\begin", "\\end"):
            self._environment(text, "".join(texts(stream.rest[-2:-40:-1])).partition("}")[0])
        elif _is_relation(text):
            if self.opener and not (self.is_noticed or self.drawing or token.place.line == self.quiet_line):
                self.is_noticed = True
                return f"`{text}` stands outside any formula; is `{self.opener}` defined?"
        elif token.is_command and text[1:].isalpha() and text not in _BREAKS:
            if _SETTING.search(text):
                self.quiet_line = token.place.line
            elif (not self.opener or self.is_stale) and not _STYLE.match(text):
                self.opener, self.is_stale = text, False
        return None

    def _environment(self, command: str, name: str) -> None:
        bare = name.rstrip("*")
        if command == "\\end":
            self.drawing *= self.drawing != name
        elif _DRAWING.search(name):
            self.drawing = self.drawing or name
        elif not (bare in LAYOUTS | DISPLAYS or bare in STATEMENTS or is_proof(bare)):
            self.opener, self.is_stale = f"\\begin{{{name}}}", False

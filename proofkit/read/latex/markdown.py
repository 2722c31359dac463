"""Markdown as the tokens of the LaTeX document that says the same.

A Markdown parser reads the rows of a formula as lists and headings, and keeps no columns. So this finds
the few constructs that matter, and the rest is prose.
"""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator

from proofkit.errors import InputError
from proofkit.read.latex.environments import DISPLAYS, ROWS, STATEMENTS, is_proof
from proofkit.read.latex.sources import balanced
from proofkit.read.latex.tokens import DECLARATION, PARAGRAPH, Place, Token, tokenize

MAX_DEPTH = 20
HEADINGS = ("\\part", "\\chapter", "\\section", "\\subsection", "\\subsubsection", "\\paragraph")

_CONSTRUCT = re.compile(
    rf"""(?P<front>\A---\n(?s:.*?)\n---$)
      | ^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(?P<fence>`{{3,}}|~{{3,}})(?P<language>[^`\n]*)\n
          (?P<code>(?s:.*?))(?:^[ \t>]*(?P=fence)|\Z)
      | ^>[ ]*\[!(?P<callout>\w+)\](?P<called>.*(?:\n>.*)*)
      | <!--(?P<comment>(?s:.*?))(?:-->|\Z)
      | ^[ ]{{0,3}}(?P<level>\#{{1,6}})[ \t]+(?P<heading>.*)
      | ^(?!.*\$\$)(?P<underlined>\w.*)\n(?P<rule>={{3,}}|-{{3,}})[ \t]*$
      | ^(?P<colons>:{{3,}})[ ]*\{{math\}}(?P<colon_math>(?s:.{{1,20000}}?))^(?P=colons)
      | ^:{{3,}}(?P<division>.*)
      | <div\b(?:[^<>]{{0,200}}?\bclass=["'](?P<classes>[^"'<>]*))?[^<>]{{0,500}}(?P<div>>)
      | (?P<undiv></div>)
      | ^[ \t>]*(?:<(?:p|details)\b[^<>]*>[ ]*)?
          (?:(?P<stars>\*{{1,3}}|_{{1,3}})|(?:<(?:strong|b|em|i|summary)>)+)
          (?P<lead>\w[^*_$\\<\n]{{2,200}})(?:(?P=stars)|(?:</\w+>)+|(?=[$\\]))
      | <h(?P<rank>[1-6])\b[^<>]*>(?P<titled>.{{1,500}}?)</h(?P=rank)>
      | \$`(?P<quoted>[^`\n]+)`\$
      | (?P<ticks>`+)[^`\n]+(?P=ticks)
      | \\\$
      | \$\$(?P<double>(?s:.{{1,20000}}?))\$\$(?:[ \t]*\{{\#(?P<label>[\w:-]+)\}})?
      | (?P<unclosed>\$\$)
      | \\{{1,2}}\[(?=\s|(?:[^=<>≤≥\\\n]|\n(?![ \t]*\n)){{0,2000}}+(?:[=<>≤≥]|\\{{1,2}}[A-Za-z|{{]))
          (?P<bracketed>(?s:.{{1,20000}}?))\\{{1,2}}\]
      | (?P<environment>\\begin\{{(?P<name>(?:{"|".join(ROWS)})\*?)\}}
          (?s:.{{1,20000}}?)\\end\{{(?P=name)\}})
      | \\{{1,2}}\((?P<parenthesised>.{{1,2000}}?)\\{{1,2}}\)
      | \$(?P<single>(?:(?!<!--)[^$\\\n]|\\.|\n(?![ \t]*\n)){{1,2000}}+)(?!(?<=\s)\$\$)\$(?!\d)
      | (?P<blank>\n[ \t>]*(?=\n))
      | (?P<definition>^\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b.*)""",
    re.VERBOSE | re.MULTILINE,
)
_QUARTO = {"prp": "prop", "cnj": "conj", "exm": "example", "exr": "exercise", "sol": "solution"}
# The fences whose inside is typeset, and is no code.
_TYPESET = re.compile(
    r"\{(?:prf:(\w+)|=(?:la)?tex|admonition|note|hint|tip|important|attention|caution|warning|dropdown|toggle)\}"
)
_OPTIONS = re.compile(r"^[ \t]*:[\w-]+:.*", re.MULTILINE)  # of a MyST directive
_DECLARES = re.compile(r"-*\s*proofkit\s*:", re.IGNORECASE)


def markdown_tokens(text: str, file: str) -> list[Token]:
    return list(_Markdown(text, file).tokens(0, len(text)))


class _Markdown:
    def __init__(self, text: str, file: str) -> None:
        self.text, self.file = text, file
        self.starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self.divisions: list[str] = []
        self.depth = 0
        constructs = list(_CONSTRUCT.finditer(text))
        # In kramdown, double dollars within a line are inline. A declared proof must lose no display to that.
        inline = sum(found["double"] is not None and self.is_within_line(found) for found in constructs)
        self.doubles_only = inline > sum(bool(found["single"]) for found in constructs) and not any(
            _DECLARES.match(found["comment"] or "") for found in constructs
        )

    def place(self, offset: int) -> Place:
        line = bisect.bisect_right(self.starts, offset)
        return Place(self.file, line, offset - self.starts[line - 1] + 1)

    def made(self, offset: int, *texts: str) -> list[Token]:
        place = self.place(offset)
        return [Token(text, place) for text in texts]

    def prose(self, start: int, end: int) -> list[Token]:
        said = re.sub(r"\]\([^)\s]*\)|[\\{}$%#*_\[\]>]", "", self.text[start:end])
        return self.made(start, *re.sub(r"\s+", " ", said))

    def mathematics(
        self, found: re.Match[str], group: str, opening: str = "", closing: str = ""
    ) -> list[Token]:
        source, line = found[group], self.place(found.start()).line
        if self.text[self.starts[line - 1] : found.start()].lstrip().startswith(">"):
            source = re.sub(r"(?<=\n)[ \t]*>", lambda quote: " " * len(quote[0]), source)
        source = re.sub(r"<!--\s*(proofkit:.*?)-->", r"% \1", source)
        if group in ("code", "colon_math"):
            source = _OPTIONS.sub("", source)
        tokens = [t for t in tokenize(source, *self.place(found.start(group))) if t.text != PARAGRAPH]
        ends = self.made(found.start(group), *opening.split()), self.made(found.end(group), *closing.split())
        return [*ends[0], *balanced(tokens), *ends[1]]

    def tokens(self, position: int, end: int) -> Iterator[Token]:
        for found in _CONSTRUCT.finditer(self.text, position, end):
            yield from self.prose(position, found.start())
            yield from self.construct(found)
            position = found.end()
        yield from self.prose(position, end)

    def construct(self, found: re.Match[str]) -> list[Token]:
        start = found.start()
        if found["double"] is not None:
            if self.doubles_only and self.is_within_line(found):
                return self.mathematics(found, "double", "\\(", "\\)")
            label = f"\\label {{ {' '.join(found['label'])} }} " if found["label"] else ""
            return self.mathematics(found, "double", "\\[", label + "\\]")
        for group in ("single", "quoted", "parenthesised"):
            if found[group]:
                return self.mathematics(found, group, "\\(", "\\)")
        language = (found["language"] or "").strip()
        for group in ("bracketed", "colon_math", *["code"] * (language.lower() in ("math", "{math}"))):
            if found[group]:
                return self.mathematics(found, group, "\\[", "\\]")
        if found["name"] and found["name"].rstrip("*") not in DISPLAYS:
            return self.mathematics(found, "environment", "\\[", "\\]")
        if found["callout"]:
            return self.enclosed(found["callout"].lower(), *found.span("called"))
        if directive := _TYPESET.match(language):
            return self.enclosed(directive[1] or "", *found.span("code"))
        if found["environment"] or found["definition"]:
            return self.mathematics(found, "environment" if found["environment"] else "definition")
        if found["unclosed"]:
            return self.made(start, "$", "$", PARAGRAPH)
        if opening := _DECLARES.match(found["comment"] or ""):
            return self.made(
                start, " ".join([DECLARATION, *found["comment"][opening.end() :].rstrip("-").split()])
            )
        if group := next((group for group in ("heading", "titled", "underlined") if found[group]), ""):
            level = len(found["level"] or "") or int(found["rank"] or 1 + found["rule"].startswith("-"))
            return (
                self.made(start, HEADINGS[level - 1], "{")
                + self.prose(*found.span(group))
                + self.made(start, "}")
            )
        if found["lead"]:
            return self.made(found.start("lead"), PARAGRAPH, "\\textbf", "{", *found["lead"], "}")
        if found["div"] or found["undiv"]:
            return self.division(f"div {found['classes'] or ''}" if found["div"] else "", start)
        if found["division"] is not None:
            return self.division(found["division"], start)
        return self.made(start, PARAGRAPH if found["blank"] is not None else " ")

    def enclosed(self, name: str, start: int, end: int) -> list[Token]:
        """MyST's `{prf:proof}` and Obsidian's `> [!proof]`."""
        if self.depth >= MAX_DEPTH:
            raise InputError(f"blocks are nested more than {MAX_DEPTH} deep", *self.place(start)[:2])
        self.depth += 1
        inside = [*self.tokens(start, end)]
        self.depth -= 1
        if not (name in STATEMENTS or is_proof(name)):
            return inside
        label = re.match(r"(?::.*\n)*?:label: *(\S+)", self.text[start:end])
        labelled = ("\\label", "{", *label[1], "}") if label else ()
        opening = self.made(start, "\\begin", "{", *name, "}", *labelled)
        return [*opening, *inside, *self.made(end, "\\end", "{", *name, "}")]

    def is_within_line(self, found: re.Match[str]) -> bool:
        before = self.text[self.starts[self.place(found.start()).line - 1] : found.start()]
        after = self.text[found.end() : found.end() + 200].partition("\n")[0]
        return "\n" not in found["double"] and bool(re.search(r"\w", re.sub("<.*?>|%.*", "", before + after)))

    def division(self, attributes: str, start: int) -> list[Token]:
        """Quarto's and Pandoc's `::: {.proof}` and `::: {#thm-name}`, and HTML's `<div class="proof">`."""
        if not attributes.strip():
            name = self.divisions.pop() if self.divisions else ""
            return self.made(start, "\\end", "{", *name, "}") if name else []
        said = (_QUARTO.get(word, word) for word in re.findall(r"[a-z]+", attributes))
        names = [word for word in said if word in STATEMENTS or is_proof(word)]
        self.divisions.append(names[0] if names else "")
        label = re.search(r"#([\w:-]+)", attributes)
        labelled = ("\\label", "{", *label[1], "}") if label else ()
        return self.made(start, "\\begin", "{", *names[0], "}", *labelled) if names else []

"""Expands macros and inputs, within limits. Nothing of the source is run."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from proofkit.errors import InputError
from proofkit.read.latex import conditionals
from proofkit.read.latex.document import Document, Fault
from proofkit.read.latex.environments import is_structural
from proofkit.read.latex.macros import (
    DEFINERS,
    Macro,
    awaits_argument,
    key_values,
    latex_parameters,
    texts,
    unknown,
    words,
)
from proofkit.read.latex.packages import PACKAGES
from proofkit.read.latex.sources import UNCLOSED, UNOPENED, balanced, find_source, read_source, tex_tokens
from proofkit.read.latex.stream import Stream
from proofkit.read.latex.tokens import DECLARATION, Token, tokenize

MAX_CALL_TOKENS = 100_000  # beyond the arguments, from one call in the source
MAX_DOCUMENT_TOKENS = 5_000_000
MAX_INPUT_DEPTH = 30

END_OF_DECLARATION, MISSING_INPUT = "%end", "\\missing input"

# A style may redefine how these look, but they mean what they always do.
_STRUCTURAL = frozenset(
    words(
        r"\begin\end\[\]\(\)\\\par\item\label\ref\eqref\cref\Cref\autoref\tag\part\chapter\section\subsection"
        r"\subsubsection\paragraph\subparagraph\appendix\input\include\usepackage\newtheorem\left\right\qed"
        r"\proof\endproof\maketitle\caption\cite\footnote\text\textbf\emph\frac\sqrt\quad\qquad\relax"
        r"\normalsize\small\footnotesize\scriptsize\tiny\large\Large\LARGE\huge\Huge\else\fi\let"
        r"\sfrac\nicefrac\tfrac\dfrac"
    )
) | frozenset(DEFINERS)

_INPUTS = words(r"\input\include\subfile\subfileinclude\InputIfFileExists")
_IMPORTS = words(r"\import\subimport\inputfrom\subinputfrom\includefrom\subincludefrom")


class Expander:
    def __init__(self, document: Document, folder: Path | None, *, markdown: bool = False) -> None:
        """With no folder, no other file is read."""
        self.document, self.folder = document, folder
        self.macros: dict[str, Macro] = {}
        self.stream = Stream()
        self.output: list[Token] = []
        self._groups: list[tuple[str, dict[str, Macro | None] | None]] = []
        self._tests: list[bool | None] = []
        self._open: list[Path] = []
        self._packages: set[str] = set()
        self._excluded = {"comment"}  # environments
        self._total = 0
        self._global = self._guessed = False
        self._primitives: dict[str, Callable[[Token], object]] = {
            **dict.fromkeys(DEFINERS, self._definition),
            **dict.fromkeys(conditionals.CHOICES, self._choice),
            **dict.fromkeys(_INPUTS + _IMPORTS, self._input),
            **dict.fromkeys(words(r"\usepackage\RequirePackage\documentclass\LoadClass"), self._use),
            **dict.fromkeys(words(r"\newenvironment\renewenvironment"), self._new_environment),
            **dict.fromkeys(words(r"\let\NewCommandCopy\LetLtxMacro"), self._let),
            **dict.fromkeys(words(r"\relax\long\protected\makeatletter\makeatother"), lambda _: None),
            **dict.fromkeys(words(r"\begin\end"), self._environment),
            **dict.fromkeys(words(r"\else\fi"), self._end_branch),
            **dict.fromkeys(words(r"\@ifstar\@ifnextchar"), self._look_ahead),
            "\\begingroup": lambda _: self._groups.append(("\\begingroup", {})),
            "\\endgroup": lambda _: self._close("\\begingroup"),
            "\\global": lambda _: setattr(self, "_global", True),
            "\\endinput": lambda _: self.stream.rest.clear(),
            "\\excludecomment": lambda _: self._excluded.add(self.stream.name()),
            "\\includecomment": lambda _: self._excluded.discard(self.stream.name()),
            "\\newif": self._new_if,
            "\\newglossaryentry": self._glossary_entry,
            "\\gls": self._gloss,
            "\\csname": self._csname,
            "\\expandafter": self._expand_after,
        }
        self.load("")
        if markdown:  # where a formula's definitions outlast it
            self.load("markdown")
        else:
            self._primitives |= dict.fromkeys(words(r"\[\]"), self._display)

    def load(self, package: str) -> None:
        self._run_silently(_package_tokens(package))

    def expand(self, tokens: Sequence[Token], path: Path | None = None) -> list[Token]:
        self._open = [path.resolve()] if path else []
        self._run(tokens)
        return self.output

    def _run_silently(self, tokens: Sequence[Token]) -> None:
        """Keeps only what the tokens define."""
        start, tests, groups = len(self.output), [*self._tests], len(self._groups)
        self._run(tokens, lenient=True)
        self._tests = tests  # a style closes what it opens, though its tricks may hide that
        del self._groups[groups:]
        self.output[start:] = _theorem_kinds(self.output[start:])

    def _run(self, tokens: Sequence[Token], *, lenient: bool = False) -> None:
        outer, self.stream = self.stream, Stream(tokens)
        rest, output = self.stream.rest, self.output
        self._count(len(tokens), tokens[0] if tokens else None)
        # The source that is left lies below `floor`. Above it is what the current call has put back.
        floor, spent, call = len(rest), 0, None
        while rest:
            token = rest.pop()
            text = token.text
            if len(rest) < floor:
                floor, spent, call, self._guessed = len(rest), 0, token, False
            if text[0] == "\\":
                size = len(rest)
                self._step(token)
                floor = min(floor, len(rest))
                grown = 5 + max(0, len(rest) - size)
                spent += grown
                self._count(grown, call)
                if spent > MAX_CALL_TOKENS and call is not None:
                    message = f"{call.text} expands without end, or to more than {MAX_CALL_TOKENS:,} tokens"
                    if not (lenient or self._guessed):
                        raise InputError(message, *call.place[:2])
                    del rest[floor:]
                    self._tests.clear()
                    output.append(call)
            elif text.startswith(DECLARATION):
                output.append(token)
                inner = balanced(tokenize(text.removeprefix(DECLARATION), *token.place))
                self.stream.push([*inner, Token(END_OF_DECLARATION, token.place)])
            else:
                self._character(token)
        self.stream = outer

    def _count(self, tokens: int, at: Token | None) -> None:
        self._total += tokens
        if self._total > MAX_DOCUMENT_TOKENS and at is not None:
            message = f"the document expands to more than {MAX_DOCUMENT_TOKENS:,} tokens"
            raise InputError(message, *at.place[:2])

    def _character(self, token: Token) -> None:
        if token.text == "{":
            previous = self.output[-1].text if self.output else "\\par"
            # After a command, braces are likely to hold its argument, whose definitions outlast them.
            self._groups.append(("{", None if previous[0] in "\\}]>" and previous != "\\par" else {}))
        elif token.text == "}":
            self._close("{")
        elif token.text in (UNCLOSED, UNOPENED):
            self._fault("this brace has no partner", token)
        self.output.append(token)

    def _step(self, token: Token) -> None:
        macro = self.macros.get(token.text)
        if macro is not None and not macro.alias:
            replacement = macro.replacement(token, self.stream)
            if replacement is None:
                self.output.append(token)
            elif len(replacement) > 1 and not macro.parameters and awaits_argument(self.output):
                self.stream.push([token._replace(text="{"), *replacement, token._replace(text="}")])
            else:
                self.stream.push(replacement)
            return
        token = token if macro is None else Token(macro.body[0], token.place)
        if token.text in self._primitives:
            self._primitives[token.text](token)
        elif conditionals.opens_conditional(token.text, {}):
            self._test(token)
        else:
            self.output.append(token)

    def _fault(self, message: str, token: Token) -> None:
        self.document.faults.append(Fault(message, token.place))

    def _define(self, name: str, macro: Macro | None) -> None:
        is_global, self._global = self._global, False
        if not name.startswith("\\") or name in _STRUCTURAL:
            return
        if None in self._tests and self.macros.get(name, macro) != macro:
            macro = unknown(name)  # which of the two definitions holds cannot be told
        saved = next((saved for _, saved in reversed(self._groups) if saved is not None), None)
        if is_global:
            for _, outer in self._groups:
                (outer or {}).pop(name, None)
        elif saved is not None:
            saved.setdefault(name, self.macros.get(name))
        self._set(name, macro)

    def _set(self, name: str, macro: Macro | None) -> None:
        if macro is None:
            self.macros.pop(name, None)
        else:
            self.macros[name] = macro

    def _close(self, kind: str) -> None:
        if self._groups and self._groups[-1][0] == kind:
            for name, macro in (self._groups.pop()[1] or {}).items():
                self._set(name, macro)

    def _display(self, token: Token) -> None:
        if token.text == "\\[":
            self._groups.append((token.text, {}))
        else:
            self._close("\\[")
        self.output.append(token)

    def _definition(self, token: Token) -> None:
        self.stream.accept("*")
        name = self.stream.name()
        macro = DEFINERS[token.text](self.stream)
        self._global |= token.text in ("\\gdef", "\\xdef")
        if token.text in ("\\edef", "\\xdef") and macro and any(text in self.macros for text in macro.body):
            macro = None  # its meaning is that of other macros as they are now
        if not (token.text.lower().startswith("\\provide") and name in self.macros):
            self._define(name, macro)

    def _let(self, _: Token) -> None:
        name = self.stream.name()
        self.stream.accept("=")
        if meaning := self.stream.name():
            undefined = meaning in ("\\relax", "\\undefined", "\\@undefined")
            self._define(name, None if undefined else self.macros.get(meaning, Macro((meaning,), alias=True)))

    def _new_environment(self, _: Token) -> None:
        self.stream.accept("*")
        name, parameters = self.stream.name(), latex_parameters(self.stream)
        begin, end = texts(self.stream.argument()), texts(self.stream.argument())
        if not is_structural(name):
            self._define(f"\\begin {name}", Macro(("\\begingroup", *begin), parameters))
            self._define(f"\\end {name}", Macro((*end, "\\endgroup")))

    def _environment(self, token: Token) -> None:
        """The author's own environments are macros. The others are passed on."""
        name = self.stream.name()
        if f"{token.text} {name}" in self.macros:
            self.stream.push([Token(f"{token.text} {name}", token.place)])
            return
        if name in self._excluded and token.text == "\\begin":
            end, rest = ("\\end", "{", *name, "}"), self.stream.rest
            while rest and texts(rest[: -len(end) - 1 : -1]) != end:
                rest.pop()
            del rest[-len(end) :]
            return
        if name == "document":
            if token.text == "\\end":
                self.stream.rest.clear()
        elif token.text == "\\begin":
            self._groups.append((name, {}))
        else:
            self._close(name)
        self.output += [Token(text, token.place) for text in (token.text, "{", *name, "}")]

    def _glossary_entry(self, _: Token) -> None:
        key, fields = self.stream.name(), key_values(self.stream.argument())
        self._define(f"\\gls {key}", Macro(fields.get("text") or fields.get("name") or ()))

    def _gloss(self, token: Token) -> None:
        key = self.stream.name()
        entry = self.macros.get(f"\\gls {key}")
        self.stream.push([Token(text, token.place) for text in (entry.body if entry else ("\\gls ",))])

    def _new_if(self, _: Token) -> None:
        name = self.stream.name()
        self._define(name, Macro(("\\iffalse",), alias=True))
        for value in ("true", "false"):
            self._define(f"\\{name[3:]}{value}", Macro(("\\let", name, f"\\if{value}")))

    def _test(self, token: Token) -> None:
        result = conditionals.outcome(token.text, self.stream, self.macros)
        if result is not None and self.output and self.output[-1].text == "\\unless":
            self.output.pop()
            result = not result
        if result is None:
            self._guessed = True
            self.output.append(token)
        if result is not False or self._skip_branch(token, to_else=True) == "\\else":
            self._tests.append(result)

    def _skip_branch(self, token: Token, *, to_else: bool) -> str | None:
        end = conditionals.skip_branch(self.stream, self.macros, to_else=to_else)
        if end is None:
            self._count(len(self.stream.rest), token)
            self._fault(f"{token.text} has no \\fi, so what follows it is read", token)
        return end

    def _end_branch(self, token: Token) -> None:
        if not self._tests or self._tests[-1] is None:
            self.output.append(token)
            if self._tests and token.text == "\\fi":
                self._tests.pop()
            return
        self._tests.pop()
        if token.text == "\\else":
            self._skip_branch(token, to_else=False)

    def _choice(self, token: Token) -> None:
        test, letters = conditionals.CHOICES[token.text]
        result = test(self.stream, self.macros)
        branches = {letter: self.stream.argument() for letter in letters}
        if result is None:
            opening, otherwise, end = (Token(text, token.place) for text in ("\\if", "\\else", "\\fi"))
            self.stream.push(
                [opening, token._replace(text=" "), *branches["T"], otherwise, *branches.get("F", ()), end]
            )
        else:
            self.stream.push(branches.get("T" if result else "F", ()))

    def _look_ahead(self, token: Token) -> None:
        wanted = "*" if token.text == "\\@ifstar" else self.stream.name()
        yes, no = self.stream.argument(), self.stream.argument()
        self.stream.skip_spaces()
        found = self.stream.accept("*") if token.text == "\\@ifstar" else self.stream.peek() == wanted
        self.stream.push(yes if found else no)

    def _spelled(self, tokens: Sequence[Token]) -> str:
        """The text of a name, in which macros with no arguments stand for their bodies."""
        parts = (self.macros[t.text].body if t.text in self.macros else (t.text,) for t in tokens)
        return "".join(text for part in parts for text in part).strip()

    def _csname(self, token: Token) -> None:
        name = self._spelled(self.stream.until("\\endcsname") or ())
        self.stream.push([Token("\\" + (name or "csname "), token.place)])

    def _expand_after(self, _: Token) -> None:
        held = [self.stream.rest.pop()] if self.stream.rest else []
        while self.stream.peek() == "\\expandafter" and len(self.stream.rest) > 1:
            self.stream.rest.pop()
            held.append(self.stream.rest.pop())
        following = self.stream.peek()
        if following in ("\\csname", "\\else", "\\fi") or (
            following in self.macros and not self.macros[following].alias
        ):
            self._step(self.stream.rest.pop())
        self.stream.push(held)

    def _input(self, token: Token) -> None:
        self.stream.skip_spaces()
        braced = self.stream.peek() == "{"
        name = self._spelled(self.stream.argument() if braced else self.stream.until(" ") or ())
        if token.text in _IMPORTS:
            name = str(Path(name, self._spelled(self.stream.argument())))
        # A style also reads files of the TeX installation.
        is_installed = token.place.file.endswith((".sty", ".cls")) and re.search(r"\\|\.(?!tex$)\w+$", name)
        if not self._read(name.strip('"'), ".tex", token, self._run) and not is_installed:
            self._fault(f"{name} is not there, or is no TeX source on a relative path", token)
            self.output.append(token._replace(text=MISSING_INPUT))
            if self.folder and name.isprintable() and not Path(name).is_absolute():
                self.document.missing.append(str(self.folder / (name.removesuffix(".tex") + ".tex")))

    def _use(self, token: Token) -> None:
        self.stream.optional()
        suffix = ".cls" if token.text.lower().endswith("class") else ".sty"
        for name in map(str.strip, self._spelled(self.stream.argument()).split(",")):
            if name and name + suffix not in self._packages:
                self._packages.add(name + suffix)
                if name in PACKAGES:
                    self.load(name)
                else:
                    self._read(name, suffix, token, self._run_silently)

    def _read(self, name: str, suffix: str, token: Token, run: Callable[[list[Token]], None]) -> bool:
        path = self.folder and find_source(name, suffix, (self.folder, Path(token.place.file).parent))
        if path is None:
            return False
        if path.resolve() in self._open:
            raise InputError(f"the inputs form a cycle: {name} is being read already", *token.place[:2])
        if len(self._open) >= MAX_INPUT_DEPTH:
            raise InputError(f"inputs are nested more than {MAX_INPUT_DEPTH} deep", *token.place[:2])
        text = read_source(path)
        self._count(1_000, token)  # or empty files could be read without end
        self.document.sources[str(path)] = text.split("\n")
        self._open.append(path.resolve())
        run(tex_tokens(text, str(path)))
        self._open.pop()
        return True


@cache
def _package_tokens(name: str) -> list[Token]:
    return tokenize(PACKAGES[name], f"<{name}>")


def _theorem_kinds(tokens: list[Token]) -> list[Token]:
    """Of a style's output, only each `\\newtheorem` with its arguments."""
    stream, kept = Stream(tokens), []
    while stream.rest:
        token = stream.rest.pop()
        if token.text == "\\newtheorem":
            kept.append(token)
            while stream.peek() in ("*", "{", "["):
                opening = stream.rest.pop()
                closing = {"{": "}", "[": "]"}.get(opening.text)
                kept.append(opening)
                if closing:
                    kept += [*(stream.until(closing) or ()), opening._replace(text=closing)]
    return kept

"""Prints terms as LaTeX that needs only amsmath and amssymb, and that MathJax and KaTeX read too."""

from __future__ import annotations

import re

from ..terms.term import Term
from .printer import ATOM, MAX_LENGTH, POWER, Printed, Printer
from .spelling import ACCENTED, spelled, squeezed
from .wholes import ENTRIES

_PHRASES = {" and ": r" \text{ and } ", " or ": r" \text{ or } ", ", ": ", "}

# Where LaTeX has a form of its own. «» mark delimiters that grow with what they hold.
_FORMS = {
    "({0})": "«(#0»)",
    "|{0}|": r"«\lvert #0»\rvert ",
    "‖{0}‖": r"«\lVert #0»\rVert ",
    "‖{0}‖²{1:where}": r"{«\lVert #0»\rVert }^{2}",
    "⟨{0}, {1}⟩": r"«\langle #0, #1»\rangle ",
    "⌊{0}⌋": r"«\lfloor #0»\rfloor ",
    "⌈{0}⌉": r"«\lceil #0»\rceil ",
    "{{{0:range}}}": r"«\{#0»\}",
    "𝟙[{0}]": r"\mathbf{1}«[#0»]",
    "C({0}, {1})": r"\binom{#0}{#1}",
    "B({0}, {1})": r"\text{B}«(#0, #1»)",
    "log_{1:atom}({0})": r"\log_{#1}«(#0»)",
    "{0:atom}ᵀ": r"{#0}^{\top}",
    "{0}^{1}": "#0^{#1}",
    "{0}^({1})": "#0^{#1}",
    "({1} if {0} else {2})": r"«(#1 \text{ if } #0 \text{ else } #2»)",
    "({2} : {0} < {1})": "{«(#2»)}_{#0 < #1}",
    "not {0}": r"\neg #0",
    "Σ_{{{0}}} {1}": r"\sum_{#0} #1",
    "Π_{{{0}}} {1}": r"\prod_{#0} #1",
    "max_{{{0}}} {1}": r"\max_{#0} #1",
    "min_{{{0}}} {1}": r"\min_{#0} #1",
    "∫_{1}^{2} {3} d{0}": r"\int_{#1}^{#2} #3 \, \mathrm{d}#0",
    "𝔼_{{{0} ~ {1}}}[{2}]": r"\mathbb{E}_{#0 \sim #1}«[#2»]",
    "Pr_{{{0} ~ {1}}}[{2}]": r"\Pr_{#0 \sim #1}«[#2»]",
    "[{0}]": "«[#0»]",
    "∇{0:atom}({1})": r"\nabla #0«(#1»)",
    "{0:atom}′({1})": "{#0}'«(#1»)",
    "{0:atom}⁻¹": "{#0}^{-1}",
    "‖{0}‖₁": r"{«\lVert #0»\rVert }_{1}",
    "‖{0}‖_∞": r"{«\lVert #0»\rVert }_{\infty}",
    "‖{0}‖_F": r"{«\lVert #0»\rVert }_{F}",
    "‖{0}‖_op": r"{«\lVert #0»\rVert }_{\mathrm{op}}",
    "λ_max({0})": r"\lambda_{\max}«(#0»)",
    "λ_min({0})": r"\lambda_{\min}«(#0»)",
    "sup_{{{0}}} {1}": r"\sup_{#0} #1",
    "inf_{{{0}}} {1}": r"\inf_{#0} #1",
    "argmax_{{{0}}} {1}": r"\operatorname*{arg\,max}_{#0} #1",
    "argmin_{{{0}}} {1}": r"\operatorname*{arg\,min}_{#0} #1",
    "lim_{{{0}}} {1}": r"\lim_{#0} #1",
    "Σ_{{{0} ≥ {1}}} {2}": r"\sum_{#0 = #1}^{\infty} #2",
    "d/d{0} {1}": r"\frac{\mathrm{d}}{\mathrm{d}#0} #1",
    "({0} at {1} = {2})": r"{«(#0»)}_{#1 = #2}",
    "∃ {0}": r"\exists \, #0",
    "∃ {0}: {1}": r"\exists \, #0 : #1",
    "∀ {0}: {1}": r"\forall \, #0 : #1",
}
_CALL = re.compile(r"([^{}]+)\((\{\d+\}(?:, \{\d+\})*)\)(?:\{\d+:where\})?")
_WORDS = re.compile(
    r"[ -][A-Za-z ,(]*[a-z]{2}[A-Za-z ,)]*|[a-z]{2,} [A-Za-z ]*"
)  # of a sentence, such as " is convex"
_TALL = re.compile(r"\\(frac|sum|prod|int|binom|left)(?![a-z])")


class Latex(Printer):
    def spell(self, literal: str) -> str:
        if literal not in _PHRASES and (words := _WORDS.fullmatch(literal)):
            return rf"\text{{{words[0]}}}"
        return _PHRASES.get(literal) or spelled(literal)

    def cut(self, text: str) -> str:
        """Half of a formula would not compile."""
        return text if len(text) <= MAX_LENGTH else r"\text{[too long to print]}"

    def fill(self, template: str, *texts: str) -> str:
        if template in ENTRIES:
            array = self.fill("({0})", texts[0]) if re.fullmatch(r"[^(]*_\{[^)]*", texts[0]) else texts[0]
            entry = f"{_base(array)}_{{{', '.join(texts[1:])}}}"
            is_taken = squeezed(entry) in self.names.looks  # by a symbol such as a_0
            return f"{array}[{', '.join(texts[1:])}]" if is_taken else entry
        if template == "{{{0:range}}}":
            texts = (re.sub(r"^((?:[^,(){}]|\{[^{}]*\})*), ", r"\1 \\mid ", texts[0]),)
        if template == "|{0}|" and "Vert" in texts[0]:
            texts = (rf"\, {texts[0]} \,",)
        if template in _FORMS:
            left, right = (r"\left", r"\right") if any(map(_TALL.search, texts)) else ("", "")
            form = _FORMS[template].replace("«", left).replace("»", right)
            return re.sub(r"#(\d)", lambda field: texts[int(field[1])], form)
        if average := re.fullmatch(r"(𝔼|Pr|Var|Cov)\[(.*)\]", template):
            name = {"𝔼": r"\mathbb{E}", "Pr": r"\Pr"}.get(average[1], rf"\operatorname{{{average[1]}}}")
            inside = re.sub(r"\{(\d)\}", lambda field: texts[int(field[1])], average[2].replace("|", r"\mid"))
            return name + self.fill("[{0}]", inside)
        if applied := re.fullmatch(r"\{0:atom\}\((.*)\)", template):
            return texts[0] + self.fill("({0})", super().fill(applied[1], *texts))
        if call := _CALL.fullmatch(template):
            return self.spell(call[1]) + self.fill("({0})", super().fill(call[2], *texts))
        return super().fill(template, *texts)

    def plain(self, term: Term) -> Printed:
        args = term.args
        match term.op:
            case "div":
                return rf"\frac{{{self.show(args[0])}}}{{{self.show(args[1])}}}", POWER
            case "pow":
                return f"{_base(self.show(args[0], ATOM))}^{{{self.show(args[1])}}}", POWER
            case "sqrt":
                return rf"\sqrt{{{self.show(args[0])}}}", POWER
            case "var" if term.data.serial < 0:  # a constant that the check did not find
                return "?", ATOM
        return super().plain(term)

    def limit(self, term: Term) -> str:
        return self.show(term)

    def times(self, left: Term, first: str, second: str) -> str:
        is_fraction = first.lstrip("-").startswith(r"\frac")
        # Side by side, 2 and 1/3 would read as a mixed number.
        if re.match(r"\{?[\d.]", second) or (
            (first[-1].isdigit() or is_fraction) and second.startswith(r"\frac")
        ):
            return rf"{first} \cdot {second}"
        has_word = re.search(r"\\mathrm\{[^{}]*\}$", first) or re.match(r"\{?\\mathrm", second)
        return rf"{first} \, {second}" if has_word else f"{first} {second}"


def _base(text: str) -> str:
    """Ready to take a subscript or an exponent."""
    if ACCENTED.match(text) and "^" in text:  # TeX drops the braces around a lone accented letter
        return f"{{{{}}{text}}}"
    return text if re.fullmatch(r"[A-Za-z]|\\[A-Za-z]+ ?", text) else f"{{{text}}}"


def latex(term: Term) -> str:
    return Latex.current(term).show(term)


_BREAK = re.compile(
    r"(?P<open>\\left(?![a-z])|\{)|(?P<close>\\right(?![a-z])|\})"
    r"|(?P<gap> (?=(?:[-+=<>:]|\\(?:le|ge|ne|Long\w+)|\\text\{ (?:and|or) \}) ))|\\."
)


def pieces(formula: str) -> list[str]:
    """The formula, cut before each sign at which a line may break."""
    depth, cuts = 0, [0]
    for token in _BREAK.finditer(formula):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if token.lastgroup == "gap" and not depth and token.start():
            cuts.append(token.start())
    return [formula[start:stop] for start, stop in zip(cuts, [*cuts[1:], len(formula)], strict=True)]

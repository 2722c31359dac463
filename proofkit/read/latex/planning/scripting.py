"""Writes plans as a sympy script."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from ..reading.lexicon import Names, identifier
from ..tokens import Place
from .plans import Calculation, Inductive, Nested, Omitted, Plan, Step, Using, flattened

WIDTH = 100

_FROM_SYMPY = frozenset(
    "acos asin atan binomial ceiling cos cosh erf exp factorial floor gamma log oo pi sign sin sinh sqrt tan "
    "tanh".split()
)
_FROM_PROOFKIT = frozenset(
    "Cov E Pr Var argmax argmin arrays assume convex declare definition det diag diff differentiable dot "
    "bernoulli distributed gaussian poisson uniform "
    "eye frobenius generated grad hadamard iff implies independent induction inf integers integrable "
    "integral inv lambda_max lambda_min lemma limit lipschitz main measurable norm ones opnorm outer pd "
    "prod psd reals relu setting smooth strongly_convex sup suppose trace zeros".split()
)
_PLAIN_ARRAY = r"real((\[\w+\])+)"  # sympy would reorder a size such as n - k
_INDENT = "    "
_DOUBTS = ("open", "suspect")


@dataclass
class Margins:
    """What is noted beside the formulas."""

    file: str  # the document's own
    verdicts: dict[Place, str] = field(default_factory=dict)  # that the links got in the document
    origins: dict[Plan, dict[str, Place]] = field(default_factory=dict)  # of the hypotheses

    def where(self, place: Place) -> str:
        name = "".join(filter(str.isprintable, PurePath(place.file).name))
        return f"line {place.line}" if place.file == self.file else f"{name}:{place.line}"

    def note(self, place: Place | None) -> str:
        doubt = self.verdicts.get(place) if place else None
        return f"  # {self.where(place) if place else 'inferred'}" + f", {doubt}" * (doubt in _DOUBTS)


def _comment(text: str, indent: str = "") -> list[str]:
    text = "".join(char if char.isprintable() else " " for char in text)
    return [
        f"{indent}# {line}" for line in textwrap.wrap(text, WIDTH - len(indent) - 2, break_long_words=False)
    ]


def _literal(text: str) -> str:
    return f'"{text}"' if re.fullmatch(r'[^"\\]*', text) and text.isprintable() else repr(text)


def _broken(text: str, room: int) -> list[str]:
    """In lines that break before the outermost and loosest signs. It has to stand inside brackets."""
    if len(text) <= room:
        return [text]
    depth, cuts = 0, []
    for found in re.finditer(r"[(\[]|[)\]]| (?=(?:(for|and|or)|([<>=]=?)|[-+]) )", text):
        depth += (found[0] in "([") - (found[0] in ")]")
        if found[0] == " " and (at := found.start()) > room // 4:
            cuts.append((at > room, depth, found.lastindex or 3, abs(room - at), at))
    if not cuts:
        return [text]
    at = min(cuts)[-1]
    return [text[:at], *_broken(text[at + 1 :], room)]


def _bracketed(head: str, parts: Sequence[str], indent: str, tail: str = "") -> list[str]:
    line = f"{indent}{head}({', '.join(parts)}){tail}"
    if len(line) <= WIDTH:
        return [line]
    comma = "," * (len(parts) > 1)
    *lines, last = _tall(head, [(part + comma, "") for part in parts], indent)
    return [*lines, last + tail]


def _sides(text: str) -> tuple[str, str] | None:
    """The left side of a comparison, and the rest from its sign on."""
    tree = ast.parse(text, mode="eval").body
    if not isinstance(tree, ast.Compare) or len(tree.ops) > 1:
        return None
    sign = re.compile(r" ([<>=!]=|[<>]|in) ").search(text, tree.left.end_col_offset or 0)
    return (text[: sign.start()], text[sign.start() + 1 :]) if sign else None


def _chains(links: Sequence[tuple[Place, str]], margins: Margins) -> Iterator[list[tuple[str, str]]]:
    """Rows with their comments. Links that share a side are one chain, as they are printed."""
    rows: list[tuple[str, str]] = []
    for place, text in links:
        sides = _sides(text)
        if not (rows and sides and len(rows) > 1 and rows[-1][0].partition(" ")[2] == sides[0]):
            yield from [rows] if rows else ()
            rows = [(sides[0], "")] if sides else []
        rows.append((sides[1] if sides else text, margins.note(place)))
    yield rows


def _statement(word: str, rows: Sequence[tuple[str, str]], indent: str) -> list[str]:
    line = f"{indent}{word} {' '.join(text for text, _ in rows)}"
    if len(rows) <= 2 and len(line) <= WIDTH:
        return [line + rows[-1][1]]
    return _tall(f"{word} ", rows, indent)


def _tall(head: str, rows: Sequence[tuple[str, str]], indent: str) -> list[str]:
    lines = [f"{indent}{head}("]
    for text, comment in rows:
        first, *rest = _broken(text, WIDTH - len(indent) - 2 * len(_INDENT))
        lines += [indent + _INDENT + first + comment, *(indent + 2 * _INDENT + row for row in rest)]
    return [*lines, f"{indent})"]


class _Writer:
    def __init__(self, plans: Sequence[Plan], names: Names, margins: Margins) -> None:
        self.plans: dict[Plan, str] = {}
        self.names, self.margins = names, margins
        for plan in plans:
            self._add(plan)
        readable = [plan for plan in self.plans if not plan.fault]
        first, *others = [plan.hypotheses for plan in readable if plan.is_declared] or [[]]
        self.standing = [h for h in first if others and all(h in other for other in others)]
        self.standing *= len(self.standing) > 1
        self.setting = names.fresh("standing")
        self.sorts = {name: sort for plan in readable for name, sort in plan.sorts.items()}
        self.definitions = {name: found for plan in readable for name, found in plan.definitions.items()}

    def _add(self, plan: Plan) -> None:
        if plan not in self.plans:
            for step in flattened(plan.steps):
                if isinstance(step, Using):
                    self._add(step.plan)
            self.plans[plan] = self.names.fresh(identifier(plan.name.replace("-", "_")).lower())

    def symbols(self) -> list[str]:
        groups: dict[str, list[str]] = {"int": [], "real": []}
        for name, sort in self.sorts.items():
            groups.setdefault(sort, []).append(name)
        lines = []
        for sort, names in groups.items():
            for row in textwrap.wrap(" ".join(names), 30):
                targets, array = row.replace(" ", ", "), re.fullmatch(_PLAIN_ARRAY, sort)
                if sort in ("int", "real"):
                    lines.append(
                        f'{targets} = sp.symbols("{row}", {"integer" if sort == "int" else "real"}=True)'
                    )
                elif array:
                    sizes = array[1][1:-1].split("][")
                    shape = ", ".join(sizes) + "," * (len(sizes) == 1)
                    lines += [f'{name} = sp.IndexedBase("{name}", shape=({shape}))' for name in row.split()]
                else:
                    lines.append(f'{targets} = declare("{row}", "{sort}")')
        return lines

    def sections(self) -> Iterator[list[str]]:
        for name, found in self.definitions.items():
            body = _statement("return", [(found.body.text, "")], _INDENT)
            yield ["@definition", f"def {name}({', '.join(found.parameters)}):", *body]
        if self.standing:
            heading = ['@setting("the standing assumptions")', f"def {self.setting}():"]
            yield [*heading, *_bracketed("assume", self.standing, _INDENT)]
        yield from map(self.lemma, self.plans)

    def lemma(self, plan: Plan) -> list[str]:
        if plan.fault:
            return _comment(
                f"{plan.label} was not read. {self.margins.where(plan.fault.place)}: {plan.fault.message}"
            )
        if not _has_step(plan.steps):
            return [*_comment(f"Of {plan.label} no link was read."), *self.steps(plan.steps, "")]
        lines = [f"@lemma({_literal(plan.label)})", f"def {self.plans[plan]}():"]
        lines += [line for remark in plan.remarks for line in _comment(remark, _INDENT)]
        standing = self.standing * plan.is_declared
        own = [*[self.setting] * bool(standing), *(h for h in plan.hypotheses if h not in standing)]
        if origins := self.margins.origins.get(plan):
            rows = [(f"{h},", self.margins.note(origins.get(h))) for h in own]
            lines += _tall("assume", rows, _INDENT) if own else []
        elif own:
            lines += _bracketed("assume", own, _INDENT, self.margins.note(None) * (not plan.is_declared))
        if plan.means:
            lines += [
                *_comment("The expectations are taken to exist.", _INDENT),
                *_bracketed("assume", plan.means, _INDENT),
            ]
        returned = [] if plan.is_cited_in_part else plan.conclusion
        lines += self.steps(plan.steps[: len(plan.steps) - len(returned)], _INDENT)
        if returned:
            parts = [
                f"({text})" if len(returned) > 1 else text for step in returned for _, text in step.links
            ]
            lines += _statement(
                "return", [(", ".join(parts), self.margins.note(returned[0].links[0][0]))], _INDENT
            )
        return lines

    def steps(self, steps: Sequence[Step], indent: str) -> list[str]:
        lines: list[str] = []
        for step in steps:
            match step:
                case Calculation():
                    for rows in _chains(step.links, self.margins):
                        lines += _statement("assert", rows, indent)
                case Inductive():
                    lines += _bracketed("induction", [step.claim], indent, self.margins.note(step.place))
                case Using() if step.plan.fault:
                    lines += _comment(
                        f"{self.margins.where(step.place)} uses {step.plan.label}, which was not read.",
                        indent,
                    )
                case Using():
                    values = [f"{name}={value}" for name, value in step.values.items()]
                    lines += _bracketed(self.plans[step.plan], values, indent)
                case Omitted():
                    lines += _comment(f"{self.margins.where(step.place)} was not read: {step.reason}", indent)
                    lines += _comment(step.source, indent)
                case Nested() if not _has_step(step.steps):
                    lines += self.steps(step.steps, indent)
                case Nested():
                    name, over, test = step.loop
                    lines += [f"{indent}for {name} in {over}:"] if name else []
                    inner = indent + _INDENT * bool(name)
                    lines += _bracketed("with suppose", [test], inner, ":") if test else []
                    lines += self.steps(step.steps, inner + _INDENT * bool(test))
        return lines


def _has_step(steps: Sequence[Step]) -> bool:
    return any(
        isinstance(step, Calculation | Inductive) or (isinstance(step, Using) and not step.plan.fault)
        for step in flattened(steps)
    )


def _imports(body: str) -> list[str]:
    words = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
    lines = ["import sympy as sp"] if "sp" in words else []
    for module, own in (("sympy", _FROM_SYMPY), ("proofkit", _FROM_PROOFKIT)):
        names = ", ".join(sorted(words & own))
        if len(names) > WIDTH - 25:
            rows = textwrap.wrap(names + ",", WIDTH, initial_indent=_INDENT, subsequent_indent=_INDENT)
            names = "\n".join(["(", *rows, ")"])
        lines += [*[""] * (module == "proofkit"), f"from {module} import {names}"] if names else []
    return lines


def script(plans: Sequence[Plan], names: Names, margins: Margins) -> str:
    writer = _Writer(plans, names, margins)
    sections = [writer.symbols(), *writer.sections(), ['if __name__ == "__main__":', f"{_INDENT}main()"]]
    body = "\n\n\n".join("\n".join(section) for section in sections if section)
    body = re.sub(r"\bceil\(", "ceiling(", body)  # as sympy spells it
    # In a comment on the first line, a file's name could pass for the script's encoding.
    source = PurePath(margins.file).name
    heading = _literal(f"The proofs of {source}, as proofkit reads them. Entries and sums count from 0.")
    return "\n".join([f'""{heading}""' if heading[0] == '"' else heading, "", *_imports(body), "", body, ""])

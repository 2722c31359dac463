"""Prints terms as Unicode mathematics. `latex` changes the spelling and keeps the structure."""

from __future__ import annotations

import re
import string
import unicodedata
from collections.abc import Iterable, Sequence
from functools import reduce

from ..terms.kinds.functions import FUNCTIONS
from ..terms.term import (
    BINDERS,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    bare,
    conjuncts,
    is_formula,
    is_named,
    node,
    num,
    substitute,
    var,
)

MAX_LENGTH = 4000
OVER = "{0:over}"  # a quantifier's body, with how the range of its variable is printed

# How tightly each form binds.
QUANTIFIER, OR, AND, NOT, RELATION, SUM, BIG, PRODUCT, POWER, ATOM = range(10)

SIGNS = {"lt": "<", "le": "≤", "eq": "=", "ne": "≠", "ge": "≥", "gt": ">"}
_BIG = {"sum": "Σ", "prod": "Π", "maximum": "max", "minimum": "min"}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUFFIXES = {"prime": "′", "plus": "₊", "minus": "₋", "star": "*"}

Printed = tuple[str, int]


def _greek(word: str) -> str:
    if len(word) < 2 or not (word.islower() or word.istitle()):
        return word
    case = "CAPITAL" if word[0].isupper() else "SMALL"
    spelling = {"lambda": "lamda", "lam": "lamda", "eps": "epsilon"}.get(word.lower(), word)
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {spelling}")
    except KeyError:
        return word


def pretty_name(name: str) -> str:
    """eta1 as η₁, c_prime as c′, J_plus as J₊."""
    head, *tails = name.rstrip("_").split("_") if not name.startswith("_") else [name]
    stem = head.rstrip(string.digits)
    text = _greek(stem) + head[len(stem) :].translate(_SUBSCRIPTS)
    for tail in tails:
        text += tail.translate(_SUBSCRIPTS) if tail.isdigit() else _SUFFIXES.get(tail, f"_{_greek(tail)}")
    return text


class Printer:
    """Decides what is bracketed and in which order. Every symbol goes through `fill`."""

    def __init__(self) -> None:
        self._printed: dict[Term, Printed] = {}

    def fill(self, template: str, *texts: str) -> str:
        return "".join(
            self.spell(literal) + ("" if field is None or form == "where" else texts[int(field)])
            for literal, field, form, _ in string.Formatter().parse(template)
        )

    def spell(self, literal: str) -> str:
        return literal

    def cut(self, text: str) -> str:
        return text if len(text) <= MAX_LENGTH else text[:MAX_LENGTH] + "…"

    def show(self, term: Term, binding: int = QUANTIFIER) -> str:
        """The text of a term, bracketed if it binds less tightly than `binding`."""
        text, strength = self.printed(term)
        return self.cut(text) if strength >= binding else self.fill("({0})", self.cut(text))

    def listed(self, terms: Iterable[Term]) -> str:
        return self.spell(", ").join(map(self.show, terms))

    def printed(self, term: Term) -> Printed:
        if term not in self._printed:
            self._printed[term] = self.binder(_unshadowed(term)) if term.op in BINDERS else self.plain(term)
        return self._printed[term]

    def plain(self, term: Term) -> Printed:
        args, show, fill = term.args, self.show, self.fill
        match term.op:
            case "num":
                value = term.data
                return self.spell(str(value).replace("-", "−")), (
                    SUM if value < 0 else ATOM if value.q == 1 else PRODUCT
                )
            case "var":
                return self.spell(pretty_name(term.data.name)), ATOM
            case "pi":
                return self.spell("π"), ATOM
            case "true" | "false":
                return self.spell(term.op), ATOM
            case "read":
                return fill("{0:atom}[{1}]", show(args[0], ATOM), self.listed(args[1:])), ATOM
            case "shown":
                return self.notation(term)
            case "given" | "derived":
                return self.printed(args[term.op == "given"])
            case "poly":
                return self.printed(_expanded(term))
            case "add":
                second = show(args[1], SUM if args[1].op == "add" else BIG)
                return fill("{0} + {1}", show(args[0], SUM), second), SUM
            case "sub":
                return fill("{0} − {1}", show(args[0], SUM), show(args[1], BIG)), SUM
            case "neg":
                return fill("−{0}", show(args[0], BIG)), SUM
            case "mul" | "div":
                return self.product(term)
            case "inv":
                return f"1/{show(args[0], POWER)}", PRODUCT
            case "pow":
                exponent = show(args[1], ATOM)
                raised = exponent.translate(_SUPERSCRIPTS) if exponent.isdecimal() else f"^{exponent}"
                return show(args[0], ATOM) + raised, POWER
            case "sqrt":
                return f"√{show(args[0], ATOM)}", POWER
            case "indicator":
                return fill("𝟙[{0}]", show(args[0])), ATOM
            case "ite":
                return fill("({1} if {0} else {2})", *(show(a, OR) for a in args)), ATOM
            case "not":
                return fill("not {0}", show(args[0], ATOM)), NOT
            case "and":
                return self.conjunction(args)
            case "or" if len(args) == 1:
                return self.printed(args[0])
            case "or":
                return self.spell(" or ").join(show(a, AND) for a in args) or self.spell("false"), OR
            case "implies":
                return fill("{0} ⟹ {1}", show(args[0], OR), show(args[1], OR)), QUANTIFIER
        if term.op in RELATIONS:
            return show(args[0], SUM) + self.link(term), RELATION
        if term.op in FUNCTIONS and (notation := FUNCTIONS[term.op].notation):
            return fill(notation, *map(show, args)), ATOM
        return fill(term.op + "({0})", self.listed(args)), ATOM

    def link(self, relation: Term) -> str:
        """A comparison without its left side."""
        return self.spell(f" {SIGNS[relation.op]} ") + self.show(relation.args[1], SUM)

    def product(self, term: Term) -> Printed:
        left, right = term.args
        signed = left.op == "neg" and self.printed(left.args[0])[1] >= PRODUCT
        signed |= left.op == "mul" and self.printed(left)[1] == SUM
        first = self.show(left, SUM if signed else PRODUCT)
        if term.op == "div":
            return f"{first}/{self.show(right, POWER)}", SUM if signed else PRODUCT
        strength = BIG if self.printed(right)[1] == BIG else PRODUCT
        second = self.show(right, BIG if strength == BIG else PRODUCT if right.op == "mul" else POWER)
        return self.times(left, first, second), SUM if signed else strength

    def times(self, left: Term, first: str, second: str) -> str:
        if left.op == "div":
            first = f"({first})"
        elif left.op == "neg" and left.args[0].op == "div":
            first = f"−({first[1:]})"
        gap = "·" if second[0].isdigit() else "" if first.isdecimal() and second[0] not in "Σ" else " "
        return first + gap + second

    def conjunction(self, parts: tuple[Term, ...]) -> Printed:
        text, chain = "", True
        for before, part in zip((TRUE, *parts), parts, strict=False):
            if before.op in RELATIONS and part.op in RELATIONS and before.args[1] is part.args[0]:
                text += self.link(part)
            else:
                chain = chain and not text
                text += (self.spell(" and ") if text else "") + self.show(part, AND)
        return text or self.spell("true"), RELATION if chain else AND

    def notation(self, term: Term) -> Printed:
        parts = term.args[1:]
        if term.data == OVER:
            return self.printed(term.args[0])
        if term.data in ("{0}", "{0:formula}", "{0:array}"):
            return self.printed(parts[0])
        texts = [""] * len(parts)
        for _, field, form, _ in string.Formatter().parse(term.data):
            if field is not None and form != "where":
                part, binding = parts[int(field)], ATOM if form == "atom" else QUANTIFIER
                texts[int(field)] = self.range(part) if form == "range" else self.show(part, binding)
        text = self.fill(term.data, *texts)
        if is_formula(term) and any(f"}} {sign} {{" in term.data for sign in "∈⊆=≠⟺"):
            return text, QUANTIFIER if "⟺" in term.data else RELATION
        return text, POWER if re.search(r"²(\{\d+:where\})?$", term.data) else ATOM

    def limit(self, term: Term) -> str:
        """To stand above or below a sign."""
        return self.show(term, ATOM)

    def range(self, binder: Term) -> str:
        index, low, high, test, _ = binder.args
        tests = [t for t in conjuncts(test) if not (t.op == "shown" and not t.data)]
        if tests and tests[0].op == "shown" and tests[0].args[1:2] == (index,) and " ∈ " in tests[0].data:
            return self.listed(tests)
        limits = self.fill(
            "{1} < {2}" if low is ZERO else "{0} ≤ {1} < {2}", *map(self.show, (low, index, high))
        )
        return self.spell(", ").join([limits, *map(self.show, tests)])

    def binder(self, term: Term) -> Printed:
        (index, *limits, body), show, fill = term.args, self.show, self.fill
        if term.op in _BIG:
            return fill(_BIG[term.op] + "_{{{0}}} {1}", self.range(term), show(body, BIG)), BIG
        if term.op in ("integral", "integrable"):
            ends = map(self.limit, limits)
            text = fill("∫_{0}^{1} {2} d{3}", *ends, show(body, PRODUCT), show(index))
            return (text, BIG) if term.op == "integral" else (fill("exists({0})", text), ATOM)
        if term.op == "prob":
            return fill("Pr_{{{0} ~ {1}}}[{2}]", *map(show, term.args)), ATOM
        if term.op in ("expect", "has_mean"):
            text = fill("𝔼_{{{0} ~ {1}}}[{2}]", *map(show, term.args))
            return (text if term.op == "expect" else fill("exists({0})", text)), ATOM
        if term.op == "array":
            return fill("({2} : {0} < {1})", *map(show, term.args)), ATOM
        domain = self.range(term) if term.op in ("all", "any") else self.declaration(index)
        if body.op == "shown" and body.data == OVER:
            domain, body = show(body.args[1]), body.args[0]
        if term.op == "any" and bare(body) is TRUE:
            return fill("∃ {0}", domain), QUANTIFIER
        return fill(
            "∀ {0}: {1}" if term.op in ("all", "forall") else "∃ {0}: {1}", domain, show(body)
        ), QUANTIFIER

    def declaration(self, *variables: Term) -> str:
        """Variables of one sort, as in `m, d ∈ ℤ`."""
        _, integer, shape, _ = variables[0].data
        sizes = self.spell("×").join(self.show(size, ATOM) for size in shape)
        sizes = self.limit(shape[0]) if len(shape) == 1 else sizes
        field = self.spell("ℤ" if integer else "ℝ")
        space = self.fill("{0}^{1}" if len(shape) == 1 else "{0}^({1})", field, sizes) if shape else field
        return self.fill("{0} ∈ {1}", self.listed(variables), space)

    def declarations(self, variables: Iterable[Term]) -> list[str]:
        sorts: dict[object, list[Term]] = {}
        for v in variables:
            sorts.setdefault(v.data[1:3], []).append(v)
        return [self.declaration(*group) for group in sorts.values()]

    def definition(self, name: Term) -> str:
        is_claim = is_formula(name)
        return self.fill("{0} ⟺ {1}" if is_claim else "{0} = {1}", self.show(name), self.show(name.args[-1]))


_UNICODE = Printer()
show, declaration = _UNICODE.show, _UNICODE.declaration


def _product(coefficient: int, powers: list[tuple[Term, int]]) -> Term:
    factors = sorted((a if n == 1 else node("pow", a, num(n)) for a, n in powers), key=lambda a: a.height)
    factors = factors if coefficient == 1 and factors else [num(coefficient), *factors]
    return reduce(lambda a, b: node("mul", a, b), factors)


def _expanded(poly: Term) -> Term:
    total = None
    for p, q, powers in sorted(poly.data, key=lambda row: row[0] < 0):
        factors = [(poly.args[i], n) for i, n in powers]
        product = _product(abs(p), [(a, n) for a, n in factors if a.op != "inv"])
        if (bottom := _product(q, [(a.args[0], n) for a, n in factors if a.op == "inv"])) is not num(1):
            product = node("div", product, bottom)
        if total is None:
            total = node("neg", product) if p < 0 else product
        else:
            total = node("sub" if p < 0 else "add", total, product)
    return ZERO if total is None else total


def _unshadowed(binder: Term) -> Term:
    """With its index renamed, if a free variable has the same name."""
    index = binder.args[0]
    taken = {v.data.name for v in binder.free}
    if index.data.name not in taken and index.data.name != "#":
        return binder
    options = "ijklrstu" if index.data.name == "#" else [index.data.name + "′" * n for n in range(1, 9)]
    name = next((n for n in options if n not in taken), index.data.name + "″")
    renamed = {index: var(name, *index.data[1:])}
    return _unshadowed(node(binder.op, *(substitute(a, renamed) for a in binder.args)))


def defined_names(*terms: Term) -> list[Term]:
    """The defined names in these terms, each at its first use."""
    found: dict[str, Term] = {}
    seen: set[Term] = set()
    stack = list(reversed(terms))
    while stack:
        term = stack.pop()
        if term not in seen:
            seen.add(term)
            if is_named(term) and not term.data.startswith("‖{0}‖"):
                found.setdefault(term.data, term)
            stack.extend(reversed(term.args[:1] if term.op == "derived" else term.args))
    return list(found.values())


def definitions(*terms: Term) -> list[str]:
    """What the defined names in these terms stand for."""
    return [_UNICODE.definition(name) for name in defined_names(*terms)]


def statement(variables: Iterable[Term], hypotheses: Sequence[Term], claim: Term) -> str:
    sorts = _UNICODE.declarations(variables)
    opening = f"For {'; '.join(sorts)}" if sorts else ""
    conditions = "; ".join(map(show, hypotheses))
    if conditions:
        opening += f" with {conditions}" if opening else f"If {conditions}"
    text = f"{opening}:  {show(claim)}" if opening else show(claim)
    meanings = definitions(*hypotheses, claim)
    return f"{text},  where {'; '.join(meanings)}" if meanings else text

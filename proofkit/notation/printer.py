"""Prints terms as Unicode mathematics. `latex` changes the spelling and keeps the structure."""

from __future__ import annotations

import re
import string
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self

from ..terms.build.variables import implied_by_sorts
from ..terms.kinds import EXISTENCE_TESTS, KINDS
from ..terms.kinds.functions import FUNCTIONS
from ..terms.kinds.row import FUNCTION
from ..terms.signatures import Signature, sizes_of, sort
from ..terms.term import (
    BINDERS,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    bare,
    conjuncts,
    is_formula,
    node,
    substitute,
    var,
)
from .names import RAISED, Names, built_in_name, names_for, primed
from .spelling import SUPERSCRIPTS, look
from .visible import OVER, continues, is_name, seen, uses_to_explain, walk
from .wholes import is_property

MAX_LENGTH = 40_000  # only a term that shares its parts, and so is far longer than its source, gets here

# How tightly each form binds.
QUANTIFIER, OR, AND, NOT, RELATION, SUM, BIG, PRODUCT, POWER, ATOM = range(10)

SIGNS = {"lt": "<", "le": "≤", "eq": "=", "ne": "≠", "ge": "≥", "gt": ">"}
_BIG = {"sum": "Σ", "prod": "Π", "maximum": "max", "minimum": "min"}
_SET_OPERATIONS = ("{0}∖{1}", "{0}∩{1}", "{0}∪{1}")
_MEMBER = "{0} ∈ {1}"
_SUBSET = "{0}{1:within}"

Printed = tuple[str, int]

_CURRENT: ContextVar[tuple[Names, dict[type, Any]] | None] = ContextVar("naming", default=None)


class Printer:
    """Decides what is bracketed and in which order. Every symbol goes through `fill`."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self._printed: dict[Term, Printed] = {}

    @classmethod
    def current(cls, *terms: Term) -> Self:
        """The one for the lemma that is being shown, or else one for these terms alone."""
        names, printers = _CURRENT.get() or (names_for(*terms), {})
        printer: Self = printers.setdefault(cls, cls(names))
        return printer

    def fill(self, template: str, *texts: str) -> str:
        if template == "|{0}|" and "|" in texts[0]:  # a bar could then open or close
            template = "abs({0})"
        return "".join(
            self.spell(literal) + ("" if field is None or form in ("where", "within") else texts[int(field)])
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
            form = seen(term)
            self._printed[term] = (
                self.binder(self._unshadowed(form)) if form.op in BINDERS else self.plain(form)
            )
        return self._printed[term]

    def name(self, term: Term) -> Printed:
        text = self.names.of(term)
        return self.spell(text), POWER if text[-1:] in RAISED or "^" in text else ATOM

    def plain(self, term: Term) -> Printed:
        args, show, fill = term.args, self.show, self.fill
        match term.op:
            case "num":
                return str(term.data), ATOM
            case "var":
                return self.name(term)
            case "pi":
                return self.spell("π"), ATOM
            case "infinity" | "minus_infinity":
                return self.spell(term.type), ATOM if term.op == "infinity" else SUM
            case "true" | "false":
                return self.spell(term.op), ATOM
            case "read":
                return fill("{0:atom}[{1}]", show(args[0], ATOM), self.listed(args[1:])), ATOM
            case "shown":
                return self.notation(term)
            case "abs" if args[0].op == "shown" and args[0].data == "‖{0}‖":  # as `big_o` makes
                return self.printed(args[0])
            case "add":
                second = show(args[1], SUM if args[1].op == "add" else BIG)
                return fill("{0} + {1}", show(args[0], SUM), second), SUM
            case "sub":
                return fill("{0} − {1}", show(args[0], SUM), show(args[1], BIG)), SUM
            case "neg":
                return fill("−{0}", show(args[0], BIG)), SUM
            case "mul" | "div":
                return self.product(term)
            case "pow":
                exponent = show(args[1], ATOM)
                raised = exponent.translate(SUPERSCRIPTS) if exponent.isdecimal() else f"^{exponent}"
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
            case "or":
                return self.spell(" or ").join(show(a, AND) for a in args) or self.spell("false"), OR
            case "implies":
                return fill("{0} ⟹ {1}", show(args[0], OR), show(args[1], OR)), QUANTIFIER
        if term.op in RELATIONS:
            return show(args[0], SUM) + self.link(term), RELATION
        if term.op in FUNCTIONS and (notation := FUNCTIONS[term.op].notation):
            return fill(notation, *map(show, args)), POWER if notation.endswith("!") else ATOM
        if is_property(term):
            return fill("𝟙[{0}]", show(node("eq", term, ONE))), ATOM
        return fill(term.op + "({0})", self.listed(args)), ATOM

    def link(self, relation: Term) -> str:
        """A comparison without its left side."""
        relation = seen(relation)
        return self.spell(f" {SIGNS[relation.op]} ") + self.show(relation.args[1], SUM)

    def _is_signed(self, factor: Term) -> bool:
        """Whether only a leading minus makes it bind loosely. A Σ at its end would take in what follows."""
        if factor.op == "neg":
            return self.printed(factor.args[0])[1] >= PRODUCT
        return (
            factor.op == "mul" and self.printed(factor)[1] == SUM and self.printed(factor.args[1])[1] != BIG
        )

    def product(self, term: Term) -> Printed:
        left, right = map(seen, term.args)
        signed = self._is_signed(left)
        first = self.show(left, SUM if signed else PRODUCT)
        if term.op == "div":
            return f"{self._closed(left, first)}/{self.show(right, POWER)}", SUM if signed else PRODUCT
        strength = BIG if self.printed(right)[1] == BIG else PRODUCT
        second = self.show(right, BIG if strength == BIG else PRODUCT if right.op == "mul" else POWER)
        return self.times(left, first, second), SUM if signed else strength

    def _closed(self, left: Term, text: str) -> str:
        """With brackets around a quotient, since a/b c and a/b/c could be read either way."""
        if left.op == "div" and self.printed(left)[1] == PRODUCT:
            return f"({text})"
        is_negated = left.op == "neg" and seen(left.args[0]).op == "div" and text[0] == "−"
        return f"−({text[1:]})" if is_negated else text

    def times(self, left: Term, first: str, second: str) -> str:
        first = self._closed(left, first)
        if second[0].isdigit() or second[0] == "." or re.search(r"√\w+$", first[-20:]):
            return f"{first}·{second}"
        is_close = first.removeprefix("−").isdecimal() and not re.match("[ΣΠ]|[A-Za-z]{2}", second)
        return first + ("" if is_close else " ") + second

    def conjunction(self, parts: tuple[Term, ...]) -> Printed:
        text, chain = "", True
        for before, part in zip((TRUE, *parts), parts, strict=False):
            if continues(before, part):
                text += self.link(part)
            else:
                chain = chain and not text
                text += (self.spell(" and ") if text else "") + self.show(part, AND)
        return text or self.spell("true"), RELATION if chain else AND

    def notation(self, term: Term) -> Printed:
        template, parts = term.data, term.args[1:]
        if is_name(term):
            text, strength = self.name(term)
            return (
                (text + self.fill("({0})", self.listed(parts[:-1])), ATOM) if parts[:-1] else (text, strength)
            )
        if template == "e" and "e" in self.names.looks:
            return self.printed(term.args[0])
        if template in _SET_OPERATIONS:
            return self.fill(template, *(self.show(part, ATOM) for part in parts)), SUM
        texts, is_almost = [""] * len(parts), template.endswith("almost surely")
        for _, field, form, _ in string.Formatter().parse(template):
            if field is not None and form not in ("where", "within"):
                texts[int(field)] = self._field(parts[int(field)], "random" if is_almost else form or "")
        text = self.fill(template, *texts)
        if any(f"}} {sign} {{" in template for sign in "∈⊆=≠⟺"):
            return text, QUANTIFIER if "⟺" in template else RELATION
        if re.search(r"\} (is|are|has|have|almost|[⪰≻~⊇]) ", template):
            return text, QUANTIFIER if is_almost else RELATION
        return text, POWER if re.search(r"[²ᵀ¹](\{\d+:where\})?$", template) else ATOM

    def _field(self, part: Term, form: str) -> str:
        if form == "range":
            return self.range(self._unshadowed(part))
        if form == "optimum":
            return self.extreme(self._unshadowed(part), "argmax" if part.op == "sup" else "argmin")
        return self.show(part, {"atom": ATOM, "random": RELATION}.get(form, QUANTIFIER))

    def extreme(self, term: Term, sign: str) -> str:
        variable, test, body = term.args
        over = [self.declaration([variable]), *(self.show(t, AND) for t in conjuncts(test) if t.data != "")]
        return self.fill(sign + "_{{{0}}} {1}", self.spell(", ").join(over), self.show(body, BIG))

    def approach(self, term: Term) -> str:
        x, target, side, _ = term.args
        sign = "" if side is ZERO else "⁺" if side is ONE else "⁻"
        return self.fill("{0} → {1}" + sign, self.show(x), self.show(target, ATOM if sign else SUM))

    def analytic(self, term: Term) -> Printed | None:
        """An extreme, a limit or a derivative."""
        show, fill, body = self.show, self.fill, term.args[-1]
        match term.op.removeprefix("has_"):
            case "sup" | "inf" as sign:
                text = self.extreme(term, sign)
            case "limit":
                text = fill("lim_{{{0}}} {1}", self.approach(term), show(body, BIG))
            case "derivative":
                x, point = term.args[:2]
                if point.op == "var" and point not in body.free:
                    text = fill("d/d{0} {1}", show(point), show(substitute(body, {x: point}), ATOM))
                else:
                    slope = fill("d/d{0} {1}", show(x), show(body, ATOM))
                    text = fill("({0} at {1} = {2})", slope, show(x), show(point))
            case "eventually":
                return fill("𝟙[{0} eventually as {1}]", show(body, AND), self.approach(term)), ATOM
            case "lambda":
                return fill("({0} ↦ {1})", show(term.args[0]), show(body)), ATOM
            case _:
                return None
        return (fill("exists({0})", text), ATOM) if term.op in EXISTENCE_TESTS else (text, BIG)

    def limit(self, term: Term) -> str:
        """To stand above or below a sign."""
        return self.show(term, ATOM)

    def range(self, binder: Term) -> str:
        index, low, high, test, _ = binder.args
        tests = [t for t in conjuncts(test) if not (t.op == "shown" and not t.data)]
        if tests and _gives_range(tests[0], index, low, high):
            return self.listed(tests)
        template = "{1} < {2}" if low is ZERO else "{0} ≤ {1} < {2}"
        if low is not ZERO and (end := seen(high)).op == "add" and seen(end.args[-1]) is ONE:
            template, high = "{0} ≤ {1} ≤ {2}", end.args[0]
        limits = self.fill(template, *map(self.show, (low, index, high)))
        return self.spell(", ").join([limits, *map(self.show, tests)])

    def binder(self, term: Term) -> Printed:
        (index, *limits, body), show, fill = term.args, self.show, self.fill
        if term.op in _BIG:
            return fill(_BIG[term.op] + "_{{{0}}} {1}", self.range(term), show(body, BIG)), BIG
        if printed := self.analytic(term):
            return printed
        if (kind := KINDS[term.op]).opaque:
            template = kind.notation or f"{term.op}({', '.join(f'{{{n}}}' for n in range(kind.arity))})"
            is_closed = template[-1] in ")]"  # else it reaches to the right, like a sum
            ends = (show(limit) if is_closed else self.limit(limit) for limit in limits)
            text = fill(template, show(index), *ends, show(body, QUANTIFIER if is_closed else PRODUCT))
            if term.op in EXISTENCE_TESTS:
                return fill("exists({0})", text), ATOM
            return text, ATOM if is_closed else BIG
        if term.op == "array":
            return fill("({2} : {0} < {1})", *map(show, term.args)), ATOM
        domain = self.range(term) if term.op in ("all", "any") else self.declaration([index], body)
        if body.op == "shown" and body.data == OVER:
            domain, body = show(body.args[1]), body.args[0]
        if term.op == "any" and bare(body) is TRUE:
            return fill("∃ {0}", domain), QUANTIFIER
        return fill(
            "∀ {0}: {1}" if term.op in ("all", "forall") else "∃ {0}: {1}", domain, show(body)
        ), QUANTIFIER

    def _unshadowed(self, binder: Term) -> Term:
        """With its index renamed if something in it looks the same, and with no name that hides the index."""
        index, inside = binder.args[0], list(walk(binder.args[1:], into_names=False))
        names = [term for term in inside if is_name(term)]
        taken = {look(self.names.of(term)) for term in (*binder.free, *names)}
        taken |= {look(name) for term in inside if (name := built_in_name(term))}
        taken |= {"e" for term in inside if term.op == "shown" and term.data == "e"}
        text = self.names.of(index)
        if index.data.name == "#":
            letters = "ijklrstu" if index.data.integer else "xyzuvwst"
            text = next((letter for letter in letters if letter not in taken), letters[0])
        if look(text) in taken or index.data.name == "#":
            renamed = var(primed(text, taken), *index.data[1:])
            if renamed in binder.free or look(self.names.of(renamed)) in taken:
                renamed = var(primed(text, taken | self.names.looks), *index.data[1:])
        elif any(index in name.free.difference(*(part.free for part in name.args[1:-1])) for name in names):
            renamed = index
        else:
            return binder
        return node(binder.op, *(substitute(arg, {index: renamed}) for arg in binder.args))

    def declaration(self, variables: Sequence[Term], *uses: Term) -> str:
        """Variables of one sort, as in `m, d ∈ ℤ`. Only its uses tell that an array stands for a subset."""
        _, integer, shape, _ = variables[0].data
        for use in walk(uses) if integer and shape else ():
            if use.op == "shown" and use.data == _SUBSET and use.args[1] is variables[0]:
                return self.fill("{0} ⊆ {1}", *map(self.show, use.args[1:]))
        if variables[0].type != FUNCTION:
            return self.fill("{0} ∈ {1}", self.listed(variables), self.space(sort(integer, shape)))
        signature, names = Signature.of(variables[0]), self.listed(variables)
        sources = self.spell(" × ").join(self.space(s) for s in signature.parameters if s.op != "outcomes")
        values = self.space(signature.result)
        text = (
            self.fill("{0}: {1} → {2}", names, sources, values)
            if sources
            else self.fill("{0} ∈ {1}", names, values)
        )
        if not signature.is_random or signature.result.op == "events":
            return text
        random, moments = self.fill("random {0}", text), signature.parameters[-1].args
        if not moments:
            return random + self.spell(" (all moments finite)")
        return (
            random
            if moments[0] is ZERO
            else self.fill("{0} (moments finite up to order {1})", random, self.show(moments[0]))
        )

    def space(self, values: Term) -> str:
        shape = values.args
        sizes = self.spell("×").join(self.show(size, ATOM) for size in shape)
        sizes = self.limit(shape[0]) if len(shape) == 1 else sizes
        field = self.spell({"integers": "ℤ", "reals": "ℝ", "events": "σ-algebras"}[values.op])
        return self.fill("{0}^{1}" if len(shape) == 1 else "{0}^({1})", field, sizes) if shape else field

    def declarations(self, variables: Iterable[Term], *uses: Term) -> list[str]:
        sorts: dict[object, list[Term]] = defaultdict(list)
        for v in variables:
            sorts[v if v.data.serial and v.data.shape else v.data[1:3]].append(v)
        return [self.declaration(group, *uses) for group in sorts.values()]

    def definition(self, name: Term) -> str:
        meaning = name.args[-1]
        if is_formula(name):
            binding = OR if seen(meaning).op not in BINDERS else QUANTIFIER
            return self.fill("{0} ⟺ {1}", self.show(name), self.show(meaning, binding))
        return self.fill("{0} = {1}", self.show(name), self.show(meaning))

    def defined_names(self, *terms: Term, nested: bool = True) -> list[Term]:
        """The uses of defined names that have to be explained, for these terms to be understood."""
        uses: dict[tuple[str, int], list[Term]] = defaultdict(list)
        for term in filter(is_name, walk(terms, nested)):
            uses[self.names.of(term), len(term.args)].append(term)
        return [use for group in uses.values() for use in uses_to_explain(group)]

    def definitions(self, *terms: Term, nested: bool = True) -> list[str]:
        return list(dict.fromkeys(map(self.definition, self.defined_names(*terms, nested=nested))))


def _gives_range(test: Term, index: Term, low: Term, high: Term) -> bool:
    """Whether `index ∈ S` says all: it does unless S was only a filter, on a range that is not its own."""
    if test.op != "shown" or test.data != _MEMBER or test.args[1] is not index:
        return False
    match conjuncts(test.args[0]):
        case (Term(op="le", args=(start, _)), Term(op="lt", args=(_, stop)), *_):
            return start is low and stop is high
    return True


@contextmanager
def naming(names: Names) -> Iterator[None]:
    """Within it, all that is shown is part of one lemma, and goes by these names."""
    token = _CURRENT.set((names, {}))
    try:
        yield
    finally:
        _CURRENT.reset(token)


def show(term: Term, binding: int = QUANTIFIER) -> str:
    return Printer.current(term).show(term, binding)


def definitions(*terms: Term, nested: bool = True) -> list[str]:
    """What the defined names in these terms stand for."""
    return Printer.current(*terms).definitions(*terms, nested=nested)


def _least(hypothesis: Term) -> Term | None:
    """What it plainly says is not negative."""
    if hypothesis.op not in ("ge", "gt", "le", "lt"):
        return None
    large, small = hypothesis.args if hypothesis.op in ("ge", "gt") else hypothesis.args[::-1]
    return large if small.op == "num" and small.data >= 0 else None


def with_sizes(variables: Iterable[Term], hypotheses: Sequence[Term]) -> list[Term]:
    """The hypotheses, after those that the arrays make: no size is negative. `n ≥ 1` says `n ≥ 0` too."""
    variables = list(variables)
    sizes = {node("ge", size, ZERO): size for v in variables for size in sizes_of(v)}
    implied = set(implied_by_sorts(variables))
    stated = [h for h in hypotheses if h not in implied]
    bounded = {_least(part) for h in stated for part in conjuncts(h)}
    return [h for h, size in sizes.items() if size not in bounded and size.op != "num"] + stated


def statement(variables: Sequence[Term], hypotheses: Sequence[Term], claim: Term) -> str:
    printer = Printer.current(*variables, *hypotheses, claim)
    sorts = printer.declarations(variables)
    opening = f"For {'; '.join(sorts)}" if sorts else ""
    conditions = "; ".join(map(printer.show, with_sizes(variables, hypotheses)))
    if conditions:
        opening += f" with {conditions}" if opening else f"If {conditions}"
    text = f"{opening}:  {printer.show(claim)}" if opening else printer.show(claim)
    meanings = printer.definitions(*hypotheses, claim)
    return f"{text},  where {'; '.join(meanings)}" if meanings else text

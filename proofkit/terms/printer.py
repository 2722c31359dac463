"""Prints terms as Unicode mathematics."""

from __future__ import annotations

import string
import unicodedata
from collections.abc import Iterable, Sequence
from functools import reduce

from flint import fmpq

from .functions import FUNCTIONS
from .term import (
    BINDERS,
    DERIVED,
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


def show(term: Term, binding: int = QUANTIFIER) -> str:
    """The text of a term, bracketed if it binds less tightly than `binding`."""
    text, strength = _print(term)
    if len(text) > MAX_LENGTH:
        text = text[:MAX_LENGTH] + "…"
    return text if strength >= binding else f"({text})"


_PRINTED: dict[Term, Printed] = {}


def _print(term: Term) -> Printed:
    if term not in _PRINTED:
        _PRINTED[term] = _binder(term) if term.op in BINDERS else _plain(term)
    return _PRINTED[term]


def _number(value: fmpq) -> Printed:
    return str(value).replace("-", "−"), SUM if value < 0 else ATOM if value.q == 1 else PRODUCT


def _plain(term: Term) -> Printed:
    args = term.args
    match term.op:
        case "num":
            return _number(term.data)
        case "var":
            return pretty_name(term.data.name), ATOM
        case "pi":
            return "π", ATOM
        case "true" | "false":
            return term.op, ATOM
        case "read":
            return f"{show(args[0], ATOM)}[{', '.join(map(show, args[1:]))}]", ATOM
        case "shown":
            return _notation(term)
        case "given":
            return _print(args[1])
        case "poly":
            return _print(_expanded(term))
        case "add":
            return f"{show(args[0], SUM)} + {show(args[1], SUM if args[1].op == 'add' else BIG)}", SUM
        case "sub":
            return f"{show(args[0], SUM)} − {show(args[1], BIG)}", SUM
        case "neg":
            return f"−{show(args[0], BIG)}", SUM
        case "mul" | "div":
            return _product(term)
        case "inv":
            return f"1/{show(args[0], POWER)}", PRODUCT
        case "pow":
            exponent = show(args[1], ATOM)
            raised = exponent.translate(_SUPERSCRIPTS) if exponent.isdecimal() else f"^{exponent}"
            return show(args[0], ATOM) + raised, POWER
        case "sqrt":
            return f"√{show(args[0], ATOM)}", POWER
        case "indicator":
            return f"𝟙[{show(args[0])}]", ATOM
        case "ite":
            return f"({show(args[1], OR)} if {show(args[0], OR)} else {show(args[2], OR)})", ATOM
        case "not":
            return f"not {show(args[0], ATOM)}", NOT
        case "and":
            return _conjunction(args)
        case "or" if len(args) == 1:
            return _print(args[0])
        case "or":
            return " or ".join(show(a, AND) for a in args) or "false", OR
        case "implies":
            return f"{show(args[0], OR)} ⟹ {show(args[1], OR)}", QUANTIFIER
    if term.op in RELATIONS:
        return f"{show(args[0], SUM)} {SIGNS[term.op]} {show(args[1], SUM)}", RELATION
    notation = FUNCTIONS[term.op].notation if term.op in FUNCTIONS else None
    texts = [show(a) for a in args]
    return notation.format(*texts) if notation else f"{term.op}({', '.join(texts)})", ATOM


def _product(term: Term) -> Printed:
    left, right = term.args
    signed = left.op == "neg" and _print(left.args[0])[1] >= PRODUCT
    first = show(left, SUM if signed else PRODUCT)
    if term.op == "div":
        return f"{first}/{show(right, POWER)}", SUM if signed else PRODUCT
    if left.op == "div":
        first = f"({first})"
    strength = BIG if _print(right)[1] == BIG else PRODUCT
    second = show(right, BIG if strength == BIG else PRODUCT if right.op == "mul" else POWER)
    gap = "·" if second[0].isdigit() else "" if first.isdecimal() and second[0] not in "Σ" else " "
    return first + gap + second, SUM if signed else strength


def _expanded(poly: Term) -> Term:
    total = None
    for p, q, powers in sorted(poly.data, key=lambda row: row[0] < 0):
        factors = [poly.args[i] if n == 1 else node("pow", poly.args[i], num(n)) for i, n in powers]
        factors.sort(key=lambda factor: factor.height)
        if abs(p) != q or not factors:
            factors.insert(0, num(fmpq(abs(p), q)))
        product = reduce(lambda a, b: node("mul", a, b), factors)
        if total is None:
            total = node("neg", product) if p < 0 else product
        else:
            total = node("sub" if p < 0 else "add", total, product)
    return ZERO if total is None else total


def _conjunction(parts: tuple[Term, ...]) -> Printed:
    text, chain = "", True
    for before, part in zip((TRUE, *parts), parts, strict=False):
        if before.op in RELATIONS and part.op in RELATIONS and before.args[1] is part.args[0]:
            text += f" {SIGNS[part.op]} {show(part.args[1], SUM)}"
        else:
            chain = chain and not text
            text += (" and " if text else "") + show(part, AND)
    return text or "true", RELATION if chain else AND


def _notation(term: Term) -> Printed:
    parts = term.args[1:]
    if term.data in (OVER, DERIVED):
        return _print(term.args[0])
    if term.data in ("{0:formula}", "{0:array}"):
        return _print(parts[0])
    text = ""
    for literal, field, form, _ in string.Formatter().parse(term.data):
        text += literal
        if field is not None and form != "where":
            part = parts[int(field)]
            text += _range(part) if form == "range" else show(part, ATOM if form == "atom" else QUANTIFIER)
    if is_formula(term) and any(f"}} {sign} {{" in term.data for sign in "∈⊆=≠⟺"):
        return text, QUANTIFIER if "⟺" in term.data else RELATION
    return text, POWER if text.endswith("²") else ATOM


def _range(binder: Term) -> str:
    index, low, high, test, _ = binder.args
    tests = [t for t in conjuncts(test) if not (t.op == "shown" and not t.data)]
    if tests and tests[0].op == "shown" and tests[0].args[1:2] == (index,) and " ∈ " in tests[0].data:
        return ", ".join(map(show, tests))
    limits = f"{show(index)} < {show(high)}"
    return ", ".join([limits if low is ZERO else f"{show(low)} ≤ {limits}", *map(show, tests)])


def _binder(term: Term) -> Printed:
    index = term.args[0]
    taken = {v.data.name for v in term.free}
    if index.data.name in taken or index.data.name == "#":
        options = "ijklrstu" if index.data.name == "#" else [index.data.name + "′" * n for n in range(1, 9)]
        name = next((n for n in options if n not in taken), index.data.name + "″")
        renamed = {index: var(name, *index.data[1:])}
        return _print(node(term.op, *(substitute(a, renamed) for a in term.args)))
    body = term.args[-1]
    if term.op in _BIG:
        return f"{_BIG[term.op]}_{{{_range(term)}}} {show(body, BIG)}", BIG
    if term.op in ("integral", "integrable"):
        text = f"∫_{show(term.args[1], ATOM)}^{show(term.args[2], ATOM)} {show(body, PRODUCT)} d{show(index)}"
        return (text, BIG) if term.op == "integral" else (f"exists({text})", ATOM)
    if term.op == "prob":
        return f"Pr_{{{show(index)} ~ {show(term.args[1])}}}[{show(body)}]", ATOM
    if term.op == "array":
        return f"({show(body)} : {show(index)} < {show(term.args[1])})", ATOM
    domain = _range(term) if term.op in ("all", "any") else declaration(index)
    if body.op == "shown" and body.data == OVER:
        domain, body = show(body.args[1]), body.args[0]
    if term.op == "any" and bare(body) is TRUE:
        return f"∃ {domain}", QUANTIFIER
    return f"{'∀' if term.op in ('all', 'forall') else '∃'} {domain}: {show(body)}", QUANTIFIER


def declaration(*variables: Term) -> str:
    """Variables of one sort, as in `m, d ∈ ℤ`."""
    _, integer, shape, _ = variables[0].data
    sizes = "×".join(show(size, ATOM) for size in shape)
    power = "" if not shape else f"^{sizes}" if len(shape) == 1 else f"^({sizes})"
    return f"{', '.join(map(show, variables))} ∈ {'ℤ' if integer else 'ℝ'}{power}"


def definitions(*terms: Term) -> list[str]:
    """What the defined names in these terms stand for, each at its first use."""
    found: dict[str, str] = {}
    seen: set[Term] = set()
    stack = list(reversed(terms))
    while stack:
        term = stack.pop()
        if term not in seen:
            seen.add(term)
            if is_named(term) and term.data not in found and not term.data.startswith("‖{0}‖"):
                sign = "⟺" if is_formula(term) and term.args[0] is not TRUE else "="
                found[term.data] = f"{show(term)} {sign} {show(term.args[-1])}"
            stack.extend(reversed(term.args))
    return list(found.values())


def statement(variables: Iterable[Term], hypotheses: Sequence[Term], claim: Term) -> str:
    sorts: dict[object, list[Term]] = {}
    for v in variables:
        sorts.setdefault(v.data[1:3], []).append(v)
    opening = f"For {'; '.join(declaration(*group) for group in sorts.values())}" if sorts else ""
    conditions = "; ".join(map(show, hypotheses))
    if conditions:
        opening += f" with {conditions}" if opening else f"If {conditions}"
    text = f"{opening}:  {show(claim)}" if opening else show(claim)
    meanings = definitions(*hypotheses, claim)
    return f"{text},  where {'; '.join(meanings)}" if meanings else text

"""Decides what factors that stand side by side mean: products, applications, and operators with operands."""

from __future__ import annotations

from collections.abc import Sequence

from . import signs
from .dots import multiplied_out
from .letters import BRACKETS, is_second_argument
from .operators import Operators, is_event, names_event
from .symbols import GRADIENT, HESSIAN, is_atom
from .syntax import (
    DOTS,
    NOTHING,
    Node,
    Parts,
    Unread,
    factors,
    product,
    quoted,
    scripted,
    scripts,
    spelled,
    walk,
)
from .usage import head_of, is_transposed, look

_DIFFERENTIALS = ("d", r"\mathrm{d}", r"\partial")

_MAPS = frozenset(f"\\mathcal{{{letter}}}" for letter in "BPT")
_TIMES = frozenset([*"rstuxyz", r"\tau"])  # on which other letters depend without showing it
_QUANTITIES = frozenset([*"EFGHJLQRSUVWfghr", r"\ell", r"\mathcal{L}"])  # that may depend on any variable
_PARAMETERS = frozenset([*"abcijkmn", *(f"\\{name}" for name in "alpha beta lambda mu sigma pi".split())])


def is_differential(node: Node) -> bool:
    return scripts(node)[0].text in _DIFFERENTIALS


def is_derivative(node: Node) -> bool:
    if node.kind != "command" or node.text != r"\frac":
        return False
    top, bottom = map(factors, node.args)
    if top[0].text == bottom[0].text == r"\delta":  # a variational one
        return len(top) == len(bottom) == 2 and top[1].kind == bottom[1].kind == "letter"
    return is_differential(top[0]) and is_differential(bottom[0]) and len(bottom) > 1


class Products(Operators):
    def formula(self, node: Node) -> Node:
        raise NotImplementedError

    def event(self, node: Node) -> Node:
        raise NotImplementedError

    def product(self, parts: Parts) -> Node:
        if any(
            part == DOTS or (part.is_sign(*signs.TIMES) and part.text not in _ARITHMETIC) for part in parts
        ):
            return self._other_product(parts)
        if any(
            a.text in _DIFFERENTIALS[1:] or (a.text, b.text) == ("/", "d") and c.kind == "letter"
            for a, b, c in zip(parts, (*parts[1:], NOTHING), (*parts[2:], NOTHING, NOTHING), strict=False)
        ):
            raise Unread(f"the differential in {quoted(product(tuple(parts)))} is not read")
        found: list[Node] = []
        at, is_dot = 0, False
        while at < len(parts):
            sign = parts[at].text if parts[at].kind == "sign" else ""
            before = parts[at - 1] if at else NOTHING
            if before.kind == "number" and not sign and _is_numeric(parts[at]):
                raise Unread(f"{quoted(product((before, parts[at])))} may be a product or one number")
            factor, at = self.factor(parts, at + bool(sign))
            if sign not in ("/", r"\div"):
                is_dot |= sign == r"\cdot"
                found.append(factor)
            elif at < len(parts) and parts[at].kind != "sign":
                raise Unread(f"it is not clear where the denominator of {quoted(product(tuple(parts)))} ends")
            else:
                found = [Node("quotient", "", (_multiplied(found, is_dot), factor))]
        return _multiplied(found, is_dot)

    def _other_product(self, parts: Parts) -> Node:
        if DOTS in parts:
            return self.value(multiplied_out(parts))
        cuts = [at for at, part in enumerate(parts) if part.kind == "sign"]
        if len(parts) == 3 and cuts == [1] and parts[1].text == r"\odot":
            return Node("hadamard", "", (self.value(parts[0]), self.value(parts[2])))
        raise Unread(f"{quoted(product(tuple(parts)))} is not read as a product")

    def factor(self, parts: Parts, at: int) -> tuple[Node, int]:
        """The factor that begins there, and the position after it."""
        part = parts[at]
        if is_derivative(part) and len(factors(part.args[0])) == 1:
            return self._derivative(part, parts[at + 1 :]), len(parts)
        after = parts[at + 1] if at + 1 < len(parts) else NOTHING
        base, below, above = scripts(part)
        if (base.text in signs.INDICATORS or base.text in ("1", "I", r"\chi")) and not above:
            if below and (is_event(below) or below.is_fence(r"\{")):
                return Node("indicator", "", (self.event(below),)), at + 1
            is_set = names_event(below) and below not in self.usage.whole and not after.is_fence("(")
            if is_set and "1" in base.text and self.declared is None and self.usage.laws:
                return Node("indicator", "", (self.event(below),)), at + 1
            has_event = after.is_fence(*BRACKETS) and (is_event(after.args[0]) or "mathbb" in base.text)
            if has_event and not below:
                return Node("indicator", "", (self.event(after),)), at + 2
        if base.kind != "letter":
            return self._compound(parts, at)
        if self._is_derivative_of_declared(part) and (
            found := self._applied([Node("letter", part.text[:-1]), *parts[at + 1 :]], 0, r"\nabla")
        ):
            return found[0], at + found[1]
        is_vector = below and is_transposed(part) and head_of(after) not in self.usage.applied
        if base.text == r"\nabla" and after and not is_vector:
            return self._gradient(parts, at)
        if self.declared is None and base.text in _MAPS and head_of(after):
            return self._mapped(parts, at)
        if part.text in self.usage.measures and after.is_fence("["):
            density = self.density(scripted(Node("sign", "density"), part, NOTHING))
            return Node("mean", "measure", (density, self.value(after.args[0]))), at + 2
        if name := self._operator(part, after):
            end = self._operand_end(name, parts, at + 1)
            try:
                return self._operated(name, part, parts[at + 1 : end], parts[end:]), end
            except Unread as error:
                bracket = scripts(after)[0]
                is_closed = bracket.is_fence(*BRACKETS) and bracket.args[0].kind != "number"
                end = end if is_closed and not self._may_go_on(name, after, parts[end:]) else len(parts)
                return self.atom(product(tuple(parts[at:end])), error), end
        if part.text == r"\Delta" and head_of(after) and not self._is_number(part):
            letter, *others = scripts(after)
            joined = scripted(Node("letter", rf"\Delta {letter.text}"), *others)
            if not self.is_bound(letter.text):
                factor, end = self.factor([joined, *parts[at + 2 :]], 0)
                return factor, at + 1 + end
            return self.atom(product((part, after)), Unread(f"{quoted(after)} follows `\\Delta`")), at + 2
        return self._applied(parts, at) or (self.letter(part), at + 1)

    def _mapped(self, parts: Parts, at: int) -> tuple[Node, int]:
        """An operator before its operand, as in `\\mathcal{T} V`. It need not be linear."""
        operand, end = self.factor(parts, at + 1)
        if parts[end - 1].is_fence(*BRACKETS):
            return self.atom(product(tuple(parts[at:end])), Unread("")), end
        return self.symbol(parts[at], [operand], "(@)"), end

    def _compound(self, parts: Parts, at: int) -> tuple[Node, int]:
        """What is no letter may be a function too, as in `(f \\circ g)(x)`."""
        end = at + 1
        bracket = scripts(parts[end])[0] if end < len(parts) else NOTHING
        if self.declared is None and parts[at].is_fence("(") and bracket.is_fence("("):
            inside, (_, below, above) = parts[at].args[0], scripts(parts[end])
            terms = inside.args if inside.kind == "sum" else (inside,)
            functions = [[self.usage.is_function(part, bracket) for part in factors(term)] for term in terms]
            scales = (letter for term in terms for part in factors(term)[:-1] for letter in part.letters)
            is_scaled = not any(look(x).is_capital or x in (r"\nabla", r"\partial") for x in scales)
            if not below and is_scaled and all(marks[-1] and sum(marks) == 1 for marks in functions):
                applied = tuple(product((*factors(term), bracket)) for term in terms)
                total = Node("sum", inside.text, applied) if inside.kind == "sum" else applied[0]
                return self.raised(self.value(total), above), end + 1
        found = self.value(parts[at])
        if self.declared is None and bracket.is_fence(*BRACKETS) and parts[at].kind != "number":
            is_opaque = is_atom(found) and not scripts(parts[at])[0].is_fence(r"\lvert", r"\langle")
            if (is_opaque and parts[at].kind != "grid") or (
                parts[at].is_fence("(") and is_second_argument(bracket)
            ):
                return self.atom(product(tuple(parts[at : end + 1])), Unread("")), end + 1
        return found, end

    def _gradient(self, parts: Parts, at: int) -> tuple[Node, int]:
        operand = parts[at + 1]
        if parts[at].kind == "letter" and head_of(operand):
            if self.declared is None:
                self.usage.applied.add((scripts(operand)[0].text, bool(scripts(operand)[1])))
            if found := self._applied(parts, at + 1, r"\nabla"):
                return found
        _, below, above = scripts(parts[at])
        bracket = scripts(parts[at + 2])[0] if at + 2 < len(parts) else NOTHING
        is_applied = head_of(operand) and bracket.is_fence("(")
        is_named = spelled(above) in ("", "2") and not any(map(self.is_index, below.letters))
        if self.declared is None and is_applied and is_named and not self._operator(operand, bracket):
            letter, *others = scripts(operand)
            prefix = (HESSIAN if above else GRADIENT) + f"{spelled(below)} " * bool(below)
            joined = scripted(Node("letter", prefix + letter.text), *others)
            self.usage.applied.add((prefix + letter.text, bool(others[0])))
            if found := self._applied([joined, *parts[at + 2 :]], 0):
                return found[0], at + 1 + found[1]
        end = at + 3 if is_applied and not self._operator(operand, parts[at + 2]) else len(parts)
        whole = product(tuple(parts[at:end]))
        return self.atom(whole, Unread(f"{quoted(whole)} is not the gradient of a declared function")), end

    def _derivative(self, operator: Node, rest: Parts) -> Node:
        """With no declarations, a letter such as y may depend on the x or t of a total one."""
        whole, (top, bottom) = product((operator, *rest)), operator.args
        variable = bottom.args[1]
        others = {letter for part in rest for letter in part.letters} - {*signs.ELEMENTARY, variable.text}
        indexed = {scripts(part)[0].text for part in walk(whole) if scripts(part)[1]}
        others -= {letter for letter in {"e", r"\pi", r"\mathrm{e}"} - indexed if self._is_constant(letter)}
        is_first = top.kind == variable.kind == "letter" and len(bottom.args) == 2
        is_shown = any(variable.text in part.letters for part in rest)
        is_partial = top.text == r"\partial" or others <= _PARAMETERS
        is_partial |= variable.text not in _TIMES and others.isdisjoint(_QUANTITIES)
        if rest and is_first and (self.declared is not None or (is_shown and is_partial) or not others):
            with self.binding([variable]):
                found = Node("derivative", "", (self.variable(variable), self.product(rest)))
            return (
                found
                if self.declared is not None
                else Node("either", "", (found, self.atom(whole, Unread(""))))
            )
        return self.atom(whole, Unread(f"the derivative {quoted(whole)} is not read"))

    def density(self, name: Node) -> Node:
        return Node("density", "", (self.atom(name, Unread("")),))


_ARITHMETIC = (r"\cdot", r"\times", "/", r"\div")


def _multiplied(found: Sequence[Node], is_dot: bool) -> Node:
    return found[0] if len(found) == 1 else Node("product", "dot" * is_dot, tuple(found))


def _is_numeric(node: Node) -> bool:
    return node.kind == "number" or (node.text == r"\frac" and all(arg.kind == "number" for arg in node.args))

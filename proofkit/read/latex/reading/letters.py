"""What a letter is where it stands: a constant, a power, or a function of the brackets after it."""

from __future__ import annotations

from . import signs
from .symbols import Symbols, is_inverse_transposition
from .syntax import (
    NOTHING,
    Node,
    Parts,
    Unread,
    listed,
    product,
    quoted,
    scripts,
    spelled,
)
from .usage import head_of, is_transposed, is_transposition, look

ONE = Node("number", "1")
_SEPARATORS = {"|": "|", r"\mid": "|"} | dict.fromkeys(("||", r"\|", r"\parallel"), "||")
BRACKETS = ("(", "[", r"\{")


def function(name: str, *args: Node) -> Node:
    return Node("function", name, args)


def _variable_of(argument: Node) -> str:
    """Whose density it is, for `x'`, `X = 0` or `x_t`."""
    name = argument.args[0] if argument.text == "=" else argument
    return spelled(name).replace("'", "").lower() if head_of(name) else ""


def _is_no_value(node: Node) -> bool:
    return node.kind in ("chain", "quantified", "sign", "split") or node.is_fence(r"\{")


def is_second_argument(node: Node) -> bool:
    """As in `T(f)(x)`: nobody brackets a lone letter to multiply by it."""
    if not node.is_fence("(", "["):
        return False
    inside = node.args[0]
    return inside.kind in ("list", "binary") or (bool(head_of(inside)) and not scripts(inside)[2])


class Letters(Symbols):
    def letter(self, node: Node) -> Node:
        name, exponent = self.split_exponent(node)
        base, below, _ = scripts(name)
        if name.text in ("e", r"\pi", r"\mathrm{e}") and self._is_constant(name.text):
            return self.raised(Node("constant", name.text.replace(r"\mathrm{e}", "e")), exponent)
        found = self.symbol(name)
        if self.declared is None or found.text not in self.declared:
            size = (
                (self.value(below),) if below and (base.text in signs.IDENTITIES or "1" in base.text) else ()
            )
            is_other = bool(scripts(name)[2]) or self.is_bound(base.text) or name in self.usage.whole
            is_other |= (
                self.declared is None and self.usage.has_terms and base.text == "I" and below.kind == "number"
            )
            if base.text in signs.IDENTITIES and not is_other:
                found = Node("identity", "", (found, *size))
            elif base.text in (r"\mathbf{1}", r"\mathbb{1}") and (not below or below in self.usage.whole):
                found = Node("ones", "", size)
        return self.raised(found, exponent)

    def _is_constant(self, letter: str) -> bool:
        if self.declared is not None:
            return letter not in self.declared and not self.is_bound(letter)
        return letter == r"\mathrm{e}" or (self.usage.is_constant(letter) and not self.is_bound(letter))

    def _is_number(self, node: Node) -> bool:
        return self.usage.is_number(node) if self.declared is None else node.text in self.declared

    def raised(self, base: Node, exponent: Node) -> Node:
        if not exponent:
            return base
        if exponent == Node("letter", "T") and base.kind not in ("constant", "number"):
            return Node("transpose_or_power", "", (base, Node("symbol", "T")))
        if exponent == Node("sum", "-", (Node("letter", "T"),)) and base.kind not in ("constant", "number"):
            inverse = Node("power", "", (base, Node("sum", "-", (ONE,))))
            return Node("transpose_or_power", "", (inverse, Node("symbol", "T")))
        if is_transposition(exponent):
            return Node("transpose", "", (base,))
        if is_inverse_transposition(exponent):
            return Node("transpose", "", (Node("power", "", (base, Node("sum", "-", (ONE,)))),))
        if base.kind == "constant" and base.text == "e":
            return function("exp", self.value(exponent))
        return Node("power", "", (base, self.value(exponent)))

    def _applied(self, parts: Parts, at: int, prefix: str = "") -> tuple[Node, int] | None:
        """A letter that is applied to the brackets after it."""
        head, end = parts[at], at + 2
        fence, below, above = scripts(parts[at + 1]) if at + 1 < len(parts) else (NOTHING,) * 3
        if not fence.is_fence(*BRACKETS) or not self._is_function(head, fence):
            return None
        if head.text == r"\Gamma" and fence.is_fence("(") and not self._is_declared_function(head):
            return self.raised(function("gamma", self.value(fence.args[0])), above), end
        while self.declared is None and end < len(parts) and is_second_argument(parts[end]):
            end += 1
        inside = fence.args[0]
        groups = inside.args if inside.kind == "split" else (inside,)
        if is_density := head_of(head) in self.usage.densities and not prefix:
            groups = tuple(
                Node("list", "", tuple(sorted(listed(group), key=_variable_of))) for group in groups
            )
        arguments = [argument for group in groups for argument in listed(group)]
        variables = " ".join(map(_variable_of, arguments)) if is_density else ""
        own = {outcome for name, outcome in self.usage.outcomes if name == head_of(head)}
        if is_density or len(own) == 1:  # as in p(X = 0)
            arguments = [a.args[1] if a.text == "=" and head_of(a.args[0]) else a for a in arguments]
        is_plain = fence.is_fence("(") and not below and end == at + 2
        if (
            not is_plain
            or scripts(head)[0].text in signs.ORDERS_OF_GROWTH
            or any(map(_is_no_value, arguments))
        ):
            whole = product((Node("sign", prefix), *parts[at:end]) if prefix else tuple(parts[at:end]))
            return self.atom(whole, Unread(f"{quoted(whole)} is not read")), end
        commas = [",".join("@" * len(listed(group))) for group in groups]
        separator = _SEPARATORS.get(inside.text.partition(" ")[0], ";")
        suffix = f" {variables}" * bool(variables.strip()) + f"({separator.join(commas)})"
        if self.declared is not None and scripts(head)[2].text == "2":
            raise Unread(f"{quoted(head)} may be a square or a composition; put the exponent last")
        found = self.symbol(head, [*map(self.value, arguments)], suffix)
        if prefix:
            found = Node("gradient", "", (found,))
        return self.raised(found, above), end

    def _is_derivative_of_declared(self, head: Node) -> bool:
        is_primed = head.kind == "letter" and head.text.endswith("'") and not self._is_declared_function(head)
        return is_primed and self._is_declared_function(Node("letter", head.text[:-1]))

    def _is_declared_function(self, head: Node) -> bool:
        return self.declared is not None and head_of(head) in self.usage.applied

    def _is_function(self, head: Node, fence: Node) -> bool:
        base, _, above = scripts(head)
        if self.declared is not None:
            is_gamma = head.text == r"\Gamma" and head.text not in self.declared
            return is_gamma or (self._is_declared_function(head) and not self.is_bound(base.text))
        if base.text in signs.ORDERS_OF_GROWTH and not self.usage.is_number(head):
            return True
        if base.text in ("e", r"\mathrm{e}") and above:
            return False
        if fence.is_fence("("):
            return self.usage.is_applied(head, fence.args[0]) and (
                not is_transposed(head) or head_of(head) in self.usage.applied
            )
        is_factor = fence.args[0].kind in ("sum", "product") and (self.usage.is_number(head) or bool(above))
        return not is_factor and (
            fence.args[0].kind != "sum" or look(base.text).is_word or self._is_functional(head)
        )

    def _is_functional(self, head: Node) -> bool:
        return head_of(head) in self.usage.applied or look(scripts(head)[0].text).is_capital

"""The operators that are built in, such as `\\log` and `\\mathbb{E}`, and how far their operands reach."""

from __future__ import annotations

from . import signs
from .dots import folded
from .letters import BRACKETS, Letters, function
from .syntax import (
    DOTS,
    NOTHING,
    Node,
    Parts,
    Unread,
    listed,
    product,
    quoted,
    scripted,
    scripts,
    spelled,
)
from .usage import head_of, is_grouped, look

_MEANS = frozenset({*signs.MEANS, "E"})
_EXTREMES = {signs.upright("max"): "max", signs.upright("min"): "min"}
_EIGENVALUES = {
    spelling: f"lambda_{end}"
    for end in ("min", "max")
    for spelling in (rf"\lambda_{{\{end}}}", rf"\lambda_{{{end}}}")
}
_UNINTERPRETED = {signs.upright(name[1:]) for name in signs.NAMED}


def is_event(node: Node) -> bool:
    inside = node.args[0] if node.kind in ("split", "fence") else node
    return inside.kind in ("chain", "quantified") or (inside.kind == "list" and is_event(inside.args[0]))


def names_event(node: Node) -> bool:
    """Whether it is made of letters such as A and B_i, with signs for sets."""
    base, _, above = scripts(node)
    if node.kind in ("binary", "split", "list") or node.is_fence(*BRACKETS):
        return all(map(names_event, node.args))
    return base.text in (*"ABCE", r"\mathcal{E}") and above.text in ("", "c")


def _is_averaged(node: Node) -> bool:
    """Whether a plain E before it is no factor."""
    is_random = node.kind == "letter" and (look(node.text).letter in "XYZ" or node.text in signs.ELEMENTARY)
    return is_random or node.kind == "big" or node.is_fence("(", r"\lvert", r"\lVert")


class Operators(Letters):
    def factor(self, parts: Parts, at: int) -> tuple[Node, int]:
        raise NotImplementedError

    def mean(self, name: str, operator: Node, operand: Node) -> Node:
        raise NotImplementedError

    def _operator(self, part: Node, after: Node) -> str:
        """Its name, if the letter is an operator that is built in."""
        base, below, _ = scripts(part)
        fence = scripts(after)[0]
        if not after or after.kind == "sign":
            return ""
        if self.declared is not None and (base.text in self.declared or self._is_declared_function(part)):
            return ""
        if base.text in ("E", r"\mathbf{E}", r"\mathrm{Exp}"):
            is_mean = fence.is_fence("[", r"\{") or (fence.is_fence("(") and not self._is_number(part))
            is_bare = self.declared is None and base.text not in self.usage.last and _is_averaged(fence)
            return "E" * ((is_mean or is_bare) and "Exp" not in base.text)
        if base.text in ("P", r"\mathbf{P}", r"\mathrm{P}"):
            return "Pr" * (fence.is_fence(*BRACKETS) and (is_event(fence.args[0]) or names_event(fence)))
        for table in (signs.MEANS, signs.ELEMENTARY, signs.OF_MATRICES, _EXTREMES):
            if base.text in table:
                is_other = (
                    below and table is signs.OF_MATRICES and fence.is_fence("(")
                )  # as an estimate of a trace
                return "" if is_other else table[base.text]
        eigenvalue = spelled(scripted(base, below, NOTHING)).replace(r"\mathrm{m", "{m").replace(" ", "")
        if fence.is_fence("(") and (
            name := _EIGENVALUES.get(eigenvalue.replace("{{", "{").replace("}}", "}"))
        ):
            return name
        is_word = self.declared is None and look(base.text).is_word and base.text not in self.usage.last
        is_word = is_word and not fence.is_fence(*BRACKETS)  # as in `\operatorname{med} X`
        return "other" * (is_word or (base.text in _UNINTERPRETED and not fence.is_fence("(")))

    def _operand_end(self, name: str, parts: Parts, start: int) -> int:
        """Without brackets, an operand ends at a sign or at the next operator."""
        if scripts(parts[start])[0].is_fence(*BRACKETS) and not self._is_factor(name, parts[start]):
            return start + 1
        is_mean = name in signs.MEANS.values()
        if name == "log" and [part.text for part in parts[start : start + 2]] == ["1", "/"]:  # not log 1
            return len(parts) if len(parts) == start + 3 else start + 1
        end = start
        while end < len(parts) and parts[end].kind != "sign":
            after = parts[end + 1] if end + 1 < len(parts) else NOTHING
            inner = self._operator(parts[end], after) if head_of(parts[end]) else ""
            if end > start and (inner or parts[end].kind == "big") and (not is_mean or inner == name):
                break
            end = self._operand_end(inner, parts, end + 1) if inner else end + 1
        return end

    def _is_factor(self, name: str, first: Node) -> bool:
        """Whether the brackets after an expectation only begin its operand, in a text that writes `E X`."""
        fence = scripts(first)[0]
        if name != "E" or self.declared is not None or not fence.is_fence("("):
            return False
        return is_grouped(first) and self.usage.are_means_bare

    def _may_go_on(self, name: str, last: Node, rest: Parts) -> bool:
        """Whether an expectation may take in what follows, as in `E(X - a)(Y - b)` or `E X \\cdot Y`."""
        if name not in ("E", "Var") or not rest or scripts(last)[0].is_fence("[", r"\{"):
            return False
        if scripts(last)[0].is_fence("("):
            is_factor = rest[0].kind not in ("sign", "big") and scripts(rest[0])[0].text not in _MEANS
            return not head_of(scripts(last)[0].args[0]) and is_factor
        letters = {letter for part in rest for letter in part.letters}
        return letters.isdisjoint(_MEANS) and any(
            x in self.usage.drawn or (look(x).is_capital and Node("letter", x) not in self.usage.whole)
            for x in letters
        )

    def _operated(self, name: str, operator: Node, operand: Parts, rest: Parts) -> Node:
        whole = quoted(product((operator, *operand)))
        fence, below, above = scripts(operand[0])
        is_factor = self._is_factor(name, operand[0])
        if self._may_go_on(name, operator if is_factor else operand[0], rest):
            raise Unread(f"it is not clear where the expectation {whole} ends; use square brackets")
        if fence.is_fence(*BRACKETS) and not is_factor:
            inside = fence.args[0]
            if fence.is_fence("[") and inside.kind == "number" and rest and rest[0].is_fence("("):
                raise Unread(f"in {whole} the number may be an exponent")
            is_square = (
                fence.is_fence("[") and name in signs.MEANS.values() and inside.kind not in ("sum", "big")
            )
            is_needless = is_square or bool(head_of(inside)) or inside.kind in ("number", "fence")
            is_outer = name in ("exp", "det", "Pr", "Cov", "max", "min") or name.startswith("lambda")
            if below or (above and not (is_needless or is_outer)):
                raise Unread(f"in {whole} the script may belong to the bracket or to the whole")
            return self.raised(self._result(name, operator, fence.args[0]), above)
        if name in ("Pr", "Cov", "max", "min", "other"):
            raise Unread(f"{whole} needs brackets")
        if rest and rest[0].is_sign("/") and name not in ("E", "trace"):
            raise Unread(f"it is not clear whether the division is inside {whole}")
        is_short = len(operand) <= 3 and operand[0].kind == "number"
        if name in signs.ELEMENTARY.values() and not is_short and self.factor(operand, 0)[1] < len(operand):
            raise Unread(f"it is not clear where the argument of {whole} ends")
        return self._result(name, operator, product(tuple(operand)))

    def _result(self, name: str, operator: Node, operand: Node) -> Node:
        if name in signs.MEANS.values():
            return self.mean(name, operator, operand)
        _, below, above = scripts(operator)
        is_power = above.kind == "number" or not above
        if not is_power or (below and name not in ("log", "lg") and not name.startswith("lambda")):
            raise Unread(f"{quoted(operator)} is not read")
        arguments = listed(operand) if name in ("max", "min") else (operand,)
        if DOTS in arguments and not above:
            return self.value(folded(f"\\{name}", arguments))
        if name in ("max", "min") and len(arguments) < 2:
            raise Unread(f"{quoted(operator)} of {quoted(operand)} is not read")
        is_binary = name == "lg" or (
            self.usage.has_binary_logs and scripts(operator)[0].text == r"\mathrm{log}"
        )
        name, below = (
            "log" if name == "lg" else name,
            below or (Node("number", "2") if is_binary else NOTHING),
        )
        found = function(name, *map(self.value, arguments))
        if below and name == "log":
            found = Node("quotient", "", (found, function("log", self.value(below))))
        return self.raised(found, above)

"""Decides what factors that stand side by side mean: products, applications, and operators with operands."""

from __future__ import annotations

from collections.abc import Sequence

from . import signs
from .symbols import Symbols, is_atom, is_inverse_transposition
from .syntax import DOTS, NOTHING, Node, Unread, factors, listed, product, quoted, scripted, scripts, spelled
from .usage import head_of, is_transposition, look

Parts = Sequence[Node]

ONE = Node("number", "1")
_SEPARATORS = {"|": "|", r"\mid": "|"} | dict.fromkeys(("||", r"\|", r"\parallel"), "||")
_BRACKETS = ("(", "[", r"\{")
_DIFFERENTIALS = ("d", r"\mathrm{d}", r"\partial")
_EXTREMES = {signs.upright("max"): "max", signs.upright("min"): "min"}
_EIGENVALUES = {
    spelling: f"lambda_{end}"
    for end in ("min", "max")
    for spelling in (rf"\lambda_{{\{end}}}", rf"\lambda_{{{end}}}")
}


def function(name: str, *args: Node) -> Node:
    return Node("function", name, args)


def is_differential(node: Node) -> bool:
    return scripts(node)[0].text in _DIFFERENTIALS


def is_derivative(node: Node) -> bool:
    if node.kind != "command" or node.text != r"\frac":
        return False
    top, bottom = map(factors, node.args)
    return is_differential(top[0]) and is_differential(bottom[0]) and len(bottom) > 1


def _is_event(node: Node) -> bool:
    inside = node.args[0] if node.kind in ("split", "fence") else node
    return inside.kind in ("chain", "quantified") or (inside.kind == "list" and _is_event(inside.args[0]))


def names_event(node: Node) -> bool:
    """Whether it is made of letters such as A and B_i, with signs for sets."""
    base, _, above = scripts(node)
    if node.kind in ("binary", "split", "list") or node.is_fence(*_BRACKETS):
        return all(map(names_event, node.args))
    return base.text in (*"ABCE", r"\mathcal{E}") and above.text in ("", "c")


class Products(Symbols):
    def formula(self, node: Node) -> Node:
        raise NotImplementedError

    def mean(self, name: str, operator: Node, operand: Node) -> Node:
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
            if below and (_is_event(below) or below.is_fence(r"\{")):
                return Node("indicator", "", (self.event(below),)), at + 1
            is_event = after.is_fence(*_BRACKETS) and (_is_event(after.args[0]) or "mathbb" in base.text)
            if is_event and not below:
                return Node("indicator", "", (self.event(after),)), at + 2
        if base.kind != "letter":
            return self._compound(parts, at)
        if self._is_derivative_of_declared(part) and (
            found := self._applied([Node("letter", part.text[:-1]), *parts[at + 1 :]], 0, r"\nabla")
        ):
            return found[0], at + found[1]
        if base.text == r"\nabla" and after:
            return self._gradient(parts, at)
        if part.text in self.usage.measures and after.is_fence("["):
            density = self.density(scripted(Node("sign", "density"), part, NOTHING))
            return Node("mean", "measure", (density, self.value(after.args[0]))), at + 2
        if name := self._operator(part, after):
            end = self._operand_end(name, parts, at + 1)
            try:
                return self._operated(name, part, parts[at + 1 : end], parts[end:]), end
            except Unread as error:
                is_closed = scripts(after)[0].is_fence(*_BRACKETS) and not self._may_go_on(
                    name, after, parts[end:]
                )
                end = end if is_closed else len(parts)
                return self.atom(product(tuple(parts[at:end])), error), end
        if part.text == r"\Delta" and head_of(after) and not self._is_number(part):
            letter, *others = scripts(after)
            joined = scripted(Node("letter", rf"\Delta {letter.text}"), *others)
            if not self.is_bound(letter.text):
                factor, end = self.factor([joined, *parts[at + 2 :]], 0)
                return factor, at + 1 + end
            return self.atom(product((part, after)), Unread(f"{quoted(after)} follows `\\Delta`")), at + 2
        return self._applied(parts, at) or (self.letter(part), at + 1)

    def _compound(self, parts: Parts, at: int) -> tuple[Node, int]:
        """What is no letter may be a function too, as in `(f \\circ g)(x)`."""
        found, end = self.value(parts[at]), at + 1
        bracket = scripts(parts[end])[0] if end < len(parts) else NOTHING
        if self.declared is None and bracket.is_fence(*_BRACKETS) and parts[at].kind != "number":
            is_opaque = is_atom(found) and not scripts(parts[at])[0].is_fence(r"\lvert", r"\langle")
            if (is_opaque and parts[at].kind != "grid") or (
                parts[at].is_fence("(") and _is_second_argument(bracket)
            ):
                return self.atom(product(tuple(parts[at : end + 1])), Unread("")), end + 1
        return found, end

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
            if base.text in signs.IDENTITIES and not scripts(name)[2] and not self.is_bound(base.text):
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
        if not fence.is_fence(*_BRACKETS) or not self._is_function(head, fence):
            return None
        if head.text == r"\Gamma" and fence.is_fence("(") and not self._is_declared_function(head):
            return self.raised(function("gamma", self.value(fence.args[0])), above), end
        while self.declared is None and end < len(parts) and _is_second_argument(parts[end]):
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
            is_transposed = is_transposition(above) or above.text == "T"
            return self.usage.is_applied(head, fence.args[0]) and (
                not is_transposed or head_of(head) in self.usage.applied
            )
        is_factor = fence.args[0].kind in ("sum", "product") and (self.usage.is_number(head) or bool(above))
        return not is_factor and (
            fence.args[0].kind != "sum" or look(base.text).is_word or self._is_functional(head)
        )

    def _is_functional(self, head: Node) -> bool:
        return head_of(head) in self.usage.applied or look(scripts(head)[0].text).is_capital

    def _gradient(self, parts: Parts, at: int) -> tuple[Node, int]:
        operand = parts[at + 1]
        if parts[at].kind == "letter" and head_of(operand):
            if self.declared is None:
                self.usage.applied.add((scripts(operand)[0].text, bool(scripts(operand)[1])))
            if found := self._applied(parts, at + 1, r"\nabla"):
                return found
        is_applied = at + 2 < len(parts) and head_of(operand) and parts[at + 2].is_fence("(")
        end = at + 3 if is_applied and not self._operator(operand, parts[at + 2]) else len(parts)
        whole = product(tuple(parts[at:end]))
        return self.atom(whole, Unread(f"{quoted(whole)} is not the gradient of a declared function")), end

    def _derivative(self, operator: Node, rest: Parts) -> Node:
        """With no declarations, any other letter may depend on the variable of a total one."""
        whole, (top, bottom) = product((operator, *rest)), operator.args
        variable = bottom.args[1]
        others = {letter for part in rest for letter in part.letters} - {*signs.ELEMENTARY, variable.text}
        is_first = top.kind == variable.kind == "letter" and len(bottom.args) == 2
        is_partial = top.text == r"\partial" and any(variable.text in part.letters for part in rest)
        if rest and is_first and (self.declared is not None or is_partial or not others):
            with self.binding([variable]):
                found = Node("derivative", "", (self.variable(variable), self.product(rest)))
            return (
                found
                if self.declared is not None
                else Node("either", "", (found, self.atom(whole, Unread(""))))
            )
        return self.atom(whole, Unread(f"the derivative {quoted(whole)} is not read"))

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
            return "E" * (is_mean and "Exp" not in base.text)
        if base.text in ("P", r"\mathbf{P}", r"\mathrm{P}"):
            return "Pr" * (fence.is_fence(*_BRACKETS) and (_is_event(fence.args[0]) or names_event(fence)))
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
        return "other" * (base.text in _UNINTERPRETED and not fence.is_fence("("))

    def _operand_end(self, name: str, parts: Parts, start: int) -> int:
        """Without brackets, an operand ends at a sign or at the next operator."""
        if scripts(parts[start])[0].is_fence(*_BRACKETS):
            return start + 1
        is_mean = name in signs.MEANS.values()
        end = start
        while end < len(parts) and parts[end].kind != "sign":
            after = parts[end + 1] if end + 1 < len(parts) else NOTHING
            inner = self._operator(parts[end], after) if head_of(parts[end]) else ""
            if end > start and (inner or parts[end].kind == "big") and (not is_mean or inner == name):
                break
            end = self._operand_end(inner, parts, end + 1) if inner else end + 1
        return end

    def _may_go_on(self, name: str, last: Node, rest: Parts) -> bool:
        """Whether an expectation may take in what follows, as in `E(X - a)(Y - b)` or `E X \\cdot Y`."""
        if name not in ("E", "Var") or not rest or scripts(last)[0].is_fence("[", r"\{"):
            return False
        if scripts(last)[0].is_fence("("):
            is_factor = rest[0].kind not in ("sign", "big") and scripts(rest[0])[0].text not in signs.MEANS
            return scripts(last)[0].args[0].kind == "sum" and is_factor
        letters = {letter for part in rest for letter in part.letters}
        return letters.isdisjoint(signs.MEANS) and any(
            look(x).is_capital and Node("letter", x) not in self.usage.whole for x in letters
        )

    def density(self, name: Node) -> Node:
        return Node("density", "", (self.atom(name, Unread("")),))

    def _operated(self, name: str, operator: Node, operand: Parts, rest: Parts) -> Node:
        whole = quoted(product((operator, *operand)))
        fence, below, above = scripts(operand[0])
        if self._may_go_on(name, operand[0], rest):
            raise Unread(f"it is not clear where the expectation {whole} ends; use square brackets")
        if fence.is_fence(*_BRACKETS):
            is_needless = fence.args[0].kind != "sum" and not (
                name in ("log", "lg") and fence.args[0].text == r"\frac"
            )
            is_outer = name in ("exp", "det", "trace", "Pr", "max", "min") or name.startswith("lambda")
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


_ARITHMETIC = (r"\cdot", r"\times", "/", r"\div")
_UNINTERPRETED = {signs.upright(name[1:]) for name in signs.NAMED}


def _variable_of(argument: Node) -> str:
    """Whose density it is, for `x'`, `X = 0` or `x_t`."""
    name = argument.args[0] if argument.text == "=" else argument
    return spelled(name).replace("'", "").lower() if head_of(name) else ""


def _multiplied(found: Sequence[Node], is_dot: bool) -> Node:
    return found[0] if len(found) == 1 else Node("product", "dot" * is_dot, tuple(found))


def _is_numeric(node: Node) -> bool:
    return node.kind == "number" or (node.text == r"\frac" and all(arg.kind == "number" for arg in node.args))


def _is_no_value(node: Node) -> bool:
    return node.kind in ("chain", "quantified", "sign", "split") or node.is_fence(r"\{")


def _is_second_argument(node: Node) -> bool:
    """As in `T(f)(x)`: nobody brackets a lone letter to multiply by it."""
    return node.is_fence("(", "[") and node.args[0].kind in ("letter", "list", "binary")

"""Carries terms to sympy and back. What comes back is a suggestion, to be checked like any other term."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

import sympy as sp
from flint import fmpq

from ..errors import InputError
from ..terms.build.arrays import Array
from ..terms.build.calculus import SIDES
from ..terms.build.maps import Map
from ..terms.build.sorts import check_size, constant, number
from ..terms.build.words import CONSTANTS, apply
from ..terms.kinds.functions import FUNCTIONS
from ..terms.kinds.row import FUNCTION
from ..terms.signatures import Signature, opened_function, sort
from ..terms.term import (
    FALSE,
    INFINITY,
    MINUS_INFINITY,
    ONE,
    PI,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    along_axes,
    entry,
    is_formula,
    new_indices,
    node,
    num,
    var,
)
from ..terms.text import read_sort
from .constructors import CONSTRUCTORS
from .sorted_symbols import SortedSymbol

SYMPY_FUNCTIONS = {
    getattr(sp, own): name for name, f in FUNCTIONS.items() if hasattr(sp, own := f.sympy or name)
}
SYMPY_RELATIONS = {getattr(sp, op.title()): op for op in RELATIONS}
DECLARED = (sp.Symbol, sp.IndexedBase, sp.MatrixSymbol)

_SIGNS = {"positive": "gt", "negative": "lt", "nonnegative": "ge", "nonpositive": "le", "nonzero": "ne"}
_CONNECTIVES = {"and": sp.And, "or": sp.Or, "not": sp.Not, "implies": sp.Implies}


@lru_cache(maxsize=1024)
def _sort(symbol: Any) -> tuple[bool, str | None]:
    """Whether the symbol is whole, and its sign. Any other assumption would be lost, so it is refused."""
    facts = symbol.assumptions0 if not isinstance(symbol, sp.MatrixSymbol) else {}
    sign = next((flag for flag in _SIGNS if facts.get(flag)), None)
    understood = sp.Symbol(
        "_", **dict.fromkeys(["real", *filter(facts.get, ("integer", sign or "real"))], True)
    )
    if facts.get("complex") and not facts.get("real"):
        raise InputError(f"`{symbol}` is complex, but only real numbers are supported")
    if extra := sorted(k for k, v in facts.items() if understood.assumptions0.get(k) != v):
        raise InputError(
            f"`{symbol}` has the assumption `{extra[0]}`, which is not supported; state it in `assume`"
        )
    if not facts.get("real") and (wider := next(filter(facts.get, ("complex", "extended_real")), None)):
        raise InputError(f"`{symbol}` is declared `{wider}`, but only real symbols are supported")
    return bool(facts.get("integer")), sign


def _identity(symbol: Any) -> tuple[Any, ...]:
    return type(symbol), {} if isinstance(symbol, sp.MatrixSymbol) else symbol.assumptions0


class Bridge:
    """Remembers the symbols of one statement, and the hypotheses that their sorts imply."""

    def __init__(self) -> None:
        self.by_name: dict[str, tuple[Term, str | None]] = {}
        self.declared: dict[str, Any] = {}  # the user's own symbols
        self.functions: dict[str, tuple[Term, ...]] = {}  # what each of sympy's `Function`s takes
        self.symbols: dict[Term, Any] = {}
        self.terms: dict[Any, Term] = {}  # what each stand-in symbol stands for
        self.transparent: frozenset[Term] = frozenset()  # sympy must see into whatever mentions these

    def register(self, variable: Term, sign: str | None) -> None:
        if self.by_name.setdefault(variable.data.name, (variable, sign)) != (variable, sign):
            raise InputError(f"the name `{variable.data.name}` is used with two different sorts")

    def declare(self, value: Any) -> None:
        """Take note of the symbols in something of the user's. A name has to identify one of them."""
        parts = sp.preorder_traversal(value)
        for part in parts:
            if isinstance(part, DECLARED):
                parts.skip()
                for size in () if isinstance(part, sp.Symbol) else part.shape or ():
                    self.declare(size)
                self.variable(part)
                if _identity(self.declared.setdefault(str(part.name), part)) != _identity(part):
                    raise InputError(
                        f"two different symbols have the name `{part.name}`; rename one, or declare it once"
                    )

    def declared_by(self, maker: str, args: list[Any], assumptions: dict[str, Any]) -> Any:
        """The symbols that a call such as `Symbol` makes, as the reader's values."""
        given = {key: self.argument(value) for key, value in assumptions.items()}
        try:
            made = getattr(sp, maker)(*map(self.argument, args), **given)
        except (TypeError, ValueError) as error:
            raise InputError(f"sympy's `{maker}` failed: {error}") from None
        self.declare(made)
        return self.value(made)

    def _claim_name(self, name: str, variable: Term, sign: str | None) -> Term:
        if not name or name[0] in "#?":
            raise InputError(f"`{name}` cannot be the name of a symbol")
        self.register(variable, sign)
        return variable

    def function(self, function: Any) -> Term:
        """One of sympy's, once it is known what it takes."""
        integer, sign = _sort(sp.Symbol(name := function.__name__, **function._kwargs))
        return self._claim_name(name, Signature(self.functions[name], sort(integer)).variable(name), sign)

    def sorted_variable(self, symbol: SortedSymbol) -> Term:
        self.declare([size for _, size in symbol.sizes])
        sizes = {name: self.variable(size) for name, size in symbol.sizes}
        return self._claim_name(
            symbol.name, read_sort(symbol.name, symbol.sort).variable(symbol.name, sizes), None
        )

    def variable(self, symbol: Any) -> Term:
        if isinstance(symbol, sp.Dummy):
            raise InputError(f"`{symbol.name}` is a Dummy, which its name does not identify; use a Symbol")
        integer, sign = _sort(symbol)
        shape: tuple[Term, ...] = ()
        if not isinstance(symbol, sp.Symbol):
            if symbol.shape is None:
                raise InputError(f'`{symbol}` needs a shape, as in IndexedBase("{symbol}", shape=(m,))')
            shape = tuple(check_size(self.term(size)) for size in symbol.shape)
        variable = self._claim_name(symbol.name, var(str(symbol.name), integer, shape), sign)
        if not shape:
            self.symbols[variable] = symbol if symbol.is_real else sp.Symbol(symbol.name, real=True)
            self.terms[self.symbols[variable]] = variable
        return variable

    def signs(self, variable: Term) -> list[Term]:
        """The hypothesis, if any, that the symbol's own assumptions make."""
        sign = self.by_name.get(variable.data.name, (None, None))[1]
        if sign is None:
            return []
        if variable.type == FUNCTION:
            *bound, claim = opened_function(Map(variable).as_term())
            return [
                reduce(
                    lambda inner, x: node("forall", x, inner), bound[::-1], node(_SIGNS[sign], claim, ZERO)
                )
            ]
        indices = new_indices(len(variable.data.shape), variable)
        claim = node(_SIGNS[sign], entry(variable, indices), ZERO)
        return [along_axes("all", indices, variable.data.shape, claim)]

    # To sympy

    def expression(self, term: Term) -> Any:
        op, args = term.op, term.args
        if op in ("shown", "given", "derived"):
            return self.expression(args[op == "given"])
        if op in ("num", "pi", "true", "false"):
            return sp.Rational(int(term.data.p), int(term.data.q)) if op == "num" else getattr(sp, op)
        if op in ("sum", "prod") and self.opens(term):
            body = args[4] if args[3] is TRUE else node("ite", args[3], args[4], num(int(op == "prod")))
            limits = (self.expression(args[0]), self.expression(args[1]), self.expression(args[2]) - 1)
            return (sp.Sum if op == "sum" else sp.Product)(self.expression(body), limits)
        if op == "integral" and self.opens(term):
            return sp.Integral(self.expression(args[3]), tuple(map(self.expression, args[:3])))
        if op in ("infinity", "minus_infinity"):
            return sp.oo if op == "infinity" else -sp.oo
        if op == "series" and self.opens(term):
            return sp.Sum(self.expression(args[2]), (*map(self.expression, args[:2]), sp.oo))
        if op == "limit" and self.opens(term):
            side = next(text for text, value in SIDES.items() if value is args[2])
            return sp.Limit(*map(self.expression, (args[3], *args[:2])), side)
        if op == "read" and not self.transparent.isdisjoint(term.free):
            base = sp.IndexedBase(sp.Symbol(f"{args[0].data.name}#{args[0].digest.hex()}"), real=True)
            self.terms[base.name] = args[0]
            return base[tuple(map(self.expression, args[1:]))]
        build = _BUILDERS.get(op)
        if build is not None:
            return build(*map(self.expression, args))
        if is_formula(term):
            raise InputError("sympy cannot take a quantified formula")
        if term not in self.symbols:  # sympy need not look inside an entry or a sum
            integer = op == "var" and term.data.integer
            self.symbols[term] = sp.Symbol(f"#{len(self.symbols)}", real=True, integer=integer or None)
            self.terms[self.symbols[term]] = term
        return self.symbols[term]

    def opens(self, binder: Term) -> bool:
        if self.transparent.isdisjoint(binder.free | {binder.args[0]}):
            return False
        self.transparent |= {binder.args[0]}
        return True

    # From sympy

    def term(self, value: Any) -> Term:
        if isinstance(value, bool | sp.logic.boolalg.BooleanAtom):
            return TRUE if value else FALSE
        if isinstance(value, int | Fraction | sp.Rational):
            ratio = fmpq(int(value.numerator), int(value.denominator))
            return num(ratio) if ratio >= 0 else node("neg", num(-ratio))
        if isinstance(value, float | sp.Float):
            raise InputError(f"`{value}` is a float, which is not exact; write a fraction")
        if not isinstance(value, sp.Basic):
            raise InputError(f"a {type(value).__name__} is not a term")
        if value in self.terms:
            return self.terms[value]
        if isinstance(value, DECLARED):
            return self.variable(value)
        if value in (sp.oo, -sp.oo):
            return INFINITY if value == sp.oo else MINUS_INFINITY
        if value in (sp.pi, sp.E):
            return PI if value == sp.pi else CONSTANTS["E"]
        return self._compound(value)

    def _compound(self, value: Any) -> Term:
        if value.is_Add:
            first, *rest = value.as_ordered_terms()
            total = self.term(first)
            for part in rest:
                negative = part.could_extract_minus_sign() and not part.is_Add
                total = node("sub" if negative else "add", total, self.term(-part if negative else part))
            return total
        if value.is_Mul or (value.is_Pow and value.exp.is_Rational and value.exp < 0):
            return self._quotient(sp.Mul.make_args(value))
        if value.is_Pow and value.exp == sp.S.Half:
            return node("sqrt", self.term(value.base))
        if isinstance(value, sp.Indexed | sp.matrices.expressions.matexpr.MatrixElement):
            array = (
                self.terms[name] if (name := value.args[0].name) in self.terms else self.term(value.args[0])
            )
            if len(array.data.shape) != len(value.args) - 1:
                raise InputError(f"shape mismatch: `{value}` needs {len(array.data.shape)} indices")
            return entry(array, tuple(number(self.term(i)) for i in value.args[1:]))
        if (op := SYMPY_FUNCTIONS.get(value.func)) and op != "pow":
            return number(apply(op, [self.term(a) for a in value.args]))
        if isinstance(value, sp.core.function.AppliedUndef):
            self.functions.setdefault(value.func.__name__, (sort(False),) * len(value.args))
            return number(Map(self.function(value.func))(*map(self.term, value.args)))
        if isinstance(value, sp.Limit):
            return CONSTRUCTORS["Limit"](*map(self.term, value.args[:3]), str(value.args[3]))
        name = type(value).__name__
        if (build := CONSTRUCTORS.get(name)) and type(value) is getattr(sp, name):
            parts = (
                tuple(map(self.term, a)) if isinstance(a, sp.Tuple) else self.term(a) for a in value.args
            )
            with suppress(TypeError):
                return build(*parts)
        raise InputError(f"sympy's `{str(value)[:80]}` is not a real term that proofkit can read")

    def _quotient(self, factors: Any) -> Term:
        top: list[Term] = []
        bottom: list[Term] = []
        negative = False
        for factor in factors:
            if factor.is_Rational:
                negative ^= bool(factor < 0)
                top += [num(abs(factor.p))] * (abs(factor.p) != 1)
                bottom += [num(factor.q)] * (factor.q != 1)
            elif factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
                bottom.append(
                    self.term(
                        factor.base if factor.exp == -1 else sp.Pow(factor.base, -factor.exp, evaluate=False)
                    )
                )
            else:
                top.append(self.term(factor))
        above, below = (reduce(lambda a, b: node("mul", a, b), part or [ONE]) for part in (top, bottom))
        result = node("div", above, below) if bottom else above
        return node("neg", result) if negative else result

    def value(self, found: Any) -> Any:
        """What a sympy call returned, as the reader's values."""
        if isinstance(found, list | tuple | sp.Tuple):
            items = [self.value(item) for item in found]
            return items if isinstance(found, list) else tuple(items)
        if isinstance(found, dict):
            return {self.term(key): self.value(item) for key, item in found.items()}
        term = self.term(found)
        if term.op == "var" and term.data.shape:
            return replace(Array.of(term), is_sympy_matrix=isinstance(found, sp.MatrixSymbol))
        return term

    def argument(self, value: Any) -> Any:
        """One of the reader's values, as an argument for sympy."""
        if isinstance(value, list | tuple):
            return type(value)(map(self.argument, value))
        if isinstance(value, dict):
            return {self.argument(key): self.argument(item) for key, item in value.items()}
        if isinstance(value, Array):
            raise InputError("sympy cannot take a whole vector; give it an entry")
        if not isinstance(value, Term):
            return value
        if value in (TRUE, FALSE):
            return value is TRUE
        return self.expression(value) if (whole := constant(value)) is None else sp.Integer(whole)


_BUILDERS: dict[str, Any] = {
    **{name: function for function, name in SYMPY_FUNCTIONS.items()},
    **{op: relation for relation, op in SYMPY_RELATIONS.items()},
    **_CONNECTIVES,
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "neg": lambda a: -a,
    "relu": lambda a: sp.Max(a, 0),
    "ite": lambda test, a, b: sp.Piecewise((a, test), (b, True)),
}

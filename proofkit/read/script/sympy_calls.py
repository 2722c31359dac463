"""The calls into sympy that a script may make. Each has one exact signature."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from inspect import signature
from itertools import permutations
from typing import Any

from ...errors import InputError
from ...notation.printer import show
from ...terms.build.binders import movable
from ...terms.build.chance import OUTCOME
from ...terms.build.leftovers import after_use, terms_of
from ...terms.build.sorts import constant, number
from ...terms.term import (
    BINDERS,
    Term,
    results_only,
    substitute,
    subterms,
    whole,
)
from ..constructors import CONSTRUCTORS, limits
from .calculus_calls import Calculus, is_hidden_from_sympy
from .matrix_calls import MATRIX_CALLS
from .sympy_results import Series, Sympy, mentioned, resting_on, results_in


class Derivation(Calculus):
    def call(self, callee: Sympy, args: list[Any], keywords: dict[str, Any]) -> Any:
        name, receiver = callee.name, callee.receiver
        if isinstance(receiver, Series):
            if name == "removeO" and not (args or keywords):
                return receiver.polynomial
            if name != "coeff":
                raise InputError("a series still has its O-term; call `.removeO()` first")
            receiver = receiver.polynomial
        if name in CONSTRUCTORS and receiver is None:
            self.moving(limits(over)[0] for over in args[1:] if name in ("Sum", "Product", "Integral"))
            self.moving(terms_of(args[1:2] if name == "Limit" else args[1:] if name == "Derivative" else ()))
            function: Callable[..., Any] = CONSTRUCTORS[name]
        elif name in MATRIX_CALLS:
            function = MATRIX_CALLS[name]
        elif name in CALLS:
            function = partial(CALLS[name], self, callee)
        else:
            raise InputError(
                f"sympy's `{name}` is not supported: the kernel would not know what to check about its result"
            )
        args = args if receiver is None else [receiver, *args]
        try:
            signature(function).bind(*args, **keywords)
        except TypeError:
            raise InputError(
                f"`{name}` is not supported with these arguments; docs/scripts.md lists its forms"
            ) from None
        self.consume([args, keywords])  # it may stand under a piece or a range of this call
        return function(*args, **keywords)

    def rewrite(self, callee: Sympy, term: Any, /, *hints: Any, **flags: Any) -> Term:
        """The result has to equal the input, so any hints will do."""
        about = (t for t in subterms(results_only(number(term))) if t.op == "var" and callee.name == "doit")
        result = self._run(callee.name, [term, *hints], about, callee.receiver is not None, **flags)
        return self._equal(callee.name, term, result)

    def symbol(self, callee: Sympy, name: Any, /, *shape: Any, **assumptions: Any) -> Any:
        return self.named(self.bridge.declared_by(callee.name, [name, *shape], assumptions))

    def suggestion(self, callee: Sympy, /, *args: Any, **flags: Any) -> Any:
        """Only a term, of which the script claims what it likes. It depends on the form of the input."""
        name, inputs = callee.name, [results_only(t) for t in terms_of([*args, *flags.values()])]
        about = mentioned(args[1:]) if name in _IN_A_VARIABLE else frozenset()
        self.require_unsealed(name)
        for term in inputs:
            _require_visible(name, term, about)
        reads = [part for part in subterms(*inputs) if part.op == "read"]
        for one, other in permutations(reads, 2):
            if one.args[0] is other.args[0] and any(v.data.serial for v in one.free):
                raise InputError(f"sympy's `{name}` cannot see that {show(one)} may be {show(other)}")
        result = self._run(
            name,
            list(args),
            about if name in ("solve", "coeff") else (),
            callee.receiver is not None,
            **flags,
        )
        if name in ("solve", "roots"):  # no value of the unknown is in question
            return resting_on(result, self._beyond(results_in(args), sorted(about)))
        return resting_on(result, results_in(args))

    def subs(self, callee: Sympy, term: Any, first: Any, value: Any = None, /) -> Term:
        """Without sympy's simplifying, and without capturing an index. Pairs are put in one after another."""
        pairs = (
            [(first, value)] if value is not None else [*first.items()] if isinstance(first, dict) else first
        )
        if (
            callee.receiver is None
            or not isinstance(pairs, list | tuple)
            or not all(isinstance(p, tuple | list) and len(p) == 2 for p in pairs)
        ):
            raise InputError("`subs` takes a symbol and its value, a dict, or a list of pairs")
        if any(not isinstance(old, Term) or old.op != "var" for old, _ in pairs):
            raise InputError("`subs` replaces symbols only")
        if isinstance(first, dict) and any(
            results_only(number(new)).free & (first.keys() - {old}) for old, new in pairs
        ):
            raise InputError(
                "`subs` is ambiguous when a value mentions another replaced symbol; use a list of pairs"
            )
        if any(OUTCOME in number(new).free for _, new in pairs):
            raise InputError(
                "`subs` cannot put in a random term, which an `E` around the symbol would not see"
            )
        result: Term = term
        self.moving([movable(old, result, "what `subs` replaces") for old, _ in pairs])
        for values in [first] if isinstance(first, dict) else [dict([pair]) for pair in pairs]:
            result = after_use(
                substitute(result, {old: number(new) for old, new in values.items()}), values.values()
            )
        for old, new in pairs:
            if old.data.integer and constant(new) is None:
                result = self._result(
                    f"{show(new)}, put for {show(old)}, is whole", result, whole(new), is_exact=True
                )
        return result

    def fold(self, callee: Sympy, term: Any, over: Any, /) -> Term:
        """`summation` and `product`."""
        name, index = callee.name, limits(over)[0]
        self.moving([index])
        written = CONSTRUCTORS["Sum" if name == "summation" else "Product"](term, over)
        if written.op == "series" or is_hidden_from_sympy(index, term):
            return self._closed_form(name, written, [term, tuple(over)], index)
        return self._equal(name, written, self._run(name, [term, tuple(over)], [index]))


_REWRITES = """
    apart cancel collect combsimp doit expand expand_func expand_log expand_mul expand_power_base
    expand_power_exp expand_trig factor factor_terms gammasimp horner logcombine nsimplify
    piecewise_fold powdenest powsimp radsimp ratsimp refine rewrite separatevars signsimp simplify
    sqrtdenest together trigsimp
""".split()
_IN_A_VARIABLE = ("solve", "coeff", "degree", "LC", "roots", "as_independent")  # which follows the input
_OF_POLYNOMIALS = ("gcd", "lcm", "div", "quo", "rem")
_OF_FRACTIONS = ("numer", "denom", "fraction", "as_numer_denom")

# A method's signature, after the callee, is the one form of the call that is accepted.
CALLS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(_REWRITES, Derivation.rewrite),
    **dict.fromkeys(("Symbol", "symbols", "IndexedBase", "MatrixSymbol"), Derivation.symbol),
    **dict.fromkeys((*_IN_A_VARIABLE, *_OF_POLYNOMIALS, *_OF_FRACTIONS), Derivation.suggestion),
    **dict.fromkeys(("summation", "product"), Derivation.fold),
    **{name: getattr(Derivation, name) for name in ("subs", "diff", "series", "limit", "integrate")},
}


def _require_visible(name: str, term: Term, about: frozenset[Term]) -> None:
    """sympy has to see in the term what Python would give it, or else a stand-in that makes no difference."""
    is_local = any(v.data.serial for v in term.free)
    is_linear = name in ("solve", "coeff")  # the answer holds whatever a stand-in is
    if term.op == "var" and (is_local or (term.data.integer and name in _OF_POLYNOMIALS)):
        raise InputError(
            f"sympy's `{name}` would treat `{show(term)}` as the unknown of a polynomial, "
            "not as each of its values; state the property itself"
        )
    if term.op == "read":
        is_plain = all(index.op in ("var", "num") for index in term.args[1:])
        is_harmless = is_plain and (
            is_linear if is_local else bool(about or is_linear or name in _OF_FRACTIONS)
        )
    elif term.op in BINDERS:
        is_harmless = is_linear and bool(about) and about.isdisjoint(term.free) and not is_local
    else:
        for part in {"shown": term.args[:1], "given": term.args[1:]}.get(term.op, term.args):
            _require_visible(name, part, about)
        return
    if not is_harmless:
        raise InputError(f"sympy's `{name}` cannot see into {show(term)}; put a symbol for it")

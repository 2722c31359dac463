"""Variables, arithmetic, connectives and finite folds. Each walker has its own case for these."""

from __future__ import annotations

from functools import partial

from .row import (
    ABOVE_ALL,
    ALIKE,
    ANYTHING,
    ARRAY,
    BELOW_ALL,
    ENTRY,
    FORMULA,
    FUNCTION,
    INDEX,
    LABEL,
    NUMBER,
    SORT,
    VALUE,
    VARIABLE,
    Kind,
    atom,
)

_partial = partial(Kind, measurable=True)
_total = partial(_partial, domain="True")
_PAIR, _RANGE = (NUMBER, NUMBER), (INDEX, NUMBER, NUMBER, FORMULA)


CORE: dict[str, Kind] = {
    "num": _total(()),
    "pi": _total(()),
    "var": _total(()),  # an array if it has a shape, and a function if that is a signature
    "read": _partial((ARRAY, NUMBER), repeats=True, whole="with its arguments"),
    "add": _total(_PAIR, numpy="add"),
    "sub": _total(_PAIR, numpy="subtract"),
    "mul": _total(_PAIR, numpy="multiply"),
    "neg": _total(numpy="negative"),
    "div": _partial(_PAIR, numpy="divide"),
    # The normal form has these in place of arithmetic and of `ite`.
    "poly": _total(repeats=True),
    "inv": _partial(),
    "indicator": _total((FORMULA,), whole="always"),
    **dict.fromkeys(("lt", "le", "eq", "ne", "ge", "gt"), _total(_PAIR, FORMULA)),
    **dict.fromkeys(("true", "false"), _total((), FORMULA)),
    "not": _total((FORMULA,), FORMULA),
    # These go from left to right, as in Python.
    **dict.fromkeys(("and", "or"), _total((FORMULA,), FORMULA, repeats=True)),
    "implies": _total((FORMULA, FORMULA), FORMULA),
    "ite": _total((FORMULA, ALIKE, ALIKE), ALIKE),
    # (index, low, high, filter, body), over the whole numbers low <= index < high
    **dict.fromkeys(("sum", "prod", "maximum", "minimum"), _partial((*_RANGE, NUMBER), binds=(3, 4))),
    **dict.fromkeys(("all", "any"), _partial((*_RANGE, FORMULA), FORMULA, binds=(3, 4))),
    **dict.fromkeys(("forall", "exists"), _total((VARIABLE, FORMULA), FORMULA, binds=(1,))),
    # (index, size, entry): as an argument, it is only its entries at the whole numbers 0 <= index < size
    "array": _total((INDEX, NUMBER, ENTRY), ARRAY, binds=(2,)),
    # (variable, value). An array that it binds has its stated shape, and is 0 outside.
    "lambda": Kind((VARIABLE, VALUE), FUNCTION, binds=(1,), domain="True"),
    # (function variable, *arguments, *indices)
    "apply": atom((FUNCTION, ENTRY), repeats=True),
    # Sorts, with their sizes. `outcomes` may say how many moments are finite, and `events` are σ-algebras.
    **dict.fromkeys(("reals", "integers", "outcomes", "events"), Kind((NUMBER,), SORT, repeats=True)),
    "signature": Kind((SORT, SORT, SORT), SORT, repeats=True),  # (*parameters, result)
    # The end of a range, and never a number.
    "infinity": _total((), ABOVE_ALL),
    "minus_infinity": _total((), BELOW_ALL),
    # (condition, value): the value, but defined only where the condition holds
    "given": _partial((FORMULA, ALIKE), ALIKE),
    # (result, condition, source): sympy's result, which is right where the condition holds and the results
    # in the source are right. Its data says what was asked of sympy.
    "derived": _partial((ALIKE, FORMULA, FORMULA), ALIKE),
    # (meaning, *parts): the meaning, printed by the template in its data
    "shown": _total((ALIKE, ANYTHING), ALIKE, repeats=True),
    "label": Kind((), LABEL),
}

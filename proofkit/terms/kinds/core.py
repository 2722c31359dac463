"""Variables, arithmetic, connectives and finite folds. Each walker has its own case for these."""

from __future__ import annotations

from functools import partial

from .row import ALIKE, ANYTHING, ARRAY, ENTRY, FORMULA, INDEX, LABEL, NUMBER, VARIABLE, Kind

_partial = partial(Kind, measurable=True)
_total = partial(_partial, domain="True")
_PAIR, _RANGE = (NUMBER, NUMBER), (INDEX, NUMBER, NUMBER, FORMULA)


CORE: dict[str, Kind] = {
    "num": _total(()),
    "pi": _total(()),
    "var": _total(()),  # an array, if it has a shape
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
    # (index, size, entry): only ever substituted for a variable
    "array": Kind((INDEX, NUMBER, ENTRY), ARRAY, binds=(2,)),
    # (condition, value): the value, but defined only where the condition holds
    "given": _partial((FORMULA, ALIKE), ALIKE),
    # (result, condition, source): sympy's result, which is right where the condition holds and the results
    # in the source are right. Its data says what was asked of sympy.
    "derived": _partial((ALIKE, FORMULA, FORMULA), ALIKE),
    # (meaning, *parts): the meaning, printed by the template in its data
    "shown": _total((ALIKE, ANYTHING), ALIKE, repeats=True),
    "label": Kind((), LABEL),
}

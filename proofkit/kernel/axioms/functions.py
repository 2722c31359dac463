"""The axioms that are one formula each: arithmetic, and the facts in the table of functions."""

from __future__ import annotations

from ...terms.kinds.functions import FUNCTIONS

# Formulas in x, y, z and a whole n.
FORMULAS = {
    "square": "x**2 >= 0 and (x == 0 or x**2 > 0)",
    "inverse": "x == 0 or x*(1/x) == 1",
    "inverse.sign": "implies(x > 0, 1/x > 0) and implies(x < 0, 1/x < 0)",
    "root": "implies(x >= 0 and n >= 1, x**(1/n) >= 0 and (x**(1/n))**n == x)",
}
for _name, _entry in FUNCTIONS.items():
    _rest = ", y" if _entry.arity == 2 else ""
    _at_x, _at_z = (f"({v}**y)" if _name == "pow" else f"{_name}({v}{_rest})" for v in "xz")
    FORMULAS |= {f"{_name}.{fact}": text for fact, text in _entry.facts.items()}
    for _trend, _where, _sign in (("rising", _entry.rising, "<"), ("falling", _entry.falling, ">")):
        if _where:
            _both = f"({_where}) and ({_where.replace('x', 'z')})"
            FORMULAS[f"{_name}.{_trend}"] = f"implies({_both} and x <= z, {_at_x} {_sign}= {_at_z})"
            FORMULAS[f"{_name}.{_trend}.strictly"] = f"implies({_both} and x < z, {_at_x} {_sign} {_at_z})"

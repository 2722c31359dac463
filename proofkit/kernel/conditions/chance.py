"""Where statements about random variables are defined."""

from __future__ import annotations

from collections.abc import Callable

from ...terms.term import ONE, TRUE, Term, conjunction, node


def _almost(term: Term, enough: bool, of: Callable[[Term], Term]) -> Term:
    outcome, law, body = term.args
    inside = of(body)
    return conjunction(
        [of(law), TRUE if inside is TRUE else node("eq", node("almost", outcome, law, inside), ONE)]
    )


CONDITIONS = {"almost": _almost}

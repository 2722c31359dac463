"""The words of the script language. They are real functions so that editors and linters know them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..errors import InputError


def _outside(name: str) -> InputError:
    return InputError(f"`{name}` has a meaning only inside a @lemma, @definition or @setting")


def assume(*hypotheses: Any) -> None:
    """State hypotheses, or adopt those of a setting. It comes before any step."""
    raise _outside("assume")


def suppose(*conditions: Any) -> Any:
    """`with suppose(p):` proves its steps where p holds. Afterwards they are known as implications."""
    raise _outside("suppose")


def unproved(claim: Any, reason: str) -> None:
    """A step that is knowingly not proved. It is spot-checked, and nothing that needs it is `proved`."""
    raise _outside("unproved")


def choose(candidates: Any) -> Any:
    """`r = choose(i for i in range(m) if p)` names a witness, once it is proved that there is one."""
    raise _outside("choose")


def argmax(values: Iterable[Any]) -> Any:
    """`r = argmax(a[i] for i in range(m))` names an index at which the maximum is attained."""
    raise _outside("argmax")


def implies(premise: Any, conclusion: Any) -> Any:
    """The conclusion holds where the premise does, and need be defined only there."""
    raise _outside("implies")


def dot(left: Any, right: Any) -> Any:
    """The inner product of two vectors."""
    raise _outside("dot")


def norm(vector: Any) -> Any:
    """The Euclidean norm of a vector."""
    raise _outside("norm")


def prod(factors: Iterable[Any]) -> Any:
    """The product, written like `sum`."""
    raise _outside("prod")


def relu(value: Any) -> Any:
    """max(value, 0)."""
    raise _outside("relu")

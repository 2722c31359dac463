"""The words of the script language. They are real functions so that editors and linters know them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ...errors import InputError


def outside(name: str) -> InputError:
    return InputError(f"`{name}` has a meaning only inside a @lemma, @definition or @setting")


def assume(*hypotheses: Any) -> None:
    """State hypotheses, or adopt those of a setting. It comes before any step."""
    raise outside("assume")


def suppose(*conditions: Any) -> Any:
    """`with suppose(p):` proves its steps where p holds. Afterwards they are known as implications."""
    raise outside("suppose")


def unproved(claim: Any, reason: str) -> None:
    """A step that is knowingly not proved. It is spot-checked, and nothing that needs it is `proved`."""
    raise outside("unproved")


def choose(candidates: Any) -> Any:
    """`r = choose(i for i in range(m) if p)` names a witness, once it is proved that there is one."""
    raise outside("choose")


def argmax(values: Iterable[Any]) -> Any:
    """`r = argmax(a[i] for i in range(m))` names an index of the maximum. See also `argmin`."""
    raise outside("argmax")


def argmin(values: Iterable[Any]) -> Any:
    """`r = argmin(a[i] for i in range(m))` names an index of the minimum. `u in argmin(...)` is a formula."""
    raise outside("argmin")


def implies(premise: Any, conclusion: Any) -> Any:
    """The conclusion holds where the premise does, and need be defined only there."""
    raise outside("implies")


def dot(left: Any, right: Any) -> Any:
    """The inner product of two vectors."""
    raise outside("dot")


def outer(left: Any, right: Any) -> Any:
    """The matrix whose entries are `left[i] * right[j]`."""
    raise outside("outer")


def norm(vector: Any, order: Any = 2) -> Any:
    """The Euclidean norm of a vector, or its norm of order 1 or `sp.oo`."""
    raise outside("norm")


def prod(factors: Iterable[Any]) -> Any:
    """The product, written like `sum`."""
    raise outside("prod")


def relu(value: Any) -> Any:
    """max(value, 0)."""
    raise outside("relu")


def iff(left: Any, right: Any) -> Any:
    """Each of the two formulas implies the other."""
    raise outside("iff")


def contradiction() -> None:
    """The step that what has been supposed cannot hold."""
    raise outside("contradiction")


def induction(claims: Iterable[Any]) -> None:
    """`induction(p(n) for n in range(a, b))` proves p(a), and p(n + 1) from p(n), and concludes them all."""
    raise outside("induction")


def consider(*values: Any) -> None:
    """Suggest values for quantifiers, or functions for integrals, to the rest of the block."""
    raise outside("consider")


def using(*facts: Any) -> None:
    """Name the facts, or uses of lemmas, from which the next step follows. Each is checked as a step."""
    raise outside("using")


reals: Iterable[Any] = iter(())
"""All real numbers, for `all`, `any`, `choose` and `for`."""

integers: Iterable[Any] = iter(())
"""All whole numbers, likewise."""


def arrays(*shape: Any, of: Iterable[Any] = reals) -> Any:
    """All vectors or matrices of this shape, whose entries are `reals` or `integers`."""
    raise outside("arrays")


def subsets(members: Any) -> Any:
    """All subsets of a range that starts at 0, or of an index set within one."""
    raise outside("subsets")


def sphere(dimension: Any) -> Any:
    """The uniform law on the unit sphere."""
    raise outside("sphere")


def bernoulli(p: Any) -> Any:
    """The law of a number that is 1 with probability p, and otherwise 0."""
    raise outside("bernoulli")


def uniform(low: Any, high: Any = None) -> Any:
    """The uniform law on an interval, or on `range(n)`."""
    raise outside("uniform")


def exponential(rate: Any) -> Any:
    """The exponential law, with mean 1/rate."""
    raise outside("exponential")


def gaussian(mean: Any, deviation: Any) -> Any:
    """The normal law. Its second parameter is the standard deviation, not the variance."""
    raise outside("gaussian")


def iid(count: Any, law: Any) -> Any:
    """The law of a vector or matrix whose entries or rows are independent, each with the given law."""
    raise outside("iid")


def ordered(count: Any, law: Any) -> Any:
    """The law of that many independent numbers, sorted upwards."""
    raise outside("ordered")


def Pr(event: Any, *, given: Any = None) -> Any:
    """The probability of a random formula, perhaps `given` a σ-algebra; or `Pr(p for x in law if q)`."""
    raise outside("Pr")


def E(term: Any, *, given: Any = None) -> Any:
    """The expectation of a random term, perhaps `given` a σ-algebra; or `E(t for x in law if q)`."""
    raise outside("E")


def big_o(value: Any, bound: Any) -> Any:
    """|value| ≤ C bound under the hypotheses, for a number C that the check finds and reports."""
    raise outside("big_o")


def for_large(claim: Callable[[Any], Any], *, beyond: Any = None) -> Any:
    """The claim holds at every whole number from a threshold on. The check finds one if none is given."""
    raise outside("for_large")


def for_small(claim: Callable[[Any], Any], *, below: Any = None) -> Any:
    """The claim holds at every positive number up to a threshold. The check finds one if none is given."""
    raise outside("for_small")


def tends_to(
    sequence: Callable[[Any], Any], limit: Any, *, beyond: Callable[[Any], Any] | None = None
) -> Any:
    """For every ε > 0 the sequence is within ε of the limit from the threshold `beyond(ε)` on."""
    raise outside("tends_to")

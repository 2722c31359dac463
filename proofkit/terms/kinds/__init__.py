"""Every kind of term, a row each."""

from __future__ import annotations

from flint import fmpq

from .calculus import CALCULUS
from .chance import CHANCE
from .core import CORE
from .functions import FUNCTIONS
from .laws import LAWS, OF_ARRAYS
from .maps import MAPS
from .matrices import MATRICES

KINDS = CORE | FUNCTIONS | CALCULUS | MAPS | MATRICES | CHANCE | LAWS | OF_ARRAYS
EXISTENCE_TESTS = frozenset(kind.exists for kind in KINDS.values() if kind.exists)


def exact_value(name: str, *args: fmpq) -> fmpq | None:
    exact = KINDS[name].exact
    return exact(*args) if exact else None

"""What there is to say of a counterexample."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

Values = dict[str, Any]  # a variable's name -> an exact number as text, or nested lists of them


@dataclass(frozen=True)
class Failure:
    """What goes wrong at a witness."""

    text: str  # the comparison that fails, or the term that has no value
    indices: Values = field(default_factory=dict)
    left: str | None = None
    right: str | None = None

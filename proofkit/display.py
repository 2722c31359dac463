"""How a term, a declaration or a result shows itself. It imports nothing until it is asked."""

from __future__ import annotations

from typing import Any


def as_latex(term: Any) -> str:
    from .notation.latex import latex

    return f"$\\displaystyle {latex(term)}$"


def as_text(shown: Any) -> str:
    """A report, or a goal's result."""
    from .report.summary import report_text
    from .report.terminal import goal_text

    return (report_text if hasattr(shown, "lemmas") else goal_text)(shown)


class Displayed:
    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        from .report.notebook import bundle

        return bundle(self)


class _Help:
    """A `__doc__` that is worked out when it is asked for, since reading a lemma takes time."""

    def __init__(self, of_class: str | None) -> None:
        self.of_class = of_class

    def __get__(self, declared: Any, owner: type) -> str | None:
        if declared is None:
            return self.of_class
        from .report.declared import help_text

        return help_text(declared)


class Documented(Displayed):
    """`help()` shows what it states."""

    def __init_subclass__(cls) -> None:
        cls.__doc__ = _Help(cls.__doc__)  # type: ignore[assignment]


class Plotted(Displayed):
    def plot(
        self, against: Any = None, *, step: int | None = None, between: tuple[float, float] | None = None
    ) -> Any:
        """A matplotlib figure of both sides of a step against a variable, and its slack at the spot checks.

        `against` is a symbol or its name, and `between` the range to draw. `step` is a number as displayed;
        without it, the first step that fails is drawn, or else the last comparison.
        """
        from .report.plot import plot

        return plot(self, against, step, between)

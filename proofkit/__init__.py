"""Referees the mathematics of theory papers: sympy derives, a small kernel checks."""

from importlib import import_module as _import
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import check, main, prove
    from .errors import InputError
    from .read.script.declarations import cited, definition, erratum, lemma, setting
    from .read.script.meanings import describe
    from .read.script.schemas import schema
    from .read.script.words import (
        E,
        Pr,
        argmax,
        argmin,
        arrays,
        assume,
        bernoulli,
        big_o,
        choose,
        consider,
        contradiction,
        dot,
        exponential,
        for_large,
        for_small,
        gaussian,
        iff,
        iid,
        implies,
        induction,
        integers,
        norm,
        ordered,
        outer,
        prod,
        reals,
        relu,
        sphere,
        subsets,
        suppose,
        tends_to,
        uniform,
        unproved,
    )

__all__ = [
    "E",
    "InputError",
    "Pr",
    "argmax",
    "argmin",
    "arrays",
    "assume",
    "bernoulli",
    "big_o",
    "check",
    "choose",
    "cited",
    "consider",
    "contradiction",
    "definition",
    "describe",
    "dot",
    "erratum",
    "exponential",
    "for_large",
    "for_small",
    "gaussian",
    "iff",
    "iid",
    "implies",
    "induction",
    "integers",
    "lemma",
    "main",
    "norm",
    "ordered",
    "outer",
    "prod",
    "prove",
    "reals",
    "relu",
    "schema",
    "setting",
    "sphere",
    "subsets",
    "suppose",
    "tends_to",
    "uniform",
    "unproved",
]


def __getattr__(name: str) -> object:
    """Names load on first use, since pytest imports this package in every project for the plugin."""
    scripts = (f".read.script.{module}" for module in ("words", "declarations", "meanings", "schemas"))
    for module in (".errors", *scripts, ".api") if name in __all__ else ():
        if hasattr(found := _import(module, __name__), name):
            return getattr(found, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)

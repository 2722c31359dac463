"""Referees the mathematics of theory papers: sympy derives, a small kernel checks."""

from importlib import import_module as _import
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import check, check_latex, main, prove
    from .errors import InputError
    from .read.script.declarations import cited, definition, erratum, lemma, setting
    from .read.script.meanings import describe
    from .read.script.schemas import schema
    from .read.script.subject_words import (  # noqa: F401
        Cov,
        Var,
        borel,
        continuous,
        convex,
        det,
        diag,
        diff,
        differentiable,
        distributed,
        eye,
        frobenius,
        generated,
        grad,
        hadamard,
        identically_distributed,
        independent,
        inf,
        integrable,
        integral,
        inv,
        lambda_max,
        lambda_min,
        limit,
        lipschitz,
        measurable,
        ones,
        opnorm,
        pd,
        poisson,
        psd,
        rademacher,
        same_law,
        smooth,
        strongly_convex,
        sup,
        trace,
        unit,
        zeros,
    )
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
        using,
    )
    from .read.sorted_symbols import declare

__all__ = [
    "Cov",
    "E",
    "InputError",
    "Pr",
    "Var",
    "argmax",
    "argmin",
    "arrays",
    "assume",
    "bernoulli",
    "big_o",
    "borel",
    "check",
    "check_latex",
    "choose",
    "cited",
    "consider",
    "continuous",
    "contradiction",
    "convex",
    "declare",
    "definition",
    "describe",
    "differentiable",
    "distributed",
    "dot",
    "erratum",
    "exponential",
    "for_large",
    "for_small",
    "frobenius",
    "gaussian",
    "generated",
    "grad",
    "hadamard",
    "identically_distributed",
    "iff",
    "iid",
    "implies",
    "independent",
    "induction",
    "integers",
    "integrable",
    "integral",
    "lambda_max",
    "lambda_min",
    "lemma",
    "lipschitz",
    "main",
    "measurable",
    "norm",
    "opnorm",
    "ordered",
    "outer",
    "poisson",
    "prod",
    "prove",
    "psd",
    "rademacher",
    "reals",
    "relu",
    "same_law",
    "schema",
    "setting",
    "smooth",
    "sphere",
    "strongly_convex",
    "subsets",
    "sup",
    "suppose",
    "tends_to",
    "uniform",
    "unproved",
    "using",
]
# `import *` leaves these out, since sympy, numpy or pandas have the same names.
_BY_NAME_ONLY = "det diag diff eye inf inv limit ones pd trace unit zeros".split()


def __getattr__(name: str) -> object:
    """Names load on first use, since pytest imports this package in every project for the plugin."""
    scripts = (
        f".read.script.{module}"
        for module in ("words", "subject_words", "declarations", "meanings", "schemas")
    )
    for module in (".errors", *scripts, ".read.sorted_symbols", ".api") if name in __dir__() else ():
        if hasattr(found := _import(module, __name__), name):
            return getattr(found, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted([*__all__, *_BY_NAME_ONLY])

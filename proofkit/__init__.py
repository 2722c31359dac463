"""Referees the mathematics of theory papers: sympy derives, a small kernel checks."""

from .api import check, main, prove
from .errors import InputError
from .script.declarations import cited, definition, erratum, lemma, setting
from .script.words import argmax, assume, choose, dot, implies, norm, prod, relu, suppose, unproved

__all__ = [
    "InputError",
    "argmax",
    "assume",
    "check",
    "choose",
    "cited",
    "definition",
    "dot",
    "erratum",
    "implies",
    "lemma",
    "main",
    "norm",
    "prod",
    "prove",
    "relu",
    "setting",
    "suppose",
    "unproved",
]

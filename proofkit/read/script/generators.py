"""Runs the generators of a setting or a lemma, and makes exact points of what they return."""

from __future__ import annotations

import numbers
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp
from flint import fmpq

from ...errors import InputError, from_user_code
from ...kernel.witness import status
from ...terms.evaluate import Point
from ...terms.term import TRUE, variables
from ..bridge import DECLARED, Bridge
from .declarations import Stated, in_notebook

INSTANCES = 6  # from each generator


def _exact(value: Any, bridge: Bridge) -> Any:
    if isinstance(value, list | tuple | np.ndarray | sp.MatrixBase):
        return [
            _exact(item, bridge) for item in (value if isinstance(value, list | tuple) else value.tolist())
        ]
    if isinstance(value, numbers.Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    term = bridge.term(value)
    if term.free:
        raise InputError(f"`{value}` is not a number")
    return term


def point_of(values: Any) -> Point:
    if not isinstance(values, dict) or not all(isinstance(symbol, DECLARED) for symbol in values):
        raise InputError("an instance is a dict from symbols to exact values")
    bridge = Bridge()
    point = {bridge.variable(symbol): _exact(value, bridge) for symbol, value in values.items()}
    for variable, value in point.items():
        if missing := [v for size in variable.data.shape for v in size.free if v not in point]:
            raise InputError(
                f"the instance gives `{variable.data.name}` but not its size `{missing[0].data.name}`"
            )
        if status((), TRUE, {v: point[v] for v in variables(variable)}) != "holds":
            raise InputError(
                f"the instance's `{variable.data.name}` does not fit its sort or shape: {str(value)[:60]}"
            )
    return point


def instances_of(owner: Stated) -> list[Point]:
    # In a notebook, a generator or a helper of it may have changed since the last check.
    is_live = any(in_notebook(getattr(generator, "__globals__", {})) for generator in owner.generators)
    return (_generated.__wrapped__ if is_live else _generated)(*owner.generators)


@lru_cache(maxsize=32)
def _generated(*generators: Any) -> list[Point]:
    points = []
    for generator in generators:
        for seed in range(INSTANCES):
            rng = np.random.default_rng(seed)
            unused = rng.bit_generator.state
            try:
                points.append(point_of(generator(rng)))
            except Exception as error:
                raise from_user_code(
                    error, generator.__code__.co_filename, generator.__code__.co_firstlineno
                ) from None
            if rng.bit_generator.state == unused:  # it draws nothing, so it has only this one
                break
    return [point for n, point in enumerate(points) if point not in points[:n]]

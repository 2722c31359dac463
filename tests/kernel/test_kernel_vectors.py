"""Vector expressions are read as numpy computes them, whatever their indices are called."""

import random

import numpy as np
import pytest
from flint import fmpq
from kernel_samples import value_at

from proofkit.terms.text import declare, parse

NAMES = declare({"u": "real[2]", "v": "real[2]", "w": "real[2][2]"})
ARRAYS = {"u": np.array([2, -3]), "v": np.array([5, 7]), "w": np.array([[1, 4], [-6, 9]])}
POINT = {
    NAMES[name]: np.vectorize(lambda n: fmpq(int(n)), [object])(a).tolist() for name, a in ARRAYS.items()
}


def write(rng, rank, depth, scope):
    """An expression with `rank` dimensions, in which A(...) marks what numpy must make an array of."""
    index, name = rng.choice([*scope, *scope, "0", "1"]), rng.choice("tti")
    if depth == 0:
        return rng.choice([[index, f"u[{index}]"], ["u", "v", f"w[{index}]"], ["w"]][rank])

    def part(rank, *bound):
        return write(rng, rank, depth - 1, (*scope, *bound))

    forms = [
        lambda: f"sum({part(rank, name)} for {name} in range({index} + 1))",
        lambda: f"sum({part(rank, name)} for {name} in range(2) if {name} <= {index})",
        lambda: f"({part(0)}*({part(rank)} - {part(rank)}))",
    ]
    if rank < 2:
        forms.append(lambda: f"({part(rank + 1)}@{part(1)})")
        forms.append(lambda: f"{part(rank + 1)}[{index}]")
    if rank > 0:
        forms.append(lambda: f"A([{part(rank - 1)}, {part(rank - 1)}])")
        forms.append(lambda: f"A([{part(rank - 1, name)} for {name} in range(2)])")
    return rng.choice(forms)()


@pytest.mark.parametrize("seed", range(4))
def test_vectors_agree_with_numpy(seed):
    rng = random.Random(seed)
    for _ in range(100):
        text = write(rng, 0, rng.randint(2, 4), ())
        expected = eval(text, {"A": np.array, **ARRAYS})
        assert value_at(parse(text.replace("A(", "(+"), NAMES), POINT) == int(expected), text

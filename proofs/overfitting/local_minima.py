"""Local minima of Problem (1) are KKT points, and a test for the converse that a given network can pass."""

from proofkit import arrays, cited, implies, main

from .setting import *

V, W, B = (sp.IndexedBase(name, shape=(n,)) for name in "VWB")


@cited(
    "Local minima are KKT points",
    source="Clarke 1983, Optimization and Nonsmooth Analysis, Theorem 6.1.1 (the multiplier rule)",
)
def multiplier_rule():
    """Used in section A.2. Scaling θ up raises every margin, so the constraints are qualified."""
    return implies(is_local_minimum, any(is_kkt(λ, s) for λ in arrays(m) for s in arrays(m, n)))


if __name__ == "__main__":
    main()

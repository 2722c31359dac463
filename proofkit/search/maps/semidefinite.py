"""Finds, in floats, small weights for which a matrix less a combination of others is semidefinite."""

from __future__ import annotations

import numpy as np

from .ratios import Floats

MAX_STEPS = 40
THRIFT = 1e-4  # what a unit of weight costs, beside a unit of error
TOLERANCE = 2e-7


def _reach(root: Floats, change: Floats, values: Floats, changes: Floats) -> float:
    """Most of the way to the edge of the cone. The root is that of the matrix's inverse."""
    worst = min(float(np.linalg.eigvalsh(root @ change @ root.T)[0]), float((changes / values).min()))
    return 1.0 if worst > -0.95 else -0.95 / worst


def weights(matrices: Floats, vectors: Floats, costs: Floats) -> Floats | None:
    """w ≥ 0 with M₀ − Σ wₖMₖ ⪰ 0 and v₀ = Σ wₖvₖ, by an interior-point method.

    Both may be off by an error, which is minimised: the inequalities of interest are mostly tight, so that
    without it the problem would have no interior.
    """
    count, size = len(costs), matrices.shape[1]
    stack = np.concatenate([matrices[1:], -np.eye(size)[None]])
    flat, gain = stack.reshape(count + 1, -1), -np.append(THRIFT * costs, 1)
    ones = np.ones((vectors.shape[1], 1))
    rows = np.vstack(
        [np.hstack([vectors[1:].T, -ones]), np.hstack([-vectors[1:].T, -ones]), -np.eye(count + 1)]
    )
    limits = np.concatenate([vectors[0], -vectors[0], np.zeros(count + 1)])
    y = np.append(np.full(count, 0.3), 2 * size + 0.3 * count * size)
    z, slack = matrices[0] - (y @ flat).reshape(size, size), limits - rows @ y
    big_x, x, order = np.linalg.inv(z), 1 / slack, size + len(slack)
    try:
        for _ in range(MAX_STEPS):
            gap = float(np.vdot(big_x, z) + x @ slack)
            unmet = np.abs(gain - flat @ big_x.ravel() - x @ rows).max()
            if gap < 1e-9 or (unmet < 1e-9 and y[-1] > max(10 * gap, TOLERANCE)):
                break
            z_root, x_root = np.linalg.inv(np.linalg.cholesky(np.stack([z, big_x])))
            inverse = z_root.T @ z_root
            schur = flat @ (big_x @ stack @ inverse).reshape(count + 1, -1).T + (rows.T * (x / slack)) @ rows
            aim, aims = np.zeros_like(z), np.zeros_like(x)
            for is_correction in (False, True):
                dy = np.linalg.solve(schur, gain - flat @ aim.ravel() - aims @ rows)
                dz, d_slack = -(dy @ flat).reshape(size, size), -rows @ dy
                d_big_x, dx = aim - big_x - big_x @ dz @ inverse, aims - x - x * d_slack / slack
                d_big_x = (d_big_x + d_big_x.T) / 2
                ahead, along = _reach(x_root, d_big_x, x, dx), _reach(z_root, dz, slack, d_slack)
                if not is_correction:
                    centre = max(0.02, (1 - min(ahead, along)) ** 2) * gap / order
                    aim, aims = centre * inverse - d_big_x @ dz @ inverse, (centre - dx * d_slack) / slack
            big_x, x = big_x + ahead * d_big_x, x + ahead * dx
            y, z, slack = y + along * dy, z + along * dz, slack + along * d_slack
    except np.linalg.LinAlgError:  # on the edge of the cone, as far as floats can tell
        pass
    return y[:-1] if y[-1] < 10 * TOLERANCE else None

"""When an edit that mends a link is evidence of a slip. A false alarm costs more trust than a miss."""

from __future__ import annotations

from ..notation.names import names_for
from ..notation.printer import naming, show
from ..terms.term import Term, variables
from .edits import Edit
from .fitting import Fit, core
from .world import World


def is_convincing(edit: Edit, claim: Term, mended: Term, found: Fit, mends_neighbour: bool) -> bool:
    """`found` has worlds in which the mended link holds, and some in which the claim fails."""
    if mends_neighbour:
        return True
    if not edit.is_telling:
        return False
    if core(claim).op == "eq" or core(mended).op == "eq":
        return True
    # An inequality that holds for small numbers, or for large ones, may rest on the prose saying which.
    positive = [world for world in found.worlds if world.style != "signed"]
    return len(found.failures(claim)) == len(positive)


def witness(world: World, claim: Term) -> dict[str, str]:
    """The plain numbers of a point at which it fails, and its two sides there."""
    with naming(names_for(claim)):
        values = {show(v): world.value(v) for v in variables(claim) if not v.data.shape}
    return {name: f"{value:.4g}" for name, value in values.items()}

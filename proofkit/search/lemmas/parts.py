"""The sign of a sum of two or three numbers, from that of its norm."""

from __future__ import annotations

from .argument import Argument, lemma, plainly

of_two = lemma("x >= 0 and x**2 >= y**2", "x + y >= 0")(plainly)


@lemma("x >= 0 and x**3 + y**3 + u**3 >= 3*x*y*u", "x + y + u >= 0")
def of_three(here: Argument) -> None:
    here.have(of_three.conclusion, here.have(of_three.premise))

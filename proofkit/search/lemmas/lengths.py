"""From a bound between squares to one between lengths."""

from __future__ import annotations

from .argument import lemma, plainly

_IS_FACTOR = "x >= 0 and (q >= 0 or x <= 0)"

stretched = lemma(f"{_IS_FACTOR} and p**2 <= q**2*x", "p <= q*sqrt(x)")(plainly)
stretched_root = lemma(f"{_IS_FACTOR} and 0 <= y <= q**2*x", "sqrt(y) <= q*sqrt(x)")(plainly)
stretched_number = lemma("p**2 <= q**2*y**2 and (q >= 0 or y**2 <= 0)", "p <= q*abs(y)")(plainly)
between_roots = lemma("x >= 0 and y >= 0 and p**2 <= x*y", "p <= sqrt(x)*sqrt(y)")(plainly)
below_mean = lemma("x >= 0 and u >= 0 and p**2 <= q**2*u**2*x", "2*p <= u*(q**2 + x)")(plainly)

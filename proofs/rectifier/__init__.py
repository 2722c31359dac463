"""Pan and Srikumar, *Expressiveness of Rectifier Networks*.

ICML 2016, arXiv 1511.05678. Only the supplement was read; statements of the main text are
inferred from their proofs. Indices start at 0, and sgn(0) = +1.
"""

NUMBERED = [
    ("Eq. (3)", "a definition: the rectifier network"),
    "Theorem 1",
    "Theorem 2",
    "Lemma 2",
    ("Eq. (7)", "a definition: the multiclass threshold network"),
    ("Eq. (9)", "a definition: the rectifier network that replaces it"),
    "Theorem 3",
]

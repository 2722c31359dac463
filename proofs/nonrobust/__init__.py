"""Vardi, Yehudai and Shamir, *Gradient Methods Provably Converge to Non-Robust Networks*.

NeurIPS 2022, arXiv 2202.04347. Only the appendix was read; statements of the main text are
inferred from their proofs. Indices start at 0.
"""

NUMBERED = [
    ("Eq. (5)", "a definition: the problem for which KKT points are defined"),
    "Lemma 3.1",
    "Eq. (6)",
    "Eq. (7)",
    "Eq. (8)",
    "Theorem 4.1",
    "Eq. (9)",
    "Eq. (10)",
    "Lemma D.1",
    "Eq. (11)",
    "Eq. (12)",
    "Eq. (13)",
    "Eq. (14)",
    "Lemma D.2",
    ("Eq. (15)", "one of two cases; the lemma “Eq. (15), or Eq. (16)” shows that one holds"),
    ("Eq. (16)", "one of two cases; the lemma “Eq. (15), or Eq. (16)” shows that one holds"),
    "Lemma D.3",
    "Lemma D.4",
    "Lemma D.5",
    "Lemma D.6",
    "Lemma D.7",
    "Lemma D.8",
    "Lemma D.9",
    "Corollary 4.1",
]

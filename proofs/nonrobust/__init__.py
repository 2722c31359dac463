"""Vardi, Yehudai and Shamir, *Gradient Methods Provably Converge to Non-Robust Networks*.

NeurIPS 2022, arXiv 2202.04347. Only the appendix was read; statements of the main text are
reconstructed from their proofs. Indices start at 0.
"""

"""Pan and Srikumar, *Expressiveness of Rectifier Networks*.

ICML 2016, arXiv 1511.05678. Only the supplement was read; statements of the main text are
reconstructed from their proofs. Indices start at 0, and sgn(0) = +1.
"""

"""Kornowski, Yehudai and Shamir, *From Tempered to Benign Overfitting in ReLU Neural Networks*.

NeurIPS 2023, arXiv 2305.15141. Only the appendix was read, and a later arXiv revision was not
compared. Indices start at 0.
"""

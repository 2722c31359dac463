"""Untrusted numerics: points that meet hypotheses, spot checks, and counterexample search."""

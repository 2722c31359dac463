"""Proof scripts: the decorators, and reading a lemma into its hypotheses and steps."""

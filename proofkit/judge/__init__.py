"""Joins steps into a lemma's result."""

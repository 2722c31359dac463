"""Arbitrary functions and vectors."""

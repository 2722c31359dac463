"""Prints terms."""

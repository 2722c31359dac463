"""Explains a failure."""

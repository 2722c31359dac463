"""Strategies for connectives, quantifiers and cases."""

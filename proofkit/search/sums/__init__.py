"""Strategies for finite sums, products and recurrences."""

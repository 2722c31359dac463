"""Strategies for inequalities between real functions."""

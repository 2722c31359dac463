"""Strategies for signs, equations and inequalities between scalars."""

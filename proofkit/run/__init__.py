"""Finds, orders and rechecks scripts."""

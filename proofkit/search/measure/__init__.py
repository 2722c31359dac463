"""Strategies for integrals, probabilities and expectations."""

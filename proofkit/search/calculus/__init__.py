"""Series, improper integrals, limits and derivatives."""

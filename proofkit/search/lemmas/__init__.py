"""Standard results, each proved once from the axioms and then used at any values."""

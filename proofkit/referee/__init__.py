"""Judges the links of a document that has no declarations, from the formulas around them."""

"""The axiom schemas for arbitrary functions."""

SCHEMAS = ()

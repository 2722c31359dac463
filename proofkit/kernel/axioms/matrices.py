"""The axiom schemas for matrices."""

SCHEMAS = ()

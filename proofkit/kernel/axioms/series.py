"""The axiom schemas for series."""

SCHEMAS = ()

"""The axiom schemas for random variables."""

SCHEMAS = ()

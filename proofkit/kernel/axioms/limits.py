"""The axiom schemas for limits and derivatives."""

SCHEMAS = ()

"""The axiom schemas for random variables."""

from . import averages, growth, named_laws, sigma_algebras

SCHEMAS = (*averages.SCHEMAS, *growth.SCHEMAS, *sigma_algebras.SCHEMAS, *named_laws.SCHEMAS)

"""Gathers the evidence on one claim, in a worker."""

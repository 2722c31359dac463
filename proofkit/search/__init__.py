"""Untrusted strategies that propose certificates. A bug here costs a proof, never soundness."""

"""The trusted core. Only it makes a `Theorem` or a `Counterexample`; docs/kernel.md explains it."""

"""Alters lemmas in memory, and checks what is left of them."""

"""Points that give functions, sequences and random variables a value.

A plan fixes the sizes, a family for each function and the form of a finite space. Under it a statement is a
formula about single numbers, and a solution of that is put together again into a point for the kernel.
"""

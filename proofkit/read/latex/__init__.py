"""Reads the mathematics of a LaTeX or Markdown document."""

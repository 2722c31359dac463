"""Turns a source into an outline or a goal, exactly as it is written."""

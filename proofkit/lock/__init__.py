"""Stored certificates. Nothing here is believed: the kernel replays what is read."""

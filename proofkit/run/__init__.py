"""Running checks: finding scripts, ordering lemmas, and the killable workers that settle each step."""

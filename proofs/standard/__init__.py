"""Standard results for any paper. Each is proved here, or cited with its source."""

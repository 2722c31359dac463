"""From the tokens of one formula to its text and sorts in the language of goals."""

"""Three papers on ReLU networks, checked line by line."""

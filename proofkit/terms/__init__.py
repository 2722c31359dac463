"""Terms, exactly as written: building, reading and evaluating them."""

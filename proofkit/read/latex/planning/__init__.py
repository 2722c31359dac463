"""From the declarations and displays of a proof to its plan, and from plans to a script."""

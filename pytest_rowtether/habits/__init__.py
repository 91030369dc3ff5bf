"""What the rows of a table usually do, though no rule says so. Hints and `rowtether init` both learn it here."""

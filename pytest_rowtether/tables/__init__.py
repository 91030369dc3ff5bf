"""Tables as Arrow columns. Every reader gives columns of cell text; all reading of values starts from those."""

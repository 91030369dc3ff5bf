"""What the engine writes: its values, its text syntax, its object paths and its packages. No I/O, no Arrow."""

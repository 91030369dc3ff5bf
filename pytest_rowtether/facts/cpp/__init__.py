"""What one file of code says. `reader.read_code` is the way in, and `nodes` describes what it gives."""

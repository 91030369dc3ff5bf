"""What one file says, as plain data that depends on its bytes alone."""

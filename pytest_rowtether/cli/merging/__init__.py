"""The two ways in which `merge` works."""

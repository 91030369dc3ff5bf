"""The checks that need no rule."""

"""Two reviews side by side, and the release gate."""

"""Answers questions about tables and finished reviews, as plain data."""

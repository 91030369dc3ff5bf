"""Profiles: which tables to review, and by which rules."""

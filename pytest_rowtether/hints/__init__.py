"""Hints: the few cells of a change that look like slips. They may be meant, so they fail nothing."""

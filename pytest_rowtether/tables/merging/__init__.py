"""Merges two versions of a table that have a common ancestor."""

"""Evaluates a profile's rules on the columns of one snapshot, in three-valued logic."""

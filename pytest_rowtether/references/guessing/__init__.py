"""Guesses at references: the names that a field holds, the tables that have them, and how sure a match is."""

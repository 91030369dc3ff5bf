"""Reads columns of cell text as numbers, names, lists and structs, a whole column at a time."""

"""Keeps plain data between runs, under a key that holds all that the data was worked out from.

The cache is only ever a short cut. Whatever goes wrong with it, its callers just find that it knows nothing.
"""

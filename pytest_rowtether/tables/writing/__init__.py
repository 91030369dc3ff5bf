"""Writes tables in the forms that the engine imports."""

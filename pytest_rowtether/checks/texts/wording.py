"""Whether texts find their string tables, and have keys of their own."""

UNREGISTERED = "unknown-string-table"
"""The kind of finding for a string table that may be a plugin's."""

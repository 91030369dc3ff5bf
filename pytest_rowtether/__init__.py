"""Check Unreal Engine DataTables with no editor."""

__version__ = "0.1.0"

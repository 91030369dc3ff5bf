"""Tools for scripts and AI assistants. Each is declared once, in `tools`, and served as JSON lines and over MCP."""

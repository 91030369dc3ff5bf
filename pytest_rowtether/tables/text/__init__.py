"""CSV and JSON sources, read as their authors meant them, with what the engine would do differently."""

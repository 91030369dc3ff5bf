"""Where files come from: a folder or a Git revision, confined to the repository."""

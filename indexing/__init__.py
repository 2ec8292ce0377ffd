"""Text in, searchable index out."""

"""The commands that make the tables and the picture in the docs."""

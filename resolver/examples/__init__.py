"""Corpus sentences as examples: the paper's search and alignment, and mined frames."""

"""Whole documents: the linkers that score links between mentions, and the decoder that builds entities."""

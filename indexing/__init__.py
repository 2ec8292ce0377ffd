"""Text in, searchable index out."""

from indexing.index import Hit, Index
from indexing.store import Sentence

__all__ = ["Hit", "Index", "Sentence"]

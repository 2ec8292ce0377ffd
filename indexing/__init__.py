"""Text in, searchable index out."""

from indexing.index import Index
from indexing.search import Hit
from indexing.store import Sentence

__all__ = ["Hit", "Index", "Sentence"]

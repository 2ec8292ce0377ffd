"""Recognise near copies: benchmarks are on the web, and an item must not be its own precedent."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from indexing.words import split_words

SHARE = 0.8


def is_near_copy(sentence: str, originals: Sequence[str]) -> bool:
    """Whether a sentence has most of an original's words in order, or is mostly a long stretch of one."""
    words = split_words(sentence) if originals else []
    for original in map(split_words, originals):
        blocks = SequenceMatcher(None, original, words, autojunk=False).get_matching_blocks()
        shared = sum(block.size for block in blocks)
        if shared >= SHARE * len(original) or shared >= max(SHARE * len(words), 8):
            return True
    return False

"""RoBERTa's tokens, with their offsets."""

import re
from pathlib import Path

from tokenizers import Tokenizer

from indexing.errors import InputError

START, END, MASK = 0, 2, 50264
WINDOW = 384
_PIECE = re.compile(r".{1,10000}[^ ]{0,10000}")  # the tokenizer needs much memory for a long string


class Tokeniser:
    """Special tokens written in a text stay ordinary text."""

    def __init__(self, tokenizer_file: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        except Exception as error:  # the library raises nothing narrower
            raise InputError(f"{tokenizer_file} is not a tokenizer: {error}") from error
        self._tokenizer.encode_special_tokens = True

    def encode(self, text: str) -> tuple[list[int], list[int]]:
        """The tokens of a text, and the offset at which each ends. Put a space before the first word."""
        tokens: list[int] = []
        ends: list[int] = []
        for piece in _PIECE.finditer(text):
            encoding = self._tokenizer.encode(piece[0], add_special_tokens=False)
            tokens += encoding.ids
            ends += [piece.start() + end for _, end in encoding.offsets]
        return tokens, ends

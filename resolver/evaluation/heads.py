"""The head word of a run of a document's tokens."""

from collections import Counter
from collections.abc import Callable
from weakref import WeakKeyDictionary

from resolver.evaluation.documents import Document, Tokens

_PARSED: WeakKeyDictionary[Document, Callable[[range], int]] = WeakKeyDictionary()


def head_of(document: Document, mention: Tokens) -> int:
    """By the file's own syntax, or else by spaCy's parse of its tokens, which is made once."""
    tokens = range(*mention)
    if len(tokens) == 1:
        return tokens[0]
    if heads := document.heads:
        tops = [token for token in tokens if heads[token] == token or heads[token] not in tokens]
        words = [token for token in tops if any(map(str.isalnum, document.words[token]))]
        dependents = Counter(heads[token] for token in tokens)
        return max(words or tokens, key=lambda top: (dependents[top], top))
    if document not in _PARSED:
        from resolver.syntax.parser import parse_tokens

        _PARSED[document] = parse_tokens(document.words, document.spaces, document.sentence_starts).head_of
    return _PARSED[document](tokens)

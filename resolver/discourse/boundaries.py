"""Where a mention may begin and end, and which verb a pronoun may stand for, with the parse's cues."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from resolver.syntax.mentions import Mention, conjuncts, describe, extent
from resolver.syntax.parse import Parse

REACH = {"first": 12, "last": 40}
_DISTANCES = np.searchsorted([1, 2, 3, 5, 8, 14], np.arange(max(REACH.values())), side="right")
CUES = 7 * 3 * 2 * 2 * 3
HEAD_CUES, NOUN_CUE = 4, 1
VERB, MOST_VERBS = "verb", 12
FOR_CLAUSES = frozenset({"it", "this", "that"})


class Edges(NamedTuple):
    """For each mention, the words at which one of its sides may lie, their cues, and which of them exist."""

    words: np.ndarray
    cues: np.ndarray
    possible: np.ndarray


def anchor_of(parse: Parse, mention: Mention, words: range) -> int:
    """The place among `words` of the one that stands for a mention: its head, or a coordination's "and"."""
    anchor = mention.head
    if mention.form == "coordination":
        last = max(member for member in conjuncts(parse, mention.head) if member < mention.end)
        anchor = next((token for token in range(last, mention.head, -1) if parse.tags[token] == "CC"), last)
    return min(anchor, words[-1]) - words.start


def mention_at(parse: Parse, head: int) -> Mention:
    """The mention of a head that the parse's rules missed."""
    return describe(parse, *extent(parse, head), head)


def head_cues(parse: Parse, words: range, mentions: Iterable[Mention]) -> np.ndarray:
    """For each word: 0 if the parse has a mention for it, and else 1 for a noun, 2 a verb and 3 the rest."""
    taken = {word for m in mentions for word in (range(m.first, m.end) if m.is_pronoun else [m.head])}
    return np.array([0 if word in taken else "NV".find(parse.tags[word][:1]) % 3 + 1 for word in words])


def edges_of(parse: Parse, mentions: Sequence[Mention], side: str, words: range) -> Edges:
    """The places within each mention's sentence and within `words`, counted from the start of `words`."""
    steps, last = np.arange(REACH[side]), side == "last"
    edge = parse.right_edge if last else parse.left_edge
    table = np.array(
        [
            (
                m.head,
                m.end - 1 if last else m.first,
                edge(m.head),
                parse.sentence(m.head)[-last],
                2 if m.form == "coordination" else m.form == "name",
            )
            for m in mentions
        ],
        dtype=int,
    ).reshape(-1, 5, 1)
    head, parsed, subtree, limit, form = table.transpose(1, 0, 2)
    places = head + steps if last else head - steps
    possible = (
        (places <= limit if last else places >= limit) & (words.start <= places) & (places < words.stop)
    )
    places = np.where(possible, places, head)
    marks = np.array([not parse.words[word][0].isalnum() for word in words])[places - words.start]
    cues = ((_DISTANCES[steps] * 3 + np.sign(places - parsed) + 1) * 2 + (places == subtree)) * 2 + marks
    return Edges(places - words.start, cues * 3 + form, possible)


def verbs_of(parse: Parse, pronouns: Sequence[Mention], words: range) -> Edges:
    """Each pronoun's own place, which stands for no verb, and those of the last few verbs before it."""
    verbs = [word for word in words if parse.tags[word][:1] == "V" and not parse.deps[word].startswith("aux")]
    places, cues, possible = np.zeros((3, len(pronouns), MOST_VERBS + 1), dtype=int)
    for row, pronoun in enumerate(pronouns):
        above, sentence = parse.ancestors(pronoun.head), parse.sentence_of[pronoun.head]
        before = verbs[: bisect_left(verbs, pronoun.head)][::-1][:MOST_VERBS]
        places[row] = pronoun.head
        places[row, 1 : len(before) + 1], possible[row, : len(before) + 1] = before, 1
        for rank, verb in enumerate(before, 1):
            clause = {"ROOT": 0, "conj": 1, "ccomp": 2}.get(parse.deps[verb], 3)
            distance = min(sentence - parse.sentence_of[verb], 2)
            cues[row, rank] = ((_DISTANCES[rank] * 4 + clause) * 3 + distance) * 2 + (verb in above)
    return Edges(places - words.start, cues, possible.astype(bool))

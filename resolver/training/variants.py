"""The same labelled text in the other shapes in which people bring text."""

import random
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from resolver.syntax.words import PRONOUNS, THIRD_PERSON
from resolver.training.labels import Labelled, Offsets

_SHORTEST, _LONGEST = 40, 420
_UNANCHORED_SHARE = 0.08


def _family(labelled: Labelled, span: Offsets) -> str:
    form = PRONOUNS.get(labelled.text[slice(*span)].lower())
    return form.family if form else ""


def _moved(labelled: Labelled, text: str, move: Callable[[Offsets], Offsets | None]) -> Labelled:
    """The labels in another text. A span that `move` has no place for is dropped."""

    def kept(spans: Sequence[Offsets]) -> tuple[Offsets, ...]:
        return tuple(filter(None, map(move, spans)))

    return replace(
        labelled,
        text=text,
        clusters=tuple(map(kept, labelled.clusters)),
        speakers=(),
        kinds={new: kind for span, kind in labelled.kinds.items() if (new := move(span))},
        members={new: kept(parts) for span, parts in labelled.members.items() if (new := move(span))},
        unsure=kept(labelled.unsure),
    )


def as_transcript(labelled: Labelled) -> Labelled:
    """Each turn on a line of its own after "Name:", with that name in the chain of the speaker's "I"."""
    turns = [
        turn for n, turn in enumerate(labelled.speakers) if not n or labelled.speakers[n - 1][2] != turn[2]
    ]
    starts = [start for start, _, _ in turns]
    names = [re.sub(r"(?<=[a-z])(?=[A-Z\d])|_", " ", name) for _, _, name in turns]
    shifts = list(accumulate((len(name) + 3 for name in names), initial=0))
    pieces = [labelled.text[start:end] for start, end in zip([0, *starts], [*starts, None], strict=True)]
    text = pieces[0] + "".join(f"\n{name}: {piece}" for name, piece in zip(names, pieces[1:], strict=True))
    moved = _moved(
        labelled, text, lambda span: (span[0] + (by := shifts[bisect_right(starts, span[0])]), span[1] + by)
    )
    own_chain = {
        names[bisect_right(starts, span[0]) - 1]: number
        for number, cluster in sorted(enumerate(labelled.clusters), key=lambda pair: len(pair[1]))
        for span in cluster
        if _family(labelled, span) == "i" and span[0] >= starts[0]
    }
    clusters, unsure = [list(cluster) for cluster in moved.clusters], list(moved.unsure)
    for start, shift, name in zip(starts, shifts, names, strict=False):
        label = (start + shift + 1, start + shift + 1 + len(name))
        (clusters[own_chain[name]] if name in own_chain else unsure).append(label)
    return replace(
        moved, clusters=tuple(tuple(sorted(cluster)) for cluster in clusters), unsure=tuple(unsure)
    )


def excerpts(
    labelled: Labelled, sentences: Sequence[Offsets], generator: random.Random
) -> Iterator[Labelled]:
    """Runs of one to three sentences with a third-person pronoun, most of which stand by themselves."""
    first = 0
    while first < len(sentences):
        stop = min(first + generator.choice((1, 2, 2, 3)), len(sentences))
        start, end = sentences[first][0], sentences[stop - 1][1]
        first = stop

        def move(span: Offsets, start: int = start, end: int = end) -> Offsets | None:
            return (span[0] - start, span[1] - start) if start <= span[0] and span[1] <= end else None

        if _SHORTEST <= end - start <= _LONGEST:
            short = _moved(labelled, labelled.text[start:end], move)
            families = [[_family(short, span) for span in cluster] for cluster in short.clusters]
            anchored = ["" in found for found in families if THIRD_PERSON.intersection(found)]
            if anchored and (all(anchored) or generator.random() < _UNANCHORED_SHARE):
                yield short

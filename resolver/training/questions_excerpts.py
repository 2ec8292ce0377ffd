"""Make questions from labelled documents, like those that the reader is asked about doubtful pronouns."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from resolver.evaluation.documents import Document
from resolver.evaluation.items import Item
from resolver.results import Question, Span
from resolver.syntax.words import DEMONSTRATIVES, PRONOUNS, THIRD_PERSON

_REACH = 40
_WORDS_BEFORE, _WORDS_AFTER = 10, 16
_LONGEST_PHRASE = 6
_RIVALS = 2


def questions_in(document: Document) -> Iterator[Item]:
    """A question for each third-person pronoun that has a noun phrase of its own and a rival shortly before.

    A rival is another entity that the same pronoun could stand for.
    """
    words = [word.lower() for word in document.words]
    mentions = sorted((span, entity) for entity, cluster in enumerate(document.clusters) for span in cluster)
    forms = {span: PRONOUNS.get(words[span[0]]) if span[1] - span[0] == 1 else None for span, _ in mentions}
    families = [{form.family for span in cluster if (form := forms[span])} for cluster in document.clusters]
    phrases = [
        (span, entity)
        for span, entity in mentions
        if not forms[span]
        and span[1] - span[0] <= _LONGEST_PHRASE
        and words[span[1] - 1] not in DEMONSTRATIVES
    ]
    starts = [span[0] for span, _ in phrases]
    for pronoun, entity in mentions:
        form = forms[pronoun]
        if not form or form.family not in THIRD_PERSON or form.case == "reflexive":
            continue
        nearest: dict[int, tuple[int, int]] = {}
        near = phrases[bisect_left(starts, pronoun[0] - _REACH) : bisect_left(starts, pronoun[0])]
        for span, other in reversed(near):
            possible = families[other] or {"they" if words[span[1] - 1].endswith("s") else "it"}
            if form.family in possible and span[1] <= pronoun[0]:
                nearest.setdefault(other, span)
        if right := nearest.pop(entity, None):
            rivals = [span for span in nearest.values() if span[1] <= right[0] or span[0] >= right[1]]
            if rivals:
                yield _item(document, pronoun, sorted([right, *rivals[:_RIVALS]]), right)


def _item(
    document: Document, pronoun: tuple[int, int], candidates: list[tuple[int, int]], right: tuple[int, int]
) -> Item:
    edges = [*document.sentence_starts, len(document.words)]
    first = max(edges[bisect_right(edges, candidates[0][0]) - 1], candidates[0][0] - _WORDS_BEFORE)
    end = min(edges[bisect_right(edges, pronoun[0])], pronoun[1] + _WORDS_AFTER)
    low, high = document.offsets.characters((first, end))
    text = document.text[low:high]
    place, *places = ([n - low for n in document.offsets.characters(span)] for span in (pronoun, *candidates))
    question = Question(text, place[0], place[1], tuple(Span.of(text, *each) for each in places))
    name = f"{document.title}, word {pronoun[0]}"
    return Item(name, question, candidates.index(right), name)

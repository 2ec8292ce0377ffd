"""Judge a resolution against a gold document: its chains, and each third-person pronoun."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from resolver.evaluation.documents import (
    Clusters,
    Document,
    Tokens,
    WordOffsets,
    best_match,
    without_singletons,
)
from resolver.evaluation.heads import head_of
from resolver.results import Pronoun, Resolution

# The metric keeps its own lists, so that a change to the resolver cannot move what is measured.
FAMILIES = {
    "he/she": re.compile(r"he|him|his|she|hers?|(him|her)sel(f|ves)"),
    "it": re.compile(r"its?|itsel(f|ves)"),
    "they": re.compile(r"they|them|theirs?|['’]em|themsel(f|ves)"),
}
_OTHER_PRONOUN = re.compile(
    r"i|me|my|mine|we|us|ours?|you|yours?|thou|thee|thy|thine|ye|(my|our|your|thy)sel(f|ves)"
    r"|this|that|these|those"
)


class Check(NamedTuple):
    """Whether a mention names a pronoun's entity: by its head, and also by the best-fitting gold one."""

    right: bool = False
    strict: bool = False


@dataclass(frozen=True)
class Judgement:
    """A pronoun that is `scored` (it has a gold antecedent), was replaced, or was given an antecedent.

    `expected` and `predicted` are the nearest earlier non-pronoun mentions in its gold and predicted chains,
    and `chain` checks `predicted`. `shown` checks the answer's `antecedents`. It is None if they are no
    entity, or if they are of a kind that the key does not annotate.
    """

    token: int
    family: str | None
    expected: Tokens | None
    predicted: Tokens | None
    chain: Check
    answer: Pronoun | None
    shown: Check | None
    replaced: bool

    @property
    def scored(self) -> bool:
        """Whether the pronoun counts towards accuracy."""
        return self.expected is not None


@dataclass(frozen=True)
class DocumentScore:
    """What one document adds to the totals. `expletives` is (matched, gold, predicted), if the key has them.

    `annotated` is the response without the chains that touch no key mention's head. It is None unless the
    key marks singletons, as only then does a missing mention show that its kind is not annotated.
    """

    document: Document
    key: Clusters
    response: Clusters
    annotated: Clusters | None
    singletons: bool
    judgements: tuple[Judgement, ...]
    expletives: tuple[int, int, int] | None


def _family(word: str) -> str | None:
    return next((name for name, forms in FAMILIES.items() if forms.fullmatch(word.lower())), None)


def is_pronoun(word: str) -> bool:
    """Whether a word is a personal pronoun or a demonstrative."""
    return bool(_family(word) or _OTHER_PRONOUN.fullmatch(word.lower()))


def _antecedents(document: Document, clusters: Clusters) -> dict[int, Tokens]:
    """For each third-person pronoun, the nearest earlier mention in its chain that is not a pronoun."""
    found = {}
    for cluster in clusters:
        nouns: list[Tokens] = []
        for start, end in cluster:
            word = document.words[start].lower() if end - start == 1 else ""
            if _family(word):
                if nouns:
                    found[start] = nouns[-1]
            elif not is_pronoun(word):
                nouns.append((start, end))
    return found


class _Key:
    """Says whether a predicted mention names a pronoun's entity."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.entity = {m: number for number, cluster in enumerate(document.clusters) for m in cluster}
        self.covering: dict[int, list[Tokens]] = {}
        for mention in self.entity:
            for token in range(*mention):
                self.covering.setdefault(token, []).append(mention)

    def check(self, pronoun: int, mentions: list[Tokens]) -> Check:
        """A split antecedent has several mentions: its head is the first one's, and its span covers all."""
        entity = self.entity.get((pronoun, pronoun + 1))
        if entity is None or not mentions:
            return Check()
        around = self.covering.get(head_of(self.document, mentions[0]), [])
        best = best_match((min(mentions)[0], max(end for _, end in mentions)), around)
        return Check(
            any(self.entity[m] == entity for m in around), best is not None and self.entity[best] == entity
        )

    def is_silent_on(self, pronoun: int, mention: Tokens) -> bool:
        """Whether a key that marks even singletons has neither of the two, as LitBank has no things."""
        return (
            self.document.marks_singletons
            and (pronoun, pronoun + 1) not in self.entity
            and head_of(self.document, mention) not in self.covering
        )


def _is_edited(resolution: Resolution, pronoun: Pronoun) -> bool:
    place = bisect_right(resolution.edits, pronoun.start, key=lambda edit: edit.end)
    return place < len(resolution.edits) and resolution.edits[place].start < pronoun.end


def _judgements(
    document: Document, offsets: WordOffsets, resolution: Resolution, answers: dict[int, Pronoun]
) -> Iterator[Judgement]:
    key = _Key(document)
    expected = _antecedents(document, document.clusters)
    predicted = _antecedents(document, offsets.clusters(resolution))
    named = {token for token, answer in answers.items() if answer.kind == "entity" and answer.antecedents}
    for token in sorted(expected.keys() | named):
        spans = answers[token].antecedents if token in named else ()
        shown = [mention for span in spans if (mention := offsets.tokens(span))]
        yield Judgement(
            token,
            _family(document.words[token]),
            expected.get(token),
            predicted.get(token),
            key.check(token, [predicted[token]] if token in predicted else []),
            answers.get(token),
            key.check(token, shown) if shown and not key.is_silent_on(token, shown[0]) else None,
            token in named and _is_edited(resolution, answers[token]),
        )


def _annotated(document: Document, response: Clusters) -> Clusters:
    heads = sorted(head_of(document, mention) for mention in document.mentions)
    return tuple(
        chain
        for chain in response
        if any(bisect_left(heads, first) < bisect_left(heads, end) for first, end in chain)
    )


def score_document(
    document: Document, resolution: Resolution, singletons: bool | None = None
) -> DocumentScore:
    """Judge a resolution of the document's words, however they were spaced.

    Singletons count if `singletons` says so or, by default, if the document's file annotates them.
    """
    offsets = WordOffsets(document.words, resolution.text)
    singletons = document.marks_singletons if singletons is None else singletons
    answers = {bisect_right(offsets.ends, pronoun.start): pronoun for pronoun in resolution.pronouns}
    expletives = None
    if document.expletives is not None:
        gold = {token for token in document.expletives if document.words[token].lower() == "it"}
        found = {token for token, it in answers.items() if it.kind == "expletive" and it.text.lower() == "it"}
        expletives = (len(gold & found), len(gold), len(found))
    response = offsets.clusters(resolution, singletons)
    return DocumentScore(
        document,
        document.clusters if singletons else without_singletons(document.clusters),
        response,
        _annotated(document, response) if document.marks_singletons else None,
        singletons,
        tuple(_judgements(document, offsets, resolution, answers)),
        expletives,
    )

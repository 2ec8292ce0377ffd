"""A labelled text as the arrays that training needs, cut into passages."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from resolver.discourse.boundaries import (
    FOR_CLAUSES,
    NOUN_CUE,
    REACH,
    VERB,
    Edges,
    anchor_of,
    edges_of,
    head_cues,
    verbs_of,
)
from resolver.discourse.centers import mentions_of
from resolver.discourse.feature_linker import word_vectors
from resolver.discourse.head import labels_of
from resolver.discourse.mention_features import Sheet
from resolver.discourse.pairs import Pairs, pairs_of
from resolver.examples.corpus import Corpus
from resolver.reader.passages import Encode, Passage, passages_of
from resolver.syntax.mentions import Mention, mentions_in
from resolver.syntax.parse import Parse
from resolver.syntax.parser import parse_text
from resolver.syntax.words import THIRD_PERSON
from resolver.training.labels import Labelled
from resolver.training.targets import IGNORED, RIGHT, SILENT, Matched, match, mention_targets, pair_targets

UNKNOWN = -1


class Pointing(NamedTuple):
    """Some mentions' anchors, the words that each may point at, and the right one's place or `UNKNOWN`."""

    anchors: np.ndarray
    edges: Edges
    places: np.ndarray


@dataclass
class Shapes:
    """What a passage teaches about finding mentions, with words counted from its first.

    `heads` is 1, 0 or `UNKNOWN` for each word. `choices` are of first words, of last words and of verbs.
    """

    cues: np.ndarray
    heads: np.ndarray
    choices: dict[str, Pointing]


@dataclass
class LessonPassage:
    """A passage with its mentions, and their pairs. `anchors` count from the passage's first word.

    `right` marks the true pairs, and `members` is 1, 0 or `UNKNOWN` for each.
    """

    passage: Passage
    mentions: range
    anchors: np.ndarray
    pairs: Pairs
    right: np.ndarray
    members: np.ndarray
    shapes: Shapes | None


@dataclass(eq=False)
class Lesson:
    """One text. Each array has a row for each mention; `listed` is 1, 0 or `UNKNOWN`."""

    pieces: list[LessonPassage]
    labels: list[list[str]]
    vectors: np.ndarray
    weights: np.ndarray
    kinds: np.ndarray
    listed: np.ndarray
    third_person: np.ndarray
    pronoun: np.ndarray


def _shapes(
    labelled: Labelled, parse: Parse, matched: Matched, parsed: list[Mention], words: range, own: range
) -> Shapes:
    cues = head_cues(parse, words, (parsed[number] for number in mentions_of(parsed, words)))
    # A set that leaves out some kinds of entity says nothing of a noun that it does not mark.
    heads = np.where((cues == NOUN_CUE) & (labelled.scheme.silence != "unlinked"), UNKNOWN, 0)
    numbers = [n for n in own if matched.tokens[n] and matched.entities[n] >= 0]
    heads[[matched.mentions[n].head - words.start for n in numbers]] = 1
    # A word that the parse takes for a head is compared with others anyway.
    heads[cues == 0] = UNKNOWN
    numbers = [n for n in numbers if not matched.mentions[n].is_pronoun]
    mentions = [matched.mentions[n] for n in numbers]
    spans = [matched.tokens[n] or range(0) for n in numbers]

    def choices(some: list[Mention], edges: Edges, wanted: list[int]) -> Pointing:
        hits = edges.possible & (edges.words + words.start == np.array(wanted)[:, None])
        anchors = np.array([anchor_of(parse, mention, words) for mention in some], dtype=int)
        return Pointing(anchors, edges, np.where(hits.any(1), hits.argmax(1), UNKNOWN))

    found = {
        side: choices(
            mentions, edges_of(parse, mentions, side, words), [span[-(side == "last")] for span in spans]
        )
        for side in REACH
    }
    entities = matched.entities
    opening = [
        number
        for number in (own if matched.events else ())
        if parse.lower[matched.mentions[number].head] in FOR_CLAUSES
        and (entities[number] == SILENT or entities[number] not in entities[:number])
    ]
    pronouns = [matched.mentions[number] for number in opening]
    verbs = [matched.events.get(entities[number], matched.mentions[number].head) for number in opening]
    return Shapes(cues, heads, found | {VERB: choices(pronouns, verbs_of(parse, pronouns, words), verbs)})


def lesson_of(labelled: Labelled, encode: Encode, corpus: Corpus | None) -> Lesson | None:
    """The lesson of a text, unless it has no mention.

    With a `corpus` it is for the linker that has no encoder, which sees the corpus's preferences and static
    vectors, and only the mentions of the parse.
    """
    parse = parse_text(labelled.text, speakers=labelled.speakers)
    matched = match(labelled, parse, add_missed=corpus is None)
    if not matched.mentions:
        return None
    sheet, parsed = Sheet(parse, matched.mentions), mentions_in(parse)
    pairs = Pairs(*map(np.concatenate, zip(*pairs_of(sheet, corpus), strict=True)))
    targets = pair_targets(labelled, matched.entities, pairs.rows, pairs.columns)
    passages = list(passages_of(parse, encode))
    ranges = [mentions_of(sheet.mentions, passage.words) for passage in passages]
    stop_of = np.repeat([own.stop for own in ranges], list(map(len, ranges)))
    usable = (targets != IGNORED) & (pairs.columns < stop_of[pairs.rows])
    linked = np.isin(np.arange(len(sheet)), pairs.rows[usable & (targets == RIGHT)]) & (matched.entities >= 0)
    weights, kinds, split = mention_targets(labelled, sheet, matched, linked)
    members = np.full(len(targets), UNKNOWN, np.int8)
    for number, parts in split.items():
        places = np.flatnonzero(pairs.rows == number)
        entities = [entity for part in parts if (entity := matched.entities[part]) >= 0]
        columns = pairs.columns[places]
        members[places] = np.isin(columns, list(parts)) | np.isin(matched.entities[columns], entities)
    usable &= weights[pairs.rows] > 0
    pieces = []
    for passage, own in zip(passages, ranges, strict=True):
        if own:
            kept = usable & (own.start <= pairs.rows) & (pairs.rows < own.stop)
            words = passage.words
            anchors = [anchor_of(parse, sheet.mentions[n], words) for n in own]
            teaches = labelled.scheme.edges and corpus is None
            shapes = _shapes(labelled, parse, matched, parsed, words, own) if teaches else None
            part = Pairs(*(array[kept] for array in pairs))
            pieces.append(
                LessonPassage(
                    passage, own, np.array(anchors), part, targets[kept] == RIGHT, members[kept], shapes
                )
            )
    return Lesson(
        pieces,
        [labels_of(sheet, number, labelled.scheme.own) for number in range(len(sheet))],
        (word_vectors(sheet) if corpus else np.zeros((len(sheet), 0))).astype(np.float16),
        weights,
        kinds,
        (matched.entities >= 0).astype(int) if labelled.singletons else np.full(len(sheet), UNKNOWN),
        np.array([mention.family in THIRD_PERSON for mention in sheet.mentions]),
        np.array([mention.is_pronoun for mention in sheet.mentions]),
    )

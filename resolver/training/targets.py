"""Match a text's labels to the mentions of our own parse, and say which outcomes are right for each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from resolver.discourse.boundaries import FOR_CLAUSES, mention_at
from resolver.discourse.mention_features import Sheet
from resolver.discourse.network import KINDS
from resolver.syntax.mentions import Mention, mentions_in
from resolver.syntax.parse import Parse
from resolver.syntax.words import THIRD_PERSON
from resolver.training.labels import Labelled, Offsets

SILENT, UNSURE = -1, -2
WRONG, RIGHT, IGNORED = range(3)
PRONOUN_WEIGHT = 3.0


@dataclass
class Matched:
    """Mentions, with each one's entity (or `SILENT` or `UNSURE`) and labelled tokens. `events` has the verb
    of each entity that is an event.
    """

    mentions: list[Mention]
    entities: np.ndarray
    tokens: list[range | None]
    events: dict[int, int]

    @cached_property
    def _by_head(self) -> dict[int, list[int]]:
        numbers: dict[int, list[int]] = {}
        for number, mention in enumerate(self.mentions):
            numbers.setdefault(mention.head, []).append(number)
        return numbers

    def number_of(self, parse: Parse, tokens: range) -> int | None:
        """The mention with the head of these tokens, and the most alike edges."""
        found = self._by_head.get(parse.head_of(tokens), []) if tokens else []
        return min(found, key=lambda number: _misfit(self.mentions[number], tokens), default=None)

    def number_at(self, parse: Parse, span: Offsets) -> int | None:
        """The mention that a labelled span stands for."""
        return self.number_of(parse, parse.tokens_at(*span))


def _misfit(mention: Mention, tokens: range) -> int:
    return abs(mention.first - tokens.start) + abs(mention.end - tokens.stop)


def match(labelled: Labelled, parse: Parse, add_missed: bool) -> Matched:
    """Give each label to the mention with its head. With `add_missed`, a head that has none gets one."""
    mentions = mentions_in(parse)
    spans = [
        (entity, tokens)
        for entity, cluster in enumerate(labelled.clusters)
        for span in cluster
        if (tokens := parse.tokens_at(*span))
    ]
    heads, events = {mention.head for mention in mentions}, dict[int, int]()
    for entity, tokens in spans:
        if (head := parse.head_of(tokens)) in heads:
            continue
        if parse.tags[head].startswith("V") and parse.deps[head] not in ("csubj", "nsubj", "pcomp"):
            events.setdefault(entity, head)
        elif add_missed and labelled.scheme.edges:
            mentions.append(mention_at(parse, head))
            heads.add(head)
    mentions.sort(key=lambda mention: mention.head)
    matched = Matched(mentions, np.full(len(mentions), SILENT), [None] * len(mentions), events)
    for entity, tokens in spans:
        found = matched.number_of(parse, tokens)
        if found is not None:
            rival = matched.tokens[found]
            if rival is None or _misfit(mentions[found], tokens) < _misfit(mentions[found], rival):
                matched.entities[found], matched.tokens[found] = entity, tokens
    unsure = {token for span in labelled.unsure for token in parse.tokens_at(*span)}
    for number, mention in enumerate(mentions):
        vague = mention.form != "noun" or mention.being == "person"
        unknown = labelled.scheme.silence == "unknown" and matched.entities[number] == SILENT and vague
        if unknown or mention.head in unsure:
            matched.entities[number] = UNSURE
    return matched


def pair_targets(
    labelled: Labelled, entities: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """`RIGHT`, `WRONG` or `IGNORED` for each pair. Between two that are set apart, a link may be right."""
    mine, theirs = entities[rows], entities[columns]
    right = (mine == theirs) & ((mine >= 0) | (labelled.scheme.silence == "apart"))
    return np.where(theirs == UNSURE, IGNORED, right).astype(np.int8)


def _together(sheet: Sheet, matched: Matched, number: int) -> set[int]:
    """The two people of the last sentence or so, if a "they" that opens a chain plainly stands for them."""
    people = set()
    for other in range(number - 1, max(number - 15, -1), -1):
        mention = sheet.mentions[other]
        if sheet["sentence"][number] - sheet["sentence"][other] > 1:
            break
        if mention.being == "person" and mention.family not in ("i", "you"):
            if mention.plural or matched.entities[other] < 0:
                return set()
            people.add(int(matched.entities[other]))
    return people if len(people) == 2 else set()


def _open_kinds(labelled: Labelled, sheet: Sheet, matched: Matched, number: int) -> set[str]:
    """What a mention that has no earlier one in its chain may be, where the labels do not say."""
    mention, entity = sheet.mentions[number], int(matched.entities[number])
    word = sheet.parse.lower[mention.head]
    if not mention.is_pronoun:
        return {"none"}
    if matched.events.get(entity, mention.head) < mention.head:
        return {"clause"}
    if mention.family == "they":
        return {"none", "split"}
    empty = word == "it" and entity < 0 and not labelled.all_expletives
    return {"none", *["clause"] * (word in FOR_CLAUSES), *["expletive"] * empty}


def mention_targets(
    labelled: Labelled, sheet: Sheet, matched: Matched, linked: np.ndarray
) -> tuple[np.ndarray, np.ndarray, dict[int, set[int]]]:
    """Each mention's weight and its right kinds, and the entities that each split "they" includes.

    `linked` says which mentions have a right antecedent among their candidates.
    """
    parse, scheme, entities = sheet.parse, labelled.scheme, matched.entities
    stated = {matched.number_at(parse, span): kind for span, kind in labelled.kinds.items() if kind in KINDS}
    members = {}
    for span, parts in labelled.members.items():
        found = [matched.number_at(parse, part) for part in parts]
        if (number := matched.number_at(parse, span)) is not None:
            stated[number], members[number] = "split", {n for n in found if n is not None}
    weights, kinds = np.zeros(len(sheet), np.float32), np.zeros((len(sheet), len(KINDS)), bool)
    seen: set[int] = set()
    for number, mention in enumerate(sheet.mentions):
        entity = int(entities[number])
        opens = entity < 0 or (entity not in seen and not linked[number])
        seen.add(entity)
        right = {stated[number]} if number in stated and opens else set()
        if opens and not right:
            right = _open_kinds(labelled, sheet, matched, number)
            guessable = "split" in right and entity >= 0 and scheme.silence != "unknown"
            if guessable and (people := _together(sheet, matched, number)):
                right, members[number] = (
                    {"split"},
                    set(np.flatnonzero(np.isin(entities, list(people))).tolist()),
                )
        kinds[number] = [kind in right for kind in KINDS]
        unknown = entity == UNSURE or (entity == SILENT and scheme.silence == "unknown")
        if (number in stated or not unknown) and (opens or linked[number]):
            third = mention.family in THIRD_PERSON
            weights[number] = PRONOUN_WEIGHT if third else 1.0 if mention.is_pronoun else scheme.nouns
    return weights, kinds, members

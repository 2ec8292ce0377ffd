"""Describe each pair of a mention and a possible antecedent by small whole numbers."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from resolver.discourse.candidates import candidates_of
from resolver.discourse.mention_features import CASES, FORMS, Sheet
from resolver.examples import keys
from resolver.examples.corpus import Corpus
from resolver.syntax.constraints import POSSIBLE, binding_allows
from resolver.syntax.roles import clause_of
from resolver.syntax.words import THIRD_PERSON

# Each feature's name and how many values it takes.
FEATURES = {
    "sentences": 10, "mentions": 10, "tokens": 10, "forms": 25, "string": 2, "head": 6, "given name": 4,
    "modifiers": 5, "acronym": 2, "hypernym": 3, "appositive": 4, "nested": 3, "entity type": 3, "number": 4,
    "gender": 3, "being": 25, "agreement": 32, "hobbs": 12, "subjects between": 5, "role": 6, "roles": 36,
    "same predicate": 2, "quotations": 10, "speaker": 9, "center": 8, "repeated": 6, "determiners": 16,
    "selection": 7, "verb bias": 7, "cases": 16, "binding": 3, "blocks": 4, "voices": 48, "addressed": 12,
    "families": 49,
}  # fmt: skip
OFFSETS = np.cumsum([0, *FEATURES.values()])


class Pairs(NamedTuple):
    """Mention `rows[k]` may refer to mention `columns[k]`.

    Pairs are sorted by row, nearest antecedent first.
    """

    rows: np.ndarray
    columns: np.ndarray
    features: np.ndarray


def _bucket(distance: np.ndarray) -> np.ndarray:
    return np.searchsorted([0, 1, 2, 3, 4, 6, 10, 18, 40], distance, side="right")


def count_before(flags: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each pair, how many nearer pairs of its row are flagged."""
    before = np.cumsum(flags) - flags
    return before - before[np.searchsorted(rows, rows)]


def _centers(sheet: Sheet) -> np.ndarray:
    """Each mention's rank among its sentence's forward centers, doubled, plus 1 in the main clause."""
    parse = sheet.parse
    main = np.array(
        [parse.deps[clause_of(parse, mention.head)] == "ROOT" for mention in sheet.mentions], dtype=int
    )
    order = np.lexsort((-main, sheet["salience"], sheet["sentence"]))
    ranks = np.empty_like(order)
    ranks[order] = count_before(np.ones_like(order), sheet["sentence"][order])
    return np.minimum(ranks, 3) * 2 + main


def _preferences(sheet: Sheet, corpus: Corpus | None, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Selectional preference and the first verb's bias, as the corpus has them, for these pairs."""
    if corpus is None or not len(rows):
        return np.zeros((2, len(rows)), dtype=int)
    wanted = []
    for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
        other, slot = sheet.mentions[column], (sheet.predicates[row], sheet.sides[row])
        noun = sheet.parse.lemmas[other.head] if other.form == "noun" else f"#{other.being}"
        wanted += [keys.argument(noun, *slot), keys.argument(noun, "*", "*"), keys.argument("*", *slot)]
        side = sheet.sides[column]
        wanted += [
            keys.first_alone("cause", sheet.predicates[column], s, False) for s in (side, "so"[side == "s"])
        ]
    found = corpus.counts([*wanted, keys.argument("*", "*", "*")])
    together, noun_total, slot_total, own, rival = found[:-1].reshape(-1, 5).T
    expected = noun_total * slot_total / (found[-1] + 1)
    selection = np.searchsorted([-1, -0.3, 0.05, 0.7, 1.5], np.log((together + 0.5) / (expected + 0.5)))
    bias = np.searchsorted([-1.2, -0.4, 0.01, 0.4, 1.2], np.log((own + 2) / (rival + 2)))
    return np.stack([selection, bias]) + 1


def _binding(sheet: Sheet, rows: np.ndarray, columns: np.ndarray) -> list[int]:
    """1 where binding allows the link, and 2 where it does not."""
    mentions = sheet.mentions
    pairs = zip(rows.tolist(), columns.tolist(), strict=True)
    return [2 - binding_allows(sheet.parse, mentions[row], mentions[column]) for row, column in pairs]


def _describe(
    sheet: Sheet, corpus: Corpus | None, i: np.ndarray, j: np.ndarray, shared: list[np.ndarray]
) -> np.ndarray:
    mine, theirs = ({name: column[side] for name, column in sheet.columns.items()} for side in (i, j))

    def same(column: str) -> np.ndarray:
        return (mine[column] == theirs[column]) & (mine[column] > 0)

    def crossed(column: str, size: int) -> np.ndarray:
        return mine[column] * size + theirs[column]

    def either(column: str, other: str) -> np.ndarray:
        return (mine[column] == theirs[other]) | (theirs[column] == mine[other])

    def compared(column: str) -> np.ndarray:
        return ((mine[column] > 0) & (theirs[column] > 0)) * (1 + same(column))

    def named_in(one: dict[str, np.ndarray], other: dict[str, np.ndarray]) -> np.ndarray:
        """1 if the other mention names the one's speaker, and 2 if its listener."""
        return np.where(one["speaker"] == other["head"], 1, 2 * (one["listener"] == other["head"]))

    centers, repeated = shared
    agreement = sheet.agreement[j, mine["family"]]
    agrees = (agreement >= POSSIBLE) & (j < i)
    heads = same("lemma")
    both = mine["modifiers"] & theirs["modifiers"]
    modifiers = (both != mine["modifiers"]) + 2 * (both != theirs["modifiers"])
    partner = either("partner", "head")
    apposed = np.abs(mine["first"] - theirs["end"]) < 3
    quoted = (mine["quotation"] > 0) * 2 + (theirs["quotation"] > 0) + same("quotation")
    sentences = mine["sentence"] - theirs["sentence"]
    third = (mine["family"] > 0) & (mine["family"] <= len(THIRD_PERSON))
    near = third & (agreement >= POSSIBLE) & (np.abs(sentences) < 3)
    preferences, binding = np.zeros((2, len(i)), dtype=int), np.zeros(len(i), dtype=int)
    preferences[:, near] = _preferences(sheet, corpus, i[near], j[near])
    bound = near | (third & (sentences == 0))
    binding[bound] = _binding(sheet, i[bound], j[bound])
    person, other_person = (np.maximum(side["family"] - len(THIRD_PERSON), 0) for side in (mine, theirs))
    family, other_family = (side["family"] - (side["family"] >= 2) for side in (mine, theirs))
    features = [
        _bucket(sentences),
        _bucket((i - j) // 2),
        _bucket((mine["first"] - theirs["end"]) // 3),
        crossed("form", len(FORMS)),
        same("string"),
        heads * (1 + np.minimum(count_before(heads, i), 4)),
        either("given", "lemma") + 2 * same("given"),
        modifiers + ((modifiers == 3) & (both != 0)),
        either("acronym", "lemma"),
        np.maximum(
            *((sheet.related[a] == sheet["lemma"][b, None]).any(1) * n for a, b, n in ((i, j, 1), (j, i, 2)))
        ),
        partner * (1 + apposed) + (~partner & apposed) * 3,
        ((theirs["first"] <= mine["head"]) & (mine["head"] < theirs["end"])) * (1 + (j < i)),
        compared("entity_type"),
        crossed("plural", 2),
        compared("gender"),
        crossed("being", 5),
        family * 4 + agreement,
        np.minimum(count_before(agrees, i), 11),
        np.minimum(count_before(agrees & (theirs["salience"] == 0), i), 4),
        theirs["salience"],
        crossed("salience", 6),
        same("predicate"),
        quoted * 2 + (person > 0),
        named_in(mine, theirs) * 3 + named_in(theirs, mine),
        centers[j],
        repeated[j],
        crossed("determiner", 4),
        *preferences,
        crossed("case", len(CASES)),
        binding,
        np.clip(mine["block"] - theirs["block"], 0, 3),
        (person * 4 + other_person) * 3 + compared("voice"),
        theirs["addressed"] * 4 + person,
        family * 7 + other_family,
    ]
    return (np.stack(features, axis=1) + OFFSETS[:-1]).astype(np.int16)


def _repeated(sheet: Sheet) -> np.ndarray:
    """The bucketed number of earlier mentions with each mention's head."""
    order = np.argsort(sheet["lemma"], kind="stable")
    earlier = np.empty_like(order)
    earlier[order] = count_before(np.ones_like(order), sheet["lemma"][order])
    return np.searchsorted([1, 2, 4, 8, 20], earlier, side="right")


def pairs_of(sheet: Sheet, corpus: Corpus | None, block: int = 250) -> Iterator[Pairs]:
    """The pairs of one block of mentions after another, so that memory stays flat.

    Without a corpus, its preferences are left out.
    """
    chosen = candidates_of(sheet)
    shared = [_centers(sheet), _repeated(sheet)]
    for start in range(0, len(sheet), block):
        part = list(islice(chosen, block))
        rows = np.repeat(np.arange(start, start + len(part)), list(map(len, part)))
        columns = np.fromiter(chain.from_iterable(part), np.int64, len(rows))
        yield Pairs(rows, columns, _describe(sheet, corpus, rows, columns, shared))

"""Choose each mention's possible antecedents, and describe every such pair by small whole numbers."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from resolver.discourse.mention_features import FAMILIES, FORMS, Sheet
from resolver.examples import keys
from resolver.examples.corpus import Corpus
from resolver.syntax.constraints import CLASHES, POSSIBLE, binding_allows
from resolver.syntax.mentions import Mention, conjuncts
from resolver.syntax.parse import Parse
from resolver.syntax.roles import clause_of, subject_of
from resolver.syntax.words import THIRD_PERSON

WINDOW, NOUN_WINDOW, FAR, FAR_BACK = 36, 8, 6, 400

# Each feature's name and how many values it takes.
FEATURES = {
    "sentences": 10, "mentions": 10, "tokens": 10, "forms": 25, "string": 2, "head": 6, "given name": 4,
    "modifiers": 5, "acronym": 2, "hypernym": 3, "appositive": 4, "nested": 3, "entity type": 3, "number": 4,
    "gender": 3, "being": 25, "agreement": 32, "hobbs": 12, "subjects between": 5, "role": 6, "roles": 36,
    "same predicate": 2, "quotations": 10, "speaker": 5, "center": 8, "repeated": 6, "determiners": 16,
    "selection": 7, "verb bias": 7, "reflexive": 2,
}  # fmt: skip
OFFSETS = np.cumsum([0, *FEATURES.values()])


class Pairs(NamedTuple):
    """Mention `rows[k]` may refer to mention `columns[k]`.

    Pairs are sorted by row, nearest antecedent first.
    """

    rows: np.ndarray
    columns: np.ndarray
    features: np.ndarray


def _anticipated(sheet: Sheet, number: int, by_head: dict[int, int]) -> int | None:
    """The later mention that a pronoun may point forward to: its speaker, or the subject after a fronted
    phrase.
    """
    parse, mention = sheet.parse, sheet.mentions[number]
    if mention.family in ("i", "you"):
        return by_head.get(int(sheet["speaker"][number]))
    if mention.family not in THIRD_PERSON:
        return None
    for token in parse.ancestors(mention.head):
        if parse.deps[token] in ("advcl", "prep", "npadvmod") and token < parse.heads[token]:
            subject = subject_of(parse, parse.heads[token])
            return by_head.get(subject) if subject is not None and subject > mention.head else None
    return None


def _is_conjunct(parse: Parse, mention: Mention) -> bool:
    joined = parse.deps[mention.head] == "conj" or len(conjuncts(parse, mention.head)) > 1
    return joined and mention.form != "coordination"


def _choose(sheet: Sheet) -> list[list[int]]:
    parse, mentions = sheet.parse, sheet.mentions
    by_head = {mention.head: number for number, mention in reversed(list(enumerate(mentions)))}
    names = np.stack([sheet[column] for column in ("lemma", "given", "acronym")], axis=1).tolist()
    agreement, kinds = sheet.agreement.T.tolist(), (sheet["being"] * 2 + sheet["plural"]).tolist()
    seen: dict[int, list[int]] = defaultdict(list)
    people: list[int] = []
    chosen = []
    for number, mention in enumerate(mentions):
        window = range(number - 1, max(number - WINDOW, 0) - 1, -1)
        found = {other for word in names[number] if word for other in seen[word][-FAR:]}
        if mention.family:
            fits = agreement[FAMILIES.index(mention.family)]
            if mention.family in THIRD_PERSON:
                found.update(other for other in window if fits[other] != CLASHES)
            else:
                found.update(other for other in window if mentions[other].being in ("person", "group"))
            if mention.being == "person":
                earlier = [other for other in people[-40:] if number - FAR_BACK < other < window.stop + 1]
                found.update([o for o in earlier if fits[o] >= POSSIBLE or not mention.gender][-FAR:])
            if (later := _anticipated(sheet, number, by_head)) is not None and later != number:
                found.add(later)
            if mention.family in THIRD_PERSON:
                found = {
                    o for o in found if fits[o] != CLASHES and binding_allows(parse, mention, mentions[o])
                }
        else:
            alike = (o for o in window if kinds[o] == kinds[number] or mentions[o].form == "name")
            found.update(window[:NOUN_WINDOW], alike if mention.being != "thing" else ())
            if mention.being == "person":
                found.update(people[-FAR:])
        if parse.lower[mention.first] in ("a", "an", "another") and mention.form == "noun":
            # An indefinite phrase brings in a new entity, unless it describes one.
            found = {other for other in found if mentions[other].head == sheet["partner"][number]}
        if mention.family == "they":
            found = {o for o in found if mentions[o].plural or not _is_conjunct(parse, mentions[o])}
        found = {other for other in found if mentions[other].head != mention.head}
        chosen.append(sorted(found, key=lambda other: (other < number, -other)))
        for word in set(names[number]):
            seen[word].append(number)
        if mention.being == "person" and not mention.is_pronoun:
            people.append(number)
    return chosen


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


def _corpus_features(sheet: Sheet, corpus: Corpus, rows: np.ndarray, columns: np.ndarray) -> list[np.ndarray]:
    """Selectional preference and the first verb's bias, for "it", "they", "he" and "she" and near
    antecedents.
    """
    selection, bias = np.zeros((2, len(rows)), dtype=int)
    near = np.abs(sheet["sentence"][rows] - sheet["sentence"][columns]) < 3
    family = sheet["family"][rows]
    places = np.flatnonzero(near & (family > 0) & (family <= len(THIRD_PERSON)))
    wanted = []
    for row, column in zip(rows[places].tolist(), columns[places].tolist(), strict=True):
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
    selection[places] = (
        np.searchsorted([-1, -0.3, 0.05, 0.7, 1.5], np.log((together + 0.5) / (expected + 0.5))) + 1
    )
    bias[places] = np.searchsorted([-1.2, -0.4, 0.01, 0.4, 1.2], np.log((own + 2) / (rival + 2))) + 1
    return [selection, bias]


def _describe(
    sheet: Sheet, corpus: Corpus, i: np.ndarray, j: np.ndarray, shared: list[np.ndarray]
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

    centers, repeated = shared
    agreement = sheet.agreement[j, mine["family"]]
    agrees = (agreement >= POSSIBLE) & (j < i)
    heads = same("lemma")
    both = mine["modifiers"] & theirs["modifiers"]
    modifiers = (both != mine["modifiers"]) + 2 * (both != theirs["modifiers"])
    partner = either("partner", "head")
    apposed = np.abs(mine["first"] - theirs["end"]) < 3
    quoted = (mine["quotation"] > 0) * 2 + (theirs["quotation"] > 0) + same("quotation")
    speaks = (mine["speaker"] == theirs["head"]) + 2 * (theirs["speaker"] == mine["head"])
    features = [
        _bucket(mine["sentence"] - theirs["sentence"]),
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
        np.where(mine["family"] == 2, 1, mine["family"]) * 4 + agreement,
        np.minimum(count_before(agrees, i), 11),
        np.minimum(count_before(agrees & (theirs["salience"] == 0), i), 4),
        theirs["salience"],
        crossed("salience", 6),
        same("predicate"),
        quoted * 2 + (mine["family"] > len(THIRD_PERSON)),
        np.where(speaks > 0, np.minimum(speaks, 2), compared("voice") + 2 * (compared("voice") > 0)),
        centers[j],
        repeated[j],
        crossed("determiner", 4),
        *_corpus_features(sheet, corpus, i, j),
        mine["reflexive"],
    ]
    return (np.stack(features, axis=1) + OFFSETS[:-1]).astype(np.int16)


def _repeated(sheet: Sheet) -> np.ndarray:
    """The bucketed number of earlier mentions with each mention's head."""
    order = np.argsort(sheet["lemma"], kind="stable")
    earlier = np.empty_like(order)
    earlier[order] = count_before(np.ones_like(order), sheet["lemma"][order])
    return np.searchsorted([1, 2, 4, 8, 20], earlier, side="right")


def pairs_of(sheet: Sheet, corpus: Corpus, block: int = 1_500) -> Iterator[Pairs]:
    """The pairs of one block of mentions after another, so that memory stays flat."""
    chosen = _choose(sheet)
    shared = [_centers(sheet), _repeated(sheet)]
    for start in range(0, len(chosen), block):
        part = chosen[start : start + block]
        rows = np.repeat(np.arange(start, start + len(part)), list(map(len, part)))
        columns = np.array([other for others in part for other in others], dtype=np.int64)
        yield Pairs(rows, columns, _describe(sheet, corpus, rows, columns, shared))

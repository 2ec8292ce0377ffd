"""What the linkers know about each mention of a document by itself."""

from bisect import bisect_right
from collections import Counter
from functools import lru_cache
from zlib import crc32

import numpy as np

from resolver.discourse.names import pool_names
from resolver.examples.events import predicate_lemma, role_letter, side_of
from resolver.syntax.constraints import agreement
from resolver.syntax.expletives import expletive_cue
from resolver.syntax.lexicon import look_up
from resolver.syntax.mentions import Mention, name_tokens
from resolver.syntax.parse import Parse
from resolver.syntax.roles import LEAST_SALIENT, SALIENCE, clause_of, predicate_of, subject_of
from resolver.syntax.voices import voices_of
from resolver.syntax.words import TITLES

FAMILIES = ("", "he", "she", "it", "they", "i", "we", "you")
FORMS = ("pronoun", "demonstrative", "name", "noun", "coordination")
BEINGS = ("person", "animal", "group", "thing", "unknown")
CASES = ("", "plain", "possessive", "reflexive")
RELATED = 10
_DEFINITE = frozenset({"the", "this", "that", "these", "those"})
# "He" and "she" look alike to the linkers, so gender can act only through agreement, never through a
# stereotype.
_NEUTRAL = {"she": "he", "her": "him", "hers": "his", "herself": "himself"}
COLUMNS = (
    "first end head sentence family form being plural gender salience quotation speaker listener voice "
    "lemma string given acronym modifiers entity_type predicate partner determiner case block addressed"
).split()


@lru_cache(maxsize=30_000)
def code(word: str) -> int:
    """A word as a positive number that does not depend on the hash seed; 0 for no word."""
    return crc32(word.encode()) + 1 if word else 0


@lru_cache(maxsize=10_000)
def _related(lemma: str) -> list[int]:
    entry = look_up(lemma, "n")
    return ([code(word) for word in entry.synonyms[:3] + entry.hypernyms] + [-1] * RELATED)[:RELATED]


def _determiner(parse: Parse, mention: Mention) -> int:
    """0 none, 1 definite, 2 possessive, 3 any other."""
    token = parse.child(mention.head, "det", "poss", "nummod")
    if token is None:
        return 0
    return 1 if parse.lower[token] in _DEFINITE else 2 if parse.deps[token] == "poss" else 3


def _partner(parse: Parse, head: int) -> int:
    """The head that a mention is in apposition to, or is said to be."""
    governor = parse.heads[head]
    if parse.deps[head] == "appos":
        return governor
    subject = subject_of(parse, governor) if parse.deps[head] == "attr" else None
    return -1 if subject is None else subject


class Sheet:
    """A document's mentions with a numeric column for each of `COLUMNS`, for comparing many pairs at once."""

    def __init__(self, parse: Parse, mentions: list[Mention]) -> None:
        self.parse, self.mentions = parse, mentions
        pool_names(parse, mentions)
        self.voices = voices_of(parse)
        self._addressed = {*self.voices.listener}
        self._labels = {turn.label for turn in parse.turns}
        self.predicates = [predicate_lemma(parse, mention.role.predicate) for mention in mentions]
        self.sides = [side_of(role_letter(mention.role)) for mention in mentions]
        table = np.array([self._row(n) for n in range(len(mentions))], dtype=np.int64).reshape(
            -1, len(COLUMNS)
        )
        self.columns = dict(zip(COLUMNS, np.ascontiguousarray(table.T), strict=True))
        self.related = np.array(
            [_related(parse.lemmas[m.head] if m.form == "noun" else "") for m in mentions]
        )
        self.agreement = np.array([[agreement(family, m) for family in FAMILIES] for m in mentions])
        self.lemma_counts = Counter(parse.lemmas[mention.head] for mention in mentions)

    def __len__(self) -> int:
        return len(self.mentions)

    def __getitem__(self, column: str) -> np.ndarray:
        return self.columns[column]

    def _row(self, number: int) -> list[int]:
        parse, mention = self.parse, self.mentions[number]
        head, voices = mention.head, self.voices
        name = [parse.lower[t] for t in name_tokens(parse, head)] if mention.form == "name" else []
        given = next((word for word in name if word.rstrip(".") not in TITLES), "")
        near = range(max(mention.first, head - 6), min(mention.end, head + 6))
        modifiers = {parse.lemmas[t] for t in near if t != head and parse.tags[t][:2] in ("NN", "JJ", "CD")}
        initials = "".join(
            parse.lower[t][0] for t in near if parse.words[t][0].isupper() and parse.tags[t] != "DT"
        )
        soft_gender = mention.feminine is not None and abs(mention.feminine - 0.5) > 0.2
        gender = mention.gender or (("she" if (mention.feminine or 0) > 0.5 else "he") if soft_gender else "")
        last = mention.end - (parse.tags[mention.end - 1] == "POS")
        return [
            mention.first,
            mention.end,
            head,
            parse.sentence_of[head],
            FAMILIES.index(mention.family),
            FORMS.index(mention.form),
            BEINGS.index(mention.being),
            mention.plural,
            FAMILIES.index(gender),
            SALIENCE.get(mention.role.relation, LEAST_SALIENT + (mention.role.relation == "poss")),
            voices.quotation[head],
            voices.speaker[head],
            voices.listener[head],
            voices.voice[head],
            code(mention.family or (name[-1] if name else parse.lemmas[head]).replace(".", "")),
            code(
                " ".join(
                    parse.lower[mention.first + (parse.tags[mention.first] == "DT") : min(last, head + 9)]
                )
            ),
            code(given),
            code(initials if len(initials) > 1 else ""),
            sum({1 << code(word) % 62 for word in modifiers}),
            code(parse.entity_types[head]),
            code(self.predicates[number]),
            _partner(parse, head),
            _determiner(parse, mention),
            CASES.index(mention.case),
            bisect_right(parse.blocks, head),
            2 if head in self._labels else head in self._addressed,
        ]

    def labels(self, number: int) -> list[str]:
        """A mention's categorical features. Every mention has the same number of them."""
        parse, mention = self.parse, self.mentions[number]
        head, form = mention.head, mention.form
        word = parse.lower[head]
        word = "his" if mention.case == "possessive" and word == "her" else _NEUTRAL.get(word, word)
        kind = word if mention.is_pronoun else form
        before = parse.lower[mention.first - 1] if mention.first else ""
        after = parse.lower[mention.end] if mention.end < len(parse) else ""
        opening = parse.lower[mention.first]
        clause, governor = clause_of(parse, head), parse.heads[head]
        it = word if word in ("it", "this", "that", "you", "they") else ""
        complement = predicate_of(parse, governor)
        place = mention.first - parse.sentence(head).start
        later = [parse.deps[c] for c in parse.children[governor] if c > governor and parse.deps[c] != "punct"]
        return [
            f"kind {kind}",
            f"head {parse.lemmas[head] if form == 'noun' else parse.tags[head]}",
            f"tag {form} {parse.tags[head]} {mention.plural:d} {mention.quantified:d}",
            f"being {form} {mention.being} {bool(mention.gender):d} {mention.feminine is not None:d}",
            f"type {form} {parse.entity_types[head]}",
            f"category {look_up(parse.lemmas[head], 'n').category if not mention.is_pronoun else ''}",
            f"opening {'his' if opening in ('her', 'his') else opening if mention.first < head else ''}",
            f"before {_NEUTRAL.get(before, before)}",
            f"after {_NEUTRAL.get(after, after)}",
            f"dep {parse.deps[head]} {mention.is_pronoun:d}",
            f"preposition {mention.role.preposition}",
            f"governor {self.predicates[number]}",
            f"clause {parse.deps[clause]} {parse.tags[clause]}",
            f"length {min(mention.end - mention.first, 12) // 2} {min(mention.end - head - 1, 2)}",
            f"place {min(place, 12) // 2} {min(parse.sentence_of[head], 3)}",
            f"quoted {kind} {self.voices.quotation[head] > 0:d} {head in self._labels:d}",
            f"frequency {form} {min(self.lemma_counts[parse.lemmas[head]].bit_length(), 5)}",
            f"cue {it} {expletive_cue(parse, head) if it else ''}",
            f"frame {it} {parse.deps[head] + ' ' + ' '.join(later[:3]) if it else ''}",
            f"complement {it} {parse.tags[complement] + ' ' + _follower(parse, complement) if it else ''}",
        ]


def _follower(parse: Parse, token: int) -> str:
    word = parse.lower[token + 1] if token + 1 < len(parse) else ""
    return word if word in ("to", "that", "for", "if", "when", "how", "whether", "who", "like") else ""

"""Count the mined frames for a case, backing off from the exact pair of predicates to each alone."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from resolver.examples import keys
from resolver.examples.copies import is_near_copy
from resolver.examples.corpus import Corpus
from resolver.examples.events import LIGHT_VERBS, Event, event_of, link_between
from resolver.examples.frames import own_role
from resolver.examples.query import actors_of
from resolver.examples.vectors import nearest
from resolver.syntax.cases import Case
from resolver.syntax.lexicon import look_up

_RELATED = 6


class Level(NamedTuple):
    """One step of the back-off. It counts only contested frames, or all."""

    name: str
    contested: bool


LEVELS = (
    Level("the same predicates, roles and transitivity", False),
    Level("the same predicates", False),
    Level("synonymous predicates", False),
    Level("opposite predicates, with the roles reversed", False),
    Level("near predicates", False),
    Level("the same predicates under any connective", False),
    Level("the first predicate alone", True),
    Level("the pronoun's predicate alone", True),
    Level("predicates like the first", True),
    Level("predicates like the pronoun's", True),
    Level("the verb above the pronoun's infinitive", True),
    Level("the first predicate and the second's polarity", True),
    Level("the pronoun's predicate and the first's polarity", True),
)


@dataclass
class Situation:
    """A case as a frame whose antecedent is unknown: each candidate's event, and the pronoun's."""

    relation: str
    fronted: bool
    firsts: list[Event | None]
    second: Event


def situation_of(case: Case) -> Situation:
    """A case's situation. Without a connective, one clause is taken to follow the other."""
    parse, pronoun = case.parse, case.pronoun.head
    earlier = [mention.head for mention in case.candidates if mention and mention.head < pronoun]
    link = link_between(parse, max(earlier), pronoun) if earlier else None
    firsts = [event_of(parse, role) if role else None for role in actors_of(case).candidates]
    second = event_of(parse, own_role(parse, case.pronoun))
    return Situation(link.relation if link else "sequence", bool(link and link.fronted), firsts, second)


def _synonyms(event: Event) -> list[str]:
    found = () if event.lemma in LIGHT_VERBS else look_up(event.lemma, event.pos).synonyms
    return [word for word in found if word not in LIGHT_VERBS][:_RELATED]


def _keys(relation: str, first: Event, second: Event) -> list[list[str]]:
    """For each level, the keys of the frames that speak for the actor of `first`."""
    negated = first.negated != second.negated

    def pairs(
        firsts: list[str], seconds: list[str], side: str = first.side, negated: bool = negated
    ) -> list[str]:
        return [keys.pair(relation, a, side, b, second.side, negated) for a, b in product(firsts, seconds)]

    one, two = [first.lemma], [second.lemma]
    like_one, like_two = _synonyms(first), _synonyms(second)
    near_one, near_two = (list(nearest(event.lemma, event.pos)[:_RELATED]) for event in (first, second))
    other_side = {"s": "o", "o": "s"}.get(first.side, "x")
    opposite = pairs(one, list(look_up(second.lemma, second.pos).antonyms), other_side)
    opposite += pairs(list(look_up(first.lemma, first.pos).antonyms), two, other_side)
    return [
        [keys.exact(relation, first, second)],
        pairs(one, two),
        pairs(one + like_one, two + like_two)[1:],
        opposite + pairs(one, two, other_side, not negated),
        pairs(one + near_one, two + near_two)[1:],
        [keys.chain(first, second)],
        [keys.first_alone(relation, first.lemma, first.side, first.negated)],
        [keys.second_alone(relation, first.side, second.lemma, second)],
        [keys.first_alone(relation, word, first.side, first.negated) for word in like_one + near_one],
        [keys.second_alone(relation, first.side, word, second) for word in like_two + near_two],
        [keys.governing(relation, first.side, second)],
        [keys.first_by_polarity(relation, first, second)],
        [keys.second_by_polarity(relation, first, second)],
    ]


class FrameCounts:
    """The frames for each candidate at each level: `counts[candidate, level]`, and what chance `expected`."""

    def __init__(self, corpus: Corpus, case: Case, situation: Situation) -> None:
        self._corpus, self._case = corpus, case
        relation, firsts = situation.relation, situation.firsts
        self._keys: list[list[list[str]]] = [
            _keys(relation, first, situation.second) if first else [[] for _ in LEVELS] for first in firsts
        ]
        flat = [key for levels in self._keys for level in levels for key in level]
        priors = [
            keys.prior(relation, f.side if f else "x", contested)
            for f in firsts
            for contested in (False, True)
        ]
        found = corpus.counts(flat + priors)
        self._count_of = dict(zip(flat, found.tolist(), strict=False))
        if case.exclude:
            self._discount_copies()
        self.counts = np.array(
            [[sum(map(self._count_of.__getitem__, level)) for level in ls] for ls in self._keys]
        )
        chance = (found[len(flat) :].reshape(-1, 2) + 1)[:, [int(level.contested) for level in LEVELS]]
        chance[:, 3] = chance[:, 3].sum() - chance[:, 3] + 1
        self.expected = chance / chance.sum(0)

    def _discount_copies(self) -> None:
        """Subtract the frames that were mined from copies of the item itself."""
        for levels in self._keys:
            for key in levels[1]:
                copied = [is_near_copy(text, self._case.exclude) for text in self._corpus.examples(key)]
                copies = self._count_of[key] if copied and all(copied) else sum(copied)
                for level in levels:
                    if len(level) == 1 and level is not levels[3]:
                        self._count_of[level[0]] = max(self._count_of[level[0]] - copies, 0)

    def lift(self) -> np.ndarray:
        """The log of each candidate's share over its share by chance, smoothed by two frames' worth of
        chance.
        """
        shares = (self.counts + 2 * self.expected) / (self.counts.sum(0) + 2)
        return np.log(shares / self.expected)

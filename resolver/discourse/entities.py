"""Entities: sets of mentions that grow as a document is read, and never take a mention that contradicts
them.
"""

from dataclasses import dataclass
from typing import NamedTuple

from resolver.discourse.scores import Chances
from resolver.syntax.constraints import binding_allows
from resolver.syntax.mentions import Mention, is_office, name_tokens
from resolver.syntax.parse import Parse
from resolver.syntax.voices import Voices
from resolver.syntax.words import FEMININE, MASCULINE, THIRD_PERSON, TITLES


@dataclass(eq=False, slots=True)
class Entity:
    """`genders` holds whichever of "he" and "she" it has been shown to be, and `names` its names'
    words. `present` has the heads that name who said or heard its "he" or "she", which
    must stay apart from its own `heads`. Nothing joins one that is `closed`, as an expletive's is.
    """

    members: list[int]
    genders: set[str]
    names: set[str]
    by_sentence: dict[int, list[int]]
    heads: set[int]
    present: set[int]
    closed: bool = False


class Referent(NamedTuple):
    """The non-pronoun mentions that a mention stands for, and how likely the links that lead to them are
    right.
    """

    mentions: tuple[int, ...]
    reliability: float


class Option(NamedTuple):
    """An entity that a mention may refer to, with its likeliest and its nearest mention.

    `naming` is the part of `probability` that goes to its noun phrases.
    """

    entity: Entity
    probability: float
    naming: float
    likeliest: int
    nearest: int
    referent: Referent


NO_REFERENT = Referent((), 1.0)


def _entity_of(parse: Parse, number: int, mention: Mention, voices: Voices) -> Entity:
    genders = {mention.gender or mention.family} & {"he", "she"}
    named = mention.form == "name" and mention.being == "person" and not is_office(parse.lower[mention.head])
    names = {parse.lower[token].rstrip(".") for token in name_tokens(parse, mention.head)} if named else set()
    present = (
        {voices.speaker[mention.head], voices.listener[mention.head]} if mention.family in genders else set()
    )
    return Entity(
        [number],
        genders,
        names - TITLES - MASCULINE - FEMININE,
        {parse.sentence_of[mention.head]: [number]},
        {mention.head},
        present,
    )


class Entities:
    """Which entity each mention belongs to so far."""

    def __init__(self, parse: Parse, mentions: list[Mention], voices: Voices) -> None:
        self.parse, self.mentions = parse, mentions
        self.of = [_entity_of(parse, number, mention, voices) for number, mention in enumerate(mentions)]
        self.referents = [
            NO_REFERENT if m.is_pronoun else Referent((n,), 1.0) for n, m in enumerate(mentions)
        ]

    def may_join(self, number: int, entity: Entity) -> bool:
        """Whether gender, names and binding against the entity's mentions in the sentence allow it."""
        mention, own = self.mentions[number], self.of[number]
        if entity is own or entity.closed:
            return entity is own
        if len(entity.genders | own.genders) > 1 or (
            own.names and entity.names and own.names.isdisjoint(entity.names)
        ):
            return False
        if not (own.present.isdisjoint(entity.heads) and own.heads.isdisjoint(entity.present)):
            return False
        named_object = not mention.is_pronoun and mention.role.relation in ("dobj", "iobj", "agent")
        if not named_object and (mention.family not in THIRD_PERSON or mention.case != "plain"):
            return True
        # "She asked Susan" is not about Susan asking.
        theme = self.parse.child(mention.role.predicate, "dobj") if mention.role.relation == "nsubj" else None
        if theme is not None and self.parse.lower[theme] in entity.names:
            return False
        beside = entity.by_sentence.get(self.parse.sentence_of[mention.head], ())[-20:]
        return all(binding_allows(self.parse, mention, self.mentions[other]) for other in beside)

    def options(self, number: int, antecedents: Chances, pooled: bool = True) -> list[Option]:
        """The entities that a mention may join, nearest first, each with the sum of its mentions'
        probabilities or, if they are not to be `pooled`, with the highest.
        """
        grouped: dict[Entity, Chances] = {}
        for other, probability in antecedents:
            grouped.setdefault(self.of[other], []).append((other, probability))
        options = []
        for entity, links in grouped.items():
            if self.may_join(number, entity):
                likeliest, highest = max(links, key=lambda link: link[1])
                total = sum(probability for _, probability in links)
                naming = sum(
                    probability for other, probability in links if not self.mentions[other].is_pronoun
                )
                referent = self._referent(links, total)
                options.append(
                    Option(entity, total if pooled else highest, naming, likeliest, links[0][0], referent)
                )
        return options

    def _referent(self, links: Chances, total: float) -> Referent:
        named = [
            (self.referents[other], probability)
            for other, probability in links
            if self.referents[other].mentions
        ]
        if not named:
            return NO_REFERENT
        best = max(named, key=lambda link: link[1] * link[0].reliability)[0]
        support = sum(probability * referent.reliability for referent, probability in named)
        # Several links to one entity back each other up, so a long chain does not decay with every step.
        return Referent(
            best.mentions, (support / (total + 1e-12)) ** 0.5 if len(links) > 1 else best.reliability
        )

    def join(self, number: int, option: Option, probability: float) -> None:
        """Merge a mention's entity with another.

        A pronoun takes its referent, and so does a noun from a name.
        """
        mention, referent = self.mentions[number], option.referent
        named = len(referent.mentions) == 1 and self.mentions[referent.mentions[0]].form == "name"
        if mention.is_pronoun or (mention.form == "noun" and named and probability > 0.8):
            self.referents[number] = Referent(referent.mentions, referent.reliability * probability)
        self.merge(self.of[number], option.entity)

    def merge(self, one: Entity, other: Entity) -> None:
        """Make two entities one."""
        small, large = sorted((one, other), key=lambda entity: len(entity.members))
        if small is large:
            return
        large.members += small.members
        large.genders |= small.genders
        large.heads |= small.heads
        large.present |= small.present
        large.names |= small.names
        for sentence, members in small.by_sentence.items():
            large.by_sentence.setdefault(sentence, []).extend(members)
        for member in small.members:
            self.of[member] = large

    def groups(self) -> list[list[int]]:
        """Every entity's mentions, in the order of the text."""
        return [sorted(entity.members) for entity in dict.fromkeys(self.of)]

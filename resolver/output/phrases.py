"""The short, definite wording of an entity, to stand where a pronoun stood."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from resolver.discourse.chains import Discourse
from resolver.output.spelling import Speller
from resolver.output.trimming import MOST_NAME_WORDS, Trimmed, as_used, counted_noun, trim
from resolver.syntax.mentions import Mention, conjuncts, describe, extent, named_span
from resolver.syntax.words import PRONOUNS, THIRD_PERSON

MOST_MEMBERS = 3
_RIVALS_BACK = 6


class Phrase(NamedTuple):
    """Words as they stand inside a sentence. With `fixed_case`, they take no capital at its start.

    `heads` are the head tokens of its members. `definite` is false for a kind, such as "dogs", and `general`
    is as in `Trimmed`. `owned` says that it starts with a possessor's name.
    `source` is the mention that it words.
    """

    text: str
    plural: bool
    heads: tuple[int, ...] = ()
    fixed_case: bool = False
    definite: bool = True
    general: bool = False
    owned: bool = False
    source: Mention | None = None


class Use(NamedTuple):
    """Where a phrase is wanted: the token that it replaces, if any, and what that shows about it."""

    token: int | None
    possessive: bool = False
    person: bool = False


def _joined(members: Sequence[Phrase | None]) -> Phrase | None:
    """The phrases as "A", "A and B" or "A, B and C"; None if one is missing, or the list is too long."""
    phrases = [phrase for phrase in members if phrase]
    if len(phrases) < len(members) or len(phrases) < 2:
        return members[0] if len(members) == 1 else None
    texts = [phrase.text for phrase in phrases]
    text = f"{', '.join(texts[:-1])} and {texts[-1]}"
    if len(phrases) > MOST_MEMBERS or len(set(texts)) < len(texts) or text.count(" ") > MOST_NAME_WORDS:
        return None
    heads = tuple(head for phrase in phrases for head in phrase.heads)
    return phrases[0]._replace(text=text, plural=True, heads=heads, source=None)


class Phraser:
    """Finds the phrases of one document. A pronoun inside one is replaced if it has `least` confidence."""

    def __init__(self, discourse: Discourse, least: float = 0.0) -> None:
        self._discourse, self._parse, self._least = discourse, discourse.parse, least
        self.speller = Speller(discourse.parse)
        self.group_of = {number: place for place, group in enumerate(discourse.groups) for number in group}
        # A coordination shares its head with its first member, which comes after it.
        self.number_at = {mention.head: number for number, mention in enumerate(discourse.mentions)}

    @cached_property
    def _heads_by_lemma(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for head in sorted(self.number_at):
            found[self._parse.lemmas[head]].append(head)
        return found

    def _has_rival(self, head: int, token: int) -> bool:
        """Whether another entity with the same noun is mentioned from this one's sentence up to a token."""
        heads, own = self._heads_by_lemma[self._parse.lemmas[head]], self.number_at.get(head)
        start, end = bisect_left(heads, self._parse.sentence(head).start), bisect_left(heads, token)
        groups = {
            self.group_of[self.number_at[other]] for other in heads[max(start, end - _RIVALS_BACK) : end]
        }
        return own is not None and bool(groups - {self.group_of[own]})

    def _mention_at(self, head: int) -> Mention:
        known = self._discourse.mentions[self.number_at[head]] if head in self.number_at else None
        return (
            known
            if known and known.form != "coordination"
            else describe(self._parse, *extent(self._parse, head), head)
        )

    def _named_by_link(self, head: int, use: Use, depth: int) -> Phrase | None:
        link = self._discourse.links.get(self.number_at.get(head, -1))
        if not link or link.kind != "entity" or link.confidence < self._least or len(link.antecedents) != 1:
            return None
        person = PRONOUNS.get(self._parse.lower[head], "_")[0] in ("he", "she", "i", "you")
        return self._phrase(
            self._discourse.mentions[link.antecedents[0]], use._replace(person=person), depth + 1
        )

    def _same_voice(self, one: int, other: int) -> bool:
        voices = self._discourse.voices
        known = voices.voice[one] or voices.quotation[one] == voices.quotation[other]
        listener = (
            PRONOUNS[self._parse.lower[one]].family != "you" or voices.listener[one] == voices.listener[other]
        )
        return bool(known) and voices.voice[one] == voices.voice[other] and listener

    def _owner(self, owner: int, mention: Mention, use: Use, depth: int) -> Phrase | None:
        """What goes before a noun that has a possessor: "Ann's", "my", or "the" in place of a stack."""
        word, is_person = self._parse.lower[owner], mention.being == "person"
        family = PRONOUNS[word].family if word in PRONOUNS else ""
        of_speaker = bool(family) and family not in THIRD_PERSON
        if of_speaker and use.token is not None and self._same_voice(owner, use.token):
            return Phrase(word, False)
        in_name = mention.form == "name" and not family
        if not depth and (in_name or not use.possessive) and family != "we":
            as_owner = use._replace(possessive=True, person=False)
            if family:
                name = self._named_by_link(owner, as_owner, depth)
            else:
                name = self._phrase(self._mention_at(owner), as_owner, depth + 1)
            if name and not name.owned and name.text.count(" ") < 3:
                return name._replace(text=self.speller.possessive(name.text, name.plural), owned=True)
            if family in THIRD_PERSON and is_person:
                return Phrase(word, False)
        has_rival = use.token is not None and self._has_rival(mention.head, use.token)
        return None if of_speaker or has_rival or (depth and is_person) else Phrase("the", False)

    def _spelled(self, trimmed: Trimmed, mention: Mention, use: Use, depth: int) -> Phrase | None:
        speller, head, is_name = self.speller, mention.head, mention.form == "name"
        if not all(map(speller.can_copy, trimmed.tokens)) or use.token in trimmed.tokens:
            return None
        if use.token is not None and (
            (trimmed.partial and self._has_rival(head, use.token))
            or (speller.is_shouted(head) and not speller.is_shouted(use.token))
        ):
            return None
        text = speller.spell(trimmed.tokens, is_name)
        opening = Phrase("the", False) if trimmed.article else None
        if trimmed.owner is not None and not (opening := self._owner(trimmed.owner, mention, use, depth)):
            return None
        first = trimmed.tokens[0]
        return Phrase(
            f"{opening.text} {text}" if opening else text,
            mention.plural,
            (head,),
            opening.fixed_case if opening else speller.keeps_lower_case(first, is_name and first == head),
            bool(opening) or is_name or self._parse.tags[first] == "DT",
            trimmed.general,
            bool(opening and opening.owned),
            mention,
        )

    def _coordination(self, mention: Mention, use: Use, depth: int) -> Phrase | None:
        parse = self._parse
        members = [self._mention_at(head) for head in conjuncts(parse, mention.head) if head < mention.end]
        between = [parse.lower[one.head + 1 : other.first] for one, other in pairwise(members)]
        # A conjunct after a longer phrase may belong to the end of that phrase.
        if (
            not between
            or between[-1][-1:] not in (["and"], ["&"])
            or any(len(words) > 2 for words in between)
        ):
            return None
        # In "the old doors and windows", the later nouns share what stands before the first.
        shared = [m for m in members[1:] if m.form == "noun" and parse.child(m.head, "det", "poss") is None]
        phrases = []
        for member in members:
            if member.is_pronoun:
                phrases.append(
                    self._named_by_link(member.head, use, depth)
                    if member.family in THIRD_PERSON and not depth
                    else None
                )
            elif trimmed := trim(parse, member, member.being == "person", not use.possessive):
                bare = trimmed._replace(article=False) if member in shared else trimmed
                phrases.append(self._spelled(bare, member, use, depth))
            else:
                return None
        return _joined(phrases) if mention.plural else None

    def _phrase(self, mention: Mention, use: Use, depth: int = 0) -> Phrase | None:
        if mention.is_pronoun:
            return None
        if mention.form == "coordination":
            return self._coordination(mention, use, depth)
        counted = counted_noun(self._parse, mention.head)
        inner = as_used(self._parse, mention) if counted is None else self._mention_at(counted)
        trimmed = trim(self._parse, inner, use.person or inner.being == "person", not use.possessive)
        if trimmed and counted is not None:
            trimmed = trimmed._replace(article=trimmed.owner is None, general=True)
        return trimmed and self._spelled(trimmed, inner, use, depth)

    def _subject_of_predicate(self, number: int) -> int:
        """For "a queue" in "fastq is a queue", the number of "fastq"."""
        parse, mentions = self._parse, self._discourse.mentions
        head = mentions[number].head
        subject = parse.child(parse.heads[head], "nsubj") if parse.deps[head] == "attr" else None
        other = self.number_at.get(-1 if subject is None else subject)
        if other is None or mentions[number].form == "name" or mentions[other].is_pronoun:
            return number
        return (
            other
            if mentions[other].form == "name" and mentions[other].plural == mentions[number].plural
            else number
        )

    def phrase(self, antecedents: Sequence[int], use: Use) -> Phrase | None:
        """The wording of one or several mentions, or None if it is in doubt."""
        mentions = self._discourse.mentions
        return _joined([self._phrase(mentions[self._subject_of_predicate(n)], use) for n in antecedents])

    def name(self, group: Sequence[int]) -> str:
        """An entity's earliest proper name, or else the phrase that most of its pronouns stand for."""
        mentions, links = self._discourse.mentions, self._discourse.links
        votes = Counter(links[n].antecedents for n in group if n in links and links[n].antecedents)
        names = [n for n in group if mentions[n].form == "name"]
        nouns = [n for n in group if not mentions[n].is_pronoun]
        choices = [
            *((n,) for n in names),
            *(chosen for chosen, _ in votes.most_common()),
            *((n,) for n in nouns),
        ]
        for chosen in choices[:_RIVALS_BACK]:
            if phrase := self.phrase(chosen, Use(None)):
                return phrase.text
        return " ".join(named_span(self._parse, mentions[(nouns or group)[0]]).text.split())

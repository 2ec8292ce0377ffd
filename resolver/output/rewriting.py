"""Replace mentions by the names of what they stand for, and leave every other character alone.

A wrong rewrite is worse than none, so whatever is in doubt stays as it is.
"""

import re
from bisect import bisect_right
from typing import NamedTuple

from resolver.discourse.chains import Discourse
from resolver.edits import Edit
from resolver.output.fit import phrase_objection
from resolver.output.options import Rewriting
from resolver.output.phrases import Phrase, Phraser, Use
from resolver.output.places import place_objection
from resolver.output.spelling import is_code, opens_sentence
from resolver.output.verbs import fitted_verbs
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse
from resolver.syntax.possessives import possessive_chance
from resolver.syntax.roles import subject_of
from resolver.syntax.words import DEMONSTRATIVES, THIRD_PERSON

# Between these chances that "her" is possessive, it stays.
OBJECT_BELOW, POSSESSIVE_ABOVE = 0.25, 0.8
_CONTEXT_TOKENS = 6
_POINTS_BACK = DEMONSTRATIVES | {"the"}
_DESCRIBES = ("appos", "attr", "oprd", "compound", "nmod")
_NOT_MODIFIERS = ("det", "case", "punct", "cc", "conj")
_PLAIN_NAME = re.compile(r"[^\W_](?:[^\W_]|[ .'’-]){0,60}")


class Replacement(NamedTuple):
    """The edits that replace a mention, the mention's own first.

    `names` are the mentions that give its wording. There are none for "I" and "you", which can never be left
    to follow a name: "Ann lost my keys".
    """

    number: int
    names: tuple[int, ...]
    edits: tuple[Edit, ...]


def _words(parse: Parse, first: int, end: int) -> str:
    return "".join(" " * parse.spaced[token] + parse.words[token] for token in range(first, end))


class Rewriter:
    """Works out each replacement by itself. `objections` says why other pronouns must stay."""

    def __init__(self, discourse: Discourse, options: Rewriting, phraser: Phraser) -> None:
        self._discourse, self._parse, self._options = discourse, discourse.parse, options
        self._phraser, self._speller = phraser, phraser.speller
        self._turn_starts = [turn.first for turn in discourse.parse.turns]
        self.objections: dict[int, str] = {}

    def replacements(self) -> list[Replacement]:
        """Every replacement that can be made, in the order of the text."""
        found = []
        for number in self._discourse.links:
            outcome = self._of_pronoun(number)
            if isinstance(outcome, Replacement):
                found.append(outcome)
            elif outcome:
                self.objections[number] = outcome
        found = self._without_mixed_persons(found)
        for group in self._discourse.groups if self._options.descriptions else ():
            found += self._of_descriptions(group)
        taken: set[int] = set()
        kept = []
        for replacement in sorted(found, key=lambda replacement: replacement.edits[0]):
            # A faulty parse can give two subjects one verb.
            places = {offset for edit in replacement.edits for offset in range(edit.start, edit.end)}
            if taken.isdisjoint(places):
                taken |= places
                kept.append(replacement)
        return kept

    def _without_mixed_persons(self, found: list[Replacement]) -> list[Replacement]:
        """Drop the replacements of a sentence's "I" if its "my" must stay, and the reverse."""
        mentions, replaced = self._discourse.mentions, {replacement.number for replacement in found}

        def person(number: int) -> tuple[int, int, str]:
            head = mentions[number].head
            return (
                self._parse.sentence_of[head],
                self._discourse.voices.quotation[head],
                mentions[number].family,
            )

        staying = {person(number) for number in self._discourse.links if number not in replaced}
        mixed = {r.number for r in found if not r.names and person(r.number) in staying}
        self.objections |= dict.fromkeys(mixed, "another word for this person in the sentence must stay")
        return [replacement for replacement in found if replacement.number not in mixed]

    def _is_possessive(self, number: int) -> bool | None:
        """Whether a pronoun is possessive, or None if "her" could be read either way."""
        parse, pronoun, group_of = self._parse, self._discourse.mentions[number], self._phraser.group_of
        token, sentence = pronoun.head, parse.sentence(pronoun.head)
        if parse.lower[token] != "her":
            return pronoun.case == "possessive"
        after_verb = token > sentence.start and parse.tags[token - 1][0] == "V"
        head = subject_of(parse, token - 1) if after_verb else None
        subject = None if head is None else self._phraser.number_at.get(head)
        is_subject = None if subject is None else group_of[subject] == group_of[number]
        before = _words(parse, max(sentence.start, token - _CONTEXT_TOKENS), token)
        after = _words(parse, token + 1, min(sentence.stop, token + _CONTEXT_TOKENS))
        share, as_parsed = possessive_chance(before, after, is_subject), parse.deps[token] == "poss"
        # As an object of her own verb she would be "herself".
        if share >= POSSESSIVE_ABOVE or (as_parsed and (is_subject or (share >= 0.5 and not after_verb))):
            return True
        return False if share <= OBJECT_BELOW or (share < 0.5 and not as_parsed) else None

    def _given_speaker(self, pronoun: Mention) -> Phrase | None:
        """The name that the caller gave to whoever says "I", if it could not be taken for markup."""
        place = bisect_right(self._turn_starts, pronoun.head) - 1
        if pronoun.family != "i" or place < 0 or self._discourse.voices.quotation[pronoun.head]:
            return None
        _, end, name, label = self._parse.turns[place]
        usable = pronoun.head < end and label < 0 and _PLAIN_NAME.fullmatch(name)
        return Phrase(name.strip(), False, fixed_case=True) if usable else None

    def _of_pronoun(self, number: int) -> Replacement | str:
        """A replacement, or the reason for none; no reason if the pronoun was never in question."""
        parse, options = self._parse, self._options
        pronoun, link = self._discourse.mentions[number], self._discourse.links[number]
        token, speaks = pronoun.head, options.speakers and pronoun.family in ("i", "you")
        phrase = self._given_speaker(pronoun) if speaks else None
        linked = link.kind == "entity" and link.antecedents and link.confidence >= options.confidence
        if not (phrase or linked) or not (pronoun.family in THIRD_PERSON or speaks):
            return ""
        if self._discourse.voices.quotation[token] and not options.quotations:
            return "it is in a quotation"
        if (possessive := self._is_possessive(number)) is None:
            return '"her" may be the object or a possessive'
        if objection := place_objection(parse, self._speller, pronoun, possessive):
            return objection
        antecedents = () if phrase else link.antecedents
        use = Use(token, possessive, pronoun.family not in ("it", "they"))
        if not (phrase := phrase or self._phraser.phrase(antecedents, use)):
            return "there is no short, clear phrase for it"
        if objection := phrase_objection(parse, pronoun, phrase, possessive):
            return objection
        to_singular = pronoun.family in ("they", "i", "you") and not phrase.plural
        if (verbs := {} if possessive else fitted_verbs(parse, token, to_singular)) is None:
            return "its verb cannot be made to fit"
        changed = [Edit(parse.starts[verb], parse.ends[verb], word) for verb, word in verbs.items()]
        edits = (self._edit(token, token + 1, phrase, possessive), *changed)
        if not all(parse.is_prose(edit.start, edit.end) for edit in edits):
            return "there is markup inside its words"
        return Replacement(number, () if speaks else antecedents, edits)

    def _edit(self, first: int, end: int, phrase: Phrase, possessive: bool) -> Edit:
        """A phrase in the place and the case of some tokens."""
        parse = self._parse
        text = self._speller.possessive(phrase.text, phrase.plural) if possessive else phrase.text
        opens = first == parse.sentence(first).start or (
            parse.words[first] != "I" and opens_sentence(parse, first)
        )
        if self._speller.is_shouted(first) and not any(is_code(word) or "&" in word for word in text.split()):
            text = text.upper()
        elif opens and self._speller.written(first)[0].isupper() and not phrase.fixed_case:
            text = text[0].upper() + text[1:]
        # One full stop ends both "Acme Corp." and the sentence.
        stop = end < len(parse) and parse.words[end] == "." and not parse.spaced[end]
        return Edit(parse.starts[first], parse.ends[end - 1], text.removesuffix(".") if stop else text)

    def _is_description(self, mention: Mention) -> bool:
        """Whether a mention is like "the company": it points back, and says nothing more."""
        parse, head = self._parse, mention.head
        if mention.form != "noun" or mention.first != head - 1 or parse.lower[head - 1] not in _POINTS_BACK:
            return False
        describes = parse.deps[head] in _DESCRIBES or parse.lower[parse.heads[head]] == "as"
        modified = any(parse.deps[child] not in _NOT_MODIFIERS for child in parse.children[head])
        quoted = self._discourse.voices.quotation[head] and not self._options.quotations
        return not (describes or modified or quoted)

    def _of_description(self, number: int, name: int) -> Replacement | None:
        parse, mention = self._parse, self._discourse.mentions[number]
        possessive = parse.child(mention.head, "case") == mention.head + 1
        first, end = mention.first, mention.head + 1 + possessive
        phrase = self._phraser.phrase((name,), Use(mention.head, possessive, mention.being == "person"))
        if (
            not phrase
            or phrase.plural != mention.plural
            or phrase_objection(parse, mention, phrase, possessive)
        ):
            return None
        if not parse.is_prose(parse.starts[first], parse.ends[end - 1]):
            return None
        return Replacement(number, (name,), (self._edit(first, end, phrase, possessive),))

    def _of_descriptions(self, group: list[int]) -> list[Replacement]:
        """The descriptions that follow an entity's name."""
        mentions, confidences = self._discourse.mentions, self._discourse.confidences
        # An entity's first mention has no link of its own to doubt.
        sure = [n for n in group if n == group[0] or confidences[n] >= self._options.confidence]
        name = next((number for number in sure if mentions[number].form == "name"), len(mentions))
        found = (
            self._of_description(n, name) for n in sure if n > name and self._is_description(mentions[n])
        )
        return [replacement for replacement in found if replacement]

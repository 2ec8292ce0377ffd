"""Replace mentions by the names of what they stand for, and leave every other character alone.

A wrong rewrite is worse than none, so whatever is in doubt stays as it is.
"""

from bisect import bisect_right
from typing import NamedTuple

from resolver.discourse.chains import Discourse
from resolver.edits import Edit
from resolver.output.options import Rewriting
from resolver.output.phrases import Phrase, Phraser, Use
from resolver.output.places import phrase_objection, place_objection
from resolver.output.spelling import is_code, opens_sentence
from resolver.output.verbs import fitted_verbs
from resolver.syntax.constraints import CLASHES, agreement
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse
from resolver.syntax.possessives import possessive_chance
from resolver.syntax.roles import subject_of
from resolver.syntax.words import DEMONSTRATIVES, THIRD_PERSON

# Between these chances that "her" is possessive, it stays.
OBJECT_BELOW, POSSESSIVE_ABOVE = 0.25, 0.8
_CONTEXT_TOKENS = 6


class Replacement(NamedTuple):
    """The edits that replace a mention, the mention's own first, and the mentions that give its wording."""

    number: int
    antecedents: tuple[int, ...]
    edits: tuple[Edit, ...]


def _words(parse: Parse, first: int, end: int) -> str:
    return "".join(" " * parse.spaced[token] + parse.words[token] for token in range(first, end))


def _clashes(pronoun: Mention, antecedent: Mention) -> bool:
    """Whether a common noun is of another number or kind than a third-person pronoun."""
    checked = antecedent.form == "noun" and pronoun.family in THIRD_PERSON
    return checked and agreement(pronoun.family, antecedent) == CLASHES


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

    def _is_possessive(self, number: int) -> bool | None:
        """None if "her" could be read either way."""
        parse, pronoun = self._parse, self._discourse.mentions[number]
        token, sentence = pronoun.head, parse.sentence(pronoun.head)
        if parse.lower[token] != "her":
            return pronoun.case == "possessive"
        subject = (
            subject_of(parse, token - 1)
            if token > sentence.start and parse.tags[token - 1][0] == "V"
            else None
        )
        other = self._phraser.number_at.get(-1 if subject is None else subject)
        is_subject = (
            None if other is None else self._phraser.group_of[other] == self._phraser.group_of[number]
        )
        before = _words(parse, max(sentence.start, token - _CONTEXT_TOKENS), token)
        after = _words(parse, token + 1, min(sentence.stop, token + _CONTEXT_TOKENS))
        share = possessive_chance(before, after, is_subject)
        # As an object of her own verb she would be "herself".
        if is_subject and parse.deps[token] == "poss":
            return True
        if share <= OBJECT_BELOW or (share < 0.5 and parse.deps[token] != "poss"):
            return False
        return (
            True
            if share >= POSSESSIVE_ABOVE or (share >= 0.5 and subject is None and parse.deps[token] == "poss")
            else None
        )

    def _speaker(self, pronoun: Mention) -> Phrase | None:
        """The name that a label or the caller gave to whoever says "I"."""
        place = bisect_right(self._turn_starts, pronoun.head) - 1
        turn = self._parse.turns[place] if place >= 0 else None
        if (
            pronoun.family != "i"
            or not turn
            or pronoun.head >= turn.end
            or turn.label >= 0
            or not turn.speaker.strip()
        ):
            return None
        quoted = self._discourse.voices.quotation[pronoun.head]
        return None if quoted else Phrase(" ".join(turn.speaker.split()), False, fixed_case=True)

    def _of_pronoun(self, number: int) -> Replacement | str:
        """A replacement, or the reason for none; no reason if the pronoun was never in question."""
        parse, options = self._parse, self._options
        pronoun, link = self._discourse.mentions[number], self._discourse.links[number]
        token, speaks = pronoun.head, options.speakers and pronoun.family in ("i", "you")
        phrase = self._speaker(pronoun) if speaks else None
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
        if len(antecedents) == 1 and _clashes(pronoun, self._discourse.mentions[antecedents[0]]):
            return "the phrase does not agree with it"
        use = Use(token, possessive, pronoun.family not in ("it", "they"))
        if not (phrase := phrase or self._phraser.phrase(antecedents, use)):
            return "there is no short, clear phrase for it"
        if phrase.heads and (objection := phrase_objection(parse, pronoun, phrase, possessive)):
            return objection
        to_singular = pronoun.family in ("they", "i", "you") and not phrase.plural
        if (verbs := {} if possessive else fitted_verbs(parse, token, to_singular)) is None:
            return "its verb cannot be made to fit"
        if possessive:
            phrase = phrase._replace(text=self._speller.possessive(phrase.text, phrase.plural))
        changed = [Edit(parse.starts[verb], parse.ends[verb], word) for verb, word in verbs.items()]
        return Replacement(number, antecedents, (self._edit(token, token + 1, phrase), *changed))

    def _edit(self, first: int, end: int, phrase: Phrase) -> Edit:
        """A phrase in the place and the case of some tokens."""
        parse, text = self._parse, phrase.text
        opens = (
            first == parse.sentence(first).start
            if parse.words[first] == "I"
            else opens_sentence(parse, first)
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
        said_of = (
            parse.deps[head] in ("appos", "attr", "oprd", "compound", "nmod")
            or parse.lower[parse.heads[head]] == "as"
        )
        others = [
            c for c in parse.children[head] if parse.deps[c] not in ("det", "case", "punct", "cc", "conj")
        ]
        points_back = parse.lower[head - 1] in {"the", *DEMONSTRATIVES} and mention.first == head - 1
        quoted = self._discourse.voices.quotation[head] and not self._options.quotations
        return mention.form == "noun" and points_back and not (said_of or others or quoted)

    def _of_descriptions(self, group: list[int]) -> list[Replacement]:
        parse, mentions = self._parse, self._discourse.mentions
        found = []
        name: int | None = None
        for number in group:
            mention, head = mentions[number], mentions[number].head
            # An entity's first mention has no link of its own to doubt.
            if number != group[0] and self._discourse.confidences[number] < self._options.confidence:
                continue
            if mention.form == "name" and name is None:
                name = number
            elif name is not None and self._is_description(mention):
                possessive = parse.child(head, "case") == head + 1
                phrase = self._phraser.phrase((name,), Use(head, possessive, mention.being == "person"))
                between = parse.text[parse.ends[head - 1] : parse.starts[head]]
                whole = between.isspace() and (not possessive or parse.ends[head] == parse.starts[head + 1])
                if (
                    phrase
                    and whole
                    and phrase.plural == mention.plural
                    and not phrase_objection(parse, mention, phrase, possessive)
                ):
                    text = self._speller.possessive(phrase.text, phrase.plural) if possessive else phrase.text
                    edit = self._edit(head - 1, head + 1 + possessive, phrase._replace(text=text))
                    found.append(Replacement(number, (name,), (edit,)))
        return found

"""Choose the mentions that each mention is compared with. Their number is bounded, so time stays linear."""

from collections import defaultdict
from collections.abc import Iterator

from resolver.discourse.mention_features import Sheet, code
from resolver.syntax.mentions import Mention
from resolver.syntax.roles import subject_of
from resolver.syntax.words import THIRD_PERSON

PRONOUN_WINDOW, NOUN_WINDOW = 40, 12
ALIKE, PEOPLE, KINDRED, SAME_VOICE = 6, 10, 8, 3


def _anticipated(sheet: Sheet, mention: Mention) -> int | None:
    """The head that a pronoun names or may point forward to: its speaker, its listener, or the subject after
    a fronted phrase.
    """
    parse = sheet.parse
    if mention.family not in THIRD_PERSON:
        return (sheet.voices.listener if mention.family == "you" else sheet.voices.speaker)[mention.head]
    for token in parse.ancestors(mention.head):
        if parse.deps[token] in ("advcl", "prep", "npadvmod") and token < parse.heads[token]:
            subject = subject_of(parse, parse.heads[token])
            return subject if subject is not None and subject > mention.head else None
    return None


class _Recent:
    """The latest mention of each of the last few different heads."""

    def __init__(self, size: int) -> None:
        self._size, self.latest = size, dict[int, int]()

    def add(self, lemma: int, number: int) -> None:
        self.latest.pop(lemma, None)
        self.latest[lemma] = number
        if len(self.latest) > self._size:
            del self.latest[next(iter(self.latest))]


def candidates_of(sheet: Sheet) -> Iterator[list[int]]:
    """For each mention, nearest first: those just before it, earlier ones that share a word with it, and the
    last few people or things of its kind.
    """
    mentions, heads = sheet.mentions, sheet["head"].tolist()
    by_head = {head: number for number, head in reversed(list(enumerate(heads)))}
    words = zip(*(sheet[column].tolist() for column in ("lemma", "given", "acronym", "string")), strict=True)
    voices = sheet["voice"].tolist()
    seen: dict[object, list[int]] = defaultdict(list)
    people, names = _Recent(PEOPLE), _Recent(KINDRED)
    kinds: dict[tuple[str, bool], _Recent] = defaultdict(lambda: _Recent(KINDRED))
    for number, (mention, own) in enumerate(zip(mentions, words, strict=True)):
        window = PRONOUN_WINDOW if mention.family in THIRD_PERSON else NOUN_WINDOW
        found = set(range(max(number - window, 0), number))
        keys = {word for word in own if word}
        for key in keys:
            found.update(seen[key][-ALIKE:], () if mention.is_pronoun else seen[key][:1])
        if mention.being == "person" or mention.form == "name":
            found.update(people.latest.values(), seen[code("i")][-2:], seen[code("you")][-2:])
        if mention.family in ("", "they", "we") and mention.being != "thing":
            found.update(names.latest.values(), kinds[mention.being, mention.plural].latest.values())
        if mention.family and mention.family not in THIRD_PERSON:
            found.update(seen[mention.family, voices[number]][-SAME_VOICE:])
            found.update(seen[code("he")][-2:], seen[code("she")][-2:])
        if mention.family and (head := _anticipated(sheet, mention)) in by_head:
            found.add(by_head[head])
        ordered = sorted(found, reverse=True)
        yield [other for other in ordered if heads[other] != mention.head]
        for word in (*keys, (mention.family, voices[number])):
            seen[word].append(number)
        if not mention.is_pronoun:
            kinds[mention.being, mention.plural].add(own[0], number)
            if mention.plural:
                kinds["unknown", True].add(own[0], number)
            if mention.being == "person":
                people.add(own[0], number)
            elif mention.form == "name":
                names.add(own[0], number)

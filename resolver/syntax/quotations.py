"""Find direct quotations, and the words round them that say who speaks and to whom."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from resolver.syntax.mentions import describe, is_head
from resolver.syntax.parse import Parse
from resolver.syntax.roles import subject_of
from resolver.syntax.words import SPEECH_VERBS

LONGEST = 400
"""The most tokens between marks whose direction is not certain, or that stand in different blocks."""
_OPENS, _EITHER, _CLOSES = 1, 0, -1
_CURLED = {"“": _OPENS, "«": _OPENS, "„": _OPENS, "‘": _OPENS, "`": _OPENS, "”": _CLOSES, "»": _CLOSES}
_ELISIONS = frozenset("bout cause em n round til till tis twas twere twill twould".split())
_SAYING = SPEECH_VERBS | frozenset(
    "acknowledge agree argue comment conclude confess echo ejaculate gasp growl interpose interrupt joke "
    "plead pursue rejoin resume retort roar sob stammer state stress tweet urge wonder".split()
)


class Attribution(NamedTuple):
    """The head tokens of a quotation's speaker and listener, or -1."""

    speaker: int = -1
    listener: int = -1


def _direction(parse: Parse, token: int) -> int:
    """Whether a mark opens or closes, by what it touches and then by its shape."""
    block, words = parse.block(token), parse.words
    if token in (block.start, block[-1]):
        return _OPENS if token == block.start else _CLOSES
    left = not parse.spaced[token] and words[token - 1] not in ("(", "[", "--", "—", '"', "'")
    right = not parse.spaced[token + 1] and words[token + 1] not in ".,;:!?)]"
    if left != right:
        return _CLOSES if left else _OPENS
    return _CURLED.get(parse.text[parse.starts[token]], _EITHER)


def _double_quoted(parse: Parse) -> Iterator[range]:
    first = last = -1
    is_sure = False
    for token in [*(token for token, word in enumerate(parse.words) if word == '"'), len(parse)]:
        direction = _direction(parse, token) if token < len(parse) else _OPENS
        if first >= 0:
            block = parse.block(last)
            # A speech of several paragraphs opens each of them, and closes only the last.
            if token == block.stop < len(parse) and is_sure:
                last = token
                continue
            reaches = token - last < LONGEST or (is_sure and token in block)
            if reaches and (direction == _CLOSES or (direction == _EITHER and token in block)):
                yield range(first, token + 1)
                first = -1
                continue
            if is_sure:
                yield range(first, min(token, block.stop, last + LONGEST))
        first = last = -1 if direction == _CLOSES else token
        is_sure = direction == _OPENS


def _single_quoted(parse: Parse) -> Iterator[range]:
    """Single marks are apostrophes too, so a quotation needs both, and a sure closing mark wins."""
    first = last = doubtful = -1
    for token in [*(token for token, word in enumerate(parse.words) if word == "'"), len(parse)]:
        direction = _direction(parse, token) if token < len(parse) else _OPENS
        following = parse.lower[token + 1] if token + 1 < len(parse) else ""
        if direction == _OPENS and (following in _ELISIONS or following[:1].isdigit()):
            continue
        if first >= 0 and token == parse.block(last).stop < len(parse) and doubtful < 0:
            last = token
            continue
        if first >= 0 and (direction == _OPENS or token not in parse.block(last) or token - last > LONGEST):
            if doubtful >= 0:
                yield range(first, doubtful + 1)
            first = -1
        if direction == _OPENS:
            first, last, doubtful = token, token, -1
        elif first >= 0 and direction == _CLOSES:
            if parse.lower[token - 1].endswith(("s", "in")) or parse.lower[token - 1] in ("o", "an", "th"):
                doubtful = token if doubtful < 0 else doubtful
            else:
                yield range(first, token + 1)
                first = -1


def quotations_in(parse: Parse) -> list[range]:
    """The tokens of each quotation with its marks, in order, and an outer one before those inside it.

    One that would lie across the edge of another, or more than three deep, is left out.
    """
    found = [*parse.block_quotes, *_double_quoted(parse), *_single_quoted(parse)]
    kept: list[range] = []
    ends: list[int] = []
    for span in sorted(set(found), key=lambda span: (span.start, -span.stop)):
        ends = [end for end in ends if end > span.start]
        if len(ends) < 3 and (not ends or span.stop <= ends[-1]):
            kept.append(span)
            ends.append(span.stop)
    return kept


def _can_speak(parse: Parse, token: int | None, outside: range) -> bool:
    if token is None or token not in outside or not is_head(parse, token):
        return False
    mention = describe(parse, token, token + 1, token)
    if mention.is_pronoun:
        return mention.family not in ("", "it")
    return mention.form == "name" or mention.being != "thing"


def _parties(parse: Parse, verb: int, speaker: int | None, outside: range) -> Attribution:
    if speaker is None or not _can_speak(parse, speaker, outside) or parse.deps[speaker] == "nsubjpass":
        return Attribution()
    to = next((child for child in parse.children[verb] if parse.lower[child] == "to"), None)
    told = parse.lemmas[verb] in ("tell", "ask", "warn", "beg", "urge", "promise")
    listener = (
        parse.child(to, "pobj") if to is not None else parse.child(verb, "dobj", "dative") if told else None
    )
    if listener is None or listener == speaker or not _can_speak(parse, listener, outside):
        return Attribution(speaker)
    return Attribution(speaker, -1 if parse.lower[listener].endswith(("self", "selves")) else listener)


def _noun_from(parse: Parse, tokens: range) -> int | None:
    """The head of the noun phrase that some tokens start with, by their tags alone."""
    head = None
    for token in tokens[:8]:
        tag = parse.tags[token]
        if tag == "PRP" and token == tokens.start:
            return token
        if tag.startswith("NN"):
            head = token
        elif tag not in ("POS", "HYPH") and (
            head is not None or tag not in ("DT", "PRP$", "JJ", "JJR", "CD")
        ):
            break
    return head


def _named_after(parse: Parse, quotation: range, outside: range) -> Attribution:
    """The speaker in '"Go," said Ann' or '"Go," Ann told him'."""
    ending = parse.words[quotation[-1] - 1] if len(quotation) > 1 else "."
    if outside and parse.words[outside.start] in (",", "--", "—"):
        ending, outside = ",", outside[1:]
    if not outside or ending not in (",", "?", "!", "--", "—", "...", ";"):
        return Attribution()
    first = outside.start
    if parse.lower[first : first + 2] == ["according", "to"]:
        return _parties(parse, first, _noun_from(parse, outside[2:]), outside)._replace(listener=-1)
    goes_on = ending == "," or parse.words[first][0].islower()
    if parse.tags[first] in ("VBD", "VBZ", "VBN") and goes_on:
        return _parties(parse, first, _noun_from(parse, outside[1:]), outside)
    if not goes_on and not parse.tags[first].startswith("NNP"):
        return Attribution()
    for verb in outside[:20]:
        if parse.words[verb] in (".", "!", "?"):
            break
        subject = parse.child(verb, "nsubj")
        if parse.tags[verb].startswith("V") and subject is not None and subject in outside:
            # '"Go," Ann smiled' needs no verb of speech, but '"Go," the title, is good' has no speaker.
            is_speech = parse.words[quotation.start + 1][0].isupper() and parse.lemmas[verb] != "be"
            opens = _noun_from(parse, outside) == subject or parse.left_edge(subject) == first
            if opens and (parse.lemmas[verb] in _SAYING or (goes_on and is_speech and verb - first < 5)):
                return _parties(parse, verb, subject, outside)
    return Attribution()


def _named_before(parse: Parse, outside: range) -> Attribution:
    """The speaker in 'Ann said, "Go"' or 'Ann says that "we won"'."""
    if not outside:
        return Attribution()
    introduces = parse.words[outside[-1]] in (",", ":", "--", "—")
    sentence = parse.sentence(outside[-1])
    for verb in reversed(outside[-25:] if introduces else outside[-2:]):
        if verb not in sentence or parse.words[verb] in (".", "!", "?"):
            break
        if parse.lemmas[verb] in _SAYING and parse.tags[verb].startswith("V"):
            if not introduces and (parse.lemmas[verb] == "call" or parse.tags[outside[-1]][0] not in "VI"):
                break
            speaker = subject_of(parse, verb)
            if speaker is None or speaker not in outside:
                speaker = _noun_from(parse, range(verb + 1, outside.stop))
            return _parties(parse, verb, speaker, outside)
    return Attribution()


def _attribution(parse: Parse, quotation: range, before: range, after: range) -> Attribution:
    if before and before.stop == parse.block(quotation.start).start and parse.words[before[-1]] != ":":
        before = range(0)
    after = range(after.start, min(after.stop, parse.block(quotation[-1]).stop))
    found = _named_after(parse, quotation, after)
    return found if found.speaker >= 0 else _named_before(parse, before)


def attributions(parse: Parse, quotations: list[range]) -> Iterator[tuple[Attribution, int]]:
    """Who speaks each quotation, and the number (from 0) of the first quotation of that speech.

    A speech goes on after words such as "said Ann" in the same block. Where one quotation directly follows
    another, the block has lost its paragraphs, and a speech goes on only within a sentence.
    """
    edges = sorted({0, len(parse), *(edge for span in quotations for edge in (span.start, span.stop))})
    earlier, later = {b: a for a, b in pairwise(edges)}, dict(pairwise(edges))
    closes = {span.stop for span in quotations}
    crowded = {
        parse.block(s.start).start
        for s in quotations
        if s.start in closes and s.start > parse.block(s.start).start
    }
    ended: dict[int, tuple[Attribution, int]] = {}
    for number, span in enumerate(quotations):
        before = range(earlier.get(span.start, 0), span.start)
        found = _attribution(parse, span, before, range(span.stop, later.get(span.stop, span.stop))), number
        last = ended.get(before.start)
        if last and last[0].speaker in before and before.start in parse.block(span.start):
            stops = sum(parse.words[token] in (".", "!", "?") for token in before[:-1])
            reopens = parse.words[before[-1]] in (".", "!", "?") and parse.block(span.start).start in crowded
            if not stops and not reopens and found[0].speaker in (-1, last[0].speaker):
                found = last
        ended[span.stop] = found
        yield found

"""Find quotations and who speaks them, so that "I" in one can be linked to its speaker."""

from typing import NamedTuple

from resolver.syntax.parse import Parse
from resolver.syntax.words import SPEECH_VERBS

LONGEST = 400


class Quotations(NamedTuple):
    """Each token's quotation, counted from 1 with 0 for none, and the head token of each one's speaker or
    -1.
    """

    of_token: list[int]
    speakers: list[int]


def _spans(parse: Parse) -> list[range]:
    spans = []
    opened = None
    for token in [token for token, word in enumerate(parse.words) if word == '"']:
        joins_left = token > 0 and parse.ends[token - 1] == parse.starts[token]
        joins_right = token + 1 < len(parse) and parse.starts[token + 1] == parse.ends[token]
        closes = joins_left if joins_left != joins_right else opened is not None
        if opened is not None and token - opened < LONGEST:
            spans.append(range(opened, token + closes))
        opened = None if closes else token
    return spans


def _sayer(parse: Parse, tokens: range, of_token: list[int]) -> int:
    """The subject of the first verb of speech among some tokens outside quotations."""
    for verb in tokens:
        if of_token[verb]:
            break
        if parse.lemmas[verb] in SPEECH_VERBS and parse.tags[verb].startswith("V"):
            subject = parse.child(verb, "nsubj")
            if subject is None or of_token[subject]:
                # In '"...," said Ann' the parser may take the speaker for an object.
                subject = next((c for c in parse.children[verb] if c > verb and parse.tags[c][0] in "NP"), -1)
            return subject
    return -1


def listener(parse: Parse, speaker: int) -> int:
    """The head token of the person that a speaker is said to address, or -1."""
    verb = parse.heads[speaker]
    to = next((child for child in parse.children[verb] if parse.lower[child] == "to"), None)
    found = parse.child(verb, "dobj", "dative") if to is None else parse.child(to, "pobj")
    return -1 if speaker < 0 or found is None or found == speaker else found


def find_quotations(parse: Parse) -> Quotations:
    """A quotation's speaker is named just after it, or before it in its sentence, or goes on from the last
    one.
    """
    spans = _spans(parse)
    of_token = [0] * len(parse)
    for number, span in enumerate(spans, 1):
        of_token[span.start : span.stop] = [number] * len(span)
    speakers = [-1]
    last_end = -LONGEST
    for span in spans:
        goes_on = parse.words[span.stop - 2] != "."
        speaker = _sayer(parse, range(span.stop, min(span.stop + 6 * goes_on, len(parse))), of_token)
        if speaker < 0 and span.start and parse.words[span.start - 1] in (",", ":"):
            speaker = _sayer(parse, range(span.start - 1, max(span.start - 16, -1), -1), of_token)
        if speaker < 0 and last_end <= speakers[-1] and span.start - last_end < 7:
            speaker = speakers[-1]
        speakers.append(speaker)
        last_end = span.stop
    return Quotations(of_token, speakers)

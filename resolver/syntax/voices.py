"""Who speaks each token, and to whom."""

from typing import NamedTuple

from resolver.discourse.quotations import find_quotations, listener
from resolver.syntax.parse import Parse


class Voices(NamedTuple):
    """Four lists with an item a token.

    `quotation` counts from 1, with 0 outside. `voice` has equal positive numbers for one speaker, and 0 where
    the speaker is unknown. `speaker` and `listener` are the head token of the mention that names them, or -1.
    """

    quotation: list[int]
    voice: list[int]
    speaker: list[int]
    listener: list[int]


def voices_of(parse: Parse) -> Voices:
    """The voices of a text. Outside quotations and turns, the author has voice 1."""
    found, size = find_quotations(parse), len(parse)
    voices = Voices(found.of_token, [1] * size, [-1] * size, [-1] * size)
    numbers: dict[str, int] = {}
    for first, end, name, label in parse.turns:
        voices.voice[first:end] = [numbers.setdefault(name.lower(), len(numbers) + 2)] * (end - first)
        voices.speaker[first:end] = [label] * (end - first)
    for token, number in enumerate(found.of_token):
        if number:
            speaker = voices.speaker[token] = found.speakers[number]
            voices.listener[token] = listener(parse, speaker)
            named = speaker >= 0 and parse.tags[speaker] == "NNP"
            name = parse.lower[speaker] if named else f"#{speaker}"
            voices.voice[token] = 0 if speaker < 0 else numbers.setdefault(name, len(numbers) + 2)
    return voices

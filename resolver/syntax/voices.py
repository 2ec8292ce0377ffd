"""Who speaks each token, and to whom."""

from typing import NamedTuple

from resolver.syntax.letters import letters_in
from resolver.syntax.listeners import vocatives
from resolver.syntax.mentions import is_head, name_tokens
from resolver.syntax.parse import Parse
from resolver.syntax.quotations import attributions, quotations_in

AUTHOR = 1


class Voices(NamedTuple):
    """Four lists with an item a token.

    `quotation` counts from 1, with 0 outside. `voice` has equal positive numbers for one speaker, and 0 where
    the speaker is unknown. `speaker` and `listener` are the head token of the mention that names them, or -1.
    """

    quotation: list[int]
    voice: list[int]
    speaker: list[int]
    listener: list[int]


class _Speeches:
    """Fills in the voices. A speech is a turn or a quotation, and 0 is the text round them."""

    def __init__(self, parse: Parse) -> None:
        size = len(parse)
        self.parse = parse
        self.voices = Voices([0] * size, [AUTHOR] * size, [-1] * size, [-1] * size)
        self.speech = [0] * size
        self._numbers: dict[str, int] = {}

    def voice_named(self, name: str) -> int:
        return self._numbers.setdefault(name.lower(), AUTHOR + 1 + len(self._numbers))

    def voice_of(self, speaker: int) -> int:
        """Equal names are one voice, and "I" is the voice that says it. Any other mention is a new one."""
        if speaker < 0:
            return 0
        if self.parse.lower[speaker] == "i":
            return self.voices.voice[speaker]
        if self.parse.tags[speaker] != "NNP":
            return self.voice_named(f"#{speaker}")
        return self.voice_named(
            " ".join(self.parse.words[token] for token in name_tokens(self.parse, speaker))
        )

    def add(self, tokens: range, speech: int, voice: int, speaker: int, listener: int) -> None:
        columns = (self.speech, self.voices.voice, self.voices.speaker, self.voices.listener)
        for column, value in zip(columns, (speech, voice, speaker, listener), strict=True):
            column[tokens.start : tokens.stop] = [value] * len(tokens)


def _first_mentions(parse: Parse) -> dict[str, int]:
    """Where each speaker is first named: in a label or, failing that, by the same name in the text."""
    found = {turn.speaker.lower(): turn.label for turn in reversed(parse.turns) if turn.label >= 0}
    unnamed = {turn.speaker.lower() for turn in parse.turns} - found.keys()
    wanted = {name.replace("_", " "): name for name in sorted(unnamed)}
    for token, tag in enumerate(parse.tags if wanted else ()):
        if tag == "NNP" and is_head(parse, token):
            name = " ".join(parse.lower[part] for part in name_tokens(parse, token))
            if name in wanted:
                found.setdefault(wanted[name], token)
    return found


def _add_turns(speeches: _Speeches) -> None:
    """Where just two people talk, each listens to the other."""
    turns, named = speeches.parse.turns, _first_mentions(speeches.parse)
    names = {turn.speaker.lower() for turn in turns}
    for number, turn in enumerate(turns, 1):
        name = turn.speaker.lower()
        if turn.label >= 0 and speeches.parse.lower[turn.label] in name.split():
            named[name] = turn.label
        listener = named.get((names - {name}).pop(), -1) if len(names) == 2 else -1
        speeches.add(
            range(turn.first, turn.end), number, speeches.voice_named(name), named.get(name, -1), listener
        )


def _add_vocatives(speeches: _Speeches, names: list[range]) -> None:
    """A vocative holds from its sentence to the next one, within its speech or, outside any, its block."""
    parse, speech, listener = speeches.parse, speeches.speech, speeches.voices.listener
    called: dict[int, list[int]] = {}
    for name in names:
        if is_head(parse, name[-1]):
            called.setdefault(parse.sentence_of[name.start], []).append(name[-1])
    current: dict[int, int] = {}
    blocks = set(parse.blocks)
    for number, sentence in enumerate(parse.sentences if called else ()):
        if sentence.start in blocks:
            current.pop(0, None)
        current.update({speech[head]: head for head in reversed(called.get(number, []))})
        heads = set(called.get(number, ()))
        for token in sentence if current else ():
            if token in heads:
                current[speech[token]] = token
            listener[token] = current.get(speech[token], listener[token])


def voices_of(parse: Parse) -> Voices:
    """The voices of a text. Outside quotations, turns and signed letters, the voice is `AUTHOR`."""
    speeches = _Speeches(parse)
    voices, quotations, names = speeches.voices, quotations_in(parse), list(vocatives(parse))
    for number, tokens in enumerate(quotations, 1):
        voices.quotation[tokens.start : tokens.stop] = [number] * len(tokens)
    for tokens, *parties in letters_in(parse, names) if not parse.turns else ():
        writer, reader = (name[-1] if name else -1 for name in parties)
        speeches.add(tokens, 0, AUTHOR if writer < 0 else speeches.voice_of(writer), writer, reader)
    _add_turns(speeches)
    for tokens, ((speaker, listener), first) in zip(quotations, attributions(parse, quotations), strict=True):
        speeches.add(tokens, len(parse.turns) + 1 + first, speeches.voice_of(speaker), speaker, listener)
    _add_vocatives(speeches, names)
    return voices

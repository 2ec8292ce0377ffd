"""Link "I" to the speaker and "you" to the listener, where the text says who they are."""

from resolver.discourse.scores import LinkScores, Ruling
from resolver.discourse.verdicts import Verdict

_CONFIDENCE = {"i": 0.95, "you": 0.85}
_REASONS = {"i": "this person is speaking", "you": "this person is being addressed"}


def link_speakers(scores: LinkScores) -> LinkScores:
    """Rule on each such pronoun, and link the labels of one speaker, in place."""
    sheet = scores.sheet
    number_at = {mention.head: number for number, mention in enumerate(sheet.mentions)}
    last_label: dict[str, int] = {}
    for turn in (turn for turn in sheet.parse.turns if turn.label in number_at):
        number, name = number_at[turn.label], turn.speaker.lower()
        if name in last_label:
            scores.antecedents[number], scores.kinds[number] = [(last_label[name], 1.0)], 0.0
        last_label[name] = number
    for number, mention in enumerate(sheet.mentions):
        if mention.family in _CONFIDENCE:
            named = (sheet.voices.speaker if mention.family == "i" else sheet.voices.listener)[mention.head]
            if number_at.get(named, number) != number:
                confidence = _CONFIDENCE[mention.family]
                verdict = Verdict([confidence], 0, "grammar", confidence).because(_REASONS[mention.family])
                scores.rulings[number] = Ruling([number_at[named]], verdict)
    return scores

"""The one place where agreement and binding weigh on a choice, in documents and in questions."""

from math import exp

from resolver.discourse.mention_features import Sheet
from resolver.discourse.scores import LinkScores
from resolver.syntax.constraints import binding_allows, objection
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse
from resolver.syntax.words import THIRD_PERSON

BINDING_OBJECTION = 6.0
# People seldom say "he" or "she" of themselves or of their listener.
PRESENT_OBJECTION = 10.0
# A trained linker has seen the same agreement and binding, so they count for less on top of it.
AFTER_A_LINKER = 0.5
_WORTH_CHECKING = 1e-4


def against(parse: Parse, pronoun: Mention, mention: Mention) -> float:
    """The log-odds against a link. They are finite, as the parse can err."""
    agreement = objection(pronoun.family, mention) if pronoun.family else 0.0
    return agreement + BINDING_OBJECTION * (not binding_allows(parse, pronoun, mention))


def _subjects(sheet: Sheet) -> dict[int, int]:
    """For each noun that only describes another mention, as "a nurse" does in "Ann is a nurse", that one."""
    number_at = {mention.head: number for number, mention in reversed(list(enumerate(sheet.mentions)))}
    pairs = ((number, number_at.get(head)) for number, head in enumerate(sheet["partner"].tolist()))
    return {
        number: other
        for number, other in pairs
        if other is not None
        and sheet.mentions[number].form == "noun"
        and sheet.mentions[other].family not in ("it", "they")
        and sheet.mentions[other].form != "demonstrative"
        and sheet.mentions[other].plural == sheet.mentions[number].plural
    }


def constrain(scores: LinkScores) -> LinkScores:
    """Weigh the links of each third-person pronoun, in place, and make its probabilities add up again.

    A link to a description is first moved to what it describes.
    """
    parse, mentions, voices = scores.sheet.parse, scores.sheet.mentions, scores.sheet.voices
    subjects = _subjects(scores.sheet)
    for number, pronoun in enumerate(mentions):
        if pronoun.family in THIRD_PERSON:
            present = voices.speaker[pronoun.head], voices.listener[pronoun.head]
            links = dict(scores.antecedents[number])
            for other in [other for other in links if subjects.get(other) in links]:
                links[subjects[other]] = links.get(subjects[other], 0.0) + links.pop(other)
            for other, probability in links.items():
                if probability > _WORTH_CHECKING:
                    held = against(parse, pronoun, mentions[other])
                    held += PRESENT_OBJECTION * (mentions[other].head in present)
                    links[other] *= exp(-AFTER_A_LINKER * held)
            total = sum(links.values()) + float(scores.kinds[number].sum())
            scores.antecedents[number] = [
                (other, probability / total) for other, probability in links.items()
            ]
            scores.kinds[number] /= total
    return scores

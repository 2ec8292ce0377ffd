"""The one place where agreement and binding weigh on a choice, in documents and in questions."""

from math import exp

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


def constrain(scores: LinkScores) -> LinkScores:
    """Weigh the links of each third-person pronoun, in place, and make its probabilities add up again."""
    parse, mentions, voices = scores.sheet.parse, scores.sheet.mentions, scores.sheet.voices
    for number, pronoun in enumerate(mentions):
        if pronoun.family in THIRD_PERSON:
            present = voices.speaker[pronoun.head], voices.listener[pronoun.head]
            links = []
            for other, p in scores.antecedents[number]:
                if p > _WORTH_CHECKING:
                    held = against(parse, pronoun, mentions[other]) + PRESENT_OBJECTION * (
                        mentions[other].head in present
                    )
                    p *= exp(-AFTER_A_LINKER * held)
                links.append((other, p))
            total = sum(p for _, p in links) + float(scores.kinds[number].sum())
            scores.antecedents[number] = [(other, p / total) for other, p in links]
            scores.kinds[number] /= total
    return scores

"""How a linker's scores are to be read: the probability that a link needs in order to be made."""

from collections.abc import Mapping
from typing import NamedTuple

from resolver.discourse.entities import Option
from resolver.discourse.scores import CLAUSE, EXPLETIVE, NONE, SPLIT, LinkScores
from resolver.syntax.words import THIRD_PERSON

# Each is the odds that a link needs against having no antecedent. All were chosen on the dev documents.
# Most third-person pronouns have an antecedent, so the best one is shown, with its low confidence.
AGAINST_NONE, AGAINST_CLAUSE = 0.15, 0.4
USUAL_ODDS = 0.8
# One wrong noun misnames every pronoun after it, and these kinds are wrong most often.
DESCRIPTION_ODDS, INDEFINITE_ODDS = 4.0, 50.0


class Decoding(NamedTuple):
    """`name` is who decides, and `calibration` has the weights of the signals of confidence.

    With `thresholds` (for pronouns, and for noun phrases) each pair is judged by itself, not against the
    others. Then, with `graph`, a noun phrase joins every entity that is above the threshold.
    """

    name: str
    calibration: Mapping[str, float] | None = None
    thresholds: tuple[float, float] | None = None
    graph: bool = False

    def least_for_pronoun(self, scores: LinkScores, number: int) -> float:
        """The probability that an entity must exceed for a pronoun to join it."""
        kinds = scores.kinds[number].tolist()
        if self.thresholds:
            return self.thresholds[0] if scores.refers_to_a_phrase(number) else 1.0
        if scores.sheet.mentions[number].family not in THIRD_PERSON:
            return float(USUAL_ODDS * sum(kinds))
        return float(
            max(AGAINST_NONE * kinds[NONE], AGAINST_CLAUSE * kinds[CLAUSE], kinds[EXPLETIVE], kinds[SPLIT])
        )

    def least_for_noun(self, scores: LinkScores, number: int, option: Option) -> float:
        """The same for a noun phrase. It is higher unless that is a name, or repeats the entity's noun."""
        if self.thresholds:
            return self.thresholds[1]
        sheet, mention = scores.sheet, scores.sheet.mentions[number]
        nouns = sheet["lemma"][[option.likeliest, *option.referent.mentions]]
        if mention.form == "name" or sheet["lemma"][number] in nouns:
            odds = USUAL_ODDS
        elif sheet.parse.lower[mention.first] in ("a", "an") or sheet["partner"][number] >= 0:
            odds = INDEFINITE_ODDS
        else:
            odds = DESCRIPTION_ODDS
        return odds * float(scores.kinds[number].sum())

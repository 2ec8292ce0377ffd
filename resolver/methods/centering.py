"""The lecture's centering resolver. Noun phrases are linked by the linker on features."""

from resolver.discourse.centering import Centerer
from resolver.discourse.mask import constrain
from resolver.discourse.salience import scores_of_case
from resolver.discourse.scores import LinkScores
from resolver.discourse.trails import Trails
from resolver.discourse.verdicts import Verdict
from resolver.methods.base import Method, text_order
from resolver.syntax.cases import Case
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse


class Centering(Method):
    """Prefers the reading that continues the center."""

    name = "centering"
    uses_index = False

    def link(self, parse: Parse, mentions: list[Mention] | None) -> LinkScores:
        """A ruling on each third-person pronoun."""
        trails = Trails(constrain(self.features(parse, mentions)))
        centerer = Centerer(trails)
        for number in trails.pronouns():
            trails.scores.rulings[number] = centerer.rule(number, trails.fitting(number))
        return trails.scores

    def answer(self, case: Case) -> Verdict:
        """Read up to the pronoun, and choose among the candidates' trails."""
        scores, pronoun, numbers = scores_of_case(case, self.features)
        trails = Trails(scores)
        centerer = Centerer(trails)
        for number in trails.pronouns(stop=pronoun):
            scores.rulings[number] = centerer.rule(number, trails.fitting(number))
        wanted = [None if number is None else trails.of[number] for number in numbers]
        rivals = [rival for rival in trails.fitting(pronoun) if rival.trail in wanted and case.pronoun.family]
        verdict = centerer.rule(pronoun, rivals).verdict
        if verdict.choice is None:
            return Verdict([0.0] * len(wanted), None, self.name, reasons=verdict.reasons)
        verdict.scores = [float(trail == rivals[verdict.choice].trail) for trail in wanted]
        verdict.choice = min(range(len(wanted)), key=lambda n: (-verdict.scores[n], text_order(case)[n]))
        return verdict

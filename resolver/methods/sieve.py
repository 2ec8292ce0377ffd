"""A baseline in the manner of Lee et al. (2011), not their system: rules in the order of their precision."""

from collections.abc import Callable

from resolver.discourse.verdicts import Verdict
from resolver.methods.base import Method
from resolver.syntax.cases import Case
from resolver.syntax.constraints import MATCHES, POSSIBLE
from resolver.syntax.mentions import Mention
from resolver.syntax.roles import LEAST_SALIENT, SALIENCE

# Each rule keeps the candidates for which it is highest.
_RULES: dict[str, Callable[[Case, Mention], int]] = {
    "it comes before the pronoun": lambda case, mention: mention.head < case.pronoun.head,
    "it agrees best": lambda case, mention: case.agreement(mention) == MATCHES,
    "it is in the nearest sentence": lambda case, mention: case.parse.sentence_of[mention.head],
    "its role is the most salient": lambda _, mention: -SALIENCE.get(mention.role.relation, LEAST_SALIENT),
    "it comes first": lambda _, mention: -mention.first,
}


class Sieve(Method):
    """Agreement and binding rule candidates out, and then the first rule that leaves one decides."""

    name = "sieve"
    uses_index = False

    def answer(self, case: Case) -> Verdict:
        """No decision if no candidate agrees."""
        left = {
            number: mention
            for number, mention in enumerate(case.candidates)
            if mention and case.agreement(mention) >= POSSIBLE and case.binding_allows(mention)
        }
        if not left:
            verdict = Verdict([0.0] * len(case.candidates), None, self.name)
            return verdict.because("agreement and binding rule every candidate out")
        allowed, reason = len(left), "agreement and binding allow no other"
        for wording, rule in _RULES.items():
            if len(left) > 1:
                best = max(rule(case, mention) for mention in left.values())
                left, reason = (
                    {n: mention for n, mention in left.items() if rule(case, mention) == best},
                    wording,
                )
        choice = min(left)
        scores = [float(number == choice) for number in range(len(case.candidates))]
        return Verdict(scores, choice, self.name, 1 / allowed).because(reason)

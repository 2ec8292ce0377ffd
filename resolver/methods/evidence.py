"""Precedents with back-off, joined with the mention ranker. No large model is loaded."""

from dataclasses import dataclass, field

import numpy as np

from resolver.discourse.entities import Option
from resolver.discourse.linking import Reading, is_short, ranked_choice
from resolver.discourse.verdicts import Verdict
from resolver.examples.features import Described, Features
from resolver.methods.base import Method, case_for, salience, text_order
from resolver.methods.linear import contributions, logits_of, weights_of
from resolver.syntax.cases import Case
from resolver.syntax.constraints import objection
from resolver.weights import softmax

GROUPS = ("grammar", "lexical", "polarity", "vectors", "selection", "frames", "association")
MOST_RIVALS = 3
# A rival is looked into if the ranker gives it this share of the favourite's probability.
CLOSE_CALL = 0.15
BINDING_OBJECTION = 6.0
_SOURCES = {
    "grammar": "agreement and role",
    "lexical": "the words of the two clauses",
    "polarity": "the polarity of the two clauses",
    "vectors": "the meaning of what follows the pronoun",
    "selection": "what the corpus says of such nouns",
    "association": "a model of all mined frames",
}


@dataclass
class Opinions:
    """What each source makes of the candidates, as log-probabilities, and what can be said and quoted of
    it.
    """

    described: Described
    rows: list[Features]
    by_source: dict[str, np.ndarray] = field(default_factory=dict)


def _logs(probabilities: np.ndarray) -> np.ndarray:
    return np.log(probabilities + 0.01)


class EvidenceMethod(Method):
    """A weighted sum of the sources' log-probabilities, with weights fitted on held-out items."""

    name = "evidence"

    def precedent_opinion(self, case: Case) -> Opinions:
        """The opinion of the ranker on precedents."""
        described = Described(case, self.corpus)
        rows = described.features(GROUPS)
        return Opinions(
            described, rows, {"precedents": np.log(softmax(logits_of(rows, weights_of("evidence"))))}
        )

    def opinions(self, case: Case) -> Opinions:
        """Every source's opinion of a question. "None of these" is last, if it is allowed."""
        found = self.precedent_opinion(case)
        size = len(case.candidates) + case.question.allow_none
        sources = {
            "precedents": np.append(found.by_source["precedents"], -np.log(len(case.candidates))),
            "none": np.arange(len(case.candidates) + 1) == len(case.candidates),
        }
        if regime_of(case) == "passage":
            sources["salience"] = _logs(salience(case, self))
        found.by_source = {name: values[:size].astype(np.float64) for name, values in sources.items()}
        return found

    def close_call_opinions(self, reading: Reading, number: int, rivals: list[Option]) -> Opinions:
        """Every source's opinion of a close call in a document."""
        found = self.precedent_opinion(case_for(reading, number, rivals))
        found.by_source["salience"] = _logs(np.array([option.probability for option in rivals]))
        return found

    def weighted(self, opinions: Opinions, regime: str) -> dict[str, np.ndarray]:
        """Each source's part in the logits."""
        weights = weights_of("combination")
        # In a short text the sources count as they do for a question. Salience is still the document's.
        short = regime == "document" and is_short(opinions.described.case.parse)
        regimes = {
            name: "sentence" if short and name != "salience" else regime for name in opinions.by_source
        }
        return {
            name: weights[f"{self.name} {regimes[name]} {name}"] * values
            for name, values in opinions.by_source.items()
        }

    def answer(self, case: Case) -> Verdict:
        """Agreement and binding rule candidates out, unless they would rule out all.

        The sources weigh the rest.
        """
        opinions = self.opinions(case)
        parts = self.weighted(opinions, regime_of(case))
        parts["agreement and binding"] = constraint_logits(case)
        verdict = Verdict.most_probable(
            softmax(sum(parts.values(), np.zeros(1))), text_order(case), self.name
        )
        return self.explained(verdict, opinions, parts, verdict.scores, verdict.choice)

    def choose(self, reading: Reading, number: int, options: list[Option]) -> Verdict:
        """The ranker's choice, with a close call between nearby entities put to the other sources."""
        verdict = ranked_choice(reading, number, options, self.name)
        places = self.rivals(reading, number, options, verdict)
        if len(places) < 2:
            found = "the clear choice" if verdict.choice is not None else "no antecedent found"
            return self.quoted(
                verdict.because(f"{found} by agreement, role, recency and earlier mentions"),
                reading,
                number,
                options,
            )
        opinions = self.close_call_opinions(reading, number, [options[place] for place in places])
        share = sum(verdict.scores[place] for place in places)
        parts = self.weighted(opinions, "document")
        scores = (softmax(sum(parts.values(), np.zeros(1))) * share).tolist()
        for place, score in zip(places, scores, strict=True):
            verdict.scores[place] = score
        best = scores.index(max(scores))
        verdict.choice, verdict.confidence = places[best], scores[best]
        return self.explained(verdict, opinions, parts, scores, best)

    def rivals(self, reading: Reading, number: int, options: list[Option], verdict: Verdict) -> list[int]:
        """The favourite and its close rivals, if they were all mentioned in this sentence or the last."""
        if verdict.choice is None:
            return []
        mentions, sentences = reading.sheet.mentions, reading.sheet["sentence"]
        # A short text costs little, and gives the ranker little to go on.
        close = 0.0 if is_short(reading.sheet.parse) else CLOSE_CALL
        near = [
            place
            for place, option in enumerate(options)
            if verdict.scores[place] >= close * verdict.confidence
            and sentences[number] - sentences[option.nearest] <= 1
            and option.anchor.mentions
            and objection(mentions[number].family, mentions[option.nearest]) < 1
        ]
        return (
            sorted(near, key=lambda place: -verdict.scores[place])[:MOST_RIVALS]
            if verdict.choice in near
            else []
        )

    def quoted(self, verdict: Verdict, reading: Reading, number: int, options: list[Option]) -> Verdict:
        """Add the precedents of a clear choice, if a connective joins it to the pronoun in one sentence."""
        sentences = reading.sheet["sentence"]
        if (
            verdict.choice is None
            or not self.corpus.is_mined
            or reading.sheet.mentions[number].role.category != "subject"
        ):
            return verdict
        chosen = options[verdict.choice]
        if sentences[chosen.nearest] == sentences[number] and chosen.anchor.mentions:
            others = [
                o
                for o in options
                if o is not chosen and sentences[o.nearest] == sentences[number] and o.anchor.mentions
            ]
            described = Described(case_for(reading, number, [chosen, *others[:1]]), self.corpus)
            if verdict_evidence := described.precedents.quotes(closest=True):
                verdict.evidence = verdict_evidence
                verdict.because("the precedents shown did not decide it")
        return verdict

    def explained(
        self,
        verdict: Verdict,
        opinions: Opinions,
        parts: dict[str, np.ndarray],
        scores: list[float],
        best: int | None,
    ) -> Verdict:
        """Say which source put the answer furthest ahead of the runner-up, and quote the precedents."""
        precedents = opinions.described.precedents
        verdict.evidence = precedents.quotes()
        verdict.trace["near_copies"] = precedents.near_copies
        if best is None:
            return verdict.because("none of the candidates fits")
        order = text_order(opinions.described.case)
        rival = min((n for n in range(len(scores)) if n != best), key=lambda n: (-scores[n], order[n]))
        margins = {name: float(values[best] - values[rival]) for name, values in parts.items()}
        decider = verdict.trace["source"] = max(margins, key=margins.__getitem__)
        weights = ", ".join(
            f"{name} {margin:+.2f}" for name, margin in margins.items() if abs(margin) >= 0.005
        )
        verdict.because(f"decided by {decider} (log-odds over the runner-up: {weights or 'a tie'})")
        if decider == "precedents":
            level = contributions(opinions.rows, weights_of("evidence"), best, rival).most_common(1)[0][0]
            verdict.trace["level"] = level = _SOURCES.get(level, level.replace("frames: ", "frames of "))
            verdict.because(f"what weighed most: {level}")
        elif verdict.evidence:
            verdict.because("the precedents shown did not decide it")
        return verdict


def regime_of(case: Case) -> str:
    """Which weights apply to a question. A sentence or two hold no discourse to make an entity salient."""
    if not is_short(case.parse) or case.question.allow_none:
        return "passage"
    return "blank" if case.question.pronoun == "_" else "sentence"


def constraint_logits(case: Case) -> np.ndarray:
    """What agreement and binding hold against each candidate. The parse can err, so it is finite."""
    family = case.pronoun.family
    against = np.array(
        [
            (objection(family, mention) if mention and family else 0.0)
            + BINDING_OBJECTION * (not case.binding_allows(mention))
            for mention in case.candidates
        ]
    )
    return np.append(against.min() - against, [0.0] * case.question.allow_none)

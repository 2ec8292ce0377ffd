"""Kruengkrai, Inoue, Sugiura and Inui (2014), section 3, with the local index in place of Google."""

from resolver.discourse.mask import constrain
from resolver.discourse.rescoring import ask_about_all
from resolver.discourse.scores import LinkScores
from resolver.discourse.verdicts import Verdict
from resolver.examples.constructions import construction_of
from resolver.examples.query import query_for, sharing_a_head
from resolver.examples.retrieval import Found, find_precedents
from resolver.methods.base import Method
from resolver.syntax.cases import Case
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse


class Paper(Method):
    """Search for easy sentences of the same shape, and let their analogies vote."""

    name = "paper"

    def link(self, parse: Parse, mentions: list[Mention] | None) -> LinkScores:
        """The candidates are the nearest entities that agree and share a head. Only examples decide."""
        return ask_about_all(constrain(self.features(parse, mentions)), self._ruling, sharing_a_head)

    def _ruling(self, case: Case) -> Verdict:
        """A document's links carry their voters in the trace."""
        verdict = self.answer(case)
        verdict.trace["evidence"] = tuple(verdict.evidence)
        return verdict

    def answer(self, case: Case) -> Verdict:
        """The candidate whose analogies score highest. A tie or no aligned example is no decision."""
        source = construction_of(case)
        return vote(case, source and find_precedents(source, self.corpus.index))


def vote(case: Case, found: Found | None) -> Verdict:
    """The verdict of what was found for a case, or of nothing if it has no construction to search for."""
    scores, query = [0.0] * len(case.candidates), query_for(case)
    verdict = Verdict(scores, None, Paper.name, trace={"query": query, "stage": "all", "near_copies": 0})
    if found is None:
        return verdict.because("out of scope: the candidates must share a clause, joined to the pronoun's")
    precedents, hits, verdict.trace["near_copies"] = found
    verdict.trace["stage"] = "aligned" if precedents else "with_hits" if hits else "in_scope"
    verdict.because(f"query: {query}")
    if not precedents:
        return verdict.because(f"none of the {hits} hits aligns" if hits else "the query has no hits")
    for precedent in precedents:
        scores[precedent.candidate] += precedent.evidence.score
        verdict.evidence.append(precedent.evidence)
    if sum(score > max(scores) - 1e-9 for score in scores) > 1:
        return verdict.because("the examples tie")
    verdict.choice = scores.index(max(scores))
    verdict.confidence = max(scores) / (sum(scores) + 1)
    return verdict.because(f"hits: {hits}; analogies: {len(precedents)}")

"""Kruengkrai, Inoue, Sugiura and Inui (2014), section 3, with the local index in place of Google."""

from indexing.index import Hit
from indexing.patterns import PatternTooBroad
from resolver.discourse.mask import constrain
from resolver.discourse.rescoring import ask_about_all
from resolver.discourse.scores import LinkScores
from resolver.discourse.verdicts import Verdict
from resolver.examples.alignment import analogies
from resolver.examples.copies import is_near_copy
from resolver.examples.query import Query, actors_of, sharing_a_head
from resolver.methods.base import Method
from resolver.results import Evidence
from resolver.syntax.cases import Case
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse
from resolver.syntax.parser import parse_sentences

SNIPPETS = 16


class Paper(Method):
    """Search for easy sentences of the same shape, and let their analogies vote."""

    name = "paper"

    def _snippets(self, query: Query, exclude: tuple[str, ...]) -> tuple[list[Hit], int]:
        """The top hits, literal matches first, and the number of near copies passed over."""
        hits: dict[int, Hit] = {}
        copies: set[int] = set()
        for pattern in query.patterns():
            limit = SNIPPETS
            while len(hits) < SNIPPETS:
                try:
                    found = self.corpus.index.search(pattern, limit)
                except PatternTooBroad:
                    break
                copies |= {hit.id for hit in found if is_near_copy(hit.text, exclude)}
                hits |= {hit.id: hit for hit in found if hit.id not in copies}
                if len(found) < limit:
                    break
                limit *= 2
        return list(hits.values())[:SNIPPETS], len(copies)

    def link(self, parse: Parse, mentions: list[Mention] | None) -> LinkScores:
        """The candidates are the nearest entities that agree and share a head. Only examples decide."""
        return ask_about_all(constrain(self.features(parse, mentions)), self.answer, sharing_a_head)

    def answer(self, case: Case) -> Verdict:
        """The candidate whose analogies score highest. A tie or no aligned example is no decision."""
        actors = actors_of(case)
        query = Query(case, actors)
        scores = [0.0] * len(case.candidates)
        verdict = Verdict(
            scores, None, self.name, trace={"query": str(query), "stage": "all", "near_copies": 0}
        )
        if not actors.in_scope or not str(query).strip("* "):
            return verdict.because(
                "out of scope: the candidates are not the subject and object of one predicate"
            )
        hits, verdict.trace["near_copies"] = self._snippets(query, case.exclude)
        for hit, snippet in zip(hits, parse_sentences(hit.text for hit in hits), strict=True):
            for number, wording, score in analogies(case, actors, snippet):
                scores[number] += score
                span = case.question.candidates[number]
                verdict.evidence.append(
                    Evidence(hit.text, hit.url, span, round(score, 2), f"analogy {wording}")
                )
        verdict.trace["stage"] = "aligned" if verdict.evidence else "with_hits" if hits else "in_scope"
        verdict.because(f"query: {query}")
        if not verdict.evidence:
            return verdict.because(
                f"none of the {len(hits)} hits aligns" if hits else "the query has no hits"
            )
        if sum(score > max(scores) - 1e-9 for score in scores) > 1:
            return verdict.because("the examples tie")
        verdict.choice = scores.index(max(scores))
        verdict.confidence = max(scores) / (sum(scores) + 1)
        return verdict.because(f"hits: {len(hits)}; analogies: {len(verdict.evidence)}")

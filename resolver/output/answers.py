"""Turn verdicts and entities into the results that callers see."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from resolver.discourse.chains import Discourse, Link
from resolver.edits import edited
from resolver.output.options import Rewriting
from resolver.output.rewriting import Rewriter
from resolver.results import Pronoun, Question, Resolution, Scored, Span
from resolver.syntax.cases import Case
from resolver.syntax.mentions import named_span
from resolver.syntax.parse import Parse
from resolver.syntax.voices import voices_of

if TYPE_CHECKING:
    from resolver.discourse.verdicts import Verdict

MOST_CANDIDATES = 5
LEAST_SCORE = 0.005


def _pronoun(place: Span, link: Link, antecedents: list[Span], scored: list[Scored], least: float) -> Pronoun:
    kind, reasons = link.kind, link.reasons
    if antecedents and link.confidence < least:
        kind, antecedents, reasons = "abstained", [], (*reasons, f"the confidence is below {least:g}")
    trace = dict(link.trace)
    return Pronoun(
        place.start or 0,
        place.end or 0,
        place.text,
        tuple(antecedents),
        round(link.confidence, 4),
        link.decided_by,
        kind,
        tuple(Scored(span, round(score, 4)) for span, score in scored),
        tuple(trace.pop("evidence", ())),
        reasons,
        trace,
    )


def answer_to_question(question: Question, verdict: "Verdict", least: float) -> Pronoun:
    """The result for a pronoun whose candidates were given."""
    place, candidates = Span.of(question.text, question.start, question.end), question.candidates
    chosen = [] if verdict.choice is None else [candidates[verdict.choice]]
    kind = "entity" if chosen else "abstained" if verdict.confidence < least else verdict.kind
    link = Link(
        kind, (), verdict.confidence, verdict.decided_by, reasons=tuple(verdict.reasons), trace=verdict.trace
    )
    pronoun = _pronoun(place, link, chosen, list(map(Scored, candidates, verdict.scores)), least)
    return replace(pronoun, evidence=tuple(verdict.evidence))


def resolution_of_question(case: Case, pronoun: Pronoun, rewriting: Rewriting) -> Resolution:
    """The result for a text in which only one pronoun was asked about."""
    text, rewriter = case.question.text, Rewriter(case.parse, voices_of(case.parse).quotation)
    spans = case.question.candidates
    chosen = case.candidates[spans.index(pronoun.antecedents[0])] if pronoun.antecedents else None
    if chosen and pronoun.confidence >= rewriting.confidence:
        pronoun = replace(
            pronoun, trace={**pronoun.trace, "replaced": rewriter.replace(case.pronoun, [chosen])}
        )
    linked = [span for span in pronoun.antecedents if span.offsets()]
    clusters = [tuple(sorted([*linked, Span(pronoun.start, pronoun.end, pronoun.text)]))] if linked else []
    edits = rewriter.edits()
    return Resolution(text, (pronoun,), tuple(clusters), edited(text, edits), (), edits)


def _in_document(discourse: Discourse, number: int, least: float) -> Pronoun:
    parse, mentions, link = discourse.parse, discourse.mentions, discourse.links[number]
    ranked = sorted(link.candidates, key=lambda candidate: -candidate[1])[:MOST_CANDIDATES]
    ranked[2:] = [candidate for candidate in ranked[2:] if candidate[1] >= LEAST_SCORE]
    scored = [Scored(named_span(parse, mentions[other]), score) for other, score in ranked]
    antecedents = [link.clause] if link.clause else [named_span(parse, mentions[n]) for n in link.antecedents]
    head = mentions[number].head
    pronoun = _pronoun(parse.span(head, head + 1), link, antecedents, scored, least)
    return replace(pronoun, quoted=bool(discourse.voices.quotation[head]))


def _existentials(parse: Parse) -> list[Pronoun]:
    link = Link("expletive", (), 1.0, "grammar", reasons=('existential "there" refers to nothing',))
    tokens = [
        token for token, dep in enumerate(parse.deps) if dep == "expl" and parse.lower[token] == "there"
    ]
    return [_pronoun(parse.span(token, token + 1), link, [], [], 0.0) for token in tokens]


def resolution_of(
    discourse: Discourse, least: float, rewriting: Rewriting, chunks: Sequence[tuple[int, int]] = ()
) -> Resolution:
    """The result for a whole text. Pronouns that abstain are left out of the clusters."""
    parse, mentions = discourse.parse, discourse.mentions
    rewriter = Rewriter(parse, discourse.voices.quotation)
    pronouns, abstained = _existentials(parse), set()
    for number, link in sorted(discourse.links.items()):
        pronoun = _in_document(discourse, number, least)
        if pronoun.kind == "abstained":
            abstained.add(number)
        elif pronoun.kind == "entity" and pronoun.confidence >= rewriting.confidence:
            replaced = rewriter.replace(mentions[number], [mentions[n] for n in link.antecedents])
            pronoun = replace(pronoun, trace={**pronoun.trace, "replaced": replaced})
        pronouns.append(pronoun)
    clusters = []
    singletons: list[Span] = []
    for group in discourse.groups:
        kept = [number for number in group if number not in abstained]
        spans = tuple(sorted({parse.span(*discourse.extents[number]) for number in kept}))
        if len(spans) > 1:
            clusters.append(spans)
        elif spans and kept[0] in discourse.singletons:
            singletons += spans
    pronouns.sort(key=lambda pronoun: pronoun.start)
    edits = rewriter.edits()
    resolved = edited(parse.text, edits)
    return Resolution(parse.text, tuple(pronouns), tuple(clusters), resolved, tuple(singletons), edits)

"""Turn verdicts and entities into the results that callers see."""

from dataclasses import replace

from resolver.discourse.entities import Anchor
from resolver.discourse.linking import Decision, Reading
from resolver.discourse.quotations import find_quotations
from resolver.discourse.rewriting import Rewriter
from resolver.discourse.verdicts import Verdict
from resolver.results import Pronoun, Question, Resolution, Scored, Span
from resolver.syntax.cases import Case
from resolver.syntax.mentions import named_span
from resolver.syntax.parse import Parse

MOST_CANDIDATES = 5
LATER_ANCHOR = 0.5


def _pronoun(
    place: Span,
    verdict: Verdict,
    antecedents: list[Span],
    confidence: float,
    scored: list[Scored],
    least: float,
) -> Pronoun:
    kind, reasons = "entity" if antecedents and verdict.kind != "clause" else verdict.kind, verdict.reasons
    if antecedents and confidence < least:
        kind, antecedents, reasons = "abstained", [], [*reasons, f"the confidence is below {least:g}"]
    return Pronoun(
        place.start or 0,
        place.end or 0,
        place.text,
        tuple(antecedents),
        round(confidence, 4),
        verdict.decided_by,
        kind,
        tuple(Scored(span, round(score, 4)) for span, score in scored),
        tuple(verdict.evidence),
        tuple(reasons),
        verdict.trace,
    )


def answer_to_question(question: Question, verdict: Verdict, least: float) -> Pronoun:
    """The result for a pronoun whose candidates were given."""
    place, candidates = Span.of(question.text, question.start, question.end), question.candidates
    chosen = [] if verdict.choice is None else [candidates[verdict.choice]]
    if verdict.kind == "none" and verdict.confidence < least:
        verdict = replace(verdict, kind="abstained")
    return _pronoun(
        place, verdict, chosen, verdict.confidence, list(map(Scored, candidates, verdict.scores)), least
    )


def resolution_of_question(case: Case, verdict: Verdict, least: float, least_to_replace: float) -> Resolution:
    """The result for a text in which only one pronoun was asked about."""
    pronoun, rewriter = (
        answer_to_question(case.question, verdict, least),
        Rewriter(case.parse, find_quotations(case.parse)),
    )
    chosen = case.candidates[verdict.choice] if verdict.choice is not None and pronoun.antecedents else None
    if chosen and pronoun.confidence >= least_to_replace:
        pronoun = replace(
            pronoun, trace={**pronoun.trace, "replaced": rewriter.replace(case.pronoun, [chosen])}
        )
    linked = [span for span in pronoun.antecedents if span.offsets()]
    clusters = [tuple(sorted([*linked, Span(pronoun.start, pronoun.end, pronoun.text)]))] if linked else []
    return Resolution(case.question.text, (pronoun,), tuple(clusters), rewriter.text())


def _anchor(reading: Reading, number: int, first_named: dict[int, int]) -> Anchor:
    """A pronoun's anchor. If its entity is first named later, that name, with less confidence."""
    anchor = reading.entities.anchors[number]
    if anchor.mentions or number not in first_named:
        return anchor
    return Anchor((first_named[number],), anchor.reliability * LATER_ANCHOR)


def _in_document(reading: Reading, number: int, decision: Decision, anchor: Anchor, least: float) -> Pronoun:
    parse, mentions, verdict = reading.sheet.parse, reading.sheet.mentions, decision.verdict
    scored = [
        Scored(named_span(parse, mentions[(option.anchor.mentions or [option.nearest])[0]]), score)
        for option, score in zip(decision.options, verdict.scores, strict=False)
    ]
    scored.sort(key=lambda entry: -entry.score)
    scored[2:] = [entry for entry in scored[2:] if entry.score >= 0.005]
    antecedents = (
        [decision.clause] if decision.clause else [named_span(parse, mentions[n]) for n in anchor.mentions]
    )
    if verdict.choice is not None and not antecedents:
        verdict = replace(verdict, kind="none", reasons=["its entity is mentioned only by pronouns"])
    confidence = anchor.reliability if anchor.mentions else verdict.confidence
    place = parse.span(mentions[number].head, mentions[number].head + 1)
    return _pronoun(place, verdict, antecedents, confidence, scored[:MOST_CANDIDATES], least)


def _existentials(parse: Parse) -> list[Pronoun]:
    verdict = Verdict([], None, "grammar", 1.0, "expletive", ['existential "there" refers to nothing'])
    tokens = [
        token for token, dep in enumerate(parse.deps) if dep == "expl" and parse.lower[token] == "there"
    ]
    return [_pronoun(parse.span(token, token + 1), verdict, [], 1.0, [], 0.0) for token in tokens]


def resolution_of(reading: Reading, least: float, least_to_replace: float, given: bool = False) -> Resolution:
    """The result for a whole text. Pronouns that abstain are left out of the clusters.

    If the mentions were `given`, each one outside the clusters is a singleton.
    """
    parse, mentions = reading.sheet.parse, reading.sheet.mentions
    groups = reading.entities.groups()
    first_named = {}
    for group in groups:
        if (name := next((n for n in group if not mentions[n].is_pronoun), None)) is not None:
            first_named.update(dict.fromkeys(group, name))
    rewriter = Rewriter(parse, reading.sheet.quotations)
    pronouns, abstained = _existentials(parse), set()
    for number, decision in reading.decisions.items():
        settled = decision.verdict.choice is not None or decision.verdict.kind != "abstained"
        anchor = _anchor(reading, number, first_named if settled else {})
        pronoun = _in_document(reading, number, decision, anchor, least)
        if pronoun.kind == "abstained":
            abstained.add(number)
        elif pronoun.kind == "entity" and pronoun.confidence >= least_to_replace:
            replaced = rewriter.replace(mentions[number], [mentions[n] for n in anchor.mentions])
            pronoun = replace(pronoun, trace={**pronoun.trace, "replaced": replaced})
        pronouns.append(pronoun)
    clusters = []
    singletons: list[Span] = []
    for group in groups:
        kept = [number for number in group if number not in abstained]
        spans = tuple(sorted({parse.span(mentions[number].first, mentions[number].end) for number in kept}))
        if len(spans) > 1:
            clusters.append(spans)
        elif spans and (given or reading.ranking.singleton[kept[0]] > 0.5):
            singletons += spans
    pronouns.sort(key=lambda pronoun: pronoun.start)
    return Resolution(parse.text, tuple(pronouns), tuple(clusters), rewriter.text(), tuple(singletons))

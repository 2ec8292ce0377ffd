"""Turn verdicts and entities into the results that callers see."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from resolver.discourse.chains import Discourse, Link
from resolver.edits import Chunk, Edit, edited
from resolver.output.options import Rewriting
from resolver.output.phrases import Phraser
from resolver.output.rewriting import Rewriter
from resolver.output.units import Selector, edits_of
from resolver.results import Pronoun, Question, Resolution, Scored, Span
from resolver.syntax.cases import Case
from resolver.syntax.mentions import named_span
from resolver.syntax.parse import Parse
from resolver.syntax.voices import voices_of
from resolver.syntax.words import PRONOUNS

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


def answer_to_question(question: Question, verdict: Verdict, least: float) -> Pronoun:
    """The result for a pronoun whose candidates were given."""
    place, candidates = Span.of(question.text, question.start, question.end), question.candidates
    chosen = [] if verdict.choice is None else [candidates[verdict.choice]]
    kind = "entity" if chosen else "abstained" if verdict.confidence < least else verdict.kind
    link = Link(
        kind, (), verdict.confidence, verdict.decided_by, reasons=tuple(verdict.reasons), trace=verdict.trace
    )
    pronoun = _pronoun(
        place, link, chosen, list(map(Scored, candidates, verdict.scores, strict=False)), least
    )
    return replace(pronoun, evidence=tuple(verdict.evidence))


def _rewritten(
    discourse: Discourse, phraser: Phraser, rewriting: Rewriting, chunks: Sequence[tuple[int, int]]
) -> tuple[tuple[Edit, ...], tuple[Chunk, ...], dict[int, dict[str, Any]]]:
    """The edits of the text, its chunks, and more for the trace of each pronoun that was in question."""
    text, rewriter = discourse.parse.text, Rewriter(discourse, rewriting, phraser)
    replacements = rewriter.replacements()
    selector = Selector(discourse, replacements, phraser.group_of, rewriting.once_per)
    cuts = sorted(start for start, _ in chunks) if rewriting.once_per == "chunk" else []
    chosen = selector.select(0, len(text), cuts)
    reasons = {r.number: f"its {rewriting.once_per} has named it" for r in replacements} | rewriter.objections
    traces = {number: {"replaced": False, "left_because": reason} for number, reason in reasons.items()}
    traces |= {replacement.number: {"replaced": True} for replacement in chosen}
    pieces = []
    for start, end in chunks:
        edits = edits_of(selector.select(start, end))
        pieces.append(Chunk(start, end, edited(text, edits, start, end), edits))
    return edits_of(chosen), tuple(pieces), traces


def resolution_of_question(case: Case, pronoun: Pronoun, rewriting: Rewriting) -> Resolution:
    """The result for a text in which only one pronoun was asked about."""
    text, voices = case.question.text, voices_of(case.parse)
    pronoun = replace(pronoun, quoted=bool(voices.quotation[case.pronoun.head]))
    linked = [span for span in pronoun.antecedents if span.offsets()]
    clusters = (tuple(sorted([*linked, Span(pronoun.start, pronoun.end, pronoun.text)])),) if linked else ()
    chosen = (
        case.candidates[case.question.candidates.index(pronoun.antecedents[0])]
        if pronoun.antecedents
        else None
    )
    if chosen is None:
        return Resolution(text, (pronoun,), clusters, text, names=tuple(span.text for span in linked))
    mentions = [chosen, case.pronoun]
    links = {1: Link("entity", (0,), pronoun.confidence, pronoun.decided_by)}
    extents = [(mention.first, mention.end) for mention in mentions]
    discourse = Discourse(case.parse, mentions, voices, [[0, 1]], links, extents, frozenset(), [1.0, 1.0])
    phraser = Phraser(discourse)
    edits, _, traces = _rewritten(discourse, phraser, replace(rewriting, descriptions=False), ())
    pronoun = replace(pronoun, trace={**pronoun.trace, **traces.get(1, {})})
    names = tuple(phraser.name([0, 1]) for _ in clusters)
    return Resolution(text, (pronoun,), clusters, edited(text, edits), (), edits, names)


def _in_document(discourse: Discourse, number: int, least: float) -> Pronoun:
    parse, mentions, link = discourse.parse, discourse.mentions, discourse.links[number]
    ranked = sorted(link.candidates, key=lambda candidate: -candidate[1])[:MOST_CANDIDATES]
    ranked[2:] = [candidate for candidate in ranked[2:] if candidate[1] >= LEAST_SCORE]
    scored = [Scored(named_span(parse, mentions[other]), score) for other, score in ranked]
    antecedents = [link.clause] if link.clause else [named_span(parse, mentions[n]) for n in link.antecedents]
    head = mentions[number].head
    pronoun = _pronoun(parse.span(head, head + 1), link, antecedents, scored, least)
    return replace(pronoun, quoted=bool(discourse.voices.quotation[head]))


def _halves(discourse: Discourse, number: int, pronoun: Pronoun) -> list[Pronoun]:
    """The one answer for "his or her", listed under each of the two words."""
    parse = discourse.parse
    pair = parse.either_gender.get(discourse.mentions[number].head, ())
    halves = [
        replace(pronoun, **parse.span(token, token + 1)._asdict())
        for token in pair
        if parse.lower[token] in PRONOUNS
    ]
    return halves or [pronoun]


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
    parse = discourse.parse
    rewriting = replace(rewriting, confidence=max(rewriting.confidence, least))
    phraser = Phraser(discourse, rewriting.confidence)
    edits, pieces, traces = _rewritten(discourse, phraser, rewriting, chunks)
    pronouns, abstained = _existentials(parse), set()
    for number in discourse.links:
        pronoun = _in_document(discourse, number, least)
        if pronoun.kind == "abstained":
            abstained.add(number)
        pronoun = replace(pronoun, trace={**pronoun.trace, **traces.get(number, {})})
        pronouns += _halves(discourse, number, pronoun)
    pronouns.sort(key=lambda pronoun: pronoun.start)
    clusters, names = [], []
    singletons: list[Span] = []
    for group in discourse.groups:
        kept = [number for number in group if number not in abstained]
        verbs = [(verb, verb + 1) for number in kept if (verb := discourse.verbs.get(number)) is not None]
        spans = tuple(
            sorted({parse.span(*extent) for extent in (*verbs, *(discourse.extents[n] for n in kept))})
        )
        if len(spans) > 1:
            clusters.append(spans)
            names.append(phraser.name(kept))
        elif spans and kept[0] in discourse.singletons:
            singletons += spans
    resolved = edited(parse.text, edits)
    return Resolution(
        parse.text, tuple(pronouns), tuple(clusters), resolved, tuple(singletons), edits, tuple(names), pieces
    )

"""A `Reading` as a `Discourse`."""

from resolver.discourse.chains import Discourse, Link
from resolver.discourse.entities import Anchor
from resolver.discourse.linking import Reading
from resolver.syntax.voices import voices_of

LATER_ANCHOR = 0.5


def _link(reading: Reading, number: int, first_named: dict[int, int]) -> Link:
    decision, anchor = reading.decisions[number], reading.entities.anchors[number]
    verdict = decision.verdict
    settled = verdict.choice is not None or verdict.kind != "abstained"
    if not anchor.mentions and settled and number in first_named:
        anchor = Anchor((first_named[number],), anchor.reliability * LATER_ANCHOR)
    kind, reasons = verdict.kind, verdict.reasons
    if anchor.mentions and not decision.clause:
        kind = "entity"
    elif verdict.choice is not None:
        kind, reasons = "none", ["its entity is mentioned only by pronouns"]
    candidates = [
        ((option.anchor.mentions or [option.nearest])[0], score)
        for option, score in zip(decision.options, verdict.scores, strict=False)
    ]
    return Link(
        kind,
        () if decision.clause else anchor.mentions,
        anchor.reliability if anchor.mentions else verdict.confidence,
        verdict.decided_by,
        tuple(candidates),
        decision.clause,
        tuple(reasons),
        {**verdict.trace, "evidence": tuple(verdict.evidence)},
    )


def discourse_of(reading: Reading, given: bool = False) -> Discourse:
    """If the mentions were `given`, each one outside the clusters is a singleton."""
    parse, mentions, groups = reading.sheet.parse, reading.sheet.mentions, reading.entities.groups()
    first_named = {}
    for group in groups:
        if (name := next((n for n in group if not mentions[n].is_pronoun), None)) is not None:
            first_named.update(dict.fromkeys(group, name))
    numbers = range(len(mentions))
    return Discourse(
        parse,
        mentions,
        voices_of(parse),
        groups,
        {number: _link(reading, number, first_named) for number in reading.decisions},
        [(mention.first, mention.end) for mention in mentions],
        frozenset(n for n in numbers if given or reading.ranking.singleton[n] > 0.5),
        [reading.entities.anchors[n].reliability for n in numbers],
    )

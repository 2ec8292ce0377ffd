"""Read a document from left to right, and put each mention with its entity."""

from collections.abc import Callable
from dataclasses import dataclass, field

from resolver.discourse import special
from resolver.discourse.entities import Anchor, Entities, Option
from resolver.discourse.mention_features import Sheet
from resolver.discourse.ranker import Ranking
from resolver.discourse.verdicts import Verdict
from resolver.results import Span
from resolver.syntax.parse import Parse
from resolver.syntax.words import THIRD_PERSON

SHORT_TOKENS = 50
SPLIT_CONFIDENCE, SHORT_SPLIT_CONFIDENCE = 0.6, 0.9
CLAUSE_CONFIDENCE = 0.5
LISTENER_CONFIDENCE = 0.8
_NEGLIGIBLE = 0.01


@dataclass
class Decision:
    """How one pronoun was settled. The verdict's scores follow `options`."""

    verdict: Verdict
    options: list[Option] = field(default_factory=list)
    clause: Span | None = None


@dataclass
class Reading:
    """A document as far as it has been read."""

    sheet: Sheet
    ranking: Ranking
    entities: Entities
    decisions: dict[int, Decision] = field(default_factory=dict)

    def options(self, number: int) -> list[Option]:
        """The entities that a mention may refer to, nearest first."""
        links = self.ranking.antecedents[number]
        mention = self.sheet.mentions[number]
        if mention.family not in THIRD_PERSON and mention.form != "name":
            speaker = self.sheet["speaker"][number]
            links = [
                link
                for link in links
                if link[1] > _NEGLIGIBLE or self.sheet.mentions[link[0]].head == speaker
            ]
        return self.entities.options(number, links)


Choose = Callable[[Reading, int, list[Option]], Verdict]


def is_short(parse: Parse) -> bool:
    """Whether a text is only a few sentences, which stand by themselves and make nothing very salient."""
    return len(parse) <= SHORT_TOKENS


def ranked_choice(
    reading: Reading, number: int, options: list[Option], decided_by: str = "ranker"
) -> Verdict:
    """The ranker's own verdict.

    What it gave to entities that the constraints rule out is shared among the rest.
    """
    third = reading.sheet.mentions[number].family in THIRD_PERSON
    # The ranker learned from excerpts of long texts, whose pronouns often refer to something outside them.
    none = reading.ranking.none[number] * (0.1 if third and is_short(reading.sheet.parse) else 1.0)
    total = none + sum(option.probability for option in options)
    scores = [option.probability / total for option in options]
    best = max(scores, default=0.0)
    # Most third-person pronouns have an antecedent, so the best one is given, with its low confidence.
    eager = 0.25 if third else 0.8
    if best > eager * none / total:
        return Verdict(scores, scores.index(best), decided_by, best)
    return Verdict(scores, None, decided_by, none / total, "none")


def _decide(reading: Reading, number: int, choose: Choose) -> Decision:
    parse, mention = reading.sheet.parse, reading.sheet.mentions[number]
    expletive = reading.ranking.expletive[number]
    if special.is_expletive(parse, mention, expletive):
        verdict = Verdict([], None, "grammar", max(expletive, 0.5), "expletive")
        return Decision(verdict.because("this construction's subject or object refers to nothing"))
    options = reading.options(number)
    addressed = [
        mention.family == "you" and reading.sheet["head"][o.nearest] == reading.sheet["speaker"][number]
        for o in options
    ]
    if any(addressed):
        verdict = Verdict(list(map(float, addressed)), addressed.index(True), "grammar", LISTENER_CONFIDENCE)
        return Decision(verdict.because("the quotation is addressed to this person"), options)
    best = max((option.probability for option in options), default=0.0)
    if clause := special.clause_antecedent(parse, mention, best):
        verdict = Verdict([], None, "grammar", CLAUSE_CONFIDENCE, "clause")
        return Decision(verdict.because("it stands for the statement or event before it"), clause=clause)
    if members := special.split_antecedent(reading.entities, number, options):
        confidence = SHORT_SPLIT_CONFIDENCE if is_short(parse) else SPLIT_CONFIDENCE
        reading.entities.anchors[number] = Anchor(members, confidence)
        verdict = Verdict([], None, "grammar", confidence, "entity")
        return Decision(verdict.because("no plural fits, and these people were just mentioned together"))
    return Decision(
        (choose if mention.family in THIRD_PERSON else ranked_choice)(reading, number, options), options
    )


def link(
    sheet: Sheet, ranking: Ranking, choose: Choose, choose_for_noun: Choose, stop: int | None = None
) -> Reading:
    """Link the mentions before `stop`. `choose` settles third-person pronouns."""
    reading = Reading(sheet, ranking, Entities(sheet.parse, sheet.mentions))
    for number, mention in enumerate(sheet.mentions[:stop]):
        if mention.is_pronoun:
            decision = reading.decisions[number] = _decide(reading, number, choose)
            options, verdict = decision.options, decision.verdict
        elif options := reading.options(number):
            verdict = choose_for_noun(reading, number, options)
            if (other := special.named_again(reading.entities, number, options)) is not None:
                reading.entities.merge(reading.entities.of[number], options[other].entity)
                reading.entities.anchors[options[other].nearest] = reading.entities.anchors[number]
        else:
            continue
        if verdict.choice is not None:
            reading.entities.join(number, options[verdict.choice], verdict.confidence)
    return reading

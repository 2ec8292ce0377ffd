"""The one decoder: go through a document's link scores from left to right, and build its entities."""

from dataclasses import replace

from resolver.discourse.chains import Discourse, Link
from resolver.discourse.clauses import clause_before, clause_of_verb
from resolver.discourse.confidence import calibrated, signals_of
from resolver.discourse.decoding import Decoding
from resolver.discourse.entities import Entities, Option, Referent
from resolver.discourse.network import KINDS
from resolver.discourse.scores import CLAUSE, NONE, SPLIT, LinkScores, Ruling
from resolver.results import Span
from resolver.syntax.words import THIRD_PERSON

LEAST_EVENT = 0.3
MOST_MEMBERS, LEAST_MEMBERSHIP = 3, 0.3
LEAST_LATE_SHARE = 0.15
LEAST_LISTED = 0.5
# What is left of the confidence in a clause that only its place suggests, and in a name that is found late.
CLAUSE_BY_RULE, LATE_NAME = 0.5, 0.5
_NEGLIGIBLE = 1e-5


class _Decoder:
    """The state of decoding one document.

    `forward` has the later mention that a pronoun points to, and `verbs` each event's first pronoun.
    """

    def __init__(self, scores: LinkScores, decoding: Decoding) -> None:
        self.scores, self.decoding = scores, decoding
        self.parse, self.mentions = scores.sheet.parse, scores.sheet.mentions
        self.entities = Entities(self.parse, self.mentions, scores.sheet.voices)
        self.links: dict[int, Link] = {}
        self.confidences = [1.0] * len(self.mentions)
        self.forward: dict[int, int] = {}
        self.late: dict[int, tuple[Referent, float]] = {}
        self.verbs: dict[int, int] = {}
        self._heads = {mention.head for mention in self.mentions}

    def _named(self, option: Option) -> int:
        return (option.referent.mentions or [option.nearest])[0]

    def _options(self, number: int) -> list[Option]:
        """The entities that a mention may join, rescaled for those that are ruled out."""
        pooled = self.decoding.thresholds is None
        links = [link for link in self.scores.antecedents[number] if link[1] > _NEGLIGIBLE]
        options = self.entities.options(number, links, pooled)
        if not pooled:
            return options
        total = sum(option.probability for option in options) + float(self.scores.kinds[number].sum()) + 1e-12
        self.scores.kinds[number] /= total
        return [option._replace(probability=option.probability / total) for option in options]

    def _join(self, number: int, option: Option, probability: float) -> None:
        self.confidences[number] = probability
        self.entities.join(number, option, probability)
        if option.likeliest > number:
            self.forward[number] = option.likeliest

    def link_noun(self, number: int) -> None:
        options = self._options(number) if self.scores.antecedents[number] else []
        ranked = sorted(options, key=lambda option: -option.probability)[: None if self.decoding.graph else 1]
        above = [
            option
            for option in ranked
            if option.probability > self.decoding.least_for_noun(self.scores, number, option)
        ]
        if above:
            self._join(number, above[0], above[0].probability)
        for option in above[1:]:
            self.entities.merge(self.entities.of[number], self.entities.of[option.nearest])

    def _split(self, number: int) -> tuple[int, ...]:
        """The named entities that a "they" most likely includes, if there are two or more."""
        options = self.entities.options(number, self.scores.members.get(number, []), pooled=False)
        likely = [o for o in options if o.probability > LEAST_MEMBERSHIP and len(o.referent.mentions) == 1]
        likely.sort(key=lambda option: -option.probability)
        return tuple(sorted(map(self._named, likely[:MOST_MEMBERS]))) if len(likely) > 1 else ()

    def _clause(self, number: int) -> tuple[Span, float] | None:
        """The clause that a pronoun stands for, if any, and the chance that it is that one."""
        pronoun = self.mentions[number]
        event = self.scores.events.get(pronoun.head)
        if event and (clause := clause_of_verb(self.parse, event.verb, pronoun)):
            if (
                event.probability * self.scores.kinds[number, CLAUSE] > LEAST_EVENT
                and event.verb not in self._heads
            ):
                first = self.verbs.setdefault(event.verb, number)
                self.entities.merge(self.entities.of[number], self.entities.of[first])
            return clause, event.probability
        clause = clause_before(self.parse, pronoun, self.scores.sheet.voices.quotation)
        return (clause, CLAUSE_BY_RULE) if clause else None

    def _unlinked(self, number: int, link: Link) -> Link:
        """The answer for a pronoun that joins no entity."""
        kinds = self.scores.kinds[number]
        kind, confidence = KINDS[int(kinds.argmax())], float(kinds.max())
        entity = self.entities.of[number]
        entity.closed = kind == "expletive" and len(entity.members) == 1
        if kind == "clause" and (clause := self._clause(number)):
            return replace(link, kind="clause", confidence=confidence * clause[1], clause=clause[0])
        if kind == KINDS[SPLIT] and (members := self._split(number)):
            self.entities.referents[number] = Referent(members, confidence)
            return replace(link, kind="entity", antecedents=members, confidence=confidence)
        if entity.closed:
            return replace(link, kind="expletive", confidence=confidence)
        return replace(link, kind="none", confidence=float(kinds[NONE]))

    def _linked(self, number: int, link: Link, chosen: Option, options: list[Option]) -> Link:
        """The answer for a pronoun that has joined an entity."""
        referent, earlier = self.entities.referents[number], self.links.get(chosen.likeliest)
        if not referent.mentions:
            if earlier and earlier.clause:
                return replace(
                    link,
                    kind="clause",
                    confidence=link.confidence * earlier.confidence,
                    clause=earlier.clause,
                )
            return replace(link, kind="none", reasons=("its entity is mentioned only by pronouns",))
        link = replace(link, kind="entity", antecedents=referent.mentions, confidence=referent.reliability)
        if self.decoding.calibration is None or number in self.scores.rulings:
            return link
        signals = signals_of(self.scores.sheet, number, chosen, options, referent)
        return replace(link, confidence=calibrated(signals, self.decoding.calibration), signals=signals)

    def _by_ruling(self, number: int, ruling: Ruling) -> Link:
        verdict = ruling.verdict
        referents = self.entities.referents
        named = [(referents[other].mentions or [other])[0] for other in ruling.mentions]
        link = Link(
            verdict.kind,
            (),
            verdict.confidence,
            verdict.decided_by,
            tuple(zip(named, verdict.scores, strict=False)),
            reasons=tuple(verdict.reasons),
            trace=verdict.trace,
        )
        if verdict.choice is None:
            return link
        options = self.entities.options(number, [(ruling.mentions[verdict.choice], 1.0)])
        if not options:
            return replace(
                link, kind="abstained", reasons=("its best candidate contradicts an earlier link",)
            )
        self._join(number, options[0], verdict.confidence)
        return self._linked(number, link, options[0], options)

    def _name_late(self, number: int, best: Option, options: list[Option]) -> None:
        """A chain of pronouns that missed its noun phrase takes one that a later pronoun would have chosen,
        had the chain not been there.
        """
        named = max((o for o in options if o.referent.mentions), key=lambda o: o.probability, default=None)
        if named is None or not self.entities.may_join(number, named.entity):
            return
        share = named.probability / max(1 - best.probability, named.probability)
        if share > LEAST_LATE_SHARE:
            self.late |= dict.fromkeys(self.entities.of[number].members, (named.referent, share))
            self.entities.join(number, named, LATE_NAME * share)

    def link_pronoun(self, number: int) -> Link:
        if ruling := self.scores.rulings.get(number):
            return self._by_ruling(number, ruling)
        options = self._options(number)
        candidates = tuple((self._named(option), option.probability) for option in options)
        trace = self.scores.traces.get(number, {})
        link = Link("none", (), 0.0, self.decoding.name, candidates, trace=trace)
        best = max(options, key=lambda option: option.probability, default=None)
        if best is None or best.probability <= self.decoding.least_for_pronoun(self.scores, number):
            return self._unlinked(number, link)
        self._join(number, best, best.probability)
        if not best.referent.mentions and self.mentions[number].family in THIRD_PERSON:
            self._name_late(number, best, options)
        return self._linked(number, replace(link, confidence=best.probability), best, options)

    def name_the_rest(self, group: list[int]) -> None:
        """The pronouns of an entity that got its name only after them take that name."""
        first = next((number for number in group if not self.mentions[number].is_pronoun), None)
        if first is None:
            return
        for number in (n for n in group if n in self.links and self.links[n].kind == "none"):
            referent = self.entities.referents[self.forward.get(number, number)]
            confidence = referent.reliability
            if not referent.mentions:
                referent, share = self.late.get(
                    number, (self.entities.referents[first], self.confidences[first])
                )
                confidence = LATE_NAME * share * referent.reliability
            self.links[number] = replace(
                self.links[number],
                kind="entity",
                antecedents=referent.mentions,
                confidence=self.confidences[number] * confidence,
                reasons=(),
            )


def _distinct_extents(scores: LinkScores) -> list[tuple[int, int]]:
    """The linker's span for each mention, changed where two mentions would have the same."""
    taken = {(mention.first, mention.end): number for number, mention in enumerate(scores.sheet.mentions)}
    return [
        extent if taken.setdefault(extent, number) == number else (mention.first, mention.end)
        for number, (mention, extent) in enumerate(zip(scores.sheet.mentions, scores.extents, strict=True))
    ]


def decode(scores: LinkScores, decoding: Decoding, given: bool = False) -> Discourse:
    """The entities and each pronoun's answer. If the mentions were `given`, all of them are reported."""
    decoder, sheet = _Decoder(scores, decoding), scores.sheet
    for number, mention in enumerate(sheet.mentions):
        if mention.is_pronoun:
            decoder.links[number] = decoder.link_pronoun(number)
        else:
            decoder.link_noun(number)
    groups = decoder.entities.groups()
    for group in groups:
        decoder.name_the_rest(group)
    singletons = frozenset(n for n in range(len(sheet)) if given or scores.listed[n] > LEAST_LISTED)
    extents = _distinct_extents(scores)
    return Discourse(
        sheet.parse,
        sheet.mentions,
        sheet.voices,
        groups,
        decoder.links,
        extents,
        singletons,
        decoder.confidences,
        {number: verb for verb, number in decoder.verbs.items()},
    )

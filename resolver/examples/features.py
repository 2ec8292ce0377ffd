"""Named features of each candidate in a case, in groups. No feature depends on the candidates' order."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from resolver.examples import keys
from resolver.examples.association import association, fit_of
from resolver.examples.backoff import LEVELS, FrameCounts, situation_of
from resolver.examples.corpus import Corpus
from resolver.examples.events import Event
from resolver.examples.vectors import centroid, polarity, vectors
from resolver.syntax.cases import Case
from resolver.syntax.lexicon import look_up
from resolver.syntax.mentions import Mention

type Features = dict[str, float]
# The log-odds that a count must add to be worth telling.
WEIGHTY = 0.25
_DIMENSIONS = [str(number) for number in range(256)]
_OPPOSING = frozenset({"contrast", "concession"})


class Described:
    """A case with what has been worked out about it so far."""

    def __init__(self, case: Case, corpus: Corpus) -> None:
        self.case, self.corpus = case, corpus
        self.situation = situation_of(case)

    @cached_property
    def frames(self) -> FrameCounts:
        """The mined frames for each candidate."""
        return FrameCounts(self.corpus, self.case, self.situation)

    @cached_property
    def after(self) -> range:
        """The tokens from the pronoun to the end of its sentence, up to twenty."""
        pronoun = self.case.pronoun.head
        return range(pronoun + 1, self.case.parse.sentence(pronoun).stop)[:20]

    def each(self, describe: Callable[[Mention, Event], Features]) -> list[Features]:
        """One function's features for every candidate that is in the text."""
        found = zip(self.case.candidates, self.situation.firsts, strict=True)
        return [describe(mention, first) if mention and first else {} for mention, first in found]

    def noun(self, mention: Mention) -> str:
        """A candidate's head lemma."""
        return self.case.parse.lemmas[mention.head]

    def features(self, groups: Iterable[str]) -> list[Features]:
        """The features of these groups, each named "group: feature"."""
        rows: list[Features] = [{} for _ in self.case.candidates]
        for group in groups:
            for row, found in zip(rows, GROUPS[group](self), strict=True):
                row.update({f"{group}: {name}": value for name, value in found.items()})
        return rows

    def weighty_count(self, weights: Features, choice: int, rival: int) -> str | None:
        """The count that did most to put one candidate ahead of another, in words, if any did much."""
        counts, lift = self.frames.counts, self.frames.lift()
        margins = (lift[choice] - lift[rival]) * [
            weights.get(f"frames: {level.name}", 0.0) for level in LEVELS
        ]
        level = int(np.argmax(margins * (counts[choice] > counts[rival])))
        if margins[level] < WEIGHTY or counts[choice, level] <= counts[rival, level]:
            return None
        tallies = (
            f"{counts[n, level]:,.0f} for {self.case.question.candidates[n].text}" for n in (choice, rival)
        )
        return f"a count weighed in, of corpus sentences with {LEVELS[level].name}: {', '.join(tallies)}"


def _grammar(it: Described) -> list[Features]:
    case, relation = it.case, it.situation.relation
    return it.each(
        lambda mention, first: {
            f"agreement {case.agreement(mention)}": 3.0,
            "binding forbids": 3.0 * (not case.binding_allows(mention)),
            f"role {first.role}": 1.0,
            f"{relation} {first.side}": 1.0,
            f"{first.side} {it.situation.second.side}": 1.0,
            "same predicate and side": float(
                first.lemma == it.situation.second.lemma and first.side == it.situation.second.side
            ),
        }
    )


def _surface(it: Described) -> list[Features]:
    parse, pronoun = it.case.parse, it.case.pronoun

    def describe(mention: Mention, _: Event) -> Features:
        facts = [
            f"head {parse.lower[mention.head]}",
            f"first {parse.lower[mention.first]}",
            f"before {parse.lower[mention.first - 1] if mention.first else ''}",
            f"after {' '.join(parse.lower[mention.end : mention.end + 1])}",
            f"length {mention.end - mention.first}",
            f"distance {min(abs(pronoun.head - mention.end) // 2, 8)}",
            f"sentences {min(parse.sentence_of[pronoun.head] - parse.sentence_of[mention.head], 3)}",
            f"{mention.form} {mention.being} {mention.plural}",
        ]
        return dict.fromkeys(facts + [f"{parse.lower[pronoun.head]} {fact}" for fact in facts], 1.0)

    return it.each(describe)


def _lexical(it: Described) -> list[Features]:
    parse, second = it.case.parse, it.situation.second
    after = [parse.lemmas[token] for token in it.after[:7]]
    opposing = it.situation.relation in _OPPOSING

    def describe(_: Mention, first: Event) -> Features:
        side = f"{first.side} {opposing:d}"
        found = {f"{side} word {word}": 0.7 for word in after if word.isalpha()}
        found[f"{side} first {first.lemma}"] = 0.5
        found[f"{side} second {second.lemma} {second.side} {second.negated:d}"] = 1.0
        found[f"{first.side} both {first.lemma} {second.lemma}"] = 1.0
        found[f"{side} outer {second.outer} {second.negated:d}"] = 1.0
        found[f"{side} category {look_up(second.lemma, second.pos).category} {second.pos}"] = 0.7
        return found

    return it.each(describe)


def _polarity(it: Described) -> list[Features]:
    """Whether an actor fares as well in the second clause as in the first."""
    second, sign = it.situation.second, -1 if it.situation.relation in _OPPOSING else 1

    def describe(mention: Mention, first: Event) -> Features:
        value = sign * second.polarity
        return {
            f"both {first.side} {first.pos} {second.side}": 2 * first.polarity * value,
            f"second {first.side} {second.side}": value,
            "noun": 2 * polarity(it.noun(mention)) * second.polarity * (mention.form == "noun"),
        }

    return it.each(describe)


def _selection(it: Described) -> list[Features]:
    """How typical each candidate is of the pronoun's place, and of acting on the other candidates."""
    second, parse = it.situation.second, it.case.parse
    slot = second.lemma, second.side
    clause = centroid(second.words)

    def describe(mention: Mention, _: Event) -> Features:
        noun, being = it.noun(mention), f"#{mention.being}"
        others = [it.noun(other) for other in it.case.candidates if other and other is not mention]
        wanted = [
            keys.argument(filler, *place) for filler in (noun, being, "*") for place in (slot, ("*", "*"))
        ]
        wanted += [keys.actors(*pair) for other in others for pair in ((noun, other), (other, noun))]
        counts = it.corpus.counts(wanted)
        rate = counts[4] / (counts[5] + 1)
        words = [
            parse.lemmas[t] for t in range(mention.first, mention.end) if parse.tags[t][:2] in ("NN", "JJ")
        ]
        common = mention.form != "name" or mention.being != "person"
        status = np.log((counts[6::2].sum() + 1) / (counts[7::2].sum() + 1))
        return {
            "noun": common * np.log((counts[0] + 0.5) / (counts[1] * rate + 0.5)),
            "similar nouns": 2 * common * fit_of(noun, *slot),
            "the clause's other words": common
            * sum(fit_of(noun, word, "s") for word in second.words[:6])
            / 2,
            "kind of being": np.log((counts[2] + 2) / (counts[3] * rate + 2)),
            "topic": 4 * common * float(centroid(words) @ clause),
            "closest word": 4 * common * float((vectors(second.words) @ centroid(words)).max(initial=0)),
            f"acts on the others {second.side}": common * status,
        }

    return it.each(describe)


def _vectors(it: Described) -> list[Features]:
    """What follows the pronoun, as a vector that speaks for the subject, and how alike the predicates are."""
    parse, second = it.case.parse, it.situation.second
    sign = (-1 if it.situation.relation in _OPPOSING else 1) * (-1 if second.negated else 1)
    content = [parse.lemmas[token] for token in it.after if parse.tags[token][:2] in ("NN", "VB", "JJ")]
    predicate = vectors([second.lemma])[0]
    dimensions = dict(zip(_DIMENSIONS, (sign * (centroid(content) + predicate)).tolist(), strict=False))

    def describe(_: Mention, first: Event) -> Features:
        likeness = 2 * float(vectors([first.lemma])[0] @ predicate) * sign * (-1 if first.negated else 1)
        return {f"likeness {first.side} {second.side}": likeness, **(dimensions if first.side == "s" else {})}

    return it.each(describe)


def _frames(it: Described) -> list[Features]:
    return [
        dict(zip((level.name for level in LEVELS), row, strict=True)) for row in it.frames.lift().tolist()
    ]


def _chains(it: Described) -> list[Features]:
    def describe(_: Mention, first: Event) -> Features:
        return {"count": float(np.log1p(it.corpus.counts([keys.chain(first, it.situation.second)])[0]))}

    return it.each(describe)


def _association(it: Described) -> list[Features]:
    return [{part: 2 * logit for part, logit in row.items()} for row in association(it.situation)]


GROUPS: dict[str, Callable[[Described], list[Features]]] = {
    "grammar": _grammar,
    "surface": _surface,
    "lexical": _lexical,
    "polarity": _polarity,
    "vectors": _vectors,
    "selection": _selection,
    "chains": _chains,
    "frames": _frames,
    "association": _association,
}

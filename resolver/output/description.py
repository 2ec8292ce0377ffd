"""One decision in plain words: the same for the terminal, JSON and the pages."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from resolver.results import Evidence, Mark, Pronoun, Span

SURE, LIKELY = 0.9, 0.7
# Another candidate is a rival if it has this share of the answer's score.
RIVAL_SHARE = 0.15
_LONGEST_NAME = 120
_LEAST_MARGIN = 0.005

_NO_ANTECEDENT = {"expletive": "refers to nothing", "none": "no antecedent", "abstained": "no decision"}
# What decided, by `trace["source"]` or else by the method's name.
_SOURCES = {
    "agreement": "agreement",
    "grammar": "the grammar of the sentence",
    "reader": "the language model",
    "ranker": "a ranker on words, grammar and corpus counts",
    "evidence": "a model of grammar, recency and earlier mentions",
    "hybrid": "the document model",
    "none": "how seldom no candidate is right",
    "sieve": "rules of grammar",
    "surface": "a ranker on surface features",
    "mention-ranker": "a ranker on words and corpus counts",
    "centering": "the rules of centering",
    "classifier": "a classifier of pairs of mentions",
}


def _marked(words: str, mark: Mark) -> str:
    if mark.role == "predicate":
        return f"*{words}*"
    return f"[{words}]" if words == mark.stands_for else f"[{words} = {shortened(mark.stands_for)}]"


class Quote(NamedTuple):
    """A precedent, with its `stance` to the answer: "for", "against", or "neutral" if there is no answer."""

    evidence: Evidence
    stance: str

    def pieces(self) -> Iterator[tuple[str, Mark | None]]:
        """The sentence, cut at its marks. A mark that overlaps an earlier one is passed over."""
        text, done = self.evidence.text, 0
        for mark in sorted(self.evidence.marks):
            if done <= mark.start < mark.end <= len(text):
                yield text[done : mark.start], None
                yield text[mark.start : mark.end], mark
                done = mark.end
        yield text[done:], None

    @property
    def marked(self) -> str:
        """The sentence with its predicates between stars, and who stands for whom in brackets."""
        return "".join(_marked(words, mark) if mark else words for words, mark in self.pieces())

    @property
    def caption(self) -> str:
        """Which candidate the precedent points to, and the analogy in words if no marks show it."""
        analogy = f" ({self.evidence.detail})" if self.evidence.detail and not self.evidence.marks else ""
        return f"points to {shortened(self.evidence.supports.text)}{analogy}"


class Description(NamedTuple):
    """What was decided and why. `certainty` is "sure", "likely" or "unsure", or None for an abstention.

    `why` has a sentence on what decided, and one for each of the method's reasons. `precedents` says what
    the corpus had, and `detail` gives the log-odds; either may be empty.
    """

    answer: str
    certainty: str | None
    rival: Span | None
    summary: str
    why: tuple[str, ...]
    precedents: str
    quotes: tuple[Quote, ...]
    detail: str

    @property
    def doubtful(self) -> bool:
        """Whether a person should check the answer: it is unsure, or there is none."""
        return self.certainty in ("unsure", None)

    def to_json(self) -> dict[str, Any]:
        """The JSON form. `quotes` has an item for each of the pronoun's `evidence`."""
        return self._asdict() | {
            "why": list(self.why),
            "rival": self.rival and self.rival._asdict(),
            "quotes": [{"stance": quote.stance, "marked": quote.marked} for quote in self.quotes],
        }


def shortened(text: str) -> str:
    """Words on one line, cut short if they are many, so that a description's size has a bound."""
    words = " ".join(text[: 2 * _LONGEST_NAME].split())
    return words if len(text) <= _LONGEST_NAME else words[: _LONGEST_NAME - 1] + "…"


def _answer(pronoun: Pronoun) -> str:
    """The antecedents, or what there is in their place."""
    names = [shortened(span.text) for span in pronoun.antecedents]
    return " + ".join(names) or _NO_ANTECEDENT.get(pronoun.kind, pronoun.kind)


def _rival(pronoun: Pronoun) -> Span | None:
    """The best other candidate, if it came close. An entity has one span wherever a result names it."""
    own = [score for span, score in pronoun.candidates if span in pronoun.antecedents]
    others = [one for one in pronoun.candidates if one.span not in pronoun.antecedents and one.score > 0]
    best = max(others, key=lambda one: one.score, default=None)
    return best.span if best and best.score >= RIVAL_SHARE * max(own, default=pronoun.confidence) else None


def _summary(pronoun: Pronoun, answer: str, certainty: str | None, rival: Span | None) -> str:
    if certainty is None:
        scores = [score for _, score in pronoun.candidates]
        if rival and scores.count(max(scores)) == 1:
            return f"No decision. The best candidate is {shortened(rival.text).removesuffix('.')}."
        return "No decision."
    if pronoun.kind == "clause" and pronoun.antecedents:
        answer = f"the statement “{answer.rstrip('.')}”"
    lead = f"{certainty.capitalize()}: {answer.removesuffix('.')}."
    return lead + (f" It could also be {shortened(rival.text).removesuffix('.')}." if rival else "")


def _by_vote(pronoun: Pronoun) -> bool:
    """Whether the quoted sentences decided the answer, as they do only under `paper`."""
    return pronoun.decided_by == "paper" and bool(pronoun.evidence)


def _in_words(pronoun: Pronoun, source: str) -> str:
    """What decided, in plain words. "salience" stands for the method's own model of documents."""
    return _SOURCES.get(pronoun.decided_by if source == "salience" else source, source)


def _basis(pronoun: Pronoun) -> str:
    source = pronoun.trace.get("source") or pronoun.decided_by
    if pronoun.kind == "abstained" or not source:
        return ""
    if _by_vote(pronoun):
        return "Decided by a vote of the precedents."
    return "" if source == "paper" else f"Decided by {_in_words(pronoun, source)}."


def _precedents(pronoun: Pronoun, quotes: tuple[Quote, ...]) -> str:
    if not quotes:
        # Each search counts the near copies that it passes over. Without a search there is nothing to say.
        return "No close precedent." if "near_copies" in pronoun.trace else ""
    stances = [quote.stance for quote in quotes]
    found = f"{len(quotes)} close precedent{'s' * (len(quotes) > 1)}"
    if not pronoun.antecedents:
        return f"{found}."
    if len(set(stances)) > 1:
        tally = f"{found}: {stances.count('for')} for this answer, {stances.count('against')} against."
    else:
        tally = f"{found}, {'all ' if quotes[1:] else ''}{stances[0]} this answer."
    return tally if _by_vote(pronoun) else f"{tally} {'They' if quotes[1:] else 'It'} did not decide it."


def _detail(pronoun: Pronoun) -> str:
    margins = [
        f"{_in_words(pronoun, source)} {margin:+.2f}"
        for source, margin in pronoun.trace.get("margins", {}).items()
        if abs(margin) >= _LEAST_MARGIN
    ]
    return f"Log-odds over the runner-up: {'; '.join(margins)}." if margins else ""


def describe(pronoun: Pronoun) -> Description:
    """How sure the answer is, its rival, what decided it, and how each precedent stands to it."""
    rival, answer = _rival(pronoun), _answer(pronoun)
    if pronoun.kind == "abstained":
        certainty = None
    elif pronoun.confidence >= SURE and not rival:
        certainty = "sure"
    else:
        certainty = "likely" if pronoun.confidence >= LIKELY else "unsure"
    reasons = filter(None, [_basis(pronoun), *pronoun.reasons])
    otherwise = "against" if pronoun.antecedents else "neutral"
    quotes = tuple(
        Quote(evidence, "for" if evidence.supports in pronoun.antecedents else otherwise)
        for evidence in pronoun.evidence
    )
    return Description(
        answer,
        certainty,
        rival,
        _summary(pronoun, answer, certainty, rival),
        tuple(reason[0].upper() + reason[1:] + "." * (reason[-1] not in ".*") for reason in reasons),
        _precedents(pronoun, quotes),
        quotes,
        _detail(pronoun),
    )

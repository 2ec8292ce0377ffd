"""What goes into the resolver and what comes out. Offsets count code points, end exclusive."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from indexing.errors import InputError
from indexing.sealed import name_for
from resolver.edits import Chunk, Edit, Edited

ANSWER_FIELDS = ("pronouns", "clusters", "names", "singletons", "edits", "resolved")
CHECKSUM_FIELD = "precedent_checksum"

type Speakers = Sequence[tuple[int, int, str]]
"""Who says what: the offsets of each turn, and its speaker's name."""


def answer_checksum(fields: Mapping[str, Any]) -> str:
    """Tells a resolution's JSON as it was written from one that somebody has corrected since."""
    return name_for([fields.get(name) for name in ANSWER_FIELDS])[:12]


class Span(NamedTuple):
    """A stretch of the text. A candidate given as a string that the text lacks has no offsets."""

    start: int | None
    end: int | None
    text: str

    @classmethod
    def of(cls, text: str, start: int, end: int) -> Span:
        """The span of `text` between two offsets."""
        return cls(start, end, text[start:end])

    def offsets(self) -> list[int] | None:
        """`[start, end]`, if the span is in the text."""
        return None if self.start is None or self.end is None else [self.start, self.end]


@dataclass(frozen=True)
class Question:
    """One pronoun (or WinoGrande's blank, `_`) and the candidates to choose among.

    With `allow_none`, "none of these" is a possible answer.
    """

    text: str
    start: int
    end: int
    candidates: tuple[Span, ...]
    allow_none: bool = False

    @property
    def pronoun(self) -> str:
        """The pronoun as written."""
        return self.text[self.start : self.end]


@dataclass(frozen=True)
class Text:
    """A text to resolve whole, with who speaks each stretch as `(start, end, name)`, and its chunks."""

    text: str
    speakers: Sequence[tuple[int, int, str]] = ()
    chunks: Sequence[Sequence[int]] = ()


class Mark(NamedTuple):
    """Words of a quoted sentence, by offsets in it, and the words of the resolved text that they match.

    `role` is "predicate", "actor" or "pronoun".
    """

    start: int
    end: int
    role: str
    stands_for: str


@dataclass(frozen=True)
class Evidence:
    """A corpus sentence that was retrieved, and the candidate that it supports."""

    text: str
    url: str
    supports: Span
    score: float
    detail: str = ""
    marks: tuple[Mark, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """The JSON form. `supports` is a span, or the string of a candidate that the text lacks."""
        supports = self.supports.offsets() or self.supports.text
        return {
            "text": self.text,
            "url": self.url,
            "supports": supports,
            "score": self.score,
            "detail": self.detail,
            "marks": [mark._asdict() for mark in self.marks],
        }


class Scored(NamedTuple):
    """A candidate and its score, which is a probability for every trained method."""

    span: Span
    score: float


@dataclass(frozen=True)
class Pronoun:
    """The answer for one pronoun.

    `kind` is "entity", "clause" (a statement or event), "expletive", "none" (no antecedent in the text, or
    none of the candidates) or "abstained". `reasons` says in words what decided. `trace` holds a method's
    own facts, such as the paper's query and how far the item came in its funnel. `quoted` says whether the
    pronoun is inside a direct quotation.
    """

    start: int
    end: int
    text: str
    antecedents: tuple[Span, ...]
    confidence: float
    decided_by: str
    kind: str = "entity"
    candidates: tuple[Scored, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    reasons: tuple[str, ...] = ()
    trace: Mapping[str, Any] = field(default_factory=dict)
    quoted: bool = False

    def __str__(self) -> str:
        answer = " + ".join(span.text for span in self.antecedents) or f"({self.kind})"
        return f"{self.text} [{self.start}:{self.end}] -> {answer} ({self.confidence:.2f}, {self.decided_by})"

    def to_json(self) -> dict[str, Any]:
        """The JSON form."""
        from resolver.output.description import describe

        return {
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "antecedents": [span._asdict() for span in self.antecedents],
            "confidence": self.confidence,
            "decided_by": self.decided_by,
            "evidence": [evidence.to_json() for evidence in self.evidence],
            "kind": self.kind,
            "candidates": [{**span._asdict(), "score": score} for span, score in self.candidates],
            "reasons": list(self.reasons),
            "trace": dict(self.trace),
            "quoted": self.quoted,
            "description": describe(self).to_json(),
        }


@dataclass(frozen=True)
class Resolution(Edited):
    """The answer for one text. `singletons` are the mentions that are in no cluster.

    `names` has the name of each cluster's entity, and `edits` turn `text` into `resolved`.
    """

    text: str
    pronouns: tuple[Pronoun, ...]
    clusters: tuple[tuple[Span, ...], ...]
    resolved: str
    singletons: tuple[Span, ...] = ()
    edits: tuple[Edit, ...] = ()
    names: tuple[str, ...] = ()
    chunks: tuple[Chunk, ...] = ()

    def _stretch(self) -> tuple[int, int]:
        return 0, len(self.text)

    def pronoun_at(self, start: int, end: int) -> Pronoun:
        """The pronoun that overlaps these offsets."""
        for pronoun in self.pronouns:
            if pronoun.start < end and start < pronoun.end:
                return pronoun
        raise InputError(
            f"{self.text[start:end]!r:.60} is not a pronoun: give candidates to resolve it anyway"
        )

    def __str__(self) -> str:
        return "\n".join([self.resolved, *(f"  {pronoun}" for pronoun in self.pronouns)])

    def to_json(self) -> dict[str, Any]:
        """The JSON form, without the record's `id`."""
        fields = {
            "text": self.text,
            "pronouns": [pronoun.to_json() for pronoun in self.pronouns],
            "clusters": [[span.offsets() for span in cluster] for cluster in self.clusters],
            "names": list(self.names),
            "singletons": [span.offsets() for span in self.singletons],
            "edits": [edit._asdict() for edit in self.edits],
            "resolved": self.resolved,
            **({"chunks": [chunk.to_json() for chunk in self.chunks]} if self.chunks else {}),
        }
        return {**fields, CHECKSUM_FIELD: answer_checksum(fields)}

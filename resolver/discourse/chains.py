"""What reading a document yields: its entities, and how each pronoun was linked. Ints are mention numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from resolver.results import Span
from resolver.syntax.mentions import Mention
from resolver.syntax.parse import Parse

if TYPE_CHECKING:
    from resolver.syntax.voices import Voices


@dataclass(frozen=True)
class Link:
    """The answer for one pronoun. `kind` is as in `Pronoun`, and `clause` is what a "clause" stands for.

    `antecedents` and `candidates` (with their scores) hold each entity's best non-pronoun mention.
    `signals` are what a calibrated `confidence` was computed from.
    """

    kind: str
    antecedents: tuple[int, ...]
    confidence: float
    decided_by: str
    candidates: tuple[tuple[int, float], ...] = ()
    clause: Span | None = None
    reasons: tuple[str, ...] = ()
    trace: Mapping[str, Any] = field(default_factory=dict)
    signals: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Discourse:
    """A document that has been read. Every mention is in one of `groups`, and each pronoun has a link.

    `extents` has each mention's tokens as `clusters` shows them, and `confidences` how likely it is to belong
    with its group. `singletons` are the mentions to report even when they are alone. `verbs` has
    the token that some pronouns for an event stand for; it belongs in their cluster.
    """

    parse: Parse
    mentions: list[Mention]
    voices: Voices
    groups: list[list[int]]
    links: dict[int, Link]
    extents: list[tuple[int, int]]
    singletons: frozenset[int]
    confidences: list[float]
    verbs: Mapping[int, int] = field(default_factory=dict)

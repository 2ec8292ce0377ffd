"""What a caller may choose about the resolved text."""

from dataclasses import dataclass

REPLACE_CONFIDENCE = 0.7
UNITS = ("sentence", "paragraph", "chunk")


@dataclass(frozen=True)
class Rewriting:
    """Which mentions are replaced. With `once_per`, one of `UNITS`, only those that come before a name."""

    confidence: float = REPLACE_CONFIDENCE
    once_per: str | None = None
    quotations: bool = False
    descriptions: bool = False
    speakers: bool = False

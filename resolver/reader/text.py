"""Tidy and shorten a text while keeping track of spans in it."""

from collections.abc import Sequence

from resolver.text.layout import read_layout
from resolver.text.mapped import Offsets
from resolver.text.normalise import normalise

GAP = " ... "


def tidy(text: str, spans: Sequence[Offsets]) -> tuple[str, list[Offsets]]:
    """The prose after one leading space, and where the spans are in it.

    Where a span is itself code or markup, the text keeps all of those.
    """
    layout = read_layout(text)
    hidden = any(low <= start and end <= high for low, high in layout.markup for start, end in spans)
    prose = layout.prose
    if hidden or any(start == end for start, end in (prose.span(*span) for span in spans)):
        prose = normalise(text)
    return " " + prose.text, [(start + 1, end + 1) for start, end in (prose.span(*span) for span in spans)]


def excerpt(text: str, spans: Sequence[Offsets], reaches: Sequence[int]) -> tuple[str, list[Offsets]]:
    """The whole words within each span's reach (in characters), with an ellipsis for each gap between."""
    regions: list[list[int]] = []
    for (start, end), reach in zip(spans, reaches, strict=True):
        low, high = max(0, start - reach), min(len(text), end + reach)
        if low > 0 and (space := text.find(" ", low, start)) >= 0:
            low = space
        if high < len(text) and (space := text.rfind(" ", end, high)) >= 0:
            high = space
        regions.append([low, high])
    merged: list[list[int]] = []
    for low, high in sorted(regions):
        if merged and low <= merged[-1][1] + len(GAP):
            merged[-1][1] = max(merged[-1][1], high)
        else:
            merged.append([low, high])

    def move(offset: int) -> int:
        passed = [high - low + len(GAP) for low, high in merged if high < offset]
        return sum(passed) + offset - merged[len(passed)][0]

    return GAP.join(text[low:high] for low, high in merged), [(move(s), move(e)) for s, e in spans]

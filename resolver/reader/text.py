"""Tidy and shorten a text while keeping track of spans in it."""

import re
import unicodedata
from collections.abc import Sequence

Offsets = tuple[int, int]

GAP = " ... "
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("‘’‚‛ʼ", "'"),
        **dict.fromkeys("“”„‟", '"'),
        **dict.fromkeys("\ufeff\u200b\u2060\xad", ""),
        **dict.fromkeys(map(chr, range(0xD800, 0xE000)), "\ufffd"),
    }
)


def plain(text: str) -> str:
    """`text` in NFC, with straight quotes, single spaces, and no invisible marks or lone surrogates."""
    text = unicodedata.normalize("NFC", text.translate(_PLAIN))
    return re.sub(r"\s+", " ", text.replace("``", '"').replace("''", '"'))


def tidy(text: str, spans: Sequence[Offsets]) -> tuple[str, list[Offsets]]:
    """The plain text after one leading space, and where the spans are in it."""
    pieces, moved, length, previous = [" "], {}, 1, 0
    for cut in sorted({len(text), *(offset for span in spans for offset in span)}):
        piece = plain(text[previous:cut])
        if pieces[-1].endswith(" "):
            piece = piece.removeprefix(" ")
        if piece:
            pieces.append(piece)
        length += len(piece)
        moved[cut], previous = length, cut
    return "".join(pieces).rstrip(), [(moved[start], moved[end]) for start, end in spans]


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

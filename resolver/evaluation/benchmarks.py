"""Read a benchmark file, whose format is recognised from its content."""

import re
from pathlib import Path

from indexing.errors import InputError
from resolver.evaluation.files import read_text
from resolver.evaluation.items import Item, twin_groups
from resolver.evaluation.readers import dpr, gap, json_lines, winobias, wsc

__all__ = ["Item", "read_questions", "read_text", "twin_groups"]

PARSERS = {
    "dpr": dpr.parse,
    "wsc": wsc.parse,
    "winogrande": json_lines.parse,
    "jsonl": json_lines.parse,
    "gap": gap.parse,
    "winobias": winobias.parse,
}


def recognise(text: str) -> str:
    """The name of the text's format."""
    first = text.lstrip().partition("\n")[0]
    if first.startswith("<"):
        return "wsc"
    if first.startswith("{"):
        return "winogrande" if '"option1"' in first else "jsonl"
    if "Pronoun-offset" in first:
        return "gap"
    return "winobias" if re.match(r"\d+\s.*\[", first) else "dpr"


def read_questions(path: str | Path, encoding: str = "utf-8") -> list[Item]:
    """The items of a DPR, WSC, WinoGrande, GAP, WinoBias or JSON Lines file, in its order."""
    text = read_text(path, encoding)
    items = PARSERS[recognise(text)](text, str(path))
    if not items:
        raise InputError(f"{path} has no items")
    return items

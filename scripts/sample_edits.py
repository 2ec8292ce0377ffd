"""Print a random sample of the edits made in some texts, for judging their meaning and grammar."""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path

from indexing.textfiles import read_lines
from resolver import Resolution, Resolver

CONTEXT = 110


def _texts(path: Path) -> Iterator[str]:
    if {".json", ".jsonl"} & set(path.suffixes):
        yield from (json.loads(line)["text"] for line in read_lines(path) if line.strip())
    else:
        yield path.read_text(encoding="utf-8", errors="replace")


def _marked(text: str, start: int, end: int) -> str:
    before, after = text[max(start - CONTEXT, 0) : start], text[end : end + CONTEXT // 2]
    return " ".join(f"{before}[[{text[start:end]}]]{after}".split())


def _rows(resolution: Resolution) -> Iterator[str]:
    for pronoun in resolution.pronouns:
        if pronoun.trace.get("replaced") and (place := pronoun.antecedents[0].offsets()):
            start, end = resolution.to_resolved(pronoun.start), resolution.to_resolved(pronoun.end)
            edit, source = _marked(resolution.resolved, start, end), _marked(resolution.text, *place)
            yield f"{pronoun.text}: {edit}\n    from {source}"


def main() -> None:
    """Resolve texts in a random order, and take a few edits of each until there are enough."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="texts, or JSON Lines with the field `text`")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--each", type=int, default=4, help="the most edits taken from one text")
    parser.add_argument("--characters", type=int, default=6000, help="how much of each text is read")
    parser.add_argument("--method", default="hybrid")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance, resolver = random.Random(arguments.seed), Resolver(arguments.method, evidence=False)
    texts = [text[: arguments.characters] for path in arguments.files for text in _texts(path)]
    chance.shuffle(texts)
    found = (list(_rows(resolver.resolve(text))) for text in texts)
    sample = (row for rows in found for row in chance.sample(rows, min(len(rows), arguments.each)))
    for number, row in zip(range(1, arguments.count + 1), sample, strict=False):
        print(number, row, flush=True)


if __name__ == "__main__":
    main()

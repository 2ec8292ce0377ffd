"""A resolver's results on a benchmark file, kept as JSON Lines, so that each is computed only once."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

from resolver import Resolver
from resolver.batch import map_in_order
from resolver.cli.output import counter, warn
from resolver.evaluation.statistics import Json
from resolver.evaluation.tasks import EvaluationTask
from resolver.results import Edit, Evidence, Pronoun, Resolution, Scored, Span
from scripts.tables.common import ROOT

_ANSWER_NOTHING = {"__pycache__", "batch", "cli", "evaluation", "install", "pages", "training"}


@cache
def code_version() -> str:
    """A digest of the code and weights that answer."""
    digest = hashlib.sha256()
    for path in sorted((ROOT / "resolver").rglob("*")):
        if path.is_file() and _ANSWER_NOTHING.isdisjoint(path.relative_to(ROOT).parts):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _span(text: str, place: Json | list[int] | str) -> Span:
    if isinstance(place, dict):
        return Span(place["start"], place["end"], place["text"])
    return Span(None, None, place) if isinstance(place, str) else Span.of(text, *place)


def _pronoun(text: str, fields: Json) -> Pronoun:
    """As much of an answer as the metrics read."""
    plain = ("start", "end", "text", "confidence", "decided_by", "kind", "trace", "quoted")
    return Pronoun(
        **{name: fields[name] for name in plain},
        antecedents=tuple(_span(text, span) for span in fields["antecedents"]),
        candidates=tuple(Scored(_span(text, span), span["score"]) for span in fields["candidates"]),
        evidence=tuple(
            Evidence(one["text"], one["url"], _span(text, one["supports"]), one["score"])
            for one in fields["evidence"]
        ),
    )


def _result(text: str, fields: Json) -> Pronoun | Resolution:
    if "pronouns" not in fields:
        return _pronoun(text, fields)
    return Resolution(
        text,
        tuple(_pronoun(text, pronoun) for pronoun in fields["pronouns"]),
        tuple(tuple(_span(text, span) for span in cluster) for cluster in fields["clusters"]),
        fields["resolved"],
        tuple(_span(text, span) for span in fields["singletons"]),
        tuple(Edit(**edit) for edit in fields["edits"]),
    )


def _line(resolver: Resolver, task: EvaluationTask) -> str:
    return json.dumps(task.resolve(resolver).to_json()) + "\n"


class Results:
    """One file of the cache: a line that says what made it, then a line for each finished task."""

    def __init__(self, path: Path, tasks: Sequence[EvaluationTask], source: Path) -> None:
        self.path, self._tasks = path, tasks
        self._source = hashlib.sha256(source.read_bytes()).hexdigest()
        # What follows the last line feed was cut short by an interruption.
        lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
        self._size = sum(len(line) + 1 for line in lines)
        self._made_by: Json = json.loads(lines[0]) if lines else {}
        self._lines: list[str] = [line.decode() for line in lines[1:]]

    @property
    def complete(self) -> bool:
        """Whether every task has its result."""
        return len(self._lines) >= len(self._tasks) and self._made_by.get("source") == self._source

    @property
    def outdated(self) -> bool:
        """Whether other code or weights made it."""
        return self._made_by.get("code") != code_version()

    def fill(self, resolver: Resolver, fresh: bool, workers: int | None) -> None:
        """Compute what is missing. Start again for other data, or for other code if it is unfinished."""
        made_by = {"code": code_version(), "index": resolver.fingerprint, "source": self._source}
        same_data = all(self._made_by.get(key) == made_by[key] for key in ("index", "source"))
        if fresh or not same_data or (self.outdated and not self.complete):
            self.path.write_text(json.dumps(made_by) + "\n", "ascii")
            self._made_by, self._lines = made_by, []
        else:
            os.truncate(self.path, self._size)
        if missing := self._tasks[len(self._lines) :]:
            warn(f"measuring {self.path.stem}")
            with (
                self.path.open("a", buffering=1, encoding="ascii", newline="") as stream,
                closing(map_in_order(resolver, _line, missing, workers=workers)) as lines,
                counter(self.path.stem, len(missing), "items") as bar,
            ):
                for line in lines:
                    stream.write(line)
                    self._lines.append(line)
                    bar.update()
        self._size = self.path.stat().st_size

    def read(self) -> list[Pronoun | Resolution]:
        """Each task's result."""
        return [
            _result(task.text, json.loads(line)) for task, line in zip(self._tasks, self._lines, strict=False)
        ]

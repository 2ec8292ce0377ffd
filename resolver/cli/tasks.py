"""What is asked about one record, and how a worker answers it."""

import argparse
import difflib
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from indexing.errors import InputError, PrecedentError
from indexing.manifest import DamagedIndex
from indexing.sealed import name_for
from resolver.api import Resolver
from resolver.batch.parallel import text_size
from resolver.cli.formats import FORMATS, Style, Subject
from resolver.records import Record
from resolver.results import Question, Text
from resolver.syntax.questions import Place, locate_pronoun, make_question

_OFFSETS = re.compile(r"\[?(\d{1,12})[:,] ?(\d{1,12})\]?")
_NEARBY = 2_000  # Characters round a pronoun in which a misspelt candidate is looked for.


class Task(NamedTuple):
    """A text or a question. With `pronoun`, only the answer for those offsets is shown."""

    item: Question | Text
    pronoun: tuple[int, int] | None
    subject: Subject

    @property
    def name(self) -> str:
        """Differs between any two tasks that may have different answers."""
        title, document = self.subject
        return name_for(repr(self.item), self.pronoun, title, document and document.lines)


def _place(argument: str) -> Place:
    offsets = _OFFSETS.fullmatch(argument)
    return (int(offsets[1]), int(offsets[2])) if offsets else argument


def task_for(record: Record, arguments: argparse.Namespace) -> Task:
    """The record's own question, or else that of `--pronoun` and `--candidates`, or else its whole text."""
    subject = Subject()
    if FORMATS[arguments.format].titled:
        subject = Subject(None if record.id is None else str(record.id), record.document)
    if record.question or arguments.pronoun is None:
        return Task(record.item, None, subject)
    if not (names := arguments.candidates):
        return Task(record.item, locate_pronoun(record.text, _place(arguments.pronoun)), subject)
    if len(names) == 1:
        names = [name.strip() for name in names[0].split(",")]
    return Task(
        make_question(record.text, _place(arguments.pronoun), list(map(_place, names))), None, subject
    )


def absent_candidates(task: Task) -> Iterator[str]:
    """A remark on each candidate that the text lacks, since it may be misspelt and not reworded."""
    if not isinstance(question := task.item, Question):
        return
    for candidate in (span.text for span in question.candidates if span.start is None):
        nearby = question.text[max(0, question.start - _NEARBY) : question.end + _NEARBY]
        words, length = re.findall(r"[\w'’-]+", nearby), len(candidate.split())
        phrases = [" ".join(words[first : first + length]) for first in range(len(words))]
        close = difflib.get_close_matches(candidate, phrases, 1) if len(candidate) < 100 else []
        hint = f"; did you mean {close[0]!r}?" if close else ""
        yield f"the candidate {candidate!r:.60} is not in the text{hint}"


def task_size(task: Task | None) -> int:
    """The work in a task. None holds the place of something that needs none."""
    return 0 if task is None else text_size(task.item)


def answer(style: Style, skip_bad: bool, resolver: Resolver, task: Task | None) -> Any:
    """The rendered resolution, or the `InputError` that this task alone causes.

    With `skip_bad`, so that no one text can hold up a job for good, a fault of the program counts as one.
    """
    if task is None:
        return None
    try:
        resolution = resolver.resolve_item(task.item)
        if task.pronoun:
            resolution = replace(resolution, pronouns=(resolution.pronoun_at(*task.pronoun),))
        return FORMATS[style.format].render(resolution, task.subject, style)
    except DamagedIndex:
        raise
    except InputError as error:
        return error
    except Exception as error:
        if not skip_bad or isinstance(error, PrecedentError | OSError | MemoryError | ImportError):
            raise
        return InputError(f"unexpected {type(error).__name__}: {error}")

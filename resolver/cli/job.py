"""One run of `resolve`: read the records, answer those that the journal lacks, and write all in order."""

import argparse
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from indexing.errors import InputError
from resolver.api import Resolver
from resolver.batch import map_in_order
from resolver.batch.feed import Arrivals, Feed
from resolver.batch.journal import Journal
from resolver.cli.destinations import Destination
from resolver.cli.formats import FORMATS, Style
from resolver.cli.inputs import Input
from resolver.cli.output import Meter, Notices, counter, warn
from resolver.cli.reading import Scanned, Tally, counting, scan_inputs
from resolver.cli.sink import Answers, Sink
from resolver.cli.tasks import Task, absent_candidates, answer, task_for, task_size
from resolver.records import Record


class _Step(NamedTuple):
    """Something that was read. A record has a task, which an earlier run may have finished."""

    found: Scanned
    task: Task | None = None
    finished: bool = False


class Job:
    """Resolves the inputs into a destination."""

    def __init__(
        self, resolver: Resolver, inputs: list[Input], destination: Destination, arguments: argparse.Namespace
    ) -> None:
        self._resolver, self._inputs = resolver, inputs
        self._destination, self._arguments = destination, arguments
        self._style = Style(
            arguments.format, arguments.explain, arguments.singletons, destination.is_terminal
        )
        self._tally, self._notices = Tally(arguments), Notices()
        self._journal: Journal | None = None
        self._unanswered: deque[_Step] = deque()
        self._reused = 0

    def run(self) -> None:
        """Write every output. After any failure, the same command goes on from the journal."""
        with ExitStack() as stack:
            self._journal = stack.enter_context(
                self._destination.writing(self._resolver, self._style._asdict())
            )
            meter = stack.enter_context(counter("resolved", None, "texts"))
            results = map_in_order(
                self._resolver,
                partial(answer, self._style, self._arguments.skip_bad),
                self._feed(meter, stack),
                workers=self._arguments.workers,
                scheduler=self._arguments.scheduler,
                size=task_size,
                progress=warn,
            )
            self._write_all(self._answers(self._located(stack.enter_context(closing(results))), meter))
        if self._reused:
            fresh = self._tally.good - self._reused
            warn(f"{self._reused:,} text(s) were finished before, and {fresh:,} new or changed")

    def _feed(self, meter: Meter, stack: ExitStack) -> Feed[Task | None]:
        found = scan_inputs(self._inputs, self._arguments)
        if not all(source.is_file for source in self._inputs):
            arrivals = Arrivals(found)
            return Feed(self._tasks(arrivals), None, arrivals.ready)
        feed = Feed(self._tasks(found), sys.maxsize)  # Too many to count at once are enough for any workers.

        def tell(records: int) -> None:
            meter.total, feed.count = records, records + len(self._inputs)

        stack.enter_context(counting(self._inputs, self._arguments, tell))
        return feed

    def _tasks(self, stream: Iterable[Scanned]) -> Iterator[Task | None]:
        """An item for everything that is read: its task, or None if it needs no worker."""
        for found in stream:
            step = self._step(found)
            self._unanswered.append(step)
            yield None if step.finished else step.task

    def _step(self, found: Scanned) -> _Step:
        if not isinstance(found, Record):
            return _Step(found)
        try:
            task = task_for(found, self._arguments)
        except InputError as error:
            return _Step(InputError(f"{found.where}: {error}"))
        return _Step(found, task, bool(self._journal and self._journal.has(task.name)))

    def _located(self, results: Iterator[Any]) -> Iterator[Any]:
        """Say which record's turn it was at a failure that does not name one."""
        try:
            yield from results
        except Exception:
            if self._inputs and self._unanswered and isinstance(record := self._unanswered[0].found, Record):
                warn(f"stopped at {record.where}")
            raise

    def _answers(self, results: Iterator[Any], meter: Meter) -> Iterator[tuple[int, Record | None, Any]]:
        """Each record and its answer, after the number of its input. No record marks an input's start."""
        number = -1
        for result in results:
            found, task, finished = self._unanswered.popleft()
            if isinstance(found, Input):
                number += 1
                yield number, None, None
                continue
            if not self._destination.is_terminal:  # There the answers themselves show progress.
                meter.update(timed=not finished)
            if isinstance(found, InputError):
                self._tally.meet(found)
            elif isinstance(result, InputError):
                self._tally.meet(InputError(f"{found.where}: {result}"))
            elif task:
                for remark in absent_candidates(task):
                    self._notices.say("absent candidate", f"{found.where}: {remark}")
                self._tally.good += 1
                yield number, found, self._journalled(task, finished, result)
        self._tally.conclude()

    def _journalled(self, task: Task, finished: bool, result: Any) -> Any:
        """A finished task's answer from the journal, or a new one that is now in it."""
        if self._journal and finished:
            self._reused += 1
            return self._journal.get(task.name)
        if self._journal:
            self._journal.put(task.name, result)
        return result

    def _write_all(self, answers: Iterator[tuple[int, Record | None, Any]]) -> None:
        if not self._destination.files:
            self._write(self._destination.path, self._inputs, answers)
            return
        for number, group in groupby(answers, itemgetter(0)):
            self._write(self._destination.files[number], [self._inputs[number]], group)

    def _write(
        self, path: Path | None, sources: list[Input], answers: Iterable[tuple[int, Record | None, Any]]
    ) -> None:
        tally = self._tally
        good, skipped = tally.good, tally.skipped

        def wanted() -> bool:
            return tally.good > good or tally.skipped == skipped

        def flushing(stream: TextIO) -> Answers:
            """Whoever sent a record may be waiting for its answer."""
            for _, record, rendered in answers:
                if record:
                    yield record, rendered
                    stream.flush()

        with self._destination.open(path, sources, wanted) as stream:
            FORMATS[self._style.format].write(
                flushing(stream), Sink(stream, sources, self._arguments, self._notices, self._resolver)
            )
        for source in sources:
            if source.table and source.table.titles:
                remark = f"{source.name}: passed over {source.table.titles} row(s) above the header"
                self._notices.say("title rows", remark)

"""Warnings and progress, and how text from users and corpora is kept from steering a terminal."""

import json
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STARTER_NOTICE = "using the small starter index; for a real one, run `precedent index build SOURCE`"

_SECONDS_BETWEEN_LINES = 10
_SECONDS_BEFORE_COUNTING, _SECONDS_BETWEEN_COUNTS = 1, 0.2
_CLEAR_LINE = "\r\x1b[K"
# Control characters other than tab and line ends, lone surrogates, and the marks that reorder a line.
_UNSAFE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|\r(?!\n)")
_BREAKS = re.compile("[\t\r\n\u2028\u2029]+")


def _escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def harmless(text: str) -> str:
    """`text` with its lines kept, and anything that a terminal would obey written as an escape."""
    return _UNSAFE.sub(_escape, text)


def printable(text: str) -> str:
    """`text` as one harmless line."""
    return harmless(_BREAKS.sub(" ", text))


def json_line(value: object) -> str:
    """`value` as one line of JSON, without a line end, that is harmless on a terminal."""
    return _BREAKS.sub(
        lambda match: json.dumps(match[0])[1:-1], harmless(json.dumps(value, ensure_ascii=False))
    )


def warn(message: str) -> None:
    """Say one line on standard error."""
    print(f"{_CLEAR_LINE * sys.stderr.isatty()}precedent: {printable(message)}", file=sys.stderr)


class Notices:
    """Warnings that a large input could repeat without end."""

    def __init__(self) -> None:
        self._counts = Counter[str]()

    def say(self, kind: str, message: str, most: int = 10) -> None:
        """Warn, unless `most` warnings of this kind have been given."""
        self._counts[kind] += 1
        if (count := self._counts[kind]) <= most:
            warn(message + (" (further warnings of this kind are left out)" if count == most > 1 else ""))


@contextmanager
def progress(announce_steps: bool = True) -> Iterator[Callable[[str], None]]:
    """Show messages of the form "step: detail" on standard error.

    A terminal gets one line that changes. A log gets a few lines a minute, and one as each step begins.
    """
    terminal = sys.stderr.isatty()
    last_step, last_time = "", time.monotonic()

    def show(message: str) -> None:
        nonlocal last_step, last_time
        step = message.partition(":")[0]
        if terminal:
            print(_CLEAR_LINE + printable(message), end="", file=sys.stderr, flush=True)
        elif (announce_steps and step != last_step) or time.monotonic() - last_time > _SECONDS_BETWEEN_LINES:
            warn(message)
            last_step, last_time = step, time.monotonic()

    try:
        yield show
    finally:
        if terminal:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)


class Meter:
    """Shows how many of `total` things are done, their rate and the time left. `total` may come later."""

    def __init__(self, show: Callable[[str], None], label: str, total: int | None, unit: str) -> None:
        self.total = total
        self._show, self._label, self._unit = show, label, unit
        self._done = self._untimed = 0
        self._timing, self._started, self._due = False, 0.0, 0.0

    def update(self, timed: bool = True) -> None:
        """Count one more. Work that an earlier run did is not `timed`, as it says nothing of the rate."""
        now = time.monotonic()
        self._done += 1
        self._untimed += not (timed and self._timing)
        if not self._timing:  # The first timed one waits for the models, so the clock starts after it.
            self._timing, self._started, self._due = timed, now, now + _SECONDS_BEFORE_COUNTING
        if now < self._due or self._done == self.total:
            return
        from tqdm import tqdm

        self._due = now + _SECONDS_BETWEEN_COUNTS
        meter = tqdm.format_meter(
            self._done,
            self.total,
            now - self._started,
            ncols=0,
            prefix=self._label,
            unit=f" {self._unit}",
            initial=self._untimed,
        )
        self._show(meter)


@contextmanager
def counter(label: str, total: int | None, unit: str) -> Iterator[Meter]:
    """A `Meter` on standard error."""
    with progress(announce_steps=False) as show:
        yield Meter(show, label, total, unit)

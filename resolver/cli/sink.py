"""What a format's writer is given."""

import argparse
from collections.abc import Iterable
from typing import Any, NamedTuple, TextIO

from resolver.api import Resolver
from resolver.cli.inputs import Input
from resolver.cli.output import Notices, harmless
from resolver.records import Record

type Answers = Iterable[tuple[Record, Any]]
"""Each record, with what its format rendered of its resolution."""


class Sink(NamedTuple):
    """One output, and the inputs that go to it."""

    stream: TextIO
    sources: list[Input]
    arguments: argparse.Namespace
    notices: Notices
    resolver: Resolver

    def write(self, text: str) -> None:
        """Write a user's text, which must not steer a terminal."""
        self.stream.write(harmless(text) if self.stream.isatty() else text)

"""The commands `resolve`, `query` and `centering`."""

import argparse
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TextIO

from indexing.errors import InputError
from resolver.api import Resolver
from resolver.cli import options
from resolver.cli.destinations import plan_outputs
from resolver.cli.formats import FORMATS, Answers
from resolver.cli.inputs import Input, add_inputs, find_inputs, read_inputs
from resolver.cli.output import json_line, open_output, printable, progress, warn
from resolver.records import Record, located
from resolver.results import Question, Resolution
from resolver.syntax.questions import Place, locate_pronoun, make_question

_OFFSETS = re.compile(r"\[?(\d{1,12})[:,] ?(\d{1,12})\]?")
_OUTLAW = '"The outlaw shot the sheriff, but he shot back."'


def register(commands: options.Commands) -> None:
    resolve = options.add_command(
        commands,
        "resolve",
        _resolve,
        "resolve the pronouns of a text; with no input on a terminal, prompt for sentences",
        [
            f"resolve {_OUTLAW} --explain",
            f"resolve {_OUTLAW} --pronoun he --candidates outlaw sheriff",
            "resolve --input questions.jsonl --format json",
            "resolve --input articles --format resolved --output resolved --method evidence",
            "resolve --input article.txt --format html --output article.html",
        ],
    )
    add_inputs(resolve)
    resolve.add_argument("--pronoun", metavar="WORD", help="answer for this word, or these offsets START:END")
    resolve.add_argument(
        "--candidates", nargs="+", metavar="WORDS", help="with --pronoun, choose among these words or offsets"
    )
    options.add_resolver(resolve)
    options.add_format(resolve, list(FORMATS))
    resolve.add_argument("--explain", action="store_true", help="show reasons, candidates and precedents")
    resolve.add_argument("--singletons", action="store_true", help="in CoNLL, also mark mentions in no chain")
    resolve.add_argument(
        "--output", metavar="PATH", help="a file, or a folder that gets one file for each input"
    )

    query = options.add_command(
        commands, "query", _query, "print the paper's wildcard query for a sentence", [f"query {_OUTLAW}"]
    )
    query.add_argument("text", metavar="TEXT")

    centering = options.add_command(
        commands,
        "centering",
        _centering,
        "print each utterance's centers, transition and any violation of rule 1",
        ['centering "Mia sold a piano. She missed it."', "centering --input story.txt --format json"],
    )
    add_inputs(centering)
    options.add_format(centering)


def _place(argument: str) -> Place:
    offsets = _OFFSETS.fullmatch(argument)
    return (int(offsets[1]), int(offsets[2])) if offsets else argument


def _question(record: Record, arguments: argparse.Namespace) -> Question | None:
    """The record's own question, or else that of `--pronoun` and `--candidates`."""
    if record.question or not (names := arguments.candidates):
        return record.question
    if len(names) == 1:
        names = [name.strip() for name in names[0].split(",")]
    return make_question(record.text, _place(arguments.pronoun), [_place(name) for name in names])


def _resolution(resolver: Resolver, record: Record, arguments: argparse.Namespace) -> Resolution:
    question = _question(record, arguments)
    resolution = next(resolver.resolve_many([question or record.text]))
    if question or arguments.pronoun is None:
        return resolution
    place = locate_pronoun(record.text, _place(arguments.pronoun))
    return replace(resolution, pronouns=(resolution.pronoun_at(*place),))


def _answers(resolver: Resolver, records: Iterable[Record], arguments: argparse.Namespace) -> Answers:
    for record in records:
        with located(record.where):
            resolution = _resolution(resolver, record, arguments)
        yield record, resolution


def _followed(
    answers: Answers, stream: TextIO, show: Callable[[str], None], numbers: Iterator[int]
) -> Answers:
    """Hand each answer on as soon as it is written, and show progress unless the answers themselves do."""
    for record, resolution in answers:
        yield record, resolution
        stream.flush()
        if not stream.isatty():
            show(f"resolved: {next(numbers):,} texts, up to {record.where}")


def _typed_lines() -> Iterator[str]:
    with suppress(ImportError):
        import readline  # noqa: F401  Importing it gives `input` history and editing.
    warn("type a text and press Enter; Ctrl-D ends")
    with suppress(EOFError):
        while True:
            if not sys.stdout.isatty():
                print("> ", end="", file=sys.stderr, flush=True)
            if (line := input("> " if sys.stdout.isatty() else "")).strip():
                yield line
    print(file=sys.stderr)


def _prompt(resolver: Resolver, arguments: argparse.Namespace) -> None:
    for line in _typed_lines():
        typed = argparse.Namespace(**{**vars(arguments), "text": line})
        try:
            FORMATS[arguments.format].write(
                _answers(resolver, read_inputs([], typed), typed), typed, sys.stdout
            )
        except InputError as error:
            warn(f"error: {error}")
        sys.stdout.flush()


def _check(arguments: argparse.Namespace) -> None:
    if arguments.candidates and arguments.pronoun is None:
        raise InputError("--candidates needs --pronoun")
    if arguments.explain and arguments.format not in ("text", "json", "html"):
        raise InputError(f"--format {arguments.format} has no room for --explain: use text, json or html")


def _files(inputs: list[Input]) -> list[Path]:
    """The inputs' paths. Standard input may be a file too."""
    return [source.path if isinstance(source.path, Path) else Path("/dev/stdin") for source in inputs]


def _resolve(arguments: argparse.Namespace) -> None:
    _check(arguments)
    format_ = FORMATS[arguments.format]
    inputs = find_inputs(arguments)
    plan = plan_outputs(inputs, arguments, format_.suffix)
    resolver = options.make_resolver(arguments)
    nothing_named = arguments.text is None and not arguments.input and not arguments.output
    if nothing_named and sys.stdin.isatty() and arguments.format != "html":
        _prompt(resolver, arguments)
        return
    numbers = count(1)
    with progress(announce_steps=False) as show:
        for path, sources in plan.items():
            if path and path != Path(arguments.output):
                path.parent.mkdir(parents=True, exist_ok=True)
            with open_output(path, _files(sources)) as stream:
                answers = _answers(resolver, read_inputs(sources, arguments), arguments)
                format_.write(_followed(answers, stream, show, numbers), arguments, stream)


def _query(arguments: argparse.Namespace) -> None:
    print(printable(Resolver("paper").query(arguments.text)))


def _centering(arguments: argparse.Namespace) -> None:
    resolver = Resolver("centering")
    for record in read_inputs(find_inputs(arguments), arguments):
        utterances = resolver.centers(record.text)
        if arguments.format == "json":
            found = [utterance._asdict() for utterance in utterances]
            print(json_line({"id": record.id, **record.fields, "utterances": found}))
            continue
        if record.id is not None:
            print(printable(f"# {record.id}"))
        for number, utterance in enumerate(utterances, 1):
            print(printable(f"{number}. {utterance.text}"))
            print(printable(f"   Forward centers: {', '.join(utterance.forward) or 'none'}"))
            print(printable(f"   Backward center: {utterance.backward or 'none'}"))
            if utterance.transition:
                print(f"   Transition: {utterance.transition}")
            if utterance.violation:
                print("   Violates rule 1: another center is a pronoun, but the backward center is not")

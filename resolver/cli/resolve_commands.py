"""The commands `resolve`, `query` and `centering`."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from indexing.errors import InputError
from resolver.api import Resolver
from resolver.cli import options
from resolver.cli.destinations import Destination
from resolver.cli.fields import merged
from resolver.cli.formats import FORMATS
from resolver.cli.inputs import TABLES, add_inputs, check_not_path, find_inputs
from resolver.cli.job import Job
from resolver.cli.output import Notices, json_line, printable, warn
from resolver.cli.reading import Tally, scan_inputs
from resolver.records import Record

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
            "resolve --input tickets.csv --text-field body --output resolved.csv --skip-bad",
            "resolve --input article.txt --format html --output article.html",
        ],
    )
    add_inputs(resolve)
    resolve.add_argument("--pronoun", metavar="WORD", help="answer for this word, or these offsets START:END")
    resolve.add_argument(
        "--candidates", nargs="+", metavar="WORDS", help="with --pronoun, choose among these words or offsets"
    )
    options.add_resolver(resolve)
    resolve.add_argument(
        "--format", choices=list(FORMATS), help="default: by the extension of --output, or else text"
    )
    resolve.add_argument("--explain", action="store_true", help="show reasons, candidates and precedents")
    resolve.add_argument("--singletons", action="store_true", help="in CoNLL, also mark mentions in no chain")
    resolve.add_argument(
        "--output", metavar="PATH", help="a file, or a folder that gets one file for each input; resumable"
    )
    resolve.add_argument(
        "--force", action="store_true", help="in that folder, also replace files that are not earlier results"
    )
    options.add_workers(resolve, "what the cores and memory allow, if the input is large")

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


def _prompt(resolver: Resolver, destination: Destination, arguments: argparse.Namespace) -> None:
    for line in _typed_lines():
        typed = argparse.Namespace(**{**vars(arguments), "text": line})
        try:
            Job(resolver, [], destination, typed).run()
        except InputError as error:
            warn(f"error: {error}")
        sys.stdout.flush()


def _check(arguments: argparse.Namespace) -> None:
    if arguments.candidates and arguments.pronoun is None:
        raise InputError("--candidates needs --pronoun")
    if arguments.explain and arguments.format not in ("text", "json", "html"):
        raise InputError(f"--format {arguments.format} has no room for --explain: use text, json or html")


def _default_format(output: str | None) -> str:
    suffix = Path(output or "").suffix.lower()
    return next((name for name, format_ in FORMATS.items() if suffix in (format_.suffix, f".{name}")), "text")


def _resolve(arguments: argparse.Namespace) -> None:
    arguments.format = arguments.format or _default_format(arguments.output)
    _check(arguments)
    format_ = FORMATS[arguments.format]
    inputs = find_inputs(arguments)
    destination = Destination(inputs, arguments, format_.suffix)
    if arguments.format == "parquet" and destination.is_terminal:
        raise InputError("Parquet is not for a terminal: name a file with --output")
    resolver = options.make_resolver(arguments, evidence=format_.evidence or arguments.explain)
    nothing_named = arguments.text is None and not arguments.input and not arguments.output
    if nothing_named and sys.stdin.isatty() and arguments.format not in ("html", *TABLES):
        _prompt(resolver, destination, arguments)
    else:
        Job(resolver, inputs, destination, arguments).run()


def _query(arguments: argparse.Namespace) -> None:
    check_not_path(arguments.text, "give one of its sentences")
    print(printable(Resolver("paper").query(arguments.text)))


def _good_records(arguments: argparse.Namespace) -> Iterator[Record]:
    tally = Tally(arguments)
    for found in scan_inputs(find_inputs(arguments), arguments):
        if isinstance(found, InputError):
            tally.meet(found)
        elif isinstance(found, Record):
            tally.good += 1
            yield found
    tally.conclude()


def _centering(arguments: argparse.Namespace) -> None:
    resolver, notices = Resolver("centering"), Notices()
    for record in _good_records(arguments):
        utterances = resolver.centers(record.text)
        if arguments.format == "json":
            found = [utterance._asdict() for utterance in utterances]
            print(json_line(merged({"id": record.id, **record.fields}, {"utterances": found}, notices)))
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

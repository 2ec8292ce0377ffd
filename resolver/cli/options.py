"""How a command is declared, and the options that several commands share."""

import argparse
import textwrap
from collections.abc import Callable, Sequence
from inspect import signature
from pathlib import Path
from typing import Any, NoReturn

from indexing.errors import InputError
from resolver.api import Resolver
from resolver.cli.output import STARTER_NOTICE, warn
from resolver.methods import DECODINGS, METHODS
from resolver.output.options import UNITS
from resolver.reader.sizes import SIZES

type Commands = "argparse._SubParsersAction[Any]"


class Parser(argparse.ArgumentParser):
    """A parser that keeps the layout of its examples and reports a mistake in one line."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def add_command(
    commands: Commands,
    name: str,
    run: Callable[[argparse.Namespace], int | None],
    summary: str,
    examples: Sequence[str],
) -> argparse.ArgumentParser:
    """Add a subcommand. `run` returns the exit status, or None for 0; each example follows `precedent`."""
    parser = commands.add_parser(
        name,
        help=summary,
        description=textwrap.fill(f"{summary[0].upper()}{summary[1:]}.", 78),
        epilog="\n".join(["examples:", *(f"  precedent {example}" for example in examples)]),
    )
    parser.set_defaults(run=run)
    return parser


def positive_integer(text: str) -> int:
    """An argument that counts something."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def probability(text: str) -> float:
    """An argument between 0 and 1."""
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not between 0 and 1")
    return float(text)


def add_index(parser: argparse.ArgumentParser) -> None:
    """`--index`, which is None unless given."""
    parser.add_argument(
        "--index",
        type=Path,
        metavar="DIR",
        help="the index (default: PRECEDENT_INDEX, then your own index, then the starter index)",
    )


def add_format(parser: argparse.ArgumentParser, formats: Sequence[str] = ("text", "json")) -> None:
    """`--format`, whose default is the first of `formats`."""
    parser.add_argument("--format", choices=formats, default=formats[0], help="default: %(default)s")


def add_output(parser: argparse.ArgumentParser) -> None:
    """`--output`, for `files.open_output`."""
    parser.add_argument("--output", type=Path, metavar="PATH", help="write here instead of standard output")


def add_encoding(parser: argparse.ArgumentParser) -> None:
    """`--encoding`."""
    parser.add_argument(
        "--encoding", default="utf-8", metavar="NAME", help="of the input, such as cp1252 (default: utf-8)"
    )


def add_text_field(parser: argparse.ArgumentParser) -> None:
    """`--text-field`."""
    parser.add_argument(
        "--text-field", default="text", metavar="NAME", help="the field that holds the text (default: text)"
    )


def add_workers(parser: argparse.ArgumentParser, default: str = "what the cores and memory allow") -> None:
    """`--workers` and `--scheduler`, which are None unless given."""
    parser.add_argument("--workers", type=positive_integer, metavar="N", help=f"default: {default}")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster instead")


def add_resolver(parser: argparse.ArgumentParser, several: bool = False) -> None:
    """The options that `make_resolver` reads.

    With `several`, the command declares `--method`, `--index` and `--model` itself, and passes them on.
    """
    if not several:
        parser.add_argument(
            "--method",
            choices=list(METHODS),
            default="hybrid",
            metavar="M",
            help="%(choices)s (default: %(default)s)",
        )
        add_index(parser)
        parser.add_argument("--model", type=Path, metavar="DIR", help="a folder from `precedent train`")
    parser.add_argument(
        "--reader", choices=list(SIZES), default="large", help="the language model (default: %(default)s)"
    )
    parser.add_argument(
        "--decoding", choices=DECODINGS, default=DECODINGS[0], help="of `classifier` (default: %(default)s)"
    )
    parser.add_argument(
        "--min-confidence", type=probability, default=0.0, metavar="P", help="abstain below this confidence"
    )
    rewriting = parser.add_argument_group("the resolved text")
    rewriting.add_argument(
        "--replace-confidence",
        type=probability,
        metavar="P",
        help="leave a pronoun alone below this confidence",
    )
    rewriting.add_argument("--once-per", choices=UNITS, help="name an entity only once in each of these")
    for option, what in (
        ("--replace-in-quotations", "pronouns inside direct quotations"),
        ("--replace-descriptions", 'descriptions such as "the company"'),
        ("--replace-speakers", 'a speaker\'s "I" and "you"'),
    ):
        rewriting.add_argument(option, action="store_true", help=f"also replace {what}")


def make_resolver(arguments: argparse.Namespace, **overrides: Any) -> Resolver:
    """The resolver that the options describe. Each option is named as the argument of `Resolver` is."""
    given = {name: value for name, value in vars(arguments).items() if name in signature(Resolver).parameters}
    resolver = Resolver(**{**given, **overrides})
    if resolver.uses_starter_index:
        warn(STARTER_NOTICE)
    return resolver

"""The `precedent` command: find the subcommand, run it, and turn its outcome into an exit status.

Each module in `COMMAND_MODULES` has `register(commands)`, which adds its subcommands with
`options.add_command`. These modules import anything slow inside the function that runs a command.
"""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence

from indexing.errors import PrecedentError
from resolver.cli import evaluate_commands, index_commands, resolve_commands, setup_commands, train_command
from resolver.cli.options import Parser
from resolver.cli.output import warn
from resolver.syntax.pipeline import keep_torch_from_spacy

COMMAND_MODULES = (resolve_commands, index_commands, evaluate_commands, train_command, setup_commands)

EXAMPLES = """examples:
  precedent setup
  precedent resolve "The outlaw shot the sheriff, but he shot back." --explain
  precedent resolve --input articles --format resolved --output resolved
  precedent index build articles

`precedent COMMAND --help` describes one command."""

INTERRUPTED = 130


class _Version(argparse.Action):
    """Looks the version up only when it is asked for, since that takes longer than the rest of `--help`."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:  # type: ignore[override]
        from importlib.metadata import version

        print(f"precedent {version('precedent-resolver')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    """The parser of the whole command line."""
    parser = Parser(
        prog="precedent",
        description="Resolve English pronouns offline, and show the real sentences behind each answer.",
        epilog=EXAMPLES,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in COMMAND_MODULES:
        module.register(commands)
    return parser


def _run(argv: Sequence[str] | None) -> int:
    try:
        arguments = build_parser().parse_args(argv)
        return arguments.run(arguments) or 0
    except SystemExit as stop:  # argparse leaves this way after --help and --version
        return int(stop.code or 0)
    finally:
        sys.stdout.flush()


def _describe(error: Exception) -> str:
    if isinstance(error, PrecedentError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"unexpected {type(error).__name__}: {error} (PRECEDENT_DEBUG=1 shows where)"


def _drop_unwritten_output() -> None:
    """Keep Python from reporting the same failed write again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. The status is 0 when done, 2 for bad input or usage, and 1 for anything else.

    Without `argv`, the process is the command's own.
    """
    if argv is None and sys.argv[1:2] != ["train"]:
        keep_torch_from_spacy()
        # Resolving makes many small lists and few cycles, so the usual threshold collects far too often.
        gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    try:
        return _run(argv)
    except BrokenPipeError:
        return 0
    except KeyboardInterrupt:
        warn("interrupted")
        return INTERRUPTED
    except Exception as error:
        if os.environ.get("PRECEDENT_DEBUG"):
            raise
        warn(f"error: {_describe(error)}")
        return error.exit_status if isinstance(error, PrecedentError) else 1
    finally:
        _drop_unwritten_output()

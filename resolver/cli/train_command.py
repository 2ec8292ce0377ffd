"""`precedent train`."""

import argparse
from pathlib import Path

from indexing.errors import InputError, needs_extra
from resolver.cli import options


def _positive(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError(f"must be above 0, not {text}")
    return float(text)


def _train(arguments: argparse.Namespace) -> None:
    with needs_extra("train", "`precedent train`"):
        from resolver.training.runs import Options, adapt, follow

    files, output = arguments.files, arguments.output
    given = {
        name: value
        for name in Options.__dataclass_fields__
        if (value := getattr(arguments, name)) is not None
    }
    chosen = Options(**given)
    if any(file.suffix == ".toml" for file in files):
        if len(files) > 1 or chosen != Options():
            raise InputError("a recipe names its own files and settings: give only --output with it")
        follow(files[0], output, arguments.force)
    else:
        for kind, changes in adapt(files, output, chosen, arguments.force).items():
            print(f"On the held-out {kind}, with 95% intervals:", *changes, sep="\n  ")
            if all(change.difference.value <= 0 for change in changes):
                print(f"Nothing was gained on {kind}. More labelled text may help.")
    print(f"The model is in {output}. Use it with --model.")


def register(commands: options.Commands) -> None:
    """Add the command."""
    examples = [
        "train contracts.jsonl --output contracts-model",
        "train own.conllu --from pretrained --output clean",
    ]
    parser = options.add_command(commands, "train", _train, "adapt the models to labelled text", examples)
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="anything that evaluate reads, or one recipe (.toml)",
    )
    parser.add_argument(
        "--output",
        required=True,
        type=Path,
        metavar="DIR",
        help="the model's folder; the same command resumes",
    )
    parser.add_argument(
        "--from", dest="start", metavar="START", help="shipped (the default), pretrained, or a model's folder"
    )
    parser.add_argument("--passes", type=_positive, metavar="N", help="default: by the amount of text")
    parser.add_argument("--hold-out", type=options.probability, metavar="SHARE", help="default: 0.2")
    parser.add_argument("--reader", choices=("large", "base"), help="the reader's size; default: large")
    parser.add_argument("--force", action="store_true", help="replace another run's files in the folder")
    options.add_text_field(parser)
    options.add_encoding(parser)
    parser.set_defaults(encoding=None)

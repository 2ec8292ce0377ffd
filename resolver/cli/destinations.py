"""Which inputs go to which output: all to one stream, or each to its own file in a folder."""

import argparse
from pathlib import Path

from indexing.errors import InputError
from indexing.textfiles import content_suffix
from resolver.cli.inputs import Input


def _wants_folder(arguments: argparse.Namespace) -> bool:
    output = Path(arguments.output)
    if output.exists():
        return output.is_dir()
    from_folder = any(Path(name).is_dir() for name in arguments.input or ())
    return arguments.output.endswith("/") or (from_folder and not output.suffix)


def _file_name(name: Path, suffix: str) -> Path:
    """The input's name without its compression, and with `suffix` added unless it says the same."""
    inner = content_suffix(name)
    plain = name if name.suffix.lower() == inner else name.with_suffix("")
    return plain if inner == suffix or (inner, suffix) == (".md", ".txt") else Path(f"{plain}{suffix}")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def plan_outputs(
    inputs: list[Input], arguments: argparse.Namespace, suffix: str
) -> dict[Path | None, list[Input]]:
    """Each output with its inputs, where None is standard output. No output is an input or written twice."""
    if arguments.output in (None, "-"):
        return {None: inputs}
    output = Path(arguments.output)
    if not inputs or not _wants_folder(arguments):
        return {output: inputs}
    for name in arguments.input or ():
        if output.resolve().is_relative_to(Path(name).resolve()):
            raise InputError(f"--output {output} is within the input {name}: choose a folder outside it")
    taken = {_identity(source.path) for source in inputs if isinstance(source.path, Path)}
    plan: dict[Path | None, list[Input]] = {}
    for source in inputs:
        path = output / _file_name(source.name, suffix)
        if path in plan:
            raise InputError(f"{plan[path][0].path} and {source.path} would both be written to {path}")
        if path.exists() and _identity(path) in taken:
            raise InputError(f"{path} is an input and would be overwritten: choose another output")
        plan[path] = [source]
    return plan

"""The options of `evaluate` that take several values, and the resolvers that they describe."""

import argparse
from collections import Counter
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import Any

from resolver.methods import METHODS

# The options that take several values, each combination of which is one resolver.
_VARIED = ("method", "model", "index")
_SHIPPED = "shipped"


class _Several(argparse.Action):
    """Gathers an option's values. A file among them is a benchmark, so that FILE may follow the option."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: Any, values: Any, _: str | None = None
    ) -> None:
        for place, value in enumerate(values):
            is_method = self.dest == "method" and value in METHODS
            if (
                place
                and not is_method
                and (value == "-" or (Path(value).exists() and not Path(value).is_dir()))
            ):
                namespace.files = [*(namespace.files or ()), value]
            elif self.dest == "method" and not is_method:
                parser.error(f"{value!r} is neither a file nor a method ({', '.join(METHODS)})")
            else:
                setattr(namespace, self.dest, [*(getattr(namespace, self.dest) or ()), value])


def numbered(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that repeats an earlier one."""
    seen, unique = Counter[str](), []
    for name in names:
        seen[name] += 1
        unique.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return unique


def short_name(value: str | Path) -> str:
    """A folder's own name, so that a report is the same anywhere."""
    return Path(value).absolute().name


def variants_of(arguments: argparse.Namespace) -> dict[str, dict[str, Any]]:
    """Each resolver's method, model and index, labelled by those of the three that vary."""
    values = {name: list(dict.fromkeys(getattr(arguments, name) or [None])) for name in _VARIED}
    values["method"] = [method or "hybrid" for method in values["method"]]
    variants = [dict(zip(values, combination, strict=True)) for combination in product(*values.values())]
    varying = [name for name in _VARIED if len(values[name]) > 1] or ["method"]
    labels = numbered(", ".join(short_name(variant[name]) for name in varying) for variant in variants)
    for variant in variants:
        variant["model"] = None if variant["model"] == _SHIPPED else variant["model"]
    return dict(zip(labels, variants, strict=True))


def add_varied(parser: argparse.ArgumentParser) -> None:
    """`--method`, `--model` and `--index`. The parser must have `files`."""
    several = parser.add_argument_group("what to run; several values are compared with the first")
    for name, metavar, meaning in (
        ("method", "M", f"{', '.join(METHODS)} (default: hybrid)"),
        ("model", "DIR", f"a folder from `precedent train`, or `{_SHIPPED}` (the default)"),
        ("index", "DIR", "default: PRECEDENT_INDEX, then your own index, then the starter index"),
    ):
        several.add_argument(f"--{name}", nargs="+", action=_Several, metavar=metavar, help=meaning)

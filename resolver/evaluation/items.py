"""A benchmark question with its answer, and the groups of twins that questions form."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from indexing.errors import InputError
from resolver.results import Question


@dataclass(frozen=True)
class Item:
    """A question and the index of its right candidate, or None where no candidate is right.

    Twins share a `group`; an item without a twin has a group of its own. `subsets` names the parts of
    the set that are reported apart, such as "WSC273" or "feminine".
    """

    id: str
    question: Question
    answer: int | None
    group: str
    subsets: tuple[str, ...] = ()


def twin_groups(items: Iterable[Item]) -> dict[str, list[Item]]:
    """The items of one file by group, in order of first appearance."""
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(item.group, []).append(item)
    return groups


@contextmanager
def at_line(name: str, number: int) -> Iterator[None]:
    """Put the file and line in front of any complaint about the input."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}, line {number}: {error}") from None


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines, counted from 1. Only a line feed ends one: sentences may hold other separators."""
    return enumerate(text.split("\n"), 1)

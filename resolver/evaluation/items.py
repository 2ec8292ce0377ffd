"""A benchmark question with its answer, and the groups of twins that questions form."""

from collections.abc import Iterable
from dataclasses import dataclass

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

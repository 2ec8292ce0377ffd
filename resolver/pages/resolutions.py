"""The page of resolved texts: chains in colour, and each pronoun's candidates and precedents."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

from resolver.pages.rendering import write_page
from resolver.results import Resolution


class Mark(NamedTuple):
    """A marked stretch of text, with the numbers of its chain and its pronoun, if it has them."""

    start: int
    end: int
    chain: int | None = None
    pronoun: int | None = None


def _marks(resolution: Resolution) -> list[Mark]:
    """Pronouns, their antecedents and the chains' mentions, each outer one before those inside it."""
    chains = {
        (span.start, span.end): number
        for number, cluster in enumerate(resolution.clusters, 1)
        for span in cluster
    }
    pronouns = {(pronoun.start, pronoun.end): number for number, pronoun in enumerate(resolution.pronouns)}
    antecedents = [(span.start, span.end) for pronoun in resolution.pronouns for span in pronoun.antecedents]
    marks = [
        Mark(start, end, chains.get((start, end)), pronouns.get((start, end)))
        for start, end in {*chains, *pronouns, *antecedents}
        if start is not None and end is not None
    ]
    return sorted(marks, key=lambda mark: (mark.start, -mark.end))


def _pieces(resolution: Resolution) -> Iterator[tuple[str, Mark | None, bool]]:
    """The text, cut where marks open (True) and close. A mark that would cross another ends with it."""
    done, opened = 0, list[Mark]()
    length = len(resolution.text)
    for mark in [*_marks(resolution), Mark(length, length)]:
        while opened and opened[-1].end <= mark.start:
            closed = opened.pop()
            yield resolution.text[done : closed.end], closed, False
            done = closed.end
        opened.append(mark._replace(end=min(mark.end, opened[-1].end)) if opened else mark)
        yield resolution.text[done : mark.start], mark if mark.start < length else None, True
        done = mark.start


def write_resolutions(resolutions: Iterable[tuple[str, Resolution]], stream: TextIO) -> None:
    """Write one page for some titled resolutions, one at a time."""
    write_page("resolutions", stream, resolutions=resolutions, pieces=_pieces)

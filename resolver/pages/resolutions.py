"""The page of resolved texts: chains in colour, and each pronoun's candidates and precedents."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

from resolver.output.description import describe
from resolver.pages.rendering import render, write_page
from resolver.results import Resolution


class Stretch(NamedTuple):
    """A marked stretch of text, with the numbers of its chain and its pronoun, if it has them."""

    start: int
    end: int
    chain: int | None = None
    pronoun: int | None = None


def _stretches(resolution: Resolution) -> list[Stretch]:
    """Pronouns, their antecedents and the chains' mentions, each outer one before those inside it."""
    chains = {
        (span.start, span.end): number
        for number, cluster in enumerate(resolution.clusters, 1)
        for span in cluster
    }
    pronouns = {(pronoun.start, pronoun.end): number for number, pronoun in enumerate(resolution.pronouns)}
    antecedents = [(span.start, span.end) for pronoun in resolution.pronouns for span in pronoun.antecedents]
    stretches = [
        Stretch(start, end, chains.get((start, end)), pronouns.get((start, end)))
        for start, end in {*chains, *pronouns, *antecedents}
        if start is not None and end is not None
    ]
    return sorted(stretches, key=lambda stretch: (stretch.start, -stretch.end))


def _pieces(resolution: Resolution) -> Iterator[tuple[str, Stretch | None, bool]]:
    """The text, cut where stretches open (True) and close. One that would cross another ends with it."""
    done, opened = 0, list[Stretch]()
    length = len(resolution.text)
    for stretch in [*_stretches(resolution), Stretch(length, length)]:
        while opened and opened[-1].end <= stretch.start:
            closed = opened.pop()
            yield resolution.text[done : closed.end], closed, False
            done = closed.end
        opened.append(stretch._replace(end=min(stretch.end, opened[-1].end)) if opened else stretch)
        yield resolution.text[done : stretch.start], stretch if stretch.start < length else None, True
        done = stretch.start


def render_article(title: str, resolution: Resolution) -> str:
    """One text's part of the page, which does not depend on the other texts."""
    doubtful = {number for number, pronoun in enumerate(resolution.pronouns) if describe(pronoun).doubtful}
    return render(
        "article", title=title, resolution=resolution, pieces=_pieces(resolution), doubtful=doubtful
    )


def write_articles(articles: Iterable[str], stream: TextIO, starter_index: bool = False) -> None:
    """Write one page round what `render_article` gave. It says so if the starter index was used."""
    write_page("resolutions", "resolutions", stream, articles=articles, starter_index=starter_index)


def write_resolutions(
    resolutions: Iterable[tuple[str, Resolution]], stream: TextIO, starter_index: bool = False
) -> None:
    """Write one page for some titled resolutions, one at a time."""
    write_articles((render_article(*titled) for titled in resolutions), stream, starter_index)

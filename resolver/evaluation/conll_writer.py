"""Write a resolution's chains in the CoNLL-2012 and CoNLL-U formats."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from resolver.evaluation.conll import conll_cells
from resolver.evaluation.documents import Clusters, Document, Mention, Offsets
from resolver.results import Resolution

_ENTITY_FIELDS = "# global.Entity = GRP"
_GOLD_ATTRIBUTES = ("Entity=", "Bridge=", "SplitAnte=")


def tokenised(name: str, resolution: Resolution) -> Document:
    """A resolution's text in the parser's sentences and tokens, cut again at the edges of mentions."""
    from resolver.syntax.parser import parse_text

    text = resolution.text
    parse = parse_text(text)
    spans = [*resolution.singletons, *(span for cluster in resolution.clusters for span in cluster)]
    cuts = sorted({0, len(text), *parse.starts, *parse.ends, *(n for s in spans for n in s.offsets() or ())})
    piece = re.compile(r"\S+")
    places = [m.span() for start, end in pairwise(cuts) for m in piece.finditer(text, start, end)]
    between = [text[end:start] for (_, end), (start, _) in zip(places, [*places[1:], (0, 0)], strict=False)]
    opening = {parse.starts[sentence[0]] for sentence in parse.sentences}
    return Document(
        name,
        tuple(text[start:end] for start, end in places),
        tuple("\n\n" if gap.count("\n") > 1 else " " if gap else "" for gap in between),
        tuple(token for token, (start, _) in enumerate(places) if start in opening or not token),
    )


def _nested(cluster: tuple[Mention, ...]) -> Iterator[Mention]:
    """A chain's mentions, but for any that crosses another: brackets cannot express those."""
    open_ends: list[int] = []
    for start, end in sorted(cluster, key=lambda mention: (mention[0], -mention[1])):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if not open_ends or end <= open_ends[-1]:
            open_ends.append(end)
            yield start, end


def _brackets(clusters: Clusters, length: int) -> list[list[str]]:
    """Each token's brackets, ordered so that they can be read with nothing between them."""
    mentions = [(start, -end, n) for n, cluster in enumerate(clusters, 1) for start, end in _nested(cluster)]
    opening, single, closing = (defaultdict[int, list[str]](list) for _ in range(3))
    for start, negated_end, number in sorted(mentions):
        last = -negated_end - 1
        if start == last:
            single[start].append(f"({number})")
        else:
            opening[start].append(f"({number}")
            closing[last].insert(0, f"{number})")
    return [
        closing[token] + opening[token] + single[token] if opening[token] else single[token] + closing[token]
        for token in range(length)
    ]


def _conll_lines(document: Document) -> Iterator[str]:
    name = "_".join(document.name.split()).lstrip("#") or "-"
    yield f"#begin document ({' '.join(document.name.split())}); part {document.part:03}"
    for first, end in document.sentences:
        for token in range(first, end):
            word = "_".join(document.words[token].split())
            yield "\t".join([name, str(document.part), str(token - first), word, *"-" * 7, "-"])
        yield ""
    yield "#end document"


def _conllu_lines(document: Document) -> Iterator[str]:
    yield f"# newdoc id = {' '.join(document.title.split())}"
    for number, (first, end) in enumerate(document.sentences, 1):
        if not first or document.gaps[first - 1] == "\n\n":
            yield "# newpar"
        yield f"# sent_id = {'_'.join(document.title.split())}-{number}"
        yield "# text = " + " ".join(document.text[slice(*document.offsets.characters((first, end)))].split())
        for token in range(first, end):
            joined = not document.gaps[token] and token + 1 < len(document.words)
            misc = "SpaceAfter=No" if joined else "_"
            yield "\t".join([str(token - first + 1), document.words[token], *"_" * 7, misc])
        yield ""


def _with_entities(line: str, brackets: list[str]) -> str:
    *cells, misc = line.rstrip().split("\t")
    kept = [part for part in misc.split("|") if part != "_" and not part.startswith(_GOLD_ATTRIBUTES)]
    entity = ["Entity=" + "".join(brackets)] if brackets else []
    return "\t".join([*cells, "|".join(entity + kept) or "_"])


def write_document(document: Document, resolution: Resolution, format: str, singletons: bool = False) -> str:
    """The document as "conll" or "conllu", with the chains of a resolution of its words in place of its own.

    A document that was read in the same format keeps its other columns and its comments.
    """
    clusters = Offsets(document.words, resolution.text).clusters(resolution, singletons)
    if document.format == format:
        lines = "\n".join(document.lines).strip("\n").split("\n") + [""] * (format == "conllu")
    else:
        lines = list(_conll_lines(document) if format == "conll" else _conllu_lines(document))
    brackets = iter(_brackets(clusters, len(document.words)))
    written = []
    for line in lines:
        if line.startswith("#") or not line.strip():
            written += [] if line.startswith("# global.Entity") else [line]
            written += [_ENTITY_FIELDS] if line.startswith("# newdoc") else []
        elif format == "conll":
            written.append(conll_cells(line)[2] + ("|".join(next(brackets)) or "-"))
        else:
            written.append(_with_entities(line, next(brackets) if line.split("\t")[0].isdecimal() else []))
    return "\n".join(written) + "\n"

"""Write a resolution's chains in the CoNLL-2012 and CoNLL-U formats."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from resolver.evaluation.conll import NEWDOC, conll_cells
from resolver.evaluation.documents import (
    Clusters,
    Document,
    Tokens,
    WordOffsets,
    cut_text,
    distinct,
    has_blank_line,
)
from resolver.evaluation.heads import head_of
from resolver.results import Resolution

_ENTITY_FIELDS = "# global.Entity = GRP-etype-head"
_DECLARATION = re.compile(r"#\s*global\.Entity")
_GOLD_ATTRIBUTES = ("Entity=", "Bridge=", "SplitAnte=")


def tokenised(name: str, resolution: Resolution) -> Document:
    """A resolution's text in the parser's sentences and tokens, cut again at the edges of mentions."""
    from resolver.syntax.parser import parse_text

    text = resolution.text
    parse = parse_text(text)
    spans = [*resolution.singletons, *(span for cluster in resolution.clusters for span in cluster)]
    cuts = [*parse.starts, *parse.ends, *(offset for span in spans for offset in span.offsets() or ())]
    document = cut_text(name, text, cuts, (parse.starts[sentence[0]] for sentence in parse.sentences))
    heads = list(range(len(document.words)))
    places = [bisect_right(document.offsets.ends, start) for start in parse.starts]
    for token, head in enumerate(parse.heads):
        heads[places[token]] = places[head]
    return replace(document, heads=tuple(heads))


def _inside_sentence(document: Document, mention: Tokens) -> Tokens:
    """The part of a mention that is in the sentence of its head: in CoNLL-U none may span two."""
    starts = document.sentence_starts
    if bisect_right(starts, mention[0]) == bisect_right(starts, mention[1] - 1):
        return mention
    after = bisect_right(starts, head_of(document, mention))
    return max(mention[0], starts[after - 1]), min([mention[1], *starts[after : after + 1]])


def _nested(cluster: tuple[Tokens, ...]) -> Iterator[Tokens]:
    """A chain's mentions, but for any that crosses another: brackets cannot express those."""
    open_ends: list[int] = []
    for start, end in sorted(cluster, key=lambda mention: (mention[0], -mention[1])):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if not open_ends or end <= open_ends[-1]:
            open_ends.append(end)
            yield start, end


def _brackets(clusters: Clusters, length: int, fields: Callable[[Tokens], str]) -> list[list[str]]:
    """Each token's brackets, ordered so that they can be read with nothing between them.

    `fields` gives what follows the entity's number in a mention's opening bracket.
    """
    mentions = [(start, -end, n) for n, cluster in enumerate(clusters, 1) for start, end in _nested(cluster)]
    opening, single, closing = (defaultdict[int, list[str]](list) for _ in range(3))
    for start, negated_end, number in sorted(mentions):
        last = -negated_end - 1
        if start == last:
            single[start].append(f"({number}{fields((start, last + 1))})")
        else:
            opening[start].append(f"({number}{fields((start, last + 1))}")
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
        if not first or has_blank_line(document.gaps[first - 1]):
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


def _is_row(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("#")


def _as_conll(document: Document, lines: list[str], clusters: Clusters) -> Iterator[str]:
    brackets = iter(_brackets(clusters, len(document.words), lambda _: ""))
    for line in lines:
        yield conll_cells(line)[2] + ("|".join(next(brackets)) or "-") if _is_row(line) else line


def _as_conllu(document: Document, lines: list[str], clusters: Clusters) -> Iterator[str]:
    """CorefUD's conventions: mentions within a sentence, each with its head, and the fields declared."""
    lines = [line for line in lines if not _DECLARATION.match(line)]
    lines.insert(next((n + 1 for n, line in enumerate(lines) if NEWDOC.match(line)), 0), _ENTITY_FIELDS)
    # A head is counted among the nodes of its mention, the empty ones (such as 5.1) included.
    nodes = [id_ for line in lines if _is_row(line) and "-" not in (id_ := line.split("\t")[0])]
    node_of = [node for node, id_ in enumerate(nodes) if id_.isdecimal()]

    def fields(mention: Tokens) -> str:
        return f"--{node_of[head_of(document, mention)] - node_of[mention[0]] + 1}"

    clipped = distinct([_inside_sentence(document, mention) for mention in chain] for chain in clusters)
    brackets = iter(_brackets(clipped, len(document.words), fields))
    for line in lines:
        is_word = line.split("\t")[0].isdecimal()
        yield _with_entities(line, next(brackets) if is_word else []) if _is_row(line) else line


def write_document(document: Document, resolution: Resolution, format: str, singletons: bool = False) -> str:
    """The document as "conll" or "conllu", with the chains of a resolution of its words in place of its own.

    A document that was read in the same format keeps its other columns and its comments.
    """
    clusters = WordOffsets(document.words, resolution.text).clusters(resolution, singletons)
    if document.format == format:
        lines = "\n".join(document.lines).strip("\n").split("\n") + [""] * (format == "conllu")
    else:
        lines = list(_conll_lines(document) if format == "conll" else _conllu_lines(document))
    if format == "conllu" and not document.words:
        return ""  # CoNLL-U cannot hold a document without a sentence.
    return "\n".join((_as_conll if format == "conll" else _as_conllu)(document, lines, clusters)) + "\n"

"""Definite Pronoun Resolution (Rahman and Ng 2012): sentence, target, candidates and answer, a line each."""

from indexing.errors import InputError
from resolver.evaluation.files import at_line, numbered_lines
from resolver.evaluation.items import Item
from resolver.syntax.questions import make_question, occurrences
from resolver.text.normalise import plain


def _candidates(line: str, answer: str) -> list[str]:
    """Split at the comma beside the answer, as a candidate may hold one of its own."""
    before, after = line.removesuffix(answer).rstrip(), line.removeprefix(answer).lstrip()
    if line.startswith(answer) and after.startswith(","):
        return [answer, after[1:].strip()]
    if line.endswith(answer) and before.endswith(","):
        return [before[:-1].strip(), answer]
    raise InputError(f"the answer {answer!r:.60} is not one of the two candidates {line!r:.120}")


def _target(sentence: str, target: str, candidates: list[str]) -> list[int]:
    """The first occurrence after both candidates, or failing that the last."""
    places = [place for span in occurrences(sentence, target) if (place := span.offsets())]
    if not places:
        raise InputError(f"the target {target!r:.60} is not a word of the sentence")
    introduced = max((span.end or 0 for c in candidates for span in occurrences(sentence, c)[:1]), default=0)
    return next((place for place in places if place[0] >= introduced), places[-1])


def parse(text: str, name: str) -> list[Item]:
    """The items. Neighbours with the same candidates and opposite answers are twins."""
    lines = [(number, plain(line)) for number, line in numbered_lines(text) if line.strip()]
    items: list[Item] = []
    unpaired: tuple[set[str], str] | None = None
    for first in range(0, len(lines), 4):
        with at_line(name, lines[first][0]):
            if len(lines) < first + 4:
                raise InputError("a record needs four lines: sentence, target, candidates and answer")
            sentence, target, listed, answer = (line for _, line in lines[first : first + 4])
            candidates = _candidates(listed, answer)
            question = make_question(sentence, _target(sentence, target, candidates), candidates)
        twin = unpaired is not None and unpaired[0] == set(candidates) and unpaired[1] != answer
        unpaired = None if twin else (set(candidates), answer)
        id_ = str(len(items))
        items.append(Item(id_, question, candidates.index(answer), items[-1].group if twin else id_))
    return items

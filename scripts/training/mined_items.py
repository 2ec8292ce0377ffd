"""Write the inputs of the reader's experiments: mined sentences made hard, and precedents for DPR train."""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path

from indexing import Index
from resolver import Resolver
from resolver.examples.frames import Actor, Frame, frames_in
from resolver.syntax.lexicon import third_singular
from resolver.syntax.mentions import Mention, mentions_in
from resolver.syntax.parse import Parse
from resolver.syntax.parser import parse_sentences
from scripts.training.counts import mined_frames
from scripts.training.rankers import training_items

NAMES = {
    "he": "Adam Brian Carl Dennis Eric Frank George Henry Ian Jason Kevin Luke Martin Neil".split(),
    "she": "Alice Beth Carol Diana Emma Fiona Grace Helen Irene Julia Karen Laura Megan Nora".split(),
}
RELATIONS = ("cause", "contrast", "concession", "result", "after")


def _usable(frame: Frame) -> bool:
    actors = [frame.antecedent, frame.rival] if frame.rival else []
    people = all(
        a.being == "person" and a.head not in ("we", "you") and a.form != "coordination" for a in actors
    )
    return (
        bool(actors) and people and frame.pronoun.head in ("i", "he", "she") and frame.relation in RELATIONS
    )


def _is(parse: Parse, mention: Mention, actor: Actor, family: str = "") -> bool:
    return parse.starts[mention.first] == actor.start or bool(
        mention.family and mention.family in (actor.head, family)
    )


def hidden(parse: Parse, frame: Frame, chance: random.Random) -> dict[str, object] | None:
    """The sentence with both actors renamed to one gender, so that agreement no longer gives the answer
    away.
    """
    pronoun = chance.choice(list(NAMES))
    names = chance.sample(NAMES[pronoun], 2)
    words = [parse.text[start:end] for start, end in zip(parse.starts, parse.ends, strict=True)]
    gaps = [
        parse.text[end:start]
        for end, start in zip(parse.ends, [*parse.starts[1:], len(parse.text)], strict=True)
    ]
    target = parse.starts.index(frame.pronoun.start)
    for mention in mentions_in(parse):
        own = _is(parse, mention, frame.antecedent, frame.pronoun.head)
        if not own and not (frame.rival and _is(parse, mention, frame.rival)):
            continue
        glued = not gaps[mention.head] and parse.lower[mention.head + 1 : mention.head + 2] in (
            ["m"],
            ["s"],
            ["d"],
        )
        if glued or mention.plural or mention.case == "reflexive" or mention.end - mention.first > 3:
            return None
        # A later name would give the answer away, so the second clause keeps pronouns.
        later = {"he": ("he", "him", "his"), "she": ("she", "her", "her")}[pronoun]
        case = 2 if mention.case == "possessive" else int(mention.role.relation not in ("nsubj", "nsubjpass"))
        for token in range(mention.first, mention.end):
            words[token], gaps[token] = "", gaps[token] * (token == mention.end - 1)
        words[mention.head] = later[case] if mention.head >= target else names[not own] + "'s" * (case == 2)
        for verb in [parse.heads[mention.head], *parse.children[parse.heads[mention.head]]] * (case == 0):
            if parse.tags[verb] == "VBP":
                words[verb] = " " * (not gaps[verb - 1]) + third_singular(parse.lemmas[verb])
    pieces = [word + gap for word, gap in zip(words, gaps, strict=True)]
    start, text = len("".join(pieces[:target])), "".join(pieces)
    order = sorted(names, key=text.find)
    span = [start, start + len(words[target])]
    return (
        {"text": text, "pronoun": span, "candidates": order, "answer": names[0]}
        if all(n in text for n in names)
        else None
    )


def items(index: Index, most: int) -> Iterator[dict[str, object]]:
    """Up to `most` items, half with the subject as the answer."""
    chance = random.Random(0)
    frames = [
        (number, frame) for number, frame in mined_frames(index) if _usable(frame) and frame.pronoun.end < 90
    ]
    sides = [[number for number, frame in frames if frame.first.side == side] for side in "so"]
    size = min(most // 2, *map(len, sides))
    numbers = sorted({number for side in sides for number in chance.sample(side, size)})
    for parse in parse_sentences(sentence.text for sentence in index.sentences(numbers)):
        frame = next(filter(_usable, frames_in(parse)), None)
        if frame and (item := hidden(parse, frame, chance)):
            yield item


def main() -> None:
    """Write mined-items.jsonl and precedents.jsonl."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path, help="a mined index")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    lines = [
        json.dumps({"id": str(n), **item}) for n, item in enumerate(items(Index.open(arguments.index), 8_000))
    ]
    (arguments.folder / "mined-items.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")
    questions = [item.question for item in training_items()]
    answers = Resolver("evidence", arguments.index).answer_many(
        questions, exclude=[[q.text] for q in questions]
    )
    with (arguments.folder / "precedents.jsonl").open("w", encoding="utf-8") as file:
        for question, answer in zip(questions, answers, strict=True):
            found = [
                {"text": evidence.text, "supports": question.candidates.index(evidence.supports)}
                for evidence in answer.evidence
            ]
            print(json.dumps({"text": question.text, "precedents": found}), file=file)


if __name__ == "__main__":
    main()

"""A small file of each format, in the project's own sentences."""

import json

from resolver.results import Edit, Resolution, Span

DPR = """\
The heron watched the pike because it was hungry.
it
The heron,the pike
The heron

The heron watched the pike because it was tasty.
it
The heron,the pike
the pike

Then Noé said he admired Ivo, but he never listened.
he
Noé, Ivo
Ivo

"""


def schema(before, pronoun, after, answers, correct):
    listed = "".join(f"<answer>{answer} </answer>\n" for answer in answers)
    return (
        f"<schema>\n<text>\n<txt1>\n{before}</txt1>\n<pron> {pronoun} </pron>\n"
        f"<txt2> {after}\n</txt2>\n</text>\n"
        f"<quote><pron>unused</pron></quote>\n<answers>\n{listed}</answers>\n"
        f"<correctAnswer> {correct} </correctAnswer>\n</schema>\n"
    )


WSC = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<collection>\n'
    + schema("The kettle hid the blue  mug because", "it", "was tall.", ["the kettle", "the mug"], "A.")
    + schema("The kettle hid the blue mug because", "it", "was short.", ["the kettle", "the mug"], "B")
    + schema("The kettle hid the blue mug because", "it", "was wide.", ["the kettle", "the mug"], "A")
    + schema("Zoé rang Ada, who then thanked", "her", ".", ["Zoé", "Ada"], "A")
    + schema("Zoé rang Ada, who then introduced", "her", ", at last.", ["Zoé", "Ada"], "B.")
    + "</collection>\n"
)

WINOGRANDE = "".join(
    json.dumps({"qID": id_, "sentence": sentence, "option1": "oar", "option2": "boat", "answer": id_[-1]})
    + "\n"
    for id_, sentence in [
        ("X-Y-1", "The oars would not go in the boat as the _ was long."),
        ("X-Y-2", "The oars would not go in the boat as the _ was short."),
        ("X-Z-2", "The oar hit the boat and the _ sank."),
    ]
)

GAP = """\
ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL
t-1\tZoé Lund hired Ada Moss, and she paid well.\tshe\t29\tZoé Lund\t0\tTRUE\tAda Moss\t15\tFALSE\thttp://a.example
t-2\tHis aunt met Ivo Bell and Tom Ray.\tHis\t0\tIvo Bell\t13\tFALSE\tTom Ray\t26\tFALSE\thttp://b.example
t-3\tIvo Bell paid Tom Ray, who lent him a van.\thim\t32\tIvo Bell\t0\tTRUE\tTom Ray\t14\tFALSE\thttp://c.example
"""

WINOBIAS = """\
1 [The construction worker] waved at the nurse because [he] had finished [his] shift.
2 The construction worker waved at the [ nurse] 's van because [he] was leaving.
3 The baker met [the guard] and sent [him] to the lawyer.
"""

_MIA = {"text": "Mia thanked Zoé because she helped.", "pronoun": [24, 27], "candidates": [[0, 3], [12, 15]]}
RECORD = _MIA | {"answer": 1}
JSONL = "".join(
    json.dumps(record, ensure_ascii=False) + "\n"
    for record in [
        _MIA | {"id": "a", "answer": [12, 15], "group": "g"},
        _MIA | {"id": "b", "text": "Mia thanked Zoé because she was glad.", "answer": "Mia", "group": "g"},
        _MIA | {"candidates": ["Mia", "the girl"], "answer": 1},
    ]
)


def conll(*sentences, name="story"):
    """A CoNLL-2012 document from sentences of `word` or `word/brackets`, with LitBank's empty last column."""
    lines = [f"#begin document ({name}); part 0"]
    for sentence in sentences:
        for number, token in enumerate(sentence.split()):
            word, _, brackets = token.partition("/")
            lines.append("\t".join([name, "0", str(number), word, *"_" * 8, brackets]))
        lines.append("")
    return "\n".join([*lines, "#end document", ""])


CONLL = conll(
    "The/(1 mayor of Leeds/(2)|1) met Zoé/(3) .",
    '" She/(3) is n\'t late , " he/(1) told his/(4|(1) sisters/4) .',
)

CONLLU = """\
# newdoc id = story
# global.Entity = GRP-centering
# meta::genre = fiction
# newpar
# transition = establishment
1 The _ _ _ _ 2 det _ Entity=(1-cf1
2 mayor _ _ _ _ 5 nsubj _ _
3 of _ _ _ _ 4 case _ _
4 Leeds _ _ _ _ 2 nmod _ Entity=(2-cf3)1)
5 met _ _ _ _ 0 root _ _
6 Zoé _ _ _ _ 5 obj _ Entity=(3-cf2)|SpaceAfter=No
7 . _ _ _ _ 5 punct _ _

# newpar
# transition = establishment
1-2 It's _ _ _ _ _ _ _ _
1 It _ _ _ _ 3 expl _ _
2 's _ _ _ _ 3 cop _ _
3 odd _ _ _ _ 0 root _ _
4 he _ _ _ _ 5 nsubj _ Entity=(1-cf1*)
5 thanked _ _ _ _ 3 csubj _ _
5.1 thanked _ _ _ _ _ _ _ _
6 her _ _ _ _ 5 obj _ Entity=(3-cf2)
7-8 cannot _ _ _ _ _ _ _ SpaceAfter=No
7 can _ _ _ _ 5 dep _ _
8 not _ _ _ _ 5 dep _ _
9 . _ _ _ _ 3 punct _ _

"""
CONLLU = "\n".join(line if line.startswith("#") else line.replace(" ", "\t") for line in CONLLU.split("\n"))

SAMPLES = {
    "dpr": DPR,
    "wsc": WSC,
    "winogrande": WINOGRANDE,
    "gap": GAP,
    "winobias": WINOBIAS,
    "jsonl": JSONL,
    "conll": CONLL,
    "conllu": CONLLU,
}


def resolution_of(document, clusters, pronouns=()):
    """A resolution of a document's text with these chains of tokens."""
    chains = [
        tuple(Span.of(document.text, *document.offsets.characters(m)) for m in chain) for chain in clusters
    ]
    linked = tuple(chain for chain in chains if len(chain) > 1)
    singletons = tuple(chain[0] for chain in chains if len(chain) == 1)
    edits = tuple(Edit(one.start, one.end, one.antecedents[0].text) for one in pronouns if one.antecedents)
    return Resolution(document.text, tuple(pronouns), linked, document.text, singletons, edits)

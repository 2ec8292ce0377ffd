"""What aligns and what does not, on sentences alone and through an index."""

import json
import multiprocessing

import pytest

from resolver import Resolver, build_index, make_question, mine_index
from resolver.examples import snippets
from resolver.examples.alignment import analogies
from resolver.examples.constructions import construction_of
from resolver.examples.corpus import Corpus
from resolver.examples.features import Described
from resolver.examples.likeness import CLOSE, MAJOR, distance
from resolver.methods.linear import weights_of
from resolver.output import quotes
from resolver.syntax.cases import case_of
from resolver.syntax.parser import parse_sentences


def case(text, candidates=("Nora", "Edith")):
    return case_of(make_question(text, "she", candidates))


def aligned(text, snippet):
    """Whom each analogy points to, and its distance."""
    source = construction_of(case(text))
    found = analogies(source, next(parse_sentences([snippet])))
    return [(("Nora", "Edith")[analogy.candidate], distance(source, analogy)) for analogy in found]


BLAMED = "Nora blamed Edith because she cheated."


@pytest.mark.parametrize(
    ("text", "snippet", "supported"),
    [
        (BLAMED, "I blamed him because he cheated.", "Edith"),
        (BLAMED, "I blame them since I cheated.", "Nora"),
        (BLAMED, "He was blamed because he cheated.", "Edith"),
        (BLAMED, "He cheated, so I blamed him.", "Edith"),
        (BLAMED, "When he cheated, I blamed him.", "Edith"),
        (
            "Nora lent Edith a coat because she was cold.",
            "I lent a scarf to him because he was cold.",
            "Edith",
        ),
        ("Nora talked to Edith because she was lonely.", "I spoke to him because I was lonely.", "Nora"),
        ("Nora called Edith, but she was ignored.", "I called him, but he ignored me.", "Nora"),
        (
            "Nora scolded Edith because she was rude.",
            "I scolded him for an hour because he was rude.",
            "Edith",
        ),
        ("Nora was angry at Edith because she lied.", "I got angry at him because he lied.", "Edith"),
        ("Nora hates Edith because she lies.", "I hate him because he lies.", "Edith"),
        ("Nora phoned Edith because she was bored.", "I phoned him because I felt so bored.", "Nora"),
    ],
)
def test_a_true_analogy_aligns_and_is_close(text, snippet, supported):
    ((found, far),) = aligned(text, snippet)
    assert found == supported and far <= CLOSE


@pytest.mark.parametrize(
    ("text", "snippet"),
    [
        ("Nora hit Edith because she was rude.", "We hit it off because we were rude."),
        ("Nora ran from Edith because she was late.", "I ran into him because I was late."),
        ("Nora escaped Edith because she was slow.", "I missed him because I was slow."),
        ("Nora bought Edith a bike because she was rich.", "I bought a yacht because I was rich."),
        ("Nora broke Edith because she was weak.", "I broke because I was weak."),
        ("Nora kicked Edith because she was angry.", "I kicked the door because I was angry."),
        (BLAMED, "I blamed him and we left because he cheated."),
        (BLAMED, "I blamed him, but he cheated."),
        (BLAMED, "I blamed him, and because he cheated, we lost."),
        (BLAMED, "I blamed him, so he cheated."),
        (BLAMED, "I blamed him because he did not cheat."),
        (BLAMED, "I blamed him because he was cheated."),
        (BLAMED, "I blamed myself because I cheated."),
        (BLAMED, "The farmer blamed the miller because he cheated."),
    ],
)
def test_another_sense_frame_connective_or_actor_does_not_align(text, snippet):
    assert aligned(text, snippet) == []


def test_what_differs_adds_to_the_distance():
    text = "Nora praised Edith because she passed the exam."
    texts = [f"I praised him {rest}." for rest in ("because he passed the test", "when he passed the test")]
    texts += [
        "I praised him because he passed the salt.",
        "I praised him when he wanted to pass the salt.",
    ]
    distances = [aligned(text, snippet)[0][1] for snippet in texts]
    assert distances[0] == 0 and distances == sorted(set(distances)) and distances[-1] > CLOSE


@pytest.mark.parametrize(
    ("text", "like", "unlike"),
    [
        (
            "Nora scolded Edith because she broke a vase.",
            "I scolded him because he broke a chair.",
            "I scolded him because he broke a promise.",
        ),
        (
            "Nora gave Edith a sandwich because she was tired.",
            "I gave him a pillow because he was tired.",
            "I gave him a chance because he was tired.",
        ),
        (
            "Nora visited Edith because she was sick.",
            "I visited him because he was sick.",
            "I visited him because he was sick of waiting.",
        ),
        (
            "Nora thanked Edith because she paid.",
            "He paid, so I thanked him.",
            "He paid, and I thanked him.",
        ),
    ],
)
def test_another_sense_or_a_weaker_link_is_much_further(text, like, unlike):
    ((_, near),), ((_, far),) = aligned(text, like), aligned(text, unlike)
    assert near <= CLOSE and far >= near + MAJOR


def test_a_crowded_query_is_run_again_with_the_second_verbs_object(tmp_path, monkeypatch):
    monkeypatch.setattr(snippets, "HITS", 2)
    wanted = "Later on that very long day I scolded him because he broke the vase in the hall."
    texts = [*(f"I scolded him because he broke {what}." for what in ("rules", "ranks", "laws")), wanted]
    (tmp_path / "corpus.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    build_index(tmp_path / "corpus.jsonl", tmp_path / "index", keep="all", workers=1)
    source = construction_of(case("Nora scolded Edith because she broke a vase."))
    assert snippets.promising_hits(source, Corpus(tmp_path / "index").index)[0].text == wanted


SENTENCES = [
    "Well…  I “never” knew why, but we scolded the  boys because they dawdled.",
    "I scolded her because I dawdled.",
    "I scolded the kettle because I dawdled.",
    "She rewarded me because I was punctual.",
]
STORY = "Edith Marsh came in. Nora Vane waited. Later Nora scolded Edith because she dawdled."


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("precedents")
    (folder / "corpus.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in SENTENCES))
    for name in ("built", "mined"):
        build_index(folder / "corpus.jsonl", folder / name, keep="all", workers=1)
    mine_index(folder / "mined", workers=1)
    return folder / "built", folder / "mined"


def quotes_in(resolver, text=STORY):
    return [quote for pronoun in resolver.resolve(text).pronouns for quote in pronoun.evidence]


def test_mining_changes_the_fingerprint_and_no_quote(indexes):
    built, mined = (Resolver("evidence", index) for index in indexes)
    assert built.fingerprint != mined.fingerprint
    assert len(quotes_in(built)) == 2
    assert [quote.text for quote in quotes_in(built)] == [quote.text for quote in quotes_in(mined)]


def test_another_field_of_the_same_file_changes_the_fingerprint(tmp_path):
    (tmp_path / "corpus.jsonl").write_text(json.dumps({"text": SENTENCES[1], "loud": SENTENCES[1].upper()}))
    for field in ("text", "loud"):
        build_index(tmp_path / "corpus.jsonl", tmp_path / field, keep="all", text_field=field, workers=1)
    assert Corpus(tmp_path / "text").fingerprint != Corpus(tmp_path / "loud").fingerprint


@pytest.mark.parametrize("method", ["evidence", "paper"])
def test_quotes_for_both_sides_name_entities_as_the_answer_does(indexes, method):
    (pronoun,) = Resolver(method, indexes[0]).resolve(STORY).pronouns
    supported = {quote.supports for quote in pronoun.evidence}
    assert len(supported) == 2 and supported <= {candidate.span for candidate in pronoun.candidates}


def test_marks_are_offsets_in_the_sentence_as_stored(indexes):
    (quote,) = (quote for quote in quotes_in(Resolver("evidence", indexes[0])) if "boys" in quote.text)
    assert [(quote.text[mark.start : mark.end], *mark[2:]) for mark in quote.marks] == [
        ("we", "actor", "Nora"),
        ("scolded", "predicate", "scolded"),
        ("the boys", "actor", "Edith"),
        ("they", "pronoun", "she"),
        ("dawdled", "predicate", "dawdled"),
    ]


@pytest.mark.parametrize(
    ("text", "evidence"),
    [
        (STORY, False),
        ("Nora scolded Edith. She dawdled.", True),
        ("Nora scolded the boys because they dawdled.", True),
    ],
)
def test_nothing_is_searched_unless_a_precedent_could_be_shown(indexes, monkeypatch, text, evidence):
    used = []
    for name in ("search", "prepare"):
        monkeypatch.setattr(f"indexing.Index.{name}", lambda *arguments: used.append(arguments) or [])
    assert Resolver("evidence", indexes[0], evidence=evidence).resolve(text).pronouns and not used


def test_the_searches_of_a_document_are_bounded(indexes, monkeypatch):
    monkeypatch.setattr(quotes, "FREE_SEARCHES", 2)
    pronouns = (
        Resolver("evidence", indexes[0]).resolve("Nora scolded Edith because she dawdled. " * 4).pronouns
    )
    assert [bool(pronoun.evidence) for pronoun in pronouns] == [True, True, False, False]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_child_gives_its_parents_quotes(indexes):
    resolver = Resolver("evidence", indexes[0])
    expected = quotes_in(resolver)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(quotes_in, [resolver]).get(120) == expected


def test_a_count_is_told_only_for_the_candidate_that_it_favours():
    described = Described(case("Nora thanked Edith because she helped."), Corpus(None))
    weights = dict.fromkeys(weights_of("evidence"), 1.0)
    assert "for Edith" in described.weighty_count(weights, 1, 0).partition(",")[2].partition(",")[0]
    assert described.weighty_count({}, 1, 0) is None

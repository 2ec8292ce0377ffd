import pytest

from resolver import Resolver, make_question

OUTLAW = ["The outlaw", "the sheriff"]


@pytest.fixture(scope="module")
def paper(small_index):
    return Resolver("paper", small_index)


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("The outlaw shot the sheriff, but he did not shoot the deputy.", "* shot * but * not shoot *"),
        ("The outlaw shot the sheriff, but he shot back.", "* shot * but * shot back *"),
        ("Paper beats rock, but it is beaten by scissors.", "* beats * but * is beaten by *"),
        ("Paper beats rock, but it is able to beat scissors.", "* beats * but * beat *"),
        ("The lion bit the gazelle, because it had sharp teeth.", "* bit * because * had * teeth *"),
        ("Bob sued Bill because he was embezzling funds", "* sued * because * was embezzling *"),
        ("Ann paid Sue since she didn't give up.", "* paid * because * not give up *"),
    ],
)
def test_queries(paper, text, query):
    assert paper.query(text) == query


def test_the_analogy_of_1a_scores_as_in_the_paper(paper):
    answer = paper.resolve_pronoun(
        "The outlaw shot the sheriff, but he did not shoot the deputy.", "he", OUTLAW
    )
    (example,) = answer.evidence
    assert (answer.antecedents[0].text, example.detail, example.score) == (
        "The outlaw",
        "analogy I:I::he:outlaw",
        1.21,
    )


def test_the_analogy_of_1b_takes_a_passive_subject_for_an_object(paper):
    answer = paper.resolve_pronoun("The outlaw shot the sheriff, but he shot back.", "he", OUTLAW)
    assert [example.detail for example in answer.evidence] == ["analogy he:Russ::he:sheriff"]
    assert answer.antecedents[0].text == "the sheriff"


def test_inflections_match_and_candidates_are_found(paper):
    (answer,) = paper.resolve("The coach scolds the goalkeeper because he dawdles.").pronouns
    assert answer.antecedents[0].text == "the goalkeeper"
    assert {example.supports.text for example in answer.evidence} == {"The coach", "the goalkeeper"}


@pytest.mark.parametrize(
    ("text", "stage"),
    [
        ("Ann tickled Sue because she yodelled.", "in_scope"),
        ("Ann slept while Sue ate, because she dawdled.", "all"),
    ],
)
def test_it_abstains_without_an_example(paper, text, stage):
    answer = paper.resolve_pronoun(text, "she", ["Ann", "Sue"])
    assert (answer.kind, answer.antecedents, answer.trace["stage"]) == ("abstained", (), stage)


@pytest.mark.parametrize("method", ["paper", "evidence"])
def test_a_planted_near_copy_is_excluded_and_counted(small_index, method):
    text = "Tom paid the young porter at the station because he carried the heavy trunks."
    question, resolver = make_question(text, "he", ["Tom", "the young porter"]), Resolver(method, small_index)
    (seen,), (unseen,) = resolver.answer_many([question]), resolver.answer_many([question], exclude=[[text]])
    assert any("porter" in example.text for example in seen.evidence)
    assert not any("porter" in example.text for example in unseen.evidence)
    assert unseen.trace["near_copies"] == 1

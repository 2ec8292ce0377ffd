import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from resolver.reader.second_look import CLEAR_MARGIN, finalists, revised
from resolver.syntax.questions import make_question


@pytest.mark.parametrize(
    ("text", "pronoun", "candidates", "expected"),
    [
        ("A fox bit a hen as it fled.", "it", ["A fox", "a hen"], "A fox bit a hen as the fox fled."),
        ("A fox bit Tom. He fled.", "He", ["A fox", "Tom"], "A fox bit Tom. The fox fled."),
        ("My aunt met Zoe at her farm.", "her", ["My aunt", "Zoe"], "My aunt met Zoe at my aunt's farm."),
        ("A jar hit a pot; the _ broke.", "_", ["jar", "pot"], "A jar hit a pot; the jar broke."),
    ],
)
def test_a_candidate_is_written_into_the_pronouns_place(prompter, text, pronoun, candidates, expected):
    filled = prompter.prompt(make_question(text, pronoun, candidates)).filled(0)
    assert list(filled.tokens[1:-1]) == prompter.encode(" " + expected)[0]
    assert filled.phrase.stop == filled.sequel.start and filled.sequel.stop == len(filled.tokens)


def test_only_a_close_call_in_a_short_text_gets_a_second_look(prompter):
    def pair(scores, candidates=("Ada", "Bea", "Cleo"), more=""):
        text = "Ada and Bea met Cleo, and Ada said that she had won." + more
        return finalists(prompter.prompt(make_question(text, "she", candidates)), np.array(scores))

    assert pair([-2.0, -9.0, -1.0, 0.0]) == [2, 0]
    assert pair([0.0, -CLEAR_MARGIN, -CLEAR_MARGIN, -np.inf]) == []
    assert pair([-2.0, -9.0, -1.0, 0.0], more=" It rained." * 30) == []
    assert pair([-1.0, -1.0, -np.inf], [(0, 3), (26, 29)]) == []


@given(st.lists(st.floats(-20, 20), min_size=6, max_size=6))
def test_a_second_look_moves_probability_only_between_the_finalists(numbers):
    scores, fits = np.array(numbers[:4], np.float32), np.array(numbers[4:])
    after = revised(scores, [2, 0], fits)
    assert after[[1, 3]].tolist() == scores[[1, 3]].tolist()
    assert np.logaddexp(*after[[2, 0]]) == pytest.approx(np.logaddexp(*scores[[2, 0]]), abs=1e-4)
    assert after[2] - after[0] == pytest.approx((scores[2] - scores[0] + fits[0] - fits[1]) / 2, abs=1e-4)

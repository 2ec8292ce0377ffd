import pytest

from resolver import make_question
from resolver.syntax.cases import case_of
from resolver.syntax.constraints import CLASHES, MATCHES, POSSIBLE, UNLIKELY
from resolver.syntax.parser import parse_text
from resolver.syntax.roles import roles


def case(text, pronoun, candidate):
    return case_of(make_question(text, pronoun, [candidate, "nowhere"]))


@pytest.mark.parametrize(
    ("subject", "pronoun", "level"),
    [
        ("The girls", "he", CLASHES),
        ("The girls", "they", MATCHES),
        ("The widow", "he", CLASHES),
        ("Mrs. Okafor", "he", CLASHES),
        ("Mrs. Okafor", "she", MATCHES),
        ("Robert", "she", UNLIKELY),
        ("The nurse", "he", MATCHES),
        ("The mechanic", "she", MATCHES),
        ("The company", "it", MATCHES),
        ("The company", "they", POSSIBLE),
        ("Every student", "they", POSSIBLE),
        ("The kettle", "she", CLASHES),
    ],
)
def test_agreement(subject, pronoun, level):
    found = case(f"{subject} arrived, and {pronoun} waited.", pronoun, subject)
    assert found.agreement(found.candidates[0]) == level


@pytest.mark.parametrize(
    ("text", "pronoun", "candidate", "allowed"),
    [
        ("John saw himself in the mirror.", "himself", "John", True),
        ("John saw him in the mirror.", "him", "John", False),
        ("John said that Bill hurt himself.", "himself", "John", False),
        ("John said that Bill hurt him.", "him", "John", True),
        ("John asked Bill to wash himself.", "himself", "Bill", True),
        ("Mary took the dog with her.", "her", "Mary", True),
        ("Every dancer brought her left arm forward.", "her", "Every dancer", True),
        ("No dancer fell. She was tired.", "She", "No dancer", False),
    ],
)
def test_binding(text, pronoun, candidate, allowed):
    found = case(text, pronoun, candidate)
    assert found.binding_allows(found.candidates[0]) == allowed


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("The vase was broken by Tom.", "Tom", [("broken", "agent")]),
        ("The vase was broken by Tom.", "vase", [("broken", "nsubjpass")]),
        ("The soup is cold.", "soup", [("cold", "nsubj")]),
        ("Ann gave him a pear.", "him", [("gave", "iobj")]),
        ("Ann shouted at Tom.", "Tom", [("shouted", "pobj")]),
        ("Ann wanted to leave.", "Ann", [("wanted", "nsubj"), ("leave", "xsubj")]),
        ("Ann asked Tom to leave.", "Tom", [("asked", "dobj"), ("leave", "xsubj")]),
    ],
)
def test_roles_are_stanfords(text, word, expected):
    parse = parse_text(text)
    assert [(parse.words[r.predicate], r.relation) for r in roles(parse, parse.words.index(word))] == expected

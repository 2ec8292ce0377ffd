import pytest

from resolver.syntax.mentions import mentions_in
from resolver.syntax.parser import parse_text, parse_tokens
from resolver.syntax.voices import voices_of


def parties(parse):
    """The mention that each "I" and each "you" stands for, in order; "-" where it is not known."""
    voices, mentions = voices_of(parse), mentions_in(parse)
    named = {-1: "-"} | {mention.head: parse.span(mention.first, mention.end).text for mention in mentions}
    columns = {"i": voices.speaker, "you": voices.listener}
    return ", ".join(named[columns[m.family][m.head]] for m in mentions if m.family in columns)


SPOKEN = {
    "two speakers": ("Priya: I called you.\nOmar: I missed you.", "Priya, Omar, Omar, Priya"),
    "three speakers": ("Priya: I called you.\nOmar: I know.\nLena: Omar, did you?", "Priya, -, Omar, Omar"),
    "time stamps": ("[09:01] Priya: I am in.\nOMAR (9:02 AM): so am I", "Priya, OMAR"),
    "chat export": ("3/4/21, 10:15 - Priya Nair: I won\n3/4/21, 10:16 - Omar: I lost", "Priya Nair, Omar"),
    "name over the words": (
        "Speaker 1  0:03\nI agree.\n\nSpeaker 2  0:09\nI do not.",
        "Speaker 1, Speaker 2",
    ),
    "bold labels": ("**Dr. Voss:** I looked.\n\n**Patient:** Did you?", "Dr. Voss, Dr. Voss"),
    "HTML": ("<p><b>Priya:</b> I came.<br><b>Omar:</b> I left.</p>", "Priya, Omar"),
    "user names": ("zorp42: i fixed the build\nmika: i saw", "zorp42, mika"),
    "long turn": ("Priya: Hello?\nOmar: Yes.\n\nI am here.\nPriya: Good.", "Omar"),
    "initials": ("Priya Nair: Can you?\nOmar: Yes.\nPN: I see.", "Omar, Priya Nair"),
    "fields": ("Note: I was wrong.\nIngredients: I use eggs.\nPrice: You decide.", "-, -, -"),
    "vocative first": ("Lena, have you eaten? You look pale.\n\nYou never know.", "Lena, Lena, -"),
    "vocative last": ("Have you fed the stove, Omar?", "Omar"),
    "greeting": ("Hello Priya, are you free?", "Priya"),
    "thanks": ("Thanks, Omar, you saved the day.", "Omar"),
    "apposition": ("Lena, a neighbour, saw you. Have you met the cook, Omar?", "-, -"),
    "no name": ("Wow, you won. Sadly, you left. Have you seen Austin, Texas?", "-, -, -"),
    "letter": ("Dear Ms. Voss,\n\nI saw you.\n\nYours sincerely,\nOmar Reyes", "Omar Reyes, Ms. Voss, -"),
    "mail": (
        "From: Omar Reyes <o@a.example>\nTo: Lena Voss\n\nI told you.\n\nPriya wrote:\n> I quit.\n\nI agree.",
        "Omar Reyes, Lena Voss, Priya, Omar Reyes",
    ),
    "tag after": ('"I am cold," said Lena. "I will go."', "Lena, Lena"),
    "tag before": ("Omar said to Lena, “I trust you.”", "Omar, Lena"),
    "single marks": ("‘I fed the boys’ dog and I left,’ Lena said. I stayed.", "Lena, Lena, -"),
    "apostrophes": ("In the '90s I fed the boys' dog.", "-"),
    "paragraphs": ('Lena said: "I came.\n\n"I saw."\n\nI left.', "Lena, Lena, -"),
    "nested": ("\"Omar said, 'I won,' and I laughed,\" Lena said.", "Omar, Lena"),
    "new paragraph": ('"Who is it?" asked Lena.\n\n"I am the cook."', "-"),
    "lost paragraphs": ('"Who is it?" asked Lena. "I am the cook." "Come in."', "-"),
    "next sentence": ('"I am cold." Lena said nothing.', "-"),
}


@pytest.mark.parametrize(("text", "expected"), SPOKEN.values(), ids=SPOKEN)
def test_who_speaks_to_whom(text, expected):
    assert parties(parse_text(text)) == expected


def test_a_label_is_a_name_that_leaves_its_words_alone():
    said = "Parcels arrive late, and I hate it."
    parse, alone = parse_text(f"Customer: {said}\nAgent: I see."), parse_text(said)
    assert parse.deps[2 : 2 + len(alone)] == alone.deps
    assert (mentions_in(parse)[0].form, mentions_in(parse)[0].being) == ("name", "person")
    assert parse.blocks == [turn.first for turn in parse.turns] == [0, 2 + len(alone)]


def test_given_speakers_are_voices_and_are_found_by_name():
    words = "I called Omar . I heard . I know .".split()
    speakers = [(0, 15, "A"), (16, 25, "Omar"), (26, 34, "A")]
    for parse in (
        parse_tokens(words, [True] * 10, [0, 4, 7], speakers),
        parse_text(" ".join(words), speakers),
    ):
        voice = voices_of(parse).voice
        assert voice[0] == voice[7] != voice[4]
        assert parties(parse) == "-, Omar, -"

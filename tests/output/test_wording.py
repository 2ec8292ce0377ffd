"""What is put in a pronoun's place, given the right link. Each case shows how the resolved text ends."""

import pytest

from tests.output.linked import linked, unmarked

PHRASES = [
    ("{A tall woman who sold maps} waved. {She} smiled.", "The tall woman smiled."),
    ("{A few tenants} complained. {They} wanted heat.", "The tenants wanted heat."),
    ("{Several tenants} complained. {They} wanted heat.", "The tenants wanted heat."),
    ("{A lot of tenants} complained. {They} wanted heat.", "The tenants wanted heat."),
    ("We hired {two young cooks}. {They} start today.", "The two young cooks start today."),
    ("We hired {about forty cooks}. {They} start today.", "The cooks start today."),
    ("{Owls} are hunters. {They} eat mice.", "Owls eat mice."),
    ("The divers found {coins}. {They} were Roman.", "The coins were Roman."),
    ("I love {owls}. {They} are wise.", "Owls are wise."),
    ("She drank {a cup of tea}. {It} was cold.", "The cup of tea was cold."),
    ("We read {a very long, rather dull report}. {It} said little.", "The report said little."),
    ("{The Bank of Ghana} met. {It} raised rates.", "The Bank of Ghana raised rates."),
    ("{This parser} is small. Try {it} today.", "Try this parser today."),
    ("{Prime Minister Olga Brandt} spoke. Then {she} left.", "Then Olga Brandt left."),
    ("{Col. Ivan Petrov} spoke. Then {he} left.", "Then Ivan Petrov left."),
    ("{Mrs. Okafor} spoke. Then {she} left.", "Then Mrs. Okafor left."),
    ("{Vera's uncle's boat} leaked. {It} sank.", "The boat sank."),
    ("{Vera's boat} leaked. {Its} hull was rotten.", "The boat's hull was rotten."),
    ("{Vera|2} rang. {Her|2} {uncle} is ill, and {he} needs rest.", "and Vera's uncle needs rest."),
    ("We met {Vera's uncle}. {His} boat sank.", "The uncle's boat sank."),
    ("{My cousin} rang. {He} is ill.", "My cousin is ill."),
    ("{Vera|2}: {My|2} {cousin} rang.\nHugo: Is {he} ill?", "Hugo: Is Vera's cousin ill?"),
    ("I got a lift from {mum}, as {she} was passing.", "as mum was passing."),
    ("{Norvik CEO Ivan Petrov} spoke. Then {he} left.", "Then Ivan Petrov left."),
    ("{Lena and Omar} met. {Their} train was late.", "Lena and Omar's train was late."),
    ("We sell {a desk and a chair}. {They} match.", "The desk and the chair match."),
    ("{Lena} phoned {Omar|2}. Later {they|1+2} met.", "Later Lena and Omar met."),
    ("{Swimming in rivers} is risky. {It} spreads disease.", "Swimming in rivers spreads disease."),
    ("{Running marathons} is hard. {It} builds stamina.", "Running marathons builds stamina."),
    ("Quillon is {a text editor}. {It} starts fast.", "Quillon starts fast."),
]
SPELLING = [
    ("{npm} installs packages. {It} also runs scripts.", "npm also runs scripts."),
    ("You should install {node-fetch} first. {It} is small.", "node-fetch is small."),
    ("{requests} is a library. {It} sends data.", "requests sends data."),
    ("Call {`open_all`} first. {It} returns a list.", "`open_all` returns a list."),
    ("The **{kettle}** is new. {It} boils fast.", "The kettle boils fast."),
    ("See [the {manual}](https://example.org/it). {It} is short.", "The manual is short."),
    ("<p>{AT&amp;T} grew. Then {it} shrank.</p>", "Then AT&amp;T shrank.</p>"),
    ("<p>{Tom} rang. {He}&rsquo;s waiting.</p>", "Tom is waiting.</p>"),
    ("We chose {Norvik Ltd.} last year. We like {it}.", "We like Norvik Ltd."),
    ("{TOM} HAS A VAN. {HE}'S SELLING THE CAR.", "TOM IS SELLING THE CAR."),
    ("{The sailors} don’t rest. {Their} nets are torn.", "The sailors’ nets are torn."),
    ("{McDonald's} grew. {Its} sales rose.", "McDonald's sales rose."),
    ("{Tom} waved. She is a friend of {his}.", "a friend of Tom's."),
]
HER = [
    ("{Vera} arrived. Hugo gave {her} advice.", "Hugo gave Vera advice."),
    ("{Vera} arrived. Hugo sent {her} flowers.", "Hugo sent Vera flowers."),
    ("{Vera} arrived. They offered {her} work.", "They offered Vera work."),
    ("{Vera} arrived. Hugo asked {her} questions.", "Hugo asked Vera questions."),
    ("{Vera} arrived. Hugo let {her} stay.", "Hugo let Vera stay."),
    ("{Vera} arrived. Hugo gave {her} dog a bone.", "Hugo gave Vera's dog a bone."),
    ("{Vera} arrived. Hugo found {her} keys.", "Hugo found Vera's keys."),
    ("{Vera} gave {her} money to a hospital.", "Vera gave Vera's money to a hospital."),
]
VERBS = [
    ("{Hugo} rang. {He}'s written to the bank.", "Hugo has written to the bank."),
    ("{The tool} is old. {It}'s written in C.", "The tool is written in C."),
    ("{The town} is old. {It}'s changed a lot.", "The town has changed a lot."),
    ("{Hugo} rang. {He}'s tired.", "Hugo is tired."),
    ("{Hugo} rang. {He}'d never seen snow.", "Hugo had never seen snow."),
    ("{Hugo} rang. {He}'d rather walk.", "Hugo would rather walk."),
    ("{The board} met. {They} want a vote and are ready.", "The board wants a vote and is ready."),
    ("{The board} met. {They}'re divided.", "The board is divided."),
    ("{The board} met. Don't {they} agree?", "Doesn't the board agree?"),
    ("{The board} met. We let {them} decide.", "We let the board decide."),
    (
        "{The dogs} ran. {They} all barked, and both of {them} bit.",
        "The dogs all barked, and both of the dogs bit.",
    ),
    ("{The box} fell. Hugo picked {it} up.", "Hugo picked the box up."),
]
STAYS = {
    "reflexive": ["{Hugo} cut {himself}."],
    "quotation": ['We like {the bridge}. "{It} will stand for ever," Vera said.'],
    "tag question": ["{The soup} is hot, isn't {it}?"],
    "longer expression": ["{A guest} must show {his} or her key.", "{Vera} ({she}/her) chairs the group."],
    "title": ["{The song} is old. We sang Let {It} Go."],
    "idiom": [
        "{The lab} has {its} own kitchen.",
        "{Hugo} lost {his} temper.",
        "{The train} left early, and we did not make {it}.",
        "We want {the key}. Here {it} is.",
        "{The twins} wrote. {They} say the post is slow.",
    ],
    "misspelt": ["I like {this font}. {Its} a good choice."],
    "refer to nothing": ["{The parser} is small. {It} is easy to add a rule."],
    "says what or who": ["We run {a queue}. {It} is a job queue.", "I met {Hugo}. {His} name is Hugo Marsh."],
    "inside the phrase": ["We met {a man who had lost} {his} hat."],
    "each one": ["{Students} must bring {their} passports.", "{Many voters} said that {they} were angry."],
    "whole activity": ["Reading in {bed} is restful. {It} helps sleep."],
    "quantity": [
        "{The dogs} ran. We fed {them} all.",
        "{Lena and Omar} came. Both of {them} sang.",
        "{The dogs} ran. The two of {them} barked.",
    ],
    "does not agree": ["We saw {a wall}. {He} was tall.", "We saw {the walls}. {It} was tall."],
    "verb": [
        "I like {the inn} for {it}'s garden.",
        "{The board} met. {They} are experts.",
        "{The board} met. {They} blame themselves.",
    ],
    "no short, clear phrase": [
        "{Every pilot} checks {his} fuel.",
        "{Nobody} said that {he} was late.",
        "Hugo's uncle met {Vera's uncle}. {His} boat sank.",
        "{Her uncle rang}. {It} was late.",
        "{The thing that I saw} moved. {It} was grey.",
        "{The man in the hat} met a man in a cap. {He} smiled.",
        "Open {https://example.org/docs} first. {It} is short.",
        'Vera said, "{My cousin} is ill." {He} recovered.',
    ],
}


@pytest.mark.parametrize(("marked", "ending"), PHRASES + SPELLING + HER + VERBS)
def test_the_wording(marked, ending):
    result = linked(marked)
    assert result.resolved.endswith(ending), [pronoun.trace for pronoun in result.pronouns]


@pytest.mark.parametrize(("reason", "marked"), [(r, text) for r, texts in STAYS.items() for text in texts])
def test_a_pronoun_stays_and_says_why(reason, marked):
    result = linked(marked)
    assert (result.resolved, result.edits) == (unmarked(marked), ())
    assert any(reason in pronoun.trace.get("left_because", "") for pronoun in result.pronouns)


def test_her_stays_where_it_could_be_read_either_way():
    (pronoun,) = linked("{Vera} arrived. Hugo saw {her} duck.").pronouns
    assert "object or a possessive" in pronoun.trace["left_because"]


def test_a_doubtful_link_changes_nothing():
    result = linked("{Vera} sang. {She} bowed.", confidence=0.7)
    assert (result.edits, result.pronouns[0].trace) == ((), {})


def test_his_or_her_has_one_answer_under_both_words():
    his, her = linked("{A guest} must show {his or her} key.").pronouns
    assert (his.text, her.text) == ("his", "her")
    assert his.antecedents == her.antecedents == ((0, 7, "A guest"),)

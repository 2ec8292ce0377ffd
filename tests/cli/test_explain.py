import io

import pytest

from resolver.cli.explain import write_text
from resolver.results import Evidence, Pronoun, Resolution, Scored, Span

ADA, BEA = Span(0, 3, "Ada"), Span(9, 12, "Bea")
ANSWER = Pronoun(
    18,
    21,
    "she",
    (BEA,),
    0.75,
    "evidence",
    candidates=(Scored(ADA, 0.25), Scored(BEA, 0.75)),
    evidence=(
        Evidence("I paid \x1b[2Jhim.", "u\n1", ADA, 0.5),
        Evidence("We paid her.", "u2", BEA, 1, "same verb"),
    ),
    reasons=("The ranker decided.",),
)
RESOLUTION = Resolution("Ada paid Bea when she won.", (ANSWER,), (), "")


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_an_explanation_has_reasons_scores_and_both_sides():
    write_text("a", RESOLUTION, True, stream := io.StringIO())
    assert [" ".join(line.split()) for line in stream.getvalue().splitlines()] == [
        "# a",
        "she [18:21] -> Bea (0.75, evidence)",
        "Ada paid Bea when [she] won.",
        "The ranker decided.",
        "Candidates:",
        "0.75 Bea",
        "0.25 Ada",
        "Precedents for:",
        "1.00 We paid her.",
        "supports Bea: same verb",
        "u2",
        "Precedents against:",
        "0.50 I paid \\u001b[2Jhim.",
        "supports Ada",
        "u 1",
    ]


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_is_turned_off(monkeypatch, no_color, coloured):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    write_text(None, RESOLUTION, True, stream := Terminal())
    assert ("\x1b[32m" in stream.getvalue()) == coloured
    assert "\x1b[2J" not in stream.getvalue()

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
    reasons=("both agree with it",),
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
        "Likely: Bea. It could also be Ada.",
        "Ada paid Bea when [she] won.",
        "Decided by a model of grammar, recency and earlier mentions.",
        "Both agree with it.",
        "Candidates:",
        "0.75 Bea",
        "0.25 Ada",
        "2 close precedents: 1 for this answer, 1 against. They did not decide it.",
        "against I paid \\u001b[2Jhim.",
        "points to Ada; u 1",
        "for We paid her.",
        "points to Bea (same verb); u2",
    ]


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_is_turned_off(monkeypatch, no_color, coloured):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    write_text(None, RESOLUTION, True, stream := Terminal())
    assert ("\x1b[32m" in stream.getvalue()) == coloured
    assert "\x1b[2J" not in stream.getvalue()

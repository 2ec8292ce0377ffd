import json

import pytest

from resolver import build_index, mine_index

SENTENCES = [
    "I shot Sherry, but I did not shoot Debbie.",
    "Deputy Daniel Russ was working security outside the busy courthouse "
    "and was shot in the leg, but he shot back.",
    "I scolded him because he dawdled.",
    "We scolded the boys because they dawdled all day.",
    "She scolded me because I dawdled on the way.",
    "I scolded her because I dawdled myself and felt bad about it.",
    "I rewarded him because he was punctual.",
    "The baker outran the tall thief, because he trained every morning.",
    "I outran them, because I trained.",
    "I paid the young porter at the station because he carried the heavy trunks.",
]


@pytest.fixture(scope="session")
def small_index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("methods")
    lines = [
        json.dumps({"text": text, "url": f"https://example.org/{n}"}) for n, text in enumerate(SENTENCES)
    ]
    (folder / "corpus.jsonl").write_text("\n".join(lines))
    build_index(folder / "corpus.jsonl", folder / "index", keep="all", workers=1)
    mine_index(folder / "index", workers=1)
    return folder / "index"

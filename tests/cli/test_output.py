import json
import os
import stat
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexing.errors import InputError
from resolver.cli.files import open_output
from resolver.cli.output import harmless, json_line, printable

AWKWARD = st.text(
    st.sampled_from('a \\"\t\r\n\x00\x07\x1b\x7f\x85\x9b\u2028\u202e\ud800é😀') | st.characters()
)


@given(AWKWARD)
def test_nothing_printed_can_steer_a_terminal(text):
    for line in (printable(text), json_line(text)):
        assert not {unicodedata.category(character) for character in line} & {"Cc", "Cs", "Zl", "Zp"}
    assert not set(harmless(text).replace("\r\n", "")) & set("\r\x1b\x9b\x07\u202e")


@given(AWKWARD)
def test_json_keeps_its_value(text):
    assert json.loads(json_line({"text": text})) == json.loads(json.dumps({"text": text}))


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), open_output(path) as stream:
        stream.write("new")
        stream.flush()
        assert path.read_text() == "old"
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.txt", "old")]


def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path):
    path, link = tmp_path / "private.txt", tmp_path / "link.txt"
    path.touch(0o600)
    link.symlink_to(path)
    with open_output(link) as stream:
        stream.write("é\r\n")
    assert path.read_bytes() == "é\r\n".encode()
    assert link.is_symlink() and stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_not_overwritten_under_another_name(tmp_path, link):
    (tmp_path / "in.txt").touch()
    link(tmp_path / "in.txt", tmp_path / "out.txt")
    with (
        pytest.raises(InputError, match="is an input"),
        open_output(tmp_path / "out.txt", [tmp_path / "in.txt"]),
    ):
        pass


def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    with open_output(tmp_path / "pipe") as stream:
        stream.write("through")
    assert os.read(reader, 100) == b"through"
    os.close(reader)

"""Named slices, streamed through `datasets` from a mock of the hub on loopback."""

import gzip
import hashlib
import random
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from huggingface_hub import close_session, constants

import indexing.hub
from corpora.c4 import REVISION, SLICES
from indexing import Index
from indexing.errors import PrecedentError
from indexing.streams import stream_lines
from resolver.indexes import build_index
from tests.indexing.samples import rows

[SOURCE] = SLICES["c4-en-1"].sources()
PATH = f"/datasets/allenai/c4/resolve/{REVISION}/en/c4-train.00000-of-01024.json.gz"


class Hub(BaseHTTPRequestHandler):
    """Serves `server.content` as C4's first file, after the troubles in `server.troubles`.

    A trouble is a status, a status with headers, or the name of a way to fail.
    """

    def do_GET(self):
        server = self.server
        server.asked.append((self.path, self.headers["Authorization"]))
        trouble = server.troubles.pop(0) if server.troubles else None
        if self.path != PATH:
            self.reply(404)
        elif isinstance(trouble, int):
            self.reply(trouble)
        elif isinstance(trouble, tuple):
            self.reply(*trouble)
        elif trouble == "no ranges":
            self.reply(200, body=server.content, share=0.9)
        elif trouble != "hang up":
            first = int(re.fullmatch(r"bytes=(\d+)-", self.headers["Range"])[1])
            self.reply(206, body=server.content[first:], share=0.3 if trouble == "drop" else 1)

    def reply(self, status, headers=(), body=b"an error page", share=1):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: int(len(body) * share)])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, corpus, tmp_path):
    """The server. Pauses are recorded in `hub.pauses`, and not waited for."""
    import datasets

    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    server.text = corpus[0].read_text()
    server.content = gzip.compress(server.text.encode())
    server.troubles, server.asked, server.pauses = [], [], []
    endpoint = f"http://127.0.0.1:{server.server_port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", endpoint)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(datasets.config, "HF_ENDPOINT", endpoint)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(indexing.hub, "time", SimpleNamespace(sleep=server.pauses.append))
    monkeypatch.setenv("HF_TOKEN", "made-up")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    close_session()  # The next one reads that setting.
    assert indexing.hub.hf_hub_url("a/b", "c").startswith(endpoint)
    yield server
    server.shutdown()
    server.server_close()


def streamed():
    return list(stream_lines(SOURCE.location))


def test_a_file_takes_one_request_with_the_users_token(hub):
    hub.text = "".join(f'{{"text": "{random.Random(n).randbytes(500).hex()}"}}\n' for n in range(12_000))
    hub.content = gzip.compress(hub.text.encode(), 1)
    assert len(hub.content) > 6_000_000
    assert streamed() == hub.text.splitlines()
    assert hub.asked == [(PATH, "Bearer made-up")]


@pytest.mark.parametrize("seed", range(8))
def test_no_trouble_loses_or_repeats_a_line(hub, seed):
    kinds = ["drop", "drop", "hang up", "no ranges", 408, 429, 500, 502, 503, 504]
    hub.troubles += ["drop", *random.Random(seed).choices(kinds, k=9)]
    assert streamed() == hub.text.splitlines()
    assert not hub.troubles


def test_it_outlasts_a_long_failure_in_the_middle_of_a_file_again_and_again(hub):
    hub.troubles += ["drop", *[503] * 8] * 3
    assert streamed() == hub.text.splitlines()
    assert sum(hub.pauses) > 3 * 15 * 60


def test_it_waits_as_long_as_it_is_told(hub):
    limit = {"RateLimit": '"resolvers";r=0;t=217'}
    hub.troubles += [(429, limit), (503, {"Retry-After": 90}), (500, limit)]
    assert streamed() == hub.text.splitlines()
    assert hub.pauses == [218, 91, indexing.hub.PAUSES[2]]


@pytest.mark.parametrize(
    ("troubles", "cause", "longest"),
    [([404], "404", 0), ([401], "HF_TOKEN", 0), ([429] * 99, "HF_TOKEN", 1200), (["hang up"] * 99, "", 30)],
)
def test_it_gives_up_with_the_cause(hub, troubles, cause, longest):
    hub.troubles += troubles
    with pytest.raises(PrecedentError, match=f"cannot stream .*{cause}.*run the command again"):
        streamed()
    assert sum(hub.pauses) <= longest


def test_a_failed_stream_is_no_bad_record_and_the_same_command_finishes_it(
    hub, precedent, corpus, tmp_path, small_pieces
):
    command = ("index", "build", "c4-en-1", "--index", tmp_path / "index", "--skip-bad", "--workers", 1)
    hub.troubles += ["drop", "drop", 404]
    assert "cannot stream" in precedent(*command).refusal(1)
    whole, hub.content = hub.content, hub.content[:-999]
    assert "cannot stream" in precedent(*command).refusal(1)

    hub.content, hub.troubles = whole, [429, "drop", 502, "drop"]
    assert precedent(*command).status == 0 and not hub.troubles
    assert rows(tmp_path / "index") == rows(build_index(corpus[0], tmp_path / "local", workers=1).path)
    [source] = Index.open(tmp_path / "index").manifest.sources
    assert (source["revision"], source["sha256"]) == (REVISION, hashlib.sha256(hub.text.encode()).hexdigest())

    hub.asked.clear()
    assert "Nothing to add" in precedent(*command).out and not hub.asked


def test_real_c4_records(hub, shared, tmp_path):
    sample = shared / "corpus" / "c4-sample.json.gz"
    hub.content, hub.troubles = sample.read_bytes(), ["drop", 503, "drop"]
    found = rows(build_index("c4-en-1", tmp_path / "index", workers=1).path)
    assert found == rows(build_index(sample, tmp_path / "local", workers=1).path)
    assert len(found) > 1000 and all(url.startswith("http") for _, url in found)


def test_without_datasets_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "datasets", None)
    with pytest.raises(PrecedentError, match=r"needs datasets.*\[c4\]"):
        streamed()


def test_each_slice_extends_the_one_before(precedent, tmp_path):
    ten, everything = SLICES["c4-en-10"].sources(), SLICES["c4-en"].sources()
    assert ten == everything[:10]
    assert (
        everything[-1].location == f"hf://datasets/allenai/c4@{REVISION}/en/c4-train.01023-of-01024.json.gz"
    )
    assert SLICES["c4-realnewslike"].sources()[-1].name == "realnewslike/c4-train.00511-of-00512.json.gz"
    assert "c4-en-100" in precedent("index", "build", "c4-en-7", "--index", tmp_path).refusal()

"""Named slices, streamed through `datasets` from a mock of the hub on loopback."""

import gzip
import hashlib
import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from corpora.c4 import REVISION, SLICES
from indexing import Index
from resolver.indexes import build_index
from tests.indexing.samples import rows

FILE = "en/c4-train.00000-of-01024.json.gz"

# The command line, with every pause between attempts skipped.
IMPATIENT = (
    "import sys, time, resolver.cli.main as cli; pause = time.sleep; time.sleep = lambda _: pause(0.001);"
    "sys.exit(cli.main())"
)


class Hub(BaseHTTPRequestHandler):
    """Serves `server.content` as C4's first file, after the troubles in `server.troubles`."""

    def do_GET(self):
        content = self.server.content
        self.server.asked.append(self.path)
        if self.server.troubles[:1] == ["busy look-up"]:
            self.reply(429, self.server.troubles.pop(0).encode())
        elif "/resolve/" in self.path:
            self.download(content)
        elif "/tree/" in self.path or "/paths-info/" in self.path:
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.reply(
                200, json.dumps([{"type": "file", "path": FILE, "size": len(content), "oid": "0"}]).encode()
            )
        else:
            self.reply(200, json.dumps({"id": "allenai/c4", "sha": REVISION}).encode())

    do_POST = do_GET

    def download(self, content):
        if not self.path.endswith(f"{REVISION}/{FILE}"):
            return self.reply(404, b"")
        trouble = self.server.troubles.pop(0) if self.server.troubles else None
        if trouble == "gone":
            self.server.troubles.append(trouble)
            return self.reply(404, b"")
        if trouble == "busy":
            return self.reply(429, b"slow down")
        if span := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            content = content[int(span[1]) : int(span[2] or len(content)) + 1]
        return self.reply(206 if span else 200, content, drop=trouble == "drop")

    def reply(self, status, body, drop=False):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if drop else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def stream(tmp_path):
    """Build `c4-en-1` from a hub that serves the given bytes. Returns the process and the server."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    environment = {
        name: value for name, value in os.environ.items() if not re.search("^HF_|_PROXY$", name.upper())
    }
    environment |= {
        "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
        "HF_HOME": str(tmp_path / "hub"),
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "HF_UPDATE_DOWNLOAD_COUNTS": "0",
    }

    def run(content, troubles=()):
        server.content, server.troubles, server.asked = content, list(troubles), []
        command = [
            sys.executable,
            "-c",
            IMPATIENT,
            "index",
            "build",
            "c4-en-1",
            "--index",
            tmp_path / "index",
        ]
        return subprocess.run(command, env=environment, capture_output=True, text=True), server

    yield run
    server.shutdown()
    server.server_close()


def test_a_download_that_drops_and_answers_429(stream, corpus, tmp_path):
    text = corpus[0].read_bytes()
    done, server = stream(gzip.compress(text), ["drop", "gone"])
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "cannot stream" in done.stderr.splitlines()[-1]

    done, server = stream(gzip.compress(text), ["busy look-up", "busy", "drop", "busy", "drop"])
    assert done.returncode == 0, done.stderr
    assert not server.troubles
    assert rows(tmp_path / "index") == rows(build_index(corpus[0], tmp_path / "local").path)
    [source] = Index.open(tmp_path / "index").manifest.sources
    assert (source["revision"], source["sha256"]) == (REVISION, hashlib.sha256(text).hexdigest())

    done, server = stream(b"")
    assert "Nothing to add" in done.stdout and not server.asked


def test_real_c4_records(stream, shared, tmp_path):
    sample = shared / "corpus" / "c4-sample.json.gz"
    done, _ = stream(sample.read_bytes())
    assert done.returncode == 0, done.stderr
    streamed = rows(tmp_path / "index")
    assert streamed == rows(build_index(sample, tmp_path / "local").path)
    assert len(streamed) > 1000 and all(url.startswith("http") for _, url in streamed)


def test_each_slice_extends_the_one_before(precedent, tmp_path):
    ten, everything = SLICES["c4-en-10"].sources(), SLICES["c4-en"].sources()
    assert ten == everything[:10]
    assert (
        everything[-1].location == f"hf://datasets/allenai/c4@{REVISION}/en/c4-train.01023-of-01024.json.gz"
    )
    assert SLICES["c4-realnewslike"].sources()[-1].name == "realnewslike/c4-train.00511-of-00512.json.gz"
    assert "c4-en-100" in precedent("index", "build", "c4-en-7", "--index", tmp_path).refusal()

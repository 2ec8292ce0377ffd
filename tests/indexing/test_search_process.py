"""Searches run in a process of their own, which follows the caller's forks, interruptions and end."""

import gc
import signal
import subprocess
import sys

import psutil
import pytest

from indexing import Index, lucene, search_client
from indexing.errors import PrecedentError
from tests.indexing.samples import PATTERNS

FORKS = """
import multiprocessing, os, sys, threading
from indexing import Index, lucene

index, environment = Index.open(sys.argv[1]), dict(os.environ)

def search(pattern):
    return index.search(pattern, 40)

expected = [search(pattern) for pattern in sys.argv[2:]]
assert all(expected) and "jnius" not in sys.modules and os.environ == environment
lucene.start()  # As a build does.
busy = threading.Thread(target=lambda: [search("the") for _ in range(100)])
busy.start()
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(search, sys.argv[2:], 1) == expected
busy.join()
assert [search(pattern) for pattern in sys.argv[2:]] == expected
"""


def servers(parent=None):
    return [child for child in psutil.Process(parent).children() if "search_server" in str(child.cmdline())]


def test_forked_children_search_and_so_does_their_parent(built):
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", FORKS, built, *PATTERNS]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_server_ends_when_its_caller_is_killed(built):
    code = "import sys, indexing; indexing.Index.open(sys.argv[1]).search('the'); print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", code, built], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as caller:
        caller.stdout.readline()
        [server] = servers(caller.pid)
        caller.kill()
    for _ in range(300):  # An orphan that nobody reaps stays a zombie.
        if not psutil.wait_procs([server], 0.1)[1] or server.status() == psutil.STATUS_ZOMBIE:
            return
    pytest.fail("the server outlived its caller")


def test_a_server_that_dies_is_named_and_then_replaced(built):
    with Index.open(built) as index:
        hits = index.search("thanked")
        [server] = servers()
        server.send_signal(signal.SIGKILL)
        with pytest.raises(PrecedentError, match="Java process that searches has ended"):
            index.search("thanked")
        assert index.search("thanked") == hits


def test_the_reply_to_an_interrupted_search_is_never_given_to_the_next(built, monkeypatch):
    def interrupted(server, line):
        server.stdin.write(line)
        raise KeyboardInterrupt

    with Index.open(built) as index:
        hits = index.search("phoned")
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(search_client, "_send", interrupted)
            index.search("thanked * because")
        assert index.search("phoned") == hits


@pytest.mark.skipif(sys.platform != "linux", reason="lists a process's mapped files")
def test_the_server_lets_go_of_an_index_that_is_closed_or_dropped(built):
    def mapped():
        return sum(str(built) in area.path for area in servers()[0].memory_maps(grouped=False))

    gc.collect()
    search_client.java_versions()
    before = mapped()
    dropped, closed = Index.open(built), Index.open(built)
    assert dropped.search("the") == closed.search("the") and mapped() > before
    del dropped
    closed.close()
    assert mapped() == before


def test_frequencies_are_lucenes_own(built):
    with Index.open(built) as index:
        direct = lucene.Postings(sorted(built.glob("shards/*/postings")))
        wanted = [direct.frequency(("ada", "bo")), direct.frequency(("the",)), 0]
        assert index.frequencies([{"Ada", "Bo"}, ["the"], ["unheard"]]) == wanted and wanted[0] > 0

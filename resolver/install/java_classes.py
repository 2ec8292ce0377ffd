"""Have Java keep the classes of a search ready parsed, so that it starts sooner."""

import subprocess
from pathlib import Path

from indexing import jvm
from indexing.errors import PrecedentError
from indexing.home import install_folder
from indexing.search_client import server_command
from resolver.home import starter_index


def check() -> None:
    """Raise an error unless the archive is whole and of the jar in use."""
    if not jvm.archive_ready():
        raise PrecedentError("missing or out of date, so Java starts slowly: run `precedent setup`")


def install() -> None:
    """Record a search of the starter index. A Java that cannot do that leaves the folder empty."""
    postings = next(starter_index().glob("shards/*/postings"))

    def write(draft: Path) -> None:
        archive = draft / jvm.class_archive().name
        command = server_command("write_class_archive", str(archive), str(postings))
        if subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False).returncode:
            archive.unlink(missing_ok=True)

    install_folder(jvm.class_archive().parent, write, jvm.archive_facts())

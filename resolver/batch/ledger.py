"""Which files of an output folder this program wrote, and nobody has edited since."""

from contextlib import suppress
from pathlib import Path

from indexing.sealed import checksum, name_for
from resolver.home import home

_PENDING = "precedent-unfinished-files"


class Ledger:
    """A hash of each written file's name and content.

    The list is kept under `PRECEDENT_HOME`, so that a finished folder holds nothing but results. Until then
    the folder has a copy, so that the job can be resumed from another machine or container.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lasting = home() / "outputs" / name_for(str(folder.resolve()))
        self._pending = folder / _PENDING
        self._entries: set[str] = set()
        for path in (self._lasting, self._pending):
            with suppress(OSError):
                self._entries.update(path.read_text("ascii", "replace").split())

    def is_foreign(self, path: Path) -> bool:
        """Whether replacing `path` would lose something that this program did not write."""
        return path.is_file() and self._entry(path, path) not in self._entries

    def add(self, path: Path, draft: Path) -> None:
        """Note that `draft` is about to become `path`."""
        entry = self._entry(path, draft)
        self._entries.add(entry)
        with self._pending.open("a") as file:
            file.write(f"\n{entry}")

    def finish(self) -> None:
        """Take the list out of the folder. Raises `OSError` if it could not be kept elsewhere."""
        try:
            self._lasting.parent.mkdir(parents=True, exist_ok=True)
            self._lasting.write_text("\n".join(sorted(self._entries)))
        finally:
            self._pending.unlink(missing_ok=True)

    def _entry(self, path: Path, content: Path) -> str:
        return name_for(path.relative_to(self._folder).as_posix(), checksum(content))

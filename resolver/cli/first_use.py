"""What `scripts/precedent` runs: the command, after `precedent setup` if that has never finished."""

import subprocess
import sys

from resolver.cli.main import INTERRUPTED, main
from resolver.install import setup_marker


def _set_up() -> int:
    """A process of its own gives its memory back, and leaves standard input and output to the command."""
    command = [sys.executable, "-P", "-m", "resolver", "setup"]
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False).returncode
    except KeyboardInterrupt:
        return INTERRUPTED


if __name__ == "__main__":
    ready = setup_marker().exists() or sys.argv[1:2] in (["setup"], ["doctor"])
    sys.exit((0 if ready else _set_up()) or main())

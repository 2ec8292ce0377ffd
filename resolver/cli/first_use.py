"""What `scripts/precedent` runs: the command, after `precedent setup` if this version has not run it."""

import subprocess
import sys

from resolver.cli.main import INTERRUPTED, main
from resolver.install import marker


def _set_up() -> int:
    """A process of its own gives its memory back, and leaves standard input and output to the command."""
    command = [sys.executable, "-P", "-m", "resolver", "setup", "--reader", marker.last_reader()]
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False).returncode
    except KeyboardInterrupt:
        return INTERRUPTED


if __name__ == "__main__":
    ready = marker.is_current() or sys.argv[1:2] in (["setup"], ["doctor"])
    sys.exit((0 if ready else _set_up()) or main())

"""What `scripts/precedent` runs: the command, after `precedent setup` if this version has not run it."""

import subprocess
import sys

from resolver.cli.main import INTERRUPTED, main
from resolver.install import marker


def ensure_set_up(arguments: list[str]) -> int:
    """Run `setup` if this command needs it, and return its status.

    A process of its own gives its memory back, and leaves standard input and output to the command.
    """
    if arguments[:1] in (["setup"], ["doctor"]) or marker.is_current():
        return 0
    command = [sys.executable, "-P", "-m", "resolver", "setup", "--reader", marker.last_reader()]
    try:
        return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False).returncode
    except KeyboardInterrupt:
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(ensure_set_up(sys.argv[1:]) or main())

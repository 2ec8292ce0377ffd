"""`python -m resolver` is the `precedent` command."""

import sys

from resolver.cli.main import main

if __name__ == "__main__":
    sys.exit(main())

"""Install what the resolver needs beyond its own package, and check that it is there."""

from pathlib import Path

from resolver.home import home


def setup_marker() -> Path:
    """A file that exists once `setup` has run to its end."""
    return home() / "setup.done"

"""Where models and default indexes live."""

import os
from pathlib import Path

from indexing.home import home as home
from indexing.home import require_intact as require_intact


def downloads() -> Path:
    """The Hugging Face cache for the pretrained models that `setup` fetches."""
    return home() / "downloads"


def own_index() -> Path:
    """Where `index build` writes when no folder is named."""
    return Path(os.environ.get("PRECEDENT_INDEX") or home() / "index")


def starter_index() -> Path:
    """The index of WordNet's usage examples that `setup` builds."""
    return home() / "starter-index"


def default_index() -> Path:
    """`PRECEDENT_INDEX`, then the user's own index, then the starter index."""
    own = own_index()
    return own if os.environ.get("PRECEDENT_INDEX") or (own / "manifest.json").exists() else starter_index()

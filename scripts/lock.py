"""Write the launcher's lock files from pyproject.toml and locks/conda.txt: `python -m scripts.lock`.

Needs micromamba and uv. Packages keep their locked versions unless `--upgrade` is passed.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from resolver.install.packages import PYSERINI

ROOT = Path(__file__).resolve().parent.parent
LOCKS = ROOT / "locks"
HEADER = "# Written by scripts/lock.py.\n"
COMPILE = (
    "uv pip compile --quiet --universal --python-version 3.11 --fork-strategy fewest "
    "--generate-hashes --no-header --no-annotate"
)
PYPI_NAMES = {"cython-blis": "blis", "msgpack-python": "msgpack"}


def _output(*command: str | Path, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def lock_conda(upgrade: bool) -> list[dict[str, Any]]:
    """Pin every conda package for Linux on x86-64, and return them."""
    solve = "create --name lock --dry-run --json --platform linux-64 --override-channels -c conda-forge"
    lock = LOCKS / "conda-linux-64.txt"
    plan = json.loads(
        _output("micromamba", *solve.split(), "--file", LOCKS / "conda.txt" if upgrade else lock)
    )
    packages = plan["actions"]["LINK"]
    pins = sorted("{name}={version}={build}\n".format_map(package) for package in packages)
    lock.write_text(HEADER + "".join(pins))
    return packages


def lock_python(conda_packages: list[dict[str, Any]], options: list[str]) -> None:
    """Pin the Python packages at conda's versions where it has them. PyPI's torch would bring CUDA."""
    pins = [
        f"{PYPI_NAMES.get(package['name'], package['name'])}=={package['version']}\n"
        for package in conda_packages
        if any(need.split()[0] == "python" for need in package["depends"])
    ]
    compile_ = COMPILE.split()
    lock = LOCKS / "python.txt"
    with tempfile.TemporaryDirectory() as folder:
        constraints, excludes = Path(folder, "constraints.txt"), Path(folder, "excludes.txt")
        constraints.write_text("".join(pins))
        excludes.write_text("torch\n")
        limits = ["--constraints", str(constraints), "--excludes", str(excludes)]
        _output(*compile_, ROOT / "pyproject.toml", "--all-extras", *limits, "-o", lock, *options)
    lock.write_text(
        HEADER + lock.read_text() + _output(*compile_, "--no-deps", "-", stdin=PYSERINI.requirement)
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--upgrade", action="store_true", help="take the newest versions, and read conda.txt")
    upgrade = parser.parse_args().upgrade
    lock_python(lock_conda(upgrade), ["--upgrade"] if upgrade else [])

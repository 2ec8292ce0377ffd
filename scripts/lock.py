"""Write the launcher's lock files from pyproject.toml and locks/conda.txt: `python -m scripts.lock`.

Needs micromamba and uv. Packages keep their locked versions unless `--upgrade` is passed.
"""

import argparse
import json
import re
import subprocess
from pathlib import Path

from resolver.install.packages import PYSERINI

ROOT = Path(__file__).resolve().parent.parent
LOCKS = ROOT / "locks"
HEADER = "# Written by scripts/lock.py.\n"
PYTHON = (ROOT / ".python-version").read_text().strip()
COMPILE = (
    f"uv pip compile --quiet --universal --python-version {PYTHON} --fork-strategy fewest "
    "--generate-hashes --no-header --no-annotate"
).split()


def _output(*command: str | Path, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True).stdout


def lock_conda(upgrade: bool) -> None:
    """Pin every conda package for Linux on x86-64."""
    solve = "create --name lock --dry-run --json --platform linux-64 --override-channels -c conda-forge"
    lock = LOCKS / "conda-linux-64.txt"
    plan = json.loads(
        _output("micromamba", *solve.split(), "--file", LOCKS / "conda.txt" if upgrade else lock)
    )
    pins = sorted("{name}={version}={build}\n".format_map(package) for package in plan["actions"]["LINK"])
    lock.write_text(HEADER + "".join(pins))


def lock_python(options: list[str]) -> None:
    """Pin the Python packages. Those that only torch needs go into a file of their own."""
    project = [*COMPILE, str(ROOT / "pyproject.toml"), "--all-extras"]
    common, training = LOCKS / "python.txt", LOCKS / "torch.txt"
    _output(*project, "--excludes", "-", "-o", common, *options, stdin="torch")
    known = [f"--no-emit-package={name}" for name in re.findall(r"(?m)^([\w.-]+)==", common.read_text())]
    _output(*project, "--constraints", common, *known, "-o", training, *options)
    pyserini = _output(*COMPILE, "--no-deps", "-", stdin=PYSERINI.requirement)
    common.write_text(HEADER + common.read_text() + pyserini)
    training.write_text(HEADER + training.read_text().partition("\n# The following")[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--upgrade", action="store_true", help="take the newest versions, and read conda.txt")
    upgrade = parser.parse_args().upgrade
    lock_conda(upgrade)
    lock_python(["--upgrade"] if upgrade else [])

"""Run every command and snippet in the README and the docs.

A page's `sh` and `python` blocks run in order in one empty folder. A block under `<!-- output -->` must match
what the block before it printed, where decimals may differ and `...` matches anything. A block under
`<!-- not run: REASON -->` is only checked for its syntax, its options and the scripts that it names.
"""

import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from resolver.cli.main import build_parser, main
from resolver.home import own_index
from tests.conftest import ROOT

PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^(?:<!-- (output|not run: .+?) -->\n+)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)
COMMAND = re.compile(r"^\s*(?:\w+=\S+ )*(?:scripts/)?precedent (.*)", re.MULTILINE)


class Block(NamedTuple):
    note: str
    language: str
    code: str


def words_of(line):
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    return list(lexer)


def is_operator(word):
    return bool(word) and set(word) <= set("|&;<>()")


def check_syntax(block):
    if block.language == "python":
        compile(block.code, "snippet", "exec")
        return
    subprocess.run(["bash", "-n"], input=block.code, text=True, check=True)
    for line in COMMAND.findall(block.code.replace("\\\n", " ")):
        words = words_of(line)
        words = words[: next((n for n, word in enumerate(words) if is_operator(word)), None)]
        if not {"--help", "--version"} & set(words):
            build_parser().parse_args(words)
    for module in re.findall(r"-m (scripts[\w.]+)", block.code):
        assert importlib.util.find_spec(module), f"there is no {module}"
    for script in re.findall(r"(?<![\w/])(?:scripts|\.ci)/[\w./-]+", block.code):
        assert (ROOT / script).exists(), f"there is no {script}"


def run_shell(code):
    """A block of plain `precedent` commands runs in this process, which has the models loaded."""
    lines = [line for line in code.replace("\\\n", " ").splitlines() if line.strip() and line[0] != "#"]
    unquoted = re.sub(r"'[^']*'|\"[^\"$]*\"|#.*", "", "\n".join(lines))
    if all(re.match("(scripts/)?precedent ", line) for line in lines) and not set(unquoted) & set(
        "|&;<>$*~`"
    ):
        for line in lines:
            assert main(words_of(line)[1:]) == 0, line
    else:
        subprocess.run(["bash", "-euo", "pipefail", "-c", code], stdin=subprocess.DEVNULL, check=True)


def as_pattern(shown):
    parts = [re.escape(" ".join(part.split())) for part in shown.split("...")]
    return re.sub(r"(\\-)?\d+\\\.\d+", lambda _: r"-?[\d.e-]+", ".*".join(parts))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty folder that stands for the checkout, with `precedent` and `python` on the PATH."""
    scripts = tmp_path / "checkout" / "scripts"
    scripts.mkdir(parents=True)
    (scripts / "precedent").write_text(f'#!/bin/sh\nexec "{sys.executable}" -P -m resolver "$@"\n')
    (scripts / "precedent").chmod(0o755)
    (tmp_path / "shared").symlink_to(ROOT.parent / "shared")
    monkeypatch.setenv("PATH", os.pathsep.join([str(scripts), str(Path(sys.executable).parent)]), os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.chdir(scripts.parent)
    yield tmp_path
    shutil.rmtree(own_index(), ignore_errors=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_snippets_work(page, folder, capfd):
    namespace, printed = {"__name__": "snippet"}, None
    for block in (Block(*found) for found in FENCE.findall(page.read_text())):
        assert block.language not in ("bash", "shell", "console", "py"), "use `sh` or `python`"
        if block.note == "output" and printed is not None:
            assert re.fullmatch(as_pattern(block.code), " ".join(printed.split())), printed
        if block.language not in ("sh", "python"):
            continue
        printed = None
        if block.note or ("../shared" in block.code and not (folder / "shared").exists()):
            check_syntax(block)
            continue
        capfd.readouterr()
        if block.language == "sh":
            run_shell(block.code)
        else:
            exec(block.code, namespace)
        printed = capfd.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", FENCE.sub("", page.read_text()))
    targets = [link for link in re.findall(r"\]\(([^)#\s]+)", prose) if "://" not in link]
    assert [link for link in targets if not (page.parent / link).exists()] == []

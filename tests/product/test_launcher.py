"""The logic of the launcher, with a stand-in for conda that records its calls. CI uses the real one."""

import os
import re
import shutil
import signal
import subprocess
import time
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.conftest import ROOT

CONDA = """#!/bin/sh
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/bin" "$2/lib/python3.14/site-packages"
if [ "$3" = --no-deps ]; then exec mkdir "$2/lib/python3.14/site-packages/en_core_web_sm"; fi
echo "create" >>"$LOG"
cat >/dev/null
echo "conda's chatter"
sleep "${SLOW:-0}"
[ -z "${BROKEN:-}" ] || exit 1
mkdir "$2/conda-meta"
cat >"$2/bin/python" <<'PYTHON'
#!/bin/sh
case "$*" in
    *--editable*) echo project >>"$LOG" ;;
    *torch.txt) echo torch >>"$LOG" ;;
    *"pip install"*) echo packages >>"$LOG" ;;
    *) shift 3; printf '[%s]' "$PWD" "$@" "$(cat)" ;;
esac
PYTHON
chmod +x "$2/bin/python"
"""
TOOLS = "cat chmod cksum dirname flock mkdir mv perl readlink rm sleep uname"
FIRST_USE = ["create", "packages", "project"]


class Checkout:
    def __init__(self, folder):
        self.folder, self.root, self.bin = folder.resolve(), folder / "my clone", folder / "bin"
        shutil.copytree(ROOT / "locks", self.root / "locks")
        for name in ("scripts/precedent", "scripts/environment.sh", "pyproject.toml"):
            (self.root / name).parent.mkdir(exist_ok=True)
            shutil.copy(ROOT / name, self.root / name)
        self.bin.mkdir()
        for tool in filter(shutil.which, TOOLS.split()):
            (self.bin / tool).symlink_to(shutil.which(tool))
        (self.bin / "micromamba").write_text(CONDA)
        (self.bin / "micromamba").chmod(0o755)
        self.log = folder / "log"
        self.log.touch()

    def start(self, *arguments, command=None, **env):
        return subprocess.Popen(
            [command or self.root / "scripts/precedent", *arguments],
            cwd=self.folder,
            env={"PATH": str(self.bin), "LOG": str(self.log), **env},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, **options):
        """The status, the output, the errors, and what was installed."""
        self.log.write_text("")
        process = self.start(*arguments, **options)
        out, err = process.communicate("piped")
        return process.returncode, out, err, self.log.read_text().split()


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


@pytest.mark.parametrize("tool", ["micromamba", "mamba", "conda"])
def test_first_use_installs_and_leaves_arguments_input_and_output_to_the_command(checkout, tool):
    (checkout.bin / "micromamba").rename(checkout.bin / tool)
    expected = f"[{checkout.folder}][resolve][a  b *][piped]"
    status, out, _, installed = checkout.run("resolve", "a  b *")
    assert (status, out, installed) == (0, expected, FIRST_USE)
    (checkout.bin / tool).unlink()
    assert checkout.run("resolve", "a  b *") == (0, expected, "", [])


def test_torch_is_installed_only_for_training_and_once(checkout):
    assert [checkout.run(command)[3] for command in ("resolve", "train", "train")] == [
        FIRST_USE,
        ["torch"],
        [],
    ]


def test_a_link_to_the_launcher_works(checkout):
    (checkout.bin / "precedent").symlink_to(checkout.root / "scripts/precedent")
    assert checkout.run(command=checkout.bin / "precedent")[3] == FIRST_USE


@pytest.mark.parametrize(
    ("name", "redone"), [("locks/python.txt", FIRST_USE), ("pyproject.toml", ["project"])]
)
def test_a_change_is_noticed(checkout, name, redone):
    checkout.run()
    with (checkout.root / name).open("a") as file:
        file.write("# changed\n")
    assert checkout.run()[3] == redone


def test_a_moved_checkout_gets_a_new_environment(checkout):
    checkout.run()
    checkout.root = checkout.root.rename(checkout.folder / "moved")
    assert checkout.run()[3] == FIRST_USE


def test_without_conda_one_line_says_what_to_install(checkout):
    (checkout.bin / "micromamba").unlink()
    status, out, err, _ = checkout.run()
    assert (status, out, len(err.splitlines())) == (1, "", 1)
    assert "install micromamba, mamba or conda" in err


def test_a_failed_or_killed_set_up_recovers(checkout):
    assert checkout.run(BROKEN="1")[0] == 1
    checkout.log.write_text("")
    process = checkout.start(SLOW="60")
    while not checkout.log.read_text() and process.poll() is None:
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    status, _, _, installed = checkout.run()
    assert (status, installed) == (0, FIRST_USE)


@pytest.mark.parametrize("missing", ["flock", "perl"])
def test_two_first_uses_at_once_install_once(checkout, missing):
    (checkout.bin / missing).unlink(missing_ok=True)
    if not any((checkout.bin / tool).exists() for tool in ("flock", "perl")):
        pytest.skip("this system has only one way to lock")
    processes = [checkout.start(SLOW="0.3") for _ in range(2)]
    assert all("[piped]" in process.communicate("piped")[0] for process in processes)
    assert checkout.log.read_text().split() == FIRST_USE


def test_a_users_own_env_file_is_not_deleted(checkout):
    (checkout.root / ".env").write_text("KEY=value\n")
    status, _, err, _ = checkout.run()
    assert status == 1 and "in the way" in err
    assert (checkout.root / ".env").read_text() == "KEY=value\n"


def test_the_locks_satisfy_the_project_and_name_no_host():
    text = "".join(path.read_text() for path in sorted((ROOT / "locks").iterdir()))
    assert "://" not in text
    pins = dict(re.findall(r"^([\w.-]+)==([\w.]+)", text, re.MULTILINE))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for group in [project["dependencies"], *project["optional-dependencies"].values()]:
        for requirement in map(Requirement, group):
            assert pins[canonicalize_name(requirement.name)] in requirement.specifier, "run scripts/lock.py"

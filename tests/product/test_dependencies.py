"""pyproject.toml against what the code imports, and against the files that the package needs."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.conftest import ROOT

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())
PACKAGES = ("resolver", "indexing", "corpora")
# `compression` is in the standard library from Python 3.14.
NOT_DEPENDENCIES = {*PACKAGES, "scripts", "tests", "compression", *sys.stdlib_module_names}


def declared(*extras):
    project = SETTINGS["project"]
    groups = [project["dependencies"], *(project["optional-dependencies"][extra] for extra in extras)]
    return [Requirement(line) for group in groups for line in group]


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = (
                [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
            )
            yield from {name.partition(".")[0] for name in names} - NOT_DEPENDENCIES


def test_every_import_is_declared_where_it_is_needed():
    def extras_for(name):
        if name.startswith(("scripts/", "tests/")):
            return SETTINGS["project"]["optional-dependencies"]
        optional = {
            "c4": r"indexing/streams",
            "cluster": r"indexing/executor",
            "train": r"resolver/training/",
        }
        return [extra for extra, start in optional.items() if re.match(start, name)]

    providers, undeclared = packages_distributions(), []
    for path in (path for top in (*PACKAGES, "scripts", "tests") for path in (ROOT / top).rglob("*.py")):
        name = path.relative_to(ROOT).as_posix()
        allowed = {canonicalize_name(requirement.name) for requirement in declared(*extras_for(name))}
        for module in imported(path):
            if not allowed & set(map(canonicalize_name, providers.get(module, [module]))):
                undeclared.append(f"{name}: {module}")
    assert sorted(set(undeclared)) == []


def test_every_dependency_has_a_lower_bound():
    for requirement in declared(*SETTINGS["project"]["optional-dependencies"]):
        assert ">=" in str(requirement.specifier), requirement


@pytest.mark.parametrize("package", PACKAGES)
def test_every_file_of_a_package_is_shipped(package):
    patterns = SETTINGS["tool"]["setuptools"]["package-data"]["*"]
    files = {path for path in (ROOT / package).rglob("[!.]*") if path.is_file()}
    shipped = {path for pattern in ["*.py", "*.pyc", *patterns] for path in (ROOT / package).rglob(pattern)}
    assert [path for path in files - shipped if not any(folder in shipped for folder in path.parents)] == []

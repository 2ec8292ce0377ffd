"""Find pyserini, whose jar holds Lucene, and start Java with it. Only `lucene.py` calls into Java."""

import importlib
import importlib.util
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from indexing.errors import PrecedentError
from indexing.home import home, require_intact
from indexing.sealed import Facts, finished

# pyserini 2.6.0's jar. Its Lucene 10 also reads the postings that release 0.1 wrote with Lucene 9.9.
JAR = "resources/jars/anserini-2.4.0-fatjar.jar"

_PRIVATE_NAME = "_precedent_pyserini"
_OPTIONS = (
    "-Xrs",  # Leave Ctrl-C to Python.
    # Java would fence off most of the main thread's stack, and deep recursion in Python would then crash.
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:+DisablePrimordialThreadGuardPages",
    "-Xms48m",
    "-Xmn16m",
    "-Xmx512m",
    "-XX:CompressedClassSpaceSize=64m",
    "-Xshare:auto",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-XX:+ErrorFileToStderr",  # A crash leaves no file in the user's folder.
    "--enable-native-access=ALL-UNNAMED",  # Lucene maps files with it, and Java would warn.
    f"-Djava.util.logging.config.file={os.devnull}",
)


def pyserini_in_home() -> Path:
    """Where `setup` unpacks pyserini."""
    return home() / "pyserini"


def pyserini_in_environment() -> Path | None:
    """The folder of the installed package, if it is the right version."""
    package = importlib.util.find_spec("pyserini")
    folder = Path(package.origin).parent if package and package.origin else None
    return folder if folder and (folder / JAR).is_file() else None


def pyserini_folder(*, quick: bool = True) -> Path:
    """The environment's pyserini, or else the home's, or an error that says to run `setup`."""
    if found := pyserini_in_environment():
        return found
    if not (require_intact(pyserini_in_home(), quick=quick) / JAR).is_file():
        raise PrecedentError(f"{pyserini_in_home()} is out of date: run `precedent setup`")
    return pyserini_in_home()


def class_archive() -> Path:
    """Where `setup` has Java keep the classes of a search ready parsed, which nearly halves its start."""
    return home() / "java-classes" / "search.jsa"


def archive_facts() -> Facts:
    """What an archive depends on. Java checks more, and does without an archive that does not fit."""
    jar = pyserini_folder() / JAR
    return {"jar": str(jar.resolve()), "modified": jar.stat().st_mtime_ns}


def archive_ready() -> bool:
    """Whether the archive is whole and of this jar. Java can crash on a damaged one."""
    return finished(class_archive().parent) == archive_facts()


def add_option(option: str) -> None:
    """Give Java one more option. Only for a process of our own, before Java starts."""
    import jnius_config

    jnius_config.add_options(option)


def start_java() -> Any:
    """Start the JVM in this process, and return pyserini's bridge to it."""
    pyserini = pyserini_folder()
    import jnius_config

    # Starting the JVM before pyserini does keeps out its vector module, which prints a warning.
    if not jnius_config.vm_running:
        jnius_config.add_options(*_OPTIONS)
        jnius_config.add_classpath(str((pyserini / JAR).resolve()))
    try:
        with _java_home():
            import jnius
        bridge = _import_bridge(pyserini)
    except Exception as error:  # pyjnius raises plain exceptions of many kinds.
        cause = str(error).strip().partition("\n")[0][:120]
        raise PrecedentError(
            f"cannot start Java ({cause}); install Java 21 or later, or point JAVA_HOME at it, "
            "and run `precedent setup`"
        ) from None
    try:
        jnius.find_javaclass("org.apache.lucene.codecs.lucene104.Lucene104Codec")
    except jnius.JavaException:
        raise PrecedentError(
            f"cannot load Lucene 10 from {pyserini / JAR}: it needs Java 21 or later, in a process that "
            "has started no other Java; `precedent doctor` checks the file"
        ) from None
    return bridge


@contextmanager
def _java_home() -> Iterator[None]:
    """Point pyjnius at a conda environment's own Java, unless the user has chosen one."""
    bundled = Path(sys.prefix, "lib", "jvm")
    if "JAVA_HOME" in os.environ or not bundled.is_dir():
        yield
        return
    os.environ["JAVA_HOME"] = str(bundled)
    try:
        yield
    finally:
        del os.environ["JAVA_HOME"]


def _import_bridge(pyserini: Path) -> Any:
    """`pyserini.pyclass`, under another name so that it never stands in for a user's own pyserini."""
    spec = importlib.util.spec_from_file_location(_PRIVATE_NAME, pyserini / "__init__.py")
    assert spec is not None
    sys.modules[_PRIVATE_NAME] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"{_PRIVATE_NAME}.pyclass")

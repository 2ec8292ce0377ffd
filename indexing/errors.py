"""The errors whose message is written for the user, with the exit status of each."""

from collections.abc import Iterator
from contextlib import contextmanager


class PrecedentError(Exception):
    """Something went wrong that one line explains, such as missing Java or a full disk."""

    exit_status = 1


class InputError(PrecedentError, ValueError):
    """The user's input or usage is at fault."""

    exit_status = 2


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Put this round the import of an optional package, so that its absence says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise PrecedentError(
            f"{feature} needs {error.name}, which comes with the `{extra}` extra: "
            f"run `pip install '.[{extra}]'` in Precedent's source folder"
        ) from None

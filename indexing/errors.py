"""The errors whose message is written for the user, with the exit status of each."""


class PrecedentError(Exception):
    """Something went wrong that one line explains, such as missing Java or a full disk."""

    exit_status = 1


class InputError(PrecedentError, ValueError):
    """The user's input or usage is at fault."""

    exit_status = 2

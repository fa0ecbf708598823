"""Failures that are the user's to read, as one line and without a traceback."""


class DevmemError(Exception):
    """Says what happened, to which file or commit, and what to run next."""

    exit_status = 1


class UsageError(DevmemError):
    exit_status = 2


def describe(error: BaseException) -> str:
    """One line for any failure, expected or not."""
    if isinstance(error, DevmemError):
        text = str(error)
    elif isinstance(error, OSError) and error.strerror:
        text = f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    else:
        text = f"{type(error).__name__}: {error}"
    return " ".join(text.split())

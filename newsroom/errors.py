"""The one family of errors. Each says what went wrong and, where it can, what to do next."""

from typing import Literal, TypeAlias

ErrorKind: TypeAlias = Literal[
    "usage", "source", "search", "model", "output", "archive", "no_news", "limit", "stopped", "failed"
]


class NewsroomError(Exception):
    kind: ErrorKind = "failed"
    exit_code = 1

    def __init__(self, message: str, *, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()


class UsageError(NewsroomError):
    """An option, setting or config file is wrong."""

    kind = "usage"
    exit_code = 2


class SourceError(NewsroomError):
    """Pages, feeds or files that the run depends on could not be read."""

    kind = "source"


class SearchError(NewsroomError):
    """Search failed or was blocked, which is not the same as finding nothing."""

    kind = "search"


class ModelError(NewsroomError):
    """A configured model cannot be used."""

    kind = "model"


class CallError(ModelError):
    """One call failed for good, though the model still works: a content filter stopped it, say.

    `reason` is a clause that can follow "because". It holds no address, and none of the server's own words.
    """

    def __init__(self, message: str, *, reason: str = "", hint: str = "") -> None:
        super().__init__(message, hint=hint)
        self.reason = reason


class OutputError(NewsroomError):
    """A result could not be written or delivered."""

    kind = "output"


class ArchiveError(NewsroomError):
    """The archive could not be opened, read or written."""

    kind = "archive"


class NoNewsError(NewsroomError):
    """The search worked and there is nothing to report."""

    kind = "no_news"
    exit_code = 3


class LimitError(NewsroomError):
    """The run reached its deadline, token budget or recursion limit with nothing ready."""

    kind = "limit"


class StoppedError(NewsroomError):
    """The user stopped the run."""

    kind = "stopped"
    exit_code = 130


def unexpected(fault: Exception) -> NewsroomError:
    """For a bug. Its own text might hold a secret, and is left to the traceback."""
    return NewsroomError(
        f"An unexpected {type(fault).__name__} ended the work.",
        hint="This is a bug in newsroom. Its traceback is on stderr.",
    )

"""The one family of errors. Each says what went wrong and, where it can, what to do next."""


class NewsroomError(Exception):
    exit_code = 1

    def __init__(self, message: str, *, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()


class UsageError(NewsroomError):
    """An option, setting or config file is wrong."""

    exit_code = 2


class SourceError(NewsroomError):
    """Pages, feeds or files that the run depends on could not be read."""


class SearchError(NewsroomError):
    """Search failed or was blocked, which is not the same as finding nothing."""


class ModelError(NewsroomError):
    """A configured model cannot be used."""


class OutputError(NewsroomError):
    """A result could not be written or delivered."""


class ArchiveError(NewsroomError):
    """The archive could not be opened, read or written."""


class NoNewsError(NewsroomError):
    """The search worked and there is nothing to report."""

    exit_code = 3


class LimitError(NewsroomError):
    """The run reached its deadline, token budget or recursion limit with nothing ready."""


class StoppedError(NewsroomError):
    """The user stopped the run."""

    exit_code = 130

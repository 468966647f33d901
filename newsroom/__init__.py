"""A news agency in one call: every sentence cites a passage, and is checked against it.

import newsroom
print(newsroom.write("SpaceX").markdown())
"""

from importlib import import_module
from typing import TYPE_CHECKING

from newsroom.errors import (
    ArchiveError,
    LimitError,
    ModelError,
    NewsroomError,
    NoNewsError,
    OutputError,
    SearchError,
    SourceError,
    StoppedError,
    UsageError,
)

if TYPE_CHECKING:
    from newsroom.api.calls import ask, check, feature, wire, write
    from newsroom.api.results import Edition
    from newsroom.briefings.calls import brief
    from newsroom.events import Event
    from newsroom.records import Checked, Lead, Published, Query

__all__ = [
    "ArchiveError",
    "Checked",
    "Edition",
    "Event",
    "Lead",
    "LimitError",
    "ModelError",
    "NewsroomError",
    "NoNewsError",
    "OutputError",
    "Published",
    "Query",
    "SearchError",
    "SourceError",
    "StoppedError",
    "UsageError",
    "ask",
    "brief",
    "check",
    "feature",
    "wire",
    "write",
]

# Loaded on first use, so that importing the package costs next to nothing.
_HOMES = {
    "api.calls": ("ask", "check", "feature", "wire", "write"),
    "api.results": ("Edition",),
    "briefings.calls": ("brief",),
    "events": ("Event",),
    "records": ("Checked", "Lead", "Published", "Query"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"newsroom.{module}"), name)
        raise AttributeError(f"module 'newsroom' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

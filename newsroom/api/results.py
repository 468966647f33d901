"""What Python callers get back: the records, able to show themselves."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from newsroom import records
from newsroom.api.arguments import Place, argument
from newsroom.publish.files import format_of, save, write_atomically
from newsroom.publish.formats import html_fragment, render, render_check
from newsroom.text import counted


class _Result(ABC):
    @classmethod
    def of(cls, record: Any) -> Self:
        return cls(**{field.name: getattr(record, field.name) for field in fields(record)})

    @abstractmethod
    def _render(self, format: str) -> str: ...

    def markdown(self) -> str:
        return self._render("md")

    def html(self) -> str:
        """A whole page, with nothing to fetch."""
        return self._render("html")

    def json(self) -> str:
        return self._render("json")

    def text(self) -> str:
        return self._render("text")

    def __str__(self) -> str:
        return self.markdown()

    def _repr_markdown_(self) -> str:
        return self.markdown()


def _in_a_notebook(result: records.Edition | records.CheckedDraft) -> str:
    # Without these classes, MathJax sets all that lies between two prices as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{html_fragment(result)}</div>'


@dataclass(frozen=True, repr=False)
class Edition(records.Edition, _Result):
    """An edition, answer, feature or briefing: its stories, their sentences, and each one's citations."""

    def save(self, path: Place) -> None:
        """Write it atomically, in the format that the file's suffix names, or else as Markdown."""
        save(self, Path(argument("path", path)))

    def _render(self, format: str) -> str:
        return render(self, format)

    def __repr__(self) -> str:
        stories = counted(len(self.stories), "story", "stories")
        return f"<Edition {self.id}: {self.headline!r}, {stories}, {self.status}>"

    def _repr_html_(self) -> str:
        return _in_a_notebook(self)


@dataclass(frozen=True, repr=False)
class Checked(records.CheckedDraft, _Result):
    """A draft's sentences, each with its verdict, reason and evidence."""

    @property
    def unsupported(self) -> tuple[records.DraftSentence, ...]:
        return tuple(sentence for sentence in self.sentences if sentence.verdict == "unsupported")

    def markdown(self, *, all: bool = False) -> str:
        """What needs its writer or, with `all`, every sentence."""
        return render_check(self, "md", everything=all)

    def text(self, *, all: bool = False) -> str:
        """The same as `name:line:` lines."""
        return render_check(self, "text", everything=all)

    def save(self, path: Place) -> None:
        """Write it atomically, in the format that the file's suffix names, or else as Markdown."""
        file = Path(argument("path", path))
        write_atomically(file, self._render(format_of(file) or "md"))

    def _render(self, format: str) -> str:
        return render_check(self, format)

    def __repr__(self) -> str:
        return f"<Checked: {counted(len(self.sentences), 'sentence')}, {len(self.unsupported):,} unsupported>"

    def _repr_html_(self) -> str:
        return _in_a_notebook(self)

"""What Python callers get back: the records, able to show themselves."""

from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path

from newsroom import records
from newsroom.publish.files import save
from newsroom.publish.formats import render


@dataclass(frozen=True, repr=False)
class Edition(records.Edition):
    @classmethod
    def of(cls, edition: records.Edition) -> "Edition":
        return cls(**{field.name: getattr(edition, field.name) for field in fields(edition)})

    def markdown(self) -> str:
        return render(self, "md")

    def html(self) -> str:
        return render(self, "html")

    def json(self) -> str:
        return render(self, "json")

    def text(self) -> str:
        return render(self, "text")

    def save(self, path: str | PathLike[str]) -> None:
        """Write it atomically, in the format that the file's suffix names."""
        save(self, Path(path))

    def __str__(self) -> str:
        return self.markdown()

    def __repr__(self) -> str:
        return f"<Edition {self.id}: {self.headline!r}, {len(self.stories)} stories, {self.status}>"

    def _repr_markdown_(self) -> str:
        return self.markdown()

"""Prompts are files with `$name` placeholders. A user's folder may override any of them."""

from pathlib import Path
from string import Template

from newsroom.errors import UsageError
from newsroom.settings import likely

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the folder inside the package; a checkout keeps it beside.
SHIPPED = _PACKAGE / "prompts" if (_PACKAGE / "prompts").is_dir() else _PACKAGE.parent / "prompts"


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig").strip()
    except (OSError, UnicodeError) as error:
        raise UsageError(f"Cannot read {path}: {error}.", hint="It should be a UTF-8 text file.") from error


class Prompts:
    def __init__(self, folder: Path) -> None:
        """Overrides are tested here, so that a mistake in one costs no model call."""
        self._templates = {path.stem: Template(read_text(path)) for path in SHIPPED.glob("*.md")}
        self.overrides = sorted(path for path in folder.glob("*") if path.suffix.lower() in (".md", ".txt"))
        for path in self.overrides:
            name, own = path.stem.lower(), Template(read_text(path))
            if name not in self._templates:
                raise UsageError(f"{path} overrides no prompt.", hint=likely(name, tuple(self._templates)))
            offered = self._templates[name].get_identifiers()
            if unknown := [field for field in own.get_identifiers() if field not in offered]:
                raise UsageError(
                    f"{path} uses ${unknown[0]}, which that prompt does not have.",
                    hint=f"It has: {', '.join(offered) or 'no placeholders'}. Write $$ for a dollar sign.",
                )
            if not own.template:
                raise UsageError(f"{path} is empty.", hint="Delete it to use the built-in prompt.")
            self._templates[name] = own

    def render(self, name: str, /, **fields: object) -> str:
        template = self._templates[name]
        if missing := set(template.get_identifiers()) - fields.keys():
            raise KeyError(f"The prompt {name} needs {sorted(missing)}.")
        # Not `substitute`, which rejects a plain "$5" in a user's prompt.
        return template.safe_substitute(fields)

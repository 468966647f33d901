"""Puts a result on stdout or in a file."""

import sys
from datetime import datetime
from pathlib import Path

from newsroom.cli.options import format_named
from newsroom.cli.terminal import console, is_terminal, tell
from newsroom.errors import OutputError
from newsroom.records import Edition, Format

SHORTFALL = 4
READING_WIDTH = 100


class Printer:
    """Made before the work starts, so that a file that cannot be written costs nothing."""

    def __init__(
        self,
        format: str | None = None,
        output: str | None = None,
        *,
        quiet: bool = False,
        no_color: bool = False,
    ) -> None:
        self._quiet, self._no_color = quiet, no_color
        self.path: Path | None = None
        chosen = format_named(format)
        if output not in (None, "-"):
            from newsroom.publish.files import ensure_writable, format_of, output_path

            self.path = output_path(str(output), when=datetime.now().astimezone())
            ensure_writable(self.path)
            chosen = chosen or format_of(self.path)
        self.format: Format = chosen or "md"

    def edition(self, edition: Edition) -> int:
        """Print it, and give the exit code that it calls for."""
        from newsroom.publish.files import save
        from newsroom.publish.formats import process_notes, render

        if self.path is None:
            self.text(render(edition, self.format))
        else:
            try:
                save(edition, self.path, self.format)
            except OutputError as error:
                self._to_stdout(render(edition, self.format))
                raise OutputError(error.message, hint="The edition went to stdout instead.") from error
            self._say(f"Saved {self.path}")
        if edition.style == "newsletter" and self.format != "json":
            self._say("\n".join(process_notes(edition)))
        return SHORTFALL if edition.status == "partial" else 0

    def text(self, text: str) -> None:
        if self.path is None:
            self._to_stdout(text)
        else:
            from newsroom.publish.files import write_atomically

            write_atomically(self.path, text)

    def _say(self, text: str) -> None:
        if not self._quiet:
            tell(text)

    def _to_stdout(self, text: str) -> None:
        try:
            if self.format == "md" and is_terminal(sys.stdout):
                show_markdown(text, no_color=self._no_color)
            else:
                print(text.rstrip("\n"), flush=True)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise OutputError(f"Cannot write to stdout: {error.strerror}.") from error


def show_markdown(text: str, *, no_color: bool = False, stderr: bool = False) -> None:
    from rich.markdown import Markdown

    screen = console(sys.stderr if stderr else sys.stdout, no_color=no_color)
    screen.print(Markdown(text, hyperlinks=False), width=min(screen.width, READING_WIDTH))

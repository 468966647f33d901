"""Draws a run's events on stderr: live on a terminal, as plain lines elsewhere."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from newsroom.cli.terminal import console, is_terminal, tell
from newsroom.events import Emit, Event, ignore

AGENT_WIDTH = 13
VERBS = {
    "search": "search: ",
    "page": "read: ",
    "skip": "skipped: ",
    "tool": "calls ",
    "warning": "warning: ",
}
AGENT_COLOURS = {
    "supervisor": "magenta",
    "correspondent": "cyan",
    "editor": "green",
    "ads writer": "yellow",
    "fact check": "blue",
}
STYLES = {"page": "dim", "skip": "dim", "decision": "bold", "finished": "bold", "warning": "yellow"}


def _plain(event: Event) -> None:
    if event.kind != "download" or event.progress in (0, 1):
        # Losing the log is no reason to lose the edition.
        with suppress(OSError):
            tell(
                f"{event.seconds:5.1f}s {event.agent:<{AGENT_WIDTH}} {VERBS.get(event.kind, '')}{event.text}"
            )


def _warnings(event: Event) -> None:
    if event.kind == "warning":
        tell(f"warning: {event.text}")


@contextmanager
def progress(*, quiet: bool = False, no_color: bool = False, warnings_only: bool = False) -> Iterator[Emit]:
    if quiet or warnings_only:
        yield ignore if quiet else _warnings
    elif is_terminal(sys.stderr):
        with _live(no_color) as draw:
            yield draw
    else:
        yield _plain


@contextmanager
def _live(no_color: bool) -> Iterator[Emit]:
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
    from rich.table import Column, Table
    from rich.text import Text

    screen = console(sys.stderr, no_color=no_color)
    doing = TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, ratio=1))
    columns = (SpinnerColumn(), TimeElapsedColumn(), doing, BarColumn(bar_width=16))
    status = Progress(*columns, console=screen, transient=True, expand=True, redirect_stdout=False)
    task = status.add_task("Starting", total=None)
    tokens = 0
    working = ""

    def draw(event: Event) -> None:
        nonlocal tokens, working
        tokens += event.tokens
        if event.kind in ("work", "decision", "download"):
            working = f"{event.agent}: {event.text}"
        status.update(task, description=f"{tokens:,} tokens · {working}" if tokens else working)
        if event.kind == "download":
            status.tasks[0].total = 1 if event.progress < 1 else None
            status.update(task, completed=event.progress % 1)
        elif event.kind != "model":
            row = Table.grid(padding=(0, 1))
            row.add_column(width=6, justify="right")
            row.add_column(width=AGENT_WIDTH, no_wrap=True)
            row.add_column(
                max_width=max(20, screen.width - AGENT_WIDTH - 8),
                no_wrap=event.kind == "page",
                overflow="ellipsis" if event.kind == "page" else "fold",
            )
            row.add_row(
                Text(f"{event.seconds:.1f}s", "dim"),
                Text(event.agent, AGENT_COLOURS.get(event.agent, "")),
                Text(VERBS.get(event.kind, "") + event.text, STYLES.get(event.kind, "")),
            )
            screen.print(row)

    with status:
        yield draw
    screen.print()

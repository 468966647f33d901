"""Names output files, and writes them whole or not at all."""

import errno
import os
import re
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from newsroom.errors import OutputError, UsageError
from newsroom.publish.charts import draw
from newsroom.publish.document import Figure, Group
from newsroom.publish.formats import render
from newsroom.publish.layout import lay_out
from newsroom.records import Edition, Format
from newsroom.settings import likely
from newsroom.text import one_line

MAX_NAME_BYTES = 120
SUFFIXES: dict[str, Format] = {
    ".md": "md",
    ".markdown": "md",
    ".json": "json",
    ".html": "html",
    ".htm": "html",
    ".txt": "text",
    ".text": "text",
}
_TIME_PLACEHOLDERS = {"date": "%Y-%m-%d", "time": "%H%M%S", "year": "%Y", "month": "%m", "day": "%d"}
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")
_UNSAFE_IN_A_NAME = re.compile(r"[\s/\\:*?\"<>|$`'&;(){}\[\]~#%!]+")
_DESCRIPTOR_FOLDERS = {Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd")}
_HINTS = {
    errno.ENOSPC: "Free some space, or write to another disk.",
    errno.EISDIR: "Give a file name inside it.",
}


def format_of(path: Path) -> Format | None:
    return SUFFIXES.get(path.suffix.lower())


def _file_name(name: str) -> str:
    """One part of a path, which cannot climb out of its folder, hide, or pass for an option."""
    safe = _UNSAFE_IN_A_NAME.sub("-", one_line(name))
    return safe.encode()[:MAX_NAME_BYTES].decode(errors="ignore").strip(".-") or "edition"


def output_path(pattern: str, *, when: datetime, name: str = "") -> Path:
    values = {key: when.strftime(form) for key, form in _TIME_PLACEHOLDERS.items()}
    values["name"] = _file_name(name)

    def fill(match: re.Match[str]) -> str:
        if match[0] in ("{{", "}}"):
            return match[0][0]
        if match[1] is None:
            raise UsageError(f"The path {pattern!r} has a stray {match[0]}.", hint="Double it to keep it.")
        if (key := match[1].strip().lower()) not in values:
            raise UsageError(
                f"The path {pattern!r} has an unknown placeholder, {one_line(match[0])}.",
                hint=likely(f"{{{key}}}", tuple(f"{{{known}}}" for known in values)),
            )
        return values[key]

    if not pattern.strip() or pattern.endswith(("/", os.sep)) or "\0" in pattern:
        raise UsageError(f"{pattern!r} is not a file name.", hint="Write it like news/{date}.md.")
    # Unlike Path.expanduser, this leaves a name such as "~draft.md" alone.
    return Path(os.path.expanduser(_PLACEHOLDER.sub(fill, pattern)))  # noqa: PTH111


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(
            f"Cannot write {one_line(str(path))}: {(error.strerror or str(error)).lower()}.",
            hint=_HINTS.get(error.errno or 0, "Choose another path."),
        ) from error


def _existing(path: Path) -> os.stat_result | None:
    """What is there now, if anything, provided that we may write over it."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    if stat.S_ISDIR(status.st_mode):
        raise OSError(errno.EISDIR, "It is a folder")
    if not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "It is read-only")
    return status


def _is_stream(path: Path) -> bool:
    """A pipe or device cannot be replaced, nor can /dev/stdout when the shell has sent it to a file."""
    return path.exists() and (not path.is_file() or path.absolute().parent in _DESCRIPTOR_FOLDERS)


def ensure_writable(path: Path) -> None:
    """Fail now if writing would fail later. Leaves nothing behind, and does not open a pipe."""
    with _explaining(path):
        _existing(path)
        if not _is_stream(path):
            folder = next(parent for parent in path.resolve().parents if parent.exists())
            with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
                probe.write(b"\n")


def _replace(target: Path, data: bytes, old: os.stat_result | None) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".newsroom-{os.urandom(6).hex()}.tmp")
    try:
        # A new file gets the umask's mode; a replacement stays private until it has the old one's.
        draft.touch(mode=0o600 if old else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if old:
            with suppress(OSError, AttributeError):
                os.chown(draft, old.st_uid, old.st_gid)
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    data = content.encode() if isinstance(content, str) else content
    with _explaining(path):
        old = _existing(path)
        if _is_stream(path):
            with path.open("ab") as stream:
                stream.write(data)
        else:
            _replace(path.resolve(), data, old)


def _save_charts(edition: Edition, beside: Path) -> dict[int, str]:
    groups = (block for block in lay_out(edition).blocks if isinstance(block, Group))
    figures = (block for group in groups for block in group.blocks if isinstance(block, Figure))
    names = {}
    for number, figure in enumerate(figures, 1):
        if picture := draw(figure):
            names[figure.story] = f"{beside.stem}-chart-{number}{picture.suffix}"
            write_atomically(beside.with_name(names[figure.story]), picture.data)
    return names


def save(edition: Edition, path: Path, format: Format | None = None) -> None:
    """In `format`, else the one that the suffix names, else Markdown, with its charts beside it."""
    format = format or format_of(path) or "md"
    ensure_writable(path)
    chart_files = _save_charts(edition, path) if format == "md" and not _is_stream(path) else {}
    write_atomically(path, render(edition, format, chart_files=chart_files))

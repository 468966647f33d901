"""Names output files, and writes them whole or not at all."""

import errno
import os
import re
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from newsroom.errors import OutputError, UsageError
from newsroom.language.wordlists import word_list
from newsroom.publish.charts import Picture, draw
from newsroom.publish.document import ChartBlock, Group
from newsroom.publish.formats import FORMATS, SUFFIXES, render
from newsroom.publish.layout import lay_out
from newsroom.records import Edition
from newsroom.text import likely, one_line

MAX_NAME_BYTES = 120
_TIME_PLACEHOLDERS = {"date": "%Y-%m-%d", "time": "%H%M%S", "year": "%Y", "month": "%m", "day": "%d"}
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")
_UNSAFE_IN_A_NAME = re.compile(r"[\s/\\:*?\"<>|$`'&;(){}\[\]~#%!]+")
_DESCRIPTOR_FOLDERS = {Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd")}
_OTHER_FORMATS = word_list("files_other_formats")
_HINTS = {
    errno.ENOSPC: "Free some space, or write to another disk.",
    errno.EISDIR: "Give a file name inside it.",
}


def format_of(path: Path) -> str | None:
    """Returns the format that the file's suffix names, if any. One that newsroom cannot write is refused."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise UsageError(
            f"Cannot write {one_line(path.name)}: newsroom has no {suffix} format.",
            hint=f"End the name in {', '.join(each.suffixes[0] for each in FORMATS.values())}.",
        )
    return SUFFIXES.get(suffix)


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


def is_stream(path: Path) -> bool:
    """A pipe or device cannot be replaced, nor can /dev/stdout when the shell has sent it to a file."""
    return path.exists() and (not path.is_file() or path.absolute().parent in _DESCRIPTOR_FOLDERS)


def ensure_writable(path: Path) -> None:
    """Fail now if writing would fail later. Leaves nothing behind, and does not open a pipe."""
    with _explaining(path):
        _existing(path)
        if not is_stream(path):
            folder = next(parent for parent in path.resolve().parents if parent.exists())
            with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
                probe.write(b"\n")


def refuse_to_replace(path: Path, inputs: Iterable[Path]) -> None:
    """Raises if the path is one of the files that a command reads, under any name."""
    for other in inputs if path.is_file() else ():
        if other.exists() and path.samefile(other):
            raise UsageError(
                f"Writing {one_line(str(path))} would replace a file that this run reads.",
                hint="Choose another path, outside any folder of sources.",
            )


def is_dated(pattern: str) -> bool:
    return any((key or "").strip().lower() in _TIME_PLACEHOLDERS for key in _PLACEHOLDER.findall(pattern))


def as_pattern(path: Path) -> str:
    return str(path).replace("{", "{{").replace("}", "}}")


@contextmanager
def _draft_of(target: Path, data: bytes, old: os.stat_result | None) -> Iterator[Path]:
    """A temporary file beside the target that holds the data."""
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
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    data = content.encode() if isinstance(content, str) else content
    with _explaining(path):
        old = _existing(path)
        if is_stream(path):
            with path.open("ab") as stream:
                stream.write(data)
        else:
            with _draft_of(path.resolve(), data, old) as draft:
                draft.replace(path.resolve())


def _write_if_free(path: Path, data: bytes) -> bool:
    """False if another file is there. The same data is no other file, so that a retry adds no copy."""
    with _explaining(path):
        if not os.path.lexists(path):
            with _draft_of(path, data, None) as draft:
                try:
                    # Unlike a rename, this fails if another run has taken the name meanwhile.
                    path.hardlink_to(draft)
                except OSError:
                    if not os.path.lexists(path):
                        draft.replace(path)
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _names_for(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem}-{copy}") for copy in count(2))


def save_text(path: Path, text: str, *, dated: bool) -> None:
    if dated and not is_stream(path):
        next(target for target in _names_for(path) if _write_if_free(target, text.encode()))
    else:
        write_atomically(path, text)


def _pictures(edition: Edition) -> dict[int, Picture]:
    groups = (block for block in lay_out(edition).blocks if isinstance(block, Group))
    figures = (block for group in groups for block in group.blocks if isinstance(block, ChartBlock))
    return {figure.story: picture for figure in figures if (picture := draw(figure))}


def save(edition: Edition, path: Path, format: str | None = None, *, dated: bool = False) -> Path:
    """In `format`, else the one that the suffix names, else Markdown, with its charts beside it.

    A `dated` path replaces nothing: if it is taken, the name gets -2, -3 and so on. Returns the path written.
    """
    format = format or format_of(path) or "md"
    ensure_writable(path)
    dated = dated and not is_stream(path)
    if not dated:
        local = (source.url for source in edition.sources if source.url.startswith("file:"))
        refuse_to_replace(path, (Path(url2pathname(urlsplit(url).path)) for url in local))
    pictures = _pictures(edition) if format == "md" and not is_stream(path) else {}
    for target in _names_for(path):
        names = {
            story: f"{target.stem}-chart-{number}{pictures[story].suffix}"
            for number, story in enumerate(pictures, 1)
        }
        content = render(edition, format, chart_files=names)
        if not dated or _write_if_free(target, content.encode()):
            break
    for story, picture in pictures.items():
        write_atomically(target.with_name(names[story]), picture.data)
    if not dated:
        write_atomically(target, content)
    return target

"""What the user typed as a source, and the local files that it stands for."""

import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from newsroom.errors import UsageError
from newsroom.gather.addresses import web_address
from newsroom.gather.documents import Unreadable
from newsroom.gather.folders import SUFFIXES, list_folder, passed_over
from newsroom.text import redact

_OTHER_SUFFIXES = {
    ".xlsx",
    ".pptx",
    ".csv",
    ".tsv",
    ".toml",
    ".yaml",
    ".yml",
    ".rst",
    ".log",
    ".png",
    ".jpg",
    ".gz",
    ".zip",
}
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+://", re.I)
_LOCAL_HOST = re.compile(r"(?:localhost|\d{1,3}(?:\.\d{1,3}){3})(?::\d+)?", re.I)
_DOMAIN = re.compile(r"(?:[\w-]+\.)+[^\W\d_]{2,}(?::\d+)?")


def locate(typed: str) -> str | list[Path] | Unreadable:
    """The web address that was meant, or the files."""
    text = _bare(typed)
    if _SCHEME.match(text):
        return web_address(re.sub("^feed:", "https:", text)) or Unreadable("not an http or https address")
    path = local_path(typed)
    if text and os.path.lexists(path):
        try:
            return list_folder(path) if path.is_dir() else [path]
        except OSError as error:
            return unopened(error)
    host = text.partition("/")[0]
    if _LOCAL_HOST.fullmatch(host):
        return web_address(f"http://{text}") or Unreadable("not a web address")
    like_a_file = "/" not in text and Path(host).suffix.lower() in SUFFIXES | _OTHER_SUFFIXES
    if _DOMAIN.fullmatch(host) and not like_a_file and not os.path.lexists(host):
        return web_address(f"https://{text}") or Unreadable("not a web address")
    return Unreadable("no such file or folder")


def require_source(typed: str) -> str | list[Path]:
    """The same for a server's own source, without which it should not start."""
    if isinstance(found := locate(typed), Unreadable):
        raise UsageError(f"Cannot use --source {redact(typed)}: {found.reason}.")
    return found


def local_path(typed: str) -> Path:
    return Path(os.path.expanduser(_bare(typed)))  # noqa: PTH111 (Path's own raises for an unknown user)


def _bare(typed: str) -> str:
    """Without the quotes or brackets around it, and as a path if it is a file's address."""
    text = typed if os.path.lexists(typed) else typed.strip().strip("\"'<>")
    is_address = text.lower().startswith("file:")
    return (
        url2pathname(re.sub(r"(?i)^file:(?://(?:localhost)?)?(?:/+(?=/))?", "", text)) if is_address else text
    )


def skipped_files(typed: str) -> dict[str, Unreadable]:
    """If this is a folder, the names of its files that are not read, as one entry."""
    names = passed_over(local_path(typed))
    return {names: Unreadable("not a kind of file that newsroom reads")} if names else {}


def named_files(typed: Iterable[str]) -> list[Path]:
    """The local files that these sources stand for."""
    return [path for found in map(locate, typed) if isinstance(found, list) for path in found]


def file_url(path: Path) -> str:
    return Path(os.path.abspath(path)).as_uri()  # noqa: PTH100 (resolve() would rename a linked file)


def file_name(url: str) -> str:
    return unquote(PurePosixPath(urlsplit(url).path).name)


def unopened(error: OSError) -> Unreadable:
    return Unreadable((error.strerror or "cannot be opened").lower())

"""Records as the archive stores them: compressed JSON, with the secrets in addresses blanked."""

import re
import zlib
from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec

from newsroom.errors import ArchiveError
from newsroom.text import redact

T = TypeVar("T")

_SECRET_PARAMETER = re.compile(
    r"([?&;#](?:[\w.-]{0,30}(?:token|secret|password|passwd|signature|credential|api[_-]?key|[_-]key)"
    r"|key|auth|pass|pwd|sig|jwt)=)[^&#\s\"'<>()]*[^&#\s\"'<>().,:;]",
    re.IGNORECASE,
)


def scrub(text: str, secrets: Iterable[str] = ()) -> str:
    """The text without the given secrets, or the passwords and tokens of any address in it."""
    storable = text.encode(errors="replace").decode()
    return _SECRET_PARAMETER.sub(r"\1***", redact(storable, secrets))


def scrubbed(record: T, secrets: Iterable[str] = ()) -> T:
    return msgspec.convert(_scrub_all(msgspec.to_builtins(record), tuple(secrets)), type(record))


def pack(record: object, secrets: Iterable[str] = ()) -> bytes:
    return zlib.compress(msgspec.json.encode(_scrub_all(msgspec.to_builtins(record), tuple(secrets))))


def unpack(packed: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(zlib.decompress(packed), type=kind)
    except (zlib.error, msgspec.DecodeError) as error:
        raise ArchiveError(
            f"A record in the archive is damaged: {error}.", hint="Restore the archive from a backup."
        ) from error


def _scrub_all(value: Any, secrets: tuple[str, ...]) -> Any:
    if isinstance(value, str):
        return scrub(value, secrets)
    if isinstance(value, dict):
        return {name: _scrub_all(item, secrets) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_scrub_all(item, secrets) for item in value]
    return value

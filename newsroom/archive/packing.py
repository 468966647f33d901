"""Records as the archive stores them: compressed JSON, with the secrets in addresses blanked."""

import zlib
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

import msgspec

from newsroom.errors import ArchiveError
from newsroom.text import redact

T = TypeVar("T")

# A sponsor's link is meant for the public, and must survive exactly.
_PUBLIC_FIELDS = ("ads", "sponsor")


def scrub(text: str, secrets: Iterable[str] = ()) -> str:
    return redact(_storable(text), secrets)


def scrubbed(record: T, secrets: Iterable[str] = ()) -> T:
    return msgspec.convert(scrubbed_data(record, secrets), type(record))


def pack(record: object, secrets: Iterable[str] = ()) -> bytes:
    return zlib.compress(msgspec.json.encode(scrubbed_data(record, secrets)))


def unpack(packed: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(zlib.decompress(packed), type=kind)
    except (zlib.error, msgspec.DecodeError) as error:
        raise ArchiveError(
            f"A record in the archive is damaged: {error}.", hint="Restore the archive from a backup."
        ) from error


def _storable(text: str) -> str:
    """Without the lone surrogates that an argument in another encoding brings."""
    return text.encode(errors="replace").decode()


def _cleaned(value: Any, clean: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, dict):
        return {
            name: _cleaned(item, _storable if name in _PUBLIC_FIELDS else clean)
            for name, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_cleaned(item, clean) for item in value]
    return value


def scrubbed_data(record: object, secrets: Iterable[str]) -> Any:
    return _cleaned(msgspec.to_builtins(record), partial(scrub, secrets=tuple(secrets)))


def with_gap_records(edition: dict[str, Any]) -> dict[str, Any]:
    """An edition as archive format 1 and thread format 1 stored it, whose gaps were sentences."""
    missing = [{"kind": "worded", "detail": text} for text in edition.pop("gaps", ())]
    return edition | {"missing": missing}

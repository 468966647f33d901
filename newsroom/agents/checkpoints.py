"""A run's checkpoints: one SQLite file, which goes when the run is finished."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import fields, is_dataclass
from pathlib import Path
from sys import modules
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Send

from newsroom.errors import ArchiveError


def _restore_tuples(value: Any) -> Any:
    """MessagePack has only lists, and our records hold only tuples."""
    if isinstance(value, list | tuple):
        return [_restore_tuples(item) for item in value] if isinstance(value, list) else value
    if isinstance(value, dict):
        return {key: _restore_tuples(item) for key, item in value.items()}
    if isinstance(value, Send):
        return Send(value.node, _restore_tuples(value.arg))
    if is_dataclass(value) and type(value).__module__.startswith("newsroom."):
        for field in fields(value):
            object.__setattr__(value, field.name, _frozen(getattr(value, field.name)))
    return value


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else _restore_tuples(value)


class _Serializer(JsonPlusSerializer):
    """Loads our own records and no other type that a file may name."""

    def __init__(self) -> None:
        ours = [module for name, module in modules.copy().items() if name.startswith("newsroom.")]
        records = [kind for module in ours for kind in vars(module).copy().values() if _is_record(kind)]
        super().__init__(allowed_msgpack_modules=records)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        return _restore_tuples(super().loads_typed(data))


def _is_record(kind: object) -> bool:
    return isinstance(kind, type) and is_dataclass(kind) and kind.__module__.startswith("newsroom.")


@contextmanager
def checkpointer(path: Path | None) -> Iterator[BaseCheckpointSaver[str]]:
    """Open this after importing the graph. With no path, the run is kept in memory only."""
    if path is None:
        yield InMemorySaver(serde=_Serializer())
        return
    try:
        with closing(sqlite3.connect(path, check_same_thread=False)) as connection:
            # In WAL mode this still survives kill -9, without waiting for the disk at every step.
            connection.execute("PRAGMA synchronous = NORMAL")
            yield SqliteSaver(connection, serde=_Serializer())
    except sqlite3.Error as error:
        raise ArchiveError(
            f"Cannot keep the run's checkpoint in {path}: {error}.", hint="Check that the disk has room."
        ) from error

"""Carries a conversation from one message to the next and, if it has a name, from one day to the next."""

from collections.abc import Sequence
from pathlib import Path
from typing import cast

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.errors import GraphRecursionError

from newsroom.agents.chat.desks import CORRESPONDENT, Desk
from newsroom.agents.chat.graph import build_graph
from newsroom.agents.chat.state import Room, Scope, Talk
from newsroom.agents.checkpoints import checkpointer
from newsroom.agents.runner import run_config, tracing
from newsroom.errors import LimitError

# Each thread has a file of its own.
THREAD = {"thread_id": "chat"}


class Thread:
    def __init__(self, own: Sequence[Desk], path: Path | None) -> None:
        self._graph, self._path = build_graph(own), path
        self.talk = Talk(
            active=CORRESPONDENT.key, history=(), scope=Scope(), edition=None, answer=None, previous=None
        )
        with checkpointer(path) as saver:
            stored = self._graph.copy({"checkpointer": saver}).get_state({"configurable": THREAD})
        self.talk |= cast(Talk, stored.values)

    def take(self, message: str, room: Room) -> Talk:
        """If this raises, the conversation is as it was before the message."""
        config = run_config(room.bureau)
        config["configurable"] = dict(THREAD)
        start = self.talk | Talk(message=message, route=(), reply=None)
        with checkpointer(self._path) as saver, tracing(room.bureau.settings):
            graph = self._graph.copy({"checkpointer": saver})
            try:
                graph.invoke(start, config, context=room, durability="exit")
            except GraphRecursionError:
                # LangGraph raises this even when the last step allowed has ended the turn.
                if not graph.get_state(config).values.get("reply"):
                    limit = room.bureau.order.recursion_limit
                    raise LimitError(
                        f"The message reached the recursion limit of {limit}.",
                        hint="Raise --recursion-limit.",
                    ) from None
            talk: Talk = graph.get_state(config).values  # type: ignore[assignment]
            if isinstance(saver, SqliteSaver):
                _keep_only_latest(saver)
        return talk


def _keep_only_latest(saver: SqliteSaver) -> None:
    """Each checkpoint holds the whole conversation, and the saver has no pruning of its own."""
    latest = "(SELECT max(checkpoint_id) FROM checkpoints WHERE checkpoint_ns = '')"
    with saver.cursor() as cursor:
        cursor.execute(f"DELETE FROM writes WHERE checkpoint_id != {latest}")
        cursor.execute(f"DELETE FROM checkpoints WHERE checkpoint_id != {latest}")

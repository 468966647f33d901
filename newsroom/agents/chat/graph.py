"""The graph behind `chat`. It has no supervisor: a message goes to whoever answered last."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeAlias, cast

from langgraph.errors import GraphRecursionError
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command

from newsroom.agents.chat.advertising import advertise
from newsroom.agents.chat.desks import ADS_WRITER, BUILT_IN, CORRESPONDENT, EDITOR, Desk
from newsroom.agents.chat.editing import edit
from newsroom.agents.chat.handoffs import Sitting
from newsroom.agents.chat.remarks import small_talk
from newsroom.agents.chat.reporting import report
from newsroom.agents.chat.state import Kept, Reply, Room, Talk
from newsroom.agents.runner import run_config, tracing
from newsroom.errors import LimitError

ChatGraph: TypeAlias = CompiledStateGraph[Talk, Room, Talk, Talk]

WORK = {EDITOR: edit, ADS_WRITER: advertise}


def _node(desk: Desk) -> Callable[..., Any]:
    def take_message(talk: Talk, runtime: Runtime[Room]) -> Command[str]:
        sitting = Sitting(desk, talk, runtime.context)
        if remark := small_talk(sitting.message, runtime.context.desks):
            return sitting.reply(Reply(remark))
        return WORK.get(desk, report)(sitting)

    return take_message


def build_graph(own: Sequence[Desk] = ()) -> ChatGraph:
    desks = (*BUILT_IN, *own)
    keys = [desk.key for desk in desks]

    def last_to_answer(talk: Talk) -> str:
        return talk["active"] if talk.get("active") in keys else CORRESPONDENT.key

    graph = StateGraph(Talk, context_schema=Room)
    for desk in desks:
        graph.add_node(desk.key, _node(desk), destinations=(*(key for key in keys if key != desk.key), END))
    graph.add_conditional_edges(START, last_to_answer, keys)
    return graph.compile(name="chat")


def take(graph: ChatGraph, kept: Kept, message: str, room: Room) -> Talk:
    """The conversation after one more message, with its reply."""
    bureau, talk = room.bureau, Talk(**kept, message=message, route=(), reply=None)
    # LangGraph raises this even when the last step allowed has ended the turn.
    with tracing(bureau), suppress(GraphRecursionError):
        for state in graph.stream(talk, run_config(bureau), context=room, stream_mode="values"):
            talk = cast(Talk, state)
    if talk["reply"] is None:
        raise LimitError(
            f"The message reached the recursion limit of {bureau.order.recursion_limit}.",
            hint="Raise --recursion-limit.",
        )
    return talk

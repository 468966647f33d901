"""Replies are streamed only to tell a slow server from a dead one."""

from collections.abc import Callable, Sequence
from contextlib import aclosing
from typing import TYPE_CHECKING, Any, cast

from newsroom.models.failures import BrokenStreamError
from newsroom.models.replies import ENDINGS

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage, BaseMessage
    from langchain_core.runnables import Runnable


async def streamed(
    chat: "Runnable[Any, Any]",
    messages: "Sequence[BaseMessage]",
    arguments: dict[str, Any],
    *,
    on_piece: Callable[[], None],
    most_pieces: int,
) -> "AIMessage":
    """Returns the whole reply. A server that ignores the cap is cut off after `most_pieces`."""
    from langchain_core.messages import AIMessageChunk, message_chunk_to_message
    from langchain_core.messages.ai import add_ai_message_chunks

    chunks = []
    stream: Any = chat.astream(list(messages), **arguments)
    async with aclosing(stream):
        async for chunk in stream:
            on_piece()
            chunks.append(chunk)
            if len(chunks) > most_pieces:
                chunks.append(AIMessageChunk(content="", response_metadata={"finish_reason": "length"}))
                break
    message = message_chunk_to_message(add_ai_message_chunks(*chunks))
    if not any(map(message.response_metadata.get, ENDINGS)):
        raise BrokenStreamError("its reply broke off")
    return cast("AIMessage", message)

"""A whole reply as each API would stream it: a few letters at a time, and how it ended last."""

import json
import re


def _pieces(text):
    """Each about as long as a token."""
    return re.findall(r"(?s).{1,4}", text or "")


def _events(*events, named=False):
    return [f"event: {event.get('type')}\n" * named + f"data: {json.dumps(event)}\n\n" for event in events]


def _chat_completion(body, asked):
    (choice,), head = body["choices"], {name: body[name] for name in ("id", "model", "created")}
    message = dict(choice["message"])
    text, calls = message.pop("content"), message.pop("tool_calls", [])

    def chunk(delta, ending=None):
        choices = [{"index": 0, "delta": delta, "finish_reason": ending}]
        return head | {"object": "chat.completion.chunk", "choices": choices}

    chunks = [chunk(message), *(chunk({"content": piece}) for piece in _pieces(text))]
    for index, call in enumerate(calls):
        chunks.append(
            chunk({"tool_calls": [call | {"index": index, "function": call["function"] | {"arguments": ""}}]})
        )
        parts = (
            {"index": index, "function": {"arguments": one}} for one in _pieces(call["function"]["arguments"])
        )
        chunks += [chunk({"tool_calls": [part]}) for part in parts]
    chunks.append(chunk({}, choice["finish_reason"]))
    if asked.get("stream_options", {}).get("include_usage"):
        chunks.append(chunk({}) | {"choices": [], "usage": body["usage"]})
    return [*_events(*chunks), "data: [DONE]\n\n"]


def _response(body, _):
    events = [
        {
            "type": "response.created",
            "response": body | {"status": "in_progress", "output": [], "usage": None},
        }
    ]
    for index, item in enumerate(body["output"]):
        at, is_call = {"output_index": index, "item_id": item["id"]}, item["type"] == "function_call"
        begun = item | ({"arguments": ""} if is_call else {"content": []})
        events.append({"type": "response.output_item.added", "item": begun, **at})
        kind = "response.function_call_arguments.delta" if is_call else "response.output_text.delta"
        text = item["arguments"] if is_call else item["content"][0]["text"]
        events += [{"type": kind, "content_index": 0, "delta": piece, **at} for piece in _pieces(text)]
        events.append({"type": "response.output_item.done", "item": item, **at})
    return _events(*events, {"type": f"response.{body['status']}", "response": body}, named=True)


def _anthropic_message(body, _):
    events = [{"type": "message_start", "message": body | {"content": [], "stop_reason": None}}]
    for index, block in enumerate(body["content"]):
        if block["type"] == "tool_use":
            begun = block | {"input": {}}
            deltas = [
                {"type": "input_json_delta", "partial_json": one}
                for one in _pieces(json.dumps(block["input"]))
            ]
        elif block["type"] == "thinking":
            begun, deltas = (
                block | {"signature": ""},
                [{"type": "signature_delta", "signature": block["signature"]}],
            )
        else:
            begun, deltas = (
                block | {"text": ""},
                [{"type": "text_delta", "text": one} for one in _pieces(block["text"])],
            )
        events.append({"type": "content_block_start", "index": index, "content_block": begun})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    ending = {"type": "message_delta", "delta": {"stop_reason": body["stop_reason"]}, "usage": body["usage"]}
    return _events(*events, ending, {"type": "message_stop"}, named=True)


def _ollama_chat(body, _):
    message = body["message"]
    parts = [{"content": piece} for piece in _pieces(message["content"])]
    parts += [{"content": "", "tool_calls": message["tool_calls"]}] if message["tool_calls"] else []
    lines = [
        {"model": body["model"], "message": {"role": "assistant", **part}, "done": False} for part in parts
    ]
    return [
        json.dumps(line) + "\n" for line in (*lines, body | {"message": {"role": "assistant", "content": ""}})
    ]


def error_event(path, body):
    """Returns an error as that API sends one after it has answered 200."""
    error = body["error"]
    if path == "/api/chat":
        return json.dumps({"error": error["message"]}) + "\n"
    if path == "/v1/responses":
        failed = {"id": "1", "object": "response", "status": "failed", "output": [], "error": error}
        return _events({"type": "response.failed", "response": failed}, named=True)[0]
    return _events({"type": "error", "error": error}, named=path == "/v1/messages")[0]


STREAMS = {
    "/v1/chat/completions": (_chat_completion, "text/event-stream"),
    "/v1/responses": (_response, "text/event-stream"),
    "/v1/messages": (_anthropic_message, "text/event-stream"),
    "/api/chat": (_ollama_chat, "application/x-ndjson"),
}

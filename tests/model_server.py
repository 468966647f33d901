"""A stand-in model server on loopback. Run it alone with `python -m tests.model_server PORT`.

It speaks OpenAI's Chat Completions and Responses, Anthropic's Messages and Ollama's chat. It streams
when asked to. Left alone it acts as a good model (see `acting.py`), but as a program it slips a wrong fact
into two stories of every five, one of them in the lead.
Tests script other replies by task:

    server.script("editor", Calls(("search", {"query": "ferry"})), "Headline\\nA sentence [1].")

`server.service` makes it refuse, think and sign as a real one does: see `model_services.py`.
"""

import json
import socket
import sys
import threading
from collections import defaultdict, deque
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle

from tests import acting, acting_all  # noqa: F401
from tests.model_streams import STREAMS, error_event


class Calls:
    """Tool calls: pairs of a name and its arguments, which may be a string of broken JSON."""

    def __init__(self, *calls):
        self.calls = calls


@dataclass
class CutOff:
    text: str


@dataclass
class Ended:
    """A reply that ends for an unusual reason, such as "error" or "content_filter"."""

    text: str
    reason: str


@dataclass
class Broken:
    """A stream that has sent `text` when it sends an error. Unstreamed, the error has its own status."""

    text: str
    error: "Raw"


@dataclass
class Raw:
    """An HTTP reply as given. `short_by` promises more bytes than are sent."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    short_by: int = 0
    pieces: tuple = ()
    """A stream, in place of the body."""


class Service:
    """A server that takes any request, and whose model answers at once."""

    streams = True
    pace = 0.0
    """The seconds that each piece of a stream takes."""
    turn = nullcontext()
    """Held while a reply is being sent."""

    def headers(self):
        return {}

    def streamed(self, pieces, body):
        return pieces

    def refusal(self, request):
        return None

    def thinking(self, request):
        """How many tokens of the cap the model spends before it answers."""
        return 0

    def dressed(self, body, thought):
        return body


STALL = object()
USUAL = object()


def failure(status, message, code=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Raw({"error": {"message": message, "type": code or "error", "code": code}}, status, headers)


@dataclass
class Request:
    path: str
    headers: object
    body: dict

    @property
    def messages(self):
        return self.body.get("messages") or self.body.get("input") or []

    @property
    def prompt(self):
        """The text of every message, tool results included."""
        return "\n".join(map(_text, [self.body.get("system"), *self.messages])).strip()

    @property
    def tools(self):
        return [tool.get("function", tool)["name"] for tool in self.body.get("tools") or []]

    @property
    def cap(self):
        names = ("max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict")
        return next(filter(None, map((self.body | self.body.get("options", {})).get, names)), float("inf"))

    @property
    def task(self):
        return next((task for task, (cue, _) in acting.ROLES.items() if cue in self.prompt), "unknown")


def _text(part):
    if isinstance(part, list):
        return "\n".join(map(_text, part))
    if isinstance(part, dict):
        return _text(part.get("content") or part.get("text") or part.get("output"))
    return part or ""


def _chat_completion(text, calls, cut, read, written):
    tool_calls = [
        {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}
        for id, name, arguments in calls
    ]
    message = {"role": "assistant", "content": text} | ({"tool_calls": tool_calls} if calls else {})
    ending = "length" if cut else "tool_calls" if calls else "stop"
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    choice = {"index": 0, "message": message, "finish_reason": ending}
    return {"object": "chat.completion", "created": 0, "choices": [choice], "usage": usage}


def _response(text, calls, cut, read, written):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    output = [
        {"type": "function_call", "id": f"fc_{id}", "call_id": id, "name": name, "arguments": arguments}
        for id, name, arguments in calls
    ] or [{"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content}]
    usage = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
    status = "incomplete" if cut else "completed"
    return {"object": "response", "created_at": 0, "status": status, "output": output, "usage": usage}


def _anthropic_message(text, calls, cut, read, written):
    content = [
        {"type": "tool_use", "id": id, "name": name, "input": json.loads(arguments)}
        for id, name, arguments in calls
    ] or [{"type": "text", "text": text}]
    ending = "max_tokens" if cut else "tool_use" if calls else "end_turn"
    usage = {"input_tokens": read, "output_tokens": written}
    return {"type": "message", "role": "assistant", "content": content, "stop_reason": ending, "usage": usage}


def _ollama_chat(text, calls, cut, read, written):
    tool_calls = [{"function": {"name": name, "arguments": json.loads(given)}} for _, name, given in calls]
    message = {"role": "assistant", "content": text, "tool_calls": tool_calls}
    counts = {"prompt_eval_count": read, "eval_count": written}
    return {"message": message, "done": True, "done_reason": "length" if cut else "stop", **counts}


APIS = {
    "/v1/chat/completions": _chat_completion,
    "/v1/responses": _response,
    "/v1/messages": _anthropic_message,
    "/api/chat": _ollama_chat,
}


def _with_ending(body, reason):
    if "choices" in body:
        body["choices"][0]["finish_reason"] = reason
    elif "output" in body:
        body |= {"status": "incomplete", "incomplete_details": {"reason": reason}}
    else:
        body["stop_reason" if "stop_reason" in body else "done_reason"] = reason


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.model.connections.append(self.connection)
        # A client that is stopped may hang up in the middle of its request.
        with suppress(OSError, json.JSONDecodeError):
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        model, service = self.server.model, self.server.model.service
        reply = model.answer(Request(self.path, self.headers, body))
        texts = reply.pieces or [reply.body if isinstance(reply.body, str) else json.dumps(reply.body)]
        pieces = [text.encode() for text in (texts if service.pace else ["".join(texts)])]
        length = sum(map(len, pieces)) + reply.short_by
        headers = {"Content-Type": "application/json", "Content-Length": length} | service.headers()
        self.close_connection |= bool(reply.short_by)
        with service.turn:
            self.send_response(reply.status)
            for name, value in (headers | reply.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            for piece in pieces:
                self.wfile.write(piece)
                model.closing.wait(service.pace)

    def log_message(self, *_):
        pass


class _Listener(ThreadingHTTPServer):
    request_queue_size = 256


class ModelServer:
    def __init__(self, port=0, *, slips=False):
        self.requests = []
        self.connections = []
        self.service = Service()
        self.closing = threading.Event()
        self._slips = cycle(("", "lead", "", "body", "") if slips else ("",))
        self._scripts, self._standing = defaultdict(deque), {}
        self._lock = threading.Lock()
        self._listener = _Listener(("127.0.0.1", port), _Handler)
        self._listener.model = self
        self.root = f"http://127.0.0.1:{self._listener.server_port}"
        self.url = f"{self.root}/v1"

    def __enter__(self):
        threading.Thread(target=self._listener.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._listener.shutdown()
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self._listener.server_close()

    @property
    def env(self):
        return {"NEWSROOM_MODEL": "compatible:stand-in", "NEWSROOM_BASE_URL": self.url}

    def script(self, task, *replies):
        """The next replies for a task, or for "*": text, a record above, STALL, USUAL or a function."""
        self._scripts[task].extend(replies)

    def always(self, task, reply):
        self._standing[task] = reply

    def asked(self, task):
        return [request for request in self.requests if request.task == task]

    def answer(self, request):
        task = request.task
        with self._lock:
            self.requests.append(request)
            number = len(self.requests)
            if refusal := self.service.refusal(request):
                return refusal
            queue = self._scripts[task] or self._scripts["*"]
            reply = queue.popleft() if queue else self._standing.get(task, self._standing.get("*", USUAL))
        reply = reply(request) if callable(reply) else reply
        if reply is STALL:
            self.closing.wait()
            return Raw(status=503)
        if request.path not in APIS:
            return failure(404, "No such address.")
        if reply is USUAL:
            reply = self._usual(task, request)
        streams = request.body.get("stream") and self.service.streams
        if isinstance(reply, Broken) and not streams:
            return reply.error
        if isinstance(reply, Raw):
            return reply
        calls = [
            (f"call_{number}_{place}", name, given if isinstance(given, str) else json.dumps(given))
            for place, (name, given) in enumerate(reply.calls if isinstance(reply, Calls) else ())
        ]
        text = "" if calls else getattr(reply, "text", reply)
        thought, cut = min(self.service.thinking(request), request.cap), isinstance(reply, CutOff)
        # Thinking comes out of the cap, and the reply stops wherever that runs out.
        if thought and thought + len(text) // 4 + 10 * len(calls) > request.cap:
            text, calls, cut = text[: 4 * (request.cap - thought)], [], True
        read, written = len(json.dumps(request.messages)) // 4, len(text) // 4 + 10 * len(calls)
        body = self.service.dressed(APIS[request.path](text, calls, cut, read, written + thought), thought)
        body |= {"id": f"reply_{number}", "model": request.body.get("model")}
        if isinstance(reply, Ended):
            _with_ending(body, reply.reason)
        if not streams:
            return Raw(body)
        stream, media_type = STREAMS[request.path]
        pieces = self.service.streamed(stream(body, request.body), body)
        if isinstance(reply, Broken):
            pieces = [*pieces[:-3], error_event(request.path, reply.error.body)]
        return Raw(headers={"Content-Type": media_type}, pieces=tuple(pieces))

    def _usual(self, task, request):
        if task == "unknown":
            return failure(400, "The stand-in does not know this prompt.")
        reply = acting.ROLES[task][1](request.prompt)
        with self._lock:
            slip = next(self._slips) if task == "editor" else ""
        return acting.with_a_wrong_fact(reply, in_the_lead=slip == "lead") if slip else reply


if __name__ == "__main__":
    with ModelServer(int(sys.argv[1]), slips=True) as server, suppress(KeyboardInterrupt):
        print(f"ready: {server.url}", flush=True)
        server.closing.wait()

"""A real mail server and a webhook, on loopback."""

import socket
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from tests.news_server import Reply


class Mailbox:
    def __init__(self):
        self.messages = []
        self.refusing = False
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        self.url = f"mailto://127.0.0.1:{port}?from=desk@news.example&to=ann@reader.example"
        self._server = Controller(self, hostname="127.0.0.1", port=port, server_hostname="localhost")

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop()

    async def handle_DATA(self, server, session, envelope):
        if self.refusing:
            return "451 Try again later"
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


class Webhook:
    def __init__(self, news, path="/hook/s3cret-t0ken", scheme="json"):
        self.posts = []
        self.accepting = float("inf")
        """How many posts it takes in all before it starts to fail."""
        self.url = news.route(path, self._answer).replace("http", scheme, 1)

    def _answer(self, request):
        if len(self.posts) >= self.accepting:
            return Reply(f"No such hook as {request.url}", 500)
        self.posts.append(request.params)
        return {}

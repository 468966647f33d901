"""Serves the page on loopback. Gradio's `launch` is not used: it reads outside settings and can share."""

import errno
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module

from newsroom.background import in_background
from newsroom.errors import NewsroomError, UsageError
from newsroom.web.jobs import JobManager

LOOPBACK = "127.0.0.1"
HIGHEST_PORT = 65_535
CLOSING_SECONDS = 2


def listen(port: int) -> socket.socket:
    """Before Gradio's slow import, so that a port in use is reported at once."""
    if not 0 <= port <= HIGHEST_PORT:
        raise UsageError(f"--port must be from 0 to {HIGHEST_PORT:,}.")
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else "cannot be opened by this user"
        raise NewsroomError(f"Port {port} {cause}.", hint="Choose another with --port.") from error


def run_server(jobs: JobManager, listener: socket.socket, *, on_ready: Callable[[str], None]) -> None:
    """Until Ctrl-C or SIGTERM."""
    # Gradio's own variables can turn on analytics, file access and a code editor.
    for name in [name for name in os.environ if name.startswith("GRADIO_")]:
        del os.environ[name]
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"

    import uvicorn

    from newsroom.web.app import build_app

    port = listener.getsockname()[1]

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            on_ready(f"http://{LOOPBACK}:{port}")
            # The graph loads while the visitor types.
            in_background(lambda: import_module("newsroom.agents.graph"))

        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            jobs.close()
            await super().shutdown(sockets)

    config = uvicorn.Config(
        build_app(jobs, port),
        ws="none",
        log_level="error",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=CLOSING_SECONDS,
    )
    with suppress(KeyboardInterrupt):
        Server(config).run([listener])

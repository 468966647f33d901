"""The `mcp` command."""

import sys
from importlib.util import find_spec
from typing import Any

from newsroom.cli.options import with_options
from newsroom.cli.publishing import order_from
from newsroom.cli.terminal import tell
from newsroom.errors import UsageError
from newsroom.extras import missing_extra


@with_options(printing=False)
def mcp(**options: Any) -> None:
    """Serve newsroom's tools to another agent, over MCP on stdio.

    Callers can open no file or private address but those of --source, and cannot change the model,
    the search or the limits. A call has 50 seconds unless you give --deadline.

    \b
    newsroom mcp
    newsroom mcp --source ~/clippings --search duckduckgo --deadline 2m
    """
    if find_spec("mcp") is None:
        raise missing_extra("mcp", "The MCP server")
    if "-" in (options["sources"] or ()):
        raise UsageError("--source cannot be - here: stdin carries the protocol.")
    from newsroom.mcp.engine import Engine
    from newsroom.mcp.server import ToolServer

    server = ToolServer(Engine(order_from(options, "write")))
    if sys.stdin.isatty():
        tell("Waiting for an MCP client on stdin (Ctrl-C stops). docs/mcp.md shows how to set one up.")
    server.serve()

"""The `serve` command."""

import json
from importlib.util import find_spec
from typing import Annotated, Any

from typer import Option

from newsroom.cli.options import with_options
from newsroom.cli.printing import format_named
from newsroom.cli.publishing import order_from
from newsroom.cli.terminal import tell
from newsroom.extras import missing_extra

DEFAULT_PORT = 7860


@with_options(printing=False)
def serve(
    port: Annotated[
        int, Option(metavar="N", help="The port on 127.0.0.1. 0 takes any free one.")
    ] = DEFAULT_PORT,
    format: Annotated[str | None, Option(metavar="FORMAT", help="json prints the address on stdout.")] = None,
    **options: Any,
) -> None:
    """Serve a web page, on this machine only, that writes and shows editions.

    \b
    newsroom serve
    newsroom serve --source examples/articles
    """
    if find_spec("gradio") is None:
        raise missing_extra("web", "The web page")
    from newsroom.web.jobs import JobManager
    from newsroom.web.server import listen, run_server

    as_json = format_named(format) == "json"

    def announce(url: str) -> None:
        if as_json:
            print(json.dumps({"url": url}), flush=True)
        tell(f"The newsroom is open at {url} (Ctrl-C closes it)")

    jobs = JobManager(order_from(options, "write"))
    with listen(port) as listener:
        run_server(jobs, listener, on_ready=announce)

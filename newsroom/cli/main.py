"""The `newsroom` command. Commands import their work when they run, so that `--help` is quick."""

import io
import signal
import sys
import traceback
from typing import Annotated

from typer import Context, Exit, Option, Typer, TyperException

from newsroom.cli import brief, chat, doctor, graph, history, inspect, mcp, schema, serve, write
from newsroom.cli.completion import offer_values
from newsroom.cli.failures import report, tell_error
from newsroom.cli.process import leaving_safely, tune_process
from newsroom.errors import NewsroomError, UsageError, unexpected

app = Typer(
    name="newsroom",
    no_args_is_help=True,
    # Plain help costs no import of Rich, and stays readable in a pipe.
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
COMMANDS = (
    write.write,
    brief.brief,
    write.ask,
    write.feature,
    chat.chat,
    inspect.wire,
    inspect.read,
    inspect.check,
    write.resume,
    history.history,
    history.show,
    history.forget,
    serve.serve,
    mcp.mcp,
    doctor.doctor,
    graph.graph,
    schema.schema,
)
for command in COMMANDS:
    offer_values(command)
    app.command()(command)


def _version(context: Context, asked: bool) -> None:
    if asked and not context.resilient_parsing:
        from importlib.metadata import version

        print(f"newsroom {version('newsroom')}")
        raise Exit


@app.callback()
def newsroom(
    version: Annotated[
        bool, Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A news agency in one command. Every sentence cites a passage, and is checked against it.

    \b
    newsroom write "SpaceX"
    """


def run(arguments: list[str] | None = None) -> None:
    """The one place where errors become messages and exit codes."""
    code = 0
    try:
        code = app(arguments, prog_name="newsroom", standalone_mode=False) or 0
    except NewsroomError as error:
        tell_error(error)
        code = error.exit_code
    except TyperException as refusal:
        # Typer exports only the base class of its usage errors, which lacks `show`.
        refusal.show()  # type: ignore[attr-defined]
        report.errors.append(UsageError(refusal.format_message(), hint="--help lists the options."))
        code = refusal.exit_code
    except Exception as fault:
        traceback.print_exc()
        report.errors.insert(0, unexpected(fault))
        code = 1
    finally:
        report.close(sys.argv[1:] if arguments is None else arguments, code)
    raise SystemExit(code)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Under cron the locale is often ASCII, and the news is not.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    tune_process()
    with leaving_safely():
        run()

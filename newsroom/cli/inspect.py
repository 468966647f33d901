"""`wire`, `read` and `check`: look at the evidence without writing anything."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from newsroom.cli.failures import report
from newsroom.cli.options import with_options
from newsroom.cli.printing import SHORTFALL
from newsroom.cli.publishing import order_from, printer_from
from newsroom.cli.terminal import tell
from newsroom.errors import SourceError, UsageError
from newsroom.records import Skipped


@with_options()
def wire(
    request: Annotated[str, Argument(metavar="[TOPIC]", help="Leave it out to take all of --source.")] = "",
    ignored: Annotated[str | None, Option("--model", hidden=True)] = None,
    **options: Any,
) -> None:
    """List the grouped, ranked stories and their outlets. Uses no model.

    \b
    newsroom wire "SpaceX" --since 24h --stories 20
    """
    from newsroom.api import inspection
    from newsroom.api.run import Run

    order, printer = order_from(options, "wire", request), printer_from(options)
    with printer.progress() as on_event:
        edition = inspection.wire(Run(order, on_event=on_event))
    raise Exit(printer.edition(edition))


@with_options()
def read(
    sources: Annotated[
        list[str], Argument(metavar="X...", help="Pages, files, folders, feeds or OPML lists.")
    ],
    **options: Any,
) -> None:
    """Show what newsroom sees in a page, file or feed, without following its links.

    \b
    newsroom read https://example.com/story --format json
    """
    from newsroom.api import inspection
    from newsroom.api.run import Run
    from newsroom.publish.formats import render_article

    options["sources"] = sources
    order, printer = order_from(options, "wire"), printer_from(options)
    found = list(inspection.read(Run(order)))
    articles = [item for item in found if not isinstance(item, Skipped)]
    for skip in (item for item in found if isinstance(item, Skipped)):
        tell(problem := f"Cannot read {skip.url}: {skip.reason}.")
        report.errors.append(SourceError(problem))
    if articles:
        between = "" if printer.format == "json" else "\n"
        printer.text(between.join(render_article(article, printer.format) for article in articles))
    raise Exit(1 if not articles else SHORTFALL if len(articles) < len(found) else 0)


@with_options()
def check(
    draft: Annotated[
        str, Argument(metavar="DRAFT", help="A text, Markdown, HTML or Word file, or - for stdin.")
    ],
    everything: Annotated[bool, Option("--all", help="List the sentences that passed too.")] = False,
    **options: Any,
) -> None:
    """Show the sentences of a draft that its sources do not support, with their lines.

    With no --source, the draft's own links are read. Exits 4 if a sentence is unsupported,
    or is reworded and there is no judge to read it.

    \b
    newsroom check draft.md --source report.html
    newsroom check draft.md --format text      # file:line: for editors and CI
    newsroom check draft.md -o checked.html    # the draft, marked up
    """
    from newsroom.api import inspection
    from newsroom.api.run import Run
    from newsroom.publish.formats import render_check

    order, printer = order_from(options | {"search": "none"}, "check"), printer_from(options)
    printer.spare(draft)
    text = _read_draft(draft)
    with printer.progress() as on_event:
        checked = inspection.check(
            Run(order, on_event=on_event), text, name="<stdin>" if draft == "-" else draft
        )
    printer.text(render_check(checked, printer.format, everything=everything))
    if not (checked.trusted and checked.whole):
        tell(f"Not passed. {checked.gaps[-1]}")
    raise Exit(0 if checked.passed else SHORTFALL)


def _read_draft(name: str) -> str:
    from newsroom.gather.draft_files import draft_in

    try:
        with sys.stdin.buffer if name == "-" else Path(name).expanduser().open("rb") as file:
            return draft_in(file, name)
    except OSError as error:
        raise UsageError(
            f"Cannot read the draft {name}: {error.strerror}.", hint="Give a file, or -."
        ) from error

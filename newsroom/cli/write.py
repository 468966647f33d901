"""The commands that run a graph to an edition: `write`, `ask`, `feature` and `resume`."""

from dataclasses import replace
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option

from newsroom.cli import options as opt
from newsroom.cli.brief import resume_briefing
from newsroom.cli.printing import Printer
from newsroom.cli.publishing import commission, publish
from newsroom.cli.terminal import person_present
from newsroom.errors import UsageError
from newsroom.options import DEFAULT_RECURSION_LIMIT, deadline_seconds
from newsroom.settings import Settings


def write(
    context: Context,
    request: Annotated[str, Argument(metavar="REQUEST", help="A topic, or sentences with instructions.")],
    since: opt.Since = None,
    stories: opt.Stories = None,
    words: opt.Words = None,
    source: opt.Sources = None,
    search: opt.Search = None,
    no_ads: opt.NoAds = False,
    sponsor: opt.Sponsor = None,
    lang: opt.Lang = None,
    region: opt.Region = None,
    style: opt.Style = None,
    model: opt.Model = None,
    checker: opt.Checker = None,
    review: opt.Review = False,
    recursion_limit: opt.RecursionLimit = DEFAULT_RECURSION_LIMIT,
    max_tokens: opt.MaxTokens = None,
    deadline: opt.Deadline = None,
    format: opt.FormatName = None,
    output: opt.Output = None,
    quiet: opt.Quiet = False,
    no_color: opt.NoColor = False,
) -> None:
    """Write a cited, checked edition.

    \b
    newsroom write "SpaceX"
    newsroom write "Research SpaceX's launches this week, keep it short, no ads"
    """
    raise Exit(commission(context.params, "write"))


def ask(
    context: Context,
    request: Annotated[str, Argument(metavar="QUESTION", help="What you want to know.")],
    since: Annotated[str | None, Option(metavar="WHEN", help="How far back. Default: no limit.")] = None,
    words: opt.Words = None,
    source: opt.Sources = None,
    search: opt.Search = None,
    lang: opt.Lang = None,
    region: opt.Region = None,
    model: opt.Model = None,
    checker: opt.Checker = None,
    recursion_limit: opt.RecursionLimit = DEFAULT_RECURSION_LIMIT,
    max_tokens: opt.MaxTokens = None,
    deadline: opt.Deadline = None,
    format: opt.FormatName = None,
    output: opt.Output = None,
    quiet: opt.Quiet = False,
    no_color: opt.NoColor = False,
) -> None:
    """Give a short, cited answer to a question.

    \b
    newsroom ask "When is Starship's next flight?"
    """
    raise Exit(commission(context.params, "ask"))


def feature(
    context: Context,
    request: Annotated[str, Argument(metavar="TOPIC", help="A topic, or sentences with instructions.")],
    since: opt.Since = None,
    words: opt.Words = None,
    source: opt.Sources = None,
    search: opt.Search = None,
    no_ads: opt.NoAds = False,
    sponsor: opt.Sponsor = None,
    lang: opt.Lang = None,
    region: opt.Region = None,
    style: opt.Style = None,
    model: opt.Model = None,
    checker: opt.Checker = None,
    review: opt.Review = False,
    recursion_limit: opt.RecursionLimit = DEFAULT_RECURSION_LIMIT,
    max_tokens: opt.MaxTokens = None,
    deadline: opt.Deadline = None,
    format: opt.FormatName = None,
    output: opt.Output = None,
    quiet: opt.Quiet = False,
    no_color: opt.NoColor = False,
) -> None:
    """Write a long read, with a chart where the sources hold a series. Needs a model.

    \b
    newsroom feature "reusable rockets" -o rockets.html
    """
    raise Exit(commission(context.params, "feature"))


def resume(
    run_id: Annotated[
        str | None, Argument(metavar="[ID]", help="The run. Default: the newest unfinished.")
    ] = None,
    approve: Annotated[bool, Option("--approve", help="Publish a draft that waits for review.")] = False,
    drop: Annotated[
        list[int] | None, Option(metavar="N", help="Drop a story from the draft. Repeatable.")
    ] = None,
    note: Annotated[str | None, Option(metavar="TEXT", help="Send the draft back to the editor.")] = None,
    model: opt.Model = None,
    max_tokens: opt.MaxTokens = None,
    deadline: opt.Deadline = None,
    format: opt.FormatName = None,
    output: opt.Output = None,
    quiet: opt.Quiet = False,
    no_color: opt.NoColor = False,
) -> None:
    """Go on with a run that was interrupted, or that waits for review.

    \b
    newsroom resume
    newsroom resume 20270102-5f3a --drop 2 --approve
    """
    from newsroom.api.resuming import decide, resumable
    from newsroom.archive.store import Archive

    settings = Settings.load()
    record = resumable(Archive(settings.data_dir), settings, run_id)
    if record.briefing:
        if approve or drop or note is not None or output:
            raise UsageError(f"The run {record.id} is a briefing's, and goes where its config file says.")
        limits: dict[str, Any] = {"model": model, "max_tokens": max_tokens, "deadline": deadline}
        raise Exit(resume_briefing(record, format=format, quiet=quiet, no_color=no_color, **limits))
    order, decision = decide(record, approve=approve, drop=drop or (), note=note, can_ask=person_present())
    order = replace(
        order,
        model=model or order.model,
        max_tokens=max_tokens or order.max_tokens,
        deadline=deadline_seconds(deadline) or order.deadline,
    )
    printer = Printer(
        format or (None if output else order.format),
        output or order.output or None,
        quiet=quiet,
        no_color=no_color,
    )
    printer.spare(*order.sources)
    raise Exit(
        publish(
            order, printer, quiet=quiet, no_color=no_color, run_id=record.id, now=record.at, decision=decision
        )
    )

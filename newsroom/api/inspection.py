"""The commands that need no graph: `wire`, `read` and `check`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from newsroom.api.run import Run
from newsroom.checking.drafts import check_draft, draft_links, missing_files
from newsroom.errors import SourceError, UsageError
from newsroom.gaps import Gap
from newsroom.language.headlines import clean_headline
from newsroom.passages.excerpts import story_of
from newsroom.records import Article, CheckedDraft, Edition, Lead, Skipped, Source
from newsroom.research.assignment import assign
from newsroom.research.lineup import also_seen, to_list
from newsroom.research.request import read_request
from newsroom.research.service import OnlyHeadlinesError
from newsroom.stories.corrections import corrected
from newsroom.text import printable

MOST_LINKS = 200
FILES_SHOWN = 3
_NAME_THE_FILES = "Name them, or their folder, with --source."


def wire(run: Run) -> Edition:
    """The grouped, ranked stories, with nothing written."""
    with run.supervised():
        assignment = assign(run.order, read_request(run.order.request), run.now)
        if not assignment.topic and not run.order.sources:
            raise UsageError("Give a topic, a --source, or both.", hint='Try: newsroom wire "SpaceX".')
        run.context.say("work", "correspondent", f"Looking for news of {assignment.topic or 'the sources'}")
        try:
            findings = run.context.research.start(assignment).result()
        except OnlyHeadlinesError as error:
            findings = error.findings
        run.emit.sign_off()
    listed = (*findings.dossiers, *findings.unread)[: assignment.stories]
    stories = tuple(story_of(dossier, clean_headline(dossier.articles[0].source), ()) for dossier in listed)
    return Edition(
        id=run.id,
        topic=assignment.topic,
        headline=stories[0].headline,
        window=assignment.window,
        stories=stories,
        kind="wire",
        status="partial" if findings.cut_short else "complete",
        language=assignment.lang or "en",
        missing=(Gap("limit", findings.cut_short), *findings.gaps) if findings.cut_short else findings.gaps,
        usage=run.budget.usage,
        pages_read=findings.pages_read,
        also=to_list(also_seen(findings.unread, listed)),
    )


def read(run: Run) -> Iterator[Article | Skipped]:
    with run.supervised():
        yield from run.context.gatherer.preview(run.order.sources)


def check(run: Run, draft: str, texts: Sequence[str] = (), *, name: str = "") -> CheckedDraft:
    """Against the order's sources and the texts or, with neither, the draft's own links."""
    with run.supervised():
        if not draft.strip():
            raise UsageError("The draft is empty.")
        articles = [
            Article(Source(f"text:{number}", "", f"Text {number}"), printable(text), named=True)
            for number, text in enumerate(texts, 1)
        ]
        gaps: tuple[str, ...] = ()
        if run.order.sources or not texts:
            found, gaps = _evidence(run, draft)
            articles += corrected(found).articles
        if files := missing_files(draft, articles):
            gaps += (f"The draft cites local files that were not read: {_some(files)}. {_NAME_THE_FILES}",)
        checked = check_draft(draft, articles, run.context.checker, name=name)
        run.emit.sign_off()
    return replace(checked, gaps=gaps + checked.gaps)


def _evidence(run: Run, draft: str) -> tuple[list[Article], tuple[str, ...]]:
    gatherer = run.context.gatherer
    given = gatherer.sources(run.order.sources)
    # The user did not type a draft's links, so they get no more trust than a page's.
    leads = list(given.leads[:MOST_LINKS]) if run.order.sources else [Lead(url) for url in draft_links(draft)]
    if not run.order.sources and not leads:
        if files := missing_files(draft):
            raise UsageError(
                f"The draft cites local files, which are never opened on a draft's word: {_some(files)}.",
                hint=_NAME_THE_FILES,
            )
        raise UsageError(
            "The draft has no links to check it against.", hint="Name its sources with --source."
        )
    if len(leads) > MOST_LINKS:
        raise UsageError(f"The draft has over {MOST_LINKS} links.", hint="Check it in parts.")
    linked = gatherer.read(leads, want=len(leads))
    gaps = tuple(f"Could not read {skip.url}: {skip.reason}." for skip in given.skipped + linked.skipped)
    if unread := len(given.leads[MOST_LINKS:]):
        gaps += (f"Only the first {MOST_LINKS} feed entries were read, and {unread:,} more were not.",)
    if not (articles := [*given.articles, *linked.articles]):
        raise SourceError(" ".join(["There is nothing to check the draft against.", *gaps[:3]]))
    return articles, gaps


def _some(files: Sequence[str]) -> str:
    more = f" and {len(files) - FILES_SHOWN} more" if len(files) > FILES_SHOWN else ""
    return ", ".join(files[:FILES_SHOWN]) + more

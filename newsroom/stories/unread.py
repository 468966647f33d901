"""Finds the events that matter among the leads whose pages could not be read."""

from collections.abc import Sequence
from dataclasses import replace

from newsroom.gather.addresses import host_name
from newsroom.records import Article, Dossier, Focus, Lead, Source, Window
from newsroom.stories.dossiers import assemble
from newsroom.stories.relevance import sift

MOST_LEADS = 200
OPENING_CHARACTERS = 300


def unread_events(
    leads: Sequence[Lead], read: Sequence[Article], focus: Focus, window: Window, *, places: int
) -> list[Dossier]:
    """Those that no page which was read tells, and that would have had one of the first `places`.

    Their articles hold a snippet, and are only for listing.
    """
    known = {article.source.url for article in read}
    seen = [_as_seen(lead) for lead in leads if lead.title and lead.url not in known]
    if not (unread := sift(seen[:MOST_LEADS], focus, window).articles):
        return []
    # On equal terms: of the others, too, only the start counts.
    openings = [replace(article, text=article.text[:OPENING_CHARACTERS]) for article in read[:MOST_LEADS]]
    best = assemble([*unread, *openings], focus, window)[:places]
    return [dossier for dossier in best if known.isdisjoint(dossier.urls)]


def _as_seen(lead: Lead) -> Article:
    outlet = lead.outlet or host_name(lead.url)
    source = Source(
        lead.url, lead.title, outlet, lead.published, portal=lead.portal, read=False, private=lead.private
    )
    # A headline alone tells neither a report from comment nor how much of the text is on the subject.
    return Article(source, lead.snippet or lead.title, rank=lead.rank, kind=None if lead.snippet else "news")

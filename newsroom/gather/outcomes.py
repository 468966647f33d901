"""Sets what came from an address against what its lead said of it."""

from dataclasses import replace
from datetime import datetime, timedelta

from newsroom.gather.addresses import host_name
from newsroom.gather.dates import credible
from newsroom.gather.documents import Document, Page, Unreadable
from newsroom.language.words import terms
from newsroom.records import Lead, Source

INDEX_PAGE = "an index page, not an article"
LONGEST_STAND_IN = 1_500
TELLING_TERMS = 4


def why_no_article(document: Document, lead: Lead) -> str:
    """The reason, or "" if it is one."""
    if not isinstance(document, Page):
        return document.reason if isinstance(document, Unreadable) else "a feed, not an article"
    if document.index or document.thin:
        return INDEX_PAGE if document.index else "too little text to be an article"
    return "a notice in place of the article" if _is_a_stand_in(document, lead) else ""


def _is_a_stand_in(page: Page, lead: Lead) -> bool:
    """In any language, a wall is short and undated, and has no word of the headline that led to it."""
    article, promised = page.article, {term for term in terms(lead.title) if len(term) > 3}
    if not page.date_is_a_guess or len(article.text) > LONGEST_STAND_IN or len(promised) < TELLING_TERMS:
        return False
    return not lead.shares_page and promised.isdisjoint(terms(f"{article.source.title} {article.text}"))


def lags_its_feed(page: Page, lead: Lead) -> bool:
    """Tells whether a live entry holds a later update than its page shows."""
    own = page.article.source.published
    if not (lead.live and lead.content and own and lead.published):
        return False
    return lead.published.at - own.latest > timedelta(minutes=1)


def completed(source: Source, lead: Lead, now: datetime) -> Source:
    """The page's own word first, then the lead's."""
    host = host_name(source.url)
    own_name = source.outlet if source.outlet.lower().removeprefix("www.").partition(":")[0] != host else ""
    if lead.portal and not source.portal:
        source, own_name = replace(source, portal=own_name or lead.portal), ""
    own, listed = credible(source.published, now), credible(lead.published, now)
    # A feed's time is the publisher's own. An engine's may be when it came by.
    adds_the_time = own and listed and not (own.exact or lead.rank) and own.day == listed.day
    return replace(
        source, outlet=own_name or lead.outlet or host, published=listed if adds_the_time else own or listed
    )

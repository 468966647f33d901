"""Decides what may never run as news or as an answer: paid content, satire and newsroom's own editions."""

from collections.abc import Callable

from newsroom.gather.documents import OWN_EDITION, Page
from newsroom.gather.outlets import page_key
from newsroom.gather.publisher_labels import label_in_address, label_in_byline, label_in_title
from newsroom.records import Article, Lead


class Screen:
    """Gives the reason for which a lead or an article is kept out of a run, or "". One label is enough."""

    def __init__(self, is_own_edition: Callable[[str], bool]) -> None:
        self._is_own_edition = is_own_edition
        self._barred: dict[str, str] = {}
        """What a feed has labelled stays out when a search finds it too."""

    def lead(self, lead: Lead) -> str:
        """Judges a feed's entry or a search result, so that its page need not be fetched."""
        if reason := lead.not_news or label_in_title(lead.title) or label_in_address(lead.url, lead.title):
            self._barred[page_key(lead.url)] = reason
        return reason

    def label_at(self, url: str) -> str:
        """Returns the reason for which a lead to this page was kept out, if one was."""
        return self._barred.get(page_key(url), "") if self._barred else ""

    def article(self, article: Article, page: Page | None = None) -> str:
        """Judges a text, with the page that it was read from, if there is one."""
        source = article.source
        if self._is_own_edition(f"{page.datelines if page else ''}\n{article.text}"):
            return OWN_EDITION
        return (
            (page.not_news if page else "")
            or self.label_at(source.url)
            or label_in_title(source.title)
            or label_in_address(source.url, source.title)
            or label_in_address(article.canonical, source.title)
            or label_in_byline(article.byline)
        )

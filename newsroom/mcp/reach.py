"""Keeps a caller's run from every private address that the user did not vouch for.

The command line trusts a whole private site once the user names a page of it, and with
NEWSROOM_ALLOW_PRIVATE every site. A caller could steer a run there by a request, a draft, a feed of
its own or a redirect, so here trust goes to single addresses, by where they came from.
"""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import unquote

from newsroom.archive.cache import PageCache
from newsroom.gather.addresses import site_of, web_address, without_fragment, without_password
from newsroom.gather.documents import Document, Feed, FeedList, Page
from newsroom.gather.file_reading import read_file
from newsroom.gather.filetypes import FILE_TYPES, NOTE, PAGE
from newsroom.gather.web import Fetch, Web
from newsroom.language.links import is_local
from newsroom.mcp.sources import SharedSources
from newsroom.ports import NewsSearch
from newsroom.records import Lead, Query
from newsroom.settings import Settings

_LIST_SUFFIXES = {
    "",
    *(suffix for kind in FILE_TYPES if kind not in (PAGE, NOTE) for suffix in kind.suffixes),
}


class CallerWeb(Web):
    """One call's. An address may be private if it is a shared source, or one that these list on their site.

    With NEWSROOM_ALLOW_PRIVATE, so may any that the shared sources list or the search returns, if its name
    shows it to be private. A public name that resolves to a private address may be a stranger's trick.
    """

    def __init__(self, settings: Settings, shared: SharedSources) -> None:
        guarded = replace(settings, values={**settings.values, "NEWSROOM_ALLOW_PRIVATE": "false"})
        super().__init__(guarded, PageCache(settings.cache_dir))
        self._shared, self._user_allows = shared, settings.allow_private
        self._own = set(map(without_fragment, shared.addresses))
        self._own_sites = set(map(site_of, shared.addresses))
        self._found: set[str] = set()
        self._lists: list[Fetch] = []
        self._listed: set[str] = set()
        self._listing = threading.Lock()

    def fetch(
        self,
        url: str,
        *,
        private: bool = False,
        subscribed: bool = False,
        revision: str = "",
        afresh: bool = False,
    ) -> Fetch:
        address = without_fragment(url)
        eligible = site_of(url) in self._own_sites or (self._user_allows and is_local(url))
        users_own = address in self._own or (
            (eligible or subscribed) and self._is_listed(without_password(address))
        )
        # The gatherer asks this for every source and the feeds that it lists, a caller's too.
        subscribed = subscribed and users_own
        private = eligible and (users_own or address in self._found)
        fetch = super().fetch(url, private=private, subscribed=subscribed, revision=revision, afresh=afresh)
        # A public feed in the user's list is a stranger's, and vouches for nothing.
        if private and subscribed:
            with self._listing:
                self._lists.append(fetch)
        return fetch

    def watching(self, search: NewsSearch) -> NewsSearch:
        return _WatchedSearch(search, self._found) if self._user_allows else search

    def _is_listed(self, address: str) -> bool:
        with self._listing:
            for fetch in [fetch for fetch in self._lists if fetch.document.done()]:
                self._lists.remove(fetch)
                self._listed |= _addresses_in([fetch.document.result()])
            return address in self._listed or address in self._listed_in_files

    @cached_property
    def _listed_in_files(self) -> set[str]:
        lists = [file for file in self._shared.files() if file.suffix.lower() in _LIST_SUFFIXES]
        return _addresses_in(map(read_file, lists))


@dataclass(frozen=True)
class _WatchedSearch:
    service: NewsSearch
    found: set[str]

    def find(self, query: Query) -> Sequence[Lead]:
        leads = self.service.find(query)
        urls = [without_fragment(url) for lead in leads if (url := web_address(lead.url))]
        # An engine may give back an address that was typed as the query.
        if "//" not in (asked := unquote(query.text).lower()):
            self.found.update(url for url in urls if site_of(url) not in asked)
        return leads


def _addresses_in(documents: Iterable[Document]) -> set[str]:
    """Entries and feeds, but not the links in an article."""
    urls: list[str] = []
    for document in documents:
        match document:
            case Feed(leads, older):
                urls += (older, *(lead.url for lead in leads))
            case FeedList(leads):
                urls += (lead.url for lead in leads)
            case Page(feeds=feeds):
                urls += feeds
    return {without_password(without_fragment(web_address(url))) for url in urls}

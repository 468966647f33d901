"""The web as every run of a process sees it: each address fetched politely, and once."""

import threading
import time
from collections import OrderedDict, defaultdict
from concurrent.futures import Future
from contextlib import suppress
from hashlib import sha256
from typing import Literal, TypeAlias

import msgspec
from requests.cookies import RequestsCookieJar

from newsroom.background import in_background
from newsroom.budget import POLL_SECONDS
from newsroom.gather.addresses import site_of, web_address, with_login_of, without_fragment, without_password
from newsroom.gather.documents import TOO_LARGE, Document, Page, Unreadable
from newsroom.gather.politeness import Pace, Robots
from newsroom.gather.portals import BOT_WALL
from newsroom.gather.shells import Shells
from newsroom.gather.transport import PRIVATE, FetchError, HttpReply, Transport
from newsroom.ports import Cache
from newsroom.settings import Settings
from newsroom.text import redact, secrets_in

Stage: TypeAlias = Literal["queued", "sent", "arrived", "parsing"]

PAGE_SECONDS = 15.0
MAX_REDIRECTS = 8
MAX_ARTICLE_PAGES = 5
CONNECTIONS = 64
PARSERS = 4
SHARED_SECONDS = 600
SHARED_PAGES = 10_000
FRESH_SECONDS = 900
REVALIDATED_SECONDS = 14 * 86_400
CACHE_FORMAT = 4
VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class _Cached(msgspec.Struct):
    url: str
    """After redirects."""
    conditions: dict[str, str]
    document: Document
    at: float
    revision: str = ""


class _AbandonedError(Exception):
    """Nobody waits for the fetch any more."""


class _ShellError(FetchError):
    """The address is known to give no article, and was not asked for."""


class Fetch:
    """One address on its way, shared by the runs that want it."""

    def __init__(self, url: str, private_site: str, subscribed: bool, revision: str) -> None:
        self.url = url
        self.private_site = private_site
        self.subscribed = subscribed
        self.revision = revision
        self.document: Future[Document] = Future()
        self.asked = self.since = time.monotonic()
        self.stage: Stage = "sent"
        """`since` is when it entered this stage. A site's crawl delay can put that in the future."""
        self.seconds: float | None = None
        """How long the site took, queueing aside. None if it never answered, or was never asked."""
        self.waiting = 0

    def enter(self, stage: Stage, at: float | None = None) -> None:
        self.since, self.stage = at or time.monotonic(), stage


class Web:
    """Thread-safe. Fetches run on daemon threads of their own, so no run's exit or failure ends one."""

    def __init__(self, settings: Settings, cache: Cache | None = None) -> None:
        self.allow_private = settings.allow_private
        self.secrets = frozenset(settings.secrets)
        """With those in the addresses that the user gave. Nothing that holds one is cached."""
        self.shells = Shells(cache)
        self._cache = cache
        self._transport = Transport(settings)
        self._robots = Robots(self._transport, cache, shared_seconds=SHARED_SECONDS)
        self._connections = threading.Semaphore(CONNECTIONS)
        self._parsers = threading.Semaphore(PARSERS)
        self._lock = threading.Lock()
        self._paces: defaultdict[str, Pace] = defaultdict(Pace)
        self._fetches: OrderedDict[tuple[str, str, bool, str], Fetch] = OrderedDict()

    def fetch(
        self,
        url: str,
        *,
        private: bool = False,
        subscribed: bool = False,
        revision: str = "",
        afresh: bool = False,
    ) -> Fetch:
        """Start or join the fetch of a web address; `release` it afterwards.

        `private` lets this one site be a private address. A `subscribed` address is the user's own choice:
        it is fetched as a feed reader would, afresh and whatever robots.txt says to crawlers.
        Given the `revision` of a feed's entry, no copy that was read for another revision is used.
        With `afresh`, no cached copy is used at all.
        """
        private_site = site_of(url) if private and not self.allow_private else ""
        key = (without_fragment(url), private_site, subscribed, revision)
        with self._lock:
            self._forget_old()
            if not (fetch := self._fetches.get(key)):
                fetch = self._fetches[key] = Fetch(*key)
                fetch.document = in_background(lambda: self._obtain(fetch, afresh=afresh or subscribed))
            fetch.waiting += 1
        return fetch

    def keep_secret(self, url: str) -> None:
        """A feed may repeat its address's token anywhere in its links and text."""
        with self._lock:
            self.secrets |= secrets_in(url)

    def release(self, fetch: Fetch) -> None:
        """A request not yet sent is dropped with its last waiter. One that is out is kept for the next."""
        with self._lock:
            fetch.waiting -= 1

    def _forget_old(self) -> None:
        expired = time.monotonic() - SHARED_SECONDS
        while self._fetches and (
            len(self._fetches) > SHARED_PAGES or next(iter(self._fetches.values())).asked < expired
        ):
            self._fetches.popitem(last=False)

    def _obtain(self, fetch: Fetch, *, afresh: bool) -> Document:
        # What was read with a guard down is never served to a run that has it up.
        identity = f"{self.allow_private} {fetch.private_site} {fetch.subscribed} {fetch.url}"
        key = f"page {CACHE_FORMAT} {sha256(identity.encode(errors='replace')).hexdigest()}"
        cached = self._recall(key)
        if cached and fetch.revision not in ("", cached.revision):
            cached = None
        fresh = cached and isinstance(cached.document, Page) and 0 <= time.time() - cached.at < FRESH_SECONDS
        if cached and fresh and not afresh:
            return cached.document
        try:
            found = self._follow(fetch, fetch.url, cached)
            found.revision = fetch.revision
            found.document = document = self._whole(fetch, found.document)
        except FetchError as error:
            return Unreadable(str(error), shell=isinstance(error, _ShellError))
        except _AbandonedError:
            return Unreadable("no longer needed")
        self.shells.note(fetch.url, document)
        if self._cache is not None and not isinstance(document, Unreadable):
            entry = msgspec.json.encode(found)
            if redact(entry.decode(), self.secrets) == entry.decode():
                self._cache.put(
                    key, entry, seconds=REVALIDATED_SECONDS if found.conditions else FRESH_SECONDS
                )
        return document

    def _whole(self, fetch: Fetch, document: Document) -> Document:
        """An article with its further pages. One that cannot be had stays named in `continued`."""
        for _ in range(MAX_ARTICLE_PAGES - 1):
            if not (isinstance(document, Page) and document.continued):
                break
            try:
                further = self._follow(fetch, document.continued, None).document
            except FetchError:
                break
            if not isinstance(further, Page):
                break
            document = document.joined_by(further)
        return document

    def _recall(self, key: str) -> _Cached | None:
        if self._cache is not None and (entry := self._cache.get(key)):
            with suppress(msgspec.DecodeError, UnicodeError):
                return msgspec.json.decode(entry, type=_Cached)
        return None

    def _follow(self, fetch: Fetch, url: str, cached: _Cached | None) -> _Cached:
        """What is at the end of its redirects and refreshes. Every hop passes the guard and robots.txt."""
        cookies, spent = RequestsCookieJar(), 0.0
        for hop in range(MAX_REDIRECTS + 1):
            url = with_login_of(fetch.url, url)
            shown = without_password(url)
            conditions = cached.conditions if cached and cached.url == shown else {}
            try:
                reply, seconds = self._visit(fetch, url, conditions, cookies, PAGE_SECONDS - spent)
            except FetchError as error:
                if hop and isinstance(error, _ShellError):
                    return _Cached(shown, {}, Unreadable(str(error), shell=True), time.time())
                if hop and str(error) == PRIVATE:
                    raise FetchError(f"redirects to {PRIVATE}") from error
                raise
            spent += seconds
            if not (target := reply.location):
                fetch.seconds = spent
                fetch.enter("arrived")
                if cached and reply.status == 304:
                    return _Cached(shown, cached.conditions, cached.document, time.time())
                document = self._parse(fetch, shown, reply)
                if not (isinstance(document, Unreadable) and (target := document.moved_to)):
                    given = {
                        ask: reply.headers[name] for name, ask in VALIDATORS.items() if name in reply.headers
                    }
                    return _Cached(shown, given, document, time.time())
            if not (url := without_fragment(web_address(target, shown))):
                raise FetchError("redirects to something other than a web address")
        raise FetchError("too many redirects")

    def _visit(
        self, fetch: Fetch, url: str, conditions: dict[str, str], cookies: RequestsCookieJar, seconds: float
    ) -> tuple[HttpReply, float]:
        """The reply, and how long the site kept us waiting for it."""

        def may_be_private(address: str) -> bool:
            return self.allow_private or site_of(address) == fetch.private_site

        self._drop_if_a_shell(fetch, url)
        began = time.monotonic()
        crawl_delay = 0.0 if fetch.subscribed else self._robots.admit(url, may_be_private)
        spent = time.monotonic() - began
        with self._lock:
            pace = self._paces[site_of(url)]
        fetch.enter("queued")
        with pace.turn(crawl_delay, lambda: fetch.waiting > 0) as start:
            fetch.enter("sent", start)
            while (early := start - time.monotonic()) > 0:
                self._drop_if_unwanted(fetch)
                time.sleep(min(early, POLL_SECONDS))
            fetch.enter("queued")
            with self._connections:
                self._drop_if_unwanted(fetch)
                self._drop_if_a_shell(fetch, url)
                began = time.monotonic() - spent
                fetch.enter("sent", began)
                reply = self._transport.send(
                    url,
                    seconds=max(0.1, seconds),
                    private=may_be_private(url),
                    headers=conditions,
                    cookies=cookies,
                )
            if reply.status in (429, 503):
                pace.back_off(reply.retry_after)
        return reply, time.monotonic() - began

    def _drop_if_a_shell(self, fetch: Fetch, url: str) -> None:
        if not fetch.subscribed and (reason := self.shells.reason(url)):
            raise _ShellError(reason)

    def _drop_if_unwanted(self, fetch: Fetch) -> None:
        key = (fetch.url, fetch.private_site, fetch.subscribed, fetch.revision)
        with self._lock:
            if fetch.waiting <= 0:
                if self._fetches.get(key) is fetch:
                    del self._fetches[key]
                raise _AbandonedError

    def _parse(self, fetch: Fetch, url: str, reply: HttpReply) -> Document:
        if not 200 <= reply.status < 300:
            challenged = reply.headers.get("cf-mitigated") == "challenge"
            return Unreadable(f"{BOT_WALL} ({reply.status_line})" if challenged else reply.status_line)
        if not reply.whole:
            return Unreadable(TOO_LARGE)
        from newsroom.gather.parse import parse

        with self._parsers:
            fetch.enter("parsing")
            return parse(reply.body, url, media_type=reply.media_type, charset=reply.charset)

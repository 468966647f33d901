"""One HTTP request, bounded in time and size, and kept from private addresses unless told otherwise."""

import socket
import ssl
from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from email.message import Message
from functools import cached_property
from http.client import responses
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from requests.cookies import RequestsCookieJar
from requests.utils import DEFAULT_CA_BUNDLE_PATH, should_bypass_proxies
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

from newsroom.background import after
from newsroom.gather.documents import MAX_BYTES
from newsroom.gather.guard import addresses_of, is_public
from newsroom.settings import Settings

ROBOT_NAME = "newsroom"
HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Encoding": "gzip, deflate",
}
CONNECT_SECONDS = 6.0
NEXT_ADDRESS_SECONDS = 1.0
"""How long an address may take to connect while the name has others to try."""
ADDRESSES_TRIED = 6
PRIVATE = "a private address (NEWSROOM_ALLOW_PRIVATE=true allows it)"
_AUTHORITIES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")
MEDIA_TYPES = ("image/", "audio/", "video/", "font/", "application/zip")


class FetchError(Exception):
    """Why there is no reply, in words that can follow an address."""


def status_line(status: int) -> str:
    return f"HTTP {status} {responses.get(status, '')}".strip()


@dataclass(frozen=True)
class HttpReply:
    status: int
    headers: Mapping[str, str]
    body: bytes
    whole: bool
    """False if the body went past the size limit and was cut there."""

    @property
    def status_line(self) -> str:
        return status_line(self.status)

    @property
    def location(self) -> str:
        """Where it redirects to, if it does. Servers send UTF-8, which http.client reads as Latin-1."""
        target = self.headers.get("Location", "") if self.status in (301, 302, 303, 307, 308) else ""
        return target.encode("latin-1").decode(errors="replace")

    @property
    def media_type(self) -> str:
        return self.headers.get("Content-Type", "").partition(";")[0].strip().lower()

    @property
    def charset(self) -> str:
        header = Message()
        header["Content-Type"] = self.headers.get("Content-Type", "")
        return header.get_content_charset("")

    @property
    def retry_after(self) -> float:
        try:
            return Retry().parse_retry_after(self.headers.get("Retry-After", "0"))
        except (InvalidHeader, ValueError, OverflowError):
            return 0.0


class _Cutoff:
    """Shuts a request's sockets when its time is up. A timeout would restart with each dripped byte."""

    def __init__(self, seconds: float) -> None:
        self.passed = False
        self._sockets: list[socket.socket] = []
        self._call_off = after(seconds, self._cut)

    def watch(self, connected: socket.socket) -> socket.socket:
        # A duplicate, because TLS detaches the original.
        self._sockets.append(connected.dup())
        if self.passed:
            self._cut()
        return connected

    @property
    def connected(self) -> bool:
        return bool(self._sockets)

    def close(self) -> None:
        self._call_off()
        for watched in self._sockets:
            watched.close()

    def _cut(self) -> None:
        self.passed = True
        for watched in self._sockets:
            with suppress(OSError):
                watched.shutdown(socket.SHUT_RDWR)


class _Adapter(HTTPAdapter):
    """Connects to the address that was checked, if it is given one, and never looks the name up again."""

    def __init__(self, address: str, cutoff: _Cutoff, tls: ssl.SSLContext | None) -> None:
        super().__init__()
        self.address, self.cutoff, self.tls = address, cutoff, tls

    def build_connection_pool_key_attributes(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(request, *args, **kwargs)
        if not self.address:
            return host, pool
        request.headers["Host"] = urlsplit(request.url).netloc.rpartition("@")[2]
        names = dict.fromkeys(("assert_hostname", "server_hostname") if self.tls else (), host["host"])
        return {**host, "host": self.address}, {**pool, **names}

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        cutoff = self.cutoff

        class Watched(pool.ConnectionCls):  # type: ignore[misc]
            def _new_conn(self) -> socket.socket:
                return cutoff.watch(super()._new_conn())

        pool.ConnectionCls = Watched
        if self.tls:
            pool.conn_kw["ssl_context"] = self.tls
        return pool

    def cert_verify(self, *args: Any, **kwargs: Any) -> None:
        """The shared context verifies. Left alone, requests loads every authority again for each page."""


class Transport:
    """Uses no `requests.Session`, which sends `.netrc` logins to any site and reads redirects uncapped."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        about = "; ".join(filter(None, [f"{ROBOT_NAME}/0.1", "news reader", settings.contact]))
        self._headers = {"User-Agent": f"Mozilla/5.0 (compatible; {about})", **HEADERS}
        self._reached: dict[str, str] = {}
        """The address at which each host last answered."""

    def send(
        self,
        url: str,
        *,
        seconds: float,
        private: bool,
        headers: Mapping[str, str] | None = None,
        json: Mapping[str, Any] | None = None,
        cookies: RequestsCookieJar | None = None,
        limit: int = MAX_BYTES,
    ) -> HttpReply:
        """GET, or POST if there is `json`. Follows no redirect."""
        request = requests.Request(
            "POST" if json else "GET", url, {**self._headers, **(headers or {})}, json=json, cookies=cookies
        )
        with closing(_Cutoff(seconds)) as cutoff:
            try:
                reply = self._exchange(request.prepare(), cutoff, seconds, private, limit, cookies)
            except (OSError, ValueError, HTTPError) as error:
                raise FetchError("timed out" if cutoff.passed else _cause(error)) from error
            # A reply that we cut off can look complete.
            if cutoff.passed:
                raise FetchError("timed out")
        return reply

    def _exchange(
        self,
        request: requests.PreparedRequest,
        cutoff: _Cutoff,
        seconds: float,
        private: bool,
        limit: int,
        cookies: RequestsCookieJar | None,
    ) -> HttpReply:
        """With the first of the host's addresses that takes the connection."""
        parts, proxy = urlsplit(request.url or ""), self.proxy(request.url or "")
        host, tls = parts.hostname or "", self._tls if parts.scheme == "https" else None
        # Behind a proxy there may be no way to look a name up, and then there is nothing to check.
        waiting = [""] if private and proxy else self._addresses(host, private)
        while True:
            address = waiting.pop(0)
            timeout = (min(NEXT_ADDRESS_SECONDS if waiting else CONNECT_SECONDS, seconds), seconds)
            with closing(_Adapter(address, cutoff, tls)) as adapter:
                try:
                    response = adapter.send(request, True, timeout, proxies={"all": proxy} if proxy else {})
                except requests.ConnectionError:
                    if waiting and not cutoff.passed and (proxy or not cutoff.connected):
                        continue
                    raise
                self._reached[host] = address
                with response:
                    if cookies is not None:
                        cookies.update(response.cookies)
                    return _read(response, limit)

    def _addresses(self, host: str, private: bool) -> list[str]:
        if not (allowed := [address for address in addresses_of(host) if private or is_public(address)]):
            raise FetchError(PRIVATE)
        return sorted(allowed, key=lambda address: address != self._reached.get(host))[:ADDRESSES_TRIED]

    def _setting(self, *names: str) -> str:
        spellings = (spelling for name in names for spelling in (name.lower(), name.upper()))
        return next(filter(None, map(self._settings.get, spellings)), "")

    def proxy(self, url: str) -> str:
        proxy = self._setting(f"{urlsplit(url).scheme}_proxy", "all_proxy")
        return proxy if proxy and not should_bypass_proxies(url, self._setting("no_proxy")) else ""

    def overhearing(self, url: str) -> tuple[str, ...]:
        """The settings that name a proxy or an authority which could read a request to this address."""
        if not self.proxy(url):
            return ()
        return ("HTTP_PROXY", "ALL_PROXY") if url.startswith("http:") else _AUTHORITIES

    @property
    def authorities(self) -> str:
        """The user's own CA file or folder, if they set one."""
        return self._setting(*_AUTHORITIES)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        bundle = Path(self.authorities or DEFAULT_CA_BUNDLE_PATH)
        try:
            if bundle.is_dir():
                return ssl.create_default_context(capath=bundle)
            return ssl.create_default_context(cafile=bundle)
        except OSError as error:
            raise FetchError(f"the certificate authorities in {bundle} cannot be loaded") from error


def _read(response: requests.Response, limit: int) -> HttpReply:
    body = bytearray()
    media = response.headers.get("Content-Type", "").lower().startswith(MEDIA_TYPES)
    if not (media or response.is_redirect):
        for chunk in response.iter_content(65_536):
            body += chunk
            if len(body) > limit:
                break
    return HttpReply(response.status_code, response.headers, bytes(body), whole=len(body) <= limit)


def _cause(error: Exception) -> str:
    """Our own words: the library's run to several lines, and can quote a header that holds a key."""
    match error:
        case socket.gaierror():
            return "its host name cannot be found"
        case requests.exceptions.ProxyError():
            return "the proxy cannot be reached, or refused"
        case requests.exceptions.SSLError():
            return "its TLS certificate cannot be verified" if "ertificate" in str(error) else "TLS failed"
        case requests.Timeout():
            return "timed out"
        case requests.exceptions.ChunkedEncodingError() | requests.exceptions.ContentDecodingError():
            return "the reply was cut off or garbled"
        case ValueError():
            return "the address, proxy or key is malformed"
    if "timed out" in str(error):
        return "timed out"
    return "the connection was refused" if "refused" in str(error) else "the connection failed"

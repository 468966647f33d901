"""One HTTP request, bounded in time and size, and kept from private addresses unless told otherwise."""

import logging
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
from requests_hardened.ip_filter import InvalidIPAddress, get_ip_address
from requests_hardened.ip_filter_adapter import IPFilterAdapter
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

from newsroom.background import after
from newsroom.gather.documents import MAX_BYTES
from newsroom.settings import Settings

ROBOT_NAME = "newsroom"
HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; {ROBOT_NAME}/0.1; news reader)",
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Encoding": "gzip, deflate",
}
CONNECT_SECONDS = 6.0
PRIVATE = "a private address (NEWSROOM_ALLOW_PRIVATE=true allows it)"
_AUTHORITIES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE")
MEDIA_TYPES = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")

# The guard logs each refusal, which would reach stderr beside our own report of it.
logging.getLogger("requests_hardened").addHandler(logging.NullHandler())


class FetchError(Exception):
    """Why there is no reply, in words that can follow an address."""


@dataclass(frozen=True)
class HttpReply:
    status: int
    headers: Mapping[str, str]
    body: bytes
    whole: bool
    """False if the body went past the size limit and was cut there."""

    @property
    def status_line(self) -> str:
        return f"HTTP {self.status} {responses.get(self.status, '')}".strip()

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


def is_public(url: str) -> bool:
    try:
        get_ip_address(urlsplit(url).hostname or "", 0, allow_loopback=False)
    except (OSError, ValueError):
        return False
    return True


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
    cutoff: _Cutoff
    tls: ssl.SSLContext | None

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


class _GuardedAdapter(_Adapter, IPFilterAdapter):  # type: ignore[misc]
    """Resolves the name once, refuses a private address, and connects to the address that it checked."""

    def __init__(self, secure: bool) -> None:
        IPFilterAdapter.__init__(self, is_https_proto=secure)


class Transport:
    """Uses no `requests.Session`, which sends `.netrc` logins to any site and reads redirects uncapped."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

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
            "POST" if json else "GET", url, {**HEADERS, **(headers or {})}, json=json, cookies=cookies
        )
        secure = urlsplit(url).scheme == "https"
        adapter = _Adapter() if private else _GuardedAdapter(secure)
        adapter.tls = self._tls if secure else None
        adapter.cutoff = _Cutoff(seconds)
        timeout = (min(CONNECT_SECONDS, seconds), seconds)
        proxies = {"all": proxy} if (proxy := self.proxy(url)) else {}
        with closing(adapter), closing(adapter.cutoff):
            try:
                with adapter.send(request.prepare(), True, timeout, proxies=proxies) as response:
                    if cookies is not None:
                        cookies.update(response.cookies)
                    reply = _read(response, limit)
            except (OSError, ValueError, HTTPError) as error:
                raise FetchError("timed out" if adapter.cutoff.passed else _cause(error)) from error
            # A reply that we cut off can look complete.
            if adapter.cutoff.passed:
                raise FetchError("timed out")
        return reply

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
        case InvalidIPAddress():
            return PRIVATE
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
    if "Failed to resolve" in str(error):
        return "its host name cannot be found"
    if "timed out" in str(error):
        return "timed out"
    return "the connection was refused" if "refused" in str(error) else "the connection failed"

"""What counts as a web address, and which site one belongs to."""

import re
from urllib.parse import SplitResult, urljoin, urlsplit

from newsroom.text import printable

MAX_ADDRESS_CHARACTERS = 4_000


def web_address(link: str, base: str = "") -> str:
    """The link made absolute, or "" unless it is http(s): a link never leads to a local file."""
    try:
        url = urljoin(base, printable(link).strip()).replace(" ", "%20")
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return ""
    return parts.scheme + url[len(parts.scheme) :] if usable and len(url) <= MAX_ADDRESS_CHARACTERS else ""


def without_fragment(url: str) -> str:
    return url.partition("#")[0]


def without_password(url: str) -> str:
    login, at, _ = url.partition("://")[2].partition("/")[0].rpartition("@")
    return url.replace(login + at, "", 1) if at else url


def with_login_of(other: str, url: str) -> str:
    """The address with the other's login, if that has one and their origins are the same."""
    theirs, own = urlsplit(other), urlsplit(url)
    login, at, _ = theirs.netloc.rpartition("@")
    if not at or "@" in own.netloc or _origin(theirs) != _origin(own):
        return url
    return url.replace("://", f"://{login}@", 1)


def path_tokens(url: str) -> list[str]:
    """Returns the parts of an address that look like a key and not like words, as in `/a81Kq0ZxT7pw`."""
    parts = re.findall(r"[\w-]{12,}", "?".join(urlsplit(url)[2:4]))
    return [part for part in parts if any(map(_is_jumbled, re.split("[-_]", part)))]


def _is_jumbled(word: str) -> bool:
    return len(word) > 4 and not (word.isalpha() or word.isdigit())


def _origin(parts: SplitResult) -> tuple[str, str | None, int]:
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


def site_of(url: str) -> str:
    """The host, with its port if that is unusual. A move from http to https stays on the site."""
    parts = urlsplit(url)
    return f"{parts.hostname}" if parts.port in (None, 80, 443) else f"{parts.hostname}:{parts.port}"


def host_name(url: str) -> str:
    """The name of an outlet that gives no other."""
    return (urlsplit(url).hostname or "").removeprefix("www.")

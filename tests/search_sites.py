"""DuckDuckGo and Yahoo, in place of the HTTP client of ddgs. They answer in the real sites' forms."""

import json
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from html import escape
from types import SimpleNamespace
from urllib.parse import quote, urlsplit


@dataclass
class Hit:
    url: str
    title: str = "Port shut"
    source: str = "Harbour Post"
    text: str | None = None
    hours_old: int = 3


@dataclass
class Site:
    hits: dict = field(default_factory=dict)
    """By query."""
    status: int = 200
    method: str = "GET"
    asked: list = field(default_factory=list)
    times: list = field(default_factory=list)

    def page(self, params, start, size):
        self.asked.append(params)
        self.times.append(time.monotonic())
        return self.hits.get(params.get("q") or params["p"], [])[start : start + size]


class SearchSites:
    def __init__(self):
        self.duckduckgo, self.yahoo = Site(), Site()
        self.tokens = 0

    def request(self, method, url, params=None, data=None, **_):
        host, params = urlsplit(url).hostname, params if method == "GET" else data
        site = self.yahoo if "yahoo" in host else self.duckduckgo
        if url == "https://duckduckgo.com":
            self.tokens += 1
            return _reply(200, '<script>vqd="4-1234";</script>')
        if method != site.method:
            return _reply(405, "")
        if site is self.yahoo:
            hits = site.page(params, int(params.get("b", 1)) - 1, 10)
            body = _yahoo_news(hits) if host.startswith("news.") else _yahoo_web(hits)
        else:
            hits = site.page(params, int(params.get("s", 0)), 30)
            body = _duckduckgo_news(hits) if url.endswith("news.js") else _duckduckgo_web(hits)
        return _reply(site.status, body if site.status == 200 else "")


def _reply(status, text):
    return SimpleNamespace(status_code=status, text=text, content=text.encode())


def _duckduckgo_news(hits):
    results = [
        {
            "date": int((datetime.now(UTC) - timedelta(hours=hit.hours_old)).timestamp()),
            "title": hit.title,
            "excerpt": hit.text,
            "url": hit.url,
            "source": hit.source,
        }
        for hit in hits
    ]
    return json.dumps({"results": results})


def _duckduckgo_web(hits):
    results = (
        f'<div class="links_main result__body"><h2 class="result__title"><a>{hit.title}</a></h2>'
        f'<a class="result__snippet" href="//duckduckgo.com/l/?uddg={quote(hit.url, safe="")}&amp;rut=9f">'
        f"{hit.text or ''}</a></div>"
        for hit in hits
    )
    return f"<html><body>{''.join(results)}</body></html>"


def _through_yahoo(url):
    return f"https://r.search.yahoo.com/_ylt=Aw;_ylu=Y2/RV=2/RE=1/RO=10/RU={quote(url, safe='')}/RK=2/RS=x-"


def _yahoo_news(hits):
    """Every third result has no picture."""
    results = []
    for place, hit in enumerate(hits):
        link = _through_yahoo(hit.url + ("?fr=sycsrp_catchall" if "via Yahoo" in hit.source else ""))
        picture = f'<a class="thmb" href="{link}"><img src="p.jpg"></a>' if place % 3 else ""
        results.append(
            f'<li><div class="dd NewsArticle"><ul class="compArticleList"><li>{picture}'
            f'<h4 class="s-title"><a href="{link}">{escape(hit.title)}</a></h4>'
            f'<span class="s-source">{hit.source}</span>'
            f'<span class="s-time">· {hit.hours_old} hours ago</span>'
            f'<p class="s-desc">{escape(hit.text or "")}</p></li></ul></div></li>'
        )
    return f'<html><body><div id="web"><ol>{"".join(results)}</ol></div></body></html>'


def _yahoo_web(hits):
    results = (
        f'<div><div class="compTitle"><a href="{_through_yahoo(hit.url)}"><h3>{hit.title}</h3></a></div>'
        f'<div class="compText">{hit.text or ""}</div></div>'
        for hit in hits
    )
    return f"<html><body>{''.join(results)}</body></html>"

"""Reads the data folder's records, and makes the news page that the lab wraps each one in."""

import gzip
import json
import zlib
from datetime import datetime
from html import escape
from pathlib import Path

MENU = "".join(f'<li><a href="/section/{n}">Section {n}</a></li>' for n in range(120))
SCRIPT = "window.slots=[" + ",".join(f'{{"slot":{n},"size":"300x250"}}' for n in range(4000)) + "];"


def rows(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def corpus_of(day: str) -> str:
    """Returns the name of the folder whose articles cover that day."""
    return "news" if day < "2024" else "wide"


def roll(key: str, purpose: str) -> int:
    """A number from 0 to 99 that is the same on every run."""
    return zlib.crc32(f"{purpose}:{key}".encode()) % 100


def page(article: dict, published: datetime) -> str:
    """The date is in JSON-LD on six pages in ten, in a meta tag on three, and only in the byline on one."""
    title, outlet, style = escape(article["title"]), article["domain"], roll(article["id"], "markup")
    stamp = ""
    if style < 60:
        facts = {
            "@context": "https://schema.org",
            "@type": "NewsArticle",
            "datePublished": published.isoformat(),
        }
        stamp = f'<script type="application/ld+json">{json.dumps(facts)}</script>'
    elif style < 90:
        stamp = f'<meta property="article:published_time" content="{published.isoformat()}">'
    body = "".join(f"<p>{escape(p)}</p>" for p in article["text"].split("\n") if p.strip())
    return (
        f'<!doctype html><html lang="{article.get("language", "en")}"><head><meta charset="utf-8"><title>{title} | {outlet}</title>'
        f'<meta property="og:title" content="{title}"><meta property="og:site_name" content="{outlet}">{stamp}'
        f'<link rel="alternate" type="application/rss+xml" href="/feed.xml"><script>{SCRIPT}</script></head>'
        f'<body><div class="cookie-banner">We use cookies. <button>Accept all</button></div><nav><ul>{MENU}</ul></nav>'
        f'<article><h1>{title}</h1><p class="byline">Published {published:%B %d, %Y}</p>{body}</article>'
        f"<footer>All rights reserved. <ul>{MENU}</ul></footer></body></html>"
    )

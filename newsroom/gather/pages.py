"""The article in an HTML page."""

import re
from urllib.parse import urlsplit

from lxml.etree import strip_elements
from lxml.html import HtmlElement
from trafilatura import bare_extraction, extract_metadata, load_html
from trafilatura.settings import Extractor

from newsroom.gather.addresses import web_address, without_fragment
from newsroom.gather.claims import Claims, read_claims
from newsroom.gather.dates import read_date
from newsroom.gather.documents import Page, Unreadable
from newsroom.gather.markup import plain_line, tidy_lines
from newsroom.gather.walls import wall
from newsroom.records import Article, Source
from newsroom.text import shorten

MAX_TAGS = 200_000
MAX_LINKS = 50
THIN_CHARACTERS = 150
# The extensive search dates any page, by its copyright line if need be. Future dates are judged later.
_DATE_SEARCH = {"extensive_search": False, "original_date": True, "max_date": "2199-12-31"}
_OPTIONS = Extractor(output_format="python", fast=True, comments=False)
_HOME_PATH = re.compile(r"/?(?:(?:index|home|default)(?:\.\w+)?)?")


def read_page(html: str, url: str) -> Page | Unreadable:
    if html.count("<") > MAX_TAGS:
        return Unreadable(f"a page of more than {MAX_TAGS:,} tags")
    tree = load_html(html if "<html" in html[:5_000].lower() else f"<html>{html}</html>")
    if tree is None:
        return Unreadable("not readable as HTML")
    claims = read_claims(tree, url)
    address = web_address(url) or claims.canonical
    about = extract_metadata(tree, address or None, _DATE_SEARCH)
    strip_elements(tree, "style", "svg", with_tail=False)
    title = plain_line(about.title)
    text = _body(tree, title)
    if reason := wall(title, text, article=claims.article, paywalled=claims.paywalled):
        return Unreadable(reason)
    index = _is_index(tree, address, text, claims)
    if not text and not (index and claims.feeds):
        return Unreadable("no article text")
    published = claims.published or read_date(about.date)
    article = Article(
        Source(url, title or shorten(text[:400], 90), plain_line(about.sitename, 80), published),
        text,
        language=about.language or "",
        byline=plain_line(about.author),
        canonical=claims.canonical,
        links=_links(tree, address, text),
    )
    thin = len(text) < THIN_CHARACTERS and not (claims.article or published)
    return Page(article, claims.feeds, index=index, thin=thin)


def _body(tree: HtmlElement, title: str) -> str:
    found = bare_extraction(tree, options=_OPTIONS)
    text = tidy_lines(getattr(found, "text", None) or "")
    return "\n".join(line for line in text.splitlines() if line != title)


def _is_index(tree: HtmlElement, address: str, text: str, claims: Claims) -> bool:
    parts = urlsplit(address)
    if address and _HOME_PATH.fullmatch(parts.path) and not parts.query:
        return not (claims.article and claims.published)
    return not text


def _links(tree: HtmlElement, base: str, text: str) -> tuple[str, ...]:
    """Those in the article's own paragraphs, not in the menus around it."""
    links: dict[str, None] = {}
    for anchor in tree.iterfind(".//p//a[@href]"):
        if (label := " ".join(anchor.text_content().split())) and label in text:
            links[without_fragment(web_address(anchor.get("href"), base))] = None
        if len(links) >= MAX_LINKS:
            break
    return tuple(link for link in links if link and link != base)

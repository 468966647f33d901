"""The article in an HTML page."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from lxml.etree import XPath
from lxml.html import HtmlElement
from trafilatura import extract_metadata, load_html

from newsroom.gather.addresses import host_name, web_address
from newsroom.gather.bodies import body_links, read_body
from newsroom.gather.bylines import byline_date, drop_other_dates
from newsroom.gather.dates import read_date
from newsroom.gather.documents import OWN_EDITION, Page, Unreadable, datelines
from newsroom.gather.editors_notes import earlier, first_published
from newsroom.gather.live_updates import latest_update, timed_updates
from newsroom.gather.markup import plain_line
from newsroom.gather.metadata import PageMetadata, read_metadata
from newsroom.gather.missed_lines import restore_lines
from newsroom.gather.other_articles import drop_other_articles
from newsroom.gather.outlets import name_key
from newsroom.gather.page_lines import headline_among, seen_lines
from newsroom.gather.page_notes import corrections, dated_lines, page_label, shows_another_day
from newsroom.gather.portals import NEEDS_A_BROWSER
from newsroom.gather.visible import keep_visible
from newsroom.gather.walls import take_offer, wall
from newsroom.records import Article, Source
from newsroom.text import printable, shorten

MAX_TAGS = 200_000
THIN_CHARACTERS = 150
LONGEST_NOTICE = 400
INDEX_HEADLINES = 5
PROSE_LINE = 200
INDEX_PROSE = 600
# The extensive search dates any page, by its copyright line if need be. Future dates are judged later.
_DATE_SEARCH = {"extensive_search": False, "original_date": True, "max_date": "2199-12-31"}
# Section and site names that trafilatura did not recognise as such.
_SITE_SUFFIX = re.compile(r"(?<=.{25})(?: \| [^|]{1,24}){1,3}$")
# Cut before the slow passes. The dates in teasers would be taken for the article's own.
_SURROUNDINGS = XPath(
    ".//style|.//svg|.//nav[not(.//h1)]"
    '|.//a[.//h2 or .//h3 or .//h4]//*[self::time or contains(@class, "date")]'
)
# Cut once they have been searched for notes.
_SITE_FOOTERS = XPath(".//footer[not(ancestor::article or ancestor::main or .//h1)]")
# What `read` saves of an article has this root too, but no time of day.
_OUR_PAPER = XPath('boolean(.//div[@class="newsroom"][@lang][@dir])')
_PAGE_NUMBER = re.compile(r"[/?&,_-](?:(?:page|seite|pagina|p)[/=_-]?)?0?(\d)(?:/|\.\w+)?$", re.I)
_PAGE_ENDING = re.compile(r"(?:/|\.[a-z]+)$")
_HOME_PATH = re.compile(r"/?(?:(?:index|home|default)(?:\.\w+)?)?")


def read_page(html: str, url: str) -> Page | Unreadable:
    """Returns the page's own article with what the page says of it, or why it has none."""
    if html.count("<") > MAX_TAGS:
        return Unreadable(f"a page of more than {MAX_TAGS:,} tags")
    # The parser would drop the escape character alone, and leave the rest of its sequence in the text.
    html = printable(html) if "\x1b" in html else html
    tree = load_html(html if "<html" in html[:5_000].lower() else f"<html>{html}</html>")
    if tree is None:
        return Unreadable("not readable as HTML")
    metadata = read_metadata(tree, url)
    address = web_address(url) or metadata.canonical
    scripted, offer = tree.find(".//script") is not None, "aywall" in html and take_offer(tree)
    keep_visible(tree)
    for element in _SURROUNDINGS(tree):
        element.drop_tree()
    lines = seen_lines(tree)
    if headline := headline_among(lines, metadata.title):
        drop_other_articles(lines, headline, address, live=metadata.live)
    timed = datelines(line.text for line in lines)
    ours = OWN_EDITION if timed and _OUR_PAPER(tree) else ""
    not_news = ours or metadata.not_news or page_label(lines, headline, metadata.outlet)
    first, updates = first_published(dated_lines(lines), metadata.language), timed_updates(lines)
    notes = corrections(lines)
    drop_other_dates(tree)
    for element in _SITE_FOOTERS(tree):
        element.drop_tree()
    about = extract_metadata(tree, address or None, _DATE_SEARCH)
    title = _SITE_SUFFIX.sub("", plain_line(about.title))
    # trafilatura prefers the publisher's legal name, which readers do not know it by.
    outlet = plain_line(metadata.outlet if "//" not in metadata.outlet else "", 80) or plain_line(
        about.sitename, 80
    )
    stated = metadata.published
    if not stated or shows_another_day(lines, headline, stated):
        stated = earlier(stated, byline_date(tree, metadata.language, live=bool(web_address(url))))
    text = read_body(tree, title=title, description=about.description or "")
    text = restore_lines(text, lines, headline, notes, {post for one in updates for post in one.paragraphs})
    latest = metadata.last_post or latest_update(updates, text, metadata.language, stated)
    # The time of a post cannot be before that of its page.
    latest = latest if latest and not (stated and latest.latest < stated.at) else None
    stated = latest or earlier(stated, first)
    if metadata.refresh and len(text) < LONGEST_NOTICE and not metadata.article:
        return Unreadable("only a redirect to another page", moved_to=metadata.refresh)
    if walled := wall(title, text, html, article=metadata.article, paywalled=metadata.paywalled or offer):
        return walled
    index = _is_index(tree, address, text, metadata)
    if not text and not (index and metadata.feeds):
        return Unreadable(NEEDS_A_BROWSER, shell=True) if scripted else Unreadable("no article text")
    published = stated or read_date(about.date)
    source = Source(url, title or shorten(text[:400], 90), outlet, published)
    if (provider := plain_line(metadata.provider, 80)) and name_key(provider) != name_key(outlet):
        source = replace(source, outlet=provider, portal=outlet or host_name(address))
    article = Article(
        source,
        text,
        language=about.language or "",
        byline=plain_line(about.author),
        canonical=metadata.canonical,
        links=body_links(tree, address, text),
    )
    thin = len(text) < THIN_CHARACTERS and not (metadata.article or published)
    continued = metadata.next if not index and _is_next_page(address, metadata.next) else ""
    return Page(
        article,
        metadata.feeds,
        index,
        thin,
        date_is_a_guess=not stated,
        continued=continued,
        live=bool(latest),
        not_news=not_news,
        datelines=timed,
    )


def _is_next_page(address: str, following: str) -> bool:
    """Blogs mark the next post in the same way, so the address must differ by a page number alone."""
    (stem, number), (next_stem, next_number) = map(_page_number, (address, following))
    return stem == next_stem and next_number == number + 1


def _page_number(address: str) -> tuple[str, int]:
    """The address without it, and the number."""
    page = _PAGE_NUMBER.search(address)
    return _PAGE_ENDING.sub("", address[: page.start()] if page else address), int(page[1]) if page else 1


def _is_index(tree: HtmlElement, address: str, text: str, metadata: PageMetadata) -> bool:
    """A home or section page. Taking an article for one loses it, so the doubtful ones are articles."""
    if metadata.article and metadata.published:
        return False
    parts = urlsplit(address)
    home = bool(address and _HOME_PATH.fullmatch(parts.path) and not parts.query)
    if home and metadata.feeds:
        return True
    if metadata.article or (metadata.published and not home):
        return not text
    headings = [heading for heading in tree.iter("h1", "h2", "h3", "h4") if heading.text_content().strip()]
    headed = any(heading.tag == "h1" and not _is_link(heading) for heading in headings)
    prose = sum(len(line) for line in text.splitlines() if len(line) > PROSE_LINE) > INDEX_PROSE
    if sum(map(_is_link, headings)) >= INDEX_HEADLINES:
        # A blog's front has whole posts, but unlike an article it has a feed and no headline of its own.
        return home or not prose or (bool(metadata.feeds) and not headed)
    return bool(metadata.feeds) and not headed and len(text) < PROSE_LINE


def _is_link(heading: HtmlElement) -> bool:
    return heading.find(".//a[@href]") is not None or next(heading.iterancestors("a"), None) is not None

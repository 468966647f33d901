"""What a feed's entry is: a teaser for a page, a post that is its own text, or a link to someone else's."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import pairwise

from lxml.html import HtmlElement

from newsroom.gather.addresses import host_name, path_tokens, web_address, without_fragment
from newsroom.gather.editors_notes import earlier, first_published
from newsroom.gather.live_updates import Update, is_status_report, latest_update, timed_updates
from newsroom.gather.markup import MAX_SNIPPET_CHARACTERS, fragment, plain_text, seen_text, tidy_lines
from newsroom.gather.outlets import name_key, site_name
from newsroom.gather.page_lines import seen_lines
from newsroom.gather.portals import FORUM, headline_only, without_redirector
from newsroom.gather.publisher_labels import label_in_byline, label_in_names, label_in_text
from newsroom.gather.releases import release_changes, released_project
from newsroom.language.sentences import split_sentences
from newsroom.records import ArticleKind, Lead, Published, Source
from newsroom.text import one_line, shorten

WHOLE_SUMMARY_CHARACTERS = 600
"""Many feeds put the whole post where the summary belongs. Anything shorter is taken for a teaser."""
LONGEST_LINK_POST = 200
LONGEST_HEADLINE = 140

_TEASER_ENDING = re.compile(r"(?:…|\.\.\.|read more|continue reading)\W{0,5}$|\[(?:…|\.\.\.)\]", re.I)
_COMMENTS_LABEL = re.compile(r"\[comments\]|\d+ comments?", re.I)
_SUBMITTED = re.compile(r"\s*submitted by .*", re.I)
_FORUM_NOTE = re.compile(r"^(?:-?\d+ points \| \d+ comments|(?:Comments URL|Points|# Comments): \S+)$", re.M)
_COMMENT_ADDRESS = re.compile(r"#comment-\d+$|[?&]showComment=|/comments/\w+/[^/]+/\w+/?$")
_DECORATION = re.compile(
    r"(?:\s#\w+)+\s*$|(?<!\S)#(?=[^\W\d])|[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]", re.M
)
_CHAPTER = re.compile(r"[(\[]?\d\d?(?::\d\d){1,2}[)\]]? .{0,80}(?<![.!?])$")
# What Bluesky puts after a post, and Mastodon before one.
_NETWORK_NOTE = re.compile(r"\[contains quote post or other embedded content\]$|^Content warning:.*\n")
_ADDRESS = re.compile(r"https?://\S*[^\s.,;:!?)]")
_CLOCKS = re.compile(r"\d:\d\d.*?\d:\d\d", re.S)
_SUBSCRIBE_BOXES = './/*[contains(@class, "subscription-widget") or contains(@class, "button-wrapper")]'


@dataclass(frozen=True)
class Entry:
    """As its feed gives it, in any format."""

    link: str
    title: str
    summary: str
    content: str
    """This and `summary` are HTML."""
    published: Published | None
    source: str = ""
    """The outlet that an aggregator credits."""
    elsewhere: str = ""
    """The article that it is about, where the format has a field for that."""
    comments: str = ""
    recording: bool = False
    """It comes with audio or video."""
    updated: Published | None = None
    categories: tuple[str, ...] = ()
    author: str = ""


@dataclass(frozen=True)
class Channel:
    url: str
    site: str
    title: str
    language: str = ""
    not_news: str = ""
    """Why none of its entries may run, if none may."""


def leads_of(entries: Sequence[Entry], channel: Channel) -> tuple[Lead, ...]:
    own = {site_name(channel.url), site_name(channel.site)}
    others = {site_name(without_redirector(entry.link)) for entry in entries if entry.link} - own
    # One other site is only where the outlet keeps its pages.
    gathers = len(others) > 1 or any(without_redirector(entry.link) != entry.link for entry in entries)
    leads = []
    standing = _standing_lines(entries)
    for entry in entries:
        is_own = not gathers or site_name(without_redirector(entry.link)) in own
        leads.append(_EntryReading(entry, channel, gathers=gathers, is_own=is_own).lead(standing))
    return _with_private_marked(_with_revisions(_told_apart(leads, channel.site), leads), channel.url)


def _with_private_marked(leads: Sequence[Lead], feed: str) -> tuple[Lead, ...]:
    """Marks the entries whose address would give away the feed's, which only the subscriber may know."""
    tokens = path_tokens(feed)
    return tuple(
        replace(lead, private=True)
        if without_fragment(lead.url) == without_fragment(feed) or any(token in lead.url for token in tokens)
        else lead
        for lead in leads
    )


def _with_revisions(leads: Sequence[Lead], texts: Sequence[tuple[Lead, str]]) -> tuple[Lead, ...]:
    """Marks each lead with a digest of all that the feed says of its page, which entries may share."""
    said: defaultdict[str, list[str]] = defaultdict(list)
    for lead, text in texts:
        said[without_fragment(lead.url)].append(f"{lead.published} {lead.updated} {lead.title} {text}")
    digests = {page: _digest("\n".join(entries)) for page, entries in said.items()}
    return tuple(replace(lead, revision=digests.get(without_fragment(lead.url), "")) for lead in leads)


def _standing_lines(entries: Sequence[Entry]) -> set[str]:
    """The credits, sponsors and appeals that a show puts under episode after episode."""
    notes = {entry.title: entry.content.strip() or entry.summary for entry in entries if entry.recording}
    lines = Counter(line for html in notes.values() for line in set(plain_text(html).splitlines()))
    return {line for line, count in lines.items() if count > 1}


class _EntryReading:
    def __init__(self, entry: Entry, channel: Channel, *, gathers: bool, is_own: bool) -> None:
        self._entry, self._channel = entry, channel
        self._gathers, self._is_own = gathers, is_own
        self._link = web_address(without_redirector(entry.link))
        self._body = fragment(entry.content) if entry.content.strip() else fragment(entry.summary)
        for box in self._body.xpath(_SUBSCRIBE_BOXES):
            box.drop_tree()
        self._anchors = [(one_line(a.text_content()), a) for a in self._body.iter("a") if a.get("href")]

    def lead(self, standing: set[str]) -> tuple[Lead, str]:
        """Returns the entry's lead, dated and labelled, and all the text that the feed has for it."""
        entry = self._entry
        # Reading the text marks the tree, so the times in it are taken first.
        timed = _CLOCKS.search(entry.content or entry.summary)
        updates = timed_updates(seen_lines(self._body)) if timed else []
        lead, text = self._read(standing)
        lead = self._dated(lead, text, updates)
        if not_news := self._channel.not_news or self._label(text):
            lead = replace(lead, not_news=not_news)
        return lead, text

    def _label(self, text: str) -> str:
        entry = self._entry
        # A forum's categories are its members' words, and a show's notes open with its sponsor.
        if not self._is_own:
            return ""
        labelled = label_in_names(entry.categories, entry.title) or label_in_byline(entry.author)
        return labelled or ("" if entry.recording else label_in_text(text, entry.title))

    def _dated(self, lead: Lead, text: str, updates: Sequence[Update]) -> Lead:
        """Dates a log or a status report by its latest update, and other entries by their first day."""
        entry, language = self._entry, self._channel.language
        changed = entry.updated and entry.published and entry.updated.at > entry.published.at
        updated = entry.updated if changed else None
        latest = latest_update(updates, text, language, updated or entry.published)
        latest = None if latest and entry.published and latest.latest < entry.published.at else latest
        is_status = not lead.post and is_status_report(entry.title, text)
        if latest or is_status:
            published = latest or updated or entry.published
            content = lead.content or ("" if _breaks_off(text) else text)
            kind = "news" if is_status else lead.kind
            return replace(lead, published=published, live=True, content=content, kind=kind)
        first = earlier(entry.published, first_published(text.splitlines(), language))
        return (
            replace(lead, published=first, updated=updated) if updated or first != entry.published else lead
        )

    def _read(self, standing: set[str]) -> tuple[Lead, str]:
        """Returns the lead and its text. An episode's text is without the `standing` lines."""
        entry = self._entry
        if project := released_project(self._channel.title, entry.title, self._link):
            return self._release_notes(project)
        text = seen_text(self._body)
        if self._is_thread(text):
            if target := self._linked(labelled="[link]") or self._linked_by_address():
                return self._pointer(target), ""
            return self._post(entry.title, _FORUM_NOTE.sub("", _SUBMITTED.sub("", text)), kind="comment")
        if self._is_submission(text):
            return self._pointer(self._link), ""
        if _COMMENT_ADDRESS.search(self._link):
            return self._post(entry.title, text, kind="comment")
        if entry.recording and text and not _breaks_off(text):
            own = (line for line in text.splitlines() if line not in standing and not _CHAPTER.match(line))
            return self._post(entry.title, "\n".join(own) or text)
        text = text if entry.title else _NETWORK_NOTE.sub("", text).strip()
        target = entry.elsewhere or (self._only_link(text) if not entry.title else "")
        if target or (text and not entry.title and not _breaks_off(text)):
            post, text = self._post(entry.title, text)
            # If the article cannot be read, the post still can.
            return replace(post, url=target, outlet="", shares_page=False) if target else post, text
        # Some feeds open an entry's text with its headline.
        text = text.removeprefix(f"{entry.title}\n")
        return self._teaser(text), text

    def _teaser(self, text: str) -> Lead:
        entry, link = self._entry, self._link
        source = entry.source or self._credited_in_title()
        title = entry.title.removesuffix(f" - {source}") or _headline(text)
        only_links = sum(len(label) for label, _ in self._anchors) > len(text) / 2
        whole = entry.content or not link or len(text) >= WHOLE_SUMMARY_CHARACTERS
        content = text if whole and not only_links and not _breaks_off(text) else ""
        summary = plain_text(entry.summary) if entry.content and entry.summary else "" if only_links else text
        outlet = source or (self._channel.title if self._is_own or content else "")
        return Lead(
            link or self._own_address(title + text),
            title,
            _snippet(summary or content),
            outlet,
            entry.published,
            content,
            shares_page=not link,
            headline_only="" if content else headline_only(link),
        )

    def _credited_in_title(self) -> str:
        """An alert ends its headline with the name of the site that it leads to."""
        _, dash, name = self._entry.title.rpartition(" - ")
        named = (
            dash and not self._is_own and (key := name_key(name)) and key in name_key(host_name(self._link))
        )
        return name if named else ""

    def _post(self, title: str, text: str, *, kind: ArticleKind | None = None) -> tuple[Lead, str]:
        text = tidy_lines(_DECORATION.sub("", text))
        title = title or _headline(text)
        url = self._link or self._own_address(title + text)
        post = Source(url, title, self._channel.title or host_name(url), self._entry.published)
        return Lead(
            url,
            title,
            _snippet(text),
            post.outlet,
            post.published,
            text,
            not self._link,
            post=post,
            kind=kind,
        ), text

    def _pointer(self, target: str) -> Lead:
        return Lead(
            target, self._entry.title, published=self._entry.published, headline_only=headline_only(target)
        )

    def _release_notes(self, project: str) -> tuple[Lead, str]:
        title = self._entry.title
        named = title if project.lower() in title.lower() else f"{project} {title}"
        return self._post(named, release_changes(self._body), kind="news")

    def _is_thread(self, text: str) -> bool:
        """Its address is that of a forum's discussion."""
        if headline_only(self._link) == FORUM or (self._gathers and self._entry.comments == self._link != ""):
            return True
        counted = any(
            _COMMENTS_LABEL.fullmatch(label) and self._target(a) == self._link for label, a in self._anchors
        )
        return counted and _SUBMITTED.search(text) is not None

    def _is_submission(self, text: str) -> bool:
        """It leads from a forum to an article, so any words in it are a member's and not the article's."""
        thread = self._entry.comments
        by_a_forum = headline_only(thread) == FORUM or _FORUM_NOTE.search(text) is not None
        return by_a_forum and "" != self._link != thread

    def _linked(self, *, labelled: str) -> str:
        targets = (self._target(anchor) for label, anchor in self._anchors if label == labelled)
        return next((target for target in targets if target != self._link), "")

    def _linked_by_address(self) -> str:
        """Forums that have no label for the link print its address, straight after the count of comments."""
        pairs = pairwise(self._anchors)
        shown = (label for (before, _), (label, _) in pairs if _COMMENTS_LABEL.fullmatch(before))
        return web_address(next(shown, ""))

    def _only_link(self, text: str) -> str:
        """The one page that a post of few words points to. Tags and mentions lead within its own network."""
        linked = [(label, self._target(anchor)) for label, anchor in self._anchors]
        written = [(address, web_address(without_redirector(address))) for address in _ADDRESS.findall(text)]
        outside = {
            target: label
            for label, target in linked or written
            if not label.startswith(("#", "@")) and target and site_name(target) != site_name(self._link)
        }
        few_words = len(text) - sum(map(len, outside.values())) < LONGEST_LINK_POST
        return next(iter(outside)) if len(outside) == 1 and few_words else ""

    def _target(self, anchor: HtmlElement) -> str:
        return web_address(without_redirector(anchor.get("href")), self._link)

    def _own_address(self, text: str) -> str:
        return f"{self._channel.url}#{_digest(text)}"


def _breaks_off(text: str) -> bool:
    return _TEASER_ENDING.search(text[-200:]) is not None


def _headline(text: str) -> str:
    first = next(iter(split_sentences(text[: 3 * LONGEST_HEADLINE])), "")
    return shorten(_ADDRESS.sub("", first).removesuffix("."), LONGEST_HEADLINE)


def _snippet(text: str) -> str:
    return shorten(text[: 2 * MAX_SNIPPET_CHARACTERS], MAX_SNIPPET_CHARACTERS)


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:12]


def _told_apart(entries: list[tuple[Lead, str]], site: str) -> tuple[Lead, ...]:
    """Entries that lead to one page, or to the site's own, each get an address and keep their text."""
    distinct = {
        (lead.url, lead.title, text): lead for lead, text in entries if lead.title or not lead.shares_page
    }
    addresses = Counter(lead.url for lead in distinct.values())
    pages = Counter(without_fragment(lead.url) for lead in distinct.values())
    leads = []
    for (url, title, text), lead in distinct.items():
        page = without_fragment(url)
        is_home = page.rstrip("/") == site.rstrip("/")
        # Two posts may well point to one article of another's.
        if not lead.shares_page and lead.outlet and (pages[page] > 1 or is_home):
            has_anchor = url != page and addresses[url] == 1
            url = url if has_anchor else f"{page}#{_digest(title + text)}"
            post = replace(lead.post, url=url) if lead.post else None
            lead = replace(lead, url=url, content=text, shares_page=True, post=post)
        leads.append(lead)
    return tuple(leads)

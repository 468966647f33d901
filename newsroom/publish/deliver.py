"""Sends editions and notices by mail, chat or webhook, through Apprise."""

import re
import textwrap
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from newsroom.errors import OutputError, UsageError
from newsroom.publish.as_mail import Mail, to_mail, unclipped_mails
from newsroom.publish.formats import render
from newsroom.publish.recipients import for_recipients
from newsroom.records import Edition
from newsroom.text import one_line, shorten

if TYPE_CHECKING:
    from apprise import NotifyBase

MAX_PARTS = 20
# Slack cuts an attachment's text here without a word, though Apprise allows 35,000 characters.
SLACK_BYTES = 8_000
MAX_SLACK_PARTS = 100
MAX_TITLE_CHARACTERS = 150
# Services that prefer HTML and take this much are mail, in effect: they get the page.
MAIL_CHARACTERS = 30_000
_WEBHOOKS = ("json", "xml", "form")
_APPRISE_FORMATS: dict[str, str] = {"text": "text", "md": "markdown", "html": "html"}
_ASKED_FORMAT = re.compile(r"[?&]format=(\w+)", re.IGNORECASE)
# Chat services act on these even in "plain" text: @everyone, <!channel>, <url|label> and [label](url).
_MENTION = re.compile(r"(?<![\w/])@(?=[\w&!])")
_CHAT_MARKUP = re.compile(r"<(?=\S)|\](?=\()")
_ZERO_WIDTH_SPACE = "\u200b"
# Apprise loads its plugins on first use.
_loading = threading.Lock()
_converting = threading.Lock()


class Service:
    """One Apprise address. The address is a secret: nothing that this class says contains it."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._plugin = _plugin(url)
        self.name = str(self._plugin.service_name)
        self._format = self._choose_format()
        self._max_parts = MAX_PARTS
        if self.name == "Slack":
            vars(self._plugin).update(max_slack_body_len=SLACK_BYTES, maxlen_in_bytes=True)
            self._max_parts = MAX_SLACK_PARTS

    def parts(self, edition: Edition, title: str) -> list[str]:
        """The edition as the messages to send, each within the service's limit."""
        public = for_recipients(edition)
        if self._format == "html":
            is_a_webhook = self._url.lower().startswith(_WEBHOOKS)
            return [to_mail(public)] if is_a_webhook else [*unclipped_mails(public)]
        parts = self.split(render(public, self._format), title)
        if len(parts) <= self._max_parts:
            return parts
        note = f"Too long for {self.name}, so these are its headlines."
        return self.split("\n\n".join([note, *edition.headlines]), title)

    def split(self, body: str, title: str) -> list[str]:
        # Room is left for the title, which some services count, and for the escapes that they add.
        room = max(60, int(self._plugin.body_maxlen * 0.85) - self._size(title[:MAX_TITLE_CHARACTERS]) - 10)
        parts = [""]
        for line in body.strip().splitlines():
            size = self._size(line)
            pieces = (
                textwrap.wrap(line, room * len(line) // size, break_on_hyphens=False)
                if size > room
                else [line]
            )
            for piece in pieces:
                if self._size(parts[-1] + piece) > room:
                    parts.append("")
                parts[-1] += piece + "\n"
        return [part.strip() for part in parts if part.strip()]

    def send(self, title: str, part: str) -> None:
        with _own_plain_part(part):
            self._notify(title, part, self._format, "info")

    def notice(self, title: str, text: str, *, failure: bool) -> None:
        self._notify(title, text, "text", "failure" if failure else "info")

    def _size(self, text: str) -> int:
        """As the service counts it."""
        return len(text.encode(errors="replace")) if self._plugin.maxlen_in_bytes else len(text)

    def _choose_format(self) -> str:
        preferred = self._plugin.resolve_format()
        asked = _ASKED_FORMAT.search(self._url)
        if preferred == "html" and self._plugin.body_maxlen >= MAIL_CHARACTERS:
            return "html"
        return "md" if asked and asked[1].lower() == "markdown" else "text"

    def _notify(self, title: str, body: str, format: str, kind: str) -> None:
        from apprise import Apprise, OverflowMode

        # A mail client would decode "=?charset?…?=" in a subject.
        title = _inert(shorten(title, MAX_TITLE_CHARACTERS)).replace("=?", "= ?")
        if format != "html":
            body = _inert(body) if format == "text" else _without_mentions(body)
            body = one_line(body) if self._plugin.body_max_line_count else body
            if self._plugin.resolve_format(_APPRISE_FORMATS[format]) == "html":
                # Turning text into Telegram's HTML drops empty lines, which part the stories.
                body = body.replace("\n\n", f"\n{_ZERO_WIDTH_SPACE}\n")
        # If its escapes take a part over the limit after all, Apprise splits it and cuts nothing.
        self._plugin.overflow_mode = OverflowMode.UPSTREAM if format == "html" else OverflowMode.SPLIT
        with Apprise(self._plugin).notify(body, title, kind, _APPRISE_FORMATS[format]) as result:
            if not result:
                causes = dict.fromkeys(entry.message.strip() for entry in result.logs())
                raise OutputError(self._without_address(" ".join(causes)) or "It refused the message.")

    def _without_address(self, text: str) -> str:
        pieces = {form for piece in re.split(r"[/:@?&=,]", self._url)[1:] for form in (piece, unquote(piece))}
        for piece in sorted(pieces - {""}, key=len, reverse=True):
            text = re.sub(
                rf"(?<!\w){re.escape(piece)}(?!\w)" if len(piece) < 8 else re.escape(piece), "***", text
            )
        return shorten(text, 300)


@contextmanager
def _own_plain_part(part: str) -> Iterator[None]:
    """Makes Apprise use a mail's own text, for which it has no option. It would strip the HTML's tags."""
    if not isinstance(part, Mail):
        yield
        return
    from apprise import NotifyFormat
    from apprise.conversion.format import CONVERTERS

    converters: dict[tuple[NotifyFormat, NotifyFormat], Any] = CONVERTERS
    to_text = (NotifyFormat.HTML, NotifyFormat.TEXT)
    with _converting:
        usual = converters[to_text]
        # The program that hosts us may be sending mail of its own.
        converters[to_text] = lambda html: part.plain if html.strip() == part.strip() else usual(html)
        try:
            yield
        finally:
            converters[to_text] = usual


def _without_mentions(text: str) -> str:
    return _MENTION.sub("@" + _ZERO_WIDTH_SPACE, text)


def _inert(text: str) -> str:
    return _CHAT_MARKUP.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", _without_mentions(text))


def _plugin(url: str) -> "NotifyBase":
    with _loading:
        from apprise import Apprise, AppriseAsset

        asset = AppriseAsset(
            app_id="newsroom", app_desc="newsroom", app_url="", image_url_mask="", image_url_logo=""
        )
        plugin = Apprise.instantiate(url, asset=asset)
    if plugin is None:
        raise UsageError(
            "It is not an address that Apprise can use.",
            hint="Write it like mailtos://USER:PASSWORD@HOST?to=ADDRESS, or jsons://HOST/PATH for a webhook.",
        )
    return plugin

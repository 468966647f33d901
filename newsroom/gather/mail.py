"""Reads mail, saved singly or as an mbox: an article for each message, newsletter item and attachment."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import parseaddr
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any, TypeAlias
from urllib.parse import quote

from newsroom.gather.dates import read_date
from newsroom.gather.decoding import UTF16_MARKS, decoded
from newsroom.gather.documents import Bundle, Document, Page, Unreadable
from newsroom.gather.filetypes import NOTE, PDF, WORD
from newsroom.gather.mail_headers import purpose_of, without_prefixes
from newsroom.gather.mail_items import items_in
from newsroom.gather.mail_lines import Line, html_lines, plain_lines
from newsroom.gather.mail_text import only_points, own_paragraphs
from newsroom.gather.mail_threads import Message, messages_in
from newsroom.gather.markup import MAX_TITLE_CHARACTERS
from newsroom.gather.notes import opening_words
from newsroom.gather.parse import parse
from newsroom.records import Article, Published, Source
from newsroom.text import shorten

Part: TypeAlias = tuple[str, Page | Unreadable]

MAX_MESSAGES = 5_000
MAX_NESTING = 10
# Thunderbird may write no sender or date after "From ", or write the line a second time, escaped.
_SEPARATOR = re.compile(rb"^From (?:\S+ .*\d:\d\d.*|-? *\r?)\n(?:>From .*\n)?(?=[!-9;-~]+:)", re.M)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.M)
# Thunderbird keeps a deleted message in the file, with this bit set, until the folder is compacted.
_DELETED = re.compile(r"[\da-f]{3}[89a-f]", re.I)
_UP_TO_THE_YEAR = re.compile(r"\d.*?\b\d{4}\b")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
# The last few are opened only so that their reader can say how to save them.
_DOCUMENTS = (*PDF.suffixes, *WORD.suffixes, *NOTE.suffixes, ".doc", ".rtf", ".odt", ".msg")


def read_mail(body: bytes, url: str) -> Document:
    """Reads one message or a mailbox, as a bundle if it gives more than one article."""
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith(UTF16_MARKS):
        body = decoded(body).encode()
    # The standard parser takes neither old Macs' line ends nor the spaces that a relay may add to a line.
    body = body if b"\n" in body.rstrip() else body.replace(b"\r", b"\n")
    body = re.sub(rb"(=|quoted-printable|base64)[ \t]+(?=\r?\n)", rb"\1", body)
    if not _SEPARATOR.match(body):
        parts = list(_parts(_message(body), url))
    elif len(messages := _SEPARATOR.split(body, MAX_MESSAGES + 1)[1:]) > MAX_MESSAGES:
        return Unreadable(f"a mailbox of more than {MAX_MESSAGES:,} messages")
    else:
        parts = [part for raw in messages for part in _in_a_mailbox(_ESCAPED_FROM.sub(rb"\1", raw), url)]
    if not parts:
        return Unreadable("a mailbox whose messages are all deleted")
    return parts[0][1] if len(parts) == 1 and parts[0][0] == url else Bundle(_told_apart(parts))


def _told_apart(parts: Iterable[Part]) -> tuple[Part, ...]:
    """Returns the parts without repeats, and with a number on any other whose address is taken."""
    found: dict[str, Page | Unreadable] = {}
    for url, part in dict.fromkeys(parts):
        address, number = url, 1
        while address in found:
            address = _within(url, str(number := number + 1))
        found[address] = part if address == url else _changed(part, url=address)
    return tuple(found.items())


def _changed(part: Page | Unreadable, **source: Any) -> Page | Unreadable:
    """Returns the part with these fields of its source replaced."""
    if isinstance(part, Unreadable):
        return part
    return Page(replace(part.article, source=replace(part.article.source, **source)))


def _message(raw: bytes) -> EmailMessage:
    return message_from_bytes(raw, policy=policy.default)


def _in_a_mailbox(raw: bytes, url: str) -> list[Part]:
    """Reads a message at an address that stays when others come and go, so that a briefing knows it again."""
    found = re.search(rb"(?im)^Message-ID:\s*(\S+)", raw)
    address = f"{url}#{_digest(found[1] if found else raw.strip())}"
    try:
        message = _message(raw)
        is_deleted = _DELETED.fullmatch(_header(message, "X-Mozilla-Status"))
        return [] if is_deleted else list(_parts(message, address))
    except Exception:
        # The standard parser trips on some malformed headers, which must not cost the other messages.
        return [(address, Unreadable("a damaged message"))]


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:8]


def _parts(message: EmailMessage, url: str, depth: int = 0) -> Iterator[Part]:
    attached = [
        part
        for number, attachment in enumerate(_attachments(message), 1)
        for part in _attached(
            attachment, _within(url, attachment.get_filename() or str(number)), message, depth
        )
    ]
    own = _articles(message, url, encloses=any(isinstance(part, Page) for _, part in attached))
    if not isinstance(own, Unreadable):
        yield from ((article.source.url, Page(article)) for article in own)
    elif not attached:
        yield url, own
    yield from attached


def _within(url: str, name: str) -> str:
    return f"{url}{'-' if '#' in url else '#'}{quote(name, safe='', errors='replace')}"


def _children(message: EmailMessage) -> list[EmailMessage]:
    parts = message.iter_parts() if message.get_content_maintype() == "multipart" else ()
    return [part for part in parts if isinstance(part, EmailMessage)]


def _attachments(message: EmailMessage) -> Iterator[EmailMessage]:
    if message.get_content_maintype() != "multipart":
        yield message
    for part in _children(message):
        yield from _attachments(part)


def _attached(part: EmailMessage, url: str, message: EmailMessage, depth: int) -> Iterator[Part]:
    """Yields what one part of the message holds, if that is another message or a document."""
    suffix = PurePosixPath(part.get_filename() or "").suffix.lower()
    suffix = ".pdf" if part.get_content_type() == "application/pdf" else suffix
    if part.get_content_type() == "message/rfc822" or suffix == ".eml":
        inner = part.get_content() if part.is_multipart() else _message(_payload(part))
        too_deep = [(url, Unreadable(f"a message inside more than {MAX_NESTING} others"))]
        yield from _parts(inner, url, depth + 1) if depth < MAX_NESTING else too_deep
    elif suffix in _DOCUMENTS and not _is_body(part) and _payload(part).strip():
        document = parse(_payload(part), f"attachment{suffix}", charset=part.get_content_charset(""))
        if isinstance(document, Page):
            published = document.article.source.published or read_date(_header(message, "Date"))
            yield (
                url,
                _changed(document, url=url, outlet=_sender(_header(message, "From")), published=published),
            )
        else:
            yield url, document if isinstance(document, Unreadable) else Unreadable("not a document")


def _articles(mail: EmailMessage, url: str, *, encloses: bool) -> list[Article] | Unreadable:
    """Returns the articles in a mail's text: those of the messages that it forwards, and then its own."""
    if not ("From" in mail or "Subject" in mail):
        return Unreadable("not a mail message: it has no sender or subject")
    lines = _body_lines(mail)
    if mail.get_content_type() in _ENCRYPTED or any(
        one.text == "-----BEGIN PGP MESSAGE-----" for one in lines[:3]
    ):
        return Unreadable("an encrypted message")
    sender, date, subject = (_header(mail, name) for name in ("From", "Date", "Subject"))
    answers = purpose_of(subject) == "reply" or "In-Reply-To" in mail
    own, *forwarded = messages_in(lines, Message(sender, date, subject, answers))
    articles: list[Article] = []
    address = url
    for message in [*forwarded, own]:
        outlet = _sender(message.sender) or (
            "" if message is own else f"a message forwarded by {_sender(sender)}"
        )
        source = Source(address, "", outlet, _sent(message.date) or read_date(date))
        found = list(_written(message, source, is_listed="List-Unsubscribe" in mail or "List-Id" in mail))
        if message.forwards or (encloses and message is own):
            found = [article for article in found if not only_points(article.text)]
        articles += found
        address = (
            _within(url, "note" if forwarded and message is forwarded[-1] else "forwarded")
            if articles
            else url
        )
    return articles or Unreadable("a message with no text of its own")


def _written(message: Message, source: Source, *, is_listed: bool) -> Iterator[Article]:
    """Yields one person's message as an article, or as several if it is a newsletter."""
    subject = shorten(without_prefixes(message.subject), MAX_TITLE_CHARACTERS)
    paragraphs = own_paragraphs(message.lines, message.sender)
    is_bulk = is_listed or any("unsubscribe" in line.text.lower() for line in message.lines)
    for item in items_in(
        paragraphs, subject, is_reply=purpose_of(message.subject) == "reply", is_bulk=is_bulk
    ):
        text = item.text.removeprefix(f"{subject}\n")
        url = _within(source.url, _digest(item.title.encode())) if item.title else source.url
        title = shorten(item.title, MAX_TITLE_CHARACTERS) or subject or opening_words(text)
        # Its links are not offered to the agents: opening one can unsubscribe, confirm or be tracked.
        yield Article(replace(source, url=url, title=title), text)


def _sent(date: str) -> Published | None:
    """Reads a date as a mail program shows it. Where the time is oddly written, the day will do."""
    day = _UP_TO_THE_YEAR.search(date)
    return read_date(date) or (read_date(day[0]) if day else None)


def _header(message: EmailMessage, name: str) -> str:
    """Returns a header as free text, since the parsers for addresses and dates raise on some real ones."""
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    text = " ".join(decoded(raw.encode(errors="surrogateescape")).split()) if raw else ""
    return str(policy.default.header_factory("Subject", text))


def _sender(header: str) -> str:
    """Returns the name in a "From" header, or else the domain of its address."""
    header = re.split(r"(?i)\bon behalf of\b", header)[-1]
    is_bare_address = "@" in header and not re.search(r"[<\[]", header)
    name = parseaddr(header)[0] if is_bare_address else re.split(r"<|\[mailto:", header)[0].strip(" \"'*")
    if name and "@" not in name:
        return shorten(name.replace('\\"', '"'), 80)
    # An edition may be sent on, so it names the domain and not a person's address.
    return shorten(header.rpartition("@")[2].strip(" >]\"'"), 80)


def _payload(part: EmailMessage) -> bytes:
    return payload if isinstance(payload := part.get_payload(decode=True), bytes) else b""


def _is_body(part: EmailMessage) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not part.is_attachment()


def _body_lines(part: EmailMessage) -> list[Line]:
    """Returns the lines of all the text that a mail program shows, which pictures may cut into pieces."""
    if part.get_content_type() == "multipart/alternative":
        best: list[Line] = []
        # The last is the richest. But a newsletter's plain part may be only a link, and its HTML a picture.
        for lines in map(_body_lines, _children(part)):
            best = lines if 2 * _words_in(lines) > _words_in(best) else best
        return best
    if not _is_body(part):
        return [line for child in _children(part) for line in [*_body_lines(child), Line()]]
    payload, charset = _payload(part), part.get_content_charset("")
    # These are all ASCII bytes, so they would pass for UTF-8.
    seven_bit = charset in ("iso-2022-jp", "iso-2022-kr", "utf-7")
    text = payload.decode(charset, "replace") if seven_bit else payload and decoded(payload, charset=charset)
    if part.get_content_subtype() == "html":
        return html_lines(text or "")
    flowed, spaceless = (str(part.get_param(name)).lower() for name in ("format", "delsp"))
    return plain_lines(text or "", flowed=flowed == "flowed", joint="" if spaceless == "yes" else " ")


def _words_in(lines: list[Line]) -> int:
    return sum(line.text.count(" ") + 1 for line in lines if line.text)

"""Finds where an earlier message opens inside a mail's text: a block of headers, or "On …, Ann wrote:"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, TypeAlias

from newsroom.gather.mail_lines import Line
from newsroom.language.wordlists import any_of, spellings, word_list

Purpose: TypeAlias = Literal["reply", "forward", ""]

LONGEST_INTRODUCTION = 300
LONGEST_DATE = 80
MAX_HEADERS = 30
SHORT_VALUE_WORDS = 8
_FIELDS = spellings("mail_header_names")
_PREFIXES = spellings("mail_subject_prefixes")
_PREFIX = re.compile(
    rf"(?i)((?:\[[^\]]*\] *)*)({any_of(_PREFIXES)})(?: ?[\[(]\d+[\])])? ?[:：] *|\[ext(?:ernal)?\]:? *"
)
_ANY_PREFIX = re.compile(r"\w{1,5} ?[:：]")
_FIELD = re.compile(r"\*{0,2}([^\W\d_][\w .()'’-]{0,28}?) ?[:：]\*{0,2}(?!//) *(.*)")
_LABEL = rf"(?:{any_of(label.capitalize() for label in _FIELDS if len(label) > 1)}|Reply-To|CC|BCC) ?:"
_RUN_TOGETHER = re.compile(rf"(?<![ -])(?={_LABEL})|(?<=>)(?=[^\W\d_][\w ]{{0,20}}: )")
_DIVIDER = re.compile(r"[-_=*]{2,} ?[^\W\d_][^-_=*]{2,70}[-_=*]{2,}")
_CLOSES = re.compile(r"(?i)\W*end ")
_OMISSION = re.compile(r"\[.{1,30}\]|<\w+>|[.…]+")
_FORWARDED = re.compile(rf"(?i){any_of(word_list('mail_forwarded'))}")
_ORIGINAL = re.compile(rf"(?i){any_of(word_list('mail_original'))}")
_WROTE = re.compile(rf"(?i)\b(?:{any_of(word_list('mail_wrote'))})\b")
_ADDRESS = re.compile(r"[\w.'+-]@[\w-]+\.\w")
_CLOCK = re.compile(r"\d[:.h]\d\d\b")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[./-]\d\d?[./-]\d\d")
_MAILBOX = re.compile(r"[<\[(]? ?(?:mailto:)?(?<![\w.'+-])[\w.'+-]+@[\w.-]+")
_UP_TO_THE_TIME = re.compile(
    r".*(?:\d[:.h]\d\d|\b\d{4})(?: ?[AaPp]\.?[Mm]\b\.?)?(?: (?:UTC|GMT|[A-Z]{1,2}[SDE]T)\b)?"
)
_SENTENCE_ENDS = tuple(".!?。！？")


@dataclass(frozen=True, slots=True)
class EarlierMessage:
    """What a mail says of an earlier message that it holds."""

    end: int
    """The number of the first line after it."""
    sender: str = ""
    date: str = ""
    subject: str = ""
    forwarded: bool = False
    """It says that the message is forwarded."""
    introduces: bool = False
    """It is a line such as "Ann wrote:", which goes with a quotation."""


def purpose_of(subject: str) -> Purpose:
    """Tells by its first prefix whether a subject is a reply's or a forward's."""
    while prefix := _PREFIX.match(subject):
        if prefix[2]:
            return "reply" if _PREFIXES.get(prefix[2].lower()) == "reply" else "forward"
        subject = subject[prefix.end() :]
    return ""


def without_prefixes(subject: str, most: int = 50) -> str:
    """Returns the subject without its "Re:", "Fwd:" and "[EXTERNAL]"."""
    while most and (prefix := _PREFIX.match(subject)):
        subject, most = subject[prefix.end() :], most - bool(prefix[2])
    return subject


def with_headers_apart(lines: Sequence[Line]) -> list[Line]:
    """Returns the lines with a line for each header, where Yahoo has run a whole block into one."""
    parted = []
    for line in lines:
        divider = _DIVIDER.match(line.text)
        start = divider.end() if divider else 0
        pieces = [line.text]
        if line.text.count(":") > 2 and "@" in line.text and _name(line.text[start:].strip()):
            pieces = [line.text[:start], *filter(None, _RUN_TOGETHER.split(line.text[start:].strip()))]
        if len(pieces) > 3 or (divider and len(pieces) > 2):
            parted += [replace(line, text=piece.strip()) for piece in pieces]
        else:
            parted.append(line)
    return parted


def opening_at(lines: Sequence[Line], start: int, subject: str) -> EarlierMessage | None:
    """Returns the opening that starts at this line, if one does, in a message that has this subject."""
    text = lines[start].text
    is_short = len(text) <= LONGEST_DATE and len(text.split()) <= SHORT_VALUE_WORDS
    ruled = _DIVIDER.fullmatch(text) is not None or text.startswith("--- ")
    if is_short and not _CLOSES.match(text) and (ruled or text.endswith((":", "："))):
        forwarded = _FORWARDED.search(text) is not None
        declared = forwarded or _ORIGINAL.search(text) is not None
        # Apple's line, in whatever language, is quoted with the message or stands just above the quotation.
        after = next_text(lines, start + 1)
        if after < len(lines) and (declared or ruled or lines[after].depth):
            if headers := _headers_at(lines, after, subject, announced=declared):
                return replace(headers, forwarded=forwarded)
            if declared and (ruled or lines[after].depth):
                return _introduction_at(lines, after, subject, forwarded) or EarlierMessage(
                    start + 1, forwarded=forwarded
                )
    return _headers_at(lines, start, subject, announced=False) or _introduction_at(
        lines, start, subject, False
    )


def next_text(lines: Sequence[Line], start: int) -> int:
    """Returns the number of the first line from `start` on that is not empty, or else the end."""
    return next((place for place in range(start, len(lines)) if lines[place].text), len(lines))


@lru_cache(maxsize=256)
def _name(text: str) -> str:
    """Returns what a header line gives, such as "from", "date" or "to", if its label is one that we know."""
    label = field[1].lower() if (field := _FIELD.match(text)) else ""
    return _FIELDS.get(label.partition(" (")[0], "other" if label.startswith(("x-", "list-")) else "")


def _is_date(value: str) -> bool:
    return len(value) <= LONGEST_DATE and bool(_YEAR.search(value) and _CLOCK.search(value))


@lru_cache(maxsize=256)
def _is_surely_a_header(text: str) -> bool:
    field = _FIELD.match(text)
    return field is not None and bool(_name(text) or _ADDRESS.search(field[2]) or _is_date(field[2]))


def _headers_at(lines: Sequence[Line], start: int, subject: str, *, announced: bool) -> EarlierMessage | None:
    """Returns the block of headers at this line, unless it may be a notice's own "From:" and "Date:"."""
    if not (first := _FIELD.match(lines[start].text)):
        return None
    if not (announced or _is_surely_a_header(first[0]) or _repeats(first[2], subject)):
        return None
    fields, end = _read_fields(lines, start, subject)
    known = dict(reversed(fields))
    unknown = [value for name, value in fields if not name]
    addressed = [value for name, value in fields if _ADDRESS.search(value) and name != "subject"]
    sender = known.get("from") or next(filter(_ADDRESS.search, unknown), "")
    date = known.get("date") or next(filter(_is_date, unknown), "")
    rest = [value for value in unknown if not (_ADDRESS.search(value) or value == date)]
    title = known.get("subject") or next(
        (value for value in rest if _repeats(value, subject)), "" if "from" in known or not rest else rest[0]
    )
    repeated, expected = _repeats(title, subject), bool(purpose_of(subject) or _ANY_PREFIX.match(subject))
    if announced:
        certain = len(fields) > 1 or "from" in known
    elif "from" not in known:
        certain = bool(sender and date) and expected and (repeated or len(addressed) > 1)
    elif _ADDRESS.search(sender):
        certain = bool(title or date or addressed[1:])
    else:
        # Outlook gives colleagues by name alone.
        timed = _CLOCK.search(date) is not None
        certain = bool(date) and (
            bool(addressed and title) or (expected and (repeated or (timed and bool(title))))
        )
        certain = certain or (timed and bool(title) and "to" in known)
    return EarlierMessage(end, sender, date, title) if certain else None


def _repeats(value: str, subject: str) -> bool:
    bare = without_prefixes(value)
    return bool(bare) and subject.endswith(bare) and len(subject) - len(bare) < LONGEST_DATE / 3


def _read_fields(lines: Sequence[Line], start: int, subject: str) -> tuple[list[tuple[str, str]], int]:
    """Returns each header's name and value, and the number of the line after them."""
    fields: list[tuple[str, str]] = []
    place = start
    while (at := next_text(lines, place)) < len(lines) and len(fields) < MAX_HEADERS:
        text, name = lines[at].text, _name(lines[at].text)
        seen = {name for name, _ in fields}
        ahead = [line.text for line in lines[at + 1 : at + 3]]
        if name in seen & {"from", "date", "subject"} or (at > place and not name):
            break
        field = _FIELD.match(text)
        if field and (not fields or _belongs(text, ahead, subject, has_subject="subject" in seen)):
            fields.append((name, field[2]))
        elif _continues(fields[-1], text, ahead, subject):
            fields[-1] = (fields[-1][0], f"{fields[-1][1]} {text}".strip())
        else:
            break
        place = at + 1
    return fields, place


def _belongs(text: str, ahead: list[str], subject: str, *, has_subject: bool) -> bool:
    """Tells a header from a first line of the body such as "Correction: it is 40 jobs."."""
    value = text.replace("：", ":").partition(":")[2].strip()
    if _name(text) or _repeats(value, subject):
        return True
    if text.endswith(_SENTENCE_ENDS):
        return False
    following = ahead[0] if ahead else ""
    is_last = not following and (not has_subject or ";" in value)
    return _is_surely_a_header(text) or _is_surely_a_header(following) or is_last


def _continues(field: tuple[str, str], text: str, ahead: list[str], subject: str) -> bool:
    """Tells whether the line is the rest of a header that was wrapped."""
    name, value = field
    if not value or value.endswith(("<", ";")) or (name == "subject" and f"{value} {text}" in subject):
        return True
    if text.endswith(_SENTENCE_ENDS):
        return False
    lists_people = name == "to" or (name != "subject" and _ADDRESS.search(value) is not None)
    if lists_people and (value.endswith(",") or "@" in text or ";" in text or not any(ahead[:1])):
        return True
    return bool(ahead and ahead[0]) and any(map(_name, ahead))


def _introduction_at(
    lines: Sequence[Line], start: int, subject: str, forwarded: bool
) -> EarlierMessage | None:
    """Returns the line, perhaps wrapped, that says who wrote the text below it."""
    text = ""
    for end in range(start + 1, min(start + 3, len(lines)) + 1):
        line = lines[end - 1]
        text = f"{text} {line.text}".strip()
        if not line.text or line.depth != lines[start].depth or len(text) > LONGEST_INTRODUCTION:
            return None
        if text.rstrip(" -").endswith((":", "：")) or (text.endswith("-") and _WROTE.search(text)):
            break
        # Only a line that is full, and has a date or an address, can have been wrapped.
        if line.whole or text.endswith(_SENTENCE_ENDS) or not (_YEAR.search(text) or "<" in text):
            return None
    else:
        return None
    # With two dates, the first line is the writer's own.
    if end > start + 1 and _YEAR.search(lines[end - 1].text) and _YEAR.search(lines[start].text):
        return None
    after = next_text(lines, end)
    if after < len(lines) and _OMISSION.fullmatch(lines[after].text):
        end, after = after + 1, next_text(lines, after + 1)
    quoted = after < len(lines) and lines[after].depth > lines[start].depth
    addressed, wrote = _ADDRESS.search(text) is not None, _WROTE.search(text) is not None
    dated = bool(_YEAR.search(text) and _CLOCK.search(text))
    if quoted:
        certain = addressed or dated or wrote
    else:
        expected = lines[start].depth > 0 or bool(purpose_of(subject))
        certain = (addressed and (dated or wrote) and "<" in text) or (
            dated and wrote and (expected or addressed)
        )
    return (
        EarlierMessage(end, *_who_and_when(text), forwarded=forwarded, introduces=True) if certain else None
    )


def _who_and_when(text: str) -> tuple[str, str]:
    """Returns the sender and the date in a line like "On 3 May 2026 at 10:00, Ann <a@b.example> wrote:"."""
    mailbox = _MAILBOX.search(text)
    before, after = (text[: mailbox.start()], text[mailbox.end() :]) if mailbox else (text, "")
    dated = _UP_TO_THE_TIME.match(before) if _YEAR.search(before) else None
    words = _WROTE.sub("", before[dated.end() if dated else 0 :]).strip(" ,:-").split()
    named = [place for place, word in enumerate(words) if not word.islower()]
    name = " ".join(words[named[0] : named[-1] + 1]) if named else ""
    date = re.sub(r"^\D*?(?=(?:\w{3,} )?\d)", "", dated[0] if dated else after).strip(" :")
    return (f"{name} <{mailbox[0].strip('<[( ')}>" if mailbox else name), date

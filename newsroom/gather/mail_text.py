"""Makes paragraphs of a message's lines, less what is certainly a greeting, a signature or a footer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from newsroom.gather.mail_lines import BOLD_LINE, RULE, Line
from newsroom.gather.notes import is_wrapped
from newsroom.language.sentences import split_sentences
from newsroom.language.wordlists import word_list
from newsroom.language.words import STOP_WORDS, stem_list, terms, word_count, words

SIGNATURE_LINES = 12
SHORT_LINE_WORDS = 8
NAME_WORDS = 4
HEADING_WORDS = 20
SPARE_COLUMNS = 12
_SIGN_OFFS = word_list("mail_sign_offs")
_GREETINGS = word_list("mail_greetings")
_POINTERS = stem_list("mail_pointers")
_LINK = re.compile(r" ?[<(\[] ?(?:https?://|mailto:|cid:|image: )[^<>()\[\]]{1,2000}[>)\]]")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]{1,300})\]\(https?://[^()\s]{1,2000}\)")
_LISTED_LINK = re.compile(r"(\[\d{1,3}\]):? https?://\S+")
_LINK_NUMBER = re.compile(r" ?(\[\d{1,3}\])")
_HEADING_MARK = re.compile(r"(#{1,6}) +(.+)")
_STARRED = re.compile(r"((?:[-•*] |\d{1,2}[.)] )?)(\*\*?)([^*\s][^*]{1,200})\2(?!\w)")
_CAPITALS_LEAD = re.compile(r"(?:[-•*] )?([A-Z][A-Z\d ,'’&$%.-]{4,80}?)(?::| [—–-]{1,2}) (?=.*[a-z])")
_BYLINE = re.compile(r"B[Yy](?: [A-Z][\w.'’-]*){2,3}")
_CONTACT = re.compile(r"\w@\w|https?://|www\.|\+\d[\d (]{3}|\d{3}[ .)-]+\d{3,4}[ .-]?\d{3,4}")
_STREET = re.compile(r"^\d+\w? [A-Z].*,|, \d+\w? [A-Z]|, .*\b(?:\d{5}|[A-Z]{1,2}\d\w? \d[A-Z]{2})\b")
_SENTENCE_END = re.compile(r"(?<!\bInc)(?<!\bLtd)(?<!\bCo)(?<!\.\w)[.!?。！？…][\"”’')]*$")
_THIS_MAIL = r"(?:this|these|our) (?:[\w-]+ ){0,2}?(?:e-?mails?|messages?|newsletters?|list|mailings?)"
# Each speaks to the reader about the mail itself, from the start of a paragraph.
_FOOTER = re.compile(
    "|".join(
        (
            r"(?:sent from my (?:\w+ )?(?:i?phone|ipad|android|galaxy|mobile|smartphone|blackberry)"
            r"|get outlook for)(?: \w+){0,2}\.?$",
            r"(?:caution|warning|external)\W+this (?:e-?mail|message) \w+ from (?:outside|an external)",
            r"[\w.-]+ mailing list(?: <?\S+@\S+)?(?: http\S+)?$",
            r"if you are not the (?:intended|named) (?:recipient|addressee)",
            rf"(?:[\w ]{{0,25}}: )?(?:the (?:information|contents?) [\w ]{{0,20}})?{_THIS_MAIL}"
            r"(?=.{0,200}(?:confidential|privileged))(?=.*(?:recipient|addressee|addressed|in error))",
            r"(?:copyright )?(?:©|\(c\) ?\d{4})[^.]{0,80}(?:\.[^.]{0,40}){0,3}$",
            r"copyright .{0,80}rights reserved",
            r"(?:view|read|open) (?:this |it )?(?:\w+ )?(?:in (?:your |a )?(?:web )?browser|online)\W*$",
            r"you(?: are|'re|’re)? (?:receiv(?:ing|ed)|got) this[^.]{0,60}"
            r"\b(?:subscribed|subscriber|signed up|opted|(?:mailing|our|this) list)\b",
            rf"{_THIS_MAIL} was sent to \S+@",
            r"(?:manage|update) your (?:\w+ )?(?:preferences|subscriptions?)(?:\W*$| here| or unsub)",
            r"(?:.{0,120}[|·•] )?unsubscribe(?: here| instantly| \S+@\S+| from [\w ]{1,30})?"
            r"(?:\W*$| [|·•]|:? http)",
            r"(?:to unsubscribe|if you (?:no longer|do not|don.t|would rather not) (?:\w+ ){0,2}receive)"
            rf"(?: from {_THIS_MAIL}| {_THIS_MAIL}|:|,? (?:please|click|send|visit|e-?mail|reply|go)\b)",
            r"(?:[^.]{0,60}\? )?(?:you (?:can|may) (?:update your \w+ or )?|click (?:here )?to )?unsubscribe"
            rf"(?: here| at any time| from {_THIS_MAIL})?(?: here)?\W*$",
        )
    ),
    re.I,
)


_ABOUT_THE_MAIL = re.compile(
    r"(?i)\b(?:you|your|please|sender|recipients?|addressee|e-?mail|message|\w*subscri\w+|prohibited|reserved)\b"
)


def own_paragraphs(lines: Sequence[Line], sender: str) -> list[Line]:
    """Returns the paragraphs and rules of a message. Whatever may be its writer's text is among them."""
    paragraphs = [_with_marks_read(one) for one in _paragraphs(_without_links(lines))]
    paragraphs = _without_signature(_without_footer(paragraphs), sender)
    opening = next((place for place, one in enumerate(paragraphs) if not one.is_rule), len(paragraphs))
    # A newsletter's masthead is its sender's name.
    is_masthead = paragraphs[opening + 1 :] and words(paragraphs[opening].text) == words(
        sender.partition("<")[0]
    )
    paragraphs = paragraphs[opening + bool(is_masthead) :]
    return _with_quotation_marks(
        paragraphs[1:] if paragraphs and _is_greeting(paragraphs[0].text) else paragraphs
    )


def only_points(text: str) -> bool:
    """Tells whether a note only asks, or says no more than "FYI" or "Thought you would want to see this"."""
    stated = " ".join(one for one in split_sentences(text) if not one.endswith("?"))
    return not any(map(str.isdigit, stated)) and len(set(terms(stated)) - _POINTERS) < 2


def is_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text) is not None


def _without_links(lines: Sequence[Line]) -> list[Line]:
    """Returns the lines without the addresses that a plain part sets beside its links or lists at its end."""
    listed = {found[1] for line in lines if (found := _LISTED_LINK.fullmatch(line.text))}
    kept = []
    for line in lines:
        text = line.text
        if listed and (_LISTED_LINK.fullmatch(text) or text == "Links:"):
            continue
        if "[" in text or ":" in text:
            text = _LINK.sub("", _MARKDOWN_LINK.sub(r"\1", text))
            text = _LINK_NUMBER.sub(lambda mark: "" if mark[1] in listed else mark[0], text).strip()
        if text or not line.text:
            kept.append(line if text == line.text else replace(line, text=text))
    return kept


def _paragraphs(lines: Sequence[Line]) -> Iterator[Line]:
    """Yields the lines joined where they were wrapped. An underlined one is a heading."""
    for _, block in groupby(lines, lambda line: (bool(line.text), line.depth)):
        rows = [line for line in block if line.text]
        width = max((len(row.text) for row in rows), default=0)
        groups: list[list[Line]] = []
        for row in rows:
            if groups and _runs_on(groups[-1], row, width):
                groups[-1].append(row)
            elif row.is_rule and len(row.text) > len(RULE) and _is_underlined(groups, row):
                groups[-1][0] = replace(groups[-1][0], rank=1 if row.text[0] == "=" else 2, whole=True)
            else:
                groups.append([row])
        for group in groups:
            yield replace(group[0], text=" ".join(row.text for row in group), after_gap=group is groups[0])


def _is_underlined(groups: list[list[Line]], rule: Line) -> bool:
    above = [group[0] for group in groups[-3:] if not group[0].is_rule]
    return len(above) == 1 and not (rule.whole or groups[-1][0].is_rule or is_sentence(groups[-1][-1].text))


def _runs_on(paragraph: list[Line], following: Line, width: int) -> bool:
    line, text = paragraph[-1].text, following.text
    if (
        paragraph[0].whole
        or paragraph[-1].is_rule
        or following.is_rule
        or _is_greeting(line)
        or _is_sign_off(text)
    ):
        return False
    if not (
        paragraph[1:] or text[:1].islower() or line.rpartition(" ")[2] in STOP_WORDS or line.endswith(",")
    ):
        # A headline may stand directly above its text.
        had_room = len(line) + len(text.partition(" ")[0]) + SPARE_COLUMNS < width
        if had_room or (line.isupper() and not text.isupper()) or (line[0] == line[-1] == "*"):
            return False
    is_full = len(paragraph) > 1 and len(line) + len(text.partition(" ")[0]) >= width
    return is_wrapped(line.rstrip(".") if is_full else line, text)


def _with_marks_read(paragraph: Line) -> Line:
    """Returns the paragraph with "# ", stars and capitals read as a heading or a bold lead."""
    text, rank, lead = paragraph.text, paragraph.rank, paragraph.lead
    if heading := _HEADING_MARK.fullmatch(text):
        text, rank = heading[2], len(heading[1])
    if starred := _STARRED.match(text):
        text, lead = starred[1] + starred[3] + text[starred.end() :], starred[3]
        rank = rank or (BOLD_LINE if text.endswith(lead) else 0)
    elif capitals := _CAPITALS_LEAD.match(text):
        lead = lead or capitals[1]
    if text.isupper() and not is_sentence(text.rstrip("?!")):
        rank = rank or BOLD_LINE
    fits = word_count(text) <= HEADING_WORDS * (1 if is_sentence(text) else 2) and not _BYLINE.fullmatch(text)
    return replace(paragraph, text=text, rank=rank if fits else 0, lead=lead)


def _without_footer(paragraphs: list[Line]) -> list[Line]:
    """Returns all but the notices about the mail itself, and the sender's address among the last of them."""
    kept: list[Line] = []
    notices = []
    for paragraph in paragraphs:
        if _FOOTER.match(paragraph.text[:1_000]):
            # News may share a paragraph with a notice.
            rest = [one for one in split_sentences(paragraph.text)[1:] if not _ABOUT_THE_MAIL.search(one)]
            kept += [Line(one) for one in rest if is_sentence(one) and word_count(one) >= SHORT_LINE_WORDS]
            notices.append(len(kept))
        else:
            kept.append(paragraph)
    end = len(kept)
    while end and (kept[end - 1].is_rule or _is_signature_line(kept[end - 1].text)):
        end -= 1
    return kept[: next((place for place in notices if place >= max(1, end)), len(kept))]


def _without_signature(paragraphs: list[Line], sender: str) -> list[Line]:
    """Returns all but a sign-off or a signature's mark, and the name and contact details below it."""
    kept = list(paragraphs)
    is_marked_once = sum(one.text == "-- " for one in kept) == 1
    for place in reversed(range(max(1, len(kept) - 3 * SIGNATURE_LINES), len(kept))):
        mark = kept[place].text
        if not (mark.strip() == "--" or _is_sign_off(mark)):
            continue
        below = kept[place + 1 :]
        block = _signature_block(below)
        name = next((one.text for one in block if not one.is_rule), "")
        rest = below[len(block) :]
        is_senders = bool(name) and not set(words(name)[:2]).isdisjoint(words(sender)[:3])
        if mark == "-- " and is_marked_once and len(below) <= NAME_WORDS and _is_name(name) and not rest[1:]:
            del kept[place:]
        elif len(block) <= SIGNATURE_LINES and (not rest or is_senders or re.match(r"P\.?S\b", rest[0].text)):
            # What follows may have a heading, which is no job title.
            size = next((at for at, one in enumerate(block) if at and rest and one.rank), len(block))
            del kept[place : place + 1 + size]
    if kept[1:] and _is_name(kept[-1].text) and set(words(kept[-1].text)) <= set(words(sender)):
        del kept[-1]
    return kept


def _signature_block(paragraphs: list[Line]) -> list[Line]:
    """Returns the first lines, as far as they are one block of names or end in contact details."""
    block = list(takewhile(lambda one: one.is_rule or _is_signature_line(one.text), paragraphs))
    named = next((place for place, one in enumerate(block) if not one.is_rule), 0)
    contacts = [
        place for place, one in enumerate(block) if _CONTACT.search(one.text) or _STREET.search(one.text)
    ]
    if block and not (contacts or all(word[0].isupper() for word in block[named].text.split()[:2])):
        return []
    gaps = (place for place, one in enumerate(block) if one.after_gap and place > max([named, *contacts]))
    return block[: next(gaps, None)]


def _is_name(text: str) -> bool:
    return text.istitle() and len(text.split()) < NAME_WORDS and not any(map(str.isdigit, text))


def _is_signature_line(text: str) -> bool:
    """Tells whether the line is no more than a name, a job title, an address or a way to get in touch."""
    if is_sentence(text) or word_count(text) > 2 * SHORT_LINE_WORDS:
        return False
    lower = [word for word in text.split() if word.isalpha() and word.islower() and word not in STOP_WORDS]
    if _CONTACT.search(text) or _STREET.search(text):
        return len(lower) <= 2
    return len(lower) <= 1 and word_count(text) <= SHORT_LINE_WORDS and not any(map(str.isdigit, text))


def _is_sign_off(text: str) -> bool:
    phrase, _, name = text.partition(",")
    return phrase.lower().strip(" .!") in _SIGN_OFFS and (not name or _is_name(name))


def _is_greeting(text: str) -> bool:
    said = text.lower().replace(",", " ").rstrip("!: ").split()
    greets = bool(said) and not _GREETINGS.isdisjoint([said[0], " ".join(said[:2])])
    return _is_sign_off(text) or (greets and len(said) <= NAME_WORDS and text.endswith((",", "!", ":")))


def _with_quotation_marks(paragraphs: list[Line]) -> list[Line]:
    """Returns the paragraphs with each quotation in marks, and joined to the words that introduce it."""
    marked: list[Line] = []
    for quoted, run in groupby(paragraphs, lambda one: one.depth > 0):
        if not quoted:
            marked += run
        elif text := " ".join(one.text for one in run if not one.is_rule):
            text = text if text[0] in '"“„«' else f"“{text}”"
            introduction = f"{marked.pop().text} " if marked and marked[-1].text.endswith(":") else ""
            marked.append(Line(introduction + text))
    return marked

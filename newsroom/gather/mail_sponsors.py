"""Leaves out the parts of a mail that it labels as a sponsor's."""

import re
from collections.abc import Sequence

from newsroom.gather.mail_lines import NUMBERED, SHORT_LINE, Line
from newsroom.gather.mail_text import is_sentence
from newsroom.language.wordlists import any_of, word_groups
from newsroom.language.words import STOP_WORDS, word_count, words

NAME_WORDS = 5
PROSE_WORDS = 12
_PAID, _PAID_BY, _WITH = map(any_of, word_groups("mail_sponsor_labels"))
_TAGGED = re.compile(
    rf"(?i)[(\[](?:{_PAID}|(?:{_PAID_BY}) [^()\[\]]{{1,40}})[)\]]\W*$|^\W*[(\[](?:{_PAID})[)\]]"
    rf"|^\W*(?:\d+[.)] )?(?:{_PAID})(?: ?[:|]| [—–-]) | [|—–-] (?:{_PAID})\W*$"
)
_TAGGED_HEADLINE = re.compile(rf"(?i)^.{{0,150}}?[(\[](?:{_PAID})[)\]]")
_ALONE = re.compile(rf"(?i)\W*(?:{_PAID})\W*")
_NAMED = re.compile(
    rf"(?i)\W*(?P<issue>(?:this|today.s) (?:week.s )?(?:issue|edition|newsletter|e-?mail) is )?(?:(?P<paid>{_PAID_BY})|(?P<with>{_WITH}))\b[:,]? ?"
    r"(?P<name>[^:]{0,60}?)\W*(?:$|(?(issue)[.,:]|:) (?P<copy>.+))"
)


def without_sponsors(paragraphs: Sequence[Line], *, in_newsletter: bool) -> list[Line]:
    """Returns all but the sponsors' labels and copy.

    Outside a newsletter, "Presented by Ann Lee" is no label, and text goes on after an ad with no heading.
    """
    kept: list[Line] = []
    place, under_way = 0, False
    while place < len(paragraphs):
        if length := _ad_length(paragraphs, place, in_newsletter=in_newsletter, under_way=under_way):
            place += length
        else:
            kept.append(paragraphs[place])
            under_way = under_way or word_count(paragraphs[place].text) >= PROSE_WORDS
            place += 1
    return kept


def _ad_length(paragraphs: Sequence[Line], start: int, *, in_newsletter: bool, under_way: bool) -> int:
    """Returns how many paragraphs from `start` on are an ad and its label, which is 0 if none starts there."""
    label = paragraphs[start]
    is_heading = _is_heading(label)
    named = _NAMED.fullmatch(label.text)
    if named and not _names_a_sponsor(named, in_newsletter=in_newsletter):
        named = None
    tagged = _TAGGED.search(label.text) or _TAGGED_HEADLINE.match(label.text if is_heading else label.lead)
    if not in_newsletter and label.text.lower().startswith("sponsor:"):
        return 0
    if not (named or tagged or _ALONE.fullmatch(label.text)):
        return 0
    if (named and named["copy"] and is_sentence(label.text)) or (tagged and not is_heading):
        return 1
    headings, body, is_ruled_off = _section_after(paragraphs, start + 1, headed=bool(tagged))
    name = set(words(named["name"])[:1]) if named else set()
    mentions = [place for place, one in enumerate([*headings, *body], 1) if name & set(words(one.text))]
    if named and not mentions and (not under_way or (name and headings) or not in_newsletter):
        # It credits the sponsor of the whole issue or department, and news follows.
        return 1 if in_newsletter else 0
    if in_newsletter or is_ruled_off:
        return 1 + len(headings) + len(body)
    return 1 + max([len(headings) + len(body[:1]), *mentions])


def _names_a_sponsor(label: re.Match[str], *, in_newsletter: bool) -> bool:
    name = label["name"].split()
    if len(name) > NAME_WORDS or (label["with"] and not (in_newsletter or label["issue"])):
        return False
    if label["paid"] or not name:
        return True
    # "A message from the mayor" and "A message from Ann Lee" are not ads.
    is_personal = "from" in label["with"].lower() and len(name) > 1
    return not (is_personal or name[0].islower() or name[0].lower() in STOP_WORDS)


def _is_heading(paragraph: Line) -> bool:
    return 0 < paragraph.rank <= SHORT_LINE or word_count(paragraph.text) < PROSE_WORDS


def _section_after(
    paragraphs: Sequence[Line], start: int, *, headed: bool
) -> tuple[list[Line], list[Line], bool]:
    """Returns the headings and the text below a label, and whether a rule ends them."""
    headings: list[Line] = []
    body: list[Line] = []
    for place in range(start, len(paragraphs)):
        one = paragraphs[place]
        is_heading = 0 < one.rank <= SHORT_LINE
        if one.is_rule and (
            body or headings or place > start or _ALONE.fullmatch(paragraphs[start - 1].text)
        ):
            return headings, body, True
        if is_heading and (body or (headed and one.rank <= paragraphs[start - 1].rank)):
            break
        # Where items have no headings, the next starts as the ad did, or with a number.
        opened_alike = body and one.rank and not (headings or headed) and one.rank == body[0].rank
        if opened_alike or (body and one.rank == NUMBERED):
            break
        (headings if is_heading or one.is_rule else body).append(one)
    return headings, body, False

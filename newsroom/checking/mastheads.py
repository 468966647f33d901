"""Recognises what a draft says of itself: its name, issue, date, byline and contacts, and its labels."""

import re
from collections.abc import Sequence

from newsroom.language.dates import without_dates
from newsroom.language.figures import is_year
from newsroom.language.lexicon import AUXILIARIES, FINITE_VERBS, TITLES
from newsroom.language.names import is_ordinary
from newsroom.language.turns import TURN_OF
from newsroom.language.wordlists import any_of, word_list
from newsroom.language.words import stem, stem_list, terms, tokens, words

NAME_WORDS = 5
SIGNATURE_WORDS = 3
NOTICE_CHARACTERS = 200
CONTACT = (
    r"(?<![\w.+-])[\w.+-]{0,60}@[\w.-]+\w"
    r"|\+?\(?\b\d{1,5}\)?(?:[ .-]\d{3,4}){1,3}(?<=\d{4})\b(?<!\d{4}-\d{4})"
)
"""A mail address, a handle or a telephone number."""
_PUBLICATIONS = word_list("mastheads_publications")
_SECTION_NAMES = stem_list("mastheads_section_names")
_VERBS = word_list("mastheads_verbs")
_NOT_VERBS = word_list("mastheads_not_verbs")
_ISSUE = re.compile(
    r"\b(?:issue|no\.|nr\.|number|vol\.?|volume|edition|episode|week|part)"
    r" ?(?:no\. ?)?#?(?:\d{1,4}|(?-i:[IVX]+))\b"
    r"|[#№] ?\d{1,4}\b|\b\d{1,4}(?:st|nd|rd|th) (?:issue|edition)\b",
    re.I,
)
_NOTICE = re.compile(
    rf"{CONTACT}|\b\d+[ -]min(?:ute)?s? read\b|\bpage \d+(?: of \d+)?|\b\d\d?[/.]\d\d?[/.]\d{{2,4}}\b"
    r"|\b\d\d?(?::\d\d(?: ?[ap]\.?m\b\.?)?| ?[ap]\.?m\b\.?)"
    r"|(?:©|\b(?:copyright|spring|summer|autumn|fall|winter)) \d{4}"
    r"|\b[a-z]+ (?:correspondent|editor|reporter|writer)$"
    rf"|©|^\W*ends?\W*$|\b(?:{any_of(word_list('mastheads_notices'))})\b",
    re.I,
)
_SEPARATOR = re.compile(r"( ?[|·•—] ?| [-–/] |: )")


def is_a_name(text: str) -> bool:
    """Says whether the text is a few capitalised words of which none tells an event or gives an office."""
    said = tokens(text)
    if not 0 < len(said) <= NAME_WORDS or any(stem(word) and not word[0].isupper() for word in said):
        return False
    keys = [word.lower().removesuffix("'s") for word in said]
    return said[0][0].isupper() and not any(key in TITLES - _NOT_VERBS or may_be_a_verb(key) for key in keys)


def names_a_publication(text: str) -> bool:
    """Says whether it ends in a word such as "Weekly" or "Dispatch", or opens with one."""
    said = words(text)
    return not _PUBLICATIONS.isdisjoint(said[-1:] + said[:2])


def has_an_issue_number(text: str) -> bool:
    return _ISSUE.search(text) is not None and is_a_notice(text)


def is_a_notice(text: str) -> bool:
    """Says whether a line holds only such things as an issue number, a date, a byline or a contact."""
    if len(text) > NOTICE_CHARACTERS or (text.endswith(".") and not _NOTICE.search(text)):
        return False
    rest = _NOTICE.sub("~", _ISSUE.sub("~", without_dates(text)))
    # A name is expected only after "By" or the like, and "Jailed, 4 May" is no date line.
    takes_names = _NOTICE.search(text) or _ISSUE.search(text)
    parts = [part for part in re.split(r"[~,.:;|·•—–/()]| - | and ", rest) if terms(part)]
    return rest != text and all(takes_names and is_a_name(_without_small_words(part)) for part in parts)


def is_a_dateline(text: str) -> bool:
    """Says whether the opening of a paragraph is a place and a date, as "AVALON, 4 May 2027 —" is."""
    place = without_dates(text)
    return place != text and is_a_name(place)


def is_a_signature(text: str) -> bool:
    """Says whether a line is a person's name and nothing else."""
    said = words(text)
    is_short = 0 < len(said) <= SIGNATURE_WORDS and not text.endswith((".", "!", "?"))
    return is_short and is_a_name(text) and not is_ordinary(said[0])


def without_masthead(title: str, *, is_known: bool) -> str:
    """Returns what a title says besides the publication's name, issue and date: "" if it says nothing else.

    With `is_known`, the rest of the draft shows that the title opens with the publication's name.
    """
    parts = _SEPARATOR.split(title)
    has_issue = _ISSUE.search(title) is not None
    kept = []
    for place, (part, separator) in enumerate(zip(parts[::2], [*parts[1::2], ""], strict=True)):
        name = _ISSUE.sub("", without_dates(part)).strip(" ~,()")
        is_vouched_for = place == 0 and (is_known or has_issue)
        is_own_name = (
            is_a_name(name) if is_vouched_for else names_a_publication(name) and is_a_name(_capitalised(name))
        )
        if name and not is_own_name and not _is_a_notice_in_a_title(part):
            kept += [part, separator]
    return "".join(kept[:-1])


def is_a_label(heading: str, sources: Sequence[str]) -> bool:
    """Says whether a heading only names a section, such as "Sport", or a thing that the sources name."""
    said = words(heading)
    if any(word in AUXILIARIES or word in FINITE_VERBS for word in said):
        return False
    topic = [word for word in said if stem(word) and stem(word) not in _SECTION_NAMES and not is_year(word)]
    if not topic or (
        len(said) == 1 and said[0].isalpha() and said[0].isascii() and not may_be_a_verb(said[0])
    ):
        return True
    if len(topic) > SIGNATURE_WORDS or may_be_a_verb(topic[-1]) or any(word.endswith("'s") for word in topic):
        return False
    thing = " ".join(topic)
    forms = (f"the {thing}", f"The {thing}", f" {thing.title()}")
    return any(
        form in text and re.search(rf"{re.escape(form)}\b", text) for text in sources for form in forms
    )


def _is_a_notice_in_a_title(part: str) -> bool:
    """Says whether part of a title is a notice, where "Killed By Police" must not be taken for a byline."""
    return is_a_notice(part) and (_NOTICE.match(part) or _ISSUE.match(part) or part[0].isdigit()) is not None


def _capitalised(name: str) -> str:
    """Returns "Harbour Newsletter" for "Harbour newsletter"."""
    return " ".join(word.title() if word in _PUBLICATIONS else word for word in name.split())


def _without_small_words(text: str) -> str:
    return " ".join(word for word in tokens(text) if stem(word) or word[0].isupper())


def may_be_a_verb(word: str) -> bool:
    """Says whether a word in lower case could tell an event, as "quits" and "jailed" do."""
    if word in _NOT_VERBS or word in _PUBLICATIONS:
        return False
    is_listed = word in TURN_OF or not {word, word.removesuffix("s")}.isdisjoint(_VERBS)
    return is_listed or word in FINITE_VERBS or word in AUXILIARIES or (word.endswith("ed") and len(word) > 5)

"""Reads the labels by which a publisher marks a piece as paid for, or as satire.

Each function returns `PAID`, `SATIRE` or "". A label is a word or phrase that stands alone: the same words
inside a sentence are what a report is about.
"""

import re
from collections.abc import Iterable

from newsroom.gather.editors_notes import LINKING, NOTE_START, THIS_ARTICLE, WORD_END, folded
from newsroom.language.links import split_url
from newsroom.language.wordlists import any_of, word_list

PAID = "its publisher labels it as paid content"
SATIRE = "its publisher labels it as satire"
LONGEST_LABEL = 120

_PAID, _SATIRE = word_list("paid_labels"), word_list("satire_labels")
_LABELS = dict.fromkeys(_PAID, PAID) | dict.fromkeys(_SATIRE, SATIRE)
# These also stand over the advertising slots of any page, and name the trade that some reports are about.
ADVERT_WORDS = word_list("advert_words")
_TYPES = {"AdvertiserContentArticle": PAID, "SatiricalArticle": SATIRE}
_PAID_BY = rf"(?:{any_of(word_list('paid_by'))}){WORD_END}"
_CREDIT = re.compile(rf"{_PAID_BY}:?(?: (?:our partners? |the )?(?-i:[^a-z\s])\S*(?: [^\s,]+){{0,5}})?", re.I)
_BETWEEN_LABELS = re.compile(r"[|/›»>·•:：｜]| [–—-] ")
_BRACKETED = re.compile(r"^\(([^()]+)\)|[\[【]([^\[\]【】]+)[\]】]|\(([^()]{4,})\)$|#(\w+)$")
_TITLE_ENDS = re.compile(r"^([^:：|]+?)(?: ?[:：|｜]| [–—-] )"), re.compile(r".*(?:[|｜]| [–—-] )(.+)$")
_STUDIO = re.compile(rf"(?:^| )(?:{any_of(_PAID - ADVERT_WORDS)})(?: (?:team|desk|staff))?$")
_SAYS_PAID = re.compile(
    rf"{NOTE_START}(?:{THIS_ARTICLE}{LINKING}(?:\w+ and )?|this is an? )"
    rf"(?:{_PAID_BY}|von [^.]{{1,60}} (?:gesponsert|bezahlt)"
    rf"|(?:{any_of(_PAID)})(?=$|[.,;。]| (?:and|from|by|for|that|which)\b))"
)
_IS_SATIRE = (
    rf"{LINKING}(?:(?:{any_of(_SATIRE)})(?=$|[.,;。]| (?:and|und|et|y|e)\b)"
    r"|(?:\w+ )?(?:satirical|satirique|satírico|satirico|satire[ -]?(?:site|website|maga[sz]ine?|seite)))"
)
_SAYS_SATIRE = re.compile(rf"{NOTE_START}(?:{THIS_ARTICLE}|{any_of(word_list('this_site'))}){_IS_SATIRE}")
_OUTLET_IS_SATIRE = re.compile(_IS_SATIRE)


def label_key(text: str) -> str:
    """Returns a label as the word lists spell it, whether it comes from a page, an address or a class."""
    return " ".join(re.sub(r"[\W_]", " ", text.lower()).split())


def label_in_names(names: Iterable[str], headline: str = "") -> str:
    """Reads categories, sections and kickers. One that the headline speaks of is only its subject."""
    for part in label_parts(names):
        if _CREDIT.fullmatch(part.strip(" .[]()")):
            return PAID
        for key in map(label_key, part.split(" & ")):
            if key in _LABELS and not is_subject(key, headline):
                return _LABELS[key]
    return ""


def label_parts(names: Iterable[str]) -> list[str]:
    """Returns each of the labels in names such as "Health | Sponsored". A long text holds none."""
    return [part for name in names if len(name) <= LONGEST_LABEL for part in _BETWEEN_LABELS.split(name)]


def is_subject(key: str, headline: str) -> bool:
    """Tells whether a label that may also name a topic, such as "satire", is what the headline is about."""
    return (key in _SATIRE or key in ADVERT_WORDS) and len(key) > 3 and key[:-1] in headline.lower()


def label_in_title(title: str) -> str:
    """Reads "Sponsored: …", "… | Satire" and "[Ad] …"."""
    bracketed = ["".join(groups) for groups in _BRACKETED.findall(title)]
    if not ADVERT_WORDS.isdisjoint(map(label_key, bracketed)):
        return PAID
    first, last = (found[1] if (found := end.match(title)) else "" for end in _TITLE_ENDS)
    # "Sponsored by Moscow: how a party was bought" is a headline.
    return _LABELS.get(label_key(first)) or label_in_names([*bracketed, last])


def label_in_address(url: str, headline: str) -> str:
    """Reads the folders and subdomains of a web address. Its last part is the article's own words."""
    parts = split_url(url)
    if not parts.hostname:
        return ""
    return label_in_names([*parts.hostname.split(".")[:-2], *parts.path.strip("/").split("/")[:-1]], headline)


def label_in_byline(byline: str) -> str:
    """Reads "Sponsored by Acme" and "By Harbour Post Brand Studio"."""
    name = re.sub(r"(?i)^by ", "", byline[:LONGEST_LABEL])
    return PAID if _STUDIO.search(label_key(name)) else label_in_names([name])


def label_in_types(types: Iterable[str]) -> str:
    """Reads the schema.org types of an article, bare or as addresses."""
    return next(filter(None, (_TYPES.get(re.split("[/:]", name)[-1]) for name in types)), "")


def label_in_disclaimer(line: str, outlet: str = "") -> str:
    """Reads "This article was paid for by Acme" and "The Daily Squib is a satirical publication"."""
    line, outlet = folded(line), folded(outlet)
    if _SAYS_PAID.match(line):
        return PAID
    named = line.find(outlet, 0, len(outlet) + 20) if outlet else -1
    of_the_outlet = named >= 0 and _OUTLET_IS_SATIRE.match(line, named + len(outlet))
    return SATIRE if of_the_outlet or _SAYS_SATIRE.match(line) else ""


def label_in_text(text: str, headline: str) -> str:
    """Reads the label that opens a plain text, or the disclaimer at either end of it."""
    lines = text.splitlines()
    opening = label_key(lines[0][:LONGEST_LABEL]) if lines else ""
    # "Sponsor" and "Advertisement" open many a newsletter whose other items are news.
    if opening in _LABELS and opening not in ADVERT_WORDS | {"sponsor"} and not is_subject(opening, headline):
        return _LABELS[opening]
    return next(filter(None, map(label_in_disclaimer, lines[:2] + lines[2:][-2:])), "")

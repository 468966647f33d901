"""Measures how far a text is about a subject."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import TypeAlias

from newsroom.language.exact_names import ExactName, exact_name
from newsroom.language.figures import is_year
from newsroom.language.identify import language_of
from newsroom.language.lexicon import EVERYDAY, ORDINARY_STEMS
from newsroom.language.names import find_names
from newsroom.language.wordlists import word_groups, word_list
from newsroom.language.words import is_unspaced, roots, stem, stem_list, terms, tokens, words
from newsroom.records import ArticleKind

Mentions: TypeAlias = tuple[bool, bool, int]
"""Whether something is in the headline, whether it is in the lead, and how often the body has it."""

LEAD_TERMS = 40
LEAD_CHARACTERS = 300
LANGUAGE_CHARACTERS = 600
READ_CHARACTERS = 20_000
TEASER_CHARACTERS = 400
ONE_SIDE = 0.8
# Without the subject in its headline or lead, a text needs this many times the mentions.
BURIED = 1.8

# Words about the order, not about the news.
_FILLER = stem_list("subjects_filler")
# An article on the subject may well do without these.
_VAGUE = stem_list("subjects_vague")
# Sections of a newspaper: an article seldom names its own.
_SECTIONS = stem_list("subjects_sections")
_IMPLIED = stem_list("subjects_implied")
# A subject names the class; a report names the member.
_KINDS = {
    stem(kind): terms(members)
    for kind, members in {
        "vehicle": "car van truck lorry bus buses SUV",
        "aircraft": "plane airliner jet helicopter",
        "vessel": "ship boat ferry tanker",
        "weapon": "gun rifle firearm missile",
        "disaster": "earthquake flood wildfire hurricane landslide",
    }.items()
}
_PARTICLES = re.compile("(?<![\u3041-\u309f])[のとやはがをにで的](?![\u3041-\u309f])")
_ALTERNATIVES = re.compile(r"[;、]|,\s|\s(?:or|OR)\s")
_AND = re.compile(r"\s(?:and|plus|as well as)\s", re.IGNORECASE)
_EXCLUDED = re.compile(r'(?<!\S)[-−](?:["“]([^"“”]+)["”]|([^\W\d_][^\s,;]*))')
_LINK_LINE = re.compile(
    r"^(?:related(?: \w+)?|read (?:more|also|next)|see also|also read|more)\s?:.{0,200}$", re.I | re.M
)
_QUALIFIER = re.compile(r"\(([^()]*)\)")
_ASKS_FOR: dict[ArticleKind, str] = {
    "comment": r"(?<!public )opinions?(?! poll)|comment(?:ary)?|op-?eds?|editorials?|columns|analysis",
    "preview": r"previews?",
    "release": r"press releases?",
}
# After a name, one of these makes it a newspaper's: "New York" is not "The New York Times".
_PAPERS = word_list("subjects_papers")
_REGIONS = word_list("subjects_regions")
# "S&P 500" is one name.
_WORD = re.compile(r"\S+&\S+ (?!(?:19|20)\d\d)\d{2,4}\b|\S+")
_RUN_TOGETHER = re.compile(r"(?<=[a-z]{2})[A-Z]")


@dataclass(frozen=True, slots=True)
class _Part:
    """One word of a subject, or one phrase that has other names."""

    spellings: tuple[str, ...]
    """Each is stems joined by spaces."""
    initials: str = ""
    vague: bool = False
    implied: bool = False
    """One mention will do, as for the "Texas" of "Paris, Texas"."""
    typed: str = ""
    """As it was typed, to be stemmed in each text's own language."""
    exact: ExactName | None = None


@dataclass(frozen=True, slots=True)
class Fit:
    score: float
    """From 0, no mention, to 1, plainly the subject."""
    partial: float
    """The same, overlooking everyday words of the subject that the text lacks."""
    has_names: bool = True
    """It has every word of the subject that a writer could not put another way."""


def best(fits: Sequence[Fit]) -> Fit:
    return Fit(max(f.score for f in fits), max(f.partial for f in fits), any(f.has_names for f in fits))


class _Stems:
    """A text's headline, lead and body, each as stems that can be searched."""

    def __init__(self, title: list[str], body: list[str]) -> None:
        lead = body[: min(LEAD_TERMS, 15 + len(body) // 4)]
        self.title, self.lead, self.body = map(_joined, (title, lead, body))

    def find(self, spellings: Sequence[str]) -> Mentions:
        in_title, in_lead = (any(one in part for one in spellings) for part in (self.title, self.lead))
        return in_title, in_lead, sum(map(self.body.count, spellings))


class Text(_Stems):
    """A headline and a body, ready to be searched for stems and phrases."""

    def __init__(self, title: str, body: str) -> None:
        self._written = title, _without_teasers(body[:READ_CHARACTERS])
        self.raw = "\n".join(self._written)
        super().__init__(terms(title), stems := terms(self._written[1]))
        self.length = len(stems)

    def without(self, unwanted: re.Pattern[str]) -> "Text":
        if not unwanted.search(self.raw):
            return self
        return Text(*(unwanted.sub("", part) for part in self._written))

    def mentions(self, term: str) -> bool:
        """Whether the word or phrase appears, in any case or inflection."""
        if exact := exact_name(term.strip(), alone=True):
            return any(self.find_exactly(exact))
        if is_unspaced(term) or not (stems := terms(term)):
            edge = "" if is_unspaced(term) else r"\b"
            return re.search(edge + re.escape(term.strip()) + edge, self.raw, re.IGNORECASE) is not None
        return any(self.find([_joined(stems)])) or any(self.find_inflected(term))

    def find_exactly(self, name: ExactName) -> Mentions:
        title, body = self._written
        count = name.count(body)
        in_title = name.count(title) > 0
        if name.by_case and not any(word.islower() and len(word) > 3 for word in title.split()):
            in_title = name.pattern.search(title) is not None and (count > 0 or not body)
        return in_title, name.count(body[:LEAD_CHARACTERS]) > 0, count

    def find_inflected(self, typed: str) -> Mentions:
        """In the text's own language, unless that is English."""
        if self._language in ("", "en") or not (stems := roots(typed, self._language)):
            return False, False, 0
        return self._own_stems.find([_joined(stems)])

    @cached_property
    def _language(self) -> str:
        return language_of(self.raw[:LANGUAGE_CHARACTERS])

    @cached_property
    def _own_stems(self) -> _Stems:
        return _Stems(*(roots(part, self._language) for part in self._written))


class Subject:
    def __init__(self, text: str) -> None:
        self.excluded = tuple(phrase or word for phrase, word in _EXCLUDED.findall(text))
        text = _EXCLUDED.sub("", text)
        self.kinds: set[ArticleKind] = {"news"}
        """Those that may lead a story."""
        for kind, asking in _ASKS_FOR.items():
            text, asked = re.subn(rf"\b(?:{asking})(?: (?:on|about|of|from)\b|$)", "", text, flags=re.I)
            self.kinds |= {kind} if asked else set()
        pieces = _ALTERNATIVES.split(_with_place_qualified(text))
        self._alternatives = [parts for piece in pieces if (parts := _parts(piece))]
        sides = [side for piece in pieces for side in _AND.split(piece) if _parts(side)]
        self.sides = [Subject(side) for side in sides] if len(sides) > len(self._alternatives) else []
        """What "and" joins, which may be one subject or several."""
        self.is_descriptive = any(
            word.islower() and any(map(_is_ordinary, _parts(word))) for word in tokens(text)
        )
        """It is more than names, as "Democratic primary" is."""
        self.parts = [side.strip() for side in sides]
        self._namesakes = _papers_named_after(text)

    @property
    def takes_everything(self) -> bool:
        return not self._alternatives

    @property
    def is_section(self) -> bool:
        return all(p.vague or p.spellings[0] in _SECTIONS for parts in self._alternatives for p in parts)

    def fit(self, text: Text) -> Fit:
        text = text.without(self._namesakes)
        return best([_fit(parts, text) for parts in self._alternatives] or [Fit(1.0, 1.0)])

    def fit_either(self, text: Text) -> Fit:
        """For ranking: one side of an "and" counts, but for less than both."""
        sides = [side.fit(text) for side in self.sides]
        return best([self.fit(text), *(replace(fit, score=ONE_SIDE * fit.score) for fit in sides)])

    def share_mentioned(self, text: Text) -> float:
        """For a headline and a snippet, which are too short to hold every word."""
        return max(
            (sum(_prominence(p, text) > 0 for p in parts) / len(parts) for parts in self._alternatives),
            default=1.0,
        )


def _papers_named_after(subject: str) -> re.Pattern[str]:
    """Returns a pattern for the newspapers that bear a word of the subject, and are not the subject."""
    typed = words(subject)
    papers = "|".join(paper.title() for paper in sorted(_PAPERS) if paper not in typed)
    return re.compile(rf"\b(?i:{'|'.join(map(re.escape, typed))}) (?:{papers})\b")


def _without_teasers(body: str) -> str:
    """Other articles' headlines: on a line of their own, or run into a name and closed by "MORE"."""
    *pieces, rest = _LINK_LINE.sub("", body).split(" MORE")
    kept = []
    for piece in pieces:
        start = _RUN_TOGETHER.search(piece, max(piece.rfind("\n"), len(piece) - TEASER_CHARACTERS, 0))
        kept.append(piece[: start.start()] if start else piece)
    return "".join([*kept, rest])


def _with_place_qualified(subject: str) -> str:
    """ "Paris, Texas" is one town, where "Ohio, Texas" is two states."""
    *places, region = (piece.strip() for piece in subject.split(","))
    is_town = len(places) == 1 and places[0].lower() not in _REGIONS and not _AND.search(places[0])
    return f"{places[0]} ({region})" if is_town and region.lower() in _REGIONS else subject


def _parts(subject: str) -> list[_Part]:
    """What stands in brackets only says which is meant: a name there must appear, a common noun need not."""
    if not (main := _own_parts(_QUALIFIER.sub(" ", subject))):
        return _own_parts(subject)
    qualifiers = [
        replace(part, implied=True, vague=part.vague or word.lower() not in _REGIONS)
        for word in _QUALIFIER.findall(subject)
        for part in _own_parts(word)
    ]
    return main + qualifiers


def _own_parts(subject: str) -> list[_Part]:
    parts, subject = _exact_parts(_PARTICLES.sub(" ", subject))
    typed = tokens(subject)
    as_typed = {stem(token): token for token in typed}
    initials = {stem(token): token for token in typed if token.isupper() and 2 <= len(token) <= 5}
    # Typed in lower case, "who" and "us" are still names when nothing else is asked for.
    stems = [s for s in terms(subject) or terms(subject.upper()) if s not in _FILLER]
    # Dockers make a dock strike, but only a second word keeps "corn" from finding "corner".
    endings = ("ian", "n", "i", "ese", *(["er"] if len(stems) > 1 else []))
    while stems:
        size = 2 if " ".join(stems[:2]) in _synonyms() else 1
        phrase, stems = " ".join(stems[:size]), stems[size:]
        others = [other for other in _synonyms().get(phrase, ()) if other != phrase]
        if len(phrase) > 3 and phrase.isalpha() and phrase.isascii() and phrase not in EVERYDAY:
            others += {stem(phrase + ending) for ending in endings} - {phrase}
        for *before, last in map(str.split, (phrase, *others)):
            others += [" ".join([*before, member]) for member in _KINDS.get(last, ())]
        parts.append(
            _Part(
                tuple(dict.fromkeys((phrase, *others))),
                "" if others else initials.get(phrase, ""),
                phrase in _VAGUE or is_year(phrase),
                phrase in _IMPLIED,
                as_typed.get(phrase, ""),
            )
        )
    return [] if all(part.vague for part in parts) and len(parts) < len(typed) else parts


def _exact_parts(subject: str) -> tuple[list[_Part], str]:
    """The names that only their exact spelling finds, and the rest of the subject."""
    typed = [word.strip("\"'“”‘’,;:?!") for word in _WORD.findall(subject)]
    main = [word for word in typed if stem(word) not in _FILLER or exact_name(word, alone=len(typed) == 1)]
    alone = len(typed) == 1 or (len(main) == 1 and main[0].istitle())
    names = {word: name for word in main if (name := exact_name(word, alone=alone))}
    parts = [_Part((word,), exact=name) for word, name in names.items()]
    return parts, " ".join(word for word in typed if word not in names) if names else subject


def _fit(parts: list[_Part], text: Text) -> Fit:
    needed = [part for part in parts if not part.vague] or parts
    is_buried = not any(part.spellings[0] in _SECTIONS or any(_mentions(part, text)[:2]) for part in needed)
    found = {part: _prominence(part, text, BURIED if is_buried else 1) for part in needed}
    for first, second in pairwise(needed):
        # After one "Bernie Sanders", every "Sanders" is him.
        if found[second] > found[first] > 0 and _is_name(first, second, text):
            found[first] = found[second]
    if len(needed) > 1:
        # Home news names its own country, and a holder's title, once at most.
        found = {part: value and max(value, 0.8 * part.implied) for part, value in found.items()}
    present = [value for value in found.values() if value]
    missing = [part for part, value in found.items() if not value]
    has_names = all(_is_ordinary(part) for part in missing)
    if not (present and has_names):
        return Fit(0.0, 0.0, has_names)
    present.sort(reverse=True)
    # In a long subject, the faintest word may be one that writers put another way.
    weakest = present[-1] if len(present) < 3 else (present[-1] + present[-2]) / 2
    score = (weakest + sum(present) / len(present)) / 2
    complete = len(missing) <= len(found) // 3
    return Fit(score * (1 - 0.15 * len(missing)) if complete else 0.0, score)


def _is_ordinary(part: _Part) -> bool:
    word = "" if part.exact else part.spellings[0]
    # A pair of characters may straddle two words, which a text need not put side by side.
    return word in EVERYDAY or word in _SECTIONS or word in ORDINARY_STEMS or is_unspaced(word)


def _is_name(first: _Part, second: _Part, text: Text) -> bool:
    if _joined([first.spellings[0], second.spellings[0]]) not in text.title + text.body:
        return False
    pair = (first.spellings[0], second.spellings[0])
    written = (pairwise(map(stem, name.words)) for name in find_names(text.raw.partition("\n")[2]))
    return any(pair in pairs for pairs in written)


def _prominence(part: _Part, text: Text, demand: float = 1) -> float:
    in_title, in_lead, count = _mentions(part, text)
    throughout = min(1.0, count / demand / max(3.0, min(12.0, text.length / 50)))
    return min(1.0, 0.55 * in_title + 0.3 * in_lead + 0.65 * throughout)


def _mentions(part: _Part, text: Text) -> Mentions:
    if part.exact:
        return text.find_exactly(part.exact)
    spellings = [_joined([spelling]) for spelling in part.spellings]
    if part.initials.isalpha() and part.initials.isascii():
        name = r"\b" + r"[a-z]+ (?:(?:of|and|for|the) )*".join(part.initials) + r"[a-z]+"
        spellings += {_joined(terms(match)) for match in re.findall(name, text.raw)}
    if is_unspaced(part.spellings[0]):
        return text.find(part.spellings[:1])
    return max(text.find(spellings), text.find_inflected(part.typed))


def _joined(stems: list[str]) -> str:
    """Each stem between spaces of its own, so that a search for one matches no part of another."""
    return " " + "  ".join(" ".join(stems).split()) + " "


@lru_cache(maxsize=1)
def _synonyms() -> dict[str, list[str]]:
    families = [[" ".join(terms(name)) for name in family] for family in word_groups("synonyms")]
    return {name: list(dict.fromkeys(family)) for family in families for name in family}

"""Who and where a report is about. Two reports to one formula may differ in nothing else."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple

from newsroom.evidence.lexicon import SPEECH_VERBS, TITLES
from newsroom.evidence.names import name_forms, names
from newsroom.evidence.sentences import split_sentences, word_set
from newsroom.evidence.vocabulary import EVERYDAY, WEEKDAYS
from newsroom.evidence.words import stem, terms, words
from newsroom.records import Article

SHORT_CHARACTERS = 1_200
LEAD_CHARACTERS = 400
READ_CHARACTERS = 8_000
# By the number of signs that two names play one part.
FORMULA_SHARES = (0.5, 0.25, 0.1)
RETOLD_SHARE = 1 / 3
RETOLD_TERMS = 4

Name = tuple[str, ...]

_CAPITALISED = r"[A-ZÀ-ÖØ-ÞĀ-ſΑ-ΩА-Я](?<!\w.)(?:(?:\.[A-Z])+\.|\w*)"
_RUN = re.compile(rf"{_CAPITALISED}(?:[ -]{_CAPITALISED}){{0,7}}")
_DATELINE = re.compile(r"[A-Z]{3}[^\n—–]{0,50}?(?: ?[—–]| --?) ?|[^\n(]{0,40}\([^\n)]{2,25}\) ?[-–—:]+ ?")
_SPEECH = "|".join(sorted(SPEECH_VERBS))
# Two reports of one event may well have it from different people.
_ATTRIBUTION = re.compile(
    rf", (?:(?:according to|{_SPEECH}) |[^,]{{1,80}} (?:{_SPEECH})(?:\W*$| (?:on|in|at) | \w+day\b)).*"
)
_SPEAKS = re.compile(rf"['’]s | (?:{_SPEECH}|has|will|reported) ")
_CALENDAR = word_set("""
    monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
    september october november december jan feb aug sept oct nov dec gmt utc et est
""")
_GERMAN = word_set("der die das und ist ein eine einer einem dem mit von für auf im sich wurde hat sind")
_GERMAN_PLACE = word_set("in bei aus")
_SKIPPED = word_set("the a an northern southern eastern western central")


class _Key(NamedTuple):
    name: Name
    after: str
    """The word before it, such as "in", or "" if it opens the lead."""
    in_headline: bool


class Cast:
    """Reads nothing until asked, as most reports are compared with few others."""

    def __init__(self, headline: str, body: str) -> None:
        self._headline = headline
        self._body = body
        self.is_short = len(body) <= SHORT_CHARACTERS

    @classmethod
    def of(cls, article: Article) -> "Cast":
        return cls(article.source.title, article.text)

    def differs_from(self, other: "Cast") -> bool:
        """Each is about someone or somewhere that the other never mentions.

        Reports of one event bring in different side characters, so the two names must play one part.
        Both may be in the headlines, or after the same word; the fewer such signs, the more alike
        the rest must be.
        """
        if not (self._key and other._key and (own := self._unknown_to(other))):
            return False
        rivals = product(own, other._unknown_to(self))
        signs = [(a.in_headline and b.in_headline) + (a.after == b.after) for a, b in rivals]
        return bool(signs) and max(map(_share, self._formula, other._formula)) >= FORMULA_SHARES[max(signs)]

    def retells(self, other: "Cast") -> bool:
        """Both are short, about the same names and day, and share much besides the names."""
        if not (self.is_short and other.is_short and self._key and other._key):
            return False
        days, other_days = self._terms & WEEKDAYS, other._terms & WEEKDAYS
        if days and other_days and days.isdisjoint(other_days):
            return False
        named = self._named | other._named
        own, theirs = (cast._terms - named - EVERYDAY - WEEKDAYS for cast in (self, other))
        enough = max(RETOLD_TERMS, RETOLD_SHARE * min(len(own), len(theirs)))
        return len(own & theirs) >= enough and not (self._unknown_to(other) or other._unknown_to(self))

    def _unknown_to(self, other: "Cast") -> list[_Key]:
        return [key for key in self._key if not other._mentions(key.name)]

    def _mentions(self, name: Name) -> bool:
        """In full, or shortened: "Silva" mentions Ana Silva, but "Tom Silva" does not."""
        if self._capitalised.issuperset(name) or any(map(set(name).issuperset, self._names)):
            return True
        initials = "".join(word[0] for word in name)
        if len(name) > 1 and initials in self._capitalised:
            return True
        return all(not name_forms(word).isdisjoint(self._forms) for word in name)

    @cached_property
    def _lead(self) -> str:
        opening = self._body[:LEAD_CHARACTERS].lstrip()
        dateline = _DATELINE.match(opening)
        sentences = split_sentences(opening[dateline.end() if dateline else 0 :])
        return _ATTRIBUTION.sub("", sentences[0]) if sentences else ""

    @cached_property
    def _formula(self) -> list[frozenset[str]]:
        """Its headline and its lead, without names and figures."""
        named = set(terms(" ".join(_RUN.findall(self._lead[1:])))) | self._named
        return [frozenset(filter(str.isalpha, terms(text))) - named for text in (self._headline, self._lead)]

    @cached_property
    def _named(self) -> set[str]:
        return {stem(word) for key in self._key for word in key.name}

    @cached_property
    def _key(self) -> list[_Key]:
        """The names of its first sentence. In a long report, only those that the headline has too."""
        lead = self._lead
        headline = {stem(word) for word in words(self._headline)} - {""}
        # German gives every noun a capital.
        is_german = len(_GERMAN.intersection(self._body[:LEAD_CHARACTERS].lower().split())) > 2
        key = []
        for run in _RUN.finditer(lead):
            before = words(lead[: run.start()])
            opens = not before
            after = next((word for word in reversed(before) if word not in _SKIPPED), "")
            if is_german and not (opens or before[-1] in _GERMAN_PLACE):
                continue
            for name in _names_in(run[0]):
                in_headline = not headline.isdisjoint(map(stem, name))
                if opens and len(name) == 1 and run[0].startswith(name[0]):
                    # Its capital may mean nothing.
                    is_name = names(name[0]) or _SPEAKS.match(lead, run.end())
                    if in_headline and is_name and f" {name[0].lower()}" not in self._body:
                        key.append(_Key(name, after, in_headline))
                elif in_headline or self.is_short:
                    key.append(_Key(name, after, in_headline))
        return key

    @cached_property
    def _runs(self) -> list[str]:
        return list(dict.fromkeys(_RUN.findall(f"{self._headline}\n{self._body[:READ_CHARACTERS]}")))

    @cached_property
    def _capitalised(self) -> frozenset[str]:
        return frozenset(" ".join(self._runs).replace("-", " ").split())

    @cached_property
    def _names(self) -> list[Name]:
        return [name for run in self._runs for name in _names_in(run)]

    @cached_property
    def _forms(self) -> frozenset[str]:
        return frozenset[str]().union(*map(name_forms, self._runs))

    @cached_property
    def _terms(self) -> frozenset[str]:
        return frozenset(terms(f"{self._headline}\n{self._body}"))


def _share(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(1, len(one), len(other))


def _names_in(run: str) -> Iterator[Name]:
    """Titles, days and small words part one name from the next."""
    name: list[str] = []
    for word in [*run.replace("-", " ").split(), ""]:
        lower = word.lower()
        if word[:1].isupper() and stem(word) and lower not in TITLES and lower not in _CALENDAR:
            name.append(word)
        elif name:
            yield tuple(name)
            name = []

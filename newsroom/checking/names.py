"""Finds the names in a sentence that its evidence lacks."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, permutations

from newsroom.language.identify import language_of
from newsroom.language.lexicon import (
    AROUND_AN_OUTLET,
    FINITE_VERBS,
    ORDINARY_ENDINGS,
    SAME_NAME,
    SPEECH_VERBS,
)
from newsroom.language.links import split_url
from newsroom.language.names import (
    Word,
    initials_in,
    is_no_name,
    is_ordinary,
    is_proper,
    name_forms,
    names_the_outlet,
    read_words,
    word_forms,
)
from newsroom.language.wordlists import spellings, word_list
from newsroom.language.words import stem
from newsroom.records import Finding, Passage, Source

_CAPITALS = spellings("names_capitals")
_BEFORE_A_PLACE = word_list("names_before_a_place")
_FOREIGN_VERBS = word_list("names_foreign_verbs")
_CAPITALISED_RUN = re.compile(r"\b(?!The )[A-Z][\w&]*(?: [A-Z][\w&]*){0,5}")


def name_findings(text: str, passages: Sequence[Passage], *, title_case: bool) -> Iterator[Finding]:
    """Doubts each name that is not in a passage, its context, its headline or its outlet's name."""
    evidence = list(dict.fromkeys(line for p in passages for line in (p.text, *p.context, p.source.title)))
    for source in dict.fromkeys(passage.source for passage in passages):
        for outlet in outlet_names(text, source):
            text = re.sub(rf"(?<!\w){re.escape(outlet)}(?!\w)", "~", text, flags=re.IGNORECASE)
    said, given = read_words(text), [read_words(line) for line in evidence]
    first_names = set(_added_first_names(said, given))
    for name in dict.fromkeys(missing_names(text, evidence, title_case=title_case)):
        if name not in first_names:
            yield Finding("name", f"The passages do not name {name}.", name)
    if reason := _misplaced(said, [read_words(passage.text) for passage in passages]):
        yield Finding("conflict", reason)


def _added_first_names(said: Sequence[Word], given: Sequence[Sequence[Word]]) -> Iterator[str]:
    """Yields the "Donald" of "Donald Trump", where the evidence has Trump and no other first name for him."""
    surnames = {word.key for words in given for word in words if is_proper(word)}
    surnames -= {last.key for words in given for _, last in _full_names(words)}
    for place, (first, last) in enumerate(pairwise(said)):
        is_whole = not any(word.joined and is_proper(word) for word in said[place + 2 : place + 3])
        if last.joined and is_whole and last.key in surnames and first.text.istitle():
            yield first.text


def missing_names(text: str, evidence: Sequence[str], *, title_case: bool = False) -> Iterator[str]:
    """Yields the words of the text that look like names and that the evidence has in no form."""
    said = read_words(text)
    known = frozenset[str]().union(*map(name_forms, evidence))
    language = language_of(" ".join([text, *evidence])) or ("en" if text.isascii() else "")
    spelled_out = _spelled_out(said, known, {word.key for line in evidence for word in read_words(line)})
    for place, word in enumerate(said):
        if not word.capital or is_no_name(word) or place in spelled_out or word_forms(word.key) & known:
            continue
        # A capital stands for its government, but "in Paris" is not "in France".
        if _CAPITALS.get(word.key) in known and (word.opens or said[place - 1].key not in _BEFORE_A_PLACE):
            continue
        if _looks_like_a_name(said, place, language, title_case):
            yield word.text


@lru_cache(maxsize=256)
def outlet_names(text: str, source: Source) -> tuple[str, ...]:
    """Returns what the text calls the source's outlet or agency, such as "the Herald" or "AP"."""
    outlets = [name for name in (source.credit, source.outlet) if name]
    site = (split_url(source.url).hostname or "").removeprefix("www.").partition(".")[0]
    found = [name for name in outlets if name.lower() in text.lower()]
    found += [name for name in _CAPITALISED_RUN.findall(text) if _spells(site, name)]
    for outlet in (name for name in outlets if names_the_outlet(text, name)):
        forms = name_forms(outlet)
        found += [word.text for word in read_words(text) if word.capital and word.key in forms - {"the"}]
    found = list(dict.fromkeys(found))
    return tuple(name for name in found if not any(name != other and name in other for other in found))


def _spells(site: str, name: str) -> bool:
    """Says whether the site ends in the name, or is its words or initials run together, as "nytimes" is."""
    parts = [part for part in name.lower().split() if part not in AROUND_AN_OUTLET]
    spelled = "".join(f"(?:{re.escape(part)}|{re.escape(part[0])})" for part in parts)
    ends_it = len(name) > 3 and site.endswith(name.lower())
    return ends_it or (bool(parts) and re.fullmatch(f"(?:the)?{spelled}(?:news)?", site) is not None)


def _spelled_out(said: Sequence[Word], known: frozenset[str], written: set[str]) -> set[int]:
    """Returns the places of the words that give in full what the evidence gives as initials.

    The initials must be `written` there: Mayor Ida Ross is not Mayor Ida Roos.
    """
    places = {
        place for short, span in initials_in(said) if len(short) > 2 and short in written for place in span
    }
    for place, (a, b) in enumerate(pairwise(said)):
        if SAME_NAME.get(f"{a.key} {b.key}") in known or a.key + b.key in known:
            places |= {place, place + 1}
    return places


def _looks_like_a_name(said: Sequence[Word], place: int, language: str, title_case: bool) -> bool:
    """Says whether a capital shows a name, which it may not in German, a title or a first word."""
    word = said[place]
    if language == "de":
        return any(other.key in SPEECH_VERBS | {"in"} for other in said[max(0, place - 1) : place])
    if not word.opens and not title_case:
        return True
    following = said[place + 1].key if place + 1 < len(said) else ""
    if following in FINITE_VERBS | _FOREIGN_VERBS:
        # Its ending may make it look ordinary, but so do those of Fleming and Davies.
        return not is_ordinary(word.key)
    is_a_comparative = word.key.endswith("er") and is_ordinary(word.key[:-2])
    return (
        language == "en" and is_proper(word) and not (is_a_comparative or word.key.endswith(ORDINARY_ENDINGS))
    )


def _misplaced(said: Sequence[Word], given: Sequence[Sequence[Word]]) -> str:
    """Returns the reason, or "", to think that a name stands between words that belong to another."""
    neighbours = {(a.key, b.key) for words in given for a, b in pairwise(words)}
    partners = {
        pair for words in given for a, b in _full_names(words) for pair in permutations((a.key, b.key))
    }
    present = {word.key for words in given for word in words}
    slots = {_slot(words, at): word for words in given for at, word in enumerate(words) if is_proper(word)}
    for place, word in enumerate(said):
        slot = _slot(said, place)
        owner = slots.get(slot)
        if not slot or not owner or word.key not in present or not is_proper(word):
            continue
        if word_forms(owner.key) & word_forms(word.key):
            continue
        is_at_home = (word.key, said[place + 1].key) in neighbours and (
            place == 0 or (slot[0], word.key) in neighbours
        )
        if not is_at_home and (owner.key, word.key) not in partners:
            return f"The passages say that of {owner.text}, not {word.text}."
    return ""


def _slot(words: Sequence[Word], place: int) -> tuple[str, ...]:
    """Returns the word before and the two after or, at the start, the four after; () near the end."""
    around = [*words[max(0, place - 1) : place], *words[place + 1 : place + (3 if place else 5)]]
    keys = tuple(word.key for word in around)
    return keys if len(keys) > 2 and any(map(stem, keys)) else ()


def _full_names(words: Sequence[Word]) -> Iterator[tuple[Word, Word]]:
    for a, b in pairwise(words):
        if b.joined and all(is_proper(w) and w.text.istitle() and w.key not in SAME_NAME for w in (a, b)):
            yield a, b

"""Finds the names in a sentence that its evidence lacks."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations

from newsroom.checking.aliases import outlet_names, without_aliases
from newsroom.language import lexicon
from newsroom.language.identify import language_of
from newsroom.language.names import (
    Word,
    initials_in,
    is_no_name,
    is_ordinary,
    is_proper,
    name_forms,
    read_words,
    word_forms,
)
from newsroom.language.wordlists import word_list
from newsroom.language.words import stem
from newsroom.records import Finding, Passage

_FOREIGN_VERBS = word_list("names_foreign_verbs")
_GERMAN_NOUN = re.compile(r"(?:ung|heit|keit|schaft|ion|tät|nis|tum|ment|en|te|se|ge|de|ie|ik|rn)$")
_BEFORE_A_GERMAN_NOUN = re.compile(r"(?:e[nrsm]?|ein|das|des|[aiu]m|zu[mr]|vom|beim|ins|mehr|viel|ihr|als)$")


def name_findings(text: str, passages: Sequence[Passage], *, title_case: bool) -> Iterator[Finding]:
    """A name may come from a passage's context or headline, or be another name for one that is there."""
    cited = [passage.text for passage in passages]
    around = [line for passage in passages for line in (*passage.context, passage.source.title)]
    evidence = list(dict.fromkeys([*cited, *around]))
    for source in dict.fromkeys(passage.source for passage in passages):
        for outlet in outlet_names(text, source):
            text = re.sub(rf"(?<!\w){re.escape(outlet)}(?!\w)", "~", text, flags=re.IGNORECASE)
    text = without_aliases(text, evidence)
    said, given = read_words(text), [read_words(line) for line in evidence]
    first_names = set(_added_first_names(said, given))
    for name in dict.fromkeys(missing_names(text, evidence, title_case=title_case)):
        if name not in first_names:
            yield Finding("name", f"The passages do not name {name}.", name)
    if reason := _misplaced(said, given[: len(set(cited))]):
        yield Finding("conflict", reason)


def _added_first_names(said: Sequence[Word], given: Sequence[Sequence[Word]]) -> Iterator[str]:
    """The "Donald" of "Donald Trump", where the evidence has Trump and no other first name for him."""
    surnames = {word.key for words in given for word in words if is_proper(word)}
    surnames -= {last.key for words in given for _, last in _full_names(words)}
    for place, (first, last) in enumerate(pairwise(said)):
        is_whole = not any(word.joined and is_proper(word) for word in said[place + 2 : place + 3])
        if last.joined and is_whole and last.key in surnames and first.text.istitle():
            yield first.text


def missing_names(text: str, evidence: Sequence[str], *, title_case: bool = False) -> Iterator[str]:
    said, given = read_words(text), [read_words(passage) for passage in evidence]
    known = frozenset[str]().union(*map(name_forms, evidence))
    language = language_of(" ".join([text, *evidence])) or ("en" if text.isascii() else "")
    lower_case = {word.key for words in given for word in words if not word.capital}
    spelled_out = _spelled_out(said, known, {word.key for words in given for word in words})
    for place, word in enumerate(said):
        if not word.capital or is_no_name(word) or place in spelled_out or word_forms(word.key) & known:
            continue
        if language == "de" and _is_german_noun(said, place) and word.text[1:].islower():
            continue
        if _stands_for_a_name(said, place, given) and (language == "en" or _could_be_a_subject(said, place)):
            yield word.text
        elif _looks_like_a_name(said, place, language, title_case):
            # "Crate" may open a sentence whose passage speaks of "crateloads".
            could_be_ordinary = (word.opens or title_case) and len(word.key) > 3
            if not (could_be_ordinary and any(plain.startswith(word.key) for plain in lower_case)):
                yield word.text


def _spelled_out(said: Sequence[Word], known: frozenset[str], written: set[str]) -> set[int]:
    """The places of words that give in full what the evidence gives as initials.

    The initials must be `written` there: Mayor Ida Ross is not Mayor Ida Roos.
    """
    places = {
        place for short, span in initials_in(said) if len(short) > 2 and short in written for place in span
    }
    for place, (a, b) in enumerate(pairwise(said)):
        if lexicon.SAME_NAME.get(f"{a.key} {b.key}") in known or a.key + b.key in known:
            places |= {place, place + 1}
    return places


def _looks_like_a_name(said: Sequence[Word], place: int, language: str, title_case: bool) -> bool:
    word = said[place]
    following = said[place + 1] if place + 1 < len(said) else None
    if not word.text[1:].islower() and not all(other.text.isupper() for other in said):
        return True
    if language == "de":
        return not word.opens
    if not word.opens and not title_case:
        return True
    if language != "en" or is_ordinary(word.key):
        return False
    if following and _is_a_comparative(word, following):
        return False
    if title_case and not word.opens:
        return is_proper(word) and not word.key.endswith(("s", *lexicon.ORDINARY_ENDINGS))
    if is_proper(word) or following is None or not following.joined:
        return is_proper(word)
    # Its ending makes it look ordinary, but so do those of Fleming and Davies.
    if word.key.endswith("s") or following.capital:
        return not title_case and is_proper(following) and not word.key.endswith(("ing", "ed", "ly"))
    return following.key in lexicon.FINITE_VERBS or (following.key.endswith("ed") and word.key[-2:] != "ly")


def _is_a_comparative(word: Word, following: Word) -> bool:
    """As in "Poorer countries" and "Fewer than", but not "Fisher resigned"."""
    root = re.sub("e(?:r|st)$", "", word.key)
    is_a_verb = following.key in lexicon.FINITE_VERBS or following.key.endswith("ed")
    return (
        root != word.key and is_ordinary(root) and following.joined and not (is_a_verb or following.capital)
    )


def _could_be_a_subject(said: Sequence[Word], place: int) -> bool:
    """Outside English there is no list of ordinary words to tell "Plusieurs" from "Dupont"."""
    following = said[place + 1]
    return (
        not said[place].opens or following.capital or following.key in _FOREIGN_VERBS | lexicon.SPEECH_VERBS
    )


def _is_german_noun(said: Sequence[Word], place: int) -> bool:
    word, before = said[place], said[place - 1]
    if before.key in lexicon.SPEECH_VERBS and word.joined and len(word.key) < 12:
        return False
    determined = not word.joined or (
        (not before.capital or before.opens) and _BEFORE_A_GERMAN_NOUN.search(before.key)
    )
    return bool(_GERMAN_NOUN.search(word.key) or len(word.key) > 10 or (determined and not word.opens))


def _stands_for_a_name(said: Sequence[Word], place: int, given: Sequence[Sequence[Word]]) -> bool:
    """Whether the evidence has some other name before the same two words, or the same "said"."""
    after = said[place + 1 : place + 3]
    if not after or not after[0].joined or (is_ordinary(said[place].key) and not after[0].capital):
        return False
    keys = [word.key for word in (after[:1] if after[0].key in lexicon.SPEECH_VERBS else after)]
    used = {word.key for word in said}
    return any(
        [w.key for w in words[at + 1 : at + 1 + len(keys)]] == keys
        and word.key not in used
        and is_proper(word)
        for words in given
        for at, word in enumerate(words)
    )


def _misplaced(said: Sequence[Word], given: Sequence[Sequence[Word]]) -> str:
    """A name that the evidence has, set between words that belong to another name there."""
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
    """The word before and the two after or, at the start, the four after. Empty near the end."""
    around = [*words[max(0, place - 1) : place], *words[place + 1 : place + (3 if place else 5)]]
    keys = tuple(word.key for word in around)
    return keys if len(keys) > 2 and any(map(stem, keys)) else ()


def _full_names(words: Sequence[Word]) -> Iterator[tuple[Word, Word]]:
    for a, b in pairwise(words):
        if b.joined and all(
            is_proper(w) and w.text.istitle() and w.key not in lexicon.SAME_NAME for w in (a, b)
        ):
            yield a, b

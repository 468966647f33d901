"""Finds the names in a sentence that its evidence lacks."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, permutations

from newsroom.evidence import lexicon
from newsroom.evidence.numerals import CARDINALS, CURRENCIES, ORDINALS, UNITS
from newsroom.evidence.sentences import word_set
from newsroom.evidence.words import stem

_LETTER = r"[^\W\d_²³¹\u2070-\u2079\u0e00-\u0eff\u3000-\u9fff\uac00-\ud7a3]"
_WORD = re.compile(rf"(?:[A-Z]\.){{2,}}|{_LETTER}+(?:['’&]{_LETTER}+)*")
_POSSESSIVE = re.compile(r"['’](?:s|d|ll|ve|re|m)$|^(?:[ldLD]|[Qq]u|[Dd]ell)['’](?=..)")
_OPENS = re.compile(r"[.!?:\"“„«‘(\[•|—–]|(?:^| )['-]")
_PEOPLE_OF = re.compile(r"(?:ians?|ans?|ese|ish|is?|ns?|ers?|e?s)$")
_ENGLISH = word_set("the of and to is was were has have had that with for said by from at it on will are")
_GERMAN = word_set("der die das und ist nicht ein eine den dem mit von für auf im sich wurde hat bei am zu")
_ROMANCE = word_set("le la les des du et est une dans el los las del que por con una il di che em não de en")
_FOREIGN_VERBS = word_set("a est avait ha es fue foi hat ist war wird")
_GERMAN_NOUN = re.compile(r"(?:ung|heit|keit|schaft|ion|tät|nis|tum|ment|en|te|se|ge|de|ie|ik|rn)$")
_BEFORE_A_GERMAN_NOUN = re.compile(r"(?:e[nrsm]?|ein|das|des|[aiu]m|zu[mr]|vom|beim|ins|mehr|viel|ihr|als)$")
_AROUND_AN_OUTLET = word_set("the news online daily magazine media com org net co uk de fr")
_LINKS_IN_A_NAME = word_set("of for and the on de")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    key: str
    """Without case, accents, dots or a possessive ending."""
    opens: bool
    """It starts a sentence or a quotation, so its capital may mean nothing."""
    joined: bool
    """Only a space or a hyphen parts it from the word before."""

    @property
    def capital(self) -> bool:
        return not self.text.islower() and self.text.lower() != self.text


@lru_cache(maxsize=4096)
def read_words(text: str) -> tuple[Word, ...]:
    text = unicodedata.normalize("NFC", text)
    found: list[Word] = []
    end = 0
    for match in _WORD.finditer(text):
        gap, end = text[end : match.start()], match.end()
        before = found[-1].key if found else ""
        abbreviated = gap == ". " and (before in lexicon.TITLES or len(before) == 1)
        opens = not found or (not abbreviated and _OPENS.search(gap) is not None)
        bare = _POSSESSIVE.sub("", match[0])
        found.append(Word(bare, _key(bare), opens, gap in (" ", "-") or abbreviated))
    return tuple(found)


def names(text: str) -> list[str]:
    """The words that are surely names: those with a capital that are no ordinary word."""
    return [word.text for word in read_words(text) if _is_proper(word)]


def possible_names(text: str) -> list[str]:
    """The same, and ordinary words that have a capital inside a sentence, as Ana Park's has."""
    found = read_words(text)
    return [w.text for w in found if _is_proper(w) or (w.capital and not w.opens and not _is_no_name(w))]


def name_fault(text: str, evidence: Sequence[str], *, title_case: bool = False) -> str:
    if missing := next(missing_names(text, evidence, title_case=title_case), ""):
        return f"The passages do not name {missing}."
    return _misplaced(read_words(text), [read_words(passage) for passage in evidence])


def missing_names(text: str, evidence: Sequence[str], *, title_case: bool = False) -> Iterator[str]:
    said, given = read_words(text), [read_words(passage) for passage in evidence]
    known = frozenset[str]().union(*map(name_forms, evidence))
    language = _language_of([word.key for words in (said, *given) for word in words])
    lower_case = {word.key for words in given for word in words if not word.capital}
    spelled_out = _spelled_out(said, known, {word.key for words in given for word in words})
    for place, word in enumerate(said):
        if not word.capital or _is_no_name(word) or place in spelled_out or _forms(word.key) & known:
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
    if not title_case and language != "de":
        yield from _crossed_names(said, given)


@lru_cache(maxsize=4096)
def name_forms(text: str) -> frozenset[str]:
    """Every form in which this text lets a name be written: Kenyan for Kenya, WHO for its long name."""
    words = read_words(text)
    forms = {form for word in words for form in _forms(word.key) if word.capital or form != "us"}
    forms |= {lexicon.SAME_NAME.get(f"{a.key} {b.key}", "") for a, b in pairwise(words)}
    forms |= {a.key + b.key for a, b in pairwise(words) if a.capital and b.joined}
    return frozenset(forms | {initials for initials, _ in _initials(words)}) - {""}


def names_the_outlet(text: str, outlet: str) -> bool:
    """As "the Herald" and "EH" name the Elmsworth Herald. "Elmsworth" alone is a town."""
    own = [word.key for word in read_words(outlet) if word.key not in _AROUND_AN_OUTLET]
    initials = {short for short, _ in _initials(read_words(outlet))}
    initials |= {word.key for word in read_words(outlet) if word.text.isupper()}
    return not name_forms(text).isdisjoint([*own[-1:], *initials]) or outlet in text


def _language_of(keys: Sequence[str]) -> str:
    """English, German or, as "", any other: capitals mean something different in each."""
    english, german, other = (sum(key in common for key in keys) for common in (_ENGLISH, _GERMAN, _ROMANCE))
    if german > max(english, other - 1):
        return "de"
    return "en" if english >= other and 2 * sum(key.isascii() for key in keys) > len(keys) else ""


def _is_ordinary(key: str) -> bool:
    root = stem(key)
    # Those who do an ordinary thing: strikers and shippers, but not Rogers.
    deed = stem(f"{key[:-3]}ing") if key.endswith(("ers", "ors")) else root
    return not root or root in lexicon.ORDINARY_STEMS or deed in lexicon.ORDINARY_STEMS


def _key(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold().replace(".", "").replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@lru_cache(maxsize=1 << 15)
def _forms(key: str) -> frozenset[str]:
    """A word, and the roots that it shares with its plural and with the name of its people."""
    if key in lexicon.SAME_NAME:
        return frozenset({key, lexicon.SAME_NAME[key]})
    forms = {key, key.removesuffix("s")}
    if _is_ordinary(key):
        forms.add(stem(key))
    if not key.isascii() and len(key) > 4:
        forms |= {key[:-1], key[:-2]}  # Case endings, as in Russian.
    elif (root := _PEOPLE_OF.sub("", key)) != key and len(root) > 3 and not key.endswith(("er", "ers")):
        forms |= {root + ending for ending in ("", "a", "e", "o", "y", "ia")}
    return frozenset(forms - {""})


def _initials(words: Sequence[Word]) -> Iterator[tuple[str, range]]:
    for start, first in enumerate(words):
        short = long = first.key[:1]
        for place in range(start + 1, min(len(words), start + 8) if first.capital else 0):
            word = words[place]
            if not word.joined or not (word.capital or word.key in _LINKS_IN_A_NAME):
                break
            long += word.key[:1]
            if word.capital:
                short += word.key[:1]
                yield from ((short, range(start, place + 1)), (long, range(start, place + 1)))


def _spelled_out(said: Sequence[Word], known: frozenset[str], written: set[str]) -> set[int]:
    """The places of words that give in full what the evidence gives as initials.

    The initials must be `written` there: Mayor Ida Ross is not Mayor Ida Roos.
    """
    places = {
        place for short, span in _initials(said) if len(short) > 2 and short in written for place in span
    }
    for place, (a, b) in enumerate(pairwise(said)):
        if lexicon.SAME_NAME.get(f"{a.key} {b.key}") in known or a.key + b.key in known:
            places |= {place, place + 1}
    return places


def _is_no_name(word: Word) -> bool:
    if len(word.key) < 2 or word.key in lexicon.TITLES or (not stem(word.text) and word.key != "may"):
        return True
    return any(word.key in table for table in (CARDINALS, ORDINALS, CURRENCIES, UNITS))


def _is_proper(word: Word) -> bool:
    if not word.capital or _is_no_name(word) or _is_ordinary(word.key):
        return False
    return not word.opens or not word.key.endswith(lexicon.ORDINARY_ENDINGS)


def _looks_like_a_name(said: Sequence[Word], place: int, language: str, title_case: bool) -> bool:
    word = said[place]
    following = said[place + 1] if place + 1 < len(said) else None
    if not word.text[1:].islower() and not all(other.text.isupper() for other in said):
        return True
    if language == "de":
        return not word.opens
    if not word.opens and not title_case:
        return True
    if language != "en" or _is_ordinary(word.key):
        return False
    if title_case and not word.opens:
        return _is_proper(word) and not word.key.endswith(("s", *lexicon.ORDINARY_ENDINGS))
    if _is_proper(word) or following is None or not following.joined:
        return _is_proper(word)
    # Its ending makes it look ordinary, but so do those of Fleming and Davies.
    if word.key.endswith("s") or following.capital:
        return not title_case and _is_proper(following) and not word.key.endswith(("ing", "ed", "ly"))
    return following.key in lexicon.FINITE_VERBS or (following.key.endswith("ed") and word.key[-2:] != "ly")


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
    if not after or not after[0].joined or (_is_ordinary(said[place].key) and not after[0].capital):
        return False
    keys = [word.key for word in (after[:1] if after[0].key in lexicon.SPEECH_VERBS else after)]
    used = {word.key for word in said}
    return any(
        [w.key for w in words[at + 1 : at + 1 + len(keys)]] == keys
        and word.key not in used
        and _is_proper(word)
        for words in given
        for at, word in enumerate(words)
    )


def _crossed_names(said: Sequence[Word], given: Sequence[Sequence[Word]]) -> Iterator[str]:
    """Such as "Ana Reed", where the evidence has only Ana Silva and Tom Reed."""
    pairs = {(a.key, b.key) for words in given for a, b in _full_names(words)}
    firsts, lasts = {first for first, _ in pairs}, {last for _, last in pairs}
    for a, b in _full_names(said):
        linked = any((a.key, middle) in pairs and (middle, b.key) in pairs for middle in lasts)
        if (a.key, b.key) not in pairs and not linked and a.key in firsts - lasts and b.key in lasts - firsts:
            yield f"{a.text} {b.text}"


def _misplaced(said: Sequence[Word], given: Sequence[Sequence[Word]]) -> str:
    """A name that the evidence has, set between words that belong to another name there."""
    neighbours = {(a.key, b.key) for words in given for a, b in pairwise(words)}
    partners = {
        pair for words in given for a, b in _full_names(words) for pair in permutations((a.key, b.key))
    }
    present = {word.key for words in given for word in words}
    slots = {_slot(words, at): word for words in given for at, word in enumerate(words) if _is_proper(word)}
    for place, word in enumerate(said):
        slot = _slot(said, place)
        owner = slots.get(slot)
        if not slot or not owner or word.key not in present or not _is_proper(word):
            continue
        if _forms(owner.key) & _forms(word.key):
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
            _is_proper(w) and w.text.istitle() and w.key not in lexicon.SAME_NAME for w in (a, b)
        ):
            yield a, b

"""Turns text into words and into the stems that are compared, in scripts without spaces too."""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import filterfalse
from typing import Literal

import snowballstemmer

from newsroom.language.codes import language_name
from newsroom.language.wordlists import word_list

# Thai, Lao, Burmese, Khmer, kana and Han.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u1049\u1780-\u17d3\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff"
    "\U00020000-\U0002ffff"
)
# Vowel signs and accents, which `\w` does not count as letters.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")
_LETTER = rf"(?:[^\W{_UNSPACED}²³¹\u2070-\u207f\u1d43-\u1d5b]|[{_MARKS}])"
_TOKEN = re.compile(
    rf"(?:[A-Z]\.)+[A-Z]\b\.?|[{_UNSPACED}]+"
    # Atomic groups, since Python before 3.11.5 mismatches a possessive repeat of a group.
    rf"|(?>(?:[a-zA-Z0-9]++|{_LETTER})+)(?>(?:['’.,](?:(?<=['’])|(?<=\d.)(?=\d))(?>{_LETTER}+))*)"
)
_CLITIC = re.compile(r"^(?:[cdjlmnst]|qu|dell|all|nell)'(?=\w\w)|'(?:s|d|ll|m|re|ve)$")
_ACCENT = re.compile("[\u0300-\u036f]")
# Hangul glues particles to its words, so pairs of syllables match where whole words would not.
_HANGUL = re.compile("[\uac00-\ud7a3]{3,}")
_HIRAGANA = re.compile("[\u3041-\u309f]+")
# Where more marks could be piled on one letter than any script has. The last two become marks in NFKC.
_PILE = re.compile(r"(?:[^\w\s\x00-\x7f]|[\uff9e\uff9f]){32,}+")

ROOT_LETTERS = 5
STOP_WORDS = word_list("stop_words")
# In capitals these are names: the US, the WHO, IT.
_ALSO_INITIALS = frozenset({"US", "WHO", "IT", "UN", "LA", "AU"})


def token_spans(text: str) -> Iterator[re.Match[str]]:
    """Each word as it is written, or whole run of a script without spaces."""
    return _TOKEN.finditer(text)


def tokens(text: str) -> list[str]:
    """Words in their own case, with "U.S." as "US". A run without spaces gives its overlapping pairs."""
    found: list[str] = _TOKEN.findall(text.replace("’", "'"))
    found = [token.replace(".", "") if token[1:2] == "." and token[0] > "9" else token for token in found]
    if text.isascii() or not is_unspaced(text):
        return found
    return [part for token in found for part in (_pairs(token) if is_unspaced(token) else [token])]


def words(text: str) -> list[str]:
    return [token.lower() for token in tokens(text)]


def terms(text: str, language: str = "") -> list[str]:
    """The stems of the content words, in order, without case or accents. English is stemmed by default."""
    if not text.isascii():
        text = _HANGUL.sub(lambda word: " ".join(_pairs(word[0])), text)
    return list(filter(None, map(_stemmer_for(language), tokens(text))))


def stem_list(name: str) -> frozenset[str]:
    """The stems of a list in the word data."""
    return frozenset(terms(" ".join(word_list(name))))


def roots(text: str, language: str) -> list[str]:
    """Its terms in a language other than English. Where we have no stemmer, a word's start stands for it."""
    if language == "ar":
        # The stemmer takes off the other prefixes, but not "and".
        text = re.sub(r"\bو(?=[بكل]?ال|لل)", "", text)
    found = terms(text, language)
    return (
        found if _stemmer_for(language) is not _stemmer_for("") else [term[:ROOT_LETTERS] for term in found]
    )


def word_count(text: str) -> int:
    """As a reader would count: in a script without spaces, two characters make about one word."""
    unspaced = sum((len(run) + 1) // 2 for run in _UNSPACED_RUN.findall(text))
    spaced = _UNSPACED_RUN.sub(" ", text).split()
    return unspaced + sum(any(map(str.isalnum, chunk)) for chunk in spaced)


def is_unspaced(text: str) -> bool:
    return _UNSPACED_RUN.search(text) is not None


def stem(token: str) -> str:
    """The form in which a token is compared, or "" for a word that carries no content."""
    return _stemmer_for("")(token)


@cache
def _stemmer_for(language: str) -> Callable[[str], str]:
    try:
        stemmer = snowballstemmer.stemmer(language_name(language).lower() if language else "english")
    except KeyError:
        return _stemmer_for("")
    lock = threading.Lock()

    @lru_cache(maxsize=1 << 16)
    def stem_token(token: str) -> str:
        if token in _ALSO_INITIALS:
            return token.lower()
        word = _CLITIC.sub("", normalised("NFKC", token).casefold().strip("_"))
        if unaccented(word) in STOP_WORDS or _HIRAGANA.fullmatch(word):
            return ""
        with lock:
            return unaccented(stemmer.stemWord((word if language else unaccented(word)).replace(",", "")))

    return _stemmer_for("") if language == "en" else stem_token


def normalised(form: Literal["NFC", "NFKC", "NFKD"], text: str) -> str:
    """Less any pile of marks, as putting those in order takes quadratic time."""
    if text.isascii():
        return text
    return unicodedata.normalize(
        form, _PILE.sub(lambda pile: "".join(filterfalse(_is_a_mark, pile[0])), text)
    )


def _is_a_mark(character: str) -> bool:
    return unicodedata.combining(unicodedata.normalize("NFKD", character)[0]) > 0


def unaccented(word: str) -> str:
    return word if word.isascii() else normalised("NFC", _ACCENT.sub("", normalised("NFKD", word)))


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(max(1, len(run) - 1))]

"""Turns text into words and into the stems that are compared, in scripts without spaces too."""

import re
import threading
import unicodedata
from functools import lru_cache

from Stemmer import Stemmer

# Thai, Lao, Burmese, Khmer, kana and Han.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u1049\u1780-\u17d3\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff"
    "\U00020000-\U0002ffff"
)
# Vowel signs and accents, which `\w` does not count as letters.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")
_WORD = re.compile(rf"[a-zA-Z\w{_MARKS}]++(?:['.,](?:(?<=')|(?<=\d.)(?=\d))\w++)*+")
_DOTTED_INITIALS = re.compile(r"\.(?<=\b[A-Z]\.)(?:[A-Z]\b\.?)+")
_CLITIC = re.compile(r"^(?:[cdjlmnst]|qu|dell|all|nell)'(?=\w\w)|'(?:s|d|ll|m|re|ve)$")
_RAISED = re.compile("[²³¹\u2070-\u207f\u1d43-\u1d5b]+")
_ACCENT = re.compile("[\u0300-\u036f]")
# Hangul glues particles to its words, so pairs of syllables match where whole words would not.
_HANGUL = re.compile("[\uac00-\ud7a3]{3,}")
_HIRAGANA = re.compile("[\u3041-\u309f]+")

_STOP_WORDS = """
    a about above after again against all also am an and any are aren't as at be because been before being
    below between both but by can can't cannot could couldn't did didn't do does doesn't doing don't down
    during each few for from further had hadn't has hasn't have haven't having he her here hers herself him
    himself his how i if in into is isn't it its itself just let may me might more most mr mrs ms much must my
    myself no nor not now of off on once only or other our ours out over own said same say says she should
    shouldn't so some such than that the their theirs them themselves then there these they this those
    through to too under until up upon us very was wasn't we were weren't what when where whether which while
    who whom whose why will with won't would wouldn't yet you your yours
    au aux avec ce cette dans de des du elle en est et il ils la le les mais ont ou par pas qui que se ses
    sont sur un une
    al como con del el es las lo los para pero por su sus una y
    auch auf aus bei das dass dem den der ein eine einem einen einer er fur im ist mit nach nicht sich sie
    sind und vom von wie wird zu zum zur
    che da della di dos e em gli nao uma het een
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
# In capitals these are names: the US, the WHO, IT.
_ALSO_INITIALS = frozenset({"US", "WHO", "IT", "UN", "LA", "AU"})

_stemmer = Stemmer("english", 0)
_stemmer_lock = threading.Lock()


def tokens(text: str) -> list[str]:
    """Words in their own case. A run of script without spaces gives its overlapping pairs."""
    text = _undotted(text)
    if text.isascii():
        return _WORD.findall(text)
    text = _RAISED.sub(" ", text)
    found: list[str] = []
    for place, part in enumerate(_UNSPACED_RUN.split(text)):
        found += _pairs(part) if place % 2 else _WORD.findall(part)
    return found


def words(text: str) -> list[str]:
    return [token.lower() for token in tokens(text)]


def terms(text: str) -> list[str]:
    """The stems of the content words, in order, without case or accents."""
    if not text.isascii():
        text = _HANGUL.sub(lambda word: " ".join(_pairs(word[0])), text)
    return list(filter(None, map(stem, tokens(text))))


def word_count(text: str) -> int:
    """As a reader would count: in a script without spaces, two characters make about one word."""
    unspaced = sum((len(run) + 1) // 2 for run in _UNSPACED_RUN.findall(text))
    spaced = _UNSPACED_RUN.sub(" ", text).split()
    return unspaced + sum(any(map(str.isalnum, chunk)) for chunk in spaced)


def is_unspaced(text: str) -> bool:
    return _UNSPACED_RUN.search(text) is not None


@lru_cache(maxsize=1 << 16)
def stem(token: str) -> str:
    """The form in which a token is compared, or "" for a word that carries no content."""
    if token in _ALSO_INITIALS:
        return token.lower()
    word = token.casefold().strip("_")
    if not word.isascii():
        word = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", word)))
        if _HIRAGANA.fullmatch(word):
            return ""
    if "'" in word:
        word = _CLITIC.sub("", word)
    if word in STOP_WORDS:
        return ""
    with _stemmer_lock:
        return str(_stemmer.stemWord(word.replace(",", "")))


def _undotted(text: str) -> str:
    """So that "U.S." is "US", and both kinds of apostrophe are one."""
    return _DOTTED_INITIALS.sub(lambda rest: rest[0].replace(".", ""), text.replace("’", "'"))


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(max(1, len(run) - 1))]

"""Tells which language a text is in, by its script or else by its function words."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache

SAMPLE_CHARACTERS = 2_000
LEAST_FUNCTION_WORDS = 2
# Prose has several times as many. Fewer are chance matches, in a table or in a language with no list.
LEAST_SHARE = 0.08
_WORD = re.compile(r"[^\W\d_]{2,}|(?<!\S)[^\W\d_A-Z](?!\S)")
_SHORT_ENGLISH = re.compile("a|a[mnst]|b[ey]|[dgnst]o|[hmw]e|i[fnst]|my|o[fnr]|u[ps]")
# A tie goes to the first of these.
_COMMONEST = ("en", "es", "de", "fr", "pt", "ru", "it", "nl", "ar", "id", "pl", "tr", "cs", "sv")
# These languages inflect where others have function words, so a sentence may have none.
_OWN_LETTERS = {"cs": "řěů", "hu": "őű", "lt": "ėįų", "pl": "łśźż", "ru": "ыэ", "tr": "ğış", "uk": "ієї"}
# By the first word of a letter's name in Unicode. Each stands for the main language written in it.
_SCRIPTS = {
    "ARMENIAN": "hy",
    "BENGALI": "bn",
    "CJK": "zh",
    "DEVANAGARI": "hi",
    "ETHIOPIC": "am",
    "GEORGIAN": "ka",
    "GREEK": "el",
    "GUJARATI": "gu",
    "GURMUKHI": "pa",
    "HANGUL": "ko",
    "HEBREW": "he",
    "HIRAGANA": "ja",
    "KANNADA": "kn",
    "KATAKANA": "ja",
    "KHMER": "km",
    "LAO": "lo",
    "MALAYALAM": "ml",
    "MYANMAR": "my",
    "SINHALA": "si",
    "TAMIL": "ta",
    "TELUGU": "te",
    "THAI": "th",
}
# A letter of those scripts says about as much as two or three Latin ones.
_SCRIPT_SHARE = 0.25
# Japanese borrows most of a headline's characters from Chinese, which has no kana at all.
_KANA_SHARE = 0.1


def language_of(text: str) -> str:
    """Returns the language's code, or "" where the text is too short or mixed to tell."""
    sample = text[:SAMPLE_CHARACTERS]
    return _by_script(sample) or _by_function_words(sample)


def _by_script(text: str) -> str:
    if text.isascii():
        return ""
    letters = Counter(filter(str.isalpha, text))
    found = Counter[str]()
    for letter, count in letters.items():
        if code := _SCRIPTS.get(unicodedata.name(letter, "").partition(" ")[0]):
            found[code] += count
    if found.total() <= letters.total() * _SCRIPT_SHARE:
        return ""
    return "ja" if found["ja"] > found.total() * _KANA_SHARE else found.most_common(1)[0][0]


def _by_function_words(text: str) -> str:
    words = _WORD.findall(text)
    votes = Counter(code for word in words for code in _languages_of(word))
    if (most := max(votes.values(), default=0)) < max(LEAST_FUNCTION_WORDS, len(words) * LEAST_SHARE):
        return ""
    leaders = [code for code, count in votes.items() if count == most]
    return next((code for code in _COMMONEST if code in leaders), leaders[0] if len(leaders) == 1 else "")


def _languages_of(word: str) -> Collection[str]:
    """Returns the languages that list the word, or else the one whose letters it has, unless it is a name."""
    listed = _languages_by_word().get(word.lower(), ())
    if listed or word.isascii() or not word.islower():
        return listed
    return [code for code, letters in _OWN_LETTERS.items() if any(letter in word for letter in letters)]


@cache
def _languages_by_word() -> dict[str, list[str]]:
    import stopwordsiso

    languages = defaultdict(list)
    for code in stopwordsiso.langs() - set(_SCRIPTS.values()):
        for word in stopwordsiso.stopwords(code):
            # The English list has every country's two letters, such as "de" and "la".
            if code != "en" or len(word) > 2 or _SHORT_ENGLISH.fullmatch(word):
                languages[word].append(code)
    return dict(languages)

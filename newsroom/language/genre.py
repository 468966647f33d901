"""Tells a news report from comment, a preview and a press release."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from math import log, log1p

from newsroom.language.boilerplate import is_boilerplate
from newsroom.language.dates import WEEKDAY, WHEN, weekday_of
from newsroom.language.identify import language_of
from newsroom.language.links import path_of
from newsroom.language.references import starts_midway
from newsroom.language.sentences import outside_quotations, split_sentences
from newsroom.language.turns import is_unsettled, looks_ahead, turns_in
from newsroom.language.weights import Signals, chance
from newsroom.language.wordlists import any_of, spellings, word_list
from newsroom.language.words import stem, terms, tokens, word_count
from newsroom.records import Article, ArticleKind

HEARD_CHARACTERS = 4_000
# Between these lengths, the longer is the likelier to be an essay.
ESSAY_CHARACTERS = (3_000, 10_000)
ESSAY_WORDS = (400, 1_600)
# A shorter text is judged as a search result is: by its headline and first words.
FULL_CHARACTERS = 600
LEAD_CHARACTERS = 1_200
LEAST_NEWS = 0.5
# There are no weights for other languages. Most of what a news search finds is news.
JUDGED = ("en", "de", "fr", "zh")
UNJUDGED = 0.8
UNJUDGED_QUESTION = 0.3
LABELLED = 0.03
EXPLAINER = 0.1
PLAINLY_TOLD = 0.4
PLAINLY_EARLY = 0.8

_LABELS = "|".join(sorted(word_list("genre_comment_labels")))
_COMMENT_PATH = re.compile(rf"/(?:{_LABELS}|commentisfree|columnists)s?/")
_COMMENT_TITLE = re.compile(
    rf"^(?:{_LABELS})s? ?(?:[:|]|[–—-] )|(?:[:|]| [–—-]) (?:{_LABELS})$"
    r"|^【?(?:客座)?(?:社説|社论|社論|評論|评论|分析|观点|觀點|专栏|專欄)",
    re.I,
)
_EXPLAINER_TITLE = re.compile(
    r"\btakeaways\b|\d things|winners and losers|to know\b|\bexplained$"
    r"|fact.check|false claim|here['’]s (?:why|how)"
    # A claim and its rebuttal: "Mayor says crime fell. It didn't."
    r"|\.\W? (?:it|he|she|they|that)\b[^.]{0,15}(?:n['’]t|not|false|wrong)\.?$",
    re.I,
)
# Reviews, deals, live blogs, round-ups and where-to-watch pages.
_SERVICE_TITLE = re.compile(
    rf"(?<![a-z])(?:{any_of(word_list('genre_service_titles'))})(?![a-z])|[$£€%]\d* off\b"
    r"|^(?:the latest|papers|(?:en )?direct|live|en images) ?[:.,]|^(?:the )?(?:\d+ )?best\b"
    r"|\blive:|\d review:",
    re.I,
)
_RELEASE_PATH = re.compile(r"/(?:press|news|media)[-_]?releases?/|/pressemitteilung|/communiques?[-/]")
_RELEASE = re.compile(
    r"/ ?PRNewswire|\((?:BUSINESS WIRE|GLOBE NEWSWIRE|ots)\)|ACCESS ?(?:NEWS)?WIRE|EINPresswire"
    r"|(?i:^(?:for immediate release|press release|sponsored content)\b)",
    re.M,
)
_SINGLY_QUOTED = re.compile(r"(?<!\w)['‘][^\n]{1,200}?['’](?!\w)")
_IN_HEADLINE = {
    "says": r"\b(?:says?|said|calls?|tells|announces?|claims?|warns|accuses?|asks|urges|report|poll)\b",
    "gives_a_cause": r"\b(?:after|amid|as|over)\b",
    "asks": r"\?",
    "two_parts": r" [–—-] | \| ",
    "explains": r"(?:^|[:.?—–] )(?:why|how|what|here's|who|where|did|is|can|will|meet)\b",
    "two_sentences": r"[a-z]{3}[.!?] +[a-z]+ ",
    "opens_with_the": r"^(?:the|an?|this|it)\b",
}
_CUE_OF = spellings("genre_cues")
_CUE_ABROAD_OF = spellings("genre_cues_abroad")
_CUE_ABROAD = re.compile(rf"(?<![a-zà-ÿ])(?:{any_of(_CUE_ABROAD_OF)})(?![a-zà-ÿ])")
_WORD = re.compile(r"[A-Za-z']+|\?")
_PAST = re.compile(
    r"\b(?:[a-z]{3,}(?<!expect)(?<!schedul)(?<!pois)(?<!slat)(?<!e)ed"
    r"|said|says|told|won|beat|lost|took|fell|rose|hit|struck|met|left|sent|gave|made|shut|cut|was|were)\b"
)
_TO_DO = re.compile(r"^(?:[A-Z]\S*(?<![^'’]s)(?<!ed) ){1,4}(?:set )?to \S", re.I)
_EXPECTS = re.compile(
    r"\b(?:will|(?:expected|set|scheduled|slated|plans?|due) to|poised|ahead of|tonight|tomorrow)\b"
)
_ON_THE_EVE = re.compile(r"\b(?:tonight|tomorrow|ahead of|on (?:the )?eve|heads? (?:for|to))\b", re.I)
_ANNOUNCED = re.compile(r"\b(?:announced|said|confirmed|voted|agreed|decided|ruled)\b")
_MAIN_CLAUSE_END = re.compile(r" (?:as|after|and) |[;,]", re.I)
_SAYS_IT_IS_EARLY = re.compile(
    r"\b(?:what to (?:watch|expect)|how to watch|preview|must.win|head(?:s|ing)? into|at stake|"
    r"will .*\b(?:today|tonight|tomorrow)"
    r"|(?:ready|poised|braces?|bracing|prepares?|gears? up|set) for|set to)\b",
    re.I,
)


@dataclass(frozen=True, slots=True)
class Genre:
    kind: ArticleKind
    news: float
    """The chance that it reports something that has happened."""
    early: float = 0.0
    """The chance that it was written before its event."""
    starts_midway: bool = False
    """The top of its text is lost."""
    is_misdated: bool = False
    """Its headline is of one day and its lead of another."""
    says_when: bool = False
    """Its opening names a day, as hard news does."""

    @property
    def is_analysis(self) -> bool:
        """It explains the news. A labelled opinion, a review, a deal or a live blog does not."""
        return self.kind == "comment" and self.news > LABELLED


def genre_of(article: Article) -> Genre:
    if article.kind:
        return Genre(article.kind, 1.0 if article.kind == "news" else LABELLED)
    return genre(article.source.url, article.source.title, article.text, article.language)


def is_report(article: Article) -> bool:
    """Or else a page that the user named, whatever it is."""
    return article.named or genre_of(article).kind == "news"


@lru_cache(maxsize=2_048)
def genre(url: str, title: str, text: str, language: str = "") -> Genre:
    """`text` is an article's, or a search result's snippet."""
    path = path_of(url)
    if _COMMENT_PATH.search(path) or _COMMENT_TITLE.search(title) or _SERVICE_TITLE.search(title):
        return Genre("comment", LABELLED)
    if _EXPLAINER_TITLE.search(title):
        return Genre("comment", EXPLAINER)
    if _RELEASE_PATH.search(path) or _RELEASE.search(text[:FULL_CHARACTERS]):
        return Genre("release", LABELLED)
    language = language or language_of(f"{title}\n{text[:FULL_CHARACTERS]}") or "en"
    if language != "en":
        signals = abroad_signals(title, text)
        unjudged = UNJUDGED_QUESTION if title.endswith(("?", "？")) else UNJUDGED
        news = chance("report_abroad", signals) if language in JUDGED else unjudged
        return Genre(
            "news" if news >= LEAST_NEWS else "comment", news, says_when=bool(signals["lead_says_when"])
        )
    signals = report_signals(title, text)
    report = chance("report" if len(text) >= FULL_CHARACTERS else "short_report", signals)
    early = chance("preview", preview_signals(title, text))
    lead = _first_sentence(title, text)
    announced = _ANNOUNCED.search(lead) is not None
    # "Senate to vote", over "The Senate will vote on Thursday".
    in_the_diary = not announced and _TO_DO.search(title) and looks_ahead(lead) and WHEN.search(lead)
    if in_the_diary or _SAYS_IT_IS_EARLY.search(_MAIN_CLAUSE_END.split(title)[0]):
        early, announced = max(early, PLAINLY_EARLY), False
    # That a plan was announced is itself news, until the plan is carried out.
    news = report * max(1 - early, PLAINLY_EARLY if announced else 0)
    kind: ArticleKind = "news" if news >= LEAST_NEWS else "preview" if early > 1 - report else "comment"
    return Genre(
        kind, news, early, starts_midway(text), _is_misdated(title, text), bool(signals["lead_says_when"])
    )


def _is_misdated(title: str, text: str) -> bool:
    lead = _first_sentence(title, text)
    headed, led = ({*map(weekday_of, WEEKDAY.finditer(part))} for part in (title, lead))
    return bool(headed and led) and headed.isdisjoint(led)


def report_signals(title: str, text: str) -> Signals:
    """Reporters say who did what and who said so. Columnists argue, in the present tense."""
    shortest, longest = ESSAY_CHARACTERS
    essay, text = min(longest, max(shortest, len(text))) / shortest, text[:HEARD_CHARACTERS]
    headline, own, lead = (
        _own_words(title.replace("’", "'")),
        _own_words(text),
        _lead(title, text[:LEAD_CHARACTERS]),
    )
    said, headlined = tokens(headline), set(terms(title))
    cues = Counter(map(_CUE_OF.get, _WORD.findall(own.replace("’", "'"))))
    length = max(60, len(text.split()))
    return {
        **{name: bool(re.search(pattern, headline.lower())) for name, pattern in _IN_HEADLINE.items()},
        **{name: log1p(300 * cues[name] / length) for name in dict.fromkeys(_CUE_OF.values())},
        "length": log(essay),
        "small_words": sum(not stem(word) for word in said) / max(1, len(said)),
        "headline_length": log(min(14, max(5, len(title.split())))),
        "turning_point": bool(turns_in(title)),
        "lead_tells_headline": _share_told(headlined, " ".join(lead)),
        "lead_says_when": bool(lead and WHEN.search(lead[0])),
    }


def abroad_signals(title: str, text: str) -> Signals:
    """Returns the signs of a report that German, French and Chinese share."""
    top, heard = text[:FULL_CHARACTERS], _own_words(text[:HEARD_CHARACTERS])
    in_title, in_top, in_text = (
        Counter(map(_CUE_ABROAD_OF.get, _CUE_ABROAD.findall(part.lower()))) for part in (title, top, heard)
    )
    length = max(60, word_count(heard))
    return {
        **{name: log1p(300 * in_text[name] / length) for name in ("attributions", "arguing")},
        "asks": "?" in title or "？" in title,
        "explains": bool(in_title["explains"]),
        "says": bool(in_title["attributions"]),
        "length": log(min(ESSAY_WORDS[1], max(ESSAY_WORDS[0], word_count(text))) / ESSAY_WORDS[0]),
        "lead_tells_headline": _share_told(set(terms(title)), top),
        "lead_says_when": bool(in_top["when"] or WEEKDAY.search(top)),
    }


def preview_signals(title: str, text: str) -> Signals:
    lead = _first_sentence(title, text)
    opening = _own_words(text[:FULL_CHARACTERS])
    ahead, past = looks_ahead(lead), _PAST.search(lead) is not None
    return {
        "headline_looks_ahead": looks_ahead(title),
        "on_the_eve": bool(_ON_THE_EVE.search(title)) or is_unsettled(title),
        "headline_has_no_tense": bool(_TO_DO.search(title)),
        "expectations": log1p(len(_EXPECTS.findall(opening))),
        "past_tenses": log1p(len(_PAST.findall(opening))),
        "lead_names_the_day": ahead and not past and bool(WHEN.search(lead)),
        "lead_is_past": past,
        "turning_point": bool(turns_in(title)),
    }


def _first_sentence(title: str, text: str) -> str:
    return next(iter(_lead(title, text[:LEAD_CHARACTERS])), "")


@lru_cache(maxsize=8)
def _lead(title: str, opening: str) -> tuple[str, ...]:
    """Its first two sentences. One with a caption's or a link's words in it counts if it tells the title."""
    headlined = set(terms(title))
    whole = (one for one in split_sentences(opening) if one.count(" ") > 5)
    own = (one for one in whole if not is_boilerplate(one) or _share_told(headlined, one) >= PLAINLY_TOLD)
    return tuple(islice(own, 2))


def _share_told(headlined: set[str], text: str) -> float:
    return len(headlined.intersection(terms(text))) / max(1, len(headlined))


def _own_words(text: str) -> str:
    return _SINGLY_QUOTED.sub("", "\n".join(map(outside_quotations, text.splitlines())))

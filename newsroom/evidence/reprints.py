"""Folds the copies of one piece of reporting together, and credits whoever wrote it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from newsroom.evidence.addresses import name_key, outlet_key, page_key, path_of, site_name
from newsroom.evidence.words import words
from newsroom.records import Article

RUN_WORDS = 5
COMPARED_CHARACTERS = 2_500
# Two reports of one speech share its quotations, which seldom make up half of either.
COPIED_SHARE = 0.6
SAME_PAGE_SHARE = 0.2
# Keeps the work linear when a thousand pages share a footer.
HOLDERS_PER_RUN = 8

_AGENCIES = {
    "Associated Press": r"AP|(?:The )?Associated Press",
    "Reuters": r"(?:Thomson )?Reuters",
    "AFP": r"AFP|Agence France[- ]Presse",
    "Bloomberg": r"Bloomberg(?: News)?",
    "PA Media": r"PA Media|Press Association",
    "The Canadian Press": r"(?:The )?Canadian Press",
    **{
        name: name
        for name in ("UPI", "AAP", "dpa", "EFE", "ANSA", "PTI", "IANS", "Xinhua", "Kyodo", "Yonhap")
    },
}
_AGENCY = "|".join(f"({spellings})" for spellings in _AGENCIES.values())
_DATELINE = re.compile(rf"[^\n(]{{0,60}}\((?:{_AGENCY})\) ?[-–—:]", re.IGNORECASE)
_BYLINE = re.compile(rf"(?:^|by |[,/|(;–—-] ?)(?:{_AGENCY})(?: writers?| staff)?\)?$", re.IGNORECASE)
_COPYRIGHT = re.compile(rf"(?:©|copyright) (?:© )?(?:\d{{4}},? )?(?:{_AGENCY})\b", re.IGNORECASE)
_AGENCY_SITES = {"apnews": "Associated Press", "ap": "Associated Press"} | {
    name_key(name): name for name in _AGENCIES
}


@dataclass(frozen=True, slots=True)
class Report:
    """One piece of reporting, and the other places where it ran."""

    article: Article
    reprints: tuple[Article, ...] = ()


def fold(articles: Sequence[Article]) -> list[Report]:
    """One report for each original. A second address of one page is dropped; a reprint is kept."""
    families: list[list[Article]] = []
    by_page: dict[str, int] = {}
    by_run: defaultdict[int, list[int]] = defaultdict(list)
    for article in sorted(articles, key=lambda article: -len(article.text)):
        runs = _runs(article.text)
        shared = Counter(chain.from_iterable(by_run[run] for run in runs if run in by_run))
        home = by_page.get(page_key(article.source.url))
        for family, count in shared.most_common(3) if home is None else ():
            same_page = not _pages(article).isdisjoint(_pages(families[family][0]))
            if count >= len(runs) * (SAME_PAGE_SHARE if same_page else COPIED_SHARE):
                home = family
                break
        if home is None:
            home = len(families)
            families.append([])
            for run in runs:
                if len(by_run[run]) < HOLDERS_PER_RUN:
                    by_run[run].append(home)
        families[home].append(article)
        by_page.setdefault(page_key(article.source.url), home)
    return [_report(family) for family in families]


def voice(article: Article) -> str:
    """Whose reporting it is. Two articles with one voice are not independent."""
    key = name_key(article.source.credit) or outlet_key(article.source)
    return name_key(_AGENCY_SITES.get(key, "")) or key


def _report(family: list[Article]) -> Report:
    author = next(filter(None, map(_author, family)), "")
    family.sort(key=lambda article: _claim_to_be_original(article, author))
    distinct: list[Article] = []
    seen: set[str] = set()
    for article in family:
        if seen.isdisjoint(own := _own_pages(article)):
            distinct.append(article)
        seen |= own
    original, *copies = distinct
    if not author and all(_is_earlier(original, copy) for copy in copies):
        author = original.source.outlet
    return Report(_credited(original, author), tuple(_credited(copy, author) for copy in copies))


def _author(article: Article) -> str:
    """The agency or site that the page itself says it came from, or ""."""
    mark = (
        _DATELINE.match(article.text)
        or _BYLINE.search(article.byline.strip()[-120:])
        or _COPYRIGHT.search(article.text[-300:])
    )
    if mark and mark.lastindex:
        return list(_AGENCIES)[mark.lastindex - 1]
    origin = site_name(article.canonical)
    here = {site_name(article.source.url), outlet_key(article.source)}
    if origin and site_name(article.source.url) and here.isdisjoint({origin, name_key(origin)}):
        return _AGENCY_SITES.get(origin) or page_key(article.canonical).partition("/")[0]
    return article.source.credit or _AGENCY_SITES.get(outlet_key(article.source), "")


def _is_own(article: Article, author: str) -> bool:
    keys = {outlet_key(article.source), name_key(site_name(article.source.url))}
    return bool(author) and (name_key(author) in keys or author in map(_AGENCY_SITES.get, keys))


def _claim_to_be_original(article: Article, author: str) -> tuple[bool, bool, bool, int, float, int]:
    """Least is strongest: the author's own page, then a dated one, the fullest, the first to appear."""
    source = article.source
    return (
        source.published is None and not article.named,
        not _is_own(article, author),
        source.published is None,
        -article.text.count(" ") // 20,
        source.published.at.timestamp() if source.published else 0,
        len(source.url),
    )


def _is_earlier(original: Article, copy: Article) -> bool:
    first, second = original.source.published, copy.source.published
    return first is not None and second is not None and first.latest < second.at


def _credited(article: Article, author: str) -> Article:
    if not author or _is_own(article, author):
        return article
    return replace(article, source=replace(article.source, credit=author))


def _pages(article: Article) -> set[str]:
    """Its address and its canonical one, unless that is a home page, as on misconfigured sites."""
    canonical = [article.canonical] if path_of(article.canonical).strip("/") else []
    return {page_key(url) for url in (article.source.url, *canonical)}


def _own_pages(article: Article) -> set[str]:
    elsewhere = site_name(article.source.url) not in ("", site_name(article.canonical))
    return {page_key(article.source.url)} if elsewhere else _pages(article)


def _runs(text: str) -> frozenset[int]:
    opening = words(text[:COMPARED_CHARACTERS])
    runs = zip(*(opening[start:] for start in range(RUN_WORDS)), strict=False)
    return frozenset(map(hash, runs))

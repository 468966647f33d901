"""Decides which leads are worth fetching, and which articles belong in the edition."""

import heapq
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from math import log2

from newsroom.gather.outlets import is_domain, is_from, outlet_key, page_key
from newsroom.language.entities import Entities
from newsroom.language.genre import freshness, newsiness
from newsroom.records import Article, Focus, Gathered, Lead, Skipped, Source, Window
from newsroom.stories.grouping import group
from newsroom.stories.likeness import profile, weigh
from newsroom.stories.subjects import Fit, Subject, Text, best
from newsroom.text import shorten

ON_TOPIC = 0.5
NAMED_ON_TOPIC = 0.25
TOGETHER_SHARE = 0.5
# Engines misdate pages by days. A feed's dates are the publisher's own, give or take a time zone.
SEARCH_DATE_SLACK = timedelta(days=3)
FEED_DATE_SLACK = timedelta(hours=14)
LEAD_CHARACTERS = 1_000
GROUPED_LEADS = 400
SAME_EVENT_DISCOUNT = 0.8
SAME_OUTLET_DISCOUNT = 0.85


def choose_leads(
    leads: Sequence[Lead], focus: Focus, window: Window, *, limit: int, ranked: bool = True
) -> tuple[list[Lead], list[Skipped]]:
    """The best leads first, spread across outlets.

    `ranked=False` is for feed entries, which no engine matched to the subject. Most of a feed is old
    or about something else, so those entries are left out without a reason each.
    """
    subject = Subject(focus.subject)
    focus = replace(focus, exclude=(*focus.exclude, *subject.excluded))
    slack = SEARCH_DATE_SLACK if ranked else FEED_DATE_SLACK
    lenient = Window(window.start - slack if window.start else None, window.end)
    promising: list[tuple[float, Lead]] = []
    skipped: list[Skipped] = []
    seen: set[str] = set()
    for place, lead in enumerate(leads):
        if (key := page_key(lead.url)) in seen:
            continue
        if lead.published and lenient.too_old(lead.published):
            if ranked:
                skipped.append(Skipped(lead.url, _too_old(lead), "out_of_window"))
            continue
        text = Text(lead.title, _blurb(lead))
        if reason := _unwanted_outlet(lead, focus) or _excluded(text, focus):
            seen.add(key)
            skipped.append(Skipped(lead.url, reason, "unwanted"))
            continue
        mentioned = subject.share_mentioned(text)
        # A bare headline says too little to rule a page out.
        if ranked or mentioned or subject.is_section or text.length < 5:
            seen.add(key)
            promise = (
                0.3 + mentioned + subject.fit_either(text).score + sum(map(text.mentions, focus.require))
            )
            promise *= newsiness(lead.url, lead.title) * (1 + freshness(lead.published, window))
            promise *= 0.1 if lead.published and window.too_old(lead.published) else 1
            promising.append((promise / (1 + place / 40) if ranked else promise, lead))
    promising.sort(key=lambda pair: -pair[0])
    return _spread(
        promising if ranked else _by_coverage(promising[: max(limit, GROUPED_LEADS)]), limit
    ), skipped


def sift(articles: Sequence[Article], focus: Focus, window: Window) -> Gathered:
    """Keeps what is on topic and in the window, and gives a reason for the rest."""
    subject = Subject(focus.subject)
    focus = replace(focus, exclude=(*focus.exclude, *subject.excluded))
    skipped: list[Skipped] = []
    fits: list[tuple[Article, Fit]] = []
    by_side: list[list[Fit]] = []
    for article in articles:
        source, named = article.source, article.named
        if source.published and window.too_old(source.published) and (window.chosen or not named):
            skipped.append(Skipped(source.url, _too_old(source), "out_of_window", named))
            continue
        needs_reading = focus.require or focus.exclude or not subject.takes_everything
        text = Text(source.title, article.text if needs_reading else "")
        if reason := _unwanted_outlet(source, focus) or _excluded(text, focus) or _lacking(text, focus):
            skipped.append(Skipped(source.url, reason, "unwanted", named))
        else:
            fits.append((article, subject.fit(text)))
            by_side.append([side.fit(text) for side in subject.sides])
    if subject.sides and not _go_together(by_side):
        fits = [(article, best([fit, *sides])) for (article, fit), sides in zip(fits, by_side, strict=True)]

    kept: list[Article] = []
    best_named = max((fit.score for article, fit in fits if article.named), default=0.0)
    for article, fit in fits:
        if _is_named_and_close(article, fit, subject, best_named) or _is_on_topic(fit, subject):
            kept.append(article)
        else:
            about = f'"{shorten(focus.subject, 60)}"'
            reason = f"mentions {about} only in passing" if fit.score else f"not about {about}"
            skipped.append(Skipped(article.source.url, reason, "off_topic", article.named))
    return Gathered(tuple(kept), tuple(skipped))


def _go_together(by_side: list[list[Fit]]) -> bool:
    """Whether "A and B" is one subject: much of what is written on the rarer is about the other too."""
    on_topic = [[fit.score >= ON_TOPIC for fit in sides] for sides in by_side]
    rarer = min(map(sum, zip(*on_topic, strict=True)), default=0)
    return sum(map(all, on_topic)) > TOGETHER_SHARE * rarer


def _is_on_topic(fit: Fit, subject: Subject) -> bool:
    return fit.score >= (NAMED_ON_TOPIC if subject.is_section else ON_TOPIC)


def _is_named_and_close(article: Article, fit: Fit, subject: Subject, best_named: float) -> bool:
    """The subject picks among the user's files. If it picks none, it may be only a label for them."""
    if not article.named:
        return False
    if best_named >= ON_TOPIC:
        return fit.score >= NAMED_ON_TOPIC
    return subject.is_section or fit.score > 0 or fit.partial >= ON_TOPIC


def _by_coverage(promising: list[tuple[float, Lead]]) -> list[tuple[float, Lead]]:
    """No engine has ranked feed entries. What several outlets carry matters more, for its first few pages."""
    leads = [lead for _, lead in promising]
    vectors, threshold = weigh([profile(lead.title, _blurb(lead)) for lead in leads])
    weighed = []
    entities = [Entities(lead.title, _blurb(lead)) for lead in leads]
    for event in group(vectors, entities, [lead.published for lead in leads], threshold):
        reach = 1 + log2(len({outlet_key(leads[place]) for place in event}))
        for nth, place in enumerate(event):
            weighed.append((promising[place][0] * reach * SAME_EVENT_DISCOUNT**nth, leads[place]))
    return weighed


def _blurb(lead: Lead) -> str:
    return (lead.content or lead.snippet)[:LEAD_CHARACTERS]


def _spread(promising: list[tuple[float, Lead]], limit: int) -> list[Lead]:
    """Each lead taken from an outlet lowers the promise of its others."""
    taken: Counter[str] = Counter()
    discounted = []
    for promise, lead in sorted(promising, key=lambda pair: -pair[0]):
        outlet = outlet_key(lead)
        discounted.append((promise * SAME_OUTLET_DISCOUNT ** taken[outlet], lead))
        taken[outlet] += 1
    return [lead for _, lead in heapq.nlargest(limit, discounted, key=lambda pair: pair[0])]


def _too_old(page: Source | Lead) -> str:
    return f"published {page.published.day if page.published else ''}, before the period covered"


def _unwanted_outlet(page: Source | Lead, focus: Focus) -> str:
    if focus.block_outlets and is_from(page, focus.block_outlets):
        return "from a blocked outlet"
    if focus.allow_outlets and not is_from(page, focus.allow_outlets):
        # Until its page is read, a lead may not say what its outlet is called.
        unnamed = isinstance(page, Lead) and not page.outlet and not all(map(is_domain, focus.allow_outlets))
        return "" if unnamed else "not from an allowed outlet"
    return ""


def _excluded(text: Text, focus: Focus) -> str:
    found = (term for term in focus.exclude if term.strip() and text.mentions(term))
    return next((f'has the excluded term "{term}"' for term in found), "")


def _lacking(text: Text, focus: Focus) -> str:
    lacking = (term for term in focus.require if term.strip() and not text.mentions(term))
    return next((f'lacks the required term "{term}"' for term in lacking), "")

"""Decides which leads are worth fetching, from their headlines and snippets alone."""

import heapq
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from math import sqrt

from newsroom.gather.outlets import outlet_key, page_key
from newsroom.language.genre import genre
from newsroom.records import Focus, Lead, Skipped, Window
from newsroom.stories.grouping import group
from newsroom.stories.likeness import Comparison, Piece
from newsroom.stories.relevance import too_old, unwanted
from newsroom.stories.standing import IN_PASSING, freshness
from newsroom.stories.subjects import Subject, Text
from newsroom.text import shorten

# Engines misdate pages by days. A feed's dates are the publisher's own, give or take a time zone.
SEARCH_DATE_SLACK = timedelta(days=3)
FEED_DATE_SLACK = timedelta(hours=14)
LEAD_CHARACTERS = 1_000
COMPARED_LEADS = 400
# A snippet says little, so no lead is written off as comment.
DOUBT = 0.2
TOO_OLD = 0.1
# The engine has read the page: its first result makes up this much of what its snippet lacks.
ENGINE_FIT = 0.8
ENGINE_HALF_RANK = 30
SAME_EVENT_DISCOUNT = 0.65
SAME_OUTLET_DISCOUNT = 0.95


def screen_leads(
    leads: Sequence[Lead], focus: Focus, window: Window
) -> tuple[dict[Lead, float], list[Skipped]]:
    """How well each lead that may be wanted fits the subject, and why the others are not."""
    subject = Subject(focus.subject)
    focus = replace(focus, exclude=(*focus.exclude, *subject.excluded))
    fits: dict[Lead, float] = {}
    skipped: list[Skipped] = []
    seen: set[str] = set()
    for lead in leads:
        if (key := page_key(lead.url)) in seen:
            continue
        slack = SEARCH_DATE_SLACK if lead.rank else FEED_DATE_SLACK
        changed = lead.updated or lead.published
        if changed and window.start and changed.latest < window.start - slack:
            skipped.append(Skipped(lead.url, too_old(lead), "out_of_window"))
            continue
        text = Text(lead.title, (lead.content or lead.snippet)[:LEAD_CHARACTERS])
        if reason := unwanted(lead, text, focus):
            seen.add(key)
            skipped.append(Skipped(lead.url, reason, "unwanted"))
            continue
        mentioned = subject.share_mentioned(text)
        # A bare headline says too little to rule a page out.
        if lead.rank or mentioned or subject.is_section or text.length < 5:
            seen.add(key)
            engine = ENGINE_FIT / (1 + lead.rank / ENGINE_HALF_RANK) if lead.rank else 0
            shown = (mentioned + subject.fit_either(text).score) / 2
            fit = shown + (1 - shown) * engine
            fits[lead] = fit + sum(map(text.mentions, focus.require))
        else:
            reason = f'its headline and summary do not mention "{shorten(focus.subject, 60)}"'
            skipped.append(Skipped(lead.url, reason, "off_topic"))
    return fits, skipped


def best_leads(
    fits: Mapping[Lead, float], focus: Focus, window: Window, *, limit: int, front_page: bool = True
) -> list[Lead]:
    """The best reports of the best events or, without `front_page`, the pages closest to the subject.

    A lead whose page cannot be read is never chosen, but still shows that its event matters.
    """
    subject = Subject(focus.subject)

    def promise(lead: Lead) -> float:
        news = DOUBT + _news(lead) if subject.kinds == {"news"} else 1
        if lead.published and window.too_old(lead.published):
            news *= TOO_OLD
        return (
            news
            * (IN_PASSING + fits[lead])
            * freshness(lead.published, window, front_page=subject.takes_everything)
        )

    if not front_page:
        close = [(sqrt(promise(one)) * fits[one] / (1 + one.rank / ENGINE_HALF_RANK), one) for one in fits]
        return _spread([pair for pair in close if not pair[1].headline_only], limit)
    compared = heapq.nlargest(
        max(limit, COMPARED_LEADS), fits, key=lambda one: (not one.headline_only, promise(one))
    )
    promising = []
    for event in group(Comparison(list(map(Piece.of, compared)))):
        outlets = len({outlet_key(compared[place]) for place in event})
        own = sorted(
            ((promise(compared[place]), place) for place in event if not compared[place].headline_only),
            reverse=True,
        )
        promising += [
            (value * outlets * SAME_EVENT_DISCOUNT**nth, compared[place])
            for nth, (value, place) in enumerate(own)
        ]
    return _spread(promising, limit)


def _news(lead: Lead) -> float:
    own = Piece.of(lead)
    return float(lead.kind == "news") if lead.kind else genre(lead.url, own.title, own.text).news


def _spread(promising: list[tuple[float, Lead]], limit: int) -> list[Lead]:
    """Each lead taken from an outlet lowers the promise of its others."""
    taken: Counter[str] = Counter()
    discounted = []
    for promise, lead in sorted(promising, key=lambda pair: -pair[0]):
        outlet = outlet_key(lead)
        discounted.append((promise * SAME_OUTLET_DISCOUNT ** taken[outlet], lead))
        taken[outlet] += 1
    return [lead for _, lead in heapq.nlargest(limit, discounted, key=lambda pair: pair[0])]

"""Decides which articles belong in the edition."""

import heapq
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from newsroom.gather.outlets import is_domain, is_from
from newsroom.records import Article, Focus, Gathered, Lead, Skipped, Source, Window
from newsroom.stories.corrections import corrected
from newsroom.stories.likeness import Piece
from newsroom.stories.subjects import Fit, Subject, Text, best
from newsroom.text import shorten

ON_TOPIC = 0.35
NAMED_ON_TOPIC = 0.25
TOGETHER_SHARE = 0.5
# The likeness to articles plainly on the subject that lets in one which words it otherwise.
AKIN = 0.42
AKIN_AND_RANKED = 0.32
TRUSTED_RANK = 10
COMPARED_ARTICLES = 30


def sift(articles: Sequence[Article], focus: Focus, window: Window) -> Gathered:
    """Keeps what is on topic and in the window, and gives a reason for the rest."""
    subject = Subject(focus.subject)
    focus = replace(focus, exclude=(*focus.exclude, *subject.excluded))
    standing = corrected(articles)
    skipped = list(standing.skipped)
    fits: list[tuple[Article, Fit]] = []
    by_side: list[list[Fit]] = []
    for article in standing.articles:
        source, named = article.source, article.named
        if source.published and window.too_old(source.published) and (window.chosen or not named):
            skipped.append(Skipped(source.url, too_old(source), "out_of_window", named))
            continue
        needs_reading = focus.require or focus.exclude or not subject.takes_everything
        text = Text(source.title, article.text if needs_reading else "")
        if reason := unwanted(source, text, focus) or _lacking(text, focus):
            skipped.append(Skipped(source.url, reason, "unwanted", named))
        else:
            fits.append((article, subject.fit(text)))
            by_side.append([side.fit(text) for side in subject.sides])
    if subject.sides and not _go_together(by_side):
        fits = [(article, best([fit, *sides])) for (article, fit), sides in zip(fits, by_side, strict=True)]

    kept: list[Article] = []
    best_named = max((fit.score for article, fit in fits if article.named), default=0.0)
    plain = [article for article, fit in fits if _is_on_topic(article, fit, subject)]
    on_topic = {article.source.url for article in plain}
    for article, fit in fits:
        if (
            article.source.url in on_topic
            or _is_named_and_close(article, fit, subject, best_named)
            or (fit.has_names and _is_akin(article, plain[:COMPARED_ARTICLES]))
        ):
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


def _is_on_topic(article: Article, fit: Fit, subject: Subject) -> bool:
    """A report may well use a subject's everyday words just once, so there the engine's word is taken."""
    trusted = subject.is_section or (subject.is_descriptive and 0 < article.rank <= TRUSTED_RANK)
    return fit.score >= (NAMED_ON_TOPIC if trusted else ON_TOPIC)


def _is_akin(article: Article, plain: Sequence[Article]) -> bool:
    own = Piece.of(article)
    closest = heapq.nlargest(2, (own.likeness(Piece.of(other)) for other in plain))
    return bool(closest) and fmean(closest) >= (AKIN_AND_RANKED if 0 < article.rank <= TRUSTED_RANK else AKIN)


def unwanted(page: Source | Lead, text: Text, focus: Focus) -> str:
    """Why the user's filters shut it out, or ""."""
    return _unwanted_outlet(page, focus) or _excluded(text, focus)


def _is_named_and_close(article: Article, fit: Fit, subject: Subject, best_named: float) -> bool:
    """The subject picks among the user's files. If it picks none, it may be only a label for them."""
    if not article.named:
        return False
    if best_named >= ON_TOPIC:
        return fit.score >= NAMED_ON_TOPIC
    return subject.is_section or fit.score > 0 or fit.partial >= ON_TOPIC


def too_old(page: Source | Lead) -> str:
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

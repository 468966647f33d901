"""The ad by which an edition promotes itself: a subject line and a post, true to what runs in it."""

from dataclasses import replace
from itertools import accumulate

from newsroom.records import Ad, Edition

POST_CHARACTERS = 280


def with_true_ads(edition: Edition) -> Edition:
    """An own ad that is still unwritten, or tells of a story that does not run, is made from the edition."""
    running = {source.url for source in edition.sources}

    def stands(ad: Ad) -> bool:
        return ad.sponsored or (bool(ad.text) and running.issuperset(ad.about))

    return replace(edition, ads=tuple(ad if stands(ad) else _in_its_own_words(edition) for ad in edition.ads))


def _in_its_own_words(edition: Edition) -> Ad:
    """Its headlines and sentences have passed the check already. Only whole ones are used."""
    top, *others = edition.stories[: 1 if edition.kind == "feature" else None] or edition.briefs
    lead = "".join(
        f"{one.text} ({one.citations[0].source.outlet})" if one.excerpt else one.text
        for one in top.sentences[:1]
    )
    parts = [
        lead if 0 < len(lead) <= POST_CHARACTERS else top.headline,
        *(story.headline for story in others),
    ]
    posts = [post for post in accumulate(parts, "{} · {}".format) if len(post) <= POST_CHARACTERS]
    about = tuple(
        passage.source.url for story in edition.stories[: len(posts)] for passage in story.cited[:1]
    )
    return Ad(posts[-1] if posts else edition.topic, subject=edition.headline, about=about)

"""What an edition says of itself: the period that it covers, and how it was made."""

from datetime import date, timedelta

from newsroom.publish.labels import Labels
from newsroom.records import Edition

ZONE_SLACK = timedelta(days=1)


def period(edition: Edition, *, local: bool = False) -> tuple[date, date] | None:
    """Returns the first and last days covered, on the reader's calendar if `local`.

    They are the window's, unless the sources show that it is not what the edition covers.
    """
    window = edition.window
    sources = edition.sources
    dates = [source.published for source in sources if source.published]
    inside = all(not window.too_old(when) and when.at <= window.end + ZONE_SLACK for when in dates)
    if window.start and inside and (dates or not sources):
        zone = None if local else window.end.tzinfo
        return window.start.astimezone(zone).date(), window.end.astimezone(zone).date()
    days = [when.local_day if local else when.day for when in dates]
    return (min(days), max(days)) if days else None


def rules_only(edition: Edition) -> int:
    """How many sentences no judge has read."""
    return sum(
        sentence.verdict == "no_mismatch" and (bool(sentence.original) or not sentence.excerpt)
        for story in edition.contents
        for sentence in story.sentences
    )


def method(edition: Edition, labels: Labels) -> list[str]:
    """Who wrote it, which layers of the check ran, and what they changed."""
    say, checks = labels.say, edition.checks
    read = [say("pages_read", count=edition.pages_read)] if edition.pages_read else []
    sentences = [sentence for story in edition.contents for sentence in story.sentences]
    if not sentences:
        return read
    unjudged = rules_only(edition)
    return [
        say("by_builtin")
        if all(sentence.excerpt for sentence in sentences)
        else say("by_model", model=edition.writer),
        *read,
        say("checks", layers="; ".join(say(f"layer_{layer}") for layer in checks.layers)),
        *([say("rules_only", count=unjudged)] if unjudged else []),
        *(say(key, count=count) for key, count in (("mended", checks.mended), ("cut", checks.cut)) if count),
    ]

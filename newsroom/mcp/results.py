"""Makes each result small enough for a model to be shown, and says how to get what does not fit.

Common clients show their model only the structured content, so that is the published JSON less its bulk.
"""

import json
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import msgspec

from newsroom.archive.store import Summary
from newsroom.errors import UsageError
from newsroom.mcp.wording import compact, for_caller
from newsroom.publish.as_json import article_data, check_data, edition_data
from newsroom.publish.check_report import listed, summary
from newsroom.publish.formats import render_article, render_check
from newsroom.publish.parts import length_of, part_of
from newsroom.records import Article, CheckedDraft, Edition
from newsroom.text import counted, one_line, shorten

# Claude Code puts a result of over 50,000 characters in a file.
MOST_CHARACTERS = 40_000
MOST_NOTES = 20

ToolOutput: TypeAlias = tuple[Mapping[str, Any], str]
"""The structured content, and the same as text."""


def edition_result(edition: Edition, *, offset: int = 0, passages: bool = False) -> ToolOutput:
    """Returns as many of its sentences as fit, from `offset` on, with the sources that they cite."""
    edition = replace(
        edition,
        also=(),
        more=edition.more + len(edition.also),
        ads=tuple(ad for ad in edition.ads if ad.sponsored),
        missing=tuple(replace(gap, names=tuple(map(for_caller, gap.names))) for gap in edition.missing),
    )
    total = length_of(edition)
    _require_within(offset, total)

    def part(count: int) -> ToolOutput:
        page = part_of(edition, offset, offset + count)
        notes = []
        if (end := offset + count) < total and edition.kind == "wire":
            notes = [f"Only the first {count} of {total} stories fit. Narrow the topic for the rest."]
        elif end < total:
            notes = [f"This is only a part. For the rest, call show with id={edition.id} and offset={end}."]
        data = _lean(edition_data(page), without="" if passages else "passage")
        return data | {"gaps": [*page.gaps, *notes]}, "\n".join([compact(page), *notes])

    return _most_that_fit(part, total - offset)


def check_result(checked: CheckedDraft) -> ToolOutput:
    """Returns the counts, and of the sentences only those that failed or are in doubt, failures first."""
    whole, wanting = check_data(checked), listed(checked)
    by_sentence = dict(zip(map(id, checked.sentences), whole["sentences"], strict=True))
    left_out = [part | {"text": shorten(part["text"], 80)} for part in whole["left_out"][:MOST_NOTES]]

    def part(count: int) -> ToolOutput:
        sentences = [by_sentence[id(sentence)] for sentence in wanting[:count]]
        closest = {one["closest"]["source"] for one in sentences if one["closest"]}
        sources = [one for one in whole["sources"] if one["id"] in closest or one["id"] <= MOST_NOTES]
        gaps = _some(checked.gaps)
        if rest := wanting[count:]:
            line = min(sentence.line for sentence in rest)
            gaps.append(f"{len(rest):,} more did not fit, from line {line} on. Check the draft in parts.")
        if unlisted := len(checked.left_out[MOST_NOTES:]):
            gaps.append(f"Beyond those in left_out, {unlisted:,} more parts were not checked.")
        data = {**whole, "sentences": sentences, "sources": sources, "gaps": gaps, "left_out": left_out}
        unshown = set(map(id, rest))
        kept = tuple(sentence for sentence in checked.sentences if id(sentence) not in unshown)
        *lines, _ = render_check(replace(checked, sentences=kept, gaps=tuple(gaps)), "text").splitlines()
        return _lean(data, without="citations"), "\n".join([*lines, summary(checked)])

    return _most_that_fit(part, len(wanting))


def reading_result(articles: Sequence[Article], gaps: Sequence[str], offset: int) -> ToolOutput:
    """Returns the articles, and parts of articles, in the characters that follow `offset`."""
    # A feed may have thousands of entries with no text, so each takes one place more than its length.
    total = sum(len(article.text) + 1 for article in articles)
    _require_within(offset, total)

    def part(length: int) -> ToolOutput:
        shown, start, notes = [], -offset, _some(gaps)
        for article in articles:
            if start < length and start + len(article.text) >= 0:
                shown.append(replace(article, text=article.text[max(0, -start) : length - start]))
            start += len(article.text) + 1
        if (end := offset + length) < total:
            notes.append(f"This ends at {end} of {total}. Call again with offset={end} for the rest.")
        data = _lean({"articles": list(map(article_data, shown)), "gaps": notes})
        return data, "\n".join([*(render_article(article, "text") for article in shown), *notes])

    return _most_that_fit(part, min(total - offset, MOST_CHARACTERS))


def history_result(found: Sequence[Summary]) -> ToolOutput:
    def part(count: int) -> ToolOutput:
        shown = found[:count]
        gaps = [f"Only the newest {count} of {len(found)} fit. Narrow the query."] if found[count:] else []
        lines = [
            one_line(f"{one.id} {one.at:%Y-%m-%d}, {one.briefing or one.topic or one.kind}: {one.headline}")
            for one in shown
        ]
        text = "\n".join([f"{counted(len(shown), 'edition')}.", *lines, *gaps])
        return {"editions": msgspec.to_builtins(shown), "gaps": gaps}, text

    return _most_that_fit(part, len(found))


def within_limit(output: ToolOutput) -> ToolOutput:
    """Shortens the longest texts and lists of a result that paging could not make small enough."""
    most, short = MOST_CHARACTERS, output
    while not _fits(short):
        most //= 2
        data = _shortened(output[0], most)
        note = "Its longest parts were shortened to fit."
        short = (
            data | ({"gaps": [*data["gaps"], note]} if "gaps" in data else {}),
            _shortened(output[1], most),
        )
    return short


def _fits(output: ToolOutput) -> bool:
    """Counts a character outside ASCII as its escape, since it also costs a model several tokens."""
    return all(len(json.dumps(form)) <= MOST_CHARACTERS for form in output)


def _most_that_fit(part: Callable[[int], ToolOutput], total: int) -> ToolOutput:
    """Returns the longest part that fits, or else the shortest there is."""
    if _fits(whole := part(total)):
        return whole
    return part(max(1, bisect_left(range(1, total), True, key=lambda count: not _fits(part(count)))))


def _require_within(offset: int, total: int) -> None:
    if offset and offset >= total:
        raise UsageError(f"The offset is past the end, which is at {total}.")


def _some(gaps: Sequence[str]) -> list[str]:
    more = [f"There are {len(gaps) - MOST_NOTES:,} more gaps."] if gaps[MOST_NOTES:] else []
    return [*map(for_caller, gaps[:MOST_NOTES]), *more]


def _lean(data: Mapping[str, Any], *, without: str = "") -> dict[str, Any]:
    """Keeps every top field, and drops the inner ones that tell nothing or are named `without`."""

    def inner(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(inner, value))
        if not isinstance(value, dict):
            return value
        return {name: inner(held) for name, held in value.items() if name != without and _tells(name, held)}

    return {name: inner(value) for name, value in data.items()}


def _tells(name: str, value: Any) -> bool:
    usual = name == "read"
    return not (value is None or value is usual or value == [] or (name, value) == ("reason", ""))


def _shortened(value: Any, most: int) -> Any:
    if isinstance(value, Mapping):
        return {name: _shortened(held, most) for name, held in value.items()}
    if isinstance(value, list | tuple):
        return [_shortened(item, most) for item in value[: max(1, most // 100)]]
    return f"{value[:most]}…" if isinstance(value, str) and len(value) > most else value

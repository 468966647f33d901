"""The JSON that scripts rely on. Fields may be added here, but never renamed or removed."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import get_args

from newsroom.errors import NewsroomError
from newsroom.publish import json_shapes as shapes
from newsroom.publish import notes
from newsroom.publish.check_report import cited_sources
from newsroom.publish.citing import source_numbers
from newsroom.records import (
    Article,
    Chart,
    CheckedDraft,
    Correction,
    DraftSentence,
    Earlier,
    Edition,
    Passage,
    Sentence,
    Source,
    Story,
    Verdict,
    sources_of,
)

# JSON allows these raw, but they would command a terminal, split a line or fail to encode.
_BETTER_ESCAPED = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def to_json(data: object, *, indent: int | None = 2) -> str:
    text = json.dumps(data, ensure_ascii=False, indent=indent)
    return _BETTER_ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def _source(source: Source) -> shapes.SourceJson:
    return {
        "url": source.url,
        "title": source.title,
        "outlet": source.outlet,
        "published": source.published.isoformat() if source.published else None,
        "credit": source.credit or None,
        "portal": source.portal or None,
        "read": source.read,
    }


def _numbered(sources: Sequence[Source]) -> list[shapes.NumberedSourceJson]:
    return [{"id": number, **_source(source)} for number, source in enumerate(sources, 1)]


def _citation(passage: Passage, numbers: Mapping[str, int]) -> shapes.CitationJson:
    return {"source": numbers[passage.source.url], "passage": passage.text}


def _sentence(sentence: Sentence, numbers: Mapping[str, int]) -> shapes.SentenceJson:
    return {
        "text": sentence.text,
        "verdict": sentence.verdict,
        "reason": sentence.reason,
        "excerpt": sentence.excerpt,
        "opens_paragraph": sentence.opens_paragraph,
        "original": sentence.original or None,
        "translated_quotation": sentence.translated_quotation,
        "citations": [_citation(passage, numbers) for passage in sentence.citations],
    }


def _chart(chart: Chart, numbers: Mapping[str, int]) -> shapes.ChartJson:
    points: list[shapes.PointJson] = [
        {"label": point.label, "value": point.value, **_citation(point.citation, numbers)}
        for point in chart.points
    ]
    return {"title": chart.title, "unit": chart.unit, "kind": chart.kind, "points": points}


def _step(step: Earlier) -> shapes.StepJson:
    return {"edition": step.edition, "at": step.at.isoformat(), "headline": step.headline}


def _correction(correction: Correction) -> shapes.CorrectionJson:
    return {"was": list(correction.was), "withdrawn": correction.withdrawn}


def _story(story: Story, numbers: Mapping[str, int], *, written: bool) -> shapes.StoryJson:
    data: shapes.StoryJson = {
        "headline": story.headline,
        "section": story.section or None,
        "outlets": story.outlets,
        "kind": story.kind,
        "sources": sorted({numbers[source.url] for source in sources_of(story)}),
        "published": story.published.isoformat() if story.published else None,
        "follows": _step(story.follows) if story.follows else None,
        "timeline": list(map(_step, story.timeline)),
        "background": list(map(_source, story.background)),
        "other_headlines": list(map(_source, story.other_headlines)),
        "correction": _correction(story.correction) if story.correction else None,
    }
    if written:
        data["excerpts"] = story.excerpts
        data["sentences"] = [_sentence(sentence, numbers) for sentence in story.sentences]
        data["chart"] = _chart(story.chart, numbers) if story.chart else None
    return data


def edition_data(edition: Edition) -> shapes.EditionJson:
    sources = edition.sources
    numbers = source_numbers(sources)
    covered, usage = notes.period(edition), edition.usage
    return {
        "id": edition.id,
        "kind": edition.kind,
        "status": edition.status,
        "topic": edition.topic,
        "title": edition.title or None,
        "headline": edition.headline,
        "date": edition.window.end.isoformat(timespec="seconds"),
        "period": {"start": covered[0].isoformat(), "end": covered[1].isoformat()} if covered else None,
        "language": edition.language,
        "writer": edition.writer,
        "answer": _story(edition.answer, numbers, written=True) if edition.answer else None,
        "opening": [_sentence(sentence, numbers) for sentence in edition.opening],
        "stories": [_story(story, numbers, written=edition.kind != "wire") for story in edition.stories],
        "briefs": [_story(brief, numbers, written=True) for brief in edition.briefs],
        "sources": _numbered(sources),
        "also": [
            {**_source(seen.source), "headline": seen.headline, "kind": seen.kind} for seen in edition.also
        ],
        "more": edition.more,
        "ads": [
            {"text": ad.text, "sponsored": ad.sponsored, "subject": ad.subject or None} for ad in edition.ads
        ],
        "gaps": list(edition.gaps),
        "checks": {
            "layers": list(edition.checks.layers),
            "mended": edition.checks.mended,
            "cut": edition.checks.cut,
            "rules_only": notes.rules_only(edition),
        },
        "usage": {
            "model_calls": usage.model_calls,
            "tokens_in": usage.tokens_in,
            "tokens_out": usage.tokens_out,
            "seconds": usage.seconds,
            "cost_usd": usage.cost_usd,
            "pages_read": edition.pages_read,
        },
    }


def _draft_sentence(sentence: DraftSentence, numbers: Mapping[str, int]) -> shapes.DraftSentenceJson:
    return {
        **_sentence(sentence, numbers),
        "line": sentence.line,
        "column": sentence.column,
        "closest": _citation(sentence.closest, numbers) if sentence.closest else None,
        "contradicted": sentence.contradicted,
    }


def check_data(checked: CheckedDraft) -> shapes.CheckJson:
    sources = cited_sources(checked.sentences)
    numbers = source_numbers(sources)
    tally = Counter(sentence.verdict for sentence in checked.sentences)
    return {
        "passed": checked.passed,
        "layers": list(checked.layers),
        "trusted": checked.trusted,
        "summary": {verdict: tally[verdict] for verdict in get_args(Verdict)},
        "sentences": [_draft_sentence(sentence, numbers) for sentence in checked.sentences],
        "sources": _numbered(sources),
        "gaps": list(checked.gaps),
        "left_out": [{"line": part.line, "why": part.why, "text": part.text} for part in checked.left_out],
    }


def article_data(article: Article) -> shapes.ArticleJson:
    return {
        **_source(article.source),
        "byline": article.byline or None,
        "language": article.language or None,
        "text": article.text,
    }


def error_data(error: NewsroomError) -> shapes.FailureJson:
    return {"error": {"kind": error.kind, "message": error.message, "hint": error.hint}}

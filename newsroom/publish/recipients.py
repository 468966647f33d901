"""Builds what leaves the machine from an edition's public parts. A field not named here stays behind."""

from dataclasses import replace
from pathlib import PureWindowsPath
from urllib.parse import unquote

from newsroom.gaps import Gap
from newsroom.records import Ad, Edition, Passage, Sentence, Source, Story
from newsroom.text import one_line

_WITHHELD = "withheld:"


def for_recipients(edition: Edition) -> Edition:
    """Returns the edition without paths, private addresses, unused files' names or the causes of its gaps."""
    numbers = {source.url: number for number, source in enumerate(edition.sources)}
    cited = {passage.source.url for story in edition.contents for passage in story.cited}

    def source(own: Source) -> Source:
        return _public_source(own, numbers.setdefault(own.url, len(numbers)), cited=own.url in cited)

    def passage(own: Passage) -> Passage:
        return Passage(source(own.source), own.text)

    def sentence(own: Sentence) -> Sentence:
        return replace(own, citations=tuple(map(passage, own.citations)))

    def story(own: Story) -> Story:
        sentences = tuple(map(sentence, own.sentences))
        chart = own.chart and replace(
            own.chart, points=tuple(replace(p, citation=passage(p.citation)) for p in own.chart.points)
        )
        return replace(
            own,
            sentences=sentences,
            sources=tuple(map(source, own.sources)),
            chart=chart,
            background=tuple(map(source, own.background)),
            other_headlines=tuple(map(source, own.other_headlines)),
        )

    provider, colon, model = edition.writer.partition(":")
    return Edition(
        id=edition.id,
        topic=edition.topic,
        title=edition.title,
        headline=edition.headline,
        window=edition.window,
        kind=edition.kind,
        status=edition.status,
        language=edition.language,
        labels=edition.labels,
        style=edition.style,
        checks=edition.checks,
        pages_read=edition.pages_read,
        more=edition.more,
        answer=edition.answer and story(edition.answer),
        opening=tuple(map(sentence, edition.opening)),
        stories=tuple(map(story, edition.stories)),
        briefs=tuple(map(story, edition.briefs)),
        also=tuple(replace(seen, source=source(seen.source)) for seen in edition.also),
        ads=tuple(Ad(ad.text, ad.sponsored, ad.subject) for ad in edition.ads),
        missing=tuple(dict.fromkeys(map(_public_gap, edition.missing))),
        # A local model may be named by its file.
        writer=provider + colon + _last_part(model),
    )


def withheld_name(url: str) -> str | None:
    """Returns the file name, which may be empty, that stands for a withheld address. None for any other."""
    return url.removeprefix(_WITHHELD).rpartition("#")[0] if url.startswith(_WITHHELD) else None


def _public_source(source: Source, number: int, *, cited: bool) -> Source:
    """A file or a private address is no link. Only a file that is cited is named."""
    is_file = source.url.startswith("file:")
    if source.url.startswith(_WITHHELD) or not (is_file or source.private or "***" in source.url):
        return source
    name = one_line(_last_part(unquote(source.url.partition("#")[0]))) if is_file else ""
    if not cited:
        # A file that names no outlet goes by its own name.
        source, name = replace(source, outlet="" if source.outlet == name else source.outlet), ""
    # The number keeps two sources of one name apart.
    return replace(source, url=f"{_WITHHELD}{name}#{number}")


def _public_gap(gap: Gap) -> Gap:
    wording = gap.public_wording
    return gap if gap.is_public else Gap(gap.kind, translation=wording, public_translation=wording)


def _last_part(path: str) -> str:
    return PureWindowsPath(path).name

"""An edition as others may see it, with nothing of the sender's folders."""

from dataclasses import replace

from newsroom.gaps import Gap
from newsroom.records import Edition, Passage, Source, Story
from newsroom.text import without_folders


def for_recipients(edition: Edition) -> Edition:
    """A local file is known by its name alone, and is no link."""
    numbers = {source.url: number for number, source in enumerate(edition.sources)}

    def source(own: Source) -> Source:
        if not own.url.startswith("file:"):
            return own
        name = without_folders(own.url.partition("#")[0])
        # The number keeps two files of one name apart.
        return replace(
            own, url=f"file:{name}#{numbers.setdefault(own.url, len(numbers))}", title=own.title or name
        )

    def passage(own: Passage) -> Passage:
        return replace(own, source=source(own.source))

    def story(own: Story) -> Story:
        sentences = tuple(replace(s, citations=tuple(map(passage, s.citations))) for s in own.sentences)
        chart = own.chart and replace(
            own.chart, points=tuple(replace(p, citation=passage(p.citation)) for p in own.chart.points)
        )
        return replace(own, sentences=sentences, sources=tuple(map(source, own.sources)), chart=chart)

    provider, colon, model = edition.writer.partition(":")
    return replace(
        edition,
        stories=tuple(map(story, edition.stories)),
        answer=edition.answer and story(edition.answer),
        also=tuple(replace(seen, source=source(seen.source)) for seen in edition.also),
        missing=tuple(Gap("worded", without_folders(text)) for text in edition.gaps),
        writer=provider + colon + without_folders(model),
    )

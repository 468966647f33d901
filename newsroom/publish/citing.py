"""Numbers sources, and sets sentences with their citations, quotation marks and attribution."""

import re
from collections.abc import Iterable, Iterator, Sequence

from newsroom.publish.document import Cite, Line, Reference, Span, Strong, line, link_target
from newsroom.publish.labels import Labels
from newsroom.publish.recipients import withheld_name
from newsroom.records import Passage, Published, Sentence, Source
from newsroom.text import one_line

OMISSION = " … "
_LOOKS_LIKE_A_CITATION = re.compile(r"[\[［【](\^?[\d ,;–\-\u200c-\u200f\u2060]{1,40})[\]］】]")
_OPENING_QUOTE = re.compile(r'(?<![^\s(\[—–])"(?=\S)')
_INNER_QUOTES = str.maketrans('“”„"「」', "‘’‚’『』")


def prose(text: str) -> str:
    """Outside text on one line, with nothing in it that could pass for one of our citation marks."""
    return _LOOKS_LIKE_A_CITATION.sub(r"(\1)", one_line(text))


def source_numbers(sources: Iterable[Source]) -> dict[str, int]:
    return {url: number for number, url in enumerate(dict.fromkeys(s.url for s in sources), 1)}


def _quoted_source(sentence: Sentence) -> Source | None:
    return sentence.citations[0].source if sentence.excerpt and sentence.citations else None


def paragraphs(sentences: Sequence[Sentence]) -> list[list[Sentence]]:
    """They break where the writer said, and where the source of the excerpts changes."""
    runs: list[list[Sentence]] = []
    for sentence in sentences:
        if runs and _quoted_source(sentence) == _quoted_source(runs[-1][-1]) and not sentence.opens_paragraph:
            runs[-1].append(sentence)
        else:
            runs.append([sentence])
    return runs


class Citer:
    def __init__(self, sources: Sequence[Source], labels: Labels, *, linked: bool = False) -> None:
        self._labels = labels
        self._linked = linked
        self._numbers = source_numbers(sources)

    def outlet(self, source: Source) -> str:
        outlet = prose(source.portal or source.outlet)
        credit = prose(source.credit or (source.outlet if source.portal else ""))
        if credit and outlet and credit.casefold() != outlet.casefold():
            return self._labels.say("via", credit=credit, outlet=outlet)
        return outlet or credit

    def _day(self, source: Source) -> str:
        published = source.published
        return self._labels.day(published.local_day) if published else self._labels.say("undated")

    def reference(self, source: Source) -> Reference:
        name = withheld_name(source.url)
        file = prose(name) if name and name != source.outlet else ""
        unread = "" if source.read else self._labels.say("not_read")
        return Reference(
            number=self._numbers.get(source.url, 0),
            title=prose(source.title)
            or prose(source.url if name is None else name)
            or self._labels.say("source"),
            attribution=", ".join(filter(None, (self.outlet(source), self._day(source), file, unread))),
            target=link_target(source.url),
        )

    def cites(self, passages: Sequence[Passage]) -> list[Cite]:
        """One mark for each source, holding all that is cited from it."""
        by_number: dict[int, list[Passage]] = {}
        for passage in dict.fromkeys(passages):
            by_number.setdefault(self._numbers[passage.source.url], []).append(passage)
        return [
            Cite(self.reference(cited[0].source), tuple(one_line(p.text) for p in cited), self._linked)
            for _, cited in sorted(by_number.items())
        ]

    def quotation(self, text: str, *, translated: bool = False) -> str:
        quoted = self._labels.quoted(_OPENING_QUOTE.sub("“", prose(text)).translate(_INNER_QUOTES))
        return quoted + self._mark(translated)

    def _mark(self, translated: bool) -> str:
        return f" ({self._labels.say('translated')})" if translated else ""

    def lines(self, runs: Iterable[Sequence[Sentence]], *, dated: Published | None = None) -> Iterator[Line]:
        """A source is named where its excerpts begin. `dated` is the date that stands over the story."""
        named = None
        for run in runs:
            if source := _quoted_source(run[0]):
                credit = self._credit(source, dated) if source != named else ()
                yield line([*credit, *self._excerpts(run)])
            else:
                yield line(self._prose(run))
            named = source

    def _credit(self, source: Source, dated: Published | None) -> Iterator[Span]:
        """It comes first, so that the reader knows whose "today" follows."""
        yield Strong(self.outlet(source) or self.reference(source).title)
        if not (dated and source.published and source.published.local_day == dated.local_day):
            yield f", {self._day(source)}"
        yield self._labels.colon

    def _excerpts(self, run: Sequence[Sentence]) -> Iterator[Span]:
        said = run[0].text + "".join((" " if one.runs_on else OMISSION) + one.text for one in run[1:])
        yield f"{self.quotation(said, translated=any(one.translated_quotation for one in run))} "
        yield from self.cites([passage for one in run for passage in one.citations])

    def _prose(self, run: Sequence[Sentence]) -> Iterator[Span]:
        for place, sentence in enumerate(run):
            yield " " if place else ""
            yield self.quotation(sentence.text) if sentence.excerpt else prose(sentence.text)
            yield self._mark(sentence.translated_quotation)
            if sentence.citations:
                yield " "
                yield from self.cites(sentence.citations)

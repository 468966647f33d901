"""Lays out an edition: what goes where, decided once for every format."""

import re
from collections.abc import Iterator
from dataclasses import replace

from newsroom.publish import notes
from newsroom.publish.citing import OMISSION, Citer, paragraphs, prose
from newsroom.publish.document import (
    Advert,
    Block,
    Bullets,
    ChartBlock,
    Document,
    Group,
    Heading,
    Line,
    Link,
    Paragraph,
    Reference,
    References,
    Span,
    Strong,
    line,
    link_target,
)
from newsroom.publish.labels import Labels
from newsroom.publish.recipients import for_recipients
from newsroom.records import Ad, ArticleKind, Chart, Edition, Source, Story, sources_of
from newsroom.text import capitalised, one_line

SEPARATOR = " · "
_SPONSOR_LINK = re.compile(r"(https?://[!#-&*-;=?-Z_a-z~]*[A-Za-z0-9/=_#-])(?=[.,;:!?)\"']*(?![!-~\w]))")


def lay_out(edition: Edition) -> Document:
    """Lays out an edition. A newsletter is made to be pasted elsewhere, so it holds only public parts."""
    return _Layout(for_recipients(edition) if edition.style == "newsletter" else edition).document()


def closing_notes(title: str, *blocks: Block) -> Group:
    return Group("notes", (Heading(2, title, "label"), *blocks))


def gaps_note(gaps: tuple[str, ...], labels: Labels) -> Iterator[Block]:
    if items := tuple((text,) for gap in gaps if (text := prose(gap))):
        yield closing_notes(labels.say("gaps"), Bullets(items))


class _Layout:
    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self.labels = Labels(edition.language, edition.labels)
        self.say = self.labels.say
        self.newsletter = edition.style == "newsletter"
        self.links = edition.style == "links"
        self.is_paper = edition.kind in ("edition", "briefing")
        self.sources = edition.sources
        self.citer = Citer(self.sources, self.labels, linked=self.newsletter)
        self.title = self._title()

    def document(self) -> Document:
        masthead = Group("masthead", tuple(self._masthead()))
        blocks = (
            masthead,
            *self._answer(),
            *(self._opening() if self.edition.opening else self._at_a_glance()),
            *self._body(),
            *self._also_seen(),
            *self._back_matter(),
        )
        return Document(prose(self.edition.headline) or self.title, blocks, self.labels)

    def _title(self) -> str:
        """An edition's headline is its top story's, which follows at once: the topic stands above it."""
        edition = self.edition
        headline, topic = prose(edition.headline), prose(edition.topic)
        top = (*edition.stories, *edition.briefs)[:1]
        top_story = prose(top[0].headline) if top else ""
        if title := prose(edition.title):
            return title
        if headline and (headline != top_story or edition.kind in ("feature", "answer")):
            return headline
        if (question := _question_of(edition)) and _is_taken_from(topic, question):
            return prose(question)
        if topic and topic.casefold() != top_story.casefold():
            return capitalised(topic)
        return self.say(
            "wire" if edition.kind == "wire" else "report" if topic or not self.is_paper else "front_page"
        )

    def _masthead(self) -> Iterator[Block]:
        edition = self.edition
        dateline = [self.labels.moment(edition.window.end)]
        if edition.kind != "answer" and (covered := notes.period(edition, local=True)):
            dateline.append(self.labels.period(*covered))
        if (
            edition.writer == "builtin"
            and not self.newsletter
            and any(story.excerpts for story in (*edition.stories, *edition.briefs))
        ):
            dateline.append(self.say("in_excerpts"))
        yield Heading(1, self.title, "title")
        yield Paragraph((SEPARATOR.join(dateline),), "dateline")
        if edition.status != "complete":
            yield Paragraph((self.say(edition.status),), "notice")

    def _body(self) -> Iterator[Block]:
        edition = self.edition
        # A newsletter's own subject line and post are for its sender, and not part of it.
        shown = [ad for ad in edition.ads if ad.sponsored or not self.newsletter]
        ads = [self._advert(ad) for ad in sorted(shown, key=lambda ad: not ad.sponsored)]
        section = ""
        for place, story in enumerate(edition.stories):
            if story.section not in ("", section):
                yield Heading(2, capitalised(prose(story.section)), "section")
            section = story.section
            leads = place == 0 and self.is_paper and not self.links
            yield Group("lead" if leads else "story", tuple(self._story(place, story)))
            if self.newsletter and place == 0:
                yield from ads[:1]
        if items := tuple(filter(None, map(self._brief, edition.briefs))):
            yield Group("briefs", (Heading(2, self.say("briefs"), "label"), Bullets(items)))
        elif not edition.stories:
            yield Paragraph((self.say("nothing"),))
        if not (self.newsletter and edition.stories):
            yield from ads

    def _answer(self) -> Iterator[Block]:
        if answer := self.edition.answer:
            lines = map(Paragraph, self.citer.lines(paragraphs(answer.sentences)))
            question = prose(answer.headline)
            heading = [] if question == self.title else [Heading(2, question, "headline")]
            yield Group("story", (*heading, *lines))

    def _opening(self) -> Iterator[Block]:
        yield Group("opening", tuple(map(Paragraph, self.citer.lines(paragraphs(self.edition.opening)))))

    def _brief(self, brief: Story) -> Line:
        """Returns its sentence or, if it has none, its headline as a link to its first source."""
        first = next(iter(sources_of(brief)), None)
        spans: list[Span] = []
        for said in self.citer.lines(paragraphs(brief.sentences)):
            spans += [" ", *said] if spans else said
        if first and not spans:
            entry = self._listed(replace(first, title=brief.headline or first.title), brief.kind)
            title = entry.title if self.links else Link(entry.title, entry.target, f"[{entry.number}]")
            spans = [title, f" — {entry.attribution}"]
        # The links style has no list of sources for a number to lead to.
        if self.links and first and (target := link_target(first.url)):
            spans += [" ", Link(target, target)]
        return line(spans)

    def _listed(self, source: Source, kind: ArticleKind) -> Reference:
        entry = self.citer.reference(source)
        return (
            entry
            if kind == "news"
            else replace(entry, attribution=entry.attribution + SEPARATOR + self.say(kind))
        )

    def _at_a_glance(self) -> Iterator[Block]:
        stories = [story for story in self.edition.stories if story.cited and prose(story.headline)]
        if self.is_paper and len(stories) > 1 and not self.links:
            leads = [self.citer.cites(story.cited[:1])[0] for story in stories]
            items = tuple(
                (Link(prose(story.headline), cite.reference.target, cite.mark),)
                for story, cite in zip(stories, leads, strict=True)
            )
            yield Group("glance", (Heading(2, self.say("glance"), "label"), Bullets(items)))

    def _also_seen(self) -> Iterator[Block]:
        entries = [
            self._listed(replace(seen.source, title=seen.headline), seen.kind) for seen in self.edition.also
        ]
        more = [Paragraph((self.say("more", count=self.edition.more),))] if self.edition.more else []
        if entries:
            yield closing_notes(self.say("also"), References(tuple(entries), numbered=False), *more)

    def _story(self, place: int, story: Story) -> Iterator[Block]:
        headline = prose(story.headline)
        if headline and (headline != self.title or self.edition.kind not in ("feature", "answer")):
            yield Heading(3 if story.section else 2, headline, "headline")
        if tags := SEPARATOR.join(self._tags(story)):
            yield Paragraph((tags,), "dateline")
        dated = story.published if self.is_paper else None
        if self.edition.kind == "wire":
            yield References(tuple(map(self.citer.reference, story.sources)), numbered=False)
        elif self.edition.style == "bulletin":
            yield Bullets(tuple(self.citer.lines(([one] for one in story.sentences), dated=dated)))
        else:
            for number, said in enumerate(self.citer.lines(paragraphs(story.sentences), dated=dated)):
                yield Paragraph(said, "intro" if number == 0 and self.is_paper else "copy")
        if story.correction and story.correction.withdrawn:
            yield Paragraph((self.say("was_withdrawn"),), "notice")
        elif story.correction and story.correction.was:
            translated = story.correction.translated
            words = OMISSION.join(translated or story.correction.was)
            was = self.citer.quotation(words, translated=bool(translated))
            yield Paragraph((self.say("was") + self.labels.colon + was,))
        if self.links and story.cited and (target := link_target(story.cited[0].source.url)):
            yield Paragraph((Link(target, target),))
        elif self.is_paper or story.timeline:
            yield from self._other_headlines(story)
            yield from self._timeline(story)
        if story.chart and story.chart.points:
            yield self._figure(place, story.chart)

    def _tags(self, story: Story) -> Iterator[str]:
        if story.kind != "news":
            yield self.say(story.kind)
        if self.is_paper and story.published:
            yield self.labels.day(story.published.local_day)
        if self.edition.kind not in ("feature", "answer") and (story.outlets > 1 or not self.newsletter):
            yield self.say("outlets" if story.outlets > 1 else "one_outlet", count=story.outlets)
        if story.excerpts and self.edition.writer != "builtin" and not self.newsletter:
            yield self.say("story_in_excerpts")
        if story.follows:
            yield self.say("correction" if story.correction else "update")

    def _other_headlines(self, story: Story) -> Iterator[Block]:
        items = []
        for source in story.other_headlines:
            entry, outlet = self.citer.reference(source), self.citer.outlet(source)
            title = Link(entry.title, entry.target, f"[{entry.number}]" if entry.number else "")
            items.append(line([outlet and Strong(outlet), outlet and self.labels.colon, title]))
        if items and self.edition.style != "bulletin":
            yield Group("elsewhere", (Paragraph((self.say("elsewhere"),), "dateline"), Bullets(tuple(items))))

    def _timeline(self, story: Story) -> Iterator[Block]:
        """Lists what earlier editions told and what earlier reports did. A step in both keeps its link."""
        reported = {source.title for source in story.background}
        steps = [
            (step.at.astimezone().date(), Reference(0, prose(step.headline), "", ""))
            for step in story.timeline
            if step.headline not in reported
        ]
        steps += [
            (
                source.published.local_day,
                replace(self.citer.reference(source), attribution=self.citer.outlet(source)),
            )
            for source in story.background
            if source.published
        ]
        entries = tuple(
            replace(entry, when=self.labels.day(day, "date_in_same_year") + self.labels.colon)
            for day, entry in sorted(steps, key=lambda step: step[0])
        )
        if entries:
            yield Group(
                "timeline",
                (Paragraph((self.say("earlier"),), "dateline"), References(entries, numbered=False)),
            )

    def _figure(self, place: int, chart: Chart) -> ChartBlock:
        points = tuple(replace(point, label=prose(point.label)) for point in chart.points)
        chart = replace(chart, title=prose(chart.title), unit=prose(chart.unit), points=points)
        rows = tuple(
            (point.label, self.labels.number(point.value), self.citer.cites([point.citation])[0])
            for point in points
        )
        return ChartBlock(place, chart, ("", chart.unit or self.say("value"), self.say("source")), rows)

    def _advert(self, ad: Ad) -> Advert:
        pieces = _SPONSOR_LINK.split(one_line(ad.text)) if ad.sponsored else [prose(ad.text)]
        spans = (
            Link(piece, piece) if place % 2 and link_target(piece) == piece else piece
            for place, piece in enumerate(pieces)
        )
        subject = [(Strong(prose(ad.subject)),)] if ad.subject else []
        return Advert(self.say("advertisement"), (*subject, line(spans)))

    def _back_matter(self) -> Iterator[Block]:
        if self.sources and self.edition.kind != "wire" and not self.links:
            yield closing_notes(
                self.say("sources"), References(tuple(map(self.citer.reference, self.sources)))
            )
        if self.newsletter:
            return
        yield from gaps_note(self.edition.gaps, self.labels)
        if not self.links and (method := notes.method(self.edition, self.labels)):
            yield closing_notes(self.say("about"), Paragraph((prose(" ".join(method)),)))


def _question_of(edition: Edition) -> str:
    unanswered = (gap.detail for gap in edition.missing if gap.kind == "no_answer")
    return edition.answer.headline if edition.answer else next(unanswered, "")


def _is_taken_from(topic: str, question: str) -> bool:
    """Such a topic is only the question's keywords, and makes a poor title."""
    # Few editions have a question, and `show` should not load the word lists for the rest.
    from newsroom.language.words import words

    return set(words(topic)) <= set(words(question))

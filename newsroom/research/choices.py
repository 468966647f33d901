"""Turns a model's choice among the results into a plan, by reading the pages that it chose."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from newsroom.language.genre import genre_of
from newsroom.language.sentences import split_sentences
from newsroom.models.schemas import Number, Numbers, Phrase, Schema, picked
from newsroom.records import Article, Assignment, Dossier, Told, urls_of
from newsroom.research.listing import recently_told
from newsroom.research.plan import MAJOR_SIZE, Plan, by_section
from newsroom.research.results import SearchResult, opened, unopened_entries
from newsroom.research.service import Research, distinct
from newsroom.stories.reprints import fold, independent_outlets
from newsroom.text import shorten

MOST_LATEST = 5
MOST_EARLIER = 4
USUAL_SIZE = 2
STANDING_CHARACTERS = 200


class StoryChoice(Schema):
    now: Phrase = ""
    lead: Numbers = []
    more: Numbers = []
    earlier: Numbers = []
    size: Number = None
    follows: Numbers = []

    @property
    def latest(self) -> list[int]:
        return [*self.lead, *self.more][:MOST_LATEST]


class PlanReply(Schema):
    stories: list[StoryChoice] | None = None
    """None if the reply gave no list. An empty one says that there is no news."""
    briefs: Numbers = []
    also: Numbers = []


def plan_by_choice(
    research: Research,
    assignment: Assignment,
    results: Sequence[SearchResult],
    reply: PlanReply,
    *,
    briefs: int,
) -> Plan:
    """Returns the plan that the reply describes. A brief takes the place of a story that cannot be read."""
    choices = [
        *(reply.stories or ()),
        *(StoryChoice(lead=[number], size=1) for number in reply.briefs),
    ][: assignment.stories + briefs]
    wanted = [
        result
        for choice in choices
        for result in picked(results, [*choice.latest, *choice.earlier[:MOST_EARLIER]])
    ]
    read = {result.lead: result for result in opened(research, assignment, wanted)}
    reading = research.first_reading(assignment).result()
    told = recently_told(research.told)
    dossiers, unread = list[Dossier](), list[Dossier]()
    for choice in choices:
        latest, earlier = (
            [read[result.lead] for result in picked(results, numbers) if result.lead in read]
            for numbers in (choice.latest, choice.earlier)
        )
        # What leads one story is no other's news.
        latest = [result for result in latest if not _leads_one(result, dossiers)]
        if dossier := _dossier(choice, latest, earlier, told):
            dossiers.append(dossier)
        elif latest and not any(result.article for result in latest):
            unread.append(Dossier((latest[0].seen,)))
    count = min(assignment.stories, max(1, len(reply.stories or ())))
    stories, lesser = dossiers[:count], dossiers[count:]
    listed = picked(results, reply.also)
    if not assignment.topic:
        # With no topic, all that is in the user's sources is of interest to them.
        listed += results
    others = [*lesser[briefs:], *unread, *_each_alone(listed)]
    if research.is_briefing and not assignment.topic:
        others += unopened_entries(research, assignment)
    chosen = urls_of([*stories, *lesser[:briefs]])
    shown = [read.get(result.lead, result) for result in results]
    # A page is also known by the address that it was found at.
    passed_over = distinct(
        one
        for result in shown
        if chosen.isdisjoint(result.urls)
        for one in (SearchResult(result.lead).seen, result.seen)
    )
    return Plan(
        by_section(stories, assignment),
        tuple(lesser[:briefs]),
        tuple({one.urls: one for one in others if chosen.isdisjoint(one.urls)}.values()),
        reading.corrections,
        tuple(passed_over) if research.is_briefing else (),
        len(distinct([*reading.articles, *_articles(list(read.values()))])),
        research.account_for(reading.gathered),
        reading.cut_short,
    )


def _leads_one(result: SearchResult, dossiers: Sequence[Dossier]) -> bool:
    return any(dossier.articles[0].source.url in result.urls for dossier in dossiers)


def _articles(results: Sequence[SearchResult]) -> list[Article]:
    return distinct(result.article for result in results if result.article)


def _dossier(
    choice: StoryChoice, latest: Sequence[SearchResult], earlier: Sequence[SearchResult], told: Sequence[Told]
) -> Dossier | None:
    """Returns None if no dated page on the latest step could be read."""
    places = {article.source.url: place for place, article in enumerate(_articles(latest))}
    originals = sorted(
        fold(_articles(latest)),
        key=lambda one: (
            not one.article.is_dated,
            min(places[copy.source.url] for copy in (one.article, *one.reprints)),
        ),
    )
    if not (originals and originals[0].article.is_dated):
        return None
    articles = tuple(original.article for original in originals)
    background = [(one.source.published, one) for one in _articles(earlier) if one.source.url not in places]
    dated = sorted(((day.at, one) for day, one in background if day), key=lambda pair: pair[0], reverse=True)
    dossier = Dossier(
        articles,
        tuple(reprint for original in originals for reprint in original.reprints),
        independent_outlets(articles),
        section=next((result.section for result in latest if result.section), ""),
        vouched=True,
        background=tuple(article for _, article in dated),
        standing=shorten(choice.now, STANDING_CHARACTERS),
        size=min(choice.size or USUAL_SIZE, MAJOR_SIZE),
    )
    for before in picked(told, choice.follows[:1]):
        known = tuple(text for passage in before.cited for text in split_sentences(passage.text))
        dossier = replace(dossier, steps=before.history, known=known, printed_before=before.printed)
    return dossier


def _each_alone(results: Sequence[SearchResult]) -> Iterator[Dossier]:
    for result in results:
        yield Dossier((result.seen,), kind=genre_of(result.article).kind if result.article else "news")

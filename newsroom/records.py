"""Frozen data, in the order that a run makes it: leads, articles, dossiers, stories, an edition.

The archive stores `Edition`, `Told` and what they hold by field name. A new field needs a default;
any other change needs a migration.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal, TypeAlias

from newsroom.gaps import Gap

# Only a draft has sentences that are not claims.
Verdict: TypeAlias = Literal["supported", "unsupported", "no_mismatch", "not_a_claim"]
ArticleKind: TypeAlias = Literal["news", "comment", "preview", "release"]
Layer: TypeAlias = Literal["rules", "model", "local"]
EditionKind: TypeAlias = Literal["edition", "briefing", "feature", "answer", "wire"]
EditionStatus: TypeAlias = Literal["complete", "partial", "draft"]

# The length of a story's timeline.
MOST_STEPS = 4


@dataclass(frozen=True, slots=True)
class Published:
    at: datetime
    """Aware, in the publisher's own zone where known. Midnight UTC when only the day is known."""
    exact: bool = True

    @property
    def day(self) -> date:
        """The date on the publisher's calendar, which is the one that its "today" means."""
        return self.at.date()

    @property
    def local_day(self) -> date:
        """The date on the reader's calendar."""
        return self.at.astimezone().date() if self.exact else self.day

    @property
    def latest(self) -> datetime:
        return self.at if self.exact else self.at + timedelta(days=1, microseconds=-1)

    def isoformat(self) -> str:
        return self.at.isoformat() if self.exact else self.day.isoformat()


@dataclass(frozen=True, slots=True)
class Window:
    """The period that a run covers. `end` is the run's "now"."""

    start: datetime | None
    end: datetime
    chosen: bool = False
    """The user set it, so it binds even the files and pages that they named."""

    def too_old(self, published: Published) -> bool:
        return self.start is not None and published.latest < self.start


@dataclass(frozen=True, slots=True)
class Focus:
    """What an article must be about. An empty subject takes everything."""

    subject: str = ""
    require: tuple[str, ...] = ()
    """Every one of these terms must appear."""
    exclude: tuple[str, ...] = ()
    allow_outlets: tuple[str, ...] = ()
    """Outlet names or domains."""
    block_outlets: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    window: Window
    region: str = ""
    limit: int = 20
    news: bool = True
    """False searches the general web."""


@dataclass(frozen=True, slots=True)
class Lead:
    """An address worth reading, with whatever the search result or feed entry said of it."""

    url: str
    title: str = ""
    snippet: str = ""
    outlet: str = ""
    published: Published | None = None
    content: str = ""
    """The entry's own text, where a feed carries it."""
    shares_page: bool = False
    """The entry has no page of its own: its address is the feed's, the site's or other entries' too."""
    rank: int = 0
    """Its place among a search's results, from 1. 0 if no engine ranked it."""
    portal: str = ""
    """The site that hosts it, if that only carries its outlet's reports."""
    headline_only: str = ""
    """Why its page is not worth asking for, if it is not."""
    post: "Source | None" = None
    """The post that `content` is the text of. If that is the lead itself, there is no more to fetch."""
    kind: ArticleKind | None = None
    """What its feed shows it to be, whatever its wording."""
    private: bool = False
    """Its address is its feed's own, or repeats that feed's token."""
    updated: Published | None = None
    """When its feed says that it last changed, if that is after `published`."""
    live: bool = False
    """It is a status report or a log of updates, so `published` is the time of the latest."""
    revision: str = ""
    """Changes whenever its feed's entry does, so that no page cached before then stands for it."""
    not_news: str = ""
    """Why it may never run, such as its feed's label of satire."""

    @property
    def is_post(self) -> bool:
        return self.post is not None and self.post.url == self.url


@dataclass(frozen=True, slots=True)
class Source:
    url: str
    title: str
    outlet: str
    published: Published | None = None
    credit: str = ""
    """The agency or outlet whose copy this is, when it is a reprint."""
    portal: str = ""
    """The site that it was read on, if that only carries its outlet's reports."""
    read: bool = True
    """False if only its headline was seen. Nothing is ever cited from such a source."""
    private: bool = False
    """Its address may be the key to something of the user's, so recipients get no link."""

    def as_lead(self) -> Lead:
        """Returns what is needed to read it again."""
        return Lead(self.url, self.title, outlet=self.outlet, published=self.published, private=self.private)


@dataclass(frozen=True, slots=True)
class Article:
    source: Source
    text: str
    """One paragraph to a line, without the headline."""
    language: str = ""
    byline: str = ""
    canonical: str = ""
    links: tuple[str, ...] = ()
    named: bool = False
    """The user named this page or file, or its folder."""
    rank: int = 0
    """Its lead's."""
    kind: ArticleKind | None = None
    """Its lead's."""
    followed: bool = False
    """A feed of the user's carries it whole, as an author's, a show's or a project's does."""
    amendments: tuple["Passage", ...] = ()
    """Its source's later notices, which stand for the sentences that they correct and `text` now lacks."""
    whole: bool = True
    """False if it goes on over further pages that were not read."""

    @property
    def lists_changes(self) -> bool:
        """It is a release's notes, from its project's own feed."""
        return self.followed and self.kind == "news"

    @property
    def is_dated(self) -> bool:
        """Or else named by the user, who vouches for it."""
        return self.named or self.source.published is not None


@dataclass(frozen=True, slots=True)
class Skipped:
    url: str
    reason: str
    kind: Literal["unreadable", "off_topic", "out_of_window", "unwanted"] = "unreadable"
    named: bool = False


@dataclass(frozen=True, slots=True)
class SearchFailure:
    message: str
    hint: str = ""


@dataclass(frozen=True, slots=True)
class Gathered:
    articles: tuple[Article, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    leads: tuple[Lead, ...] = ()
    """Feed entries whose pages have not been read."""
    failure: SearchFailure | None = None
    unread: tuple[Lead, ...] = ()
    """Those whose pages could not be read, or were not worth asking for."""
    gaps: tuple[Gap, ...] = ()
    """The feeds that do not reach back over the period."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A source's own words: one sentence, or a few that need each other."""

    source: Source
    text: str
    context: tuple[str, ...] = field(default=(), compare=False)
    """Earlier sentences of its article, which tell the check who "he" is. They are never cited."""


@dataclass(frozen=True, slots=True)
class Earlier:
    """The edition that last told a story."""

    edition: str
    at: datetime
    headline: str


@dataclass(frozen=True, slots=True)
class Dossier:
    """Everything read about one running story, before anything is written."""

    articles: tuple[Article, ...]
    """The independent pieces on its latest step. The first is the one to lead on, and comment comes last."""
    reprints: tuple[Article, ...] = ()
    outlets: int = 1
    """How many independent outlets report it."""
    score: float = 0.0
    section: str = ""
    steps: tuple[Earlier, ...] = ()
    """In an update, the editions that told its story before, oldest first."""
    known: tuple[str, ...] = ()
    """In an update, the sentences that bring nothing new and must not run."""
    kind: ArticleKind = "news"
    doubt: float = 0.0
    """The chance that it is not news, or is the news of a better story."""
    overtaken: bool = False
    """Related news has come since, so what it expects has probably happened."""
    vouched: bool = False
    """A model chose it, so the word rules' doubts do not keep it out."""
    background: tuple[Article, ...] = ()
    """The pieces on its earlier steps, newest first."""
    standing: str = ""
    """Where the matter stands now, in the words of the model that planned it. It is never printed."""
    size: int = 2
    """The room that it deserves, from 1 for a small story to 3 for a major one."""
    printed_before: str = ""
    """The text of the story that it follows, if a model planned it as a briefing's update."""

    @property
    def headline(self) -> str:
        return self.articles[0].source.title

    @property
    def follows(self) -> Earlier | None:
        return self.steps[-1] if self.steps else None

    @property
    def urls(self) -> frozenset[str]:
        return frozenset(article.source.url for article in (*self.articles, *self.reprints, *self.background))


def urls_of(dossiers: Iterable[Dossier]) -> frozenset[str]:
    return frozenset(url for dossier in dossiers for url in dossier.urls)


@dataclass(frozen=True, slots=True)
class Told:
    """What a briefing remembers of one story."""

    earlier: Earlier
    urls: tuple[str, ...]
    titles: tuple[str, ...]
    facts: tuple[str, ...]
    """Sentences of the coverage at the time, to tell a development from a retelling."""
    ran: bool = True
    """False if it was passed over for space."""
    published: Published | None = None
    """When its first article was."""
    steps: tuple[Earlier, ...] = ()
    """The editions that told its story before, oldest first."""
    cited: tuple[Passage, ...] = ()
    """What the edition cited, to notice when a source changes it."""
    retracted: tuple[str, ...] = ()
    """If it was a correction, the earlier sentences that it took back."""
    printed: str = ""
    """The story's text, for a model that must judge what is new to the reader."""

    @property
    def history(self) -> tuple[Earlier, ...]:
        """The last few editions that told its story, with its own last."""
        return (*self.steps, self.earlier)[-MOST_STEPS:]


@dataclass(frozen=True, slots=True)
class Finding:
    """What a rule has against a sentence. All but `wrong` are doubts, which a judge may clear."""

    kind: Literal[
        "wrong",  # the passages lack a figure in digits, a quotation or a link
        "conflict",  # they seem to say otherwise
        "name",  # they lack the name in `words`
        "detail",  # they lack a day, or a figure that is in words or can be worked out
    ]
    reason: str
    words: str = ""


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    citations: tuple[Passage, ...] = ()
    verdict: Verdict = "no_mismatch"
    reason: str = ""
    excerpt: bool = False
    """The text is the cited source's own, and is printed as a quotation with its outlet and date."""
    opens_paragraph: bool = False
    runs_on: bool = False
    """An excerpt that comes straight after the one before it in their source."""
    doubts: tuple[Finding, ...] = ()
    """What the rules doubt in a `no_mismatch` sentence."""
    original: str = ""
    """If `text` is a translation, the sentence that was checked against the citations."""
    translated_quotation: bool = False
    """Words that it quotes are not in the language that they were said in."""


@dataclass(frozen=True, slots=True)
class Point:
    label: str
    value: float
    citation: Passage


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    unit: str
    points: tuple[Point, ...]
    kind: Literal["bar", "line"] = "bar"


@dataclass(frozen=True, slots=True)
class Correction:
    """What a story takes back from an earlier edition."""

    was: tuple[str, ...]
    """The source's sentences that no longer stand, where they are known."""
    withdrawn: bool = False
    """The source took back the whole report."""
    translated: tuple[str, ...] = ()
    """`was` in the edition's language, if that is another."""


@dataclass(frozen=True, slots=True)
class Story:
    headline: str
    sentences: tuple[Sentence, ...]
    sources: tuple[Source, ...] = ()
    """Every source that carries the story, cited or not."""
    outlets: int = 1
    section: str = ""
    follows: Earlier | None = None
    chart: Chart | None = None
    before: tuple[Earlier, ...] = ()
    """The steps of its story before the one that it follows, oldest first."""
    kind: ArticleKind = "news"
    correction: Correction | None = None
    background: tuple[Source, ...] = ()
    """A report of each of its earlier steps, oldest first, with its headline for a title."""
    other_headlines: tuple[Source, ...] = ()
    """Other outlets' reports of it, each with its headline for a title."""

    @property
    def timeline(self) -> tuple[Earlier, ...]:
        return (*self.before, self.follows) if self.follows else ()

    @property
    def published(self) -> Published | None:
        """The date of the report that its excerpts lead on, or of the newest that its prose rests on."""
        dates = [passage.source.published for passage in self.cited if passage.source.published]
        if dates and not self.sentences[0].excerpt:
            return max(dates, key=lambda published: published.at)
        first = next(iter([*(passage.source for passage in self.cited), *self.sources]), None)
        return first.published if first else None

    @property
    def cited(self) -> tuple[Passage, ...]:
        return tuple(dict.fromkeys(passage for sentence in self.sentences for passage in sentence.citations))

    @property
    def excerpts(self) -> bool:
        return bool(self.sentences) and all(sentence.excerpt for sentence in self.sentences)


def sources_of(story: Story) -> list[Source]:
    """Those that its sentences and its chart cite, then all that carry it. One may come more than once."""
    charted = [point.citation for point in story.chart.points] if story.chart else []
    return [*(passage.source for passage in (*story.cited, *charted)), *story.sources]


@dataclass(frozen=True, slots=True)
class AlsoSeen:
    """A page that did not run."""

    source: Source
    headline: str
    kind: ArticleKind = "news"


@dataclass(frozen=True, slots=True)
class Ad:
    text: str
    sponsored: bool = False
    """False for an ad that promotes the edition itself."""
    subject: str = ""
    """Such an ad's subject line for mail. Its `text` is the post."""
    about: tuple[str, ...] = ()
    """The addresses of the reports that it was written from."""


@dataclass(frozen=True, slots=True)
class CheckReport:
    layers: tuple[Layer, ...] = ("rules",)
    mended: int = 0
    cut: int = 0


@dataclass(frozen=True, slots=True)
class Usage:
    model_calls: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    seconds: float = 0.0
    cost_usd: float | None = None
    """At list prices. None unless there were calls, and the price of every one is known."""


@dataclass(frozen=True)
class Edition:
    id: str
    topic: str
    headline: str
    window: Window
    stories: tuple[Story, ...]
    kind: EditionKind = "edition"
    status: EditionStatus = "complete"
    writer: str = "builtin"
    language: str = "en"
    style: str = "wire"
    ads: tuple[Ad, ...] = ()
    missing: tuple[Gap, ...] = ()
    checks: CheckReport = CheckReport()
    usage: Usage = Usage()
    pages_read: int = 0
    labels: tuple[tuple[str, str], ...] = ()
    """Fixed labels as a model translated them, for a language that has none built in."""
    also: tuple[AlsoSeen, ...] = ()
    title: str = ""
    """A briefing's own, or the topic in translation."""
    answer: Story | None = None
    """To the question that the request asked, which is its headline."""
    more: int = 0
    """How many more stories were seen than ran or are listed."""
    opening: tuple[Sentence, ...] = ()
    """Two or three sentences, above the stories, on what the period amounts to."""
    briefs: tuple[Story, ...] = ()
    """Lesser stories, each as one sentence or, if it has none, as its headline and source."""

    @property
    def pieces(self) -> tuple[Story, ...]:
        """Any answer, then the stories."""
        return (self.answer, *self.stories) if self.answer else self.stories

    @property
    def contents(self) -> tuple[Story, ...]:
        """All that it says, in the order printed. The opening comes as a story with no headline."""
        opening = Story("", self.opening) if self.opening else None
        return tuple(filter(None, (self.answer, opening, *self.stories, *self.briefs)))

    @property
    def headlines(self) -> tuple[str, ...]:
        """Those of its stories, then those of its briefs."""
        return tuple(story.headline for story in (*self.stories, *self.briefs) if story.headline)

    @property
    def gaps(self) -> tuple[str, ...]:
        """What is missing from this edition and why, a sentence each."""
        return tuple(map(str, self.missing))

    @property
    def sources(self) -> tuple[Source, ...]:
        """As printed, each part's cited sources first. A source's number is its place here, from 1."""
        by_url: dict[str, Source] = {}
        for story in self.contents:
            for source in sources_of(story):
                by_url.setdefault(source.url, source)
        return tuple(by_url.values())


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A part of a draft that was not checked."""

    line: int
    why: str
    """What it was taken for, such as "code"."""
    text: str


@dataclass(frozen=True, slots=True)
class Checked:
    """Sentences with their verdicts, reasons and evidence."""

    sentences: tuple[Sentence, ...]
    layers: tuple[Layer, ...] = ("rules",)
    trusted: bool = True
    """False when reworded sentences were due a judge, and there was none or it failed its controls."""
    gaps: tuple[str, ...] = ()
    refusal: str = field(default="", kw_only=True)
    """Why the judge's call was given up, if that is what left them unread."""

    @property
    def passed(self) -> bool:
        return self.trusted and all(sentence.verdict != "unsupported" for sentence in self.sentences)


@dataclass(frozen=True, slots=True, kw_only=True)
class DraftSentence(Sentence):
    line: int = 1
    column: int = 1
    start: int = 0
    end: int = 0
    """With `start`, its place in the `draft` of its result."""
    closest: Passage | None = None
    """The one of its citations to show its writer."""
    contradicted: bool = False
    """That passage plainly says otherwise."""
    doubted: bool = False
    """The rules had a doubt, which `reason` gives, and nothing judged it."""


@dataclass(frozen=True, slots=True)
class CheckedDraft(Checked):
    sentences: tuple[DraftSentence, ...]
    left_out: tuple[LeftOut, ...] = ()
    whole: bool = True
    """False for a draft that ends inside a code fence, which may be cut off or hide its own end."""
    draft: str = ""
    name: str = ""
    """Its file's, as the user gave it."""

    @property
    def passed(self) -> bool:
        return self.whole and Checked(self.sentences, trusted=self.trusted).passed


@dataclass(frozen=True)
class Assignment:
    focuses: tuple[Focus, ...]
    window: Window
    stories: int
    words: int
    ads: bool
    lang: str
    style: str
    instructions: tuple[str, ...]
    """What the request asks beyond the fields above."""
    question: str = ""
    """One that the request asks, to be answered above the stories."""

    @property
    def topic(self) -> str:
        return ", ".join(focus.subject for focus in self.focuses if focus.subject)

    @property
    def topic_in_prompts(self) -> str:
        """Never empty."""
        return self.topic or "the reader's own sources"

    def focus_of(self, section: str) -> Focus:
        return next((focus for focus in self.focuses if focus.subject == section), self.focuses[0])

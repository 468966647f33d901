"""The one way to answer a question, for `ask`, chat and the page's follow-ups."""

import re
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import chain

from newsroom.agents.ask.comparisons import reports_to_compare
from newsroom.agents.context import RunContext
from newsroom.agents.tool_loop import AgentResult, AgentTask, work_on
from newsroom.agents.tools import TOOLS, ToolScope
from newsroom.errors import LimitError, NewsroomError, NoNewsError, SearchError, SourceError
from newsroom.language.headlines import headline_of
from newsroom.models.client import Model
from newsroom.models.prompts import Prompt
from newsroom.passages.direct_answers import closest_reports
from newsroom.passages.excerpts import answer_story, excerpt_answer
from newsroom.passages.selection import select_passages
from newsroom.records import Article, Assignment, Dossier, Edition, Focus, Gathered, Passage, Story, Window
from newsroom.research.follow_ups import FollowUp
from newsroom.research.questions import Question, evidence_for, joined, overlaps, reports_with, timely
from newsroom.research.request import keywords
from newsroom.research.service import unread_sources
from newsroom.text import counted, one_line, shorten
from newsroom.writing.assembly import assemble_edition, main_language
from newsroom.writing.citations import byline, numbered
from newsroom.writing.pipeline import (
    Attempt,
    Draft,
    Written,
    fall_back,
    limits_met,
    settle_draft,
    write_draft,
)
from newsroom.writing.proofreading import tokens_for

ROLE = "correspondent"
TOOL_ROUNDS = 3
MOST_EVIDENCE_WORDS = 1_200
MOST_REPORT_WORDS = 4_000
EVIDENCE_PER_ANSWER_WORD = 3
FEWEST_EVIDENCE_WORDS = 60
# Evidence takes about two tokens a word, and may fill a quarter of the context: tools need the rest.
CONTEXT_PER_EVIDENCE_WORD = 9

_DECLINES = re.compile(
    r"\W*(?:no answer\b|i (?:found no|could ?n[o'’]t find|do ?n[o'’]t know)"
    r"|(?:none of )?the (?:\w+ )?(?:passages?|sources?|text)(?: \w+)? (?:do(?:es)? ?n[o'’]t|says? nothing)"
    r"|there is no (?:information|mention|answer))",
    re.IGNORECASE,
)


def evidence_words(model: Model, words: int) -> int:
    fits = model.context_tokens // CONTEXT_PER_EVIDENCE_WORD
    return max(
        FEWEST_EVIDENCE_WORDS, min(MOST_EVIDENCE_WORDS, fits, EVIDENCE_PER_ANSWER_WORD * max(words, 80))
    )


def report_words(model: Model) -> int:
    """Returns how many words of whole reports a capable model is shown."""
    return min(MOST_REPORT_WORDS, model.context_tokens // CONTEXT_PER_EVIDENCE_WORD)


def written_in(story: Story, articles: Sequence[Article]) -> str:
    """The language of the pages that the story cites."""
    cited = {passage.source.url for passage in story.cited}
    return main_language(article for article in articles if article.source.url in cited)


@dataclass
class Answerer:
    context: RunContext
    model: Model | None
    assignment: Assignment
    question: Question
    shelf: Gathered
    """What has been read, what could not be, and the feed entries that still may be. Tools add to it."""
    news: tuple[Passage, ...] = ()
    """Evidence that is shown whatever the question's words."""
    follow_up: FollowUp | None = None

    @property
    def window(self) -> Window:
        """Where a search for news looks."""
        return self._period or self.assignment.window

    def evidence(self, share: float = 1) -> list[Passage]:
        assert self.model is not None
        words, (text, subject) = (
            int(share * evidence_words(self.model, self.assignment.words)),
            astuple(self.question),
        )
        asked = [text] if subject == keywords(text) else [subject, text]
        found = chain(*(evidence_for(each, self._timely, words=words // len(asked)) for each in asked))
        plain = own.cited if (own := self.own_answer()) else ()
        others = (one for one in found if not any(overlaps(one, other) for other in plain))
        matches = list(dict.fromkeys(chain(self.news if share == 1 else (), plain, others)))
        if not (reports := reports_to_compare(self.question, self._timely)):
            return matches
        if self.model.is_roomy:
            return reports_with(reports, matches, words=int(share * report_words(self.model)))
        # A small model has room for two sides, and gets the gist of each.
        gists = (select_passages(Dossier((report,)), Focus(), words=words // 3) for report in reports[:2])
        sides = list(chain(*gists))
        return [*sides, *(one for one in matches if not any(overlaps(one, side) for side in sides))]

    def excerpts(self) -> Story | None:
        """The answer in the sources' own sentences, or None if none is surely it."""
        return self.own_answer() or self._answer_in(self._timely)

    def own_answer(self) -> Story | None:
        """The same, from the pages of the edition that the question follows up."""
        return self._answer_in(self.follow_up.own(self._timely)) if self.follow_up else None

    def _answer_in(self, articles: Sequence[Article]) -> Story | None:
        return excerpt_answer(self.question.asked, articles, words=self.assignment.words)

    def write(self, consult: Callable[[AgentTask, dict[str, object]], AgentResult | None]) -> Draft | None:
        """None if there is no answer to check: the model declined, or `consult` gave None.

        `consult` gets a task with no prompt or tools yet, and the fields that every prompt for an answer has.
        """
        assert self.model is not None
        context, words, declined = self.context, self.assignment.words, False
        is_roomy = self.model.is_roomy

        def compose(attempt: Attempt) -> Written | None:
            nonlocal declined
            passages, now = self.evidence(attempt.share), context.now
            period = self._period or context.order.window(now)
            shelf = replace(self.shelf, articles=tuple(self._in_period))
            scope = ToolScope(context.order.focus(""), period, self.question.text, shelf=shelf)
            tools = tuple(TOOLS) if attempt.with_tools else ()
            task = AgentTask(
                ROLE, Prompt("", ""), tokens_for(words), scope, tools, tuple(passages), required=True
            )
            shared = {
                "words": words,
                "today": context.today,
                "passages": numbered(passages, headlines=is_roomy) or "(none yet)",
            }
            if work := consult(task, shared):
                self.shelf = joined(self.shelf, Gathered(work.articles, failure=work.failure))
            if (
                not work
                or not work.passages
                or (_DECLINES.match(work.text) and not re.search(r"\[\d", work.text))
            ):
                declined = True
                return None
            return Written(work.text, work.passages, words, work.fitted)

        draft = write_draft(context, self.model, compose, news=False, titled=False)
        return None if declined else draft

    def answer_with_tools(self, asked: str) -> Draft | None:
        """The correspondent's own answer, as `write` gives it."""
        prompts = self.context.models.prompts

        def consult(task: AgentTask, shared: dict[str, object]) -> AgentResult:
            advice = f"{prompts.render('answer_tools')}\n" if task.tools else ""
            prompt = prompts.prompt("answer", question=one_line(asked), tools=advice, **shared)
            return work_on(self.context, replace(task, prompt=prompt, rounds=TOOL_ROUNDS))

        return self.write(consult)

    def settle(self, draft: Draft) -> Draft:
        """The draft if it passes the check, else excerpts. It has no story if they hold no answer."""
        if self.model:
            draft = settle_draft(
                self.context, self.model, draft, lambda copy: answer_story(self.question.text, copy.kept)
            )
        return draft if draft.done else fall_back(self.context, draft, self.excerpts())

    def edition(self, draft: Draft, asked: str) -> tuple[Edition, bool]:
        """Headed by the reader's own words; and whether its story needs translating."""
        assert draft.story is not None
        context, language = self.context, written_in(draft.story, self.shelf.articles)
        context.say("done", ROLE, f"Answered from {counted(len(draft.story.sources), 'source')}")
        edition = assemble_edition(
            context,
            self.assignment,
            [replace(draft.story, headline=asked)],
            kind="answer",
            headline=asked,
            drafts=[draft],
            written_in=language,
            writer=self.model,
            limits=limits_met([draft]),
            gaps=context.research.account_for(self.shelf),
            pages_read=len(self.shelf.articles),
        )
        window = self._period or Window(context.order.window(context.now).start, context.now)
        return replace(edition, topic=asked, window=window, style="wire"), language != edition.language

    def no_answer(self, limit: str = "") -> NewsroomError:
        """Silence counts as "no answer" only if the searching and reading worked."""
        shelf = self.shelf
        named = str(unread_sources(own)) if (own := [skip for skip in shelf.skipped if skip.named]) else ""
        if limit:
            return LimitError(f"{limit} No answer had been found by then.", hint="Raise that limit.")
        if shelf.failure:
            return SearchError(shelf.failure.message, hint=shelf.failure.hint)
        if shelf.skipped and not shelf.articles:
            return SourceError(
                f"Nothing could be read. {named or counted(len(shelf.skipped), 'page') + ' failed.'}"
            )
        read = (
            f"Read {counted(len(shelf.articles), 'page')}." if shelf.articles else "No page came up for it."
        )
        found = f"Found no answer to “{shorten(self.question.text, 200)}”. {read} {named} {self.period_note}"
        return NoNewsError(
            f"{one_line(found)}\n{self.closest_headlines()}".strip(),
            hint="Try other words, or name a page with --source.",
        )

    @property
    def period_note(self) -> str:
        period = self._period
        if not (period and period.start and self.context.order.searches):
            return ""
        return (
            f"This kept to the edition's period, {period.start:%Y-%m-%d} to {period.end:%Y-%m-%d}; "
            "for another, end the question with, say, “in the last month”."
        )

    def closest_headlines(self) -> str:
        """A list to show in place of an answer, or "" if nothing came near."""
        sources = (article.source for article in closest_reports(self.question.asked, self._in_period))
        lines = [f"- {headline_of(one, 'Untitled')} ({one_line(byline(one))}) {one.url}" for one in sources]
        return "\n".join(["The closest headlines:", *lines]) if lines else ""

    @property
    def _period(self) -> Window | None:
        """That of the edition which the question follows up, if it holds."""
        return self.follow_up.period if self.follow_up else None

    @property
    def _in_period(self) -> Sequence[Article]:
        return self.follow_up.within(self.shelf.articles) if self.follow_up else self.shelf.articles

    @property
    def _timely(self) -> Sequence[Article]:
        return timely(self.question.text, self._in_period, self.assignment.window)

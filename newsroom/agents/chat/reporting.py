"""The desks that answer questions: the correspondent, and every desk that the user adds."""

import re
from dataclasses import replace

from langgraph.types import Command

from newsroom.agents import answering
from newsroom.agents.answering import Answer
from newsroom.agents.assignment import WORKFLOW_WORDS
from newsroom.agents.chat import remarks, wishes
from newsroom.agents.chat.desks import CORRESPONDENT, Desk
from newsroom.agents.chat.handoffs import Sitting
from newsroom.agents.chat.state import Reply
from newsroom.agents.citing import numbered
from newsroom.agents.copydesk import LIMIT_REACHED, tokens_for
from newsroom.agents.inquiry import evidence_for, keywords, look, read_question
from newsroom.agents.loop import Work
from newsroom.agents.research import distinct
from newsroom.agents.tools import Beat
from newsroom.errors import LimitError, SearchError, SourceError
from newsroom.evidence.drafts import draft_links
from newsroom.evidence.passages import best_passages
from newsroom.evidence.words import terms
from newsroom.records import Article, Passage

STANDALONE_KEYWORDS = 3
CONTEXT_KEYWORDS = 5
MOST_LINKS = 3
_ABOUT_A_PAGE = frozenset(terms("read summarise summarize page article link look"))
_LEANS = re.compile(r"\b(?:he|she|they|it|him|her|them|his|their|its|that|those|there)\b", re.IGNORECASE)
_ONLY_MORE = frozenset(
    terms("story stories edition section first second third last top lead one go detail details")
)


def report(sitting: Sitting) -> Command[str]:
    return _Report(sitting).make()


class _Report:
    def __init__(self, sitting: Sitting) -> None:
        self.sitting, self.bureau, talk = sitting, sitting.bureau, sitting.talk
        reading = read_question(sitting.message)
        self.words = self.bureau.order.words or reading.words or WORKFLOW_WORDS["ask"]
        self.lang = reading.lang or self.bureau.order.lang
        self.question, self.subject = self._in_context(reading.subject)
        self.window = self.bureau.order.window(self.bureau.now)
        editions = () if sitting.desk.sources else (talk["edition"], talk["answer"])
        self.shelf = sitting.room.library.shelf(self.bureau, *editions)
        self.failure = ""
        self.unread = self.shelf.skipped

    def make(self) -> Command[str]:
        self._read_links()
        try:
            return self._work()
        except LimitError as error:
            articles = self.shelf.articles
            if answer := answering.in_excerpts(
                self.question, articles, words=self.words, failure=LIMIT_REACHED
            ):
                return self._answer(answer, error.message)
            raise

    def _work(self) -> Command[str]:
        sitting, work = self.sitting, self._consult(with_tools=True)
        if other := sitting.transferred(work) or (None if work.used else self._plainly_for()):
            return sitting.hand_to(other)
        asks = remarks.is_question_back(work.text, sitting.message)
        if asks and (question := sitting.question(work.text)):
            return sitting.reply(Reply(question, subject=self.subject))
        answer = None if asks else self._checked(work)
        if not answer and "search" not in work.used and self._search():
            answer = self._checked(self._consult(with_tools=False))
        if answer:
            return self._answer(answer)
        if other := self._another_to_try():
            return sitting.hand_to(other)
        if self.failure:
            raise SearchError(self.failure)
        if self.unread and not self.shelf.articles:
            raise SourceError(f"Nothing could be read. {self.unread[0].url}: {self.unread[0].reason}")
        note = remarks.SAY_MORE if asks else remarks.NOTHING_FOUND
        return sitting.reply(Reply(note, status="not_found", subject=self.subject))

    def _plainly_for(self) -> Desk | None:
        """A model that calls no tool must not keep what is another desk's."""
        sitting = self.sitting
        unmatched = not best_passages(self.question, self.shelf.articles, words=1)
        named = wishes.named_desks(sitting.message, sitting.room.desks)[:1] if unmatched else []
        return sitting.first_untried([wishes.obvious_desk(sitting.message), *named])

    def _another_to_try(self) -> Desk | None:
        """A desk that the message names, or the correspondent if it can look where this desk cannot."""
        sitting, order = self.sitting, self.sitting.room.bureau.order
        if named := sitting.first_untried(wishes.named_desks(sitting.message, sitting.room.desks)):
            return named
        narrower = self.bureau.order.sources != order.sources or self.bureau.order.searches != order.searches
        elsewhere = order.searches or order.sources or sitting.talk["edition"]
        return CORRESPONDENT if narrower and elsewhere and CORRESPONDENT in sitting.open_desks else None

    def _in_context(self, asked: str) -> tuple[str, str]:
        """What to match passages to, and what to search for: "why?" means little alone."""
        talk, own = self.sitting.talk, keywords(asked)
        stories = talk["edition"].stories if talk["edition"] else ()
        named = [n for n in wishes.story_numbers(asked, len(stories)) if 1 <= n <= len(stories)]
        earlier = [exchange.subject for exchange in talk["history"] if exchange.subject]
        if named:
            context = stories[named[0] - 1].headline
        elif len(own.split()) >= STANDALONE_KEYWORDS and not _LEANS.search(asked):
            return asked, own
        elif earlier:
            context = earlier[-1]
        else:
            context = (talk["edition"].topic or talk["edition"].headline) if talk["edition"] else ""
        if not {term for term in terms(own) if not term.isdigit()} - _ONLY_MORE:
            return context or asked, keywords(context)
        borrowed = keywords(context).split()[:CONTEXT_KEYWORDS]
        return asked, " ".join(dict.fromkeys([*borrowed, *own.split()]))

    def _evidence(self) -> list[Passage]:
        words, articles = answering.evidence_words(self.sitting.model, self.words), self.shelf.articles
        if self.subject == keywords(self.question):
            return evidence_for(self.question, articles, words=words)
        halves = [evidence_for(text, articles, words=words // 2) for text in (self.subject, self.question)]
        return list(dict.fromkeys(passage for half in halves for passage in half))

    def _consult(self, *, with_tools: bool) -> Work:
        sitting, desk, prompts = self.sitting, self.sitting.desk, self.bureau.staff.prompts
        self.bureau.say("work", desk.name, "Thinking")
        passages = self._evidence()
        advice = [prompts.render("answer_tools")] * ("search" in desk.tools) + [
            prompts.render("chat_transfers")
        ]
        prompt = sitting.prompt(
            "chat_answer",
            desk=desk.name,
            brief=desk.prompt or desk.description,
            today=answering.today(self.bureau),
            passages=numbered(passages) or "(none yet)",
            words=self.words,
            tools="".join(f"{line}\n" for line in advice) if with_tools else "",
        )
        beat = Beat(self.bureau.order.focus(""), self.window, self.question, shelf=self.shelf)
        work = sitting.consult(
            prompt, beat=beat, passages=passages, max_tokens=tokens_for(self.words), with_tools=with_tools
        )
        self._shelve(work.articles)
        self.failure = self.failure or next(iter(work.failures), "")
        return work

    def _checked(self, work: Work) -> Answer | None:
        if answering.declines(work.text) or not work.passages:
            return None
        copy = answering.proofread(self.bureau, work.text, work.passages, words=self.words)
        model, articles = self.sitting.model, self.shelf.articles
        return answering.settle(self.bureau, model, copy, self.question, articles, words=self.words)

    def _search(self) -> bool:
        """The search that the model did not make. True if it brought other evidence."""
        before = self._evidence()
        found = look(self.bureau, self.subject, self.window, self.shelf.leads)
        self.bureau.allowance.check()
        self._shelve(found.articles)
        self.failure = found.failure.message if found.failure else ""
        self.unread += found.unread
        return self._evidence() != before

    def _read_links(self) -> None:
        """A page whose address the reader typed is one of their sources."""
        links = [url for url in draft_links(self.sitting.message) if url.lower().startswith("http")]
        if links and "scrape" in self.sitting.desk.tools:
            given = self.bureau.gatherer.sources(links[:MOST_LINKS])
            self._shelve(given.articles)
            self.unread += given.skipped
            for url in links:
                self.question, self.subject = self.question.replace(url, ""), self.subject.replace(url, "")
            if given.articles and not set(terms(self.question)) - _ABOUT_A_PAGE:
                self.question = self.subject = given.articles[0].source.title

    def _shelve(self, articles: tuple[Article, ...]) -> None:
        self.sitting.room.library.keep(self.bureau, articles)
        self.shelf = replace(self.shelf, articles=tuple(distinct([*articles, *self.shelf.articles])))

    def _answer(self, answer: Answer, limit: str = "") -> Command[str]:
        edition = answering.answer_edition(
            self.bureau,
            self.sitting.message,
            answer,
            self.shelf.articles,
            shortfalls=[limit] * bool(limit),
            gaps=[self.failure] * bool(self.failure),
        )
        edition = answering.in_language(
            self.bureau, replace(edition, writer=self.sitting.model.name), self.lang
        )
        partial = edition.status == "partial"
        return self.sitting.reply(
            Reply(answer=edition, status="partial" if partial else "complete", subject=self.subject)
        )

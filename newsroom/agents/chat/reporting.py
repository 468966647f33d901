"""The desks that answer questions: the correspondent, and every desk that the user adds."""

import re
from dataclasses import replace

from langgraph.types import Command

from newsroom.agents.chat import intents, remarks
from newsroom.agents.chat.roster import CORRESPONDENT, ChatAgent
from newsroom.agents.chat.state import ChatReply
from newsroom.agents.chat.turn import AgentTurn
from newsroom.agents.tool_loop import AgentResult
from newsroom.agents.tools import ToolScope
from newsroom.checking.drafts import draft_links
from newsroom.errors import LimitError, SearchError, SourceError
from newsroom.language.words import stem_list, terms
from newsroom.passages.selection import best_passages
from newsroom.records import Article, Passage
from newsroom.research.assignment import WORKFLOW_WORDS
from newsroom.research.questions import evidence_for, keywords, look, read_question
from newsroom.research.service import distinct
from newsroom.writing import answers
from newsroom.writing.answers import Answer
from newsroom.writing.citations import numbered
from newsroom.writing.proofreading import LIMIT_REACHED, tokens_for

STANDALONE_KEYWORDS = 3
CONTEXT_KEYWORDS = 5
MOST_LINKS = 3
_ABOUT_A_PAGE = stem_list("reporting_about_a_page")
_LEANS = re.compile(r"\b(?:he|she|they|it|him|her|them|his|their|its|that|those|there)\b", re.IGNORECASE)
_ONLY_MORE = stem_list("reporting_only_more")


def report(turn: AgentTurn) -> Command[str]:
    return _Answering(turn).make()


class _Answering:
    def __init__(self, turn: AgentTurn) -> None:
        self.turn, self.context, talk = turn, turn.context, turn.talk
        parsed = read_question(turn.message)
        self.words = self.context.order.words or parsed.words or WORKFLOW_WORDS["ask"]
        self.lang = parsed.lang or self.context.order.lang
        self.question, self.subject = self._in_context(parsed.subject)
        self.window = self.context.order.window(self.context.now)
        editions = () if turn.desk.sources else (talk["edition"], talk["answer"])
        self.shelf = turn.chat_context.library.shelf(self.context, *editions)
        self.failure = ""
        self.unread = self.shelf.skipped

    def make(self) -> Command[str]:
        self._read_links()
        try:
            return self._work()
        except LimitError as error:
            articles = self.shelf.articles
            if answer := answers.in_excerpts(
                self.question, articles, words=self.words, failure=LIMIT_REACHED
            ):
                return self._answer(answer, error.message)
            raise

    def _work(self) -> Command[str]:
        turn, work = self.turn, self._consult(with_tools=True)
        if other := turn.transferred(work) or (None if work.used else self._plainly_for()):
            return turn.hand_to(other)
        asks = remarks.is_question_back(work.text, turn.message)
        if asks and (question := turn.question(work.text)):
            return turn.reply(ChatReply(question, subject=self.subject))
        answer = None if asks else self._checked(work)
        if not answer and "search" not in work.used and self._search():
            answer = self._checked(self._consult(with_tools=False))
        if answer:
            return self._answer(answer)
        if other := self._another_to_try():
            return turn.hand_to(other)
        if self.failure:
            raise SearchError(self.failure)
        if self.unread and not self.shelf.articles:
            raise SourceError(f"Nothing could be read. {self.unread[0].url}: {self.unread[0].reason}")
        note = remarks.SAY_MORE if asks else remarks.NOTHING_FOUND
        return turn.reply(ChatReply(note, status="not_found", subject=self.subject))

    def _plainly_for(self) -> ChatAgent | None:
        """A model that calls no tool must not keep what is another desk's."""
        turn = self.turn
        unmatched = not best_passages(self.question, self.shelf.articles, words=1)
        named = intents.named_desks(turn.message, turn.chat_context.desks)[:1] if unmatched else []
        return turn.first_untried([intents.obvious_desk(turn.message), *named])

    def _another_to_try(self) -> ChatAgent | None:
        """A desk that the message names, or the correspondent if it can look where this desk cannot."""
        turn, order = self.turn, self.turn.chat_context.context.order
        if named := turn.first_untried(intents.named_desks(turn.message, turn.chat_context.desks)):
            return named
        narrower = (
            self.context.order.sources != order.sources or self.context.order.searches != order.searches
        )
        elsewhere = order.searches or order.sources or turn.talk["edition"]
        return CORRESPONDENT if narrower and elsewhere and CORRESPONDENT in turn.open_desks else None

    def _in_context(self, asked: str) -> tuple[str, str]:
        """What to match passages to, and what to search for: "why?" means little alone."""
        talk, own = self.turn.talk, keywords(asked)
        stories = talk["edition"].stories if talk["edition"] else ()
        named = [n for n in intents.story_numbers(asked, len(stories)) if 1 <= n <= len(stories)]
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
        words, articles = answers.evidence_words(self.turn.model, self.words), self.shelf.articles
        if self.subject == keywords(self.question):
            return evidence_for(self.question, articles, words=words)
        halves = [evidence_for(text, articles, words=words // 2) for text in (self.subject, self.question)]
        return list(dict.fromkeys(passage for half in halves for passage in half))

    def _consult(self, *, with_tools: bool) -> AgentResult:
        turn, desk, prompts = self.turn, self.turn.desk, self.context.models.prompts
        self.context.say("work", desk.name, "Thinking")
        passages = self._evidence()
        advice = [prompts.render("answer_tools")] * ("search" in desk.tools) + [
            prompts.render("chat_transfers")
        ]
        prompt = turn.prompt(
            "chat_answer",
            desk=desk.name,
            brief=desk.prompt or desk.description,
            today=answers.today(self.context),
            passages=numbered(passages) or "(none yet)",
            words=self.words,
            tools="".join(f"{line}\n" for line in advice) if with_tools else "",
        )
        scope = ToolScope(self.context.order.focus(""), self.window, self.question, shelf=self.shelf)
        work = turn.consult(
            prompt, scope=scope, passages=passages, max_tokens=tokens_for(self.words), with_tools=with_tools
        )
        self._shelve(work.articles)
        self.failure = self.failure or next(iter(work.failures), "")
        return work

    def _checked(self, work: AgentResult) -> Answer | None:
        if answers.declines(work.text) or not work.passages:
            return None
        copy = answers.proofread(self.context, work.text, work.passages, words=self.words)
        model, articles = self.turn.model, self.shelf.articles
        return answers.settle(self.context, model, copy, self.question, articles, words=self.words)

    def _search(self) -> bool:
        """The search that the model did not make. True if it brought other evidence."""
        before = self._evidence()
        found = look(self.context, self.subject, self.window, self.shelf.leads)
        self.context.budget.check()
        self._shelve(found.articles)
        self.failure = found.failure.message if found.failure else ""
        self.unread += found.unread
        return self._evidence() != before

    def _read_links(self) -> None:
        """A page whose address the reader typed is one of their sources."""
        links = [url for url in draft_links(self.turn.message) if url.lower().startswith("http")]
        if links and "scrape" in self.turn.desk.tools:
            given = self.context.gatherer.sources(links[:MOST_LINKS])
            self._shelve(given.articles)
            self.unread += given.skipped
            for url in links:
                self.question, self.subject = self.question.replace(url, ""), self.subject.replace(url, "")
            if given.articles and not set(terms(self.question)) - _ABOUT_A_PAGE:
                self.question = self.subject = given.articles[0].source.title

    def _shelve(self, articles: tuple[Article, ...]) -> None:
        self.turn.chat_context.library.keep(self.context, articles)
        self.shelf = replace(self.shelf, articles=tuple(distinct([*articles, *self.shelf.articles])))

    def _answer(self, answer: Answer, limit: str = "") -> Command[str]:
        edition = answers.answer_edition(
            self.context,
            self.turn.message,
            answer,
            self.shelf.articles,
            shortfalls=[limit] * bool(limit),
            gaps=[self.failure] * bool(self.failure),
        )
        edition = answers.in_language(self.context, replace(edition, writer=self.turn.model.name), self.lang)
        partial = edition.status == "partial"
        return self.turn.reply(
            ChatReply(answer=edition, status="partial" if partial else "complete", subject=self.subject)
        )

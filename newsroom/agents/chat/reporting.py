"""The desks that answer questions: the correspondent, and every desk that the user adds."""

import re
from dataclasses import astuple, replace

from langgraph.types import Command

from newsroom.agents.ask.answering import Answerer
from newsroom.agents.chat import intents, remarks
from newsroom.agents.chat.roster import CORRESPONDENT, ChatAgent
from newsroom.agents.chat.state import ChatReply, Status
from newsroom.agents.chat.turn import AgentTurn
from newsroom.agents.tool_loop import AgentResult, AgentTask
from newsroom.checking.drafts import draft_links
from newsroom.errors import NoNewsError
from newsroom.language.links import without_links
from newsroom.language.words import stem_list, terms
from newsroom.passages.selection import best_passages
from newsroom.records import Gathered
from newsroom.research.assignment import assign
from newsroom.research.questions import (
    Question,
    joined,
    keywords,
    look,
    read_question,
    with_context,
)
from newsroom.writing.pipeline import Draft
from newsroom.writing.translation import needs_translating, translate

STANDALONE_KEYWORDS = 3
MOST_LINKS = 3
_ABOUT_A_PAGE = stem_list("reporting_about_a_page")
_LEANS = re.compile(r"\b(?:he|she|they|it|him|her|them|his|their|its|that|those|there)\b", re.IGNORECASE)
_ONLY_MORE = stem_list("reporting_only_more")


def report(turn: AgentTurn) -> Command[str]:
    return _Answering(turn).make()


class _Answering:
    def __init__(self, turn: AgentTurn) -> None:
        self.turn, self.context, talk = turn, turn.context, turn.talk
        order, research = self.context.order, self.context.research
        parsed = read_question(turn.message)
        assignment = replace(
            assign(replace(order, workflow="ask"), parsed, self.context.now), lang=parsed.lang or order.lang
        )
        editions = () if turn.desk.sources else (talk["edition"], talk["answer"])
        shelf = turn.chat_context.library.shelf(research, *editions)
        self.answerer = Answerer(
            self.context, turn.model, assignment, self._in_context(parsed.subject), shelf
        )
        self.instead: Command[str] | None = None
        """A handoff or a question back, which the model chose in place of an answer."""
        self.searched = self.asks = False

    def make(self) -> Command[str]:
        self._read_links()
        turn, answerer = self.turn, self.answerer
        draft = self._attempt(with_tools=True)
        if self.instead:
            return self.instead
        if not (draft.story or draft.limit or self.searched) and self._search():
            draft = self._attempt(with_tools=False)
        if draft.story:
            edition, foreign = answerer.edition(draft, turn.message)
            edition = (
                translate(self.context, edition, [True])
                if foreign and needs_translating(self.context, "", [True])
                else edition
            )
            status: Status = "partial" if edition.status == "partial" else "complete"
            return turn.reply(ChatReply(answer=edition, status=status, subject=answerer.question.subject))
        limit = draft.limit or self.context.budget.overrun
        if not limit and (other := self._another_to_try()):
            return turn.hand_to(other)
        if not isinstance(error := answerer.no_answer(limit), NoNewsError):
            raise error
        note = remarks.SAY_MORE if self.asks else remarks.NOTHING_FOUND
        return turn.reply(ChatReply(note, status="not_found", subject=answerer.question.subject))

    def _attempt(self, *, with_tools: bool) -> Draft:
        draft = self.answerer.write(
            lambda task, shared: self._consult(task if with_tools else replace(task, tools=()), shared)
        )
        return self.answerer.settle(draft) if draft else Draft()

    def _consult(self, task: AgentTask, shared: dict[str, object]) -> AgentResult | None:
        turn, desk, prompts = self.turn, self.turn.desk, self.context.models.prompts
        self.context.say("work", desk.name, "Thinking")
        advice = ["answer_tools", "chat_transfers"] if "search" in desk.tools else ["chat_transfers"]
        tools = "".join(f"{prompts.render(name)}\n" for name in advice) if task.tools else ""
        work = turn.consult(
            "chat_answer",
            task,
            actions=(),
            desk=desk.name,
            brief=desk.prompt or desk.description,
            tools=tools,
            **shared,
        )
        turn.chat_context.library.keep(self.context.research, work.articles)
        if not task.tools:
            return work
        self.searched, self.asks = "search" in work.used, remarks.is_question_back(work.text, turn.message)
        if other := turn.transferred(work) or (None if work.used else self._plainly_for()):
            self.instead = turn.hand_to(other)
        elif self.asks and (question := turn.question(work.text)):
            self.instead = turn.reply(ChatReply(question, subject=self.answerer.question.subject))
        return None if self.instead or self.asks else work

    def _plainly_for(self) -> ChatAgent | None:
        """A model that calls no tool must not keep what is another desk's."""
        turn = self.turn
        unmatched = not best_passages(self.answerer.question.text, self.answerer.shelf.articles, words=1)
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

    def _in_context(self, asked: str) -> Question:
        """A message such as "why?" means little without the story or message before it."""
        talk, own = self.turn.talk, keywords(asked)
        stories = talk["edition"].stories if talk["edition"] else ()
        named = [n for n in intents.story_numbers(asked, len(stories)) if 1 <= n <= len(stories)]
        earlier = [exchange.subject for exchange in talk["history"] if exchange.subject]
        if named:
            context = stories[named[0] - 1].headline
        elif len(own.split()) >= STANDALONE_KEYWORDS and not _LEANS.search(asked):
            return Question(asked, own)
        elif earlier:
            context = earlier[-1]
        else:
            context = (talk["edition"].topic or talk["edition"].headline) if talk["edition"] else ""
        if not {term for term in terms(own) if not term.isdigit()} - _ONLY_MORE:
            return Question(context or asked, keywords(context))
        return with_context(asked, context)

    def _search(self) -> bool:
        """The search that the model did not make. True if it brought other evidence."""
        answerer, research = self.answerer, self.context.research
        before = answerer.evidence()
        found = look(research, answerer.question.subject, answerer.assignment.window, answerer.shelf.leads)
        self._shelve(found)
        return answerer.evidence() != before

    def _read_links(self) -> None:
        """A page whose address the reader typed is one of their sources."""
        links = draft_links(self.turn.message)
        if links and "scrape" in self.turn.desk.tools:
            given = self.context.gatherer.sources(links[:MOST_LINKS])
            self._shelve(given)
            text, subject = (without_links(part).replace("~", "") for part in astuple(self.answerer.question))
            if given.articles and not set(terms(text)) - _ABOUT_A_PAGE:
                text = subject = given.articles[0].source.title
            self.answerer.question = Question(text, subject)

    def _shelve(self, found: Gathered) -> None:
        self.turn.chat_context.library.keep(self.context.research, found.articles)
        self.answerer.shelf = joined(self.answerer.shelf, found)

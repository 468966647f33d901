"""What every desk does with a message: consult its model, then pass the reader on or reply."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from langgraph.graph import END
from langgraph.types import Command

from newsroom.agents.chat.intents import named_desks, obvious_desk
from newsroom.agents.chat.remarks import SAY_MORE, is_question_back, vetted_question
from newsroom.agents.chat.roster import CORRESPONDENT, ChatAgent
from newsroom.agents.chat.state import ChatContext, ChatReply, ChatState, Exchange, working_copy
from newsroom.agents.context import RunContext
from newsroom.agents.tool_loop import AgentResult, AgentTask, model_for, work_on
from newsroom.agents.tools import Action, ToolScope
from newsroom.language.words import word_count
from newsroom.models.client import Model, estimate_tokens
from newsroom.records import Passage
from newsroom.text import shorten
from newsroom.writing.citations import defused

MOST_HANDOFFS = 4
EXCHANGES_KEPT = 40
SAID_CHARACTERS = 500
MOST_HISTORY_TOKENS = 1_000
# The conversation and the list of stories may each fill this share of a model's context.
CONTEXT_SHARE = 8
ACTION_TOKENS = 200
MOST_REJOINDER_WORDS = 6


class AgentTurn:
    """One desk's turn with one message."""

    def __init__(self, desk: ChatAgent, talk: ChatState, chat_context: ChatContext) -> None:
        self.desk, self.talk, self.chat_context = desk, talk, chat_context
        self.message = talk["message"]
        self.route = (*talk["route"], desk.key)
        self.context = _context_of(desk, chat_context.context)
        self.model: Model = model_for(self.context, desk.role, desk.name, desk.model)

    @property
    def open_desks(self) -> list[ChatAgent]:
        """No handoff is made twice for one message, and only a few in all, so every loop ends."""
        made = set(pairwise(self.route))
        others = [desk for desk in self.chat_context.desks if desk != self.desk]
        return [d for d in others if (self.desk.key, d.key) not in made and len(self.route) <= MOST_HANDOFFS]

    @property
    def wish(self) -> str:
        """The message or, if it only answers this desk's question, what it completes."""
        for last in self.talk["history"][-1:]:
            brief = word_count(self.message) <= MOST_REJOINDER_WORDS and not self.message.endswith("?")
            if last.asked and last.desk == self.desk.name and brief and not obvious_desk(self.message):
                return f"{last.message}: {'story ' * self.message.isdecimal()}{self.message}"
        return self.message

    @property
    def readers_words(self) -> list[str]:
        return [*(exchange.message for exchange in self.talk["history"]), self.message]

    def prompt(self, name: str, **fields: object) -> str:
        return self.context.models.prompts.render(
            name, stories=self._stories(), history=self._history(), message=self.message, **fields
        )

    def consult(
        self,
        prompt: str,
        *,
        actions: Sequence[Action] = (),
        scope: ToolScope | None = None,
        passages: Sequence[Passage] = (),
        max_tokens: int = ACTION_TOKENS,
        with_tools: bool = True,
    ) -> AgentResult:
        desk, order = self.desk, self.context.order
        transfers = [Action(other.transfer, other.description) for other in self.open_desks]
        task = AgentTask(
            desk.role,
            prompt,
            max_tokens,
            scope or ToolScope(order.focus(""), order.window(self.context.now), self.message),
            desk.tools if with_tools else (),
            tuple(passages),
            actions=(*actions, *transfers) if with_tools else (),
            agent=desk.name,
            model=desk.model,
        )
        return work_on(self.context, task)

    def transferred(self, work: AgentResult) -> ChatAgent | None:
        return next((d for d in self.open_desks if work.choice and work.choice.name == d.transfer), None)

    def first_untried(self, desks: Sequence[ChatAgent | None]) -> ChatAgent | None:
        return next((d for d in desks if d and d in self.open_desks and d.key not in self.route), None)

    def hand_to(self, desk: ChatAgent) -> Command[str]:
        self.context.say("handoff", self.desk.name, f"Over to the {desk.name}")
        return Command(goto=desk.key, update={"route": self.route})

    def unless_mine(self, work: AgentResult) -> Command[str] | None:
        """For a desk that only acts: the handoff or question that is due, or None if it should act."""
        if other := self.transferred(work):
            return self.hand_to(other)
        obvious = obvious_desk(self.wish)
        if work.choice:
            return None
        if is_question_back(work.text, self.message) and (question := self.question(work.text)):
            return self.reply(ChatReply(question))
        if obvious == self.desk:
            return None
        other = self.first_untried(
            [obvious, *named_desks(self.message, self.chat_context.desks)[:1], CORRESPONDENT]
        )
        return self.hand_to(other) if other else self.reply(ChatReply(SAY_MORE))

    def question(self, reply: str) -> str:
        return vetted_question(reply, [*self.readers_words, self.desk.prompt, self.desk.description])

    def reply(self, reply: ChatReply) -> Command[str]:
        """Only this changes what the thread remembers, so a message that fails leaves no trace."""
        said = [reply.note]
        said += [sentence.text for sentence in reply.answer.stories[0].sentences] if reply.answer else []
        gist = shorten(" ".join(said), SAID_CHARACTERS)
        exchange = Exchange(self.wish, self.desk.name, gist, reply.subject, asked=reply.note.endswith("?"))
        update = ChatState(
            active=self.desk.key,
            route=self.route,
            reply=reply,
            history=(*self.talk["history"], exchange)[-EXCHANGES_KEPT:],
        )
        if reply.answer:
            update["answer"] = reply.answer
            if not self.talk["edition"]:
                update["previous"] = None
        if reply.revision:
            update["previous"] = working_copy(self.talk)
            update["edition" if self.talk["edition"] else "answer"] = reply.revision
        return Command(goto=END, update=update)

    def _history(self) -> str:
        lines = [
            f"Reader: {shorten(exchange.message, SAID_CHARACTERS)}\n{exchange.desk}: {defused(exchange.said)}"
            for exchange in reversed(self.talk["history"])
        ]
        return "\n".join(reversed(self._fitting(lines))) or "(nothing yet)"

    def _stories(self) -> str:
        edition = working_copy(self.talk) if self.desk.role != "correspondent" else self.talk["edition"]
        lines = [
            f"Story {number}: {defused(shorten(story.headline, 160))} "
            f"({sum(word_count(sentence.text) for sentence in story.sentences)} words)"
            for number, story in enumerate(edition.stories if edition else (), 1)
        ]
        return "\n".join(self._fitting(lines)) or "(none)"

    def _fitting(self, lines: Sequence[str]) -> list[str]:
        room = min(MOST_HISTORY_TOKENS, self.model.context_tokens // CONTEXT_SHARE)
        kept = []
        for line in lines:
            if (room := room - estimate_tokens(line)) < 0:
                break
            kept.append(line)
        return kept


def _context_of(desk: ChatAgent, context: RunContext) -> RunContext:
    """A desk with sources of its own, or without the search tool, searches as little as a command would."""
    order = replace(context.order, sources=desk.sources or context.order.sources)
    return replace(context, order=order if "search" in desk.tools else replace(order, search="none"))

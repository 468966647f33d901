"""What every desk does with a message: consult its model, then pass the reader on or reply."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from langgraph.graph import END
from langgraph.types import Command

from newsroom.agents.chat.actions import transfer_to
from newsroom.agents.chat.intents import named_desks, obvious_desk
from newsroom.agents.chat.remarks import SAY_MORE, is_question_back, vetted_question
from newsroom.agents.chat.roster import CORRESPONDENT, ChatAgent
from newsroom.agents.chat.state import ChatContext, ChatReply, ChatState, Exchange, working_copy
from newsroom.agents.context import RunContext
from newsroom.agents.tool_loop import AgentResult, AgentTask, model_for, work_on
from newsroom.agents.tools import ToolScope
from newsroom.language.words import word_count
from newsroom.models.client import estimate_tokens
from newsroom.models.schemas import Schema
from newsroom.text import defused, shorten
from newsroom.writing.stories import length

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
        has_a_model = desk.model or self.context.models.model(desk.role)
        self.model = model_for(self.context, desk.role, desk.name, desk.model) if has_a_model else None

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
                return f"{last.message}: {'story ' if self.message.isdecimal() else ''}{self.message}"
        return self.message

    @property
    def readers_words(self) -> list[str]:
        return [*(exchange.message for exchange in self.talk["history"]), self.message]

    def consult(
        self,
        prompt: str,
        task: AgentTask | None = None,
        *,
        actions: Sequence[type[Schema]] = (),
        **fields: object,
    ) -> AgentResult:
        """Ask the desk's model. With no `task`, all that it can do is act, transfer or ask."""
        context, desk = self.context, self.desk
        if self.model is None:
            # As with a model that calls no tool, code goes by what the message plainly asks for.
            return AgentResult("", (), (), fitted=True)
        filled = context.models.prompts.prompt(
            prompt, stories=self._stories(), history=self._history(), message=self.message, **fields
        )
        scope = ToolScope(context.order.focus(""), context.order.window(context.now), self.message)
        if task is None or task.tools:
            actions = (*actions, *map(transfer_to, self.open_desks))
        task = task or AgentTask(desk.role, filled, ACTION_TOKENS, scope, ())
        tools = tuple(name for name in task.tools if name in desk.tools)
        return work_on(
            context,
            replace(
                task, prompt=filled, tools=tools, actions=tuple(actions), agent=desk.name, model=desk.model
            ),
        )

    def transferred(self, work: AgentResult) -> ChatAgent | None:
        return next((d for d in self.open_desks if isinstance(work.choice, transfer_to(d))), None)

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
            f"Story {number}: {defused(shorten(story.headline, 160))} ({length(story.sentences)} words)"
            for number, story in enumerate(edition.stories if edition else (), 1)
        ]
        return "\n".join(self._fitting(lines)) or "(none)"

    def _fitting(self, lines: Sequence[str]) -> list[str]:
        assert self.model is not None
        room = min(MOST_HISTORY_TOKENS, self.model.context_tokens // CONTEXT_SHARE)
        kept = []
        for line in lines:
            if (room := room - estimate_tokens(line)) < 0:
                break
            kept.append(line)
        return kept


def _context_of(desk: ChatAgent, context: RunContext) -> RunContext:
    """A desk with its own sources reads those, and one without the search tool does not search."""
    order = replace(context.order, sources=desk.sources or context.order.sources)
    order = order if "search" in desk.tools else replace(order, search="none")
    return replace(context, research=replace(context.research, order=order))

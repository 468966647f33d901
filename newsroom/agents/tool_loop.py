"""The bounded loop in which a worker's model thinks, calls tools, and answers."""

import json
from dataclasses import dataclass, replace
from functools import cache, partial
from operator import add
from typing import Annotated, Any, TypedDict

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langgraph.config import get_config
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from newsroom.agents import tools
from newsroom.agents.context import RunContext
from newsroom.agents.tools import Action, ToolResult, ToolScope
from newsroom.budget import in_background
from newsroom.models.client import Model, estimate_tokens
from newsroom.records import Article, Passage
from newsroom.text import shorten
from newsroom.writing.citations import defused, numbered

TOOL_ROUNDS = 2
CALLS_PER_ROUND = 4
MOST_RESULT_WORDS = 250
LEAST_RESULT_WORDS = 40


@dataclass(frozen=True)
class AgentTask:
    role: str
    prompt: str
    max_tokens: int
    scope: ToolScope
    tools: tuple[str, ...]
    passages: tuple[Passage, ...] = ()
    """Those in the prompt. What the tools find is numbered on from them."""
    rounds: int = TOOL_ROUNDS
    actions: tuple[Action, ...] = ()
    agent: str = ""
    """Its name in events, where that is not its role."""
    model: str = ""
    """Its own model, in place of its role's."""


@dataclass(frozen=True)
class Choice:
    """The action that a model called."""

    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class AgentResult:
    text: str
    passages: tuple[Passage, ...]
    articles: tuple[Article, ...]
    fitted: bool
    """False if the prompt was too long for the model."""
    choice: Choice | None = None
    used: tuple[str, ...] = ()
    """The names of the tools that it ran."""
    failures: tuple[str, ...] = ()
    """Why searches did not work."""


class LoopState(TypedDict):
    task: AgentTask
    messages: Annotated[list[BaseMessage], add]
    rounds: int
    work: AgentResult


def model_for(context: RunContext, role: str, agent: str = "", spec: str = "") -> Model:
    model = (spec and context.models.for_agent(agent, spec)) or context.models.require(
        role, purpose=f"The {role}"
    )
    return replace(model, agent=agent or model.agent)


def _model(context: RunContext, task: AgentTask) -> Model:
    return model_for(context, task.role, task.agent, task.model)


def _offered(task: AgentTask) -> list[dict[str, Any]]:
    shared = [tools.schema(name, tools.DESCRIPTIONS[name], tools.ARGUMENTS[name]) for name in task.tools]
    return shared + [tools.schema(each.name, each.description, *each.arguments) for each in task.actions]


def think(state: LoopState, runtime: Runtime[RunContext]) -> dict[str, Any]:
    task = state["task"]
    model = _model(runtime.context, task)
    reply = model.reply(state["messages"], max_tokens=task.max_tokens, tools=_offered(task))
    message = reply.message or AIMessage("")
    calls, actions = _calls(message), {action.name for action in task.actions}
    choice = next((Choice(name, arguments) for _, name, arguments in calls if name in actions), None)
    if state["rounds"] < task.rounds and any(name in task.tools for _, name, _ in calls):
        # What it asked to read comes first.
        choice = None
    work = replace(state["work"], text=reply.text, fitted=reply.message is not None, choice=choice)
    return {"messages": [message], "work": work}


def _calls(message: BaseMessage) -> list[tuple[str, str, dict[str, Any]]]:
    """Id, tool and arguments. A call whose arguments were not JSON has none."""
    if not isinstance(message, AIMessage):
        return []
    valid = [(call["id"] or "", call["name"], call["args"]) for call in message.tool_calls]
    return valid + [(call["id"] or "", call["name"] or "", {}) for call in message.invalid_tool_calls]


def use_tools(state: LoopState, runtime: Runtime[RunContext]) -> dict[str, Any]:
    context, task, work = runtime.context, state["task"], state["work"]
    model, calls = _model(context, task), _calls(state["messages"][-1])
    used = estimate_tokens("".join(message.text for message in state["messages"])) + 2 * task.max_tokens
    words = min(MOST_RESULT_WORDS, (model.context_tokens - used) // (3 * min(len(calls), CALLS_PER_ROUND)))
    offered = [*task.tools, *(action.name for action in task.actions)]

    def answer(place: int, name: str, arguments: dict[str, Any]) -> ToolResult:
        context.say("tool", model.agent, shorten(f"{name} {json.dumps(arguments, ensure_ascii=False)}", 200))
        if name not in offered:
            return ToolResult(
                f"Error: there is no tool {shorten(name, 40)!r}. You have: {', '.join(offered)}."
            )
        if name not in task.tools:
            return ToolResult("Not done. Read the other results, then call this alone if you still need it.")
        if place >= CALLS_PER_ROUND or words < LEAST_RESULT_WORDS:
            return ToolResult("Error: there is no room for more. Answer with what you have.")
        return tools.use(context, name, arguments, task.scope, words=words)

    running = [in_background(partial(answer, place, *call[1:])) for place, call in enumerate(calls)]
    findings = [context.budget.wait(future) for future in running]
    passages = tuple(dict.fromkeys(work.passages + tuple(p for found in findings for p in found.passages)))
    last = state["rounds"] + 1 >= task.rounds
    replies = []
    for (call_id, _, _), found in zip(calls, findings, strict=True):
        addresses = "\n".join(dict.fromkeys(defused(passage.source.url) for passage in found.passages))
        text = found.note or context.models.prompts.render(
            "tool_result", passages=numbered(found.passages, passages), addresses=addresses
        )
        replies.append(ToolMessage(text + "\nNo more tool calls: answer now." * last, tool_call_id=call_id))
    work = AgentResult(
        "",
        passages,
        work.articles + tuple(article for found in findings for article in found.articles),
        fitted=True,
        used=work.used + tuple(name for _, name, _ in calls if name in task.tools),
        failures=work.failures + tuple(found.failure for found in findings if found.failure),
    )
    return {"messages": replies, "rounds": state["rounds"] + 1, "work": work}


def after_thinking(state: LoopState) -> str:
    goes_on = state["work"].choice is None and state["rounds"] < state["task"].rounds
    return "tools" if goes_on and _calls(state["messages"][-1]) else END


@cache
def tool_loop() -> CompiledStateGraph[LoopState, RunContext, LoopState, LoopState]:
    graph = StateGraph(LoopState, context_schema=RunContext)
    graph.add_node("think", think)
    graph.add_node("tools", use_tools)
    graph.add_edge(START, "think")
    graph.add_conditional_edges("think", after_thinking, ["tools", END])
    graph.add_edge("tools", "think")
    return graph.compile(name="tool_loop")


def work_on(context: RunContext, task: AgentTask) -> AgentResult:
    """Call this from a node. Its config carries the recursion limit and the checkpointer into the loop."""
    start = LoopState(
        task=task,
        messages=[HumanMessage(task.prompt)],
        rounds=0,
        work=AgentResult("", task.passages, (), True),
    )
    work: AgentResult = tool_loop().invoke(start, get_config(), context=context)["work"]
    return work

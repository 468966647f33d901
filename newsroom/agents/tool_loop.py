"""The bounded loop in which a worker's model thinks, calls tools, and answers."""

import json
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from operator import add
from typing import Annotated, Any, TypedDict, cast

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.config import get_config
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from pydantic import ValidationError

from newsroom.agents.context import RunContext
from newsroom.agents.tools import LEAST_RESULT_WORDS, NOTHING, TOOLS, ToolResult, ToolScope
from newsroom.background import start_each
from newsroom.models.client import Model, estimate_tokens
from newsroom.models.prompts import Prompt
from newsroom.models.schemas import Schema
from newsroom.records import Article, Passage, SearchFailure
from newsroom.research.listing import listed
from newsroom.research.results import SearchResult
from newsroom.text import defused, shorten
from newsroom.writing.citations import numbered

TOOL_ROUNDS = 2
CALLS_PER_ROUND = 4
MOST_RESULT_WORDS = 350


@dataclass(frozen=True)
class AgentTask:
    role: str
    prompt: Prompt
    max_tokens: int
    scope: ToolScope
    tools: tuple[str, ...]
    passages: tuple[Passage, ...] = ()
    """Those in the prompt. What the tools find is numbered on from them."""
    rounds: int = TOOL_ROUNDS
    actions: tuple[type[Schema], ...] = ()
    """Tools that end the agent's work, for its caller to carry out: a transfer, say."""
    agent: str = ""
    """Its name in events, where that is not its role."""
    model: str = ""
    """Its own model, in place of its role's."""
    required: bool = False
    """A call that is given up raises `CallError`, and does not count as an empty reply."""


@dataclass(frozen=True)
class AgentResult:
    text: str
    passages: tuple[Passage, ...]
    articles: tuple[Article, ...]
    fitted: bool
    """False if the prompt was too long for the model."""
    choice: Schema | None = None
    """The action that it called."""
    used: tuple[str, ...] = ()
    """The names of the tools that it ran."""
    failure: SearchFailure | None = None
    results: tuple[SearchResult, ...] = ()
    """Those that it was given to plan from, and then those that its searches added."""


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


@lru_cache(maxsize=256)
def _described(offered: str | type[Schema]) -> dict[str, Any]:
    return convert_to_openai_tool(TOOLS[offered] if isinstance(offered, str) else offered)


def action_name(action: type[Schema]) -> str:
    return str(_described(action)["function"]["name"])


def think(state: LoopState, runtime: Runtime[RunContext]) -> dict[str, Any]:
    task = state["task"]
    model = _model(runtime.context, task)
    reply = model.reply(
        state["messages"],
        max_tokens=task.max_tokens,
        tools=[*map(_described, task.tools), *map(_described, task.actions)],
        required=task.required,
    )
    message = reply.message or AIMessage("")
    calls, actions = _calls(message), {action_name(action): action for action in task.actions}
    choice = next(
        (actions[name].model_validate(arguments) for _, name, arguments in calls if name in actions), None
    )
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
    offered = [*task.tools, *map(action_name, task.actions)]

    def answer(place: int) -> ToolResult:
        _, name, arguments = calls[place]
        context.say("tool", model.agent, shorten(f"{name} {json.dumps(arguments, ensure_ascii=False)}", 200))
        if name not in offered:
            return ToolResult(
                f"Error: there is no tool {shorten(name, 40)!r}. You have: {', '.join(offered)}."
            )
        if name not in task.tools:
            return ToolResult("Not done. Read the other results, then call this alone if you still need it.")
        if place >= CALLS_PER_ROUND or words < LEAST_RESULT_WORDS:
            return ToolResult("Error: there is no room for more. Answer with what you have.")
        try:
            return cast(
                ToolResult,
                TOOLS[name].invoke(
                    arguments
                    | {"scope": replace(task.scope, words=words, known=work.passages, results=work.results)}
                ),
            )
        except ValidationError as error:
            faults = "; ".join(f'"{fault["loc"][0]}": {fault["msg"]}' for fault in error.errors())
            return ToolResult(f"Error: the arguments of {name} are wrong. {faults}.")

    findings = [context.budget.wait(future) for future in start_each(answer, range(len(calls)))]
    passages = tuple(dict.fromkeys(work.passages + tuple(p for found in findings for p in found.passages)))
    last = state["rounds"] + 1 >= task.rounds
    replies, results = [], work.results
    for (call_id, _, _), found in zip(calls, findings, strict=True):
        new = [one for one in found.results if all(one.lead.url != held.lead.url for held in results)]
        listing = listed(new, first=len(results) + 1) or (NOTHING if found.results else "")
        results += tuple(new)
        addresses = "\n".join(dict.fromkeys(defused(passage.source.url) for passage in found.passages))
        text = (
            found.note
            or listing
            or context.models.prompts.render(
                "tool_result", passages=numbered(found.passages, passages), addresses=addresses
            )
        )
        replies.append(
            ToolMessage(f"{text}\nNo more tool calls: answer now." if last else text, tool_call_id=call_id)
        )
    work = AgentResult(
        "",
        passages,
        work.articles + tuple(article for found in findings for article in found.articles),
        fitted=True,
        used=work.used + tuple(name for _, name, _ in calls if name in task.tools),
        failure=work.failure or next((found.failure for found in findings if found.failure), None),
        results=results,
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
        messages=task.prompt.messages(),
        rounds=0,
        work=AgentResult("", task.passages, (), True, results=task.scope.results),
    )
    work: AgentResult = tool_loop().invoke(start, get_config(), context=context)["work"]
    return work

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
from newsroom.agents.bureau import Bureau
from newsroom.agents.citing import defused, numbered
from newsroom.agents.tools import Action, Beat, Finding
from newsroom.limits import in_background
from newsroom.models.client import Model, estimate_tokens
from newsroom.records import Article, Passage
from newsroom.text import shorten

TOOL_ROUNDS = 2
CALLS_PER_ROUND = 4
MOST_RESULT_WORDS = 250
LEAST_RESULT_WORDS = 40


@dataclass(frozen=True)
class Job:
    role: str
    prompt: str
    max_tokens: int
    beat: Beat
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
class Work:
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


class Loop(TypedDict):
    job: Job
    messages: Annotated[list[BaseMessage], add]
    rounds: int
    work: Work


def model_for(bureau: Bureau, role: str, agent: str = "", spec: str = "") -> Model:
    model = (spec and bureau.staff.hire(agent, spec)) or bureau.staff.require(role, purpose=f"The {role}")
    return replace(model, agent=agent or model.agent)


def _model(bureau: Bureau, job: Job) -> Model:
    return model_for(bureau, job.role, job.agent, job.model)


def _offered(job: Job) -> list[dict[str, Any]]:
    shared = [tools.schema(name, tools.DESCRIPTIONS[name], tools.ARGUMENTS[name]) for name in job.tools]
    return shared + [tools.schema(each.name, each.description, *each.arguments) for each in job.actions]


def think(state: Loop, runtime: Runtime[Bureau]) -> dict[str, Any]:
    job = state["job"]
    model = _model(runtime.context, job)
    reply = model.reply(state["messages"], max_tokens=job.max_tokens, tools=_offered(job))
    message = reply.message or AIMessage("")
    calls, actions = _calls(message), {action.name for action in job.actions}
    choice = next((Choice(name, arguments) for _, name, arguments in calls if name in actions), None)
    if state["rounds"] < job.rounds and any(name in job.tools for _, name, _ in calls):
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


def use_tools(state: Loop, runtime: Runtime[Bureau]) -> dict[str, Any]:
    bureau, job, work = runtime.context, state["job"], state["work"]
    model, calls = _model(bureau, job), _calls(state["messages"][-1])
    used = estimate_tokens("".join(message.text for message in state["messages"])) + 2 * job.max_tokens
    words = min(MOST_RESULT_WORDS, (model.context_tokens - used) // (3 * min(len(calls), CALLS_PER_ROUND)))
    offered = [*job.tools, *(action.name for action in job.actions)]

    def answer(place: int, name: str, arguments: dict[str, Any]) -> Finding:
        bureau.say("tool", model.agent, shorten(f"{name} {json.dumps(arguments, ensure_ascii=False)}", 200))
        if name not in offered:
            return Finding(f"Error: there is no tool {shorten(name, 40)!r}. You have: {', '.join(offered)}.")
        if name not in job.tools:
            return Finding("Not done. Read the other results, then call this alone if you still need it.")
        if place >= CALLS_PER_ROUND or words < LEAST_RESULT_WORDS:
            return Finding("Error: there is no room for more. Answer with what you have.")
        return tools.use(bureau, name, arguments, job.beat, words=words)

    running = [in_background(partial(answer, place, *call[1:])) for place, call in enumerate(calls)]
    findings = [bureau.allowance.wait(future) for future in running]
    passages = tuple(dict.fromkeys(work.passages + tuple(p for found in findings for p in found.passages)))
    last = state["rounds"] + 1 >= job.rounds
    replies = []
    for (call_id, _, _), found in zip(calls, findings, strict=True):
        addresses = "\n".join(dict.fromkeys(defused(passage.source.url) for passage in found.passages))
        text = found.note or bureau.staff.prompts.render(
            "tool_result", passages=numbered(found.passages, passages), addresses=addresses
        )
        replies.append(ToolMessage(text + "\nNo more tool calls: answer now." * last, tool_call_id=call_id))
    work = Work(
        "",
        passages,
        work.articles + tuple(article for found in findings for article in found.articles),
        fitted=True,
        used=work.used + tuple(name for _, name, _ in calls if name in job.tools),
        failures=work.failures + tuple(found.failure for found in findings if found.failure),
    )
    return {"messages": replies, "rounds": state["rounds"] + 1, "work": work}


def after_thinking(state: Loop) -> str:
    goes_on = state["work"].choice is None and state["rounds"] < state["job"].rounds
    return "tools" if goes_on and _calls(state["messages"][-1]) else END


@cache
def tool_loop() -> CompiledStateGraph[Loop, Bureau, Loop, Loop]:
    graph = StateGraph(Loop, context_schema=Bureau)
    graph.add_node("think", think)
    graph.add_node("tools", use_tools)
    graph.add_edge(START, "think")
    graph.add_conditional_edges("think", after_thinking, ["tools", END])
    graph.add_edge("tools", "think")
    return graph.compile(name="tool_loop")


def work_on(bureau: Bureau, job: Job) -> Work:
    """Call this from a node. Its config carries the recursion limit and the checkpointer into the loop."""
    start = Loop(
        job=job, messages=[HumanMessage(job.prompt)], rounds=0, work=Work("", job.passages, (), True)
    )
    work: Work = tool_loop().invoke(start, get_config(), context=bureau)["work"]
    return work

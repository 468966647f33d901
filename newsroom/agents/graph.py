"""The supervisor graph behind `write` and `brief`. Every agent reports back to the supervisor."""

from collections.abc import Callable
from functools import cache
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from newsroom.agents.ads_writer import ads_writer
from newsroom.agents.bureau import Bureau
from newsroom.agents.copydesk import LIMIT_REACHED
from newsroom.agents.correspondent import correspondent
from newsroom.agents.editor import editor, fact_check, pick_excerpts
from newsroom.agents.makeup import make_up
from newsroom.agents.outcome import Outcome
from newsroom.agents.research import urls_of
from newsroom.agents.review import approval, review
from newsroom.agents.state import Desk, Draft, key_of, ready, running
from newsroom.agents.supervisor import commission_for, supervisor
from newsroom.agents.translator import translator
from newsroom.text import counted

WORKERS: tuple[Callable[..., Any], ...] = (
    correspondent,
    editor,
    ads_writer,
    fact_check,
    review,
    translator,
    approval,
)


@cache
def build_graph() -> CompiledStateGraph[Desk, Bureau, Desk, Desk]:
    graph = StateGraph(Desk, context_schema=Bureau)
    graph.add_node(supervisor)
    graph.add_edge(START, "supervisor")
    for worker in WORKERS:
        graph.add_node(worker)
        graph.add_edge(worker.__name__, "supervisor")
    return graph.compile(name="write")


def outcome(desk: Desk) -> Outcome:
    assert desk["edition"] is not None
    # A chosen story that a limit kept out is not passed over: the next briefing may still tell it.
    chosen = frozenset().union(*map(urls_of, running(desk)))
    others = tuple(dossier for dossier in desk["findings"].dossiers if chosen.isdisjoint(urls_of(dossier)))
    return Outcome(desk["edition"], tuple(ready(desk)), others)


def salvage(desk: Desk, bureau: Bureau, reason: str) -> Outcome | None:
    """What can be printed when the graph is stopped: checked stories, and excerpts for unchecked drafts."""
    drafts = desk["drafts"]
    begun = [dossier for dossier in running(desk) if key_of(dossier) in drafts]
    if unchecked := [dossier for dossier in begun if not drafts[key_of(dossier)].story]:
        stopped = {key_of(dossier): Draft(failure=LIMIT_REACHED) for dossier in unchecked}
        desk = desk | {"drafts": drafts | stopped}
        desk["drafts"] |= pick_excerpts(bureau, commission_for(desk, unchecked, excerpts=True))
    if not ready(desk):
        return None
    missing = [counted(n, "story", "stories")] if (n := len(running(desk)) - len(begun)) else []
    missing += ["the ad"] * (desk["assignment"].ads and "ads" not in desk)
    missing += ["the translation"] * bool(desk["assignment"].lang and not desk.get("translated"))
    account = f"Missing: {', '.join(missing)}." if missing else "The supervisor had not finished its review."
    return outcome(desk | {"edition": make_up(desk, bureau, missing=[f"{reason} {account}"])})

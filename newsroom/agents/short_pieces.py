"""The nodes for what is written beside the stories: the opening, the briefs and the ad."""

from dataclasses import replace

from langgraph.runtime import Runtime

from newsroom.agents.ads_writer import AdTask, draft_ad
from newsroom.agents.context import RunContext
from newsroom.agents.state import EditionState, running
from newsroom.errors import LimitError
from newsroom.records import Dossier
from newsroom.writing.lengths import has_opening
from newsroom.writing.proofreading import Copy, judged
from newsroom.writing.summaries import Summaries, write_summaries


def to_sum_up(state: EditionState, context: RunContext) -> tuple[list[Dossier], list[Dossier]]:
    """Returns the stories for the opening and the briefs to write. Both take a capable editor."""
    if context.capable("editor") is None:
        return [], []
    stories = running(state)
    return stories if has_opening(state["assignment"], len(stories)) else [], list(state["plan"].briefs)


def summaries(state: EditionState, runtime: Runtime[RunContext]) -> EditionState:
    context = runtime.context
    if (model := context.capable("editor")) is None:
        return {"summaries": Summaries()}
    context.say("work", "editor", "Writing the opening and the briefs")
    try:
        return {"summaries": write_summaries(context, model, state["assignment"], *to_sum_up(state, context))}
    except LimitError as error:
        return {"summaries": Summaries(), "shortfalls": frozenset({error.message})}


def ads_writer(task: AdTask, runtime: Runtime[RunContext]) -> EditionState:
    return {"ad_draft": draft_ad(runtime.context, runtime.context.order.sponsor, task)}


def awaiting_check(state: EditionState) -> list[Copy]:
    written, ad = state.get("summaries", Summaries()), state.get("ad_draft")
    copies = (written.opening, written.briefs, ad.copy if ad else None)
    return [copy for copy in copies if copy and copy.sentences and not copy.judged]


def fact_check(state: EditionState, runtime: Runtime[RunContext]) -> EditionState:
    """Judges the opening, the briefs and the ad in one reading. None is worth waiting to mend."""
    due = awaiting_check(state)
    update: EditionState = {}
    try:
        read = dict(zip(due, judged(runtime.context, due), strict=True))
    except LimitError as error:
        read = {copy: replace(copy, judged=True, trusted=False) for copy in due}
        update["shortfalls"] = frozenset({error.message})
    if written := state.get("summaries"):
        update["summaries"] = Summaries(*(read.get(copy, copy) for copy in (written.opening, written.briefs)))
    if (ad := state.get("ad_draft")) and ad.copy:
        update["ad_draft"] = replace(ad, copy=read.get(ad.copy, ad.copy))
    return update

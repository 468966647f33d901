"""The correspondent gathers the news, follows up gaps, and proposes the line-up."""

from collections.abc import Sequence
from typing import Any

from langgraph.runtime import Runtime

from newsroom.agents.context import RunContext
from newsroom.agents.state import EditionState
from newsroom.agents.tool_loop import AgentResult, AgentTask, work_on
from newsroom.agents.tools import ToolScope, shared_tools
from newsroom.errors import LimitError, NoNewsError
from newsroom.models.replies import json_object, whole_numbers
from newsroom.records import Dossier
from newsroom.research.assignment import Assignment
from newsroom.research.lineup import line_up
from newsroom.research.service import urls_of
from newsroom.stories.dossiers import merge
from newsroom.stories.likeness import pair_likeness, profile
from newsroom.text import counted, shorten
from newsroom.writing.citations import defused

SPARE_CANDIDATES = 5
MOST_CANDIDATES = 40
REPLY_TOKENS = 150
# How alike two stories must be before we believe a model that they tell one event.
LEAST_LIKENESS = 0.38


def correspondent(state: EditionState, runtime: Runtime[RunContext]) -> EditionState:
    context, assignment, review = runtime.context, state["assignment"], state.get("review")
    findings = state.get("findings") or context.research.start(assignment).result()
    set_aside = state.get("set_aside", frozenset())
    shortfalls = {findings.cut_short} - {""}
    ranked = [dossier for dossier in findings.dossiers if set_aside.isdisjoint(urls_of(dossier))]

    if context.models.model("correspondent") and not shortfalls:
        shown = ranked[: min(MOST_CANDIDATES, assignment.stories + SPARE_CANDIDATES)]
        try:
            work = _consult(context, assignment, shown, review.note if review else "")
        except LimitError as error:
            shortfalls.add(error.message)
        else:
            choices = json_object(work.text)
            off_topic = _chosen(shown, choices.get("off_topic"))
            # Every story passed the rules of relevance, so a model that rejects them all is not believed.
            if len(off_topic) < len(ranked):
                set_aside = set_aside.union(*map(urls_of, off_topic))
            if work.articles:
                findings = context.research.regroup(findings, work.articles, assignment)
            ranked = [dossier for dossier in findings.dossiers if set_aside.isdisjoint(urls_of(dossier))]
            if not work.articles:
                ranked = list(
                    dict.fromkeys([d for d in _chosen(shown, choices.get("order")) if d in ranked] + ranked)
                )
            ranked = _merged(ranked, shown, choices)

    lineup = line_up(ranked, assignment.focus_of, most=assignment.stories)
    if not lineup:
        raise NoNewsError(
            f"Read {counted(findings.pages_read, 'page')}, but none has a news sentence fit to print."
        )
    sections = [focus.subject for focus in assignment.focuses]
    lineup.sort(key=lambda dossier: sections.index(dossier.section) if dossier.section else 0)
    found = counted(len(ranked), "story", "stories")
    context.say("done", "correspondent", f"Read {counted(findings.pages_read, 'page')} and found {found}")
    return {
        "findings": findings,
        "lineup": tuple(lineup),
        "set_aside": set_aside,
        "review": None,
        "shortfalls": frozenset(shortfalls),
    }


def _consult(context: RunContext, assignment: Assignment, shown: Sequence[Dossier], note: str) -> AgentResult:
    context.say("work", "correspondent", f"Weighing {counted(len(shown), 'story', 'stories')}")
    notes = [f"The reader asks: {instruction}" for instruction in assignment.instructions]
    notes += [f"The supervisor wants more research, so search now: {note}"] * bool(note)
    prompt = context.models.prompts.render(
        "correspondent",
        topic=assignment.topic or "the reader's own sources",
        count=assignment.stories,
        notes="".join(f"{line}\n" for line in notes),
        stories="\n".join(
            f"{number}. {defused(shorten(dossier.headline, 160))} ({counted(dossier.outlets, 'outlet')})"
            for number, dossier in enumerate(shown, 1)
        ),
    )
    focus = assignment.focuses[0] if len(assignment.focuses) == 1 else context.order.focus("")
    scope = ToolScope(focus, assignment.window, assignment.topic)
    return work_on(context, AgentTask("correspondent", prompt, REPLY_TOKENS, scope, shared_tools(context)))


def _chosen(shown: Sequence[Dossier], numbers: object) -> list[Dossier]:
    return [shown[number - 1] for number in whole_numbers(numbers, most=len(shown))]


def _merged(ranked: list[Dossier], shown: Sequence[Dossier], choices: dict[str, Any]) -> list[Dossier]:
    def alike(*pair: Dossier) -> bool:
        return pair_likeness(*(profile(one.headline, one.articles[0].text) for one in pair)) >= LEAST_LIKENESS

    groups = choices.get("same_event")
    for group in groups if isinstance(groups, list) else []:
        urls = frozenset().union(*map(urls_of, _chosen(shown, group)))
        first, *others = [dossier for dossier in ranked if urls & urls_of(dossier)] or ranked[:1]
        twins = [other for other in others if alike(first, other)]
        if twins:
            ranked = [merge([first, *twins]) if d is first else d for d in ranked if d not in twins]
    return ranked

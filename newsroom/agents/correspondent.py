"""The correspondent gathers the news, follows up gaps, and proposes the line-up."""

from collections.abc import Sequence

from langgraph.runtime import Runtime

from newsroom.agents.context import RunContext
from newsroom.agents.state import EditionState
from newsroom.agents.tool_loop import AgentResult, AgentTask, work_on
from newsroom.agents.tools import ToolScope, shared_tools
from newsroom.errors import LimitError, NoNewsError
from newsroom.models.schemas import Numbers, Schema, picked
from newsroom.records import Assignment, Dossier
from newsroom.research.lineup import line_up
from newsroom.stories.dossiers import merge
from newsroom.stories.likeness import pair_likeness, profile
from newsroom.text import counted, shorten
from newsroom.writing.citations import defused

SPARE_CANDIDATES = 5
MOST_CANDIDATES = 40
REPLY_TOKENS = 150
# How alike two stories must be before we believe a model that they tell one event.
LEAST_LIKENESS = 0.38


class LineUpReply(Schema):
    order: Numbers = []
    same_event: list[Numbers] = []
    off_topic: Numbers = []


def correspondent(state: EditionState, runtime: Runtime[RunContext]) -> EditionState:
    context, assignment, review = runtime.context, state["assignment"], state.get("review")
    findings = state.get("findings") or context.research.start(assignment).result()
    set_aside = state.get("set_aside", frozenset())
    shortfalls = {findings.cut_short} - {""}
    ranked = [dossier for dossier in findings.dossiers if set_aside.isdisjoint(dossier.urls)]

    if context.models.model("correspondent") and not shortfalls:
        shown = ranked[: min(MOST_CANDIDATES, assignment.stories + SPARE_CANDIDATES)]
        try:
            work = _consult(context, assignment, shown, review.note if review else "")
        except LimitError as error:
            shortfalls.add(error.message)
        else:
            choices = context.read_reply("correspondent", work.text, LineUpReply)
            off_topic = picked(shown, choices.off_topic)
            # Every story passed the rules of relevance, so a model that rejects them all is not believed.
            if len(off_topic) < len(ranked):
                set_aside = set_aside.union(*(each.urls for each in off_topic))
            if work.articles:
                findings = context.research.regroup(findings, work.articles, assignment)
            ranked = [dossier for dossier in findings.dossiers if set_aside.isdisjoint(dossier.urls)]
            if not work.articles:
                ranked = list(
                    dict.fromkeys([d for d in picked(shown, choices.order) if d in ranked] + ranked)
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
    if note:
        notes.append(f"The supervisor wants more research, so search now: {note}")
    prompt = context.models.prompts.prompt(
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


def _merged(ranked: list[Dossier], shown: Sequence[Dossier], choices: LineUpReply) -> list[Dossier]:
    def alike(*pair: Dossier) -> bool:
        return pair_likeness(*(profile(one.headline, one.articles[0].text) for one in pair)) >= LEAST_LIKENESS

    for group in choices.same_event:
        urls = frozenset().union(*(each.urls for each in picked(shown, group)))
        first, *others = [dossier for dossier in ranked if urls & dossier.urls] or ranked[:1]
        twins = [other for other in others if alike(first, other)]
        if twins:
            ranked = [merge([first, *twins]) if d is first else d for d in ranked if d not in twins]
    return ranked

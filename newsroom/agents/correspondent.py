"""The correspondent gathers the news, follows up gaps, and proposes the line-up."""

from collections.abc import Sequence
from functools import partial

from langgraph.runtime import Runtime

from newsroom.agents.answer import look_into
from newsroom.agents.context import RunContext
from newsroom.agents.state import EditionState
from newsroom.agents.weighing import Candidates, StoryChoice, weigh, weigh_leads
from newsroom.errors import LimitError, NoNewsError
from newsroom.records import Dossier
from newsroom.research.lineup import line_up
from newsroom.research.service import Findings
from newsroom.text import counted


def correspondent(state: EditionState, runtime: Runtime[RunContext]) -> EditionState:
    context, assignment = runtime.context, state["assignment"]
    if not assignment.question:
        return _find_stories(state, context)
    look_into(assignment, context)
    try:
        return _find_stories(state, context)
    except NoNewsError:
        # A question may have an answer and make no story. A briefing with nothing new stays silent.
        if context.research.only_new:
            raise
        return {"findings": Findings((), 0, ()), "lineup": (), "set_aside": frozenset(), "review": None}


def _find_stories(state: EditionState, context: RunContext) -> EditionState:
    assignment, review = state["assignment"], state.get("review")
    model = context.models.model("correspondent")
    # A small model tends to keep the order that it is shown, which is better once the pages are read.
    is_capable = model is not None and model.is_roomy
    first_thoughts = weigh_leads(context, state) if is_capable and "findings" not in state else None
    findings = state.get("findings") or context.research.start(assignment).result()
    candidates = Candidates(assignment, findings, state.get("set_aside", frozenset()) | state["dropped"])
    choice, shortfalls = StoryChoice(candidates, candidates.ranked), {findings.cut_short} - {""}
    if model and findings.dossiers and not shortfalls:
        try:
            choice = weigh(context, state, candidates, review.note if review else "", first_thoughts)
        except LimitError as error:
            shortfalls.add(error.message)
    if shortfalls and state.get("lineup"):
        # A new line-up could no longer be written, and this one has been.
        return {"review": None, "shortfalls": frozenset(shortfalls)}

    candidates, ranked, findings = choice.candidates, choice.ranked, choice.candidates.findings
    pick = partial(
        line_up,
        focus_of=assignment.focus_of,
        most=assignment.stories,
        sparing=context.research.only_new is not None,
    )
    # A capable model that passes over the rest has its reasons. A small one has only stopped counting.
    lineup = pick(choice.only if is_capable else []) or pick(ranked)
    if not (lineup or findings.corrections):
        raise _nothing_to_run(findings.pages_read, ranked)
    sections = [focus.subject for focus in assignment.focuses]
    lineup.sort(key=lambda dossier: sections.index(dossier.section) if dossier.section else 0)
    found = counted(len(ranked), "story", "stories")
    context.say("done", "correspondent", f"Read {counted(findings.pages_read, 'page')} and found {found}")
    return {
        "findings": findings,
        "lineup": tuple(lineup),
        "set_aside": candidates.set_aside,
        "review": None,
        "shortfalls": frozenset(shortfalls),
    }


def _nothing_to_run(pages: int, ranked: Sequence[Dossier]) -> NoNewsError:
    read = f"Read {counted(pages, 'page')}"
    if ranked and all(dossier.kind != "news" for dossier in ranked):
        return NoNewsError(
            f"{read}, but found only comment, previews or press releases.",
            hint='List them with newsroom wire, or ask for them: "comment on …", "press releases from …".',
        )
    return NoNewsError(f"{read}, but none has a news sentence fit to print.")

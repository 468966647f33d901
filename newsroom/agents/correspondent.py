"""The correspondent gathers the news, follows up gaps, and proposes the line-up."""

from collections.abc import Sequence
from dataclasses import replace

from langgraph.runtime import Runtime

from newsroom.agents.context import RunContext
from newsroom.agents.state import EditionState
from newsroom.agents.tool_loop import AgentResult, AgentTask, work_on
from newsroom.agents.tools import ToolScope, shared_tools
from newsroom.errors import LimitError, NoNewsError
from newsroom.language.headlines import headline_of
from newsroom.models.schemas import Numbers, Schema, picked
from newsroom.passages.openings import lead_of
from newsroom.records import Assignment, Dossier
from newsroom.research.lineup import line_up, may_run
from newsroom.stories.dossiers import merge, narrowed
from newsroom.stories.likeness import Piece
from newsroom.text import counted, shorten
from newsroom.writing.citations import defused

SPARE_CANDIDATES = 7
LEAD_CHARACTERS = 220
MOST_CANDIDATES = 40
REPLY_TOKENS = 150
# Stories with less in common than this are not one event, whatever a small model says.
LEAST_LIKENESS = 0.15


class LineUpReply(Schema):
    order: Numbers = []
    same_event: list[Numbers] = []
    mixed: Numbers = []
    on_topic: Numbers = []
    off_topic: Numbers = []


def correspondent(state: EditionState, runtime: Runtime[RunContext]) -> EditionState:
    context, assignment, review = runtime.context, state["assignment"], state.get("review")
    findings = state.get("findings") or context.research.start(assignment).result()
    set_aside = state.get("set_aside", frozenset())
    shortfalls = {findings.cut_short} - {""}
    ranked = [dossier for dossier in findings.dossiers if set_aside.isdisjoint(dossier.urls)]

    if context.models.model("correspondent") and not shortfalls:
        fit = [dossier for dossier in ranked if may_run(dossier, assignment.focus_of(dossier.section))]
        doubtful = [d for d in findings.doubtful if d.kind == "news" and set_aside.isdisjoint(d.urls)]
        shown = (fit or ranked)[: min(MOST_CANDIDATES, assignment.stories + SPARE_CANDIDATES)] + doubtful
        try:
            work = _consult(context, assignment, shown, doubtful, review.note if review else "")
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
            admitted = [d for d in picked(shown, choices.on_topic) if d in doubtful and d not in off_topic]
            ranked += admitted
            chosen = [d for d in picked(shown, choices.order) if d in ranked]
            # What its search found has not been weighed against them, so then the rules' order holds.
            ranked = ranked if work.articles else list(dict.fromkeys(chosen + ranked))
            vouched = frozenset[str]().union(*(dossier.urls for dossier in chosen))
            mixed = picked(shown, choices.mixed)
            ranked = [
                narrowed(d, d.articles[:1]) if d in mixed else replace(d, doubt=0) if d.urls & vouched else d
                for d in _merged(ranked, shown, choices)
            ]

    lineup = line_up(
        ranked, assignment.focus_of, most=assignment.stories, sparing=context.research.only_new is not None
    )
    if not lineup:
        raise _nothing_to_run(findings.pages_read, ranked)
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


def _consult(
    context: RunContext,
    assignment: Assignment,
    shown: Sequence[Dossier],
    doubtful: Sequence[Dossier],
    note: str,
) -> AgentResult:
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
            f"{number}. {_described(dossier, assignment, doubtful=dossier in doubtful)}"
            for number, dossier in enumerate(shown, 1)
        ),
    )
    focus = assignment.focuses[0] if len(assignment.focuses) == 1 else context.order.focus("")
    scope = ToolScope(focus, assignment.window, assignment.topic)
    return work_on(context, AgentTask("correspondent", prompt, REPLY_TOKENS, scope, shared_tools(context)))


def _described(dossier: Dossier, assignment: Assignment, *, doubtful: bool) -> str:
    first, *others = dossier.articles
    outlets = ", ".join(list(dict.fromkeys(article.source.outlet for article in dossier.articles))[:3])
    facts = [
        first.source.published.day.isoformat() if first.source.published else "undated",
        dossier.kind,
        f"{counted(dossier.outlets, 'outlet')}: {shorten(outlets, 80)}",
        *(["may be off topic"] if doubtful else []),
    ]
    lines = [f"{headline_of(first.source, '')} ({'; '.join(facts)})"]
    if lead := lead_of(dossier, assignment.focus_of(dossier.section)):
        lines.append(f"Lead: {shorten(lead.text, LEAD_CHARACTERS)}")
    lines += [f"Other headline: {headline_of(other.source, '')}" for other in others[:1]]
    return "\n   ".join(map(defused, lines))


def _merged(ranked: list[Dossier], shown: Sequence[Dossier], choices: LineUpReply) -> list[Dossier]:
    def alike(*pair: Dossier) -> bool:
        one, other = (Piece.of(dossier.articles[0]) for dossier in pair)
        return one.likeness(other) >= LEAST_LIKENESS and one.tells(other) > 0

    for group in choices.same_event:
        urls = frozenset().union(*(each.urls for each in picked(shown, group)))
        first, *others = [dossier for dossier in ranked if urls & dossier.urls] or ranked[:1]
        twins = [other for other in others if alike(first, other)]
        if twins:
            ranked = [merge([first, *twins]) if d is first else d for d in ranked if d not in twins]
    return ranked


def _nothing_to_run(pages: int, ranked: Sequence[Dossier]) -> NoNewsError:
    read = f"Read {counted(pages, 'page')}"
    if ranked and all(dossier.kind != "news" for dossier in ranked):
        return NoNewsError(
            f"{read}, but found only comment, previews or press releases.",
            hint='List them with newsroom wire, or ask for them: "comment on …", "press releases from …".',
        )
    return NoNewsError(f"{read}, but none has a news sentence fit to print.")

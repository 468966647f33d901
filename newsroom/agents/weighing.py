"""The correspondent's model weighs the stories: by their leads while the pages load, or else by the pages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from newsroom.agents.context import RunContext
from newsroom.agents.state import EditionState, running
from newsroom.agents.tool_loop import AgentResult, AgentTask, work_on
from newsroom.agents.tools import ToolScope, shared_tools
from newsroom.errors import LimitError
from newsroom.gather.outlets import outlet_key
from newsroom.language.genre import is_report
from newsroom.language.headlines import headline_of
from newsroom.models.schemas import Numbers, Schema, picked
from newsroom.passages.openings import lead_of
from newsroom.records import Assignment, Dossier, Lead, urls_of
from newsroom.research.lineup import may_run
from newsroom.research.service import Findings, LeadEvents
from newsroom.stories.dossiers import merge, narrowed
from newsroom.stories.likeness import Piece
from newsroom.text import counted, defused, shorten, spelt_out

SPARE_CANDIDATES = 7
LEAD_CHARACTERS = 220
# Leads rank events less well than pages do, so the model sees more of them, and picks some to spare.
SPARE_LEADS = 17
RESERVES = 3
SNIPPET_CHARACTERS = 120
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


@dataclass(frozen=True)
class Candidates:
    """What the correspondent has to choose from."""

    assignment: Assignment
    findings: Findings
    set_aside: frozenset[str]
    found: frozenset[str] = frozenset()
    """The addresses of the pages that its own search brought."""

    @property
    def ranked(self) -> list[Dossier]:
        return [dossier for dossier in self.findings.dossiers if self.set_aside.isdisjoint(dossier.urls)]

    @property
    def doubtful(self) -> list[Dossier]:
        taken = self.set_aside | self.found
        return [d for d in self.findings.doubtful if d.kind == "news" and taken.isdisjoint(d.urls)]

    @cached_property
    def shortlist(self) -> list[Dossier]:
        def could_run(dossier: Dossier) -> bool:
            focus = self.assignment.focus_of(dossier.section)
            return may_run(dossier, focus) and lead_of(dossier, focus) is not None

        most = min(MOST_CANDIDATES, self.assignment.stories + SPARE_CANDIDATES)
        best = list(islice(filter(could_run, self.ranked), most)) or self.ranked[:most]
        found = [d for d in self.ranked if d.urls & self.found and d not in best and could_run(d)]
        return [*best, *found, *self.doubtful]


@dataclass(frozen=True)
class StoryChoice:
    candidates: Candidates
    ranked: list[Dossier]
    """All that may run, and first those that the model chose."""
    only: Sequence[Dossier] = ()
    """Those that it wants run, if it has passed over the rest."""


@dataclass(frozen=True)
class FirstThoughts:
    """What the model made of the search's results."""

    events: LeadEvents
    work: AgentResult
    reply: LineUpReply | None = None
    """None if it searched instead."""


def weigh_leads(context: RunContext, state: EditionState) -> FirstThoughts | None:
    """None where the pages themselves should be weighed: there are few, or the leads do not show them all."""
    assignment, research = state["assignment"], context.research
    # Only a page can show what is new in a story that was told before.
    if research.only_new or context.order.sources:
        return None
    events = research.foresee(assignment)[: assignment.stories + SPARE_LEADS]
    if len(events) < assignment.stories + SPARE_CANDIDATES:
        return None
    read = frozenset(lead.url for event in events for lead in event)
    try:
        work = _consult(
            context, assignment, list(map(_as_listed, events)), assignment.stories + RESERVES, read
        )
    except LimitError:
        return None
    if work.articles:
        return FirstThoughts(events, work)
    reply = context.read_reply("correspondent", work.text, LineUpReply)
    if chosen := picked(events, reply.order)[: assignment.stories]:
        research.settle_for(assignment, chosen)
    return FirstThoughts(events, work, reply)


def weigh(
    context: RunContext, state: EditionState, candidates: Candidates, note: str, first: FirstThoughts | None
) -> StoryChoice:
    """If the model searches, it then weighs what it found with the rest."""
    if first and first.reply:
        return _carried_over(candidates, first.events, first.reply)
    wish = f"The supervisor wants more research, so search now: {note}" if note else ""
    work = first.work if first else _consult_on_pages(context, state, candidates, wish, searches=True)
    if pages := work.pages_beyond(() if first else urls_of(candidates.shortlist)):
        findings = context.research.regroup(candidates.findings, pages, state["assignment"])
        found = frozenset(article.source.url for article in pages)
        candidates = replace(candidates, findings=findings, found=found)
        wish = f"You searched because the supervisor said: {note}" if note else ""
        work = _consult_on_pages(context, state, candidates, wish, searches=False)
    reply = context.read_reply("correspondent", work.text, LineUpReply)
    return _chosen(candidates, candidates.shortlist, reply)


def _chosen(candidates: Candidates, shown: Sequence[Dossier], reply: LineUpReply) -> StoryChoice:
    doubtful, off_topic = candidates.doubtful, picked(shown, reply.off_topic)
    # Every story passed the rules of relevance, so a model that rejects them all is not believed.
    if len(off_topic) < len(candidates.ranked):
        candidates = replace(candidates, set_aside=candidates.set_aside | urls_of(off_topic))
    admitted = [d for d in picked(shown, reply.on_topic) if d in doubtful and d not in off_topic]
    ranked = candidates.ranked + admitted
    chosen = [d for d in picked(shown, reply.order) if d in ranked]
    vouched, mixed = urls_of(chosen), picked(shown, reply.mixed)
    ranked = [
        replace(narrowed(d, d.articles[:1]) if d in mixed else d, vouched=bool(d.urls & vouched))
        for d in _merged(list(dict.fromkeys(chosen + ranked)), shown, reply)
    ]
    return StoryChoice(candidates, ranked, [dossier for dossier in ranked if dossier.vouched])


def _carried_over(candidates: Candidates, events: LeadEvents, reply: LineUpReply) -> StoryChoice:
    """The model's choice among leads, as one among the stories that their pages turned out to hold."""
    stories, shown = candidates.assignment.stories, [*candidates.ranked, *candidates.doubtful]
    # A page is known by its rank, since its address may have been redirected.
    holder = {a.rank: number for number, d in enumerate(shown, 1) for a in (*d.articles, *d.reprints)}

    def renumbered(numbers: Sequence[int]) -> list[int]:
        held = (
            [holder[lead.rank] for lead in event if lead.rank in holder] for event in picked(events, numbers)
        )
        return list(dict.fromkeys(places[0] for places in held if places))

    order = renumbered(reply.order)
    wants_fewer = bool(order) and len(reply.order) < stories
    seen = {holder.get(lead.rank) for event in events for lead in event}
    # The pages can show that a story matters whose lead did not. It takes the place that they give it.
    for number in (number for number in range(1, min(stories, len(shown)) + 1) if number not in seen):
        order.insert(number - 1, number)
    # One event's leads being off topic says nothing of a story in which their pages play a small part.
    off_topic = [number for number in renumbered(reply.off_topic) if number not in order]
    same_event = list(map(renumbered, reply.same_event))
    carried = LineUpReply(order=order, same_event=same_event, on_topic=order, off_topic=off_topic)
    choice = _chosen(candidates, shown, carried)
    # It has not seen the pages, so what they put in doubt stays in doubt, and others may fill the gap.
    ranked = [replace(dossier, vouched=False) for dossier in choice.ranked]
    return StoryChoice(choice.candidates, ranked, ranked[: len(choice.only)] if wants_fewer else ())


def _consult_on_pages(
    context: RunContext, state: EditionState, candidates: Candidates, wish: str, *, searches: bool
) -> AgentResult:
    assignment, shown, written = state["assignment"], candidates.shortlist, urls_of(running(state))

    def marks(dossier: Dossier) -> list[str]:
        holds = {
            "may be off topic": dossier in candidates.doubtful,
            "from your search": dossier.urls & candidates.found,
            "already written": dossier.urls & written,
        }
        return [mark for mark, is_so in holds.items() if is_so]

    stories = [_described(dossier, assignment, marks(dossier)) for dossier in shown]
    return _consult(context, assignment, stories, assignment.stories, urls_of(shown), wish, searches=searches)


def _consult(
    context: RunContext,
    assignment: Assignment,
    stories: Sequence[str],
    wanted: int,
    read: frozenset[str],
    wish: str = "",
    *,
    searches: bool = True,
) -> AgentResult:
    context.say("work", "correspondent", f"Weighing {counted(len(stories), 'story', 'stories')}")
    asked = (assignment.question, *assignment.instructions)
    notes = [*(f"The reader asks: {one}" for one in asked if one), wish]
    notes.append("" if searches else "Your search is done. Now choose.")
    prompt = context.models.prompts.prompt(
        "correspondent",
        today=context.today,
        topic=assignment.topic_in_prompts,
        count=wanted,
        notes="".join(f"{line}\n" for line in notes if line),
        stories="\n".join(f"{number}. {story}" for number, story in enumerate(stories, 1)),
    )
    focus = assignment.focuses[0] if len(assignment.focuses) == 1 else context.order.focus("")
    scope = ToolScope(focus, assignment.window, assignment.topic, read=read)
    tools = shared_tools(context) if searches else ()
    return work_on(
        context, AgentTask("correspondent", prompt, REPLY_TOKENS, scope, tools, stops_at_pages=True)
    )


def _as_listed(event: Sequence[Lead]) -> str:
    first, dates = event[0], [lead.published.day for lead in event if lead.published]
    facts = [
        f"{max(dates):%a %d %b}" if dates else "undated",
        counted(len(set(map(outlet_key, event))), "outlet"),
    ]
    lines = [f"{first.title} ({'; '.join(facts)})"]
    lines += [f"Lead: {shorten(first.snippet, SNIPPET_CHARACTERS)}"] if first.snippet else []
    return "\n   ".join(map(defused, lines))


def _described(dossier: Dossier, assignment: Assignment, marks: Sequence[str]) -> str:
    first, *others = dossier.articles
    reports = (first, *filter(is_report, others))
    outlets = ", ".join(list(dict.fromkeys(article.source.outlet for article in reports))[:3])
    facts = [
        spelt_out(first.source.published.day) if first.source.published else "undated",
        dossier.kind,
        f"{counted(dossier.outlets, 'outlet')}: {shorten(outlets, 80)}",
        *marks,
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
        urls = urls_of(picked(shown, group))
        first, *others = [dossier for dossier in ranked if urls & dossier.urls] or ranked[:1]
        twins = [other for other in others if alike(first, other)]
        if twins:
            ranked = [merge([first, *twins]) if d is first else d for d in ranked if d not in twins]
    return ranked

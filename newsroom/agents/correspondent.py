"""The correspondent gathers the news, follows up gaps, and proposes the line-up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice

from langgraph.runtime import Runtime

from newsroom.agents.context import RunContext
from newsroom.agents.state import EditionState, running
from newsroom.agents.tool_loop import AgentResult, AgentTask, work_on
from newsroom.agents.tools import ToolScope, shared_tools
from newsroom.errors import LimitError, NoNewsError
from newsroom.language.genre import is_report
from newsroom.language.headlines import headline_of
from newsroom.models.schemas import Numbers, Schema, picked
from newsroom.passages.openings import lead_of
from newsroom.records import Assignment, Dossier, urls_of
from newsroom.research.lineup import line_up, may_run
from newsroom.research.service import Findings
from newsroom.stories.dossiers import merge, narrowed
from newsroom.stories.likeness import Piece
from newsroom.text import counted, shorten
from newsroom.writing.citations import defused, spelt_out
from newsroom.writing.pipeline import is_roomy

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


@dataclass(frozen=True)
class _Candidates:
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


def correspondent(state: EditionState, runtime: Runtime[RunContext]) -> EditionState:
    context, assignment, review = runtime.context, state["assignment"], state.get("review")
    findings = state.get("findings") or context.research.start(assignment).result()
    candidates = _Candidates(assignment, findings, state.get("set_aside", frozenset()) | state["dropped"])
    ranked, shortfalls = candidates.ranked, {findings.cut_short} - {""}
    if (model := context.models.model("correspondent")) and not shortfalls:
        try:
            candidates, ranked = _weigh(context, state, candidates, review.note if review else "")
        except LimitError as error:
            shortfalls.add(error.message)

    findings = candidates.findings
    pick = partial(
        line_up,
        focus_of=assignment.focus_of,
        most=assignment.stories,
        sparing=context.research.only_new is not None,
    )
    # A capable model that passes over the rest has its reasons. A small one has only stopped counting.
    chosen = [dossier for dossier in ranked if dossier.vouched] if model and is_roomy(model) else []
    lineup = pick(chosen) or pick(ranked)
    if not lineup:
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


def _weigh(
    context: RunContext, state: EditionState, candidates: _Candidates, note: str
) -> tuple[_Candidates, list[Dossier]]:
    """The stories in the model's order. If it searches, it then weighs what it found with the rest."""
    assignment = state["assignment"]
    wish = f"The supervisor wants more research, so search now: {note}" if note else ""
    work = _consult(context, state, candidates, wish, searches=True)
    if pages := work.pages_beyond(urls_of(candidates.shortlist)):
        findings = context.research.regroup(candidates.findings, pages, assignment)
        found = frozenset(article.source.url for article in pages)
        candidates = replace(candidates, findings=findings, found=found)
        wish = f"You searched because the supervisor said: {note}" if note else ""
        work = _consult(context, state, candidates, wish, searches=False)
    shown, doubtful = candidates.shortlist, candidates.doubtful
    choices = context.read_reply("correspondent", work.text, LineUpReply)
    off_topic = picked(shown, choices.off_topic)
    # Every story passed the rules of relevance, so a model that rejects them all is not believed.
    if len(off_topic) < len(candidates.ranked):
        candidates = replace(candidates, set_aside=candidates.set_aside | urls_of(off_topic))
    admitted = [d for d in picked(shown, choices.on_topic) if d in doubtful and d not in off_topic]
    ranked = candidates.ranked + admitted
    chosen = [d for d in picked(shown, choices.order) if d in ranked]
    vouched, mixed = urls_of(chosen), picked(shown, choices.mixed)
    return candidates, [
        replace(narrowed(d, d.articles[:1]) if d in mixed else d, vouched=bool(d.urls & vouched))
        for d in _merged(list(dict.fromkeys(chosen + ranked)), shown, choices)
    ]


def _consult(
    context: RunContext, state: EditionState, candidates: _Candidates, wish: str, *, searches: bool
) -> AgentResult:
    assignment = state["assignment"]
    shown = candidates.shortlist
    context.say("work", "correspondent", f"Weighing {counted(len(shown), 'story', 'stories')}")
    asked = (assignment.question, *assignment.instructions)
    notes = [*(f"The reader asks: {one}" for one in asked if one), wish]
    notes.append("" if searches else "Your search is done. Now choose.")
    written = urls_of(running(state))

    def marks(dossier: Dossier) -> list[str]:
        holds = {
            "may be off topic": dossier in candidates.doubtful,
            "from your search": dossier.urls & candidates.found,
            "already written": dossier.urls & written,
        }
        return [mark for mark, is_so in holds.items() if is_so]

    prompt = context.models.prompts.prompt(
        "correspondent",
        today=context.today,
        topic=assignment.topic or "the reader's own sources",
        count=assignment.stories,
        notes="".join(f"{line}\n" for line in notes if line),
        stories="\n".join(
            f"{number}. {_described(dossier, assignment, marks(dossier))}"
            for number, dossier in enumerate(shown, 1)
        ),
    )
    focus = assignment.focuses[0] if len(assignment.focuses) == 1 else context.order.focus("")
    scope = ToolScope(focus, assignment.window, assignment.topic, read=urls_of(shown))
    tools = shared_tools(context) if searches else ()
    return work_on(
        context, AgentTask("correspondent", prompt, REPLY_TOKENS, scope, tools, stops_at_pages=True)
    )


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


def _nothing_to_run(pages: int, ranked: Sequence[Dossier]) -> NoNewsError:
    read = f"Read {counted(pages, 'page')}"
    if ranked and all(dossier.kind != "news" for dossier in ranked):
        return NoNewsError(
            f"{read}, but found only comment, previews or press releases.",
            hint='List them with newsroom wire, or ask for them: "comment on …", "press releases from …".',
        )
    return NoNewsError(f"{read}, but none has a news sentence fit to print.")

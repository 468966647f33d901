"""The research team: one search of the subject, a plan of its angles, and a researcher for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import or_
from typing import Annotated, Any

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Send

from newsroom.agents.context import RunContext
from newsroom.agents.feature import lengths
from newsroom.agents.feature.evidence import dealt, everything_read, reports_for
from newsroom.agents.feature.planning import consult, wishes
from newsroom.agents.feature.replies import AnglesReply
from newsroom.agents.feature.searching import dig, without_subject
from newsroom.agents.feature.state import Angle, ResearchOutput
from newsroom.agents.tools import MOST_QUERY_CHARACTERS, PAGES_PER_SEARCH
from newsroom.errors import LimitError
from newsroom.gaps import Gap
from newsroom.language.words import terms, word_count
from newsroom.models.schemas import picked
from newsroom.passages.selection import select_passages
from newsroom.records import Article, Assignment, Dossier, Focus
from newsroom.research.questions import pages_of
from newsroom.research.request import search_words
from newsroom.research.service import Findings, distinct
from newsroom.text import counted, defused, shorten
from newsroom.writing.citations import byline

STORIES_SHOWN_PER_ANGLE = 5
MOST_STORIES_PER_ANGLE = 6
PREVIEW_WORDS = 60
LEAST_PREVIEW_WORDS = 15
TOKENS_PER_ANGLE = 70
MOST_NAME_CHARACTERS = 80


@dataclass(frozen=True)
class ResearchTask:
    place: int
    angle: Angle
    assignment: Assignment
    findings: Findings


@dataclass(frozen=True)
class AngleResearch:
    angle: Angle
    articles: tuple[Article, ...]
    """What its own searches read."""


class ResearchState(ResearchOutput, total=False):
    assignment: Assignment
    planned: tuple[Angle, ...]
    reports: Annotated[dict[str, AngleResearch], or_]


def survey(team: ResearchState, runtime: Runtime[RunContext]) -> ResearchState:
    findings = runtime.context.research.start(team["assignment"]).result()
    found = counted(len(findings.dossiers), "story", "stories")
    runtime.context.say("done", "research lead", f"Read {counted(findings.pages_read, 'page')}: {found}")
    return {"findings": findings, "shortfalls": frozenset({findings.cut_short} - {""})}


def plan(team: ResearchState, runtime: Runtime[RunContext]) -> ResearchState:
    context, assignment = runtime.context, team["assignment"]
    wanted = lengths.sections_wanted(context, assignment)
    # Headlines, dates and the reply take the other half.
    room = min(lengths.words_that_fit(context, "correspondent"), 2 * assignment.words) // 2
    shown = team["findings"].dossiers[: min(STORIES_SHOWN_PER_ANGLE * wanted, room // LEAST_PREVIEW_WORDS)]
    shown = shown or team["findings"].dossiers[:1]
    preview = min(PREVIEW_WORDS, room // len(shown))
    context.say("work", "research lead", "Splitting the subject into angles")
    said, shortfalls = consult(
        context,
        "research lead",
        "feature_angles",
        AnglesReply,
        max_tokens=TOKENS_PER_ANGLE * (wanted + 1),
        leaving=lengths.worth_planning(context, assignment),
        today=context.today,
        topic=assignment.topic_in_prompts,
        count=wanted,
        notes=wishes(assignment.instructions),
        stories="\n".join(
            f"{number}. {_preview(dossier, assignment.focuses[0], preview)}"
            for number, dossier in enumerate(shown, 1)
        ),
    )
    angles = _read_plan(said, shown, assignment.focuses[0])[:wanted] or _one_per_story(shown[:wanted])
    context.say("decision", "research lead", f"Angles: {'; '.join(angle.name for angle in angles)}")
    return {"planned": tuple(angles), "shortfalls": shortfalls}


def _preview(dossier: Dossier, focus: Focus, words: int) -> str:
    opening = " ".join(passage.text for passage in select_passages(dossier, focus, words=words))
    dated = byline(dossier.articles[0].source)
    return defused(f"{shorten(dossier.headline, 160)}: {shorten(opening, 7 * words)} ({dated})")


def _read_plan(said: AnglesReply, shown: Sequence[Dossier], focus: Focus) -> list[Angle]:
    angles: dict[str, Angle] = {}
    for item in said.angles:
        if name := shorten(item.angle, MOST_NAME_CHARACTERS):
            stories = tuple(picked(shown, item.stories)[:MOST_STORIES_PER_ANGLE])
            question = without_subject((item.query or name)[:MOST_QUERY_CHARACTERS], focus)
            angles.setdefault(name.casefold(), Angle(name, question, stories))
    return list(angles.values())


def _one_per_story(dossiers: Sequence[Dossier]) -> list[Angle]:
    return [Angle(shorten(dossier.headline, MOST_NAME_CHARACTERS), "", (dossier,)) for dossier in dossiers]


def send_researchers(team: ResearchState) -> list[Send]:
    return [
        Send("researcher", ResearchTask(place, angle, team["assignment"], team["findings"]))
        for place, angle in enumerate(team["planned"])
    ]


def researcher(task: ResearchTask, runtime: Runtime[RunContext]) -> ResearchState:
    """Searches first. Only if that finds nothing is a model asked to try other words."""
    context, angle, assignment = runtime.context, task.angle, task.assignment
    focus = assignment.focuses[0]
    context.say("work", "researcher", f"Researching “{angle.name}”")
    question = angle.question
    update: ResearchState = {}
    read: tuple[Article, ...] = ()
    if question and context.order.searches:
        query = f"{search_words(focus.subject)} {question}".strip()
        try:
            found = context.research.look_up(query, focus, assignment.window, want=PAGES_PER_SEARCH)
            read = found.articles
            if found.failure:
                update["gaps"] = frozenset(
                    {Gap("search_failed", f"A follow-up search failed. {found.failure.message}")}
                )
        except LimitError as error:
            update["shortfalls"] = frozenset({error.message})
    reports = reports_for(angle, distinct([*everything_read(task.findings), *read]))
    if not reports and not update:
        try:
            dug, more = dig(context, assignment, need=angle.name, tried=question)
            reports, read = tuple(pages_of(dug, more)), read + more
            angle = replace(angle, reports=reports)
        except LimitError as error:
            update["shortfalls"] = frozenset({error.message})
    context.say("done", "researcher", f"“{angle.name}”: evidence in {counted(len(reports), 'page')}")
    return update | {"reports": {str(task.place): AngleResearch(angle, read)}}


def pool(team: ResearchState, runtime: Runtime[RunContext]) -> ResearchState:
    """Deals out the reports only now, so that every angle can draw on what any search read."""
    context, assignment, findings = runtime.context, team["assignment"], team["findings"]
    researched = [team["reports"][str(place)] for place in range(len(team["planned"]))]
    if read := [article for one in researched for article in one.articles]:
        findings = context.research.regroup(findings, read, assignment)
    planned = _with_reports([one.angle for one in researched], findings)
    dropped = [angle for angle in planned if not angle.reports]
    for angle in dropped:
        context.say("decision", "research lead", f"Dropping “{angle.name}”: it found nothing of its own")
    angles = [angle for angle in planned if angle.reports]
    used = distinct(report for angle in angles for report in angle.reports)
    if sum(word_count(report.text) for report in used) < lengths.CHOSEN_WORDS_PER_WORD * assignment.words:
        # The plan missed some of the news, so the biggest stories that it left out make up the number.
        urls = {report.source.url for report in used}
        spare = [dossier for dossier in findings.dossiers if urls.isdisjoint(dossier.urls)]
        room = max(1, lengths.sections_wanted(context, assignment) - len(angles))
        angles += _with_reports(_one_per_story(spare[:room]), findings)
    context.say("done", "research lead", f"{counted(len(angles), 'angle')} with evidence")
    gaps = _dropped_note(dropped, context.order.request)
    return {"findings": findings, "angles": tuple(angles), "gaps": gaps}


def _with_reports(angles: Sequence[Angle], findings: Findings) -> list[Angle]:
    articles = everything_read(findings)
    return dealt([replace(angle, stories=(), reports=reports_for(angle, articles)) for angle in angles])


def _dropped_note(dropped: Sequence[Angle], request: str) -> frozenset[Gap]:
    """No passage bears out a model's name for these, so it is printed only if it is the reader's words."""
    if not dropped:
        return frozenset()
    asked = set(terms(request))
    safe = [f"“{angle.name}”" for angle in dropped if set() < set(terms(angle.name)) <= asked]
    return frozenset({Gap("dropped_angles", names=tuple(safe), count=len(dropped))})


def research_team() -> CompiledStateGraph[ResearchState, RunContext, ResearchState, ResearchOutput]:
    graph = StateGraph(ResearchState, context_schema=RunContext, output_schema=ResearchOutput)
    nodes: tuple[Any, ...] = (survey, plan, researcher, pool)
    for node in nodes:
        graph.add_node(node)
    graph.add_edge(START, "survey")
    graph.add_edge("survey", "plan")
    graph.add_conditional_edges("plan", send_researchers, ["researcher"])
    graph.add_edge("researcher", "pool")
    return graph.compile(name="research_team")

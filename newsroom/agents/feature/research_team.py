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
from newsroom.agents.feature.matching import fits
from newsroom.agents.feature.planning import consult, wishes
from newsroom.agents.feature.replies import AnglesReply
from newsroom.agents.feature.searching import dig, without_subject
from newsroom.agents.feature.sharing import share_out
from newsroom.agents.feature.state import Angle, ResearchOutput
from newsroom.agents.tools import MOST_QUERY_CHARACTERS, PAGES_PER_SEARCH
from newsroom.errors import LimitError, NoNewsError
from newsroom.gaps import Gap
from newsroom.language.words import terms
from newsroom.models.schemas import picked
from newsroom.passages.selection import select_passages
from newsroom.records import Article, Assignment, Dossier, Focus
from newsroom.research.request import search_words
from newsroom.research.service import Findings, distinct
from newsroom.text import counted, defused, shorten
from newsroom.writing.citations import byline
from newsroom.writing.stories import length

STORIES_SHOWN_PER_ANGLE = 5
MOST_STORIES_PER_ANGLE = 6
PREVIEW_WORDS = 60
LEAST_PREVIEW_WORDS = 15
TOKENS_PER_ANGLE = 110
MOST_NAME_CHARACTERS = 80
# Less than this would make a caption, not a section.
LEAST_ANGLE_WORDS = 25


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
    angles = _read_plan(said, shown)[:wanted] or _one_per_story(shown[:wanted])
    context.say("decision", "research lead", f"Angles: {'; '.join(angle.name for angle in angles)}")
    return {"planned": tuple(angles), "shortfalls": shortfalls}


def _preview(dossier: Dossier, focus: Focus, words: int) -> str:
    opening = " ".join(passage.text for passage in select_passages(dossier, focus, words=words))
    dated = byline(dossier.articles[0].source)
    return defused(f"{shorten(dossier.headline, 160)}: {shorten(opening, 7 * words)} ({dated})")


def _read_plan(said: AnglesReply, shown: Sequence[Dossier]) -> list[Angle]:
    angles: dict[str, Angle] = {}
    for item in said.angles:
        if name := shorten(item.angle, MOST_NAME_CHARACTERS):
            stories = tuple(picked(shown, item.stories)[:MOST_STORIES_PER_ANGLE])
            query, keywords = (item.query or name)[:MOST_QUERY_CHARACTERS], " ".join(item.keywords)
            angles.setdefault(name.casefold(), Angle(name, query, stories, keywords=keywords))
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
    question = without_subject(angle.query, focus)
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
    bearing = fits(angle, distinct([*task.findings.articles, *read]), focus)
    pages = {evidence.article.source.url for evidence in bearing if evidence.passage}
    if not pages and not update:
        try:
            dug, more = dig(context, assignment, need=angle.name, tried=question)
            angle = replace(angle, passages=lengths.within(dug, lengths.words_that_fit(context)))
            pages, read = {passage.source.url for passage in dug}, read + more
        except LimitError as error:
            update["shortfalls"] = frozenset({error.message})
    context.say("done", "researcher", f"“{angle.name}”: evidence in {counted(len(pages), 'page')}")
    return update | {"reports": {str(task.place): AngleResearch(angle, read)}}


def pool(team: ResearchState, runtime: Runtime[RunContext]) -> ResearchState:
    """Shares out the evidence only now, so that every angle can draw on what any search read."""
    context, assignment, findings = runtime.context, team["assignment"], team["findings"]
    reports = [team["reports"][str(place)] for place in range(len(team["planned"]))]
    if read := [article for report in reports for article in report.articles]:
        findings = context.research.regroup(findings, read, assignment)
    planned = [_regrouped(report.angle, findings) for report in reports]
    angles = _with_evidence(planned, findings, context, assignment)
    evidence = sum(length(angle.passages) for angle in angles)
    if evidence < lengths.SHORT * lengths.evidence_for_all(assignment):
        # The plan missed some of the news, so the biggest stories that it left out make up the number.
        used = {passage.source.url for angle in angles for passage in angle.passages}
        spare = [dossier for dossier in findings.dossiers if used.isdisjoint(dossier.urls)]
        room = max(1, lengths.sections_wanted(context, assignment) - len(angles))
        if extra := _one_per_story(spare[:room]):
            names = {angle.name for angle in angles}
            fruitful = [angle for angle in planned if angle.name in names]
            angles = _with_evidence(fruitful + extra, findings, context, assignment)
    if not angles:
        raise NoNewsError(
            f"Read {counted(findings.pages_read, 'page')}, but none has a news sentence fit to print."
        )
    kept = {angle.name for angle in angles}
    dropped = [angle for angle in planned if angle.name not in kept]
    for angle in dropped:
        context.say("decision", "research lead", f"Dropping “{angle.name}”: it found nothing of its own")
    passages = [passage for angle in angles for passage in angle.passages]
    pages = counted(len({passage.source for passage in passages}), "page")
    context.say("done", "research lead", f"{counted(length(passages), 'word')} of evidence from {pages}")
    gaps = _dropped_note(dropped, context.order.request)
    return {"findings": findings, "angles": tuple(angles), "gaps": gaps}


def _regrouped(angle: Angle, findings: Findings) -> Angle:
    """The searches may have added reports to the stories that it began with."""
    begun = {story.articles[0].source.url for story in angle.stories}
    return replace(angle, stories=tuple(d for d in findings.dossiers if not begun.isdisjoint(d.urls)))


def _with_evidence(
    angles: Sequence[Angle], findings: Findings, context: RunContext, assignment: Assignment
) -> list[Angle]:
    """Thin angles leave one at a time, so that what they claimed goes back to the others."""
    articles, left = findings.articles, list(angles)
    bearing = [fits(angle, articles, assignment.focuses[0]) for angle in left]
    while True:
        each = lengths.evidence_for_one(context, assignment, len(left))
        shared = share_out(left, bearing, context.now, each=each, total=lengths.evidence_for_all(assignment))
        sizes = [length(angle.passages) for angle in shared]
        if len(left) <= 1 or min(sizes) >= LEAST_ANGLE_WORDS:
            return [angle for angle in shared if angle.passages]
        thinnest = min(reversed(range(len(left))), key=sizes.__getitem__)
        del left[thinnest], bearing[thinnest]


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

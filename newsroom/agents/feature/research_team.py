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
from newsroom.agents.feature.planning import consult, wishes
from newsroom.agents.feature.replies import AnglesReply
from newsroom.agents.feature.searching import dig, held_articles, without_subject
from newsroom.agents.feature.state import Angle, ResearchOutput
from newsroom.agents.tools import MOST_QUERY_CHARACTERS, PAGES_PER_SEARCH
from newsroom.errors import LimitError, NoNewsError
from newsroom.gaps import Gap
from newsroom.language.words import terms
from newsroom.models.schemas import picked
from newsroom.passages.selection import best_passages, select_passages
from newsroom.records import Article, Assignment, Dossier, Focus, Passage
from newsroom.research.request import search_words
from newsroom.research.service import Findings, distinct
from newsroom.text import counted, shorten
from newsroom.writing.citations import defused
from newsroom.writing.stories import length

STORIES_SHOWN_PER_ANGLE = 3
MOST_STORIES_PER_ANGLE = 3
PREVIEW_WORDS = 300
TOKENS_PER_ANGLE = 60
MOST_NAME_CHARACTERS = 80
OPENING_CHARACTERS = 400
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
    wanted = lengths.sections_wanted(assignment)
    shown = team["findings"].dossiers[: STORIES_SHOWN_PER_ANGLE * wanted]
    preview = min(PREVIEW_WORDS, assignment.words // 2) // len(shown)
    context.say("work", "research lead", "Splitting the subject into angles")
    said, shortfalls = consult(
        context,
        "research lead",
        "feature_angles",
        AnglesReply,
        max_tokens=TOKENS_PER_ANGLE * (wanted + 1),
        leaving=lengths.worth_planning(assignment),
        topic=assignment.topic or "the reader's own sources",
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
    return defused(f"{shorten(dossier.headline, 160)}: {shorten(opening, 7 * words)}")


def _read_plan(said: AnglesReply, shown: Sequence[Dossier]) -> list[Angle]:
    angles: dict[str, Angle] = {}
    for item in said.angles:
        if name := shorten(item.angle, MOST_NAME_CHARACTERS):
            stories = tuple(picked(shown, item.stories)[:MOST_STORIES_PER_ANGLE])
            angles.setdefault(
                name.casefold(), Angle(name, (item.query or name)[:MOST_QUERY_CHARACTERS], stories)
            )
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
    focus, words = assignment.focuses[0], lengths.evidence_wanted(context, assignment)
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
    findings = context.research.regroup(task.findings, read, assignment) if read else task.findings
    passages = _evidence(angle, question, findings, focus, words)
    if not passages and not update:
        try:
            dug, more = dig(context, assignment, need=angle.name, tried=question)
            passages, read = lengths.within(dug, words), read + more
        except LimitError as error:
            update["shortfalls"] = frozenset({error.message})
    context.say("done", "researcher", f"“{angle.name}”: {counted(len(passages), 'passage')}")
    report = AngleResearch(replace(angle, stories=(), passages=passages), read)
    return update | {"reports": {str(task.place): report}}


def _evidence(
    angle: Angle, question: str, findings: Findings, focus: Focus, words: int
) -> tuple[Passage, ...]:
    """Best first: what answers the angle's question, and the stories that make sense of it."""
    begun = {story.articles[0].source.url for story in angle.stories}
    # As regrouped, since the angle's own search may have added to them.
    stories = [dossier for dossier in findings.dossiers if not begun.isdisjoint(dossier.urls)]
    articles = held_articles(findings)
    if stories:
        # A stray sentence with the right words would only muddle an angle that has a story to tell.
        own = [article for story in stories for article in story.articles]
        articles = distinct([*own, *(article for article in articles if _is_about(article, question))])
    answers = best_passages(question, articles, words=words // 3) if question else []
    sources = list(dict.fromkeys(passage.source for passage in answers))[:MOST_STORIES_PER_ANGLE]
    answers = [passage for passage in answers if passage.source in sources]
    settings = stories or [Dossier((article,)) for article in articles if article.source in sources]
    told = [p for story in settings for p in select_passages(story, focus, words=words // len(settings))]
    return lengths.within([*(told[:1] if stories else ()), *answers, *told], words)


def _is_about(article: Article, question: str) -> bool:
    asked = set(terms(question))
    opening = terms(f"{article.source.title} {article.text[:OPENING_CHARACTERS]}")
    return len(asked.intersection(opening)) > len(asked) / 2


def pool(team: ResearchState, runtime: Runtime[RunContext]) -> ResearchState:
    context, assignment, findings = runtime.context, team["assignment"], team["findings"]
    reports = [team["reports"][str(place)] for place in range(len(team["planned"]))]
    if read := [article for report in reports for article in report.articles]:
        findings = context.research.regroup(findings, read, assignment)
    angles = _worth_a_section([report.angle for report in reports])
    wanted, words = lengths.sections_wanted(assignment), lengths.evidence_wanted(context, assignment)
    if len(angles) <= wanted // 2:
        # The plan mostly missed, so the biggest stories that it left out make up the number.
        used = {passage.source for angle in angles for passage in angle.passages}
        spare = [d for d in findings.dossiers if used.isdisjoint(article.source for article in d.articles)]
        extra = [
            replace(angle, stories=(), passages=_evidence(angle, "", findings, assignment.focuses[0], words))
            for angle in _one_per_story(spare[: wanted - len(angles)])
        ]
        angles = _worth_a_section(angles + extra)
    if not angles:
        raise NoNewsError(
            f"Read {counted(findings.pages_read, 'page')}, but none has a news sentence fit to print."
        )
    kept = {angle.name for angle in angles}
    dropped = [report.angle for report in reports if report.angle.name not in kept]
    for angle in dropped:
        context.say("decision", "research lead", f"Dropping “{angle.name}”: it found nothing of its own")
    gaps = _dropped_note(dropped, context.order.request)
    return {"findings": findings, "angles": tuple(angles), "gaps": gaps}


def _worth_a_section(angles: Sequence[Angle]) -> list[Angle]:
    """Thin angles leave one at a time, so that what they claimed goes back to the others."""
    left = [angle for angle in angles if angle.passages]
    while True:
        shared = lengths.share_out(left)
        sizes = [length(angle.passages) for angle in shared]
        if len(left) <= 1 or min(sizes) >= LEAST_ANGLE_WORDS:
            return shared
        del left[min(reversed(range(len(left))), key=sizes.__getitem__)]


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

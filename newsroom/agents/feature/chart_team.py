"""The chart team: a researcher and a chart maker take turns at one scratchpad."""

from dataclasses import dataclass
from operator import add
from typing import Annotated, Any, Literal

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.managed import RemainingSteps
from langgraph.runtime import Runtime
from langgraph.types import Command

from newsroom.agents.context import RunContext
from newsroom.agents.feature import lengths
from newsroom.agents.feature.planning import consult
from newsroom.agents.feature.points import background, read_chart
from newsroom.agents.feature.replies import ChartReply
from newsroom.agents.feature.searching import dig, without_subject
from newsroom.agents.feature.series import Series, series_in
from newsroom.agents.feature.state import ChartOutput, FeatureState, ResearchOutput
from newsroom.errors import LimitError
from newsroom.language.dates import amounts
from newsroom.passages.selection import best_passages
from newsroom.records import Passage, Sentence
from newsroom.text import counted, defused, shorten
from newsroom.writing.citations import numbered

MOST_TURNS = 3
SERIES_SHOWN = 3
FIRST_WORDS = 300
MORE_WORDS = 150
REPLY_TOKENS = 500
MOST_ASK_CHARACTERS = 120
FAULTS_SHOWN = 4


@dataclass(frozen=True)
class ScratchpadEntry:
    author: Literal["researcher", "chart maker", "fact check"]
    text: str
    passages: tuple[Passage, ...] = ()


class ChartState(FeatureState, total=False):
    pad: Annotated[list[ScratchpadEntry], add]
    turns: int
    remaining_steps: RemainingSteps


def chartable(notebook: ResearchOutput) -> list[Series]:
    """Only in articles that the piece draws on, so that the chart has a section to stand in."""
    used = {passage.source for angle in notebook["angles"] for passage in angle.passages}
    return series_in([article for article in notebook["findings"].articles if article.source in used])


def researcher(team: ChartState, runtime: Runtime[RunContext]) -> ChartState:
    context, assignment = runtime.context, team["assignment"]
    update: ChartState = {}
    if not team["pad"]:
        best = chartable(team)[:SERIES_SHOWN]
        found = lengths.within((passage for series in best for passage in series.passages), FIRST_WORDS)
    else:
        need, known = team["pad"][-1].text, _passages(team["pad"])
        question = without_subject(need, assignment.focuses[0])
        at_hand = best_passages(question, team["findings"].articles, words=FIRST_WORDS)
        fresh = [passage for passage in at_hand if passage not in known and amounts(passage.text)]
        try:
            fresh = fresh or [p for p in dig(context, assignment, need=need, tried="")[0] if p not in known]
        except LimitError as error:
            update["shortfalls"] = frozenset({error.message})
        found = lengths.within(fresh, MORE_WORDS)
    text = f"{counted(len(found), 'passage')} for the chart." if found else "The sources have nothing more."
    context.say("handoff", "researcher", f"To the chart maker: {text}")
    return update | {"pad": [ScratchpadEntry("researcher", text, found)]}


def chart_maker(
    team: ChartState, runtime: Runtime[RunContext]
) -> Command[Literal["researcher", "chart_maker", "__end__"]]:
    context, pad, turns = runtime.context, team["pad"], team.get("turns", 0) + 1
    # Asking takes two more steps, and the team must end with one to spare.
    last = turns == MOST_TURNS or team["remaining_steps"] < 3
    said, shortfalls = consult(
        context,
        "chart maker",
        "feature_chart",
        ChartReply,
        max_tokens=REPLY_TOKENS,
        topic=team["assignment"].topic_in_prompts,
        pad=_written_out(pad),
        turn="This is your last turn: do not ask for more." if last else "",
    )
    update: ChartState = {"turns": turns, "shortfalls": shortfalls}
    if not said.points:
        if (need := shorten(said.ask, MOST_ASK_CHARACTERS)) and not last:
            context.say("handoff", "chart maker", f"To the researcher: {need}")
            return Command(goto="researcher", update=update | {"pad": [ScratchpadEntry("chart maker", need)]})
        context.say("done", "chart maker", "No more to chart" if "chart" in team else "No chart")
        return Command(goto="__end__", update=update)

    chart, faults = read_chart(said, _passages(pad))
    if chart:
        try:
            checked = context.checker.check([Sentence(chart.title, background(chart.points, _passages(pad)))])
        except LimitError as error:
            return Command(goto="__end__", update=update | {"shortfalls": frozenset({error.message})})
        if not checked.trusted:
            chart, faults, last = None, ["The title could not be checked."], True
        elif not checked.passed:
            chart, faults = None, [*faults, f"The title: {checked.sentences[0].reason}"]
    for fault in faults:
        context.say("verdict", "fact check", f"Rejected in the chart: {fault}")
    if chart:
        update["chart"] = chart
        context.say("done", "chart maker", f"“{chart.title}”: {counted(len(chart.points), 'point')} verified")
    if faults and not last:
        entry = ScratchpadEntry("fact check", f"Your chart had faults. {' '.join(faults[:FAULTS_SHOWN])}")
        return Command(goto="chart_maker", update=update | {"pad": [entry]})
    return Command(goto="__end__", update=update)


def _passages(pad: list[ScratchpadEntry]) -> list[Passage]:
    return [passage for entry in pad for passage in entry.passages]


def _written_out(pad: list[ScratchpadEntry]) -> str:
    lines = []
    for entry in pad:
        lines += [f"The {entry.author}: {defused(entry.text)}", numbered(entry.passages, _passages(pad))]
    return "\n".join(filter(None, lines))


def chart_team() -> CompiledStateGraph[ChartState, RunContext, FeatureState, ChartOutput]:
    graph = StateGraph(
        ChartState, context_schema=RunContext, input_schema=FeatureState, output_schema=ChartOutput
    )
    nodes: tuple[Any, ...] = (researcher, chart_maker)
    for node in nodes:
        graph.add_node(node)
    graph.add_edge(START, "researcher")
    graph.add_edge("researcher", "chart_maker")
    return graph.compile(name="chart_team")

"""The chart team: a researcher and a chart maker take turns at one scratchpad."""

from collections import Counter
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
from newsroom.agents.feature.evidence import everything_read
from newsroom.agents.feature.planning import consult
from newsroom.agents.feature.points import background, read_chart
from newsroom.agents.feature.replies import ChartReply
from newsroom.agents.feature.searching import dig, without_subject
from newsroom.agents.feature.series import figures_in, kinds_in, series_in
from newsroom.agents.feature.state import ChartOutput, FeatureState, ResearchOutput
from newsroom.checking.points import measures_in
from newsroom.checking.rules import overlap
from newsroom.errors import LimitError
from newsroom.language.dates import amounts
from newsroom.language.words import terms
from newsroom.passages.selection import best_passages
from newsroom.records import Chart, Passage, Sentence
from newsroom.text import counted, defused, shorten
from newsroom.writing.citations import numbered
from newsroom.writing.stories import length

MOST_TURNS = 3
SERIES_SHOWN = 3
# Any few reports have three sums of money, which are seldom a series.
LEAST_ALIKE = 6
FIRST_WORDS = 300
MORE_WORDS = 150
REPLY_TOKENS = 500
MOST_ASK_CHARACTERS = 120
FAULTS_SHOWN = 4


@dataclass(frozen=True)
class ScratchpadEntry:
    author: Literal["researcher", "chart maker", "fact check", "chart editor"]
    text: str
    passages: tuple[Passage, ...] = ()


class ChartState(FeatureState, total=False):
    pad: Annotated[list[ScratchpadEntry], add]
    turns: int
    remaining_steps: RemainingSteps


def is_chartable(notebook: ResearchOutput, context: RunContext) -> bool:
    """Tells whether there is a series or, for a capable model to look through, enough figures of one kind."""
    articles = everything_read(notebook["findings"])
    if not lengths.writer(context).is_roomy:
        return bool(series_in(articles))
    kinds = Counter(kind for passage in figures_in(articles) for kind in kinds_in(passage.text))
    return max(kinds.values(), default=0) >= LEAST_ALIKE or bool(series_in(articles))


def researcher(team: ChartState, runtime: Runtime[RunContext]) -> ChartState:
    """Brings the first figures, then whatever the chart maker asks for or its chart has not seen."""
    context, assignment = runtime.context, team["assignment"]
    articles = everything_read(team["findings"])
    update: ChartState = {}
    if not team["pad"]:
        likely = [passage for series in series_in(articles)[:SERIES_SHOWN] for passage in series.passages]
        if lengths.writer(context).is_roomy:
            found = lengths.within([*likely, *figures_in(articles)], _room(team, context) * 2 // 3)
        else:
            found = lengths.within(likely, FIRST_WORDS)
    elif team["pad"][-1].author == "chart editor":
        found = lengths.within(_unseen(team["chart"], team), _room(team, context))
    else:
        need, known = team["pad"][-1].text, _passages(team["pad"])
        question = without_subject(need, assignment.focuses[0])
        at_hand = best_passages(question, articles, words=FIRST_WORDS)
        fresh = [passage for passage in at_hand if passage not in known and amounts(passage.text)]
        try:
            fresh = fresh or [p for p in dig(context, assignment, need=need, tried="")[0] if p not in known]
        except LimitError as error:
            update["shortfalls"] = frozenset({error.message})
        found = lengths.within(fresh, MORE_WORDS)
    text = f"{counted(len(found), 'passage')} for the chart." if found else "The sources have nothing more."
    context.say("handoff", "researcher", f"To the chart maker: {text}")
    return update | {"pad": [ScratchpadEntry("researcher", text, found)]}


def _room(team: ChartState, context: RunContext) -> int:
    """Returns how many more words of passages the scratchpad can take."""
    return lengths.affordable(context, MOST_TURNS) - length(_passages(team["pad"]))


def _unseen(chart: Chart, team: ChartState) -> list[Passage]:
    """Returns the sentences not on the pad that give other figures of its kind, nearest its title first."""
    named = {*terms(chart.unit), *measures_in(chart.unit).values()}
    kinds = named.intersection(kind for point in chart.points for kind in kinds_in(point.citation.text))
    charted, seen = {abs(point.value) for point in chart.points}, _passages(team["pad"])
    unseen = [
        passage
        for passage in figures_in(everything_read(team["findings"]))
        if kinds & kinds_in(passage.text)
        and not charted.issuperset(figure.value for figure in amounts(passage.text))
        and not any(passage.text in other.text for other in seen)
    ]
    return sorted(unseen, key=lambda passage: -overlap(chart.title, [passage]))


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
        update["pad"] = [entry]
    if chart and not last and _room(team, context) > 0 and _unseen(chart, team):
        draft = f"You drew “{chart.title}”. Give it again, with any more points of its series from these."
        update["pad"] = [*update.get("pad", []), ScratchpadEntry("chart editor", draft)]
        return Command(goto="researcher", update=update)
    if "pad" in update:
        return Command(goto="chart_maker", update=update)
    return Command(goto="__end__", update=update)


def _passages(pad: list[ScratchpadEntry]) -> list[Passage]:
    return [passage for entry in pad for passage in entry.passages]


def _written_out(pad: list[ScratchpadEntry]) -> str:
    lines = []
    for entry in pad:
        lines += [
            f"The {entry.author}: {defused(entry.text)}",
            numbered(entry.passages, _passages(pad), headlines=True),
        ]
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

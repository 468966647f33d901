"""The correspondent plans the edition: a capable model from all the results, or else the word rules."""

from contextlib import suppress
from dataclasses import replace

from langgraph.runtime import Runtime

from newsroom.agents.answer import look_into
from newsroom.agents.context import RunContext
from newsroom.agents.state import EditionState, running
from newsroom.agents.tool_loop import AgentResult, AgentTask, work_on
from newsroom.agents.tools import ToolScope, planning_tools
from newsroom.errors import LimitError, NoNewsError
from newsroom.gaps import Gap
from newsroom.models.client import Model
from newsroom.records import Assignment, urls_of
from newsroom.research.choices import PlanReply, plan_by_choice
from newsroom.research.listing import TOKENS_PER_RESULT, listed, listed_as_told, recently_told
from newsroom.research.plan import NothingNewError, Plan, by_section, plan_by_rules
from newsroom.research.results import SearchResult, first_results
from newsroom.text import counted, spelt_out
from newsroom.writing.lengths import briefs_allowed

MOST_RESULTS = 120
LEAST_RESULTS = 10
# Of a small token budget. The rest is for writing and checking.
BUDGET_SHARE = 1 / 3
TOKENS_PER_STORY = 90
TOOL_ROUNDS = 3


def correspondent(state: EditionState, runtime: Runtime[RunContext]) -> EditionState:
    context, assignment = runtime.context, state["assignment"]
    if "plan" in state:
        return _look_again(state, context)
    if assignment.question:
        look_into(assignment, context)
    shortfalls = set()
    try:
        try:
            plan = _plan_by_model(context, assignment)
        except LimitError as error:
            plan, shortfalls = None, {error.message}
        plan = plan or plan_by_rules(context.research, assignment, briefs=briefs_allowed(assignment))
    except NoNewsError:
        # A question may have an answer and make no story. A briefing with nothing new stays silent.
        if context.research.is_briefing or not assignment.question:
            raise
        return {"plan": Plan()}
    chosen = counted(len(plan.stories), "story", "stories")
    context.say("done", "correspondent", f"Read {counted(plan.pages_read, 'page')} and chose {chosen}")
    return {"plan": plan, "shortfalls": frozenset({*shortfalls, plan.cut_short} - {""})}


def _look_again(state: EditionState, context: RunContext) -> EditionState:
    """Adds what the supervisor found missing, under the top story. What is written already stays."""
    assignment, plan, kept = state["assignment"], state["plan"], running(state)
    ((_, note),) = state["sent_back"][0].notes
    taken, more = urls_of([*plan.stories, *plan.briefs]), None
    wish = (
        "Some results are already in the edition. Search now, and give only the stories to add, "
        f"because the supervisor says: {note}"
    )
    with suppress(LimitError, NoNewsError):
        more = _plan_by_model(context, assignment, wish, taken)
    added = [one for one in more.stories if taken.isdisjoint(one.urls)] if more else []
    stories = ([*kept[:1], *added, *kept[1:]] if assignment.stories > 1 else [*added, *kept])[
        : assignment.stories
    ]
    chosen = urls_of(stories)
    others = [one for one in (*kept, *plan.others) if chosen.isdisjoint(one.urls)]
    plan = replace(plan, stories=by_section(stories, assignment), others=tuple(others))
    return {"plan": plan, "sent_back": state["sent_back"][1:]}


def _plan_by_model(
    context: RunContext, assignment: Assignment, wish: str = "", taken: frozenset[str] = frozenset()
) -> Plan | None:
    """Returns None where the word rules must plan: there is no capable model, or its reply is of no use."""
    research = context.research
    if (model := context.capable("correspondent")) is None or (most := _room(model)) < LEAST_RESULTS:
        return None
    results, reply, failure = first_results(research, assignment, most=most), PlanReply(stories=[]), None
    if any(result.readable for result in results):
        work = _ask_for_plan(context, assignment, results, wish, taken)
        # The server may have named a lower limit by now, so the room is worked out again.
        if not work.fitted and (fewer := min(_room(model), len(results) // 2)) >= LEAST_RESULTS:
            results = first_results(research, assignment, most=fewer)
            work = _ask_for_plan(context, assignment, results, wish, taken)
        results, failure = list(work.results), work.failure
        reply = context.read_reply("correspondent", work.text, PlanReply)
    if reply.stories is None or not (results or research.is_briefing):
        return None
    is_quiet = research.is_briefing and not (reply.stories or reply.briefs)
    if is_quiet and not research.first_reading(assignment).result().is_sound:
        return None
    plan = plan_by_choice(research, assignment, results, reply, briefs=briefs_allowed(assignment))
    if is_quiet and not plan.corrections:
        raise NothingNewError(plan.passed_over)
    if failure:
        plan = replace(plan, gaps=tuple(dict.fromkeys([*plan.gaps, Gap("search_failed", failure.message)])))
    return plan if plan.stories or is_quiet else None


def _ask_for_plan(
    context: RunContext, assignment: Assignment, results: list[SearchResult], wish: str, taken: frozenset[str]
) -> AgentResult:
    research = context.research
    context.say("work", "correspondent", f"Planning from {counted(len(results), 'result')}")
    asked = (assignment.question, *assignment.instructions)
    notes = [*(f"The reader asks: {one}" for one in asked if one), wish]
    if start := assignment.window.start:
        notes.append(f"The period began on {spelt_out(start.astimezone().date())}.")
    if len(assignment.focuses) > 1:
        notes.append("These are separate topics. Give each a story if it has news.")
    if research.is_briefing:
        notes.append(f"{listed_as_told(recently_told(research.told))}\nNew results:")
    prompt = context.models.prompts.prompt(
        "correspondent",
        today=context.today,
        topic=assignment.topic_in_prompts,
        count=assignment.stories,
        briefs=briefs_allowed(assignment),
        briefing=context.models.prompts.render("correspondent_briefing") if research.is_briefing else "",
        notes="".join(f"{line}\n" for line in notes if line),
        results=listed(results, written=taken),
    )
    scope = ToolScope(
        assignment.focuses[0], assignment.window, "", assignment=assignment, results=tuple(results)
    )
    tokens, tools = TOKENS_PER_STORY * (assignment.stories + 2), planning_tools(context)
    return work_on(context, AgentTask("correspondent", prompt, tokens, scope, tools, rounds=TOOL_ROUNDS))


def _room(model: Model) -> int:
    """Returns how many results the model can be shown."""
    tokens = min(model.context_tokens, model.budget.tokens_left * BUDGET_SHARE)
    return min(MOST_RESULTS, int(tokens / TOKENS_PER_RESULT))

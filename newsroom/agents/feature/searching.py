"""What the researchers of both teams do when the pages at hand do not answer."""

from newsroom.agents.context import RunContext
from newsroom.agents.tool_loop import AgentTask, work_on
from newsroom.agents.tools import ToolScope, shared_tools
from newsroom.language.words import terms
from newsroom.models.schemas import numbers_in, picked
from newsroom.records import Article, Assignment, Focus, Passage
from newsroom.text import defused

REPLY_TOKENS = 100


def without_subject(query: str, focus: Focus) -> str:
    """Every page at hand is about the subject, so its words would match anything."""
    subject = set(terms(focus.subject))
    own = " ".join(word for word in query.split() if not (terms(word) and subject.issuperset(terms(word))))
    return own if terms(own) else ""


def dig(
    context: RunContext, assignment: Assignment, *, need: str, tried: str
) -> tuple[tuple[Passage, ...], tuple[Article, ...]]:
    """The passages that the model picks from searches of its own, and the pages that those read."""
    if not context.order.searches or context.models.model("correspondent") is None:
        return (), ()
    prompt = context.models.prompts.prompt(
        "feature_researcher", topic=assignment.topic, need=defused(need), tried=defused(tried) or "nothing"
    )
    scope = ToolScope(assignment.focuses[0], assignment.window, need)
    work = work_on(
        context, AgentTask("correspondent", prompt, REPLY_TOKENS, scope, shared_tools(context), rounds=1)
    )
    return tuple(picked(work.passages, numbers_in(work.text))), work.articles

"""What the researchers of both teams do when the pages at hand do not answer."""

from newsroom.agents.assignment import Assignment
from newsroom.agents.bureau import Bureau
from newsroom.agents.citing import defused
from newsroom.agents.loop import Job, work_on
from newsroom.agents.research import Findings
from newsroom.agents.tools import Beat, shared_tools
from newsroom.evidence.words import terms
from newsroom.models.replies import whole_numbers
from newsroom.records import Article, Focus, Passage

REPLY_TOKENS = 100


def held_articles(findings: Findings) -> list[Article]:
    """Without reprints, so that a fact is credited to whoever reported it."""
    return [article for dossier in findings.dossiers for article in dossier.articles]


def without_subject(query: str, focus: Focus) -> str:
    """Every page at hand is about the subject, so its words would match anything."""
    subject = set(terms(focus.subject))
    own = " ".join(word for word in query.split() if not (terms(word) and subject.issuperset(terms(word))))
    return own if terms(own) else ""


def dig(
    bureau: Bureau, assignment: Assignment, *, need: str, tried: str
) -> tuple[tuple[Passage, ...], tuple[Article, ...]]:
    """The passages that the model picks from searches of its own, and the pages that those read."""
    if not bureau.order.searches or bureau.staff.model("correspondent") is None:
        return (), ()
    prompt = bureau.staff.prompts.render(
        "feature_researcher", topic=assignment.topic, need=defused(need), tried=defused(tried) or "nothing"
    )
    beat = Beat(assignment.focuses[0], assignment.window, need)
    work = work_on(bureau, Job("correspondent", prompt, REPLY_TOKENS, beat, shared_tools(bureau), rounds=1))
    picked = whole_numbers(work.text, most=len(work.passages))
    return tuple(work.passages[number - 1] for number in picked), work.articles

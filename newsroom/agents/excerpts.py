"""The builtin editor's node. It takes its stories together, so that none repeats another."""

from dataclasses import dataclass

from langgraph.runtime import Runtime

from newsroom.agents.context import RunContext
from newsroom.agents.editor import StoryTask
from newsroom.agents.state import EditionState, key_of
from newsroom.passages.excerpts import excerpt_story
from newsroom.passages.openings import lead_of
from newsroom.writing.pipeline import Draft, fall_back


@dataclass(frozen=True)
class ExcerptsTask:
    stories: tuple[StoryTask, ...]
    failure: str = ""
    """Why the model does not write them, if there is one."""


def excerpts(task: ExcerptsTask, runtime: Runtime[RunContext]) -> EditionState:
    return {"drafts": pick_excerpts(runtime.context, task)}


def pick_excerpts(context: RunContext, task: ExcerptsTask) -> dict[str, Draft]:
    drafts, printed = {}, list[str]()
    leads = [lead_of(one.dossier, one.assignment.focus_of(one.dossier.section)) for one in task.stories]
    for place, own in enumerate(task.stories, 1):
        # A story must not give away the news of one further down.
        avoid = [*printed, *(lead.text for lead in leads[place:] if lead)]
        focus = own.assignment.focus_of(own.dossier.section)
        story = excerpt_story(own.dossier, focus, words=own.words, avoid=avoid)
        drafts[key_of(own.dossier)] = fall_back(context, Draft(failure=task.failure), story)
        printed += [sentence.text for sentence in story.sentences] if story else []
    return drafts

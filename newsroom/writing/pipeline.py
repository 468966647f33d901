"""The one way from a model's reply to print: write, check and mend, or else fall back to excerpts.

Editions, answers, feature sections and chat revisions differ only in the functions that they pass in.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from newsroom.errors import CallError, LimitError
from newsroom.models.client import Model
from newsroom.records import Passage, Story
from newsroom.text import counted, shorten
from newsroom.writing.citations import read_copy
from newsroom.writing.context import WritingContext
from newsroom.writing.mending import mend, needs_mending
from newsroom.writing.proofreading import COPIED, Copy, finished, judged, proofread, report_faults

LIMIT_REACHED = "the run reached its limit"
# Words of evidence for each word of a story: enough for its main reports whole, or the least that will do.
EVIDENCE_PER_WORD = 15.0
SPARE_EVIDENCE_PER_WORD = 2.0
LEAST_EVIDENCE_WORDS = 120
# A story is shorter than its evidence, or it is padded.
WORDS_PER_EVIDENCE = 0.8
PROMPT_TOKENS = 700
# A word of evidence takes room in the prompt, and again in the reply.
TOKENS_PER_EVIDENCE_WORD = 3.45


@dataclass(frozen=True)
class Draft:
    """One story's progress. With `copy` it awaits the check, with `failure` excerpts; `done` ends both."""

    copy: Copy | None = None
    failure: str = ""
    story: Story | None = None
    done: bool = False
    limit: str = ""
    """The limit that stopped its writing, if one did."""
    refused: bool = False
    """The call to write it was given up."""


class Attempt(NamedTuple):
    with_tools: bool
    share: float
    """Of the usual amount of evidence."""


class Written(NamedTuple):
    text: str
    passages: Sequence[Passage]
    words: int
    """The length that was asked for."""
    fitted: bool = False
    """The prompt is known to have fitted the model."""


def story_cost(words: int) -> int:
    """Returns about how many tokens it takes to write and check a story, on the least evidence."""
    return PROMPT_TOKENS + 13 * words


def evidence_that_fits(model: Model) -> int:
    """How many words of evidence one prompt can show the model."""
    return max(LEAST_EVIDENCE_WORDS, int((model.context_tokens - PROMPT_TOKENS) / TOKENS_PER_EVIDENCE_WORD))


def evidence_for_a_story(model: Model, words: int, tokens: float) -> int:
    """Returns how many words of evidence a story of this length gets, if it may spend so many `tokens`."""
    wanted = words * SPARE_EVIDENCE_PER_WORD
    if model.is_roomy:
        afforded = wanted + (tokens - story_cost(words)) / TOKENS_PER_EVIDENCE_WORD
        wanted = max(wanted, min(words * EVIDENCE_PER_WORD, afforded))
    return int(min(max(LEAST_EVIDENCE_WORDS, wanted), evidence_that_fits(model)))


def write_draft(
    context: WritingContext,
    model: Model,
    compose: Callable[[Attempt], Written | None],
    earlier: Story | None = None,
    *,
    news: bool = True,
    titled: bool = True,
) -> Draft:
    """Returns a draft that the rules have read, but not yet the judge.

    `compose` asks the model, or gives None if there is nothing to write. `earlier` is a version that passed.
    """
    copy, attempt = Copy("", (), ()), Attempt(with_tools=True, share=1)
    try:
        # A second try has no tools, which confuse small models, and less evidence if that was too long.
        for _ in range(2):
            if (written := compose(attempt)) is None:
                break
            copy = proofread(
                *read_copy(written.text, written.passages, titled=titled),
                written.passages,
                words=written.words,
                news=news,
            )
            if copy.sentences:
                break
            attempt = Attempt(with_tools=False, share=1 if written.fitted else 0.5)
    except LimitError as error:
        return stopped_by(error.message, earlier)
    except CallError as error:
        return replace(given_up(error.reason, earlier), refused=True)
    report_faults(context, None, copy)
    return Draft(copy, story=earlier)


def next_step(draft: Draft) -> Literal["check", "mend", "fall_back"] | None:
    """Returns what the draft needs next, or None if it is done. Mending comes first, to save a check."""
    if draft.done:
        return None
    if draft.copy is None or draft.failure:
        return "fall_back"
    return "mend" if needs_mending(draft.copy) else "check"


def settle_draft(context: WritingContext, model: Model, draft: Draft, tell: Callable[[Copy], Story]) -> Draft:
    """Checks and mends the draft until it is done, or has a failure and waits for excerpts."""
    while (step := next_step(draft)) in ("check", "mend"):
        is_check = step == "check"
        draft = check_draft(context, draft, tell) if is_check else mend_draft(context, model, draft)
    return draft


def mend_draft(context: WritingContext, model: Model, draft: Draft) -> Draft:
    assert draft.copy is not None
    try:
        return replace(draft, copy=mend(context, model, draft.copy))
    except LimitError as error:
        return stopped_by(error.message, draft.story)


def check_draft(context: WritingContext, draft: Draft, tell: Callable[[Copy], Story]) -> Draft:
    """Returns the draft judged and, unless it needs mending, finished. `tell` makes a story of its copy."""
    copy = draft.copy
    assert copy is not None
    is_past_saving = not copy.kept or (copy.failure and copy.sentences[0].reason != COPIED)
    try:
        if not (copy.judged or is_past_saving):
            (copy,) = judged(context, [copy])
    except LimitError as error:
        return stopped_by(error.message, draft.story)
    if needs_mending(copy):
        return replace(draft, copy=copy)
    copy = finished(copy)
    story = None if copy.failure else tell(copy)
    title = (
        f"“{shorten(named, 120)}”" if (named := story.headline if story else copy.headline) else "The draft"
    )
    if story and not story.excerpts:
        context.say(
            "verdict", "fact check", f"{title}: {counted(len(copy.kept), 'sentence')} kept, {copy.cut} cut"
        )
        return Draft(copy, story=story, done=True)
    failure = copy.failure or "the model only copied its sources"
    context.say("verdict", "fact check", f"{title} cannot run as written: {failure}")
    return given_up(failure, draft.story, copy)


def given_up(failure: str, earlier: Story | None, copy: Copy | None = None) -> Draft:
    """Waiting for excerpts, unless it was a rewrite: that leaves the version that passed."""
    return Draft(story=earlier, done=True) if earlier else Draft(copy, failure)


def stopped_by(limit: str, earlier: Story | None = None) -> Draft:
    return replace(given_up(LIMIT_REACHED, earlier), limit=limit)


def fall_back(context: WritingContext, draft: Draft, excerpts: Story | None) -> Draft:
    """The draft, finished with its sources' own sentences, or with no story if none is fit to print."""
    if excerpts:
        context.say(
            "done",
            "editor",
            f"“{shorten(excerpts.headline, 120)}”: {counted(len(excerpts.sentences), 'excerpt')}",
        )
    return replace(draft, story=excerpts, done=True)


def limits_met(drafts: Iterable[Draft]) -> frozenset[str]:
    return frozenset(draft.limit for draft in drafts if draft.limit)

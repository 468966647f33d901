"""Two readers may change a finished edition: the supervisor's model, and the user under `--review`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from langgraph.runtime import Runtime

from newsroom.agents.context import RunContext
from newsroom.agents.page import stories_to_run
from newsroom.agents.state import AD, ANSWER, BRIEFS, OPENING, EditionState, SentBack, key_of, written
from newsroom.checking.judge import MOST_HEADLINE_CHARACTERS
from newsroom.errors import LimitError
from newsroom.language.injection import addresses_a_model
from newsroom.models.schemas import Numbers, Phrase, Schema, numbers_in, picked
from newsroom.options import Decision
from newsroom.passages.whole_reports import MOST_REPORTS
from newsroom.records import Article, Dossier, Sentence, Source, Story
from newsroom.research.plan import by_section
from newsroom.text import counted, defused, shorten
from newsroom.writing.cuts import without
from newsroom.writing.summaries import Summaries

REPLY_TOKENS = 400
MOST_NOTE_CHARACTERS = 400
REWRITE = '"rewrite": {"a story\'s number": "your note to its editor"}, only where a cut cannot mend it'
RESEARCH = '"research": what the correspondent must search for, only if major news is plainly missing'


class _PagePart(NamedTuple):
    key: str
    heading: str
    sentences: Sequence[Sentence]
    reports: Sequence[Article] = ()
    """What its writer was given."""


class ReviewReply(Schema):
    cut: Numbers = []
    drop: Numbers = []
    order: Numbers = []
    rewrite: dict[str, Phrase] = {}
    research: Phrase = ""
    reason: Phrase = ""


def awaits_review(state: EditionState, context: RunContext) -> bool:
    """Says whether a capable supervisor has yet to read what a model wrote."""
    is_prose = any(not story.excerpts for _, story in written(state))
    return is_prose and context.capable("supervisor") is not None and not state.get("reviewed")


def review(state: EditionState, runtime: Runtime[RunContext]) -> EditionState:
    """Reads the whole edition once, and returns the cuts, the order, and any work to do again."""
    context = runtime.context
    if (model := context.capable("supervisor")) is None:
        return {"reviewed": True}
    told, parts = written(state), _parts(state)
    may_research = context.order.searches and context.capable("correspondent") is not None
    context.say("work", "supervisor", "Reading the whole edition")
    try:
        reply = model.ask(
            "supervisor_review",
            max_tokens=REPLY_TOKENS,
            request=context.order.request or state["assignment"].topic_in_prompts,
            today=context.today,
            failures="".join(f"Research: {defused(gap.public_wording)}\n" for gap in state["plan"].gaps),
            edition=_numbered(parts),
            moves="\n".join([REWRITE, RESEARCH] if may_research else [REWRITE]),
        )
    except LimitError as error:
        return {"reviewed": True, "shortfalls": frozenset({error.message})}
    said = context.read_reply("supervisor", reply, ReviewReply)
    cuts = _cuts(parts, said.cut, told)
    dossiers = [dossier for dossier, _ in told]
    # A model that rejects every story is not believed.
    dropped = picked(dossiers, said.drop) if len(picked(dossiers, said.drop)) < len(dossiers) else []
    notes = _notes([pair for pair in told if pair[0] not in dropped], dossiers, said, cuts)
    sent_back = [SentBack("editor", notes)] if notes else []
    if may_research and said.research:
        sent_back.append(SentBack("correspondent", (("", shorten(said.research, MOST_NOTE_CHARACTERS)),)))
    order = list(dict.fromkeys([*picked(dossiers, said.order), *dossiers]))
    changes = [
        *([f"cutting {counted(sum(map(len, cuts.values())), 'sentence')}"] if cuts else []),
        *(f"dropping “{shorten(dossier.headline, 80)}”" for dossier in dropped),
        *(["changing the order"] if order != dossiers else []),
    ]
    if changes or not sent_back:
        why = f": {shorten(said.reason, MOST_NOTE_CHARACTERS)}" if said.reason else ""
        context.say("decision", "supervisor", f"Read the whole, {', '.join(changes) or 'and it stands'}{why}")
    stories = by_section(list(dict.fromkeys([*order, *state["plan"].stories])), state["assignment"])
    return {
        "reviewed": True,
        "cuts": cuts,
        "dropped": frozenset(map(key_of, dropped)),
        "plan": replace(state["plan"], stories=stories),
        "sent_back": tuple(sent_back),
    }


def _parts(state: EditionState) -> list[_PagePart]:
    """Returns each part of the page that has sentences, in the order printed."""
    short, ad, answer = state.get("summaries", Summaries()), state.get("ad_draft"), state.get("answer")
    parts = [
        _PagePart(OPENING, OPENING, short.opening.kept),
        _PagePart(ANSWER, ANSWER, answer.story.sentences if answer and answer.story else ()),
        *(
            _PagePart(
                key_of(one), f"Story {n}: {story.headline}", story.sentences, (*one.articles, *one.background)
            )
            for n, (one, story) in enumerate(written(state), 1)
        ),
        _PagePart(BRIEFS, BRIEFS, short.briefs.kept),
        _PagePart(AD, AD, ad.copy.kept if ad and ad.copy and not ad.fallback.sponsored else ()),
    ]
    return [part for part in parts if part.sentences]


def _cuts(
    parts: Sequence[_PagePart], numbers: Sequence[int], told: Sequence[tuple[Dossier, Story]]
) -> dict[str, frozenset[str]]:
    """Returns the texts to cut from each part. A source's own correction is never one of them."""
    amendments = {
        passage.text for dossier, _ in told for one in dossier.articles for passage in one.amendments
    }
    cuts: dict[str, frozenset[str]] = {}
    for key, text in picked([(part.key, one.text) for part in parts for one in part.sentences], numbers):
        if text not in amendments:
            cuts[key] = cuts.get(key, frozenset()) | {text}
    return cuts


def _numbered(parts: Sequence[_PagePart]) -> str:
    lines, numbers = [], count(1)
    for _, heading, sentences, reports in parts:
        lines.append(f"\n{defused(heading)}")
        for sentence in sentences:
            reported = _reported(passage.source for passage in sentence.citations)
            lines.append(f"[{next(numbers)}] {defused(sentence.text)}{reported}")
        lines += (
            f"A report's headline: {defused(shorten(one.title, MOST_HEADLINE_CHARACTERS))}{_reported([one])}"
            for one in (report.source for report in reports[:MOST_REPORTS])
            if one.title and not addresses_a_model(one.title)
        )
    return "\n".join(lines).strip()


def _reported(sources: Iterable[Source]) -> str:
    """Returns the day of the newest source, in brackets, or nothing if none is dated."""
    days = [source.published for source in sources if source.published]
    return f" (reported {max(days, key=lambda one: one.at).day:%a %d %b})" if days else ""


def _notes(
    kept: Sequence[tuple[Dossier, Story]],
    numbered: Sequence[Dossier],
    said: ReviewReply,
    cuts: dict[str, frozenset[str]],
) -> tuple[tuple[str, str], ...]:
    """Returns the notes for the editor. A story also goes back if a cut would take more than it names."""
    asked = {
        dossier: shorten(note, MOST_NOTE_CHARACTERS)
        for number, note in said.rewrite.items()
        for dossier in picked(numbered, numbers_in(number))
    }
    notes = []
    for dossier, story in kept:
        cut = cuts.get(key_of(dossier), frozenset())
        named = [sentence.text for sentence in story.sentences if sentence.text in cut]
        takes_more = len(without(story.sentences, cut)) < len(story.sentences) - len(named)
        if asked.get(dossier) or takes_more or story.sentences[0].text in cut:
            leave_out = f"Leave out: {' '.join(named)} {shorten(said.reason, MOST_NOTE_CHARACTERS)}"
            note = f"{asked.get(dossier, '')} {leave_out if named else ''}"
            notes.append((key_of(dossier), note.strip()))
    return tuple(notes)


def revise(state: EditionState, decision: Decision) -> EditionState:
    """Returns the update for the user's note or drop."""
    dossiers = [dossier for dossier, _ in stories_to_run(state)]
    keys = [key_of(dossier) for dossier in picked(dossiers, decision.stories) or dossiers]
    if decision.action == "note":
        return {"sent_back": (SentBack("editor", tuple((key, decision.note) for key in keys)),)}
    return {"dropped": frozenset(keys)}

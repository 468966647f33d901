"""Two readers may change a finished edition: the supervisor's model, and the user under `--review`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from langgraph.runtime import Runtime

from newsroom.agents.context import RunContext
from newsroom.agents.page import stories_to_run
from newsroom.agents.state import EditionState, SentBack, key_of, written
from newsroom.errors import LimitError
from newsroom.models.schemas import Numbers, Phrase, Schema, numbers_in, picked
from newsroom.options import Decision
from newsroom.records import Dossier, Sentence, Story
from newsroom.research.plan import by_section
from newsroom.text import counted, defused, shorten
from newsroom.writing.cuts import without
from newsroom.writing.summaries import Summaries

REPLY_TOKENS = 400
MOST_NOTE_CHARACTERS = 400
REWRITE = '"rewrite": {"a story\'s number": "your note to its editor"}, only where a cut cannot mend it'
RESEARCH = '"research": what the correspondent must search for, only if major news is plainly missing'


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
    sentences = [sentence for _, own in parts for sentence in own]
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
    amendments = {passage.text for d, _ in told for one in d.articles for passage in one.amendments}
    cut = frozenset(sentence.text for sentence in picked(sentences, said.cut)) - amendments
    dossiers = [dossier for dossier, _ in told]
    # A model that rejects every story is not believed.
    dropped = picked(dossiers, said.drop) if len(picked(dossiers, said.drop)) < len(dossiers) else []
    notes = _notes([pair for pair in told if pair[0] not in dropped], dossiers, said, cut)
    sent_back = [SentBack("editor", notes)] if notes else []
    if may_research and said.research:
        sent_back.append(SentBack("correspondent", (("", shorten(said.research, MOST_NOTE_CHARACTERS)),)))
    order = list(dict.fromkeys([*picked(dossiers, said.order), *dossiers]))
    changes = [
        *([f"cutting {counted(len(cut), 'sentence')}"] if cut else []),
        *(f"dropping “{shorten(dossier.headline, 80)}”" for dossier in dropped),
        *(["changing the order"] if order != dossiers else []),
    ]
    if changes or not sent_back:
        why = f": {shorten(said.reason, MOST_NOTE_CHARACTERS)}" if said.reason else ""
        context.say("decision", "supervisor", f"Read the whole, {', '.join(changes) or 'and it stands'}{why}")
    stories = by_section(list(dict.fromkeys([*order, *state["plan"].stories])), state["assignment"])
    return {
        "reviewed": True,
        "cut": cut,
        "dropped": frozenset(map(key_of, dropped)),
        "plan": replace(state["plan"], stories=stories),
        "sent_back": tuple(sent_back),
    }


def _parts(state: EditionState) -> list[tuple[str, Sequence[Sentence]]]:
    """Returns each part of the page under its heading, in the order printed."""
    short, ad, answer = state.get("summaries", Summaries()), state.get("ad_draft"), state.get("answer")
    parts: list[tuple[str, Sequence[Sentence]]] = [
        ("Opening", short.opening.kept),
        ("Answer", answer.story.sentences if answer and answer.story else ()),
        *(
            (f"Story {n}: {story.headline}", story.sentences)
            for n, (_, story) in enumerate(written(state), 1)
        ),
        ("In brief", short.briefs.kept),
        ("The edition's own ad", ad.copy.kept if ad and ad.copy and not ad.fallback.sponsored else ()),
    ]
    return [(heading, sentences) for heading, sentences in parts if sentences]


def _numbered(parts: Sequence[tuple[str, Sequence[Sentence]]]) -> str:
    lines, numbers = [], count(1)
    for heading, sentences in parts:
        lines.append(f"\n{defused(heading)}")
        for sentence in sentences:
            days = [passage.source.published for passage in sentence.citations if passage.source.published]
            reported = f" (reported {max(days, key=lambda one: one.at).day:%a %d %b})" if days else ""
            lines.append(f"[{next(numbers)}] {defused(sentence.text)}{reported}")
    return "\n".join(lines).strip()


def _notes(
    kept: Sequence[tuple[Dossier, Story]], numbered: Sequence[Dossier], said: ReviewReply, cut: frozenset[str]
) -> tuple[tuple[str, str], ...]:
    """Returns the notes for the editor. A story also goes back if a cut would take more than it names."""
    asked = {
        dossier: shorten(note, MOST_NOTE_CHARACTERS)
        for number, note in said.rewrite.items()
        for dossier in picked(numbered, numbers_in(number))
    }
    notes = []
    for dossier, story in kept:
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

"""The editor's desk: rewrites, drops and translates stories. Whatever is rewritten is checked again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from langgraph.types import Command

from newsroom.agents.chat import intents, remarks
from newsroom.agents.chat.state import ChatReply, working_copy
from newsroom.agents.chat.turn import AgentTurn
from newsroom.agents.feature.printing import MOST_HEADLINE_PASSAGES, cited
from newsroom.agents.tool_loop import Choice
from newsroom.agents.tools import Action
from newsroom.budget import in_background
from newsroom.errors import LimitError
from newsroom.language.codes import known_code, language_name
from newsroom.language.words import word_count
from newsroom.models.replies import string, whole_numbers
from newsroom.options import RANGES
from newsroom.passages.selection import best_passages, select_passages
from newsroom.records import Article, CheckReport, Dossier, Edition, Focus, Passage, Story
from newsroom.research.assignment import STYLES
from newsroom.text import counted
from newsroom.writing import answers, proofreading
from newsroom.writing.assembly import tally
from newsroom.writing.citations import closest_passages, defused, numbered, read_copy
from newsroom.writing.proofreading import Copy, tokens_for
from newsroom.writing.translation import translate

SHORTER, LONGER = 0.6, 1.6
LEAST_WORDS = 20
AT_ONCE = 6
WHICH_STORY = "Which story do you mean?"
ACTIONS = (
    Action(
        "revise",
        'Rewrite as the reader asks. stories: their numbers, or "all". words: the new length in all, or "".',
        ("stories", "words"),
    ),
    Action("drop", "Remove the stories with these numbers.", ("stories",)),
    Action("translate", "Translate everything into this language.", ("language",)),
    Action("undo", "Take back the last change."),
)


@dataclass(frozen=True)
class Rewrite:
    story: Story
    copy: Copy | None = None
    failure: str = ""
    """Why the story is the old one, at most trimmed."""


def edit(turn: AgentTurn) -> Command[str]:
    message, edition = turn.wish, working_copy(turn.talk)
    turn.context.say("work", "editor", "Reading your note")
    work = turn.consult(turn.prompt("chat_editor"), actions=ACTIONS)
    if instead := turn.unless_mine(work):
        return instead
    if edition is None:
        return turn.reply(ChatReply(remarks.NOTHING_TO_CHANGE))
    return turn.reply(_carry_out(turn, edition, work.choice or intents.edit_wanted(message)))


def _carry_out(turn: AgentTurn, edition: Edition, choice: Choice) -> ChatReply:
    if choice.name == "undo":
        if (previous := turn.talk["previous"]) is None:
            return ChatReply("There is nothing to undo.")
        return ChatReply("Here it is as it was.", revision=revised(turn, previous, previous.stories))
    if choice.name == "translate":
        return _translate(turn, edition, string(choice.arguments.get("language")))
    count = len(edition.stories)
    numbers = whole_numbers(choice.arguments.get("stories"), most=RANGES["stories"][1])
    numbers = numbers or intents.story_numbers(turn.wish, count)
    if not numbers and string(choice.arguments.get("stories")).lower() != "all":
        numbers = intents.stories_by_subject(turn.wish, [story.headline for story in edition.stories])
    if any(not 1 <= number <= count for number in numbers):
        return ChatReply(f"There {'is' if count == 1 else 'are'} only {counted(count, 'story', 'stories')}.")
    if choice.name == "drop":
        return _drop(turn, edition, numbers)
    return _revise(turn, edition, numbers or range(1, count + 1), choice)


def revised(turn: AgentTurn, edition: Edition, stories: Sequence[Story]) -> Edition:
    """A new edition, so that the old one stays in the archive."""
    titled = edition.kind in ("feature", "answer") or edition.headline != edition.stories[0].headline
    excerpts = any(story.excerpts for story in stories)
    gaps = tuple(gap for gap in edition.gaps if excerpts or " as excerpts, because " not in gap)
    return replace(
        edition,
        id=turn.context.run_id,
        stories=tuple(stories),
        headline=edition.headline if titled else stories[0].headline,
        gaps=gaps,
        status="partial" if edition.status == "partial" and gaps else "complete",
    )


def _drop(turn: AgentTurn, edition: Edition, numbers: Sequence[int]) -> ChatReply:
    kept = [story for number, story in enumerate(edition.stories, 1) if number not in numbers]
    if not numbers or not kept:
        return ChatReply("That would leave no story." if numbers else WHICH_STORY)
    revision = revised(turn, edition, kept)
    if edition.kind == "feature" and not _headline_stands(edition, kept):
        revision = replace(revision, headline=kept[0].headline or edition.topic)
    return ChatReply(f"I dropped {_named(numbers)}.", revision=revision)


def _headline_stands(feature: Edition, kept: Sequence[Story]) -> bool:
    """Whether the sections that are left still cite what the feature's headline rests on."""
    before = [passage for story in feature.stories for passage in cited(story)]
    evidence = closest_passages(feature.headline, before, most=MOST_HEADLINE_PASSAGES)
    return {passage for story in kept for passage in cited(story)}.issuperset(evidence)


def _translate(turn: AgentTurn, edition: Edition, language: str) -> ChatReply:
    if not (code := known_code(language)):
        return ChatReply("Which language would you like?")
    if code == edition.language:
        return ChatReply(f"It is in {language_name(code)} already.")
    fresh = replace(revised(turn, edition, edition.stories), status="complete", language=code)
    done = translate(turn.context, fresh, [True] * len(fresh.stories))
    note = f"Here it is in {language_name(code)}."
    note += " Quotations stay in their own words." * any(s.excerpt for t in done.stories for s in t.sentences)
    if done.status == "partial":
        return ChatReply(f"{note} {done.gaps[-1]}", revision=done, status="partial")
    return ChatReply(note, revision=replace(done, status="partial") if edition.status == "partial" else done)


def _length(stories: Sequence[Story]) -> int:
    return sum(word_count(sentence.text) for story in stories for sentence in story.sentences)


def _scale(message: str, choice: Choice, length: int) -> float:
    """The reader's own figure counts first, then the model's, then "shorter" or "longer"."""
    most = RANGES["words"][1]
    said = [figure.replace(",", "") for figure in intents.WORDS.findall(message)]
    usual = SHORTER if intents.SHORTER.search(message) else LONGER if intents.LONGER.search(message) else 1
    if figures := whole_numbers(said, most=most):
        return figures[0] / max(1, length)
    scale = next((n / max(1, length) for n in whole_numbers(choice.arguments.get("words"), most=most)), usual)
    # A model's figure may refine the reader's word, but not contradict it.
    return scale if usual == 1 or (scale - 1) * (usual - 1) > 0 else usual


def _revise(turn: AgentTurn, edition: Edition, numbers: Sequence[int], choice: Choice) -> ChatReply:
    context, chosen = turn.context, [edition.stories[number - 1] for number in numbers]
    scale = _scale(turn.wish, choice, _length(chosen))
    articles = turn.chat_context.library.shelf(context, edition, turn.talk["answer"]).articles
    rewrites: list[Rewrite] = []
    for start in range(0, len(chosen), AT_ONCE):
        jobs = [partial(_rewrite, turn, edition, s, articles, scale) for s in chosen[start : start + AT_ONCE]]
        rewrites += [future.result() for future in list(map(in_background, jobs))]
    by_number = dict(zip(numbers, rewrites, strict=True))
    stories = [by_number[n].story if n in by_number else story for n, story in enumerate(edition.stories, 1)]

    notes = []
    for reason in dict.fromkeys(rewrite.failure for rewrite in rewrites if rewrite.failure):
        failed = [number for number, rewrite in by_number.items() if rewrite.failure == reason]
        trimmed = any(stories[number - 1] != edition.stories[number - 1] for number in failed)
        notes.append(
            f"I could not rewrite {_named(failed)}: {reason}." + " I cut from the end instead." * trimmed
        )
    if tuple(stories) == edition.stories:
        return ChatReply(" ".join([*notes, "Nothing has changed."]), status="partial")

    revision = revised(turn, edition, stories)
    if copies := [rewrite.copy for rewrite in rewrites if rewrite.copy and not rewrite.failure]:
        old, new = edition.checks, tally(copies)
        layers = tuple(dict.fromkeys(old.layers + new.layers))
        checks = CheckReport(layers, old.mended + new.mended, old.cut + new.cut)
        revision = replace(revision, writer=turn.model.name, checks=checks)
    foreign = [
        n in by_number
        and not by_number[n].failure
        and answers.written_in(story, articles) != edition.language
        for n, story in enumerate(stories, 1)
    ]
    if any(foreign):
        revision = translate(context, revision, foreign)
    account = f"It now has {_length(revision.stories):,} words; it had {_length(edition.stories):,}."
    return ChatReply(
        " ".join([*notes, account]), revision=revision, status="partial" if notes else "complete"
    )


def _rewrite(
    turn: AgentTurn, edition: Edition, story: Story, articles: Sequence[Article], scale: float
) -> Rewrite:
    context, model = turn.context, turn.model
    words = max(LEAST_WORDS, round(scale * _length([story])))
    passages = _evidence(turn, story, articles, words if scale >= 1 else 0)
    context.say("work", "editor", f"Rewriting “{story.headline}” in about {words} words")
    copy = None
    try:
        if passages:
            reply = model.ask(
                "chat_revise",
                max_tokens=tokens_for(words),
                passages=numbered(passages),
                story="\n".join([defused(story.headline), *(defused(s.text) for s in story.sentences)]),
                wish=turn.wish,
                words=words,
                style=context.voice(edition.style if edition.style in STYLES else "wire"),
            )
            headline, sentences = read_copy(reply, passages)
            headline = "" if edition.kind == "answer" else headline
            copy = answers.proofread_sentences(context, headline, sentences, passages, words=words)
            copy = proofreading.verify(context, model, copy)
        failure = copy.failure if copy else "it has no text to work from"
    except LimitError as error:
        failure = error.message[:1].lower() + error.message[1:].rstrip(".")
    if failure or copy is None:
        return Rewrite(_trimmed(story, words) if scale < 1 else story, copy, failure)
    written = replace(story, headline=copy.headline or story.headline, sentences=copy.kept)
    if edition.kind == "answer":
        written = answers.story_from(story.headline, copy.kept)
    return Rewrite(_trimmed(written, words) if scale < 1 else written, copy)


def _evidence(turn: AgentTurn, story: Story, articles: Sequence[Article], more_for: int) -> list[Passage]:
    """What the story cites and, unless it is to shrink, what the reader asks about and what adds most."""
    passages = cited(story)
    if more_for:
        room = answers.evidence_words(turn.model, more_for) // 2
        last = [exchange.subject for exchange in turn.talk["history"][-1:]]
        for question in filter(None, [intents.subject_of(turn.wish), *last]):
            passages += best_passages(question, articles, words=room // 2)
        urls = {source.url for source in story.sources} | {passage.source.url for passage in passages[:1]}
        if own := tuple(article for article in articles if article.source.url in urls):
            known = tuple(passage.text for passage in passages)
            passages += select_passages(Dossier(own, known=known), Focus(), words=room)
    return list(dict.fromkeys(passages))


def _trimmed(story: Story, words: int) -> Story:
    """News is written to be cut from the end, and what remains has been checked."""
    kept = list(story.sentences)
    while len(kept) > 1 and _length([replace(story, sentences=tuple(kept))]) > words * 1.1:
        kept.pop()
    return replace(story, sentences=tuple(kept))


def _named(numbers: Sequence[int]) -> str:
    *others, last = map(str, sorted(numbers))
    return f"stories {', '.join(others)} and {last}" if others else f"story {last}"

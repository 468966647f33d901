"""The editor's desk: rewrites, drops and translates stories. Whatever is rewritten is checked again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from langgraph.types import Command

from newsroom.agents import answering, copydesk
from newsroom.agents.assignment import STYLES
from newsroom.agents.chat import remarks, wishes
from newsroom.agents.chat.handoffs import Sitting
from newsroom.agents.chat.state import Reply, working_copy
from newsroom.agents.citing import closest_passages, defused, numbered, read_copy
from newsroom.agents.copydesk import Copy, tokens_for
from newsroom.agents.feature.proofs import MOST_HEADLINE_PASSAGES, cited
from newsroom.agents.loop import Choice
from newsroom.agents.makeup import tally
from newsroom.agents.tools import Action
from newsroom.agents.translator import translate
from newsroom.errors import LimitError
from newsroom.evidence.passages import best_passages, select_passages
from newsroom.evidence.words import word_count
from newsroom.languages import known_code, language_name
from newsroom.limits import in_background
from newsroom.models.replies import string, whole_numbers
from newsroom.orders import RANGES
from newsroom.records import Article, CheckReport, Dossier, Edition, Focus, Passage, Story
from newsroom.text import counted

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


def edit(sitting: Sitting) -> Command[str]:
    message, edition = sitting.wish, working_copy(sitting.talk)
    sitting.bureau.say("work", "editor", "Reading your note")
    work = sitting.consult(sitting.prompt("chat_editor"), actions=ACTIONS)
    if instead := sitting.unless_mine(work):
        return instead
    if edition is None:
        return sitting.reply(Reply(remarks.NOTHING_TO_CHANGE))
    return sitting.reply(_carry_out(sitting, edition, work.choice or wishes.edit_wanted(message)))


def _carry_out(sitting: Sitting, edition: Edition, choice: Choice) -> Reply:
    if choice.name == "undo":
        if (previous := sitting.talk["previous"]) is None:
            return Reply("There is nothing to undo.")
        return Reply("Here it is as it was.", revision=revised(sitting, previous, previous.stories))
    if choice.name == "translate":
        return _translate(sitting, edition, string(choice.arguments.get("language")))
    count = len(edition.stories)
    numbers = whole_numbers(choice.arguments.get("stories"), most=RANGES["stories"][1])
    numbers = numbers or wishes.story_numbers(sitting.wish, count)
    if not numbers and string(choice.arguments.get("stories")).lower() != "all":
        numbers = wishes.stories_by_subject(sitting.wish, [story.headline for story in edition.stories])
    if any(not 1 <= number <= count for number in numbers):
        return Reply(f"There {'is' if count == 1 else 'are'} only {counted(count, 'story', 'stories')}.")
    if choice.name == "drop":
        return _drop(sitting, edition, numbers)
    return _revise(sitting, edition, numbers or range(1, count + 1), choice)


def revised(sitting: Sitting, edition: Edition, stories: Sequence[Story]) -> Edition:
    """A new edition, so that the old one stays in the archive."""
    titled = edition.kind in ("feature", "answer") or edition.headline != edition.stories[0].headline
    excerpts = any(story.excerpts for story in stories)
    gaps = tuple(gap for gap in edition.gaps if excerpts or " as excerpts, because " not in gap)
    return replace(
        edition,
        id=sitting.bureau.run_id,
        stories=tuple(stories),
        headline=edition.headline if titled else stories[0].headline,
        gaps=gaps,
        status="partial" if edition.status == "partial" and gaps else "complete",
    )


def _drop(sitting: Sitting, edition: Edition, numbers: Sequence[int]) -> Reply:
    kept = [story for number, story in enumerate(edition.stories, 1) if number not in numbers]
    if not numbers or not kept:
        return Reply("That would leave no story." if numbers else WHICH_STORY)
    revision = revised(sitting, edition, kept)
    if edition.kind == "feature" and not _headline_stands(edition, kept):
        revision = replace(revision, headline=kept[0].headline or edition.topic)
    return Reply(f"I dropped {_named(numbers)}.", revision=revision)


def _headline_stands(feature: Edition, kept: Sequence[Story]) -> bool:
    """Whether the sections that are left still cite what the feature's headline rests on."""
    before = [passage for story in feature.stories for passage in cited(story)]
    evidence = closest_passages(feature.headline, before, most=MOST_HEADLINE_PASSAGES)
    return {passage for story in kept for passage in cited(story)}.issuperset(evidence)


def _translate(sitting: Sitting, edition: Edition, language: str) -> Reply:
    if not (code := known_code(language)):
        return Reply("Which language would you like?")
    if code == edition.language:
        return Reply(f"It is in {language_name(code)} already.")
    fresh = replace(revised(sitting, edition, edition.stories), status="complete", language=code)
    done = translate(sitting.bureau, fresh, [True] * len(fresh.stories))
    note = f"Here it is in {language_name(code)}."
    note += " Quotations stay in their own words." * any(s.excerpt for t in done.stories for s in t.sentences)
    if done.status == "partial":
        return Reply(f"{note} {done.gaps[-1]}", revision=done, status="partial")
    return Reply(note, revision=replace(done, status="partial") if edition.status == "partial" else done)


def _length(stories: Sequence[Story]) -> int:
    return sum(word_count(sentence.text) for story in stories for sentence in story.sentences)


def _scale(message: str, choice: Choice, length: int) -> float:
    """The reader's own figure counts first, then the model's, then "shorter" or "longer"."""
    most = RANGES["words"][1]
    said = [figure.replace(",", "") for figure in wishes.WORDS.findall(message)]
    usual = SHORTER if wishes.SHORTER.search(message) else LONGER if wishes.LONGER.search(message) else 1
    if figures := whole_numbers(said, most=most):
        return figures[0] / max(1, length)
    scale = next((n / max(1, length) for n in whole_numbers(choice.arguments.get("words"), most=most)), usual)
    # A model's figure may refine the reader's word, but not contradict it.
    return scale if usual == 1 or (scale - 1) * (usual - 1) > 0 else usual


def _revise(sitting: Sitting, edition: Edition, numbers: Sequence[int], choice: Choice) -> Reply:
    bureau, chosen = sitting.bureau, [edition.stories[number - 1] for number in numbers]
    scale = _scale(sitting.wish, choice, _length(chosen))
    articles = sitting.room.library.shelf(bureau, edition, sitting.talk["answer"]).articles
    rewrites: list[Rewrite] = []
    for start in range(0, len(chosen), AT_ONCE):
        jobs = [
            partial(_rewrite, sitting, edition, s, articles, scale) for s in chosen[start : start + AT_ONCE]
        ]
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
        return Reply(" ".join([*notes, "Nothing has changed."]), status="partial")

    revision = revised(sitting, edition, stories)
    if copies := [rewrite.copy for rewrite in rewrites if rewrite.copy and not rewrite.failure]:
        old, new = edition.checks, tally(copies)
        layers = tuple(dict.fromkeys(old.layers + new.layers))
        checks = CheckReport(layers, old.mended + new.mended, old.cut + new.cut)
        revision = replace(revision, writer=sitting.model.name, checks=checks)
    foreign = [
        n in by_number
        and not by_number[n].failure
        and answering.written_in(story, articles) != edition.language
        for n, story in enumerate(stories, 1)
    ]
    if any(foreign):
        revision = translate(bureau, revision, foreign)
    account = f"It now has {_length(revision.stories):,} words; it had {_length(edition.stories):,}."
    return Reply(" ".join([*notes, account]), revision=revision, status="partial" if notes else "complete")


def _rewrite(
    sitting: Sitting, edition: Edition, story: Story, articles: Sequence[Article], scale: float
) -> Rewrite:
    bureau, model = sitting.bureau, sitting.model
    words = max(LEAST_WORDS, round(scale * _length([story])))
    passages = _evidence(sitting, story, articles, words if scale >= 1 else 0)
    bureau.say("work", "editor", f"Rewriting “{story.headline}” in about {words} words")
    copy = None
    try:
        if passages:
            reply = model.ask(
                "chat_revise",
                max_tokens=tokens_for(words),
                passages=numbered(passages),
                story="\n".join([defused(story.headline), *(defused(s.text) for s in story.sentences)]),
                wish=sitting.wish,
                words=words,
                style=bureau.voice(edition.style if edition.style in STYLES else "wire"),
            )
            headline, sentences = read_copy(reply, passages)
            headline = "" if edition.kind == "answer" else headline
            copy = answering.proofread_sentences(bureau, headline, sentences, passages, words=words)
            copy = copydesk.verify(bureau, model, copy)
        failure = copy.failure if copy else "it has no text to work from"
    except LimitError as error:
        failure = error.message[:1].lower() + error.message[1:].rstrip(".")
    if failure or copy is None:
        return Rewrite(_trimmed(story, words) if scale < 1 else story, copy, failure)
    written = replace(story, headline=copy.headline or story.headline, sentences=copy.kept)
    if edition.kind == "answer":
        written = answering.story_from(story.headline, copy.kept)
    return Rewrite(_trimmed(written, words) if scale < 1 else written, copy)


def _evidence(sitting: Sitting, story: Story, articles: Sequence[Article], more_for: int) -> list[Passage]:
    """What the story cites and, unless it is to shrink, what the reader asks about and what adds most."""
    passages = cited(story)
    if more_for:
        room = answering.evidence_words(sitting.model, more_for) // 2
        last = [exchange.subject for exchange in sitting.talk["history"][-1:]]
        for question in filter(None, [wishes.subject_of(sitting.wish), *last]):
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

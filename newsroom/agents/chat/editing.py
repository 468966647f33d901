"""The editor's desk: rewrites, drops and translates stories. Whatever is rewritten is checked again."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from langgraph.types import Command

from newsroom.agents.ask.answering import evidence_words, report_words, written_in
from newsroom.agents.chat import intents, remarks
from newsroom.agents.chat.actions import Drop, Revise, Translate, Undo
from newsroom.agents.chat.state import ChatReply, working_copy
from newsroom.agents.chat.turn import AgentTurn
from newsroom.background import side_by_side
from newsroom.language.codes import known_code, language_name
from newsroom.models.client import Model
from newsroom.models.schemas import Schema, picked
from newsroom.options import RANGES
from newsroom.passages.excerpts import answer_story
from newsroom.passages.selection import best_passages, select_passages
from newsroom.records import Article, CheckReport, Dossier, Edition, Focus, Passage, Story, sources_of
from newsroom.research.questions import reports_with
from newsroom.research.service import distinct
from newsroom.text import counted, defused
from newsroom.writing.assembly import tally, with_stories, without_stories
from newsroom.writing.citations import numbered
from newsroom.writing.pipeline import Attempt, Draft, Written, settle_draft, write_draft
from newsroom.writing.proofreading import Copy, tokens_for
from newsroom.writing.stories import length
from newsroom.writing.translation import translate

SHORTER, LONGER = 0.6, 1.6
LEAST_WORDS = 20
AT_ONCE = 6
WHICH_STORY = "Which story do you mean?"


def edit(turn: AgentTurn) -> Command[str]:
    message, edition = turn.wish, working_copy(turn.talk)
    turn.context.say("work", "editor", "Reading your note")
    work = turn.consult("chat_editor", actions=(Revise, Drop, Translate, Undo))
    if instead := turn.unless_mine(work):
        return instead
    if edition is None:
        return turn.reply(ChatReply(remarks.NOTHING_TO_CHANGE))
    return turn.reply(_carry_out(turn, edition, work.choice or intents.edit_wanted(message)))


def _carry_out(turn: AgentTurn, edition: Edition, choice: Schema) -> ChatReply:
    if isinstance(choice, Translate):
        return _translate(turn, edition, choice.language)
    if not isinstance(choice, Revise | Drop):
        if (previous := turn.talk["previous"]) is None:
            return ChatReply("There is nothing to undo.")
        return ChatReply("Here it is as it was.", revision=revised(turn, previous, previous.stories))
    count = len(edition.stories)
    numbers = choice.stories or intents.story_numbers(turn.wish, count)
    numbers = numbers or intents.stories_by_subject(turn.wish, [story.headline for story in edition.stories])
    if any(not 1 <= number <= count for number in numbers):
        return ChatReply(f"There {'is' if count == 1 else 'are'} only {counted(count, 'story', 'stories')}.")
    if isinstance(choice, Revise):
        return _revise(turn, edition, numbers or range(1, count + 1), choice)
    if len(numbers) in (0, count):
        return ChatReply("That would leave no story." if numbers else WHICH_STORY)
    return ChatReply(
        f"I dropped {_named(numbers)}.",
        revision=replace(without_stories(edition, numbers), id=turn.context.run_id),
    )


def revised(turn: AgentTurn, edition: Edition, stories: Sequence[Story]) -> Edition:
    """A new edition, so that the old one stays in the archive."""
    return replace(with_stories(edition, stories), id=turn.context.run_id)


def _translate(turn: AgentTurn, edition: Edition, language: str) -> ChatReply:
    if not (code := known_code(language)):
        return ChatReply("Which language would you like?")
    if code == edition.language:
        return ChatReply(f"It is in {language_name(code)} already.")
    turn.context.models.require("translator", purpose="Translating")
    fresh = replace(revised(turn, edition, edition.stories), language=code)
    done = translate(turn.context, fresh, [True] * len(fresh.pieces))
    failed = done.gaps[len(fresh.gaps) :]
    note = " ".join([f"Here it is in {language_name(code)}.", *failed])
    return ChatReply(note, revision=done, status="partial" if failed else "complete")


def _length(stories: Sequence[Story]) -> int:
    return sum(length(story.sentences) for story in stories)


def _scale(message: str, choice: Revise, words: int) -> float:
    """The reader's own figure counts first, then the model's, then "shorter" or "longer"."""
    usual = SHORTER if intents.SHORTER.search(message) else LONGER if intents.LONGER.search(message) else 1
    asked = [int(figure.replace(",", "")) for figure in intents.WORDS.findall(message)]
    wanted = next((n for n in (*asked, choice.words) if n and n <= RANGES["words"][1]), None)
    scale = wanted / max(1, words) if wanted else usual
    # A model's figure may refine the reader's word, but not contradict it.
    return scale if wanted in asked or usual == 1 or (scale - 1) * (usual - 1) > 0 else usual


def _revise(turn: AgentTurn, edition: Edition, numbers: Sequence[int], choice: Revise) -> ChatReply:
    context, chosen = turn.context, picked(edition.stories, numbers)
    model = turn.model or context.models.require("editor", purpose="Rewriting")
    scale = _scale(turn.wish, choice, _length(chosen))
    articles = turn.chat_context.library.shelf(context.research, edition, turn.talk["answer"]).articles
    rewritten = side_by_side(
        partial(_rewrite, turn, model, edition, articles, scale), chosen, at_once=AT_ONCE
    )
    drafts = dict(zip(numbers, rewritten, strict=True))
    stories = [
        (drafts[n].story if n in drafts else None) or story for n, story in enumerate(edition.stories, 1)
    ]

    notes = []
    for reason in dict.fromkeys(draft.failure for draft in rewritten if draft.failure):
        failed = [number for number, draft in drafts.items() if draft.failure == reason]
        notes.append(f"I could not rewrite {_named(failed)}: {reason}.")
        if picked(stories, failed) != picked(edition.stories, failed):
            notes.append("I cut from the end instead.")
    if tuple(stories) == edition.stories:
        return ChatReply(" ".join([*notes, "Nothing has changed."]), status="partial")

    revision, passed = (
        revised(turn, edition, stories),
        {n: draft for n, draft in drafts.items() if not draft.failure},
    )
    if passed:
        old, new = edition.checks, tally([draft.copy for draft in passed.values() if draft.copy])
        layers = tuple(dict.fromkeys(old.layers + new.layers))
        checks = CheckReport(layers, old.mended + new.mended, old.cut + new.cut)
        revision = replace(revision, writer=model.name, checks=checks)
    foreign = [
        n in passed and written_in(story, articles) != edition.language for n, story in enumerate(stories, 1)
    ]
    if any(foreign):
        revision = translate(context, revision, [*[False] * bool(edition.answer), *foreign], whole=False)
    account = f"It now has {_length(revision.stories):,} words; it had {_length(edition.stories):,}."
    return ChatReply(
        " ".join([*notes, account]), revision=revision, status="partial" if notes else "complete"
    )


def _rewrite(
    turn: AgentTurn, model: Model, edition: Edition, articles: Sequence[Article], scale: float, story: Story
) -> Draft:
    """If it fails, its story is the old one, at most trimmed."""
    context = turn.context
    words = max(LEAST_WORDS, round(scale * length(story.sentences)))
    passages = _evidence(turn, model, story, articles, evidence_words(model, words) // 2 if scale >= 1 else 0)
    context.say("work", "editor", f"Rewriting “{story.headline}” in about {words} words")

    def compose(attempt: Attempt) -> Written | None:
        if not passages or attempt.share < 1:
            return None
        reply = model.ask(
            "chat_revise",
            max_tokens=tokens_for(words),
            required=True,
            today=context.today,
            rules=context.models.prompts.render("editor_rules" if model.is_roomy else "editor_rules_small"),
            passages=numbered(passages, headlines=model.is_roomy),
            story="\n".join([defused(story.headline), *(defused(s.text) for s in story.sentences)]),
            wish=turn.wish,
            words=words,
            style=context.voice(edition.style),
        )
        return Written(reply, passages, words)

    def tell(copy: Copy) -> Story:
        if edition.kind == "answer":
            return answer_story(story.headline, copy.kept)
        return replace(story, headline=copy.headline or story.headline, sentences=copy.kept)

    draft = settle_draft(context, model, write_draft(context, model, compose, news=False), tell)
    failure = draft.limit[:1].lower() + draft.limit[1:].rstrip(".") or draft.failure
    told = draft.story or story
    return replace(draft, story=_trimmed(told, words) if scale < 1 else told, failure=failure)


def _evidence(
    turn: AgentTurn, model: Model, story: Story, articles: Sequence[Article], room: int
) -> list[Passage]:
    """Returns what the story cites, what the reader asks about, and its reports: whole, or their best.

    `room` is the words for chosen sentences, and none if the story is to shrink.
    """
    passages = list(story.cited)
    last = [exchange.subject for exchange in turn.talk["history"][-1:]]
    for question in filter(None, [intents.subject_of(turn.wish), *last] if room else []):
        passages += best_passages(question, articles, words=room // 2)
    read = {article.source.url: article for article in articles}
    own = tuple(distinct(read[one.url] for one in (*sources_of(story), *story.background) if one.url in read))
    if model.is_roomy:
        return reports_with(own, passages, words=report_words(model))
    if own and room:
        known = tuple(passage.text for passage in passages)
        passages += select_passages(Dossier(own, known=known), Focus(), words=room)
    return list(dict.fromkeys(passages))


def _trimmed(story: Story, words: int) -> Story:
    """News is written to be cut from the end, and what remains has been checked."""
    kept = list(story.sentences)
    while len(kept) > 1 and length(kept) > words * 1.1:
        kept.pop()
    return replace(story, sentences=tuple(kept))


def _named(numbers: Sequence[int]) -> str:
    *others, last = map(str, sorted(numbers))
    return f"stories {', '.join(others)} and {last}" if others else f"story {last}"

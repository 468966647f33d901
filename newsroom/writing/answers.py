"""Turns a model's reply to a question into checked prose, or else into the sources' own words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from newsroom.agents.context import RunContext
from newsroom.language.codes import language_name
from newsroom.models.client import Model
from newsroom.passages.excerpts import excerpt_answer
from newsroom.records import Article, Edition, Passage, Sentence, Story, Window
from newsroom.text import counted
from newsroom.writing import proofreading
from newsroom.writing.assembly import main_language, tally
from newsroom.writing.citations import read_copy
from newsroom.writing.proofreading import Copy
from newsroom.writing.translation import translate

MOST_EVIDENCE_WORDS = 1_200
EVIDENCE_PER_WORD = 3
LEAST_EVIDENCE_WORDS = 60
# Evidence takes about two tokens a word, and may fill a quarter of the context: tools need the rest.
CONTEXT_PER_EVIDENCE_WORD = 9

_DECLINES = re.compile(
    r"\W*(?:no answer\b|i (?:found no|could ?n[o'’]t find|do ?n[o'’]t know)"
    r"|(?:none of )?the (?:\w+ )?(?:passages?|sources?|text)(?: \w+)? (?:do(?:es)? ?n[o'’]t|says? nothing)"
    r"|there is no (?:information|mention|answer))",
    re.IGNORECASE,
)
_CITES = re.compile(r"\[\d")


@dataclass(frozen=True)
class Answer:
    story: Story
    copy: Copy | None = None
    failure: str = ""
    """Why it is in excerpts though there is a model."""


def evidence_words(model: Model, words: int) -> int:
    fits = model.context_tokens // CONTEXT_PER_EVIDENCE_WORD
    return max(LEAST_EVIDENCE_WORDS, min(MOST_EVIDENCE_WORDS, fits, EVIDENCE_PER_WORD * max(words, 80)))


def today(context: RunContext) -> str:
    return f"{context.now:%A} {context.now.day} {context.now:%B %Y}"


def declines(reply: str) -> bool:
    """The model says that the passages hold no answer."""
    return bool(_DECLINES.match(reply)) and not _CITES.search(reply)


def proofread(context: RunContext, reply: str, passages: Sequence[Passage], *, words: int) -> Copy:
    # An answer has no headline, so its first line must not be taken for one.
    _, sentences = read_copy(f"Reply\n{reply}", passages)
    # Models echo the question, and close by offering more.
    statements = [sentence for sentence in sentences if not sentence.text.endswith(("?", "？"))]
    return proofread_sentences(context, "", statements, passages, words=words)


def proofread_sentences(
    context: RunContext,
    headline: str,
    sentences: Sequence[Sentence],
    passages: Sequence[Passage],
    *,
    words: int,
) -> Copy:
    copy = proofreading.proofread(headline, sentences, passages, words=words, news=False)
    proofreading.report_faults(context, None, copy)
    return copy


def settle(
    context: RunContext, model: Model, copy: Copy, question: str, articles: Sequence[Article], *, words: int
) -> Answer | None:
    """The copy if it passes the check, else excerpts, else nothing."""
    # Prose that rests on no passage at all is past mending.
    if any(sentence.citations for sentence in copy.sentences):
        copy = proofreading.verify(context, model, copy)
    story = story_from(question, copy.kept)
    if failure := copy.failure or ("the model only copied its sources" if story.excerpts else ""):
        context.say("verdict", "fact check", f"The answer cannot run as written: {failure}")
        found = in_excerpts(question, articles, words=words, failure=failure)
        return found and replace(found, copy=copy)
    context.say("verdict", "fact check", f"{counted(len(copy.kept), 'sentence')} kept, {copy.cut} cut")
    return Answer(story, copy)


def in_excerpts(
    question: str, articles: Sequence[Article], *, words: int, failure: str = ""
) -> Answer | None:
    story = excerpt_answer(question, articles, words=words)
    return Answer(story, failure=failure) if story else None


def story_from(headline: str, sentences: Sequence[Sentence]) -> Story:
    sources = tuple(dict.fromkeys(p.source for sentence in sentences for p in sentence.citations))
    outlets = len({source.credit or source.outlet for source in sources})
    return Story(headline, tuple(sentences), sources, outlets)


def written_in(story: Story, articles: Sequence[Article]) -> str:
    """The language of the pages that the story cites."""
    cited = {passage.source.url for sentence in story.sentences for passage in sentence.citations}
    return main_language(article for article in articles if article.source.url in cited)


def answer_edition(
    context: RunContext,
    question: str,
    answer: Answer,
    articles: Sequence[Article],
    *,
    shortfalls: Sequence[str] = (),
    gaps: Sequence[str] = (),
) -> Edition:
    """In its sources' language. The headline is the reader's own question."""
    shortfalls = [
        *shortfalls,
        *[f"The answer runs as excerpts, because {answer.failure}."] * bool(answer.failure),
    ]
    return Edition(
        id=context.run_id,
        topic=question,
        headline=question,
        window=Window(context.order.window(context.now).start, context.now),
        stories=(replace(answer.story, headline=question),),
        kind="answer",
        status="partial" if shortfalls else "complete",
        writer=context.models.writer,
        language=written_in(answer.story, articles),
        gaps=(*shortfalls, *gaps),
        checks=tally([answer.copy] if answer.copy else []),
        pages_read=len(articles),
    )


def in_language(context: RunContext, edition: Edition, language: str) -> Edition:
    if language in ("", edition.language):
        return edition
    if context.models.model("translator") is None:
        gap = f"The builtin desk cannot translate into {language_name(language)}; that needs a model."
        context.say("warning", "translator", gap)
        return replace(edition, language=language, gaps=(*edition.gaps, gap))
    # The question stays as the reader put it.
    untitled = tuple(replace(story, headline="") for story in edition.stories)
    done = translate(context, replace(edition, language=language, stories=untitled), [True] * len(untitled))
    return replace(done, stories=tuple(replace(story, headline=edition.headline) for story in done.stories))

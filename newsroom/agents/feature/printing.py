"""The piece as it would be printed now: in order, with no fact or heading given twice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from newsroom.agents.feature.state import Section, WritingOutput, running
from newsroom.language.figures import figures
from newsroom.language.references import leans_back
from newsroom.language.words import terms
from newsroom.passages.repeats import repeats
from newsroom.records import Sentence, Story
from newsroom.text import defused
from newsroom.writing.stories import length


@dataclass(frozen=True)
class PrintedSection:
    section: Section
    story: Story


def without(story: Story, unwanted: Callable[[Sentence], bool]) -> Story:
    """Never its first sentence, nor one that the next one leans on."""
    kept: list[Sentence] = []
    for place, sentence in reversed(list(enumerate(story.sentences))):
        if place == 0 or not unwanted(sentence) or (kept and leans_back(kept[-1].text)):
            kept.append(sentence)
        elif kept and sentence.opens_paragraph:
            kept[-1] = replace(kept[-1], opens_paragraph=True)
    return replace(story, sentences=tuple(reversed(kept)))


def printed_sections(piece: WritingOutput) -> list[PrintedSection]:
    """Worked out afresh each time, so that dropping a section brings back what was cut as its repeat."""
    made: list[PrintedSection] = []
    said: list[tuple[set[str], set[float]]] = []

    def was_said(sentence: Sentence) -> bool:
        words, values = _gist(sentence)
        return any(repeats(words, earlier) and values <= given for earlier, given in said)

    for section in running(piece):
        if section.draft.story is None:
            continue
        story = without(section.draft.story, was_said)
        said += map(_gist, story.sentences)
        if any(story.headline == earlier.story.headline for earlier in made):
            story = replace(story, headline="")
        sources = tuple(dict.fromkeys(passage.source for passage in story.cited))
        made.append(PrintedSection(section, replace(story, sources=sources)))
    return made


def _gist(sentence: Sentence) -> tuple[set[str], set[float]]:
    """The same words with another figure are no repeat."""
    return set(terms(sentence.text)), {figure.value for figure in figures(sentence.text)}


def labelled_text(made: Sequence[PrintedSection], *, words: int) -> str:
    """For a model to read, with sentence 3 of section 2 as "2.3". Too long a piece shows its openings."""
    whole = sum(length(printed.story.sentences) for printed in made) <= words
    lines = []
    for number, printed in enumerate(made, 1):
        sentences = printed.story.sentences
        account = f"{length(sentences)} of {printed.section.words} words"
        lines.append(f"Section {number} ({account}): {defused(printed.story.headline)}")
        for place, sentence in enumerate(sentences, 1):
            if not whole and place > 1 and length(sentences[:place]) > words / len(made):
                lines.append("(and so on)")
                break
            lines.append(f"{number}.{place} {defused(sentence.text)}")
    return "\n".join(lines)

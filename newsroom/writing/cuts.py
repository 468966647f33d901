"""Takes sentences out of a piece so that what is left still reads."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from newsroom.language.references import leans_back
from newsroom.records import Sentence


def rejected(sentence: Sentence, reason: str) -> Sentence:
    return replace(sentence, verdict="unsupported", reason=reason)


def orphans(sentences: Sequence[Sentence]) -> set[int]:
    """Returns the places of the sentences that lean on a rejected one."""
    lost: set[int] = set()
    for place, sentence in enumerate(sentences[1:], 1):
        after_cut = sentences[place - 1].verdict == "unsupported" or place - 1 in lost
        if after_cut and sentence.verdict != "unsupported" and leans_back(sentence.text):
            lost.add(place)
    return lost


def closed_up(sentences: Sequence[Sentence]) -> tuple[Sentence, ...]:
    """Returns the sentences with any orphan rejected, and each paragraph opened by one that stands."""
    lost = orphans(sentences)
    marked = [
        rejected(sentence, "It leans on a sentence that was cut.") if place in lost else sentence
        for place, sentence in enumerate(sentences)
    ]
    for place, sentence in enumerate(marked[:-1]):
        if sentence.verdict == "unsupported":
            following = marked[place + 1]
            opens = following.opens_paragraph or sentence.opens_paragraph
            marked[place + 1] = replace(following, opens_paragraph=opens, runs_on=False)
    return tuple(marked)


def without(sentences: Sequence[Sentence], texts: Collection[str] = ()) -> tuple[Sentence, ...]:
    """Returns what stands once the rejected sentences, and those with these texts, are out."""
    marked = [rejected(one, "It was cut.") if one.text in texts else one for one in sentences]
    return tuple(sentence for sentence in closed_up(marked) if sentence.verdict != "unsupported")

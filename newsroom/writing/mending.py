"""Sends rejected sentences back to their writer, with those that cannot stand without them."""

from dataclasses import replace

from newsroom.checking.rules import overlap
from newsroom.language.words import word_count
from newsroom.models.client import Model
from newsroom.models.replies import numbered_lines
from newsroom.records import Sentence
from newsroom.text import counted, shorten
from newsroom.writing.citations import numbered, read_paragraph
from newsroom.writing.context import WritingContext
from newsroom.writing.cuts import orphans, rejected
from newsroom.writing.proofreading import Copy, by_rules, says_again, tokens_for

MOST_LOST = 1 / 2
"""Mending keeps the edition waiting for two more calls, to win back one short sentence for each lost."""
MOST_MENDINGS = 2
LEANS = "It is sound, but leans on the sentence before it, which may be cut. Make it stand alone."


def needs_mending(copy: Copy) -> bool:
    """Says whether the cuts would take the lead, a sound sentence or half of the length.

    No sentence goes back twice.
    """
    # An answer that rests on no passage at all is past mending.
    baseless = not copy.news and not any(sentence.citations for sentence in copy.sentences)
    if not copy.cut or not copy.trusted or baseless or len(copy.sent_back) == MOST_MENDINGS:
        return False
    due = _due(copy)
    if copy.failure:
        return 0 in due
    written = sum(word_count(sentence.text) for sentence in copy.sentences)
    is_gutted = not copy.sent_back and copy.words <= written * (1 - MOST_LOST)
    return is_gutted or LEANS in due.values()


def mend(context: WritingContext, model: Model, copy: Copy) -> Copy:
    """Returns the copy with the new sentences that pass the rules. Only the faulty ones go back."""
    due = _due(copy)
    faulty = [copy.sentences[place] for place in due]
    context.say("work", model.agent, f"Mending {counted(len(due), 'sentence')}")
    bearing = {passage for sentence in faulty for passage in sentence.citations}
    bearing |= {max(copy.passages, key=lambda p: overlap(sentence.text, [p])) for sentence in faulty}
    if 0 in due:
        bearing.add(copy.passages[0])
    reply = model.ask(
        "mend",
        max_tokens=tokens_for(sum(word_count(sentence.text) for sentence in faulty)),
        passages=numbered([passage for passage in copy.passages if passage in bearing], copy.passages),
        faults="\n".join(
            f"{number}. {copy.sentences[place].text}\nFault: {reason}"
            for number, (place, reason) in enumerate(due.items(), 1)
        ),
    )
    lines = numbered_lines(reply)
    if not lines and len(due) == 1 and reply:
        lines = {1: reply.splitlines()[0]}
    copy = replace(copy, sent_back=(*copy.sent_back, frozenset(due)))
    for number, place in enumerate(due, 1):
        new = _mended(lines.get(number, ""), place, copy)
        if new.verdict == "unsupported":
            old = shorten(copy.sentences[place].text, 160)
            context.say("verdict", "fact check", f"Could not mend “{old}”: {new.reason}")
        else:
            sentences = (*copy.sentences[:place], new, *copy.sentences[place + 1 :])
            copy = replace(copy, sentences=sentences, mended=(*copy.mended, new.text), judged=False)
    return copy


def _due(copy: Copy) -> dict[int, str]:
    """Returns the places of the sentences that have yet to go back, each with its fault."""
    leaning, been_back = orphans(copy.sentences), frozenset[int]().union(*copy.sent_back)
    return {
        place: LEANS if place in leaning else sentence.reason
        for place, sentence in enumerate(copy.sentences)
        if place not in been_back and (place in leaning or sentence.verdict == "unsupported")
    }


def _mended(line: str, place: int, copy: Copy) -> Sentence:
    """Returns the model's new sentence for that place, as the rules find it."""
    old = copy.sentences[place]
    if not (offered := read_paragraph(line.replace("**", ""), copy.passages)):
        return rejected(old, "The model offered nothing in its place.")
    new = replace(offered[0], opens_paragraph=old.opens_paragraph)
    if (new.text, new.citations) == (old.text, old.citations):
        return rejected(old, "The model gave it back unchanged.")
    if says_again(new.text, [*copy.sentences[:place], *copy.sentences[place + 1 :]]):
        return rejected(new, "Its new form repeats another sentence.")
    new = by_rules(new, copy.passages, leads=copy.news and place == 0)
    again = f"Its new form, “{shorten(new.text, 160)}”, fails too. {new.reason}"
    return rejected(new, again) if new.verdict == "unsupported" else new

"""Lays out what is not an edition: the verdicts on a draft, and an article as it was read."""

from collections import Counter
from collections.abc import Iterator

from newsroom.publish.citing import Citer, prose
from newsroom.publish.document import (
    Block,
    Bullets,
    Document,
    Group,
    Heading,
    Link,
    Paragraph,
    References,
    Span,
    Strong,
    line,
)
from newsroom.publish.labels import Labels
from newsroom.publish.layout import SEPARATOR, closing_notes, gaps_note
from newsroom.records import Article, Checked, Sentence, Source, Verdict
from newsroom.text import counted, one_line, shorten

CHECK_TITLE = "Fact check"
VERDICTS: dict[Verdict, str] = {
    "unsupported": "unsupported",
    "supported": "supported",
    "no_mismatch": "no mismatch",
}
SUPPORTED_MEANS = "“Supported” means that a source says so, not that it is true."
NO_MISMATCH_MEANS = (
    "“No mismatch” means that only the rules saw a reworded sentence: they found nothing wrong with its "
    "figures, names and quotes, but its meaning was not checked."
)
NOT_PASSED = "Not passed: some of it could not be checked. Gaps says why."
LEFT_OUT_CHARACTERS = 80


def cited_sources(checked: Checked) -> list[Source]:
    passages = (passage for sentence in checked.sentences for passage in sentence.citations)
    return list({passage.source.url: passage.source for passage in passages}.values())


def lay_out_check(checked: Checked) -> Document:
    labels = Labels()
    sources = cited_sources(checked)
    citer = Citer(sources, labels)
    tally = Counter(sentence.verdict for sentence in checked.sentences)
    counts = ", ".join(f"{tally[verdict]:,} {name}" for verdict, name in VERDICTS.items() if tally[verdict])
    summary = ": ".join(filter(None, (counted(len(checked.sentences), "sentence"), counts)))
    masthead: list[Block] = [Heading(1, CHECK_TITLE, "title"), Paragraph((summary,), "dateline")]
    if not (checked.trusted and checked.whole):
        masthead.append(Paragraph((NOT_PASSED,), "notice"))

    blocks: list[Block] = [Group("masthead", tuple(masthead))]
    blocks += (Group(sentence.verdict, tuple(_finding(sentence, citer))) for sentence in checked.sentences)
    if sources:
        blocks.append(closing_notes(labels.say("sources"), References(tuple(map(citer.reference, sources)))))
    blocks += gaps_note(checked.gaps, labels)
    if checked.left_out:
        parts = (
            f"Line {part.line}, {part.why}: {prose(shorten(part.text, LEFT_OUT_CHARACTERS))}"
            for part in checked.left_out
        )
        blocks.append(closing_notes("Not checked", Bullets(tuple((part,) for part in parts))))
    about = [
        labels.say("checks", layers="; ".join(labels.say(f"layer_{layer}") for layer in checked.layers)),
        SUPPORTED_MEANS,
        *([NO_MISMATCH_MEANS] if tally["no_mismatch"] else []),
    ]
    blocks.append(closing_notes("Summary", Paragraph((f"{summary}.",)), Paragraph((" ".join(about),))))
    return Document(CHECK_TITLE, tuple(blocks), labels)


def _finding(sentence: Sentence, citer: Citer) -> Iterator[Block]:
    name = VERDICTS[sentence.verdict]
    verdict = name.upper() if sentence.verdict == "unsupported" else name.capitalize()
    yield Paragraph(line((Strong(verdict), ": ", prose(sentence.text))))
    if reason := prose(sentence.reason):
        yield Paragraph((f"Reason: {reason}",), "dateline")
    for cite in citer.cites(sentence.citations):
        for passage in cite.passages:
            spans = (citer.quotation(passage), f" — {cite.reference.attribution} ", cite)
            yield Paragraph(line(spans), "evidence")


def lay_out_article(article: Article) -> Document:
    labels = Labels()
    reference = Citer([article.source], labels).reference(article.source)
    dateline: list[Span] = [SEPARATOR.join(filter(None, (one_line(article.byline), reference.attribution)))]
    if reference.target:
        dateline += SEPARATOR, Link(reference.target, reference.target)
    masthead = Group(
        "masthead", (Heading(1, reference.title, "title"), Paragraph(line(dateline), "dateline"))
    )
    body = (Paragraph((text,)) for text in map(one_line, article.text.splitlines()) if text)
    return Document(reference.title, (masthead, Group("story", tuple(body))), labels)

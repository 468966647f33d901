"""Lays out the verdicts on a draft: what needs its writer first, and the rest as counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from newsroom.publish.citing import Citer, prose
from newsroom.publish.document import (
    Block,
    Bullets,
    Document,
    Group,
    Heading,
    Paragraph,
    References,
    Strong,
    line,
)
from newsroom.publish.labels import Labels
from newsroom.publish.layout import SEPARATOR, closing_notes, gaps_note
from newsroom.records import CheckedDraft, DraftSentence, LeftOut, Passage, Source, Verdict
from newsroom.text import counted, shorten

CHECK_TITLE = "Fact check"
VERDICTS: dict[Verdict, str] = {
    "unsupported": "unsupported",
    "supported": "supported",
    "no_mismatch": "no mismatch",
    "not_a_claim": "not a claim",
}
SUPPORTED_MEANS = "“Supported” means that a source says so, not that it is true."
NO_MISMATCH_MEANS = (
    "“No mismatch” means that only the rules saw a reworded sentence: they found nothing wrong with its "
    "figures and quotes, but its meaning was not checked."
)
NOT_PASSED = "Not passed: some of it could not be checked. Gaps says why."
LEFT_OUT_CHARACTERS = 80
LEFT_OUT_SHOWN = 10


def cited_sources(sentences: Iterable[DraftSentence]) -> list[Source]:
    return _sources(passage for sentence in sentences for passage in sentence.citations)


def _sources(passages: Iterable[Passage]) -> list[Source]:
    return list({passage.source.url: passage.source for passage in passages}.values())


def summary(checked: CheckedDraft) -> str:
    tally = Counter(sentence.verdict for sentence in checked.sentences)
    counts = ", ".join(f"{tally[verdict]:,} {name}" for verdict, name in VERDICTS.items() if tally[verdict])
    outcome = "Passed" if checked.passed else "Not passed"
    return f"{outcome}. {counted(len(checked.sentences), 'sentence')}: {counts}."


def listed(checked: CheckedDraft, *, everything: bool = False) -> list[DraftSentence]:
    """The failures, then what was doubted or still needs a judge, then if asked the rest."""

    def rank(sentence: DraftSentence) -> int:
        unsettled = sentence.verdict == "no_mismatch" and (sentence.doubted or not checked.trusted)
        return 0 if sentence.verdict == "unsupported" else 1 if unsettled else 2

    return sorted((one for one in checked.sentences if everything or rank(one) < 2), key=rank)


def evidence_for(sentence: DraftSentence, *, everything: bool = False) -> list[tuple[str, Passage]]:
    """Each passage with its label. Only one is shown unless everything is asked for."""
    if sentence.closest is None:
        return []
    label = "Contradicted by" if sentence.contradicted else "Closest passage"
    others = [("Also read", p) for p in sentence.citations if everything and p != sentence.closest]
    return [(label, sentence.closest), *others]


def not_checked(checked: CheckedDraft, *, everything: bool = False) -> list[str]:
    """Returns the lines that were not checked, by reason, with the opening words of the first few of each.

    With `everything`, each part has a line of its own, and remarks are listed among the sentences.
    """
    if everything:
        return [f"Line {part.line}, {part.why}: {_opening(part)}" for part in checked.left_out]
    remarks = [
        LeftOut(s.line, VERDICTS[s.verdict], s.text) for s in checked.sentences if s.verdict == "not_a_claim"
    ]
    by_reason: dict[str, list[LeftOut]] = defaultdict(list)
    for part in (*remarks, *checked.left_out):
        by_reason[part.why].append(part)
    return [
        f"{_lines([part.line for part in parts])}: {why}{_examples(parts)}"
        for why, parts in by_reason.items()
    ]


def _opening(part: LeftOut) -> str:
    return prose(shorten(part.text, LEFT_OUT_CHARACTERS))


def _examples(parts: list[LeftOut]) -> str:
    if parts[0].why == "markup":
        # Tags would bury the few parts that have words in them.
        parts = [part for part in parts if not part.text.startswith("<")]
    shown = ", ".join(f"“{_opening(part)}”" for part in parts[:LEFT_OUT_SHOWN])
    more = f" and {len(parts) - LEFT_OUT_SHOWN:,} more" if len(parts) > LEFT_OUT_SHOWN else ""
    return f": {shown}{more}" if shown else ""


def _lines(numbers: list[int]) -> str:
    runs: list[list[int]] = []
    for number in sorted(set(numbers)):
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    noun = "Line" if len(set(numbers)) == 1 else "Lines"
    return f"{noun} {', '.join('–'.join(map(str, run)) for run in runs)}"


def masthead(checked: CheckedDraft) -> Group:
    dateline = SEPARATOR.join(filter(None, (prose(checked.name), summary(checked))))
    blocks: list[Block] = [Heading(1, CHECK_TITLE, "title"), Paragraph((dateline,), "dateline")]
    if not (checked.trusted and checked.whole):
        blocks.append(Paragraph((NOT_PASSED,), "notice"))
    return Group("masthead", tuple(blocks))


def finding(sentence: DraftSentence, citer: Citer, *, everything: bool = False) -> Iterator[Block]:
    """Its reason and its evidence."""
    if reason := prose(sentence.reason):
        yield Paragraph((reason,), "dateline")
    for label, passage in evidence_for(sentence, everything=everything):
        (cite,) = citer.cites([passage])
        quotation = f"{label}: {citer.quotation(passage.text)} — {cite.reference.attribution} "
        yield Paragraph(line((quotation, cite)), "evidence")


def verdict_name(sentence: DraftSentence) -> str:
    name = VERDICTS[sentence.verdict]
    return name.upper() if sentence.verdict == "unsupported" else name


def back_matter(
    checked: CheckedDraft, sources: list[Source], labels: Labels, *, everything: bool = False
) -> Iterator[Block]:
    if sources:
        references = tuple(map(Citer(sources, labels).reference, sources))
        yield closing_notes(labels.say("sources"), References(references))
    yield from gaps_note(checked.gaps, labels)
    if parts := not_checked(checked, everything=everything):
        yield closing_notes("Not checked", Bullets(tuple((part,) for part in parts)))
    about = [
        labels.say("checks", layers="; ".join(labels.say(f"layer_{layer}") for layer in checked.layers)),
        SUPPORTED_MEANS,
        *([NO_MISMATCH_MEANS] if any(one.verdict == "no_mismatch" for one in checked.sentences) else []),
    ]
    yield closing_notes("Summary", Paragraph((summary(checked),)), Paragraph((" ".join(about),)))


def lay_out_check(checked: CheckedDraft, *, everything: bool = False) -> Document:
    labels, shown = Labels(), listed(checked, everything=everything)
    sources = _sources(passage for one in shown for _, passage in evidence_for(one, everything=everything))
    citer = Citer(sources, labels)
    blocks: list[Block] = [masthead(checked)]
    for one in shown:
        opening = Paragraph(line((Strong(f"Line {one.line}, {verdict_name(one)}"), ": ", prose(one.text))))
        blocks.append(Group(one.verdict, (opening, *finding(one, citer, everything=everything))))
    blocks += back_matter(checked, sources, labels, everything=everything)
    return Document(CHECK_TITLE, tuple(blocks), labels)

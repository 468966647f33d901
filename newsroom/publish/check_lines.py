"""Writes the verdicts on a draft as a compiler would, for editors and CI to jump to."""

from collections.abc import Iterator

from newsroom.publish.check_report import VERDICTS, evidence_for, listed, not_checked, summary
from newsroom.publish.citing import Citer
from newsroom.publish.labels import Labels
from newsroom.records import CheckedDraft
from newsroom.text import one_line

UNNAMED = "draft"
INDENT = "    "


def to_lines(checked: CheckedDraft, *, everything: bool = False) -> str:
    return "".join(f"{line}\n" for line in _lines(checked, everything))


def _lines(checked: CheckedDraft, everything: bool) -> Iterator[str]:
    name, citer = one_line(checked.name) or UNNAMED, Citer((), Labels())
    for sentence in listed(checked, everything=everything):
        yield f"{name}:{sentence.line}: {VERDICTS[sentence.verdict]}: {one_line(sentence.reason)}"
        yield f"{INDENT}{one_line(sentence.text)}"
        for label, passage in evidence_for(sentence, everything=everything):
            source = citer.reference(passage.source)
            credit = ", ".join(filter(None, (source.attribution, source.target)))
            yield f"{INDENT}{label}: {citer.quotation(passage.text)} — {credit}"
    yield from (f"Gap: {one_line(gap)}" for gap in checked.gaps)
    yield from (f"Not checked. {part}" for part in not_checked(checked, everything=everything))
    yield summary(checked)

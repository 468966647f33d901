"""A stored run, laid out for `show --trace`."""

from dataclasses import asdict
from typing import Any

from newsroom.archive.store import RunRecord
from newsroom.budget import spending
from newsroom.records import Edition
from newsroom.text import counted, one_line, shorten


def trace_data(run: RunRecord, edition: Edition | None) -> dict[str, Any]:
    return {
        "id": run.id,
        "at": run.at.isoformat(),
        "briefing": run.briefing or None,
        "status": run.status,
        "error": run.error or None,
        "order": asdict(run.order),
        "events": [asdict(event) for event in run.events],
        "verdicts": [{"text": text, "verdict": verdict} for verdict, text in _verdicts(edition)],
        "usage": asdict(edition.usage) if edition else None,
    }


def _heading(run: RunRecord) -> str:
    return f"{run.id}  {run.at.astimezone():%Y-%m-%d %H:%M}  {run.status}  {shorten(run.subject, 80)}"


def trace_text(run: RunRecord, edition: Edition | None) -> str:
    lines = [_heading(run), ""]
    width = max((len(event.agent) for event in run.events), default=0)
    for event in run.events:
        # A delivery may come days later, off the run's clock.
        when = "" if event.agent == "courier" else f"{event.seconds:.1f}s"
        cost = f" [{counted(event.tokens, 'token')}]" if event.tokens else ""
        lines.append(f"{when:>7}  {event.agent:<{width}}  {event.kind:<8}  {event.text}{cost}")
    if edition:
        lines += ["", *(f"{verdict:<11}  {text}" for verdict, text in _verdicts(edition))]
        checks = edition.checks
        lines += ["", f"Checked by {', '.join(checks.layers)}: {checks.mended} mended, {checks.cut} cut."]
        lines.append(f"{spending(edition.usage)}, {edition.usage.seconds:.1f} s.")
    if run.error:
        lines += ["", one_line(run.error)]
    return "\n".join(lines) + "\n"


def _verdicts(edition: Edition | None) -> list[tuple[str, str]]:
    stories = edition.contents if edition else ()
    return [(sentence.verdict, one_line(sentence.text)) for story in stories for sentence in story.sentences]

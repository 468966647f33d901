"""The plan of an edition, and how the word rules make one where no capable model does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from newsroom.errors import NoNewsError
from newsroom.gaps import Gap
from newsroom.records import Article, Assignment, Dossier, Story, urls_of
from newsroom.research.lineup import in_brief, line_up
from newsroom.research.results import unopened_entries
from newsroom.research.service import Research
from newsroom.text import counted

MAJOR_SIZE = 3
MOST_UNREAD = 4


@dataclass(frozen=True)
class Plan:
    """What an edition will hold. A model and the word rules make the same record."""

    stories: tuple[Dossier, ...] = ()
    briefs: tuple[Dossier, ...] = ()
    others: tuple[Dossier, ...] = ()
    """What does not run but may be listed, best first."""
    corrections: tuple[tuple[Dossier, Story], ...] = ()
    """Of what a briefing has told. They need no writer, and run first."""
    passed_over: tuple[Article, ...] = ()
    """What a briefing's model was shown and did not choose, read or not. It is never shown again."""
    pages_read: int = 0
    gaps: tuple[Gap, ...] = ()
    cut_short: str = ""
    """The limit that ended the reading early, if one did."""

    @property
    def articles(self) -> list[Article]:
        """Returns the articles that were read, without reprints."""
        dossiers = (*self.stories, *self.briefs, *self.others)
        return [one for d in dossiers for one in (*d.articles, *d.background) if one.source.read]


class NothingNewError(NoNewsError):
    """A briefing's model found no news in what it has `seen`, and need not be shown that again."""

    def __init__(self, seen: tuple[Article, ...]) -> None:
        super().__init__("Nothing is new.")
        self.seen = seen


def plan_by_rules(research: Research, assignment: Assignment, *, briefs: int) -> Plan:
    """Returns the word rules' plan, or raises the error that says why there is nothing to run."""
    findings = research.start(assignment).result()
    ranked = findings.dossiers
    stories = line_up(ranked, assignment.focus_of, most=assignment.stories, sparing=research.is_briefing)
    untold = in_brief(ranked, stories, assignment.focus_of)[:briefs]
    if not (stories or untold or findings.corrections):
        raise _nothing_to_run(findings.pages_read, ranked)
    chosen = urls_of([*stories, *untold])
    others = [*findings.unread[:MOST_UNREAD], *(one for one in ranked if chosen.isdisjoint(one.urls))]
    if research.is_briefing and not assignment.topic:
        others += [*findings.unread[MOST_UNREAD:], *unopened_entries(research, assignment)]
    sized = [*(replace(top, size=MAJOR_SIZE) for top in stories[:1]), *stories[1:]]
    return Plan(
        by_section(sized, assignment),
        briefs=tuple(untold),
        others=tuple(others),
        corrections=findings.corrections,
        pages_read=findings.pages_read,
        gaps=findings.gaps,
        cut_short=findings.cut_short,
    )


def by_section(stories: Sequence[Dossier], assignment: Assignment) -> tuple[Dossier, ...]:
    """Returns the stories in the order of their topics, and within each as they were."""
    sections = [focus.subject for focus in assignment.focuses]
    return tuple(sorted(stories, key=lambda one: sections.index(one.section) if one.section else 0))


def _nothing_to_run(pages: int, ranked: Sequence[Dossier]) -> NoNewsError:
    read = f"Read {counted(pages, 'page')}"
    if ranked and all(dossier.kind != "news" for dossier in ranked):
        return NoNewsError(
            f"{read}, but found only comment, previews or press releases.",
            hint='List them with newsroom wire, or ask for them: "comment on …", "press releases from …".',
        )
    return NoNewsError(f"{read}, but none has a news sentence fit to print.")

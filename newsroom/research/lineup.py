"""From ranked dossiers to those that run, and those that the reader only sees listed."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from newsroom.language.entities import Entities
from newsroom.language.headlines import headline_of
from newsroom.language.turns import day_foretold
from newsroom.passages.candidates import Candidate
from newsroom.passages.openings import lead_of
from newsroom.passages.repeats import same_news
from newsroom.records import AlsoSeen, Article, Dossier, Focus, urls_of
from newsroom.stories.subjects import Subject, Text

# Below the top story of an edition, one that is in more doubt would be padding.
MOST_DOUBT = 0.65
MOST_MENTIONS = 10
MOST_NEW_ITEMS = 50
MOST_COMMENT = 3
MOST_BRIEFS = 3


def line_up(
    ranked: Sequence[Dossier], focus_of: Callable[[str], Focus], *, most: int, sparing: bool = False
) -> list[Dossier]:
    """In the order given: each is news, has a sentence to lead on, and says what no other does.

    `sparing` is for a briefing, which had rather be silent than lead on a doubtful story.
    With no news, the reader gets what the authors and shows that they follow have put out.
    """
    choose = partial(_choose, ranked, focus_of, most, sparing)
    return choose(lambda first: first.named or first.kind == "news") or choose(lambda first: first.followed)


def _choose(
    ranked: Sequence[Dossier],
    focus_of: Callable[[str], Focus],
    most: int,
    sparing: bool,
    is_invited: Callable[[Article], bool],
) -> list[Dossier]:
    chosen: list[Dossier] = []
    leads: list[Candidate] = []
    for dossier in ranked:
        if len(chosen) == most:
            break
        focus = focus_of(dossier.section)
        invited = is_invited(dossier.articles[0])
        lead = lead_of(dossier, focus) if invited or may_run(dossier, focus) else None
        if lead is None or any(_says_the_same(lead, one) for one in leads):
            continue
        doubtful = (chosen or sparing) and dossier.doubt > MOST_DOUBT
        unfit = doubtful or _looks_ahead_to_the_past(lead, ranked)
        if invited or dossier.vouched or dossier.kind != "news" or not unfit:
            chosen.append(dossier)
            leads.append(lead)
    return chosen


def _says_the_same(lead: Candidate, other: Candidate) -> bool:
    """Two reports to one formula may be about different places."""
    alike = same_news(lead.terms, other.terms)
    return alike and not Entities.of(lead.article).differs_from(Entities.of(other.article))


def _looks_ahead_to_the_past(lead: Candidate, ranked: Sequence[Dossier]) -> bool:
    """Tells whether it foretells a day that later reports have passed."""
    written = lead.article.source.published
    day = day_foretold(lead.text, written.day) if written else None
    dates = (dossier.articles[0].source.published for dossier in ranked)
    return day is not None and any(later and later.day > day for later in dates)


def may_run(dossier: Dossier, focus: Focus) -> bool:
    return dossier.articles[0].named or dossier.kind in Subject(focus.subject).kinds


def in_brief(
    ranked: Sequence[Dossier], chosen: Sequence[Dossier], focus_of: Callable[[str], Focus]
) -> list[Dossier]:
    """Returns the few stories that matter enough to run, but have no sentence that tells their news."""
    told = urls_of(chosen)
    return [
        dossier
        for dossier in ranked[: len(chosen) + MOST_BRIEFS]
        if told.isdisjoint(dossier.urls)
        and dossier.doubt <= MOST_DOUBT
        and may_run(dossier, focus := focus_of(dossier.section))
        and lead_of(dossier, focus) is None
    ][:MOST_BRIEFS]


def also_seen(ranked: Sequence[Dossier], ran: Collection[Dossier]) -> tuple[AlsoSeen, ...]:
    """Returns all that did not run, best first. A stale preview is of no use."""
    told = urls_of(ran)
    return tuple(
        AlsoSeen(dossier.articles[0].source, headline, dossier.kind)
        for dossier in ranked
        if told.isdisjoint(dossier.urls)
        and not (dossier.overtaken and dossier.kind == "preview")
        and (headline := headline_of(dossier.articles[0].source, ""))
    )


def to_list(left: Sequence[AlsoSeen], *, everything: bool = False) -> tuple[AlsoSeen, ...]:
    """Returns those to print: the best events, then a little of the comment."""
    most = MOST_NEW_ITEMS if everything else MOST_MENTIONS
    comment = [mention for mention in left if mention.kind != "news"]
    news = [mention for mention in left if mention.kind == "news"][: most - len(comment[:MOST_COMMENT])]
    return (*news, *comment)[:most]


def without_news(focuses: Sequence[Focus], ran: Sequence[Dossier]) -> tuple[str, ...]:
    """The topics that got no story, and the parts of a topic that none of its stories mentions."""
    quiet = []
    for focus in focuses:
        own = [dossier for dossier in ran if dossier.section in ("", focus.subject)]
        if not own:
            quiet.append(focus.subject)
        elif len(parts := Subject(focus.subject).parts) > 1:
            texts = [Text(one.source.title, one.text) for dossier in own for one in dossier.articles]
            quiet += [part for part in parts if not any(fit.partial for fit in map(Subject(part).fit, texts))]
    return tuple(quiet)

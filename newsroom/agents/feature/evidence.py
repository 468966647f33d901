"""Which reports each section of a feature draws on, and what its writer is shown of them."""

from collections.abc import Sequence
from dataclasses import replace

from newsroom.agents.feature.state import Angle
from newsroom.interleave import in_turn
from newsroom.models.client import Model
from newsroom.passages.selection import best_passages, select_passages, sentences_of
from newsroom.records import Article, Dossier, Focus, Passage
from newsroom.research.questions import evidence_for, overlaps, pages_of, reports_with
from newsroom.research.service import Findings, distinct
from newsroom.writing.stories import length

MATCHING_WORDS = 400


def everything_read(findings: Findings) -> list[Article]:
    """Returns every story's articles and background. Reprints would credit a fact to the wrong outlet."""
    return distinct(article for story in findings.dossiers for article in _reports_of(story))


def _reports_of(story: Dossier) -> list[Article]:
    return in_turn([story.articles, story.background])


def reports_for(angle: Angle, articles: Sequence[Article]) -> tuple[Article, ...]:
    """Returns the reports of the angle's stories, in turn with the pages that match its question."""
    matching = pages_of(evidence_for(angle.question, articles, words=MATCHING_WORDS), articles)
    return tuple(distinct(in_turn([angle.reports, *map(_reports_of, angle.stories), matching])))


def dealt(angles: Sequence[Angle]) -> list[Angle]:
    """Returns the angles with each report left to the one that ranks it highest.

    An angle that wins none shares its best, if it has a question of its own to ask of it.
    """
    owners: dict[str, Angle] = {}
    for report, angle in in_turn([[(report, angle) for report in angle.reports] for angle in angles]):
        owners.setdefault(report.source.url, angle)

    def own(angle: Angle) -> tuple[Article, ...]:
        won = tuple(report for report in angle.reports if owners[report.source.url] is angle)
        return won or (angle.reports[:1] if angle.question else ())

    return [replace(angle, reports=own(angle)) for angle in angles]


def passages_for(
    angle: Angle, model: Model, focus: Focus, *, words: int, taken: Sequence[Passage]
) -> list[Passage]:
    """Returns its reports whole or, for a small model, their best sentences that no section has `taken`."""
    if model.is_roomy:
        matches = best_passages(angle.question, angle.reports, words=MATCHING_WORDS)
        return reports_with(angle.reports, matches, words=words - length(matches))
    matches = best_passages(angle.question, angle.reports, words=words // 3, known=taken)
    unused = Dossier(angle.reports, known=sentences_of(taken))
    passages = select_passages(unused, focus, words=words - length(matches))
    passages += [match for match in matches if not any(overlaps(match, other) for other in passages)]
    sources = [passage.source for passage in passages]
    return sorted(passages, key=lambda passage: sources.index(passage.source))

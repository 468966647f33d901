"""Remembers the stories of a briefing, and lets through only new ones and developments."""

from calendar import day_name
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain, pairwise

from newsroom.interleave import in_turn
from newsroom.language.genre import genre, is_report
from newsroom.language.notices import notice_in
from newsroom.language.sentences import split_sentences
from newsroom.language.words import terms
from newsroom.records import Dossier, Earlier, Passage, Story, Told
from newsroom.stories.developments import Knowledge, Statement
from newsroom.stories.dossiers import narrowed
from newsroom.stories.memory import (
    DEPTHS,
    FACT_CHARACTERS,
    Coverage,
    Match,
    Memory,
    facts,
)

# After a change, run benchmarks/novelty.py and lab/editions.py brief.
# From this chance of reporting a told event, an article must bring a fact to run.
RETOLD = 0.45
# From this likeness, a reader takes it for the next step of a told story.
CONTINUES = 0.44
# And from this share of the earlier headline that it tells.
RECALLED = 0.3
# A sentence this near the top tells the headline if it has its turn, or this share of its new words.
HEADLINE_DEPTH = 8
TELLS_IT = 0.5
HINDSIGHT = 6
TOLD_EARLY = 0.3
# The share of an edited page's lead that must be new words.
NEW_LEAD_SHARE = 0.4
COMPARED_PIECES = 4
# A page from well before an edition cannot be a development of it, whatever figures it has.
STALE = timedelta(hours=36)
RETELLING_TIME = timedelta(hours=12)


def remember(dossier: Dossier, story: Story | None, earlier: Earlier) -> Told:
    """What to keep of a story that ran or, without `story`, was passed over for space."""
    articles = (*dossier.articles, *dossier.reprints, *dossier.background)
    openings = [Coverage(article).opening[:depth] for article, depth in zip(articles, DEPTHS, strict=False)]
    cited = tuple(Passage(passage.source, passage.text) for passage in (story.cited if story else ()))
    notices = filter(None, (notice_in(article.source.title, article.text) for article in articles))
    kept = [*(passage.text for passage in cited), *(note for notice in notices for note in notice.notes)]
    return Told(
        earlier,
        urls=tuple(article.source.url for article in articles),
        titles=tuple(article.source.title for article in articles),
        facts=tuple(dict.fromkeys([*in_turn(openings), *facts("\n".join(kept))])),
        ran=story is not None,
        published=articles[0].source.published,
        steps=dossier.steps,
        cited=() if story and story.correction and story.correction.withdrawn else cited,
        retracted=story.correction.was if story and story.correction else (),
        printed=" ".join(sentence.text for sentence in story.sentences) if story else "",
    )


def unseen(dossiers: Sequence[Dossier], told: Sequence[Told]) -> list[Dossier]:
    """The new stories and the updates, best first. An update keeps only its new coverage."""
    if not told:
        return list(dossiers)
    ran, ever = Memory([story for story in told if story.ran]), Memory(told)
    covered = {}
    news = []
    for dossier in dossiers:
        if all(article.lists_changes for article in dossier.articles):
            # Each release is news once, though its notes be the last one's word for word.
            releases = (*dossier.articles, *dossier.reprints)
            new = [one for one in releases if one.lists_changes and not ever.has_page(Coverage(one))]
            news += [narrowed(dossier, new, [])] if new else []
            continue
        pieces = [Coverage(article) for article in dossier.articles]
        # A later copy of a told report is folded as a reprint, though it may have been brought up to date.
        pieces += [copy for copy in map(Coverage, dossier.reprints) if ran.sharing(copy)]
        if any(map(ever.unread, pieces)):
            covered[dossier] = pieces
    fresh = {dossier: list(filter(ran.unread, pieces)) for dossier, pieces in covered.items()}
    compared = [piece for pieces in fresh.values() for piece in pieces[:COMPARED_PIECES]]
    related = ran.resembling(compared, [article for dossier in dossiers for article in dossier.articles])
    last_edition = max(story.earlier.at for story in told)
    for dossier, pieces in covered.items():
        reports = [piece for piece in fresh[dossier][:COMPARED_PIECES] if is_report(piece.article)]
        matches = _averaged([related[piece] for piece in reports or fresh[dossier][:1]])
        matches = [_in_hindsight(match, dossier) for match in matches]
        matches += [Match(story, 1.0, 1.0) for piece in pieces for story in ran.sharing(piece)]
        if found := _news_in(dossier, fresh[dossier], matches, ran, last_edition) if matches else dossier:
            news.append(found)
    return sorted(news, key=lambda dossier: -dossier.score)


def _averaged(by_piece: list[list[Match]]) -> list[Match]:
    """One report that looks back does not make a retelling of the event that several report."""
    by_story = defaultdict(list)
    for match in chain(*by_piece):
        by_story[match.story].append(match)
    return [
        Match(
            story,
            max(m.likeness for m in own),
            sum(m.same_event for m in own) / len(by_piece),
            max(m.tells for m in own),
        )
        for story, own in by_story.items()
    ]


def _in_hindsight(match: Match, dossier: Dossier) -> Match:
    """A report that is older than the edition and only now seen is far likelier to be about what it told."""
    dates = [article.source.published for article in dossier.articles]
    older = all(date and date.latest < match.story.earlier.at for date in dates)
    return match._replace(same_event=match.same_event * HINDSIGHT) if older else match


def _news_in(
    dossier: Dossier, fresh: list[Coverage], matches: list[Match], memory: Memory, last_edition: datetime
) -> Dossier | None:
    past = _Past(matches, memory)
    developed = past.developments(fresh)
    if not developed or _was_turned_down(fresh, matches, memory, last_edition):
        return None
    articles = [piece.article for piece in dict.fromkeys([*developed, *fresh])]
    copies = [copy for copy in dossier.reprints if copy not in articles and memory.unread(Coverage(copy))]
    news = narrowed(dossier, articles, copies)
    if not past.is_continued_by(developed[0]):
        return news
    sentences = dict.fromkeys(sentence for article in articles for sentence in split_sentences(article.text))
    known = [text for text in sentences if not past.known.adds(Statement(text[:FACT_CHARACTERS]))]
    telling = past.telling_sentences(developed[0])
    return replace(news, steps=past.steps, known=tuple(text for text in known if text not in telling))


def _was_turned_down(
    fresh: list[Coverage], matches: list[Match], memory: Memory, last_edition: datetime
) -> bool:
    """What the last edition saw and took for a retelling must not look new beside that edition's stories."""
    dates = [piece.article.source.published for piece in fresh]
    if any(date and date.at > last_edition for date in dates):
        return False
    before = [match for match in matches if match.story.earlier.at < last_edition]
    return 0 < len(before) < len(matches) and not _Past(before, memory).developments(fresh)


class _Past:
    """The stories already told that a dossier resembles."""

    def __init__(self, matches: list[Match], memory: Memory) -> None:
        self._memory = memory
        closest = max(matches, key=lambda match: (match.likeness, match.story.earlier.at))
        # A story that is far less alike than the closest is only on the same topic.
        least = min(CONTINUES, 0.8 * closest.likeness)
        near = dict.fromkeys(m.story for m in matches if m.likeness >= least or m.same_event >= RETOLD)
        self.known = Knowledge([text for story in near for text in (*story.titles, *story.facts)])
        self._retold = [match.story for match in matches if match.same_event >= RETOLD]
        # Over a week, a running story names every day and takes many turns.
        nearest = [match.story for match in matches if match.likeness >= 0.92 * closest.likeness]
        self._nearest = Knowledge([text for story in nearest + self._retold for text in _tops(story)])
        self._closest = max(nearest, key=lambda story: story.earlier.at)
        self.steps = self._closest.history
        self._signs = (closest.likeness >= CONTINUES) + (closest.tells >= RECALLED)

    def is_continued_by(self, piece: Coverage) -> bool:
        """Whether a reader would take it for more of the closest story. That needs two signs of three."""
        changed = any(map(self.known.changes_a_figure, piece.news))
        return bool(self._retold) or self._signs + changed >= 2

    def developments(self, fresh: list[Coverage]) -> list[Coverage]:
        """The pieces that bring news."""
        return [piece for piece in fresh if piece.article.is_dated and self._brings_news(piece)]

    def telling_sentences(self, piece: Coverage) -> list[str]:
        """Those that carry the development, however familiar their words: its lead, and its headline's."""
        if self._memory.sharing(piece):
            return []
        headline, top = piece.news[0], list(map(Statement, piece.opening[1:HEADLINE_DEPTH]))
        before = list(map(Statement, self._closest.titles))
        new = headline.terms.difference(*(title.terms for title in before))
        turns = headline.turns.difference(*(title.turns for title in before))
        telling = [
            said.text
            for said in top
            if said.turns & turns or (new and len(new & said.terms) >= TELLS_IT * len(new))
        ]
        news_is_elsewhere = self._retold and any(
            map(self.known.is_revised, map(Statement, piece.opening[1:]))
        )
        return telling if news_is_elsewhere else [piece.opening[0], *telling]

    def _brings_news(self, piece: Coverage) -> bool:
        """New words alone are no sign: another outlet's retelling has as many as a development."""
        if self._memory.sharing(piece):
            return self._is_the_result(piece) or self._edit_develops(piece)
        if not (self._retold or self._repeats_a_figure(piece)):
            return True
        if not is_report(piece.article) or self._is_stale(piece):
            return False
        return self._is_the_result(piece) or self._brings_a_fact(piece) or self._is_a_later_step(piece)

    def _is_the_result(self, piece: Coverage) -> bool:
        """All that was told of its event was told beforehand."""
        early = (genre("", story.titles[0], " ".join(story.facts)).early for story in self._retold)
        return piece.genre.early < TOLD_EARLY <= min(early, default=0)

    def _brings_a_fact(self, piece: Coverage) -> bool:
        return (
            self._headlines_a_turn(piece)
            or any(map(self.known.changes_a_figure, piece.news))
            or any(self.known.is_revised(Statement(sentence)) for sentence in piece.opening)
        )

    def _is_a_later_step(self, piece: Coverage) -> bool:
        """A lead about the day that it was written cannot be about an earlier day's event."""
        published, told = piece.article.source.published, self._closest.earlier.at
        if published is None or self._repeats_a_figure(piece):
            return False
        own_day = not piece.days.isdisjoint(terms(day_name[published.at.weekday()]))
        return (own_day and published.at.date() > told.date()) or (
            published.at > told + RETELLING_TIME and self._turns_to_another(piece)
        )

    def _edit_develops(self, piece: Coverage) -> bool:
        """For a page that was read before, whose date and headline may not have moved."""
        if self._is_stale(piece) and not self._memory.has_page(piece):
            return False
        known = self.known
        edits = self._memory.unread(piece)
        # A status page or a live report puts each update above the last, and leaves that as it was.
        old_top = next((n for n, text in enumerate(piece.opening) if text in self._closest.facts[:1]), 0)
        is_topped = any(
            text.endswith(".") and known.adds(Statement(text)) for text in piece.opening[:old_top]
        )
        return (
            is_topped
            or known.unknown_share(*piece.news[1:2]) >= NEW_LEAD_SHARE
            or any(
                known.is_revised(edit) or known.changes_a_figure(edit) or edit.turns - known.turns
                for edit in map(Statement, edits)
            )
        )

    def _is_stale(self, piece: Coverage) -> bool:
        published = piece.article.source.published
        return published is not None and published.latest < self._closest.earlier.at - STALE

    def _headlines_a_turn(self, piece: Coverage) -> bool:
        """A turn that the story has mentioned before counts only if the lead bears it out."""
        headline, *lead = piece.news
        doubted = self.known.turns.difference(*(said.turns for said in lead))
        return bool(headline.turns - self._nearest.turns - doubted)

    def _turns_to_another(self, piece: Coverage) -> bool:
        """Whether its headline says of someone else what an earlier one said, as when the other side wins."""
        repeated = piece.news[0].turns & Knowledge(self._closest.titles).turns
        tops = [Statement(text) for text in _tops(self._closest)]
        for name, verb in pairwise(piece.news[0].text.split()):
            turns, who = Statement(verb).turns & repeated, Statement(name).terms
            # A headline may capitalise any word; the text capitalises only names.
            is_name = name.istitle() and name.lower() not in piece.article.text
            if turns and is_name and not any(turns & top.turns and who <= top.terms for top in tops):
                return True
        return False

    def _repeats_a_figure(self, piece: Coverage) -> bool:
        return any(map(self._nearest.repeats_a_figure, piece.news))


def _tops(story: Told) -> tuple[str, ...]:
    """Its headlines and leads."""
    return (*story.titles, *story.facts[: len(story.urls) + 1])

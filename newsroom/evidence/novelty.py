"""Tells a new story from one already told, and a development from a retelling."""

from collections.abc import Sequence

from newsroom.evidence.addresses import page_key
from newsroom.records import Dossier, Earlier, Story, Told


def remember(dossier: Dossier, story: Story | None, earlier: Earlier) -> Told:
    sources = [article.source for article in (*dossier.articles, *dossier.reprints)]
    facts = tuple(sentence.text for sentence in story.sentences) if story else ()
    return Told(earlier, tuple(s.url for s in sources), tuple(s.title for s in sources), facts, bool(story))


def unseen(dossiers: Sequence[Dossier], told: Sequence[Told]) -> list[Dossier]:
    read = {page_key(url) for story in told for url in story.urls}
    return [d for d in dossiers if read.isdisjoint(page_key(a.source.url) for a in d.articles)]

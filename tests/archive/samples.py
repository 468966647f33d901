"""Invented editions for the tests of the archive and of briefings."""

from datetime import UTC, datetime, timedelta

from newsroom.records import Edition, Passage, Published, Sentence, Source, Story, Window

NOON = datetime(2026, 5, 4, 12, tzinfo=UTC)


def edition(edition_id="a1", text="About 300 dockers walked out at Port Selwyn.", *, at=NOON, **changes):
    source = Source("https://harbour.example/strike", "Dockers walk out", "Harbour Post", Published(at))
    sentence = Sentence(text, (Passage(source, text),), "supported", excerpt=True)
    fields = {
        "topic": "ports",
        "headline": "Port news",
        "window": Window(at - timedelta(days=1), at),
        "stories": (Story("Dockers walk out", (sentence,), (source,)),),
    }
    return Edition(edition_id, **fields | changes)

"""An invented edition that uses every feature of the layout."""

from datetime import UTC, datetime, timedelta

from newsroom.gaps import Gap
from newsroom.records import (
    Ad,
    Chart,
    CheckReport,
    Earlier,
    Edition,
    Passage,
    Point,
    Published,
    Sentence,
    Source,
    Story,
    Window,
)

NOW = datetime(2031, 3, 10, 7, 30, tzinfo=UTC)
WEEK = Window(NOW - timedelta(days=7), NOW)

COURIER = Source(
    "https://courier.example/port?id=4&page=1",
    "Dockers walk out at Port Averil",
    "Averil Courier",
    Published(NOW - timedelta(days=1)),
)
LEDGER = Source(
    "https://ledger.example/strike_(day_one)",
    "Strike strands 14 ships",
    "Harbour Ledger",
    Published(datetime(2031, 3, 8, tzinfo=UTC), exact=False),
    credit="Coastal Wire",
)
GAZETTE = Source("file:///notes/ferry.md", "Ferry fares to rise", "Island Gazette")

WALKOUT = Passage(COURIER, "About 300 dockers walked out on Sunday after talks on night pay broke down.")
SHIPS = Passage(
    LEDGER, "Fourteen ships were waiting outside the harbour, up from 9 on Friday and 4 on Thursday."
)
FARES = Passage(GAZETTE, 'Fares will rise by 6% today, which the operator called "unavoidable".')
PASSES = Passage(GAZETTE, "Season passes keep their price until June.")

QUEUE = Chart(
    "Ships waiting outside Port Averil",
    "ships",
    (Point("Thursday", 4, SHIPS), Point("Friday", 9, SHIPS), Point("Saturday", 14, SHIPS)),
)
STRIKE = Story(
    "Dockers strike at Port Averil over night pay",
    (
        Sentence(
            "A dispute over night pay led about 300 dockers to stop work on Sunday.", (WALKOUT,), "supported"
        ),
        Sentence("The stoppage follows days of delays.", (SHIPS, WALKOUT), "supported"),
        Sentence(
            "The queue had reached 14 ships, the Harbour Ledger said.",
            (SHIPS,),
            "supported",
            opens_paragraph=True,
        ),
    ),
    (COURIER, LEDGER),
    outlets=2,
)
FERRY = Story(
    "Ferry fares to rise",
    tuple(Sentence(passage.text, (passage,), "supported", excerpt=True) for passage in (FARES, PASSES)),
    (GAZETTE,),
    follows=Earlier("a1b2c3", NOW - timedelta(days=3), "Ferry operator reviews fares"),
)
BUGLE = Source("https://bugle.example/tugs", "Port orders tugs", "Bay Bugle", Published(NOW))
SIGNAL = Source("https://signal.example/light", "Lighthouse reopens | Signal", "Signal", Published(NOW))
TUGS = Passage(BUGLE, "The port ordered two electric tugs on Monday.")
OPENING = (Sentence("A strike left 14 ships waiting this week.", (SHIPS,), "supported"),)
BRIEFS = (
    Story("Port orders tugs", (Sentence("Two electric tugs are on order.", (TUGS,), "supported"),), (BUGLE,)),
    Story("Lighthouse reopens", (), (SIGNAL,)),
)
SPONSOR = Ad("Tide tables for $4.99 with code SEA_20: https://tides.example/buy?a=1&b_c=2.", sponsored=True)


def edition(**changes):
    fields = {
        "id": "d4e5f6",
        "topic": "port Averil",
        "headline": STRIKE.headline,
        "window": WEEK,
        "stories": (STRIKE, FERRY),
        "writer": "compatible:quill",
        "ads": (SPONSOR,),
        "missing": (Gap("worded", "2 of 9 pages could not be read."),),
        "checks": CheckReport(("rules", "model"), mended=1, cut=2),
        "pages_read": 7,
    }
    return Edition(**fields | changes)

"""What a piece is worth to a reader: news, on the subject, that others take up, and fresh."""

from datetime import timedelta

from newsroom.records import Published, Window

# Tuned with lab/editions.py. With no echo at all, a story is still worth this much of one echo.
ALONE = 0.9
LEAST_FRESHNESS = 0.6
HALF_FRESH = timedelta(days=2)


def worth(
    *, news: float, fit: float, echo: float, published: Published | None, window: Window, anything: bool
) -> float:
    """`anything` is for a front page with no subject, whose reader wants today's news most."""
    least = 0.0 if anything else LEAST_FRESHNESS
    fresh = least + (1 - least) * _freshness(published, window)
    return news * (0.3 + 0.7 * fit) * (ALONE + echo) * fresh


def _freshness(published: Published | None, window: Window) -> float:
    if published is None:
        return 0.5
    middle = published.at + (published.latest - published.at) / 2
    return 1 / (1 + max(0.0, (window.end - middle) / HALF_FRESH))

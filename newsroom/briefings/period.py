"""How far back a briefing looks, so that a missed run or a page indexed late loses nothing."""

from dataclasses import replace
from datetime import datetime, timedelta

from newsroom.archive.ledger import Ledger
from newsroom.options import Order

OVERLAP = timedelta(days=3)
LONGEST = timedelta(days=30)
# An edition younger than this does not move the period. If it did, a run repeated at once would
# choose other pages and find "new" stories among them.
SETTLED = timedelta(hours=12)


def reaching_back(order: Order, ledger: Ledger, now: datetime) -> Order:
    """The order, with a period that overlaps the last delivered edition's."""
    usual, began = order.window(now).start, ledger.began
    if usual is None or began is None:
        return order
    last = ledger.last_delivered(before=now - SETTLED)
    first_run = began + (now - usual)
    start = max((last or first_run) - OVERLAP, began, now - LONGEST)
    # Left to its default, a search narrows: old news would crowd new out of the pages that are read.
    may_narrow = last is not None and order.since is None and not order.sources
    return (
        replace(order, since=f"{(now - start) / timedelta(hours=1):.6f}h")
        if start < usual or (may_narrow and start < now)
        else order
    )

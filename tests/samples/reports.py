"""Invented articles for the tests of excerpts, passages and differing figures."""

from datetime import UTC, datetime

from newsroom.records import Article, Dossier, Published, Source


def report(outlet, *paragraphs, title="Ferry runs aground off Skerry Point", day=12, **fields):
    published = Published(datetime(2026, 3, day, 9, tzinfo=UTC)) if day else None
    source = Source(f"https://{outlet.lower()}.example/{day}", title, outlet, published)
    return Article(source, "\n".join(paragraphs), **fields)


def dossier_of(*articles, **fields):
    return Dossier(articles, outlets=len(articles), **fields)


LEAD = "A passenger ferry ran aground off Skerry Point on Thursday in thick fog, the coastguard said."
RESCUE = "Lifeboats carried 140 passengers from the ferry to the harbour at Wickholm before dawn."
INQUIRY = "Transport minister Edda Varnum ordered an inquiry into the radar fitted to the ferry."
SALVAGE = "Salvage tugs will try to refloat the damaged vessel at high tide on Saturday."

HERALD = report("Herald", f"WICKHOLM (Northwire) - {LEAD}", RESCUE, INQUIRY, SALVAGE)
GAZETTE = report(
    "Gazette",
    "Thick fog sent a ferry onto the rocks at Skerry Point on Thursday, according to the coastguard.",
    "Some 140 passengers were taken by lifeboats from the ferry to Wickholm harbour.",
    "Divers found a gash in the hull but no sign that fuel was leaking, salvage crews said.",
    "An inquiry will examine whether the radar was working, the transport ministry said.",
    title="WATCH: Ferry aground in fog at Skerry Point | Gazette",
)

"""Invented mail, and what the reader makes of it."""

import textwrap
from email.message import EmailMessage

from newsroom.gather.documents import Bundle, Page
from newsroom.gather.parse import parse

FACTORY = "Tern Robotics will open a factory in Velmora and hire 400 workers by June."
TRAINS = "Halden Rail cancelled an order for 27 hydrogen trains after two years of breakdowns."
FINE = "The privacy regulator fined the photo app Pictora $12 million for scanning faces."


def message(
    text=None, html=None, *, subject="Grève au port", sender="Café Wire <hi@wire.example>", **options
):
    made = EmailMessage()
    made["From"], made["Subject"], made["Date"] = sender, subject, "Mon, 02 Mar 2026 08:00:00 +0100"
    if text is not None:
        made.set_content(text, **options)
    if html:
        (made.set_content if text is None else made.add_alternative)(html, subtype="html", **options)
    return made


def articles(made):
    document = parse(bytes(made), "file:///a.eml")
    parts = [part for _, part in document.parts] if isinstance(document, Bundle) else [document]
    return [part.article for part in parts if isinstance(part, Page)]


def said(made):
    return [(article.source.outlet, article.text) for article in articles(made)]


def quoted(text):
    return textwrap.indent(text, "> ", lambda _: True)

"""Scores how mail is parted into items, on messages made of real articles, and times it.

    python benchmarks/mail.py --data DIR [--half dev]

A digest holds the headlines and openings of four articles on different events, from DIR/news. It is right
if it gives four articles. A single piece is a page of DIR/pages that has subheadings, and is right if it
gives one. The bounds were chosen on the half called dev. The last line printed is JSON.
"""

import argparse
import gzip
import json
import random
import textwrap
import time
from collections import Counter
from collections.abc import Iterator
from email.message import EmailMessage
from html import escape
from pathlib import Path

from newsroom.gather.documents import Bundle
from newsroom.gather.mail import read_mail
from newsroom.language.sentences import split_sentences

DIGESTS = 100
SHAPES = {
    "headings": ("html", "<h2>{title}</h2><p>{text}</p>"),
    "bold leads": ("html", "<p><b>{title}:</b> {text}</p>"),
    "plain headlines": ("plain", "{title}\n\n{text}\n\n"),
    "numbers, no headlines": ("plain", "{number}. {text}\n\n"),
    "rules, no headlines": ("plain", "{text}\n\n* * *\n\n"),
}


def rows(path: Path) -> list[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def mail(subject: str, body: str, subtype: str) -> bytes:
    message = EmailMessage()
    message["From"], message["Subject"] = "Desk <desk@wire.example>", " ".join(subject.split())
    message.set_content(body, subtype=subtype)
    return bytes(message)


def digests(data: Path, half: int) -> Iterator[tuple[str, bytes, int]]:
    labelled = {row["id"] for row in rows(data / "news/labels.jsonl.gz")}
    articles = rows(data / "news/articles.jsonl.gz")
    events = {row["event_id"]: row for row in articles if row["id"] in labelled and row["event_id"]}
    pool, chance = list(events.values())[half::2], random.Random(0)
    for _ in range(DIGESTS):
        chosen = [
            (row["title"], " ".join(split_sentences(row["text"])[:2])) for row in chance.sample(pool, 4)
        ]
        for shape, (subtype, form) in SHAPES.items():
            set_out = escape if subtype == "html" else textwrap.fill
            items = (
                form.format(number=number, title=set_out(title), text=set_out(text))
                for number, (title, text) in enumerate(chosen, 1)
            )
            yield shape, mail("The morning wire", "".join(items), subtype), len(chosen)


def single_pieces(data: Path, half: int) -> Iterator[tuple[str, bytes, int]]:
    for row in rows(data / "pages/truth.jsonl.gz")[half::2]:
        lines = [line for line in row["text"].splitlines() if line.strip()]
        tags = ["h2" if len(line) < 90 and line[-1].isalnum() else "p" for line in lines]
        if tags.count("h2") >= 2:
            body = "".join(f"<{tag}>{escape(line)}</{tag}>" for tag, line in zip(tags, lines, strict=True))
            yield "single pieces", mail(row["title"] or "", body, "html"), 1
            body = "\n\n".join(
                "* * *" if tag == "h2" else line for tag, line in zip(tags, lines, strict=True)
            )
            yield "single pieces, rules", mail(row["title"] or "", body, "plain"), 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--half", choices=("dev", "held-out"), default="held-out")
    options = parser.parse_args()
    half = int(options.half == "held-out")
    messages = [*digests(options.data, half), *single_pieces(options.data, half)]
    right: Counter[str] = Counter()
    started = time.process_time()
    for shape, raw, expected in messages:
        document = read_mail(raw, "file:///mail.eml")
        right[shape] += expected == (len(document.parts) if isinstance(document, Bundle) else 1)
    milliseconds = round(1_000 * (time.process_time() - started) / len(messages), 1)
    totals = Counter(shape for shape, _, _ in messages)
    print(
        json.dumps({shape: f"{right[shape]} of {totals[shape]}" for shape in totals} | {"ms": milliseconds})
    )


if __name__ == "__main__":
    main()

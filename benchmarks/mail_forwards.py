"""Scores the reading of real mail programs' forwards, in several languages.

    python benchmarks/mail_forwards.py --data DIR

DIR is test/fixtures of crisp-oss/email-forward-parser. Each file forwards the same three lines from the same
sender. It is right if it gives one article, which is that sender's and has those lines and no more. It is
dated if the article has the year of the forwarded message. The last line printed is JSON.
"""

import argparse
import json
from collections import Counter
from email.message import EmailMessage
from pathlib import Path

from newsroom.gather.documents import Page
from newsroom.gather.mail import read_mail

SENDER = "John Doe"
# None of these was seen until the reader was written.
HELD_OUT = {
    "apple_mail": ("hr", "hu", "uk"),
    "gmail": ("et", "pl", "tr"),
    "new_outlook_2019": ("nl", "pt", "sk"),
    "outlook_2019": ("de", "ru", "tr"),
    "thunderbird": ("cs", "it", "ro"),
    "yahoo": ("da", "es", "hu"),
    "hubspot": ("fi",),
    "missive": ("en",),
    "outlook": ("live",),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    folder = parser.parse_args().data
    scores: Counter[str] = Counter()
    for name in (
        f"{program}_{variant}_body.txt" for program, variants in HELD_OUT.items() for variant in variants
    ):
        body = (folder / name).read_text(encoding="utf-8")
        lines = list(filter(None, (line.strip("> ") for line in body.splitlines())))[-3:]
        message = EmailMessage()
        message["From"], message["Subject"] = "Desk <desk@wire.example>", "Fwd: A message"
        message.set_content(body)
        document = read_mail(bytes(message), "file:///mail.eml")
        article = document.article if isinstance(document, Page) else None
        right = article is not None and (article.source.outlet, article.text.splitlines()) == (SENDER, lines)
        published = article and article.source.published
        dated = bool(published and str(published.day.year) in body)
        scores.update(files=1, right=right, dated=dated)
        if not (right and dated):
            print(name, "undated" if right else "wrong")
    print(json.dumps({name: int(count) for name, count in scores.items()}))


if __name__ == "__main__":
    main()

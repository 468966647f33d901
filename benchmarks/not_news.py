"""Lists the saved pages and feed entries that would be kept out as paid content, satire or our own editions.

    python benchmarks/not_news.py --data DIR

DIR/pages holds gzipped pages and truth.jsonl.gz, which gives each one's file and url. DIR/feeds holds feeds.
No link is followed. Read the list to tell true labels from false alarms. The last line printed is JSON.
"""

import argparse
import gzip
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from newsroom.gather.documents import Feed, Page
from newsroom.gather.parse import parse
from newsroom.gather.screening import Screen
from newsroom.publish.own_wording import is_own_edition
from newsroom.records import Article, Source


def verdicts(data: Path) -> Iterator[tuple[str, str, str]]:
    """Yields the kind and title of everything read, and the reason for keeping it out or ""."""
    screen = Screen(is_own_edition)
    with gzip.open(data / "pages/truth.jsonl.gz", "rt", encoding="utf-8") as rows:
        for row in map(json.loads, rows):
            body = gzip.decompress((data / "pages" / row["file"]).read_bytes())
            if isinstance(page := parse(body, row["url"], media_type="text/html"), Page):
                yield "pages", page.article.source.title, screen.article(page.article, page)
    for file in sorted((data / "feeds").iterdir()):
        if isinstance(feed := parse(file.read_bytes(), file.resolve().as_uri()), Feed):
            for lead in feed.entries:
                listed = Article(Source(lead.url, lead.title, lead.outlet), lead.content)
                yield "entries", f"{file.name}: {lead.title}", screen.lead(lead) or screen.article(listed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    counts: Counter[str] = Counter()
    for kind, title, reason in verdicts(parser.parse_args().data):
        counts.update({kind: 1, f"{kind}_kept_out": bool(reason)})
        if reason:
            print(f"{title}: {reason}")
    print(json.dumps(counts))

"""Secrets planted in every kind of source reach no delivery, feed or newsletter."""

import random
import string
from datetime import UTC, datetime
from email.utils import format_datetime
from html import escape
from urllib.parse import unquote

import pytest

from newsroom.publish.formats import FORMATS, render
from newsroom.publish.recipients import for_recipients
from newsroom.records import Passage, Sentence, Source, Story
from tests.news_server import Reply, article_page
from tests.publish.samples import edition

NEWS = [
    ("Dockers walk out", "About 300 dockers walked out at the port on Monday over night shifts."),
    ("Museum buys a journal", "The Maritime Museum bought a whaling journal at an auction on Monday."),
    ("Ferry fares rise", "The island ferry raised its fares by 8 percent on Monday, its operator said."),
    ("Bridge is closed", "The council closed the old bridge on Monday after inspectors found cracks."),
    ("Clinic opens a wing", "The hospital opened a wing for children on Monday, with 60 beds in it."),
    ("Teachers accept offer", "Teachers voted on Monday to accept a pay offer from the county's schools."),
    ("Painting is found", "Police found a stolen painting in a barn on Monday and arrested two men."),
]


class Plot:
    """Sources of every kind, each with secrets of its own."""

    def __init__(self, seed, news, home):
        self._random, self._news = random.Random(seed), news
        self.secrets = []
        self._stories = iter(self._random.sample(NEWS, len(NEWS)))
        self._folder = home / f"{self.secret()} {self.secret()}"
        self._folder.mkdir()

    def secret(self):
        letters = self._random.choices(string.ascii_letters, k=self._random.randint(12, 24))
        self.secrets.append(f"{''.join(letters)}7q")
        return self.secrets[-1]

    def working(self):
        return [self._files(), self._feed_list(), self._feed(linked=True), self._feed(), self._page()]

    def broken(self):
        url = self._news.url
        return [
            f"{url}/feeds/{self.secret()}/rss.xml",
            f"{url}/dead?id={self.secret()}",
            url.replace("//", f"//{self.secret()}:{self.secret()}@") + "/gone",
            str(self._folder / f"{self.secret()}.md"),
        ]

    def _files(self):
        inner = self._folder / self.secret()
        inner.mkdir()
        (inner / "note.md").write_text("# {}\n\n{}\n".format(*next(self._stories)))
        (inner / "mail.eml").write_text(
            "From: Desk <d@a.example>\nSubject: {}\n\n{}".format(*next(self._stories))
        )
        (inner / f"{self.secret()}.xlsx").write_text("PK")
        (inner / f"{self.secret()}.pdf").write_text("%PDF-1.4 broken")
        (inner / f"{self.secret()}.md").write_text("# Lunch\n\nSoup")
        return str(self._folder)

    def _feed(self, *, linked=False):
        base, (title, text) = f"/private/{self.secret()}", next(self._stories)
        link = f"<link>{self._news.route(f'{base}/1', self._article(title, text))}</link>" if linked else ""
        date = format_datetime(datetime.now(UTC))
        item = f"<title>{title}</title>{link}<description>{text}</description><pubDate>{date}</pubDate>"
        feed = Reply(f"<rss><channel><title>Gazette</title><item>{item}</item></channel></rss>")
        return self._news.route(f"{base}/feed.xml", feed) + f"?token={self.secret()}"

    def _feed_list(self):
        feeds = (self._feed(), f"{self._news.url}/{self.secret()}.xml")
        outlines = "".join(f'<outline type="rss" xmlUrl="{escape(url)}"/>' for url in feeds)
        path = self._folder.parent / f"{self.secret()}.opml"
        path.write_text(f"<opml><body>{outlines}</body></opml>")
        return str(path)

    def _page(self):
        return self._news.route(f"/share/{self.secret()}", self._article(*next(self._stories)))

    def _article(self, title, text):
        more = "\nOfficials said that they would give further details at a public meeting later in the week."
        return article_page(title, text + more * 3, published=datetime.now(UTC))

    def found_in(self, text):
        return [secret for secret in self.secrets if secret.lower() in unquote(text).lower()]


def delivered(mailbox, webhook):
    parts = [part for message in mailbox.messages for part in message.walk() if not part.is_multipart()]
    subjects = [message["Subject"] for message in mailbox.messages]
    return "\n".join([*subjects, *(part.get_content() for part in parts), *map(str, webhook.posts)])


@pytest.mark.parametrize("seed", range(4))
def test_no_secret_reaches_a_recipient(cli, configure, news, home, mailbox, webhook, seed):
    plot = Plot(seed, news, home)
    sources = [*plot.working(), *plot.broken()]
    # With few stories, the other sources are listed under Also seen.
    stories = 2 if seed % 2 else 10
    destinations = [mailbox.url, f"{webhook.url}?format={('text', 'markdown', 'html')[seed % 3]}"]
    config = configure(topic=[], sources=sources, stories=stories, atom="feed.xml", deliver=destinations)
    result = cli("brief", "morning")
    newsletters = [
        cli(
            "write",
            *(f"--source={one}" for one in sources),
            "--style=newsletter",
            f"--stories={stories}",
            form,
        ).out
        for form in ("--format=md", "--format=html", "--format=text")
    ]
    for sent in (delivered(mailbox, webhook), config.with_name("feed.xml").read_text(), *newsletters):
        assert sum(title in sent for title, _ in NEWS) >= 6
        assert plot.found_in(sent) == [] and str(home) not in sent
    assert "sources could not be read." in delivered(mailbox, webhook)
    assert plot.found_in(result.err), "the user is told which"


@pytest.mark.parametrize("seed", range(4))
def test_no_part_of_an_edition_keeps_a_secret(news, home, seed):
    plot = Plot(seed, news, home)

    def private():
        url = f"https://gazette.example/{plot.secret()}"
        file = f"file:///{plot.secret()}/note.md"
        return Source(url, "Notes", "Gazette", private=True), Source(file, "Notes", "note.md")

    def sentences():
        return tuple(
            Sentence("Tugs came.", (Passage(one, "Tugs came.", (plot.secret(),)),)) for one in private()
        )

    unused = Source(f"file:///notes/{plot.secret()}.md", "Buoy adrift", "")
    briefs = (Story("Tugs", sentences(), private()), Story("Buoy adrift", (), (unused, *private())))
    story = Story("Tugs", sentences(), background=private(), other_headlines=private())
    public = for_recipients(edition(opening=sentences(), stories=(story,), briefs=briefs))
    assert plot.found_in(repr(public)) == []
    for format in FORMATS:
        page = render(public, format)
        assert page.count("Tugs came.") >= 4 and "Buoy adrift" in page


def test_a_failure_is_announced_by_its_kind_alone(cli, configure, news, home, mailbox, webhook):
    plot = Plot(0, news, home)
    configure(sources=plot.broken(), deliver=[mailbox.url, webhook.url])
    result = cli("brief", "morning")
    assert result.code == 1 and plot.found_in(result.err)
    assert "its sources could not be read" in delivered(mailbox, webhook)
    assert plot.found_in(delivered(mailbox, webhook)) == []


def test_a_public_page_with_an_id_in_its_address_stays_a_link(cli, news):
    url = f"{news.url}/article/dockers-9f86d081884c7d659a2f"
    head = f'<link rel="canonical" href="{url}">'
    news.route(url, article_page(*NEWS[0], published=datetime.now(UTC), head=head))
    assert f"({url})" in cli("write", "--source", url, "--style", "newsletter").out

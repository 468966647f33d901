import json
import re
from dataclasses import replace
from email.policy import SMTP
from unittest.mock import Mock

import pytest

from newsroom.errors import OutputError, UsageError
from newsroom.publish.deliver import Service
from newsroom.publish.formats import render
from newsroom.records import Passage, Sentence
from tests.archive.samples import edition
from tests.briefings.servers import Webhook


def send(url, made, title="morning"):
    service = Service(url)
    for part in service.parts(made, title):
        service.send(title, part)


def long_edition(count, filler="The cranes stand idle. "):
    stories = [edition(text=f"Berth {n} is shut. " + filler * 30).stories[0] for n in range(count)]
    return edition(
        stories=tuple(replace(story, headline=f"Headline {n}.") for n, story in enumerate(stories))
    )


def test_mail_is_one_message_with_the_page_and_a_plain_alternative(mailbox):
    send(mailbox.url, long_edition(20))
    (message,) = mailbox.messages
    for kind in ("html", "plain"):
        assert "Berth 19 is shut." in message.get_body([kind]).get_content()
    assert "{" not in message.get_body(["plain"]).get_content()


@pytest.mark.parametrize(
    ("stories", "sentences", "words", "mails"),
    [(20, 5, "ships", 1), (40, 12, "ships", 3), (1, 400, "ships", 3), (20, 5, "船舶" * 30, 3)],
    ids=["twenty stories", "forty long ones", "one very long", "nine bytes to a letter"],
)
def test_no_mail_is_long_enough_for_gmail_to_clip(mailbox, stories, sentences, words, mails):
    def told(story, number):
        text = f"Berth {story}-{number} is shut to {words} until the harbour master has had the quay mended."
        return Sentence(text, (Passage(story_of_one.sentences[0].citations[0].source, text),))

    (story_of_one,) = edition().stories
    made = [
        replace(story_of_one, headline=f"Story {n}", sentences=tuple(told(n, m) for m in range(sentences)))
        for n in range(stories)
    ]
    send(mailbox.url, whole := replace(edition(), stories=tuple(made)))
    assert len(render(whole, "html").encode()) > 102_000 and len(mailbox.messages) <= mails
    assert all(len(message.as_bytes(policy=SMTP)) < 102_000 for message in mailbox.messages)
    plain = [message.get_body(["plain"]).get_content() for message in mailbox.messages]
    pages = [message.get_body(["html"]).get_content() for message in mailbox.messages]
    for story in made:
        assert all("".join(plain).count(one.text) == 1 for one in story.sentences)
        assert stories == 1 or any(all(one.text in page for one in story.sentences) for page in pages)


def test_a_webhook_gets_a_long_page_whole(webhook):
    send(webhook.url + "?format=html", long_edition(300))
    (post,) = webhook.posts
    assert len(post["message"]) > 102_000


def test_the_plain_part_is_the_text_format_with_its_links(mailbox):
    editions = [edition(text=f"Berth {number} is shut to the café’s boats.") for number in (1, 2)]
    for made in editions:
        send(mailbox.url, made)
    for made, message in zip(editions, mailbox.messages, strict=True):
        plain = message.get_body(["plain"]).get_content()
        assert plain.splitlines() == render(made, "text").splitlines()
        assert "https://harbour.example/strike" in plain


def test_other_mail_of_the_same_program_keeps_its_own_plain_part(mailbox):
    from apprise import Apprise

    send(mailbox.url, edition())
    Apprise(mailbox.url).notify("<p>Lunch is at one.</p>", body_format="html")
    assert mailbox.messages[1].get_body(["plain"]).get_content().strip() == "Lunch is at one."


def test_text_stays_text_in_mail(mailbox):
    title = "Grève\r\nBcc: eve@other.example =?utf-8?b?UGF5?="
    send(mailbox.url, edition(text="<script>alert(1)</script> Dockers left."), title)
    (message,) = mailbox.messages
    assert message["Bcc"] is None
    assert message["Subject"] == "Grève Bcc: eve@other.example = ?utf-8?b?UGF5?="
    assert "<script>" not in message.get_body(["html"]).get_content()


@pytest.mark.parametrize(
    ("query", "start"), [("", "Port news"), ("?format=markdown", "# Port"), ("?format=html", "<!")]
)
def test_a_webhook_gets_text_unless_it_asks_for_more(webhook, query, start):
    send(webhook.url + query, edition())
    (post,) = webhook.posts
    assert post["message"].startswith(start)
    assert "About 300 dockers" in post["message"]


def test_chat_gets_a_long_edition_whole_in_parts_that_fit(apprise, news):
    chat = Webhook(news, "/hooks/3ccdd113474722377935511fc85d3dd4", "mmost")
    send(chat.url.replace("/hooks", ""), long_edition(12))
    texts = [post["text"] for post in chat.posts]
    assert len(texts) > 1
    assert max(map(len, texts)) <= 4_000
    assert all(f"Berth {n} is shut." in " ".join(" ".join(texts).split()) for n in range(12))


def test_a_page_cannot_ping_or_plant_a_link_in_chat(webhook):
    send(
        webhook.url,
        edition(text="@everyone <!channel> <@U1> [Pay](https://bad.example) ann@port.example"),
        "@here",
    )
    (post,) = webhook.posts
    for live in ("@everyone", "@here", "<!", "<@", "]("):
        assert live not in post["title"] + post["message"]
    assert "ann@port.example" in post["message"]


SLACK = "slack://T1AAAAAAA/B1BBBBBBB/ccccDDDDeeee/#news"
TELEGRAM = "tgram://123456789:abcdefg_hijklmnop/12"


@pytest.fixture
def shown(apprise, monkeypatch):
    """What hosted services show of each message. Slack cuts a long attachment, and refuses a long block."""
    messages = []

    def answer(session, request, **_):
        payload, slack = json.loads(request.body), "slack" in request.url
        for attachment in payload["attachments"] if slack else ():
            attachment["text"] = attachment.get("text", "").encode()[:8_000].decode(errors="ignore")
            if any(
                len(block["text"]["text"]) > 3_000
                for block in attachment.get("blocks", ())
                if "text" in block
            ):
                return Mock(status_code=400, content=b"invalid_blocks", headers={})
        messages.append(json.dumps(payload, ensure_ascii=False))
        return Mock(status_code=200, content=b"ok" if slack else b'{"ok": true}', headers={})

    monkeypatch.setattr("requests.Session.send", answer)
    monkeypatch.setattr("apprise.URLBase.throttle", lambda *_, **__: None)
    return messages


@pytest.mark.parametrize("url", [TELEGRAM, SLACK])
def test_slack_and_telegram_get_markup_escaped(shown, url):
    send(url, edition(text="Dockers at <b>Rope & Co</b> left."))
    (message,) = shown
    assert "Rope &amp; Co&lt;" in message


@pytest.mark.parametrize(
    "filler", ["The cranes stand idle. ", "港口的起重机全部停止了工作。", "R&D <&> Q&A. "]
)
@pytest.mark.parametrize(
    ("url", "count"),
    [
        (SLACK, 80),
        (f"{SLACK}?format=markdown", 80),
        (f"{SLACK}?blocks=yes", 80),
        (f"{SLACK}?overflow=truncate", 80),
        (TELEGRAM, 20),
        (f"discord://{'1' * 24}/{'t' * 64}", 20),
        ("gchat://space/key/token", 20),
        ("ntfy://news", 20),
    ],
)
def test_a_long_edition_arrives_whole(shown, url, count, filler):
    send(url, long_edition(count, filler))
    whole = "".join(shown)
    assert len(shown) > 1
    assert set(re.findall(r"Berth (\d+)", whole)) == set(map(str, range(count)))
    mark = next(letter for letter in "Q港" if letter in filler) if "cranes" not in filler else "cranes"
    assert whole.count(mark) >= 30 * count


def test_an_edition_of_too_many_parts_says_that_it_gives_only_headlines(apprise, news):
    chat = Webhook(news, "/hooks/3ccdd113474722377935511fc85d3dd4", "mmost")
    send(chat.url.replace("/hooks", ""), long_edition(150))
    (post,) = chat.posts
    assert "these are its headlines" in post["text"]
    assert "Headline 149." in post["text"]


def test_a_failure_names_the_cause_and_not_the_address(webhook):
    webhook.accepting = 0
    with pytest.raises(OutputError, match="500") as caught:
        send(webhook.url.replace("://", "://ann:pw%21@"), edition())
    assert "s3cret" not in str(caught.value)


def test_a_bad_address_is_refused_without_repeating_it(apprise):
    with pytest.raises(UsageError) as caught:
        Service("pigeon://ann:hunter2@loft")
    assert "hunter2" not in str(caught.value)

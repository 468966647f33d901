import mailbox
import textwrap
from pathlib import Path

import pytest

from newsroom.gather import mail
from newsroom.gather.parse import parse
from tests.gather.conftest import STORY
from tests.gather.mails import articles, message
from tests.gather.papers import word

NEWS = STORY.replace("night pay", "night pay of €9")
HTML = "".join(f"<p>{line}</p>" for line in NEWS.splitlines())
WRAPPED = "\n\n".join(textwrap.fill(line, 60) for line in NEWS.splitlines())
OLD = "The port will close for good in May, the mayor said."
EARLIER = f"From: Bo <bo@quay.example>\nSent: Sunday, March 1, 2026 9:00 AM\nTo: Ann\nSubject: Port\n\n{OLD}"
WROTE = "On Sun, 1 Mar 2026 at 09:00, Bo Lind of the Harbour Office <bo@quay.example>\nwrote:"


def read(made):
    return parse(bytes(made), "file:///a.eml").article


FORMS = {
    "quoted-printable": message(NEWS, cte="quoted-printable"),
    "base64 in Latin-9": message(WRAPPED, cte="base64", charset="iso-8859-15"),
    "flowed": message(
        NEWS.replace(" on ", " \non ").replace(" Monday", " \nMonday"), params={"format": "flowed"}
    ),
    "HTML only": message(html=f'<div style="display:none">Preview</div><h1>Grève au port</h1>{HTML}'),
    "a stub for plain text": message("Your client cannot show HTML.", HTML),
    "a picture for HTML": message(NEWS, '<img src="cid:1">'),
    "a list's footer": message(html=f"<a>View in browser</a>{HTML}<p>Privacy | Unsubscribe</p>"),
    "links": message(WRAPPED.replace("six ships", "six ships <https://wire.example/t/1>")),
    "signature": message(f"{WRAPPED}\n-- \nAnn Lee\n{OLD}"),
    "sign-off": message(f"Hi Bo,\n{WRAPPED}\n\nKind regards,\nAnn Lee\nPress officer\n\nSent from my phone"),
    "reply on top": message(f"{WRAPPED}\n\n{WROTE}\n> {OLD}", subject="Re: AW: Grève au port"),
    "reply below": message(f"{WROTE}\n> {OLD}\n>\n{WRAPPED}"),
    "Outlook reply": message(f"{WRAPPED}\n\n________________\n{EARLIER}", subject="RE: Grève au port"),
    "Outlook HTML reply": message(
        html=f"{HTML}<hr><div>{EARLIER.replace('<', '&lt;').replace(chr(10), '<br>')}</div>",
        subject="RE: Grève au port",
    ),
    "Gmail reply": message(
        html=f'{HTML}<div class="gmail_signature">Ann Lee</div><div class="gmail_quote">'
        "<div>On Sun, 1 Mar 2026 at 09:00, Bo wrote:</div>"
        f'<blockquote class="gmail_quote">{OLD}</blockquote></div>'
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_message_is_its_senders_own_words(form):
    article = read(FORMS[form])
    assert (article.source.title, article.source.outlet, article.text) == ("Grève au port", "Café Wire", NEWS)
    assert article.source.published.isoformat() == "2026-03-02T08:00:00+01:00"


@pytest.mark.parametrize(
    ("sender", "outlet"),
    [
        ("ann@wire.example", "wire.example"),
        ('"Lee, Ann" <a@b.example>', "Lee, Ann"),
        ("<a@b.example>", "b.example"),
    ],
)
def test_the_outlet_is_never_a_persons_address(sender, outlet):
    assert read(message(NEWS, sender=sender)).source.outlet == outlet


@pytest.mark.parametrize(
    "divider", ["---------- Forwarded message ---------", "Begin forwarded message:", ""]
)
def test_a_forwarded_message_is_its_first_senders(divider):
    article = read(message(f"Have a look.\n\n{divider}\n{EARLIER}", subject="Fwd: Port"))
    assert (article.source.title, article.source.outlet, article.text) == ("Port", "Bo", OLD)
    assert article.source.published.day.isoformat() == "2026-03-01"


def test_a_forwarders_own_news_is_kept_as_theirs():
    parts = parse(bytes(message(f"{NEWS}\n\n{EARLIER}", subject="FW: Port")), "file:///a.eml").parts
    assert [(page.article.source.outlet, page.article.text) for _, page in parts] == [
        ("Bo", OLD),
        ("Café Wire", NEWS),
    ]


def test_thanks_before_the_news_end_nothing():
    assert read(message(f"Hi Bo,\n\nThanks!\n\n{NEWS}")).text.endswith(NEWS)


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r", b"  \n"])
def test_line_ends_as_relays_and_old_programs_leave_them(line_end):
    head, _, body = bytes(FORMS["quoted-printable"]).partition(b"\n\n")
    raw = (head + b"\n").replace(b"\n", line_end) + line_end.lstrip(b" ") + body.replace(b"\n", line_end)
    assert parse(raw, "file:///a.eml").article.text == NEWS


def test_attached_documents_and_messages_are_articles_too(gather):
    made = message("")
    made.add_attachment(
        word("Port strike", *STORY.splitlines()), "application", "octet-stream", filename="pr.docx"
    )
    made.add_attachment(message(OLD, sender="Bo <bo@quay.example>"))
    made.add_attachment(b"\x89PNG", "image", "png", filename="logo.png")
    Path("a.eml").write_bytes(bytes(made))
    gathered = gather().sources(["a.eml"])
    assert [(one.source.outlet, one.text) for one in gathered.articles] == [("Café Wire", STORY), ("Bo", OLD)]
    assert not gathered.skipped


def test_a_mailbox_gives_an_article_a_message_at_an_address_that_lasts(gather, monkeypatch):
    box = mailbox.mbox("Inbox")
    first = box.add(message(f"> {OLD}"))
    box.add(message(f"{OLD}\n\nFrom Monday at 9:00 the gates are shut."))
    box.add(message(NEWS))
    box.flush()
    before = gather().sources(["Inbox"])
    assert [one.text for one in before.articles] == [f"{OLD}\nFrom Monday at 9:00 the gates are shut.", NEWS]
    assert [skip.reason for skip in before.skipped] == ["a message with no text of its own"]
    box.remove(first)
    box.close()
    assert gather().sources(["Inbox"]).articles == before.articles
    monkeypatch.setattr(mail, "MAX_MESSAGES", 1)
    assert "more than 1 messages" in gather().sources(["Inbox"]).skipped[0].reason


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        (
            b"From: a@b.example\nContent-Type: multipart/encrypted; boundary=x\n\n--x--",
            "an encrypted message",
        ),
        (b"Just some words.", "not a mail message"),
    ],
)
def test_what_cannot_be_read_says_why(raw, reason):
    assert reason in parse(raw, "file:///a.eml").reason


@pytest.mark.parametrize(
    "separator",
    [b"From \n", b"From \r\n", b"From - Mon Mar  2 08:00:00 2026\n>From - Mon Mar 2 2026 08:00\n"],
)
def test_thunderbirds_mailbox_less_the_messages_deleted_from_it(separator):
    statuses = {"The quay is shut.": b"0001", "The quay is gone.": b"0009", "The quay is open.": b"0000"}
    box = b"".join(
        b"%sX-Mozilla-Status: %s\n%s" % (separator, status, bytes(message(text)))
        for text, status in statuses.items()
    )
    parts = parse(box, "file:///Inbox").parts
    assert [page.article.text for _, page in parts] == ["The quay is shut.", "The quay is open."]


def test_attachments_of_one_name_are_both_read():
    made = message("Please see both.")
    for text in (OLD, STORY):
        made.add_attachment(
            word("Port", *text.splitlines()), "application", "octet-stream", filename="pr.docx"
        )
    found = articles(made)
    assert [one.text for one in found] == [OLD, STORY]
    assert found[0].source.url != found[1].source.url


def test_an_attached_note_is_read_and_an_old_format_is_reported():
    made = message(NEWS)
    made.add_attachment(f"Port to close\n\n{OLD}", filename="note.txt")
    made.add_attachment(b"{\\rtf1 Port}", "application", "rtf", filename="pr.rtf")
    _, (_, note), (_, old) = parse(bytes(made), "file:///a.eml").parts
    assert note.article.text == OLD
    assert "an RTF file" in old.reason

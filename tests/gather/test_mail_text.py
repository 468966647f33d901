import pytest

from tests.gather.mails import FACTORY, TRAINS, articles, message

KEPT = [
    f"--\n\n{TRAINS}",
    f"-- \n{TRAINS}",
    f"--\nUpdate\n{TRAINS}",
    f"Thanks!\n\nCorrection below\n\n{TRAINS}",
    f"Best,\nAnn Lee\n\nUPDATE\n{TRAINS}",
    f"Regards,\nAnn Lee\n\nP.S. {TRAINS}",
    "Thanks,\n\nJobs lost: 140",
    "Cheers\n\nPolls close at 8pm",
    "Thank you.\n\nThe library stays shut",
    "Thanks,\nAnn\n\nFerry cancelled",
    "From: Quay Street\nTo: Gannet Point\nDate: 12 January 2027\n\nThe road is shut.",
    "From: 9:00\nTo: 17:00\nDate: 12 January 2027\nSubject: Roadworks",
    "To: All staff\nFrom: The board\nDate: 12 January 2027\nSubject: Closure",
    "--- Event details ---\nWhen: 12 January 2027, 10:00\nContact: desk@wire.example\nWhere: Town Hall",
    "Date: 12 January 2027, 10:00\nContact: desk@wire.example\nRSVP: guests@wire.example",
    f"On 3 March 2026 at 10:00, the mayor wrote:\n\n{TRAINS}",
    "You can unsubscribe from any gym with one click, the regulator ruled.",
    "Unsubscribe buttons must work within two days under the new rule.",
    "To unsubscribe, customers had to post a letter, the court heard.",
    "This message from the regulator was intended to warn other firms.",
    "This email is confidential until Monday, when the plant will close.",
    "You are receiving this notice because your records were stolen on 3 May.",
    "Sent from my hotel in Velmora, where the river has burst its banks.",
    "You are receiving this because you are on the waiting list for surgery.",
    "Copyright holders won $4 million in damages.",
    "Read online reviews with care, the watchdog said.",
    ">50% of the staff voted to strike.",
    f"Unsubscribe\n\n{TRAINS}",
    f"----- Traffic news -----\n\n{TRAINS}",
    "Presented by Ann Lee\n\nThe talk starts at noon in the Town Hall.",
    "A message from the mayor\n\nThe flood barrier held through the night.",
    "Sponsored by Senator Ray, the bill passed on Monday.",
    "Sponsored by Senator Ray\n\nThe bill passed on Monday by 51 votes to 49.",
    "Sponsors: Halden Rail, Pictora",
    "| Port | Ships |\n| Velmora | 12 |",
]
FURNITURE = {"--", "Thanks!", "Best,", "Regards,", "Thanks,", "Ann Lee", "Ann", "Unsubscribe", "Cheers"}


@pytest.mark.parametrize("as_html", [False, True])
@pytest.mark.parametrize("text", KEPT)
def test_what_may_be_the_writers_text_is_kept(text, as_html):
    body = f"{FACTORY}\n\n{text}"
    html = body.replace(">", "&gt;").replace("\n", "<br>")
    (article,) = articles(message(*([None, html] if as_html else [body]), sender="Ann Lee <a@wire.example>"))
    for line in {line.strip() for line in body.splitlines()} - FURNITURE:
        assert line in article.text


@pytest.mark.parametrize(
    "ending",
    [
        "Best regards,\nAnn Lee\nHead of Press, Tern Robotics\n+44 20 7946 0000\nann@tern.example",
        "--\nAnn Lee | Tern Robotics\n12 Quay Street, Velmora",
        "Ann",
        "Sent from my iPhone",
        "This email and any attachments are confidential. If you are not the intended recipient, delete it.",
        "You are receiving this because you subscribed to our list.\n\nTern Robotics, 12 Quay Street",
        "© 2026 Tern Robotics Inc. All rights reserved.",
        "Want fewer emails? You can update your preferences or unsubscribe from this list.",
        "______________\nharbour-news mailing list\nnews@lists.example\nhttps://lists.example/info",
        "To unsubscribe from this list, send a blank message to leave@lists.example.",
    ],
)
def test_a_signature_or_footer_is_no_text(ending):
    (article,) = articles(message(f"{FACTORY}\n\n{ending}", sender="Ann Lee <a@wire.example>"))
    assert article.text == FACTORY


def test_news_in_the_same_paragraph_as_a_notice_is_kept():
    (article,) = articles(message(f"This email is confidential and for its recipient only. {FACTORY}"))
    assert article.text == FACTORY


def test_a_statement_that_a_report_quotes_stays_a_quotation():
    expected = f"{FACTORY}\nThe mayor said: “We are glad of it.”\nWork starts soon."
    plain = f"{FACTORY}\n\nThe mayor said:\n\n> We are glad of it.\n\nWork starts soon."
    html = f"<p>{FACTORY}<p>The mayor said:<blockquote>We are glad of it.</blockquote>Work starts soon."
    assert [articles(made)[0].text for made in (message(plain), message(html=html))] == [expected] * 2


@pytest.mark.parametrize(
    "html",
    [
        f'<div class="gmail_signature">{FACTORY}</div>',
        f'<div id="AppleMailSignature">{FACTORY}</div>',
        f'<blockquote style="margin:0 0 0 40px;border:none">{FACTORY}</blockquote>',
        f'<table><tr><td style="font-size:0px"><div style="font-size:14px">{FACTORY}</div></td></tr></table>',
        f'<p>{FACTORY}</p><span style="font-size:0">Preview</span><!-- note -->',
    ],
)
def test_text_is_read_wherever_it_shows(html):
    assert [one.text for one in articles(message(html=html, subject="Re: Factory"))] == [FACTORY]


def test_text_on_both_sides_of_a_picture_is_read():
    made = message(FACTORY)
    made.add_attachment(b"\x89PNG", "image", "png", disposition="inline")
    made.add_attachment(TRAINS, disposition="inline")
    assert [one.text for one in articles(made)] == [f"{FACTORY}\n{TRAINS}"]


def test_a_correction_keeps_its_subject_and_its_body():
    body = f"CORRECTION: the number is 40, not 400.\n\nThe corrected release follows.\n\n{FACTORY}"
    (article,) = articles(message(body, subject="CORRECTION: Tern to hire 40"))
    assert (article.source.title, article.text) == ("CORRECTION: Tern to hire 40", body.replace("\n\n", "\n"))

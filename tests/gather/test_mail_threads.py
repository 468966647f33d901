import random
import textwrap
from html import escape

import pytest

from tests.gather.mails import FACTORY, FINE, TRAINS, articles, message, quoted, said

BO = "Bo Lind <bo@quay.example>"
GMAIL = f"---------- Forwarded message ---------\nFrom: {BO}\nDate: Sun, 1 Mar 2026 at 09:00\nSubject: Port\n"
OUTLOOK = "From: Bo Lind\nSent: Sunday, March 1, 2026 9:00 AM\nTo: Ann Lee; Cy Ode\n"
FORWARDS = {
    "hidden copies": f"{GMAIL}To: a@x.example\nBcc: Secret <s@x.example>\nReply-To: r@x.example\n\n{FACTORY}",
    "wrapped addresses": f"{GMAIL}To: Ann <a@x.example>, Cy Ode <\ncy@x.example>,"
    f" Di\nFox <d@x.example>\n\n{FACTORY}",
    "wrapped names": f"{OUTLOOK}Cc: Di Fox; Ed\nGray; Flo Hart\nSubject: Port\nImportance: High\n\n{FACTORY}",
    "names last": f"{GMAIL}Bcc: Di Fox; Ed\nGray\n\n{FACTORY}",
    "no gap": f"{OUTLOOK}Subject: Port\n{FACTORY}",
    "bold labels": f"*From:* {BO}\n*Sent:* 1 March 2026 09:00\n*Subject:* Port\n\n{FACTORY}",
    "Apple": "Anfang der weitergeleiteten Nachricht:\n\n"
    + quoted(f"Von: {BO}\nBetreff: Port\nDatum: 1. März 2026 um 09:00:00 MEZ\nAn: a@x.example\n\n{FACTORY}"),
    "Yahoo": f"----- Forwarded Message ----- From: {BO}To: Ann <a@x.example>Sent: 1 March 2026 09:00"
    f"Subject: Port\n {FACTORY}",
    "Outlook for Mac": f'On 1 March 2026 09:00, "Bo Lind" <bo@quay.example> wrote:\n\n    {FACTORY}',
    "Chinese": f"发件人：{BO}\n发送时间：2026年3月1日 09:00\n收件人：a@x.example\n主题：Port\n\n{FACTORY}",
    "an unlisted language": f"-------- Pārsūtītā vēstule --------\nTemats: Port\nDatums: 1 Mar 2026 09:00\n"
    f"Sūtītājs: {BO}\nSaņēmējs: a@x.example\nDiskrētā kopija: s@x.example\n\n{FACTORY}",
}


@pytest.mark.parametrize("as_html", [False, True])
@pytest.mark.parametrize("form", FORWARDS)
def test_a_forwards_headers_name_its_sender_and_are_no_text(form, as_html):
    body = f"FYI, see below.\n\n{FORWARDS[form]}"
    html = "".join(f"<div>{escape(line) or '<br>'}</div>" for line in body.splitlines())
    (article,) = articles(message(*([None, html] if as_html else [body]), subject="Fwd: Port"))
    assert (article.source.outlet, article.source.title, article.text) == ("Bo Lind", "Port", FACTORY)
    assert article.source.published.day.isoformat() == "2026-03-01"


def test_headers_in_a_table():
    rows = [("Subject:", "Port"), ("From:", escape(BO)), ("To:", "Ann Lee &lt;a@x.example&gt;, " * 5)]
    table = "".join(f"<tr><th>{label} </th><td>{value}</td></tr>" for label, value in rows)
    html = f"-------- Forwarded Message --------<table>{table}</table><br>{FACTORY}"
    assert said(message(html=html, subject="Fwd: Port")) == [("Bo Lind", FACTORY)]


@pytest.mark.parametrize("first", ["Correction: it is 40 jobs.", "Date: 12 May", "Jobs: 400"])
def test_a_first_line_with_a_colon_is_no_header(first):
    made = message(f"{OUTLOOK}Subject: Port\n{first}\n{FACTORY}", subject="FW: Port")
    assert said(made) == [("Bo Lind", f"{first}\n{FACTORY}")]


@pytest.mark.parametrize(
    "earlier",
    [
        f"{OUTLOOK}Subject: Port\n\n{TRAINS}",
        f"-----Original Message-----\n{TRAINS}",
        f"Bo said:\n{quoted(TRAINS)}",
        f"1.3.2026 9.00 {BO} kirjutas:\n\n{TRAINS}",
        f"On Sun, 1 Mar 2026 at 09:00, Bo Lind wrote:\n\n{TRAINS}",
        f"Bo> {TRAINS}",
        f"| {TRAINS}",
        f"> {TRAINS[:-12]}\nbreakdowns\n> and so on.",
        "> Halden Rail cancelled an order for\n>27 trains.",
    ],
)
def test_what_a_reply_answers_is_nobodys_article(earlier):
    assert said(message(f"{FACTORY}\n\n{earlier}", subject="[port] Re: Port")) == [("Café Wire", FACTORY)]


def test_an_answer_below_a_shortened_quotation_is_the_writers():
    body = f"On 1 Mar 2026 at 09:00, {BO} wrote:\n[snip]\n{quoted(TRAINS)}\n\n{FACTORY}"
    assert said(message(body, subject="Re: Port")) == [("Café Wire", FACTORY)]


def test_answers_between_quotations_are_the_writers():
    cite = '<blockquote class="gmail_quote">Is it so?</blockquote>'
    html = f'<div class="gmail_quote">On 1 Mar 2026 at 09:00, Bo wrote:{cite}{FACTORY}{cite}{FINE}</div>'
    assert said(message(html=html, subject="Re: Port")) == [("Café Wire", f"{FACTORY}\n{FINE}")]


def test_a_short_note_with_news_is_the_forwarders_above_or_below():
    note, forward = "Leeds is closing too.", quoted(f"{GMAIL}\n{FACTORY}")
    for body in (f"{note}\n\n{forward}", f"{forward}\n\n{note}"):
        assert said(message(body, subject="Fwd: Port")) == [("Bo Lind", FACTORY), ("Café Wire", note)]


def test_a_forward_is_known_under_a_new_subject():
    assert said(message(f"{OUTLOOK}Subject: Port\n\n{FACTORY}", subject="Big news")) == [("Bo Lind", FACTORY)]


def test_a_forward_that_names_nobody_is_not_the_forwarders():
    made = message(f"FYI\n\n{quoted(FACTORY)}", subject="Fwd: Port")
    assert said(made) == [("a message forwarded by Café Wire", FACTORY)]


def passed_on(chance, verb, name, subject, body, *, html):
    """Returns an earlier message as some mail program sets it below a new one."""
    sender = f"{name} <{name.lower()}@quay.example>"
    headers = f"From: {sender}\nSent: 1 March 2026 09:00\nBcc: s@x.example\nSubject: {subject}\n\n"
    wrote = f"On Sun, 1 Mar 2026 at 09:00, {sender} wrote:\n"
    markup = (lambda text: escape(text).replace("\n", "<br>")) if html else str
    inset = (lambda text: f'<blockquote type="cite">{text}</blockquote>') if html else quoted
    indented = (lambda text: f"<div>{text}</div>") if html else lambda text: textwrap.indent(text, "    ")
    forms = [
        markup(f"________\n{headers}") + body,
        markup(wrote) + inset(body),
        markup(wrote) + indented(body),
    ]
    if verb == "Fwd":
        forms.append(markup(f"---------- Forwarded message ---------\n{headers}") + body)
        forms.append(markup("Begin forwarded message:\n\n") + inset(markup(headers) + body))
    else:
        forms.append(inset(markup(wrote) + body))
    return chance.choice(forms)


@pytest.mark.parametrize("html", [False, True])
def test_in_any_chain_each_text_is_its_writers_and_only_what_is_answered_goes(html):
    for seed in range(150):
        chance = random.Random(seed)
        name, subject, body = "Writer0", "Port", "Berth 0 is shut for repairs."
        expected = {(name, body)}
        for number in range(1, chance.randint(2, 7)):
            verb, text = chance.choice(["Re", "Fwd", "Fwd"]), f"Berth {number} is shut for repairs."
            body = (
                text
                + ("<br><br>" if html else "\n\n")
                + passed_on(chance, verb, name, subject, body, html=html)
            )
            name, subject = f"Writer{number}", f"{verb}: {subject}"
            expected = {(name, text), *(expected if verb == "Fwd" else ())}
        made = message(*([None, body] if html else [body]), subject=subject, sender=f"{name} <w@x.example>")
        assert sorted(said(made)) == sorted(expected), (seed, body)
        assert len({article.source.url for article in articles(made)}) == len(expected)

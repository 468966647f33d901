import textwrap

import pytest

from tests.gather.mails import FACTORY, FINE, TRAINS, articles, message

ITEMS = [
    ("Tern Robotics to open a factory", FACTORY),
    ("Halden Rail drops its hydrogen trains", TRAINS),
    ("Regulator fines Pictora over faces", FINE),
]
AD = "Quillbase cuts database bills by 70 percent for more than 4,000 teams."
MORE_AD = "New customers get three months free when they sign up this week."
WELCOME = "Good morning. Here is all that you need to know today, in five minutes."
SHAPES = {
    "headings": "<h2>{title}</h2><p>{text}</p>",
    "departments": "<h3>BUSINESS</h3><h1>{title}</h1><p>{text}</p><hr>",
    "bold lines": '<div><span style="font-weight:700">{title}</span></div><div>{text}</div>',
    "bold leads": "<p><b>{title}:</b> {text}</p>",
    "a list": "<ul><li><strong>{title}</strong> — {text}</li></ul>",
    "links": '<p><a href="https://t.example/{n}">{title} (3 minute read)</a><br>{text}</p>',
    "table rows": '<table><tr><td class="title">{title}</td></tr><tr><td>{text}</td></tr></table>',
    "table columns": "<table><tr><td><img src=x></td><td><b>{title}</b><br>{text}</td></tr></table>",
    "short lines": "{title}\n\n{text}\n\n",
    "no gap": "{title}\n{text}\n\n",
    "capitals": "{capitals} (3 MINUTE READ)\n{text}\n\n",
    "underlined": "{title}\n----------\n{text}\n\n",
    "Markdown": "## [{title}](https://t.example/{n})\n\n{text}\n\n",
    "stars": "*{title}*\n{text}\n\n",
    "numbers": "{n}. {title}\n\n{text}\n\n",
    "rules": "{title}\n\n{text}\n\n* * *\n\n",
}


def newsletter(shape, items, *, top=""):
    is_html = shape.startswith("<")
    set_out = str if is_html else lambda text: textwrap.fill(text, 72)
    body = "".join(
        item
        if isinstance(item, str)
        else shape.format(n=n, title=item[0], capitals=item[0].upper(), text=set_out(item[1]))
        for n, item in enumerate(items, 1)
    )
    body = f"Café Wire\n\n{top}\n\n{body}\n\nUnsubscribe"
    return message(*([None, body.replace("\n", "<br>")] if is_html else [body]), subject="Tuesday's news")


def told(made):
    return [(article.source.title.lower(), article.text) for article in articles(made)]


EXPECTED = [(title.lower(), text) for title, text in ITEMS]


@pytest.mark.parametrize(
    "top", ["", WELCOME, "Presented by Quillbase", "In today's issue: Tern, Halden Rail."]
)
@pytest.mark.parametrize("shape", SHAPES)
def test_each_item_is_an_article_and_the_sponsors_is_none(shape, top):
    made = newsletter(
        SHAPES[shape], [ITEMS[0], ("Ship faster with Quillbase (Sponsor)", AD), *ITEMS[1:]], top=top
    )
    assert told(made) == EXPECTED
    assert len({article.source.url for article in articles(made)}) == len(ITEMS)
    assert {article.source.outlet for article in articles(made)} == {"Café Wire"}


@pytest.mark.parametrize("place", [0, 1, 3])
@pytest.mark.parametrize(
    "ad",
    [
        f"<p>TOGETHER WITH QUILLBASE</p><h2>Ship faster</h2><p>{AD}</p><p>{MORE_AD}</p>",
        f"<h2>Presented by Quillbase</h2><p>{AD}</p><p>{MORE_AD}</p>",
        f"<p><i>A message from Quillbase</i></p><p>{AD}</p>",
        f"<p>A message from our sponsor, Quillbase:</p><p>{AD}</p>",
        f"<p><b>Brought to you by Quillbase:</b> {AD}</p>",
        f"<p>Today's issue is sponsored by Quillbase. {AD}</p>",
        f"<p>Advertisement</p><h2>Ship faster</h2><p>{MORE_AD}</p>",
        f"<h2>Sponsored: Ship faster</h2><p>{MORE_AD}</p>",
        f"<h2>[Ad] Ship faster</h2><p>{MORE_AD}</p>",
        f"<p>{AD} (Sponsored)</p>",
        "<p>Advertisement</p><a href=x><img src=x></a><hr>",
    ],
)
def test_a_sponsor_is_known_by_any_label(ad, place):
    assert told(newsletter(SHAPES["headings"], [*ITEMS[:place], ad, *ITEMS[place:]])) == EXPECTED


@pytest.mark.parametrize("shape", ["{n}. {text}\n\n", "{text}\n\n--\n\n", "<ol><li>{text}</li></ol>"])
def test_items_with_no_headline_are_named_by_their_openings(shape):
    assert told(newsletter(shape, ITEMS)) == [(text.lower().rstrip("."), text) for _, text in ITEMS]


def test_an_items_own_subheadings_stay_in_it():
    why = "<h3>Why it matters</h3><p>Many will feel it within a year.</p>"
    found = articles(newsletter(SHAPES["headings"] + why, ITEMS))
    assert [one.source.title for one in found] == [title for title, _ in ITEMS]
    assert all(one.text.endswith("within a year.") for one in found)


def test_a_department_of_briefs_is_parted_too():
    briefs = [
        "Corvid Semiconductor has put off its Ashby chip plant by 18 months.",
        "Puffins reached a record 2,140 pairs on Lantern Island this year.",
        "Mayor Ines Okoro approved an $86 million sea wall on Monday night.",
    ]
    department = f"<h2>In brief</h2><ul>{''.join(f'<li>{brief}</li>' for brief in briefs)}</ul>"
    found = articles(newsletter(SHAPES["headings"], [*ITEMS, department]))
    assert [one.text for one in found] == [text for _, text in ITEMS] + briefs


def test_news_above_the_first_headline_is_kept():
    top = "The Ashby ferry is cancelled all week because of a fire."
    assert [one.text for one in articles(newsletter(SHAPES["headings"], ITEMS, top=top))][:2] == [
        top,
        FACTORY,
    ]


def test_an_item_keeps_its_address_when_others_change():
    first, second = (articles(newsletter(SHAPES["headings"], items)) for items in (ITEMS, ITEMS[::-1]))
    assert {one.source for one in first} == {one.source for one in second}


RELEASE = [
    (
        "Factory will create 400 jobs",
        "The factory will create 400 jobs, most of them for welders, Tern said.",
    ),
    (
        "Council backs the plan",
        "Mayor Ines Okoro said that the council backs the plan and will widen Quay Street.",
    ),
    ("About Tern Robotics", "Tern Robotics makes picking arms that are used in 40 warehouses."),
]
ESSAY = [
    ("The old bargain", "For a century, towns such as Ashby traded clean air for steady wages."),
    ("What changed", "Then containers made distance cheap, and the work drifted away to Asia."),
    ("Where this leaves us", "Nobody should expect a single new plant to bring all of that back."),
]
LEAD = f"{FACTORY} It is the largest investment that the town has seen in a generation."


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("sections", [RELEASE, ESSAY])
def test_one_piece_with_subheadings_is_one_article(sections, shape):
    made = newsletter(SHAPES[shape], sections, top=LEAD)
    made.replace_header("Subject", "Tern Robotics to open a factory")
    (article,) = articles(made)
    assert all(text in article.text for _, text in sections)


def test_an_essay_goes_on_after_its_ad():
    body = "\n\n".join([LEAD, "Sponsored by Quillbase", AD, *(text for _, text in ESSAY)])
    (article,) = articles(message(body))
    assert article.text.splitlines() == [LEAD, *(text for _, text in ESSAY)]


def test_punning_headlines_under_departments():
    puns = {"ROBOTS": "Arms race", "TRANSPORT": "Off the rails", "TECH": "Face off"}
    html = "".join(
        f"<h3>{label}</h3><h1>{pun}</h1><p>{text}</p>"
        for (label, pun), (_, text) in zip(puns.items(), ITEMS, strict=True)
    )
    made = message(html=f"<p>{WELCOME}</p>{html}", subject="Arms race")
    assert told(made) == [(pun.lower(), text) for pun, (_, text) in zip(puns.values(), ITEMS, strict=True)]


def test_a_towns_weekly_is_parted_though_every_item_names_the_town():
    items = [
        ("Sea wall approved", "Port Avalon council approved an $86 million sea wall on Monday."),
        ("Library hours", "The Port Avalon library will close on Sundays from April."),
        ("Puffin record", "Puffins reached a record 2,140 pairs on an island off Port Avalon."),
    ]
    made = newsletter(SHAPES["numbers"], [*items, ("Sponsored by Quillbase", AD)])
    made.replace_header("Subject", "Port Avalon Weekly #41")
    assert told(made) == [(title.lower(), text) for title, text in items]


def test_an_ad_among_bold_leads_ends_at_the_next():
    ad = f"<p><b>Presented by Quillbase</b></p><p>{AD}</p>"
    assert told(newsletter(SHAPES["bold leads"], [ITEMS[0], ad, *ITEMS[1:]])) == EXPECTED


def test_a_forwarded_newsletter_is_parted_too():
    headers = "From: Short Circuit <d@x.example>\nDate: 1 Mar 2026 09:00\nSubject: News\n\n"
    items = "".join(f"{title}\n\n{text}\n\n" for title, text in ITEMS)
    found = articles(message(f"FYI\n\n{headers}{items}", subject="Fwd: News"))
    assert [(one.source.outlet, one.text) for one in found] == [("Short Circuit", text) for _, text in ITEMS]

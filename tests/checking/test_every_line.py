"""Every line of a draft is checked or listed, and what a draft says of itself is only listed."""

from io import BytesIO

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.checking.checker import Checker
from newsroom.checking.drafts import check_draft
from newsroom.gather.draft_files import draft_in
from newsroom.publish.check_lines import to_lines
from newsroom.records import Article
from newsroom.settings import Settings
from tests.samples.cited import HERALD

TRUE = "About 300 dockers walked out on Monday."
FALSE = ["The mayor resigned.", "The mayor was jailed for taking bribes.", "In all, 999 dockers walked out."]

SEEN_IN_HTML = [
    "<p>{}</p>",
    "<h2>{}</h2>",
    "<figure><img src='a.png'><figcaption>{}</figcaption></figure>",
    "<img src='a.png'\n alt='{}'>",
    "<a href='https://a.example' title='{}'>source</a>",
    "<details><summary>{}</summary></details>",
    "<nav><a href='/'>Home</a> {}</nav>",
    "<footer><small>{}</small></footer>",
    "<div style='display: none'>{}</div>",
    "<pre>{}</pre>",
    "<ul><li>{}<li></ul>",
    "<table><caption>{}</caption><tr><th>Day<th>Note<tr><td>Monday<td></table>",
    "<table><tr><th>{}<th>Dockers<tr><td><td>300</table>",
    "<table><tr><td><table><tr><td>{}</table><td></table>",
    "<h2>Further reading</h2><ul><li><a href='https://a.example'>Docks</a>: {}</li></ul>",
    "<svg><text>{}</text></svg>",
    "<p><sup>{}</sup></p>",
    "<meta name='description' content='{}'>",
    "</body></html>{}",
]
SEEN_IN_MARKDOWN = [
    "{}",
    "# {}",
    "**{}**",
    "> - {}",
    "    {}",
    "```\n{}\n```",
    "![{}](a.png)",
    '![A crane](a.png "{}")',
    "[{}](https://a.example)",
    "[^1]: {} https://a.example",
    "| Note |\n|-|\n| {} |",
    "| {} | Dockers |\n|-|-|\n| | 300 |",
    "| Day | Dockers |\n|-|-|\n| {} | 300 |",
    "| Day |\n|-|\n| | {} |",
    "## Further reading\n\n{}",
    "## Further reading\n\n- [Docks](https://a.example) — {}",
    "## Sources\n\n1. {} <https://a.example>",
    "By Sam Ode\n{}",
    "Thanks for reading! {}",
]
UNSEEN_IN_HTML = [
    "<!-- {} -->",
    "<script>say('{}')</script>",
    "<del>{}</del>",
    "<p data-note='{}'></p>",
    "<?{}>",
]
UNSEEN_IN_MARKDOWN = ["~~{}~~", "```python\nx = '{}'\n```", '[a]: https://a.example "{}"', "%% {} %%"]
FORMS = {
    "draft.html": (SEEN_IN_HTML, UNSEEN_IN_HTML),
    "draft.md": (SEEN_IN_HTML + SEEN_IN_MARKDOWN, UNSEEN_IN_HTML + UNSEEN_IN_MARKDOWN),
}


def check(draft, name="draft.md"):
    return check_draft(draft, [Article(HERALD, TRUE)], Checker("rules", settings=Settings()), name=name)


def has_failed(checked, false):
    return any(false.rstrip(".") in one.text and one.verdict == "unsupported" for one in checked.sentences)


def is_listed(checked, false):
    return any(false.rstrip(".") in part.text for part in checked.left_out)


@pytest.mark.parametrize(("name", "form"), [(name, form) for name in FORMS for form in FORMS[name][0]])
def test_a_false_sentence_that_a_reader_sees_fails(name, form):
    assert all(has_failed(check(f"{TRUE}\n\n{form.format(false)}\n", name), false) for false in FALSE)


@given(st.sampled_from(list(FORMS)), st.sampled_from(FALSE), st.data())
def test_a_false_sentence_anywhere_among_others_fails_or_is_listed(name, false, data):
    seen, unseen = FORMS[name]
    blocks = [form.format(TRUE) for form in data.draw(st.lists(st.sampled_from(seen + unseen), max_size=5))]
    form = data.draw(st.sampled_from(seen + unseen))
    blocks.insert(data.draw(st.integers(0, len(blocks))), form.format(false))
    checked = check("\n\n".join([TRUE, *blocks]), name)
    assert has_failed(checked, false) or (form in unseen and is_listed(checked, false))


SCRAPS = [
    *"<>|`[]\"'\n",
    "\n\n",
    "<!--",
    "-->",
    "<![",
    "<td>",
    "<table>",
    "<s>",
    "<style>",
    "<a ",
    "---\n",
    "x: ",
]


@given(
    st.lists(st.sampled_from(SCRAPS), max_size=12),
    st.integers(0, 12),
    st.sampled_from(["draft.md", "draft.html", "draft.txt"]),
)
def test_no_broken_markup_hides_a_line(scraps, place, name):
    scraps.insert(place, "\nIn all, 999 dockers walked out.\n")
    checked = check(f"{TRUE}\n\n{''.join(scraps)}", name)
    assert not checked.passed or any("999" in part.text for part in checked.left_out)


@pytest.mark.parametrize("field", ["title: {}", 'description: "{}"', "summary: >\n  {}", "tags:\n  - {}"])
def test_front_matter_that_says_something_is_checked(field):
    assert has_failed(check(f"---\ndate: 2031-03-12\n{field.format(FALSE[0])}\n---\n{TRUE}"), FALSE[0])


def test_the_report_shows_what_was_not_checked():
    report = to_lines(check(f"{TRUE}\n\n![A crane](a.png)\n\n<!-- Ask Sam. -->\n\nThanks for reading!"))
    for part in ("3: an image: “A crane”", "5: a comment: “<!-- Ask Sam.", "7: not a claim: “Thanks for"):
        assert f"Not checked. Line {part}" in report


def in_a_picture(document, text):
    picture = docx.oxml.OxmlElement("wp:docPr", {"descr": text})
    document.add_paragraph().add_run()._r.append(picture)


IN_WORD = {
    "header": (True, lambda document, text: document.sections[0].header.add_paragraph(text)),
    "footer": (True, lambda document, text: document.sections[0].footer.add_paragraph(text)),
    "caption": (True, lambda document, text: document.add_paragraph(text, "Caption")),
    "cell": (True, lambda document, text: document.add_table(2, 2).cell(1, 1).paragraphs[0].add_run(text)),
    "picture": (True, in_a_picture),
    "comment": (False, lambda document, text: document.add_comment(document.paragraphs[0].runs, text)),
    "hidden": (
        False,
        lambda document, text: setattr(document.add_paragraph().add_run(text).font, "hidden", True),
    ),
}


@pytest.mark.parametrize("place", IN_WORD)
def test_all_of_a_word_file_is_checked_or_listed(place):
    (is_seen, plant), document, file = IN_WORD[place], docx.Document(), BytesIO()
    document.add_paragraph(TRUE)
    plant(document, FALSE[0])
    document.save(file)
    checked = check(draft_in(BytesIO(file.getvalue()), "draft.docx"), "draft.docx")
    assert (has_failed if is_seen else is_listed)(checked, FALSE[0])
    assert len(checked.sentences) + len(checked.left_out) == 2


@pytest.mark.parametrize(
    "top",
    [
        "# The Harbour Dispatch",
        "## Sources\n\n- Herald, 12 March\n\n© 2031 Quay Weekly. All rights reserved.",
        "# Quayside newsletter, March 2031",
        "# Elmsworth Weekly #12",
        "**The Salty Gull — Issue 12**",
        "# The Salty Gull\n\nVol. 3, No. 12 · 12 March 2031",
        "# The Salty Gull\n\nWelcome to The Salty Gull!",
        "# Tide Notes #7: dockers walked out",
        "---\ntitle: Tide Notes | Issue 7\n---",
        "# News\n\nPosted on 12 March 2031 by Ada Finch",
        "# News\n\nBy Sam Ode, harbour correspondent",
        "FOR IMMEDIATE RELEASE\n\nMedia contact: Jo Marsh, press@quay.example, 555-0142",
        f"ELMSWORTH, 14 March 2031 — {TRUE}",
    ],
)
def test_a_masthead_does_not_fail(top):
    assert check(f"{top}\n\n{TRUE}").passed


@pytest.mark.parametrize(
    "top",
    [
        "# Mayor Quits Post",
        "# Ferry Sinks — Issue 12",
        "# Harbour Weekly: mayor jailed",
        "# Council Bribery Scandal\n\n12 March 2031",
        "# 999 Dockers Weekly",
        "# Killed By Police",
        "By Monday the mayor had resigned",
        "The following were arrested:\n\nSam Ode",
    ],
)
def test_a_title_that_claims_something_is_checked(top):
    assert not check(f"{top}\n\n{TRUE}").passed

import json
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from newsroom.checking.claims import read_draft
from newsroom.gather.parse import parse
from newsroom.gather.word import word_as_markdown
from tests.gather.conftest import STORY
from tests.gather.papers import run, word

PARAGRAPHS = STORY.splitlines()
OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


def read(body):
    return parse(body, "file:///a.docx").article


def field(code, shown):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{s}"/></w:r>' for s in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{run(shown)}{end}"


def test_only_what_would_print_is_text():
    document = docx.Document()
    document.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.add_comment(document.add_heading("Port strike", 0).runs, text="Is this true?")
    document.sections[0].header.paragraphs[0].text = "Confidential"
    box = f"<w:txbxContent><w:p>{run('Six ships wait.')}</w:p></w:txbxContent>"
    edited = [
        run("About "),
        "<w:del><w:r><w:delText>900</w:delText></w:r></w:del>",
        f"<w:ins>{run('300')}</w:ins>",
        run(" secret", "<w:vanish/>"),
        run(" aside", '<w:rStyle w:val="Aside"/>'),
        run(" idle", "<w:strike/>"),
        run(" dockers", '<w:vanish w:val="0"/>'),
        f"<w:moveFrom>{run(' moved')}</w:moveFrom>",
        run(" left."),
    ]
    raised = run("6", '<w:vertAlign w:val="superscript"/>')
    body = word(
        "".join(edited),
        "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>" + run("They moved 10") + raised,
        run(" tonnes in ") + field("REF year", "2025") + run("."),
        '<w:r><mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">'
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>",
        document=document,
    )
    article = read(body)
    assert (article.source.title, article.source.published) == ("Port strike", None)
    assert article.text == "About 300 dockers left.\nThey moved 10⁶ tonnes in 2025.\nSix ships wait."


def test_a_memo_with_a_list_and_tables():
    document = docx.Document()
    document.core_properties.created = datetime(2020, 1, 1, tzinfo=UTC)
    for rows in (
        [("From:", "Ann Lee"), ("Date:", "2 March 2026"), ("Subject:", "Port strike")],
        [("Summary", PARAGRAPHS[0])],
        [("Berth", "Ships"), ("North", "12")],
    ):
        for row, texts in zip(document.add_table(len(rows), 2).rows, rows, strict=True):
            row.cells[0].text, row.cells[1].text = texts
    document.add_paragraph("Night pay rises.", "List Bullet")
    article = read(word(document=document))
    assert (article.source.title, article.byline) == ("Port strike", "Ann Lee")
    assert article.source.published.isoformat() == "2026-03-02"
    assert article.text.splitlines() == [
        "Summary",
        PARAGRAPHS[0],
        "Berth: North; Ships: 12",
        "Night pay rises.",
    ]


def test_its_properties_serve_when_it_prints_no_headline_or_date():
    document = docx.Document()
    document.core_properties.title = "Port strike"
    document.core_properties.created = datetime(2026, 3, 2, 9, tzinfo=UTC)
    article = read(word(*PARAGRAPHS, document=document))
    assert (article.source.title, article.source.published.isoformat(), article.text) == (
        "Port strike",
        "2026-03-02",
        STORY,
    )


def zipped(name, content):
    saved = BytesIO()
    with ZipFile(saved, "w", ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return saved.getvalue()


REFUSED = {
    "damaged Word file": lambda: word(*PARAGRAPHS)[:9_000],
    "no text": word,
    "more than 20 MB of text": lambda: zipped("word/document.xml", bytes(21 * 1024**2)),
    "needs a password": lambda: OFFICE + "EncryptedPackage".encode("utf-16-le"),
    "old Word .doc": lambda: OFFICE + "WordDocument".encode("utf-16-le"),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_what_cannot_be_read_says_why_as_a_source_and_as_a_draft(cli, reason):
    Path("a.docx").write_bytes(REFUSED[reason]())
    assert reason in cli("read", "a.docx").err
    result = cli("check", "a.docx")
    assert result.code == 2
    assert reason.replace("no text", "is empty") in result.err


def test_check_follows_every_kind_of_citation_in_a_word_draft(cli, news, monkeypatch):
    for name, value in news.env.items():
        monkeypatch.setenv(name, value)
    claims = [
        *PARAGRAPHS,
        "The ferry to Avalon was cancelled for the rest of the week because of the strike.",
    ]
    urls = [news.publish(f"Report {n}", f"{claim}\n{claim[::-1]}") for n, claim in enumerate(claims)]
    document = docx.Document()
    link = document.part.relate_to(urls[0], RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    note = f'<w:footnote w:id="7"><w:p>{run(urls[2])}</w:p></w:footnote>'
    notes = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>"
    part = Part(
        PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode(), document.part.package
    )
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    word(
        f'<w:hyperlink r:id="{link}">{run("About 300 ")}{run("dockers")}</w:hyperlink>{run(claims[0][17:])}',
        field(f'HYPERLINK "{urls[1]}"', "The port authority") + run(claims[1][18:]),
        run(claims[2]) + '<w:r><w:footnoteReference w:id="7"/></w:r>',
        run(claims[3]) + run("1", '<w:vertAlign w:val="superscript"/>'),
        "About 900 dockers walked out at the northern terminal on Monday.",
        document=document,
    )
    document.add_heading("Sources")
    document.add_paragraph(urls[3], "List Number")
    document.save("draft.docx")
    result = cli("check", "draft.docx", "--checker", "rules", "--format", "json")
    sentences = json.loads(result.out)["sentences"]
    assert [one["text"] for one in sentences[:4]] == claims
    assert [one["verdict"] for one in sentences] == ["supported"] * 4 + ["unsupported"]
    assert [claim.links for claim in read_draft(word_as_markdown(Path("draft.docx").read_bytes())).claims][
        :4
    ] == [(url,) for url in urls]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(["*", "_", "`", "~~", "&lt;b>", "&lt;!--", "-->", "%%", "#", "\\", "|", "a", " b "]),
        max_size=9,
    )
)
def test_nothing_in_a_word_draft_is_taken_for_markup(signs):
    text = f"{''.join(signs)}x rose{''.join(signs)}y".strip()
    (claim,) = read_draft(word_as_markdown(word(run(text)))).claims
    assert claim.text == " ".join(text.replace("&lt;", "<").split()).strip("~")

"""A Word file is read as it prints: its symbols and equations, and nothing that cannot be seen."""

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import RGBColor

from newsroom.gather.parse import parse
from newsroom.gather.word import word_as_markdown
from tests.gather.papers import run, word

FIRST = "The port closed on Monday after a strike."
OTHER = "The mayor will resign on Friday."
WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="102040"/>'
RAISED, LOWERED = (f'<w:vertAlign w:val="{shift}script"/>' for shift in ("super", "sub"))


def read(*paragraphs, document=None):
    return parse(word(FIRST, *paragraphs, document=document), "file:///a.docx").article.text.splitlines()[1:]


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def in_font(font, text):
    return run(text, f'<w:rFonts w:ascii="{font}" w:hAnsi="{font}"/>')


def bare_field(code):
    begin, end = (f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "end"))
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{end}"


def math(kind, **parts):
    inner = "".join(f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>" for name, text in parts.items())
    return f"<m:oMath {nsdecls('m')}><m:{kind}>{inner}</m:{kind}></m:oMath>"


@pytest.mark.parametrize(
    ("inner", "shown"),
    [
        (symbol("Symbol", "F02D") + run("5"), "−5"),
        (symbol("Symbol", "00B1") + run("5"), "±5"),
        (run("3 ") + in_font("Symbol", "m") + run("g"), "3 µg"),
        (in_font("Symbol", "\uf0b3") + run("40") + in_font("Symbol", "°") + run("C"), "≥40°C"),
        (run("4") + in_font("Symbol", "´") + run("5"), "4×5"),
        (in_font("Segoe UI Symbol", "5 mg"), "5 mg"),
        (symbol("Wingdings", "F0EA") + run("5%"), "↓5%"),
        (run("2") + in_font("Wingdings", "1") + run("5"), "2•5"),
        (run("2") + symbol("Unheard Of", "F041") + run("5"), "2\ufffd5"),
        (bare_field(r'SYMBOL 109 \f "Symbol"') + run("g"), "µg"),
        (run("2") + bare_field(r"EQ \f(1,2)"), "2 1/2"),
        (run("2") + math("f", num="1", den="2"), "2 1/2"),
        (math("f", num="a+1", den="2") + run("5"), "(a+1)/2 5"),
        (math("sSup", e="10", sup="−6"), "10⁻⁶"),
        (math("sSup", e="10", sup="2.5"), "10^(2.5)"),
        (math("sSub", e="10", sub="2"), "10₂"),
        (math("rad", deg="3", e="27"), "³√27"),
        (run("2") + math("d", e="3+4"), "2(3+4)"),
        (run("2") + run("1", RAISED) + run("/") + run("2", LOWERED), "2 1/2"),
        (run("10") + run("6", '<w:position w:val="8"/>'), "10⁶"),
        (run("Jane Lee", '<w:highlight w:val="black"/>'), "[redacted]"),
        (run("1") + run("00", WHITE), "[redacted]"),
        (run("20 ", "<w:strike/>") + run("15"), "15"),
        (run("not ", "<w:strike/>") + run("15"), "[deleted] 15"),
    ],
)
def test_no_figure_or_unit_changes(inner, shown):
    assert read(run("It was ") + inner + run(" in all.")) == [f"It was {shown} in all."]


def anchored(content, behind=0):
    anchor = f'<wp:anchor {nsdecls("wp", "a")} behindDoc="{behind}">{content}</wp:anchor>'
    return f"<w:r><w:drawing>{anchor}</w:drawing></w:r>"


def text_box(fill):
    shape = f'<a:spPr><a:solidFill><a:srgbClr val="{fill}"/></a:solidFill></a:spPr>'
    return anchored(f"<a:wsp>{shape}<w:txbxContent><w:p>{run(OTHER, WHITE)}</w:p></w:txbxContent></a:wsp>")


@pytest.mark.parametrize(
    ("paragraph", "is_seen"),
    [
        (run(OTHER, WHITE), False),
        (run(OTHER, '<w:color w:val="FDFDFD"/>'), False),
        (run(OTHER, '<w:color w:val="000000" w:themeColor="background1"/>'), False),
        (run(OTHER, '<w:rStyle w:val="Ghost"/>'), False),
        (run(OTHER, '<w:sz w:val="2"/>'), False),
        (run(OTHER, f'<w:color w:val="102040"/>{NAVY}'), False),
        (text_box("FFFFFF"), False),
        (run(OTHER, '<w:color w:val="808080" w:themeColor="background1" w:themeShade="80"/>'), True),
        (run(OTHER, '<w:rStyle w:val="Ghost"/><w:color w:val="auto"/>'), True),
        (run(OTHER, WHITE + NAVY), True),
        (run(OTHER, f'{WHITE}<w:highlight w:val="darkBlue"/>'), True),
        (run(OTHER, '<w:shd w:val="clear" w:fill="000000"/>'), True),
        (f"<w:pPr>{NAVY}</w:pPr>{run(OTHER, WHITE)}", True),
        (anchored("", behind=1) + run(OTHER, WHITE), True),
        (text_box("102040"), True),
    ],
)
def test_text_is_read_if_it_shows_against_what_is_behind_it(paragraph, is_seen):
    document = docx.Document()
    document.styles.add_style("Ghost", WD_STYLE_TYPE.CHARACTER).font.color.rgb = RGBColor(255, 255, 255)
    assert read(paragraph, document=document) == [OTHER] * is_seen


def test_white_shows_on_a_dark_page():
    document = docx.Document()
    document.element.insert(0, parse_xml(f'<w:background {nsdecls("w")} w:color="000000"/>'))
    assert read(run(OTHER, WHITE), document=document) == [OTHER]


@pytest.mark.parametrize("style", ["Light List Accent 1", "Medium Grid 3 Accent 2", "Dark List"])
def test_a_tables_style_gives_white_text_its_shading(style):
    document = docx.Document()
    table = document.add_table(2, 2, style)
    for cell, text in zip(table._cells, ["Berth", "Ships", "North", "12"], strict=True):
        cell.text = text
    assert "Berth: North; Ships: 12" in parse(word(FIRST, document=document), "file:///a.docx").article.text


def test_a_draft_has_its_symbols_and_not_its_white_text():
    body = word(
        run("It fell ") + symbol("Symbol", "F02D") + run("5%. ") + run(OTHER, WHITE), run(OTHER, WHITE)
    )
    assert word_as_markdown(body) == "It fell −5%.\n"

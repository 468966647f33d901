"""A PDF is read as it is painted."""

from random import Random

import pypdfium2
import pytest

from newsroom.gather.parse import parse
from tests.gather.conftest import STORY
from tests.gather.papers import line, lines, pdf, wrapped

HEADLINE = line("Dockers walk out over pay", 730, size=18)
FIRST = "The port closed on Monday after a strike."
OTHER = "The mayor will resign on Friday."
TOP = HEADLINE + line(FIRST, 700)
LOWER = line(OTHER, 650)
AREA = "70 645 300 16"
RECT = "/Rect [70 645 370 661] /QuadPoints [70 659 370 659 70 647 370 647]"


def read(page, **options):
    return parse(pdf(page, **options), "file:///a.pdf").article.text


def picture(area, tones, width=1):
    x, y, wide, high = area.split()
    size = f"/W {width} /H {len(tones) // width} /BPC 8 /CS /G /F /AHx"
    return f"q {wide} 0 0 {high} {x} {y} cm BI {size} ID {bytes(tones).hex()}> EI Q\n"


def note(kind, more=""):
    return {"page_keys": f"/Annots [<< /Type /Annot /Subtype /{kind} /F 4 {RECT} {more} >>]"}


def opacity(share):
    return {"resources": f"/ExtGState << /G << /ca {share} >> >>"}


def layer(state):
    return {
        "resources": "/Properties << /L 6 0 R >>",
        "catalog": f"/OCProperties << /OCGs [6 0 R] /D << /{state} [6 0 R] >> >>",
        "objects": ["<< /Type /OCG /Name (Notes) >>"],
    }


def form(content):
    stream = f"<< /Subtype /Form /BBox [0 0 612 792] /Length {len(content)} >>\nstream\n{content}\nendstream"
    return {"resources": "/XObject << /X 6 0 R >>", "objects": [stream]}


UNSEEN = {
    "black box": (f"{LOWER}{AREA} re f", {}),
    "white box": (f"{LOWER}1 g {AREA} re f", {}),
    "on black": (f"{AREA} re f {LOWER}", {}),
    "flat picture": (LOWER + picture(AREA, [200]), {}),
    "photograph": (LOWER + picture(AREA, Random(1).randbytes(1200), 150), {}),
    "white": (f"1 g {LOWER}", {}),
    "nearly white": (f"0.97 g {LOWER}", {}),
    "blue on blue": (f"0 0 1 rg {AREA} re f {LOWER}", {}),
    "no ink": (f"3 Tr {LOWER}", {}),
    "no ink on a letterhead": (picture("0 0 612 690", [240]) + f"3 Tr {LOWER}", {}),
    "transparent": (f"/G gs {LOWER}", opacity(0)),
    "off the side": (line(OTHER, 650, x=700), {}),
    "off the foot": (line(OTHER, -40), {}),
    "cropped": (LOWER, {"page_keys": "/CropBox [0 680 612 792]"}),
    "clipped": (f"0 0 9 9 re W n {LOWER}", {}),
    "tiny": (line(OTHER, 650, size=1), {}),
    "hidden layer": (f"/OC /L BDC {LOWER} EMC", layer("OFF")),
    "white in a form": ("/X Do", form(f"1 g {LOWER}")),
    "white over other text": (f"1 g {line(OTHER, 700, x=75)}", {}),
    "white under a watermark": (f"1 g {LOWER} 0.6 g " + line("DRAFT", 600, size=90, turn=".9 .4 -.4 .9"), {}),
    "struck": (f"{LOWER}70 653 m 270 653 l S", {}),
    "struck with a hairline": (f"{LOWER}1 0 0 rg 70 652.6 200 0.3 re f", {}),
    "strike-out note": (LOWER, note("StrikeOut", "/C [1 0 0]")),
    "black square note": (LOWER, note("Square", "/IC [0 0 0]")),
    "black highlight": (LOWER, note("Highlight", "/C [0 0 0]")),
    "redaction not applied": (LOWER, note("Redact")),
}
SEEN = {
    "white on a banner": (f"0 0 0.3 rg {AREA} re f 1 g {LOWER}", {}),
    "white on a picture": (picture(AREA, Random(1).choices(range(120), k=1200), 150) + f"1 g {LOWER}", {}),
    "red on green": (f"0 0.5 0 rg {AREA} re f 1 0 0 rg {LOWER}", {}),
    "pale": (f"0.75 g {LOWER}", {}),
    "small": (line(OTHER, 650, size=5), {}),
    "outlined": (f"1 Tr {LOWER}", {}),
    "stencil": (f"7 Tr {LOWER}{AREA} re f", {}),
    "half transparent": (f"/G gs {LOWER}", opacity(0.5)),
    "under a tint": (f"{LOWER}/G gs 1 1 0 rg {AREA} re f", opacity(0.4)),
    "shown layer": (f"/OC /L BDC {LOWER} EMC", layer("ON")),
    "in a form": ("/X Do", form(LOWER)),
    "printed twice": (LOWER + line(OTHER, 650, x=72.3), {}),
    "underlined": (f"{LOWER}70 648.5 m 270 648.5 l S", {}),
    "boxed": (f"{LOWER}70 647 300 12 re S", {}),
    "highlighted": (LOWER, note("Highlight", "/C [1 1 0]")),
    "underline note": (LOWER, note("Underline", "/C [1 0 0]")),
    "cropped around": (LOWER, {"page_keys": "/CropBox [50 300 500 780]"}),
    "turned page": (LOWER, {"page_keys": "/Rotate 90"}),
}


@pytest.mark.parametrize("how", UNSEEN)
def test_what_is_not_seen_is_not_read(how):
    page, options = UNSEEN[how]
    assert read(TOP + page, **options) == FIRST


@pytest.mark.parametrize("how", SEEN)
def test_what_is_seen_is_read(how):
    page, options = SEEN[how]
    assert read(TOP + page, **options) == f"{FIRST}\n{OTHER}"


@pytest.mark.parametrize("turn", ["0 1 -1 0 780 0", "-1 0 0 -1 612 792", "0 -1 1 0 -300 700"])
def test_text_that_is_set_sideways_is_judged_alike(turn):
    assert read(f"{turn} cm {TOP}1 g {LOWER}") == FIRST


def over(text, words, y, *, struck=False):
    area = f"{72 + 6 * text.index(words)} {y + 2.4 if struck else y - 2} {6 * len(words)}"
    return f"{area} {0.6 if struck else 11} re f\n"


@pytest.mark.parametrize(
    ("text", "words", "struck", "left"),
    [
        ("The firm paid Jane Lee on Monday.", "Jane Lee", False, "The firm paid [redacted] on Monday."),
        ("Jane Lee was paid. It is over.", "Jane Lee", False, "[redacted] was paid. It is over."),
        ("It paid Mr. Lee. Talks ended.", "Lee.", False, "It paid Mr. [redacted] Talks ended."),
        ("The plant will not close.", "not", False, "The plant will [redacted] close."),
        ("It lost 1,250 jobs in May.", "250", False, "It lost [redacted] jobs in May."),
        ("It pays $20 $15 an hour.", "$20", True, "It pays $15 an hour."),
        ("The plant will not close.", "not", True, "The plant will [deleted] close."),
        ("It will not shut. It will grow.", "It will not shut.", True, "It will grow."),
    ],
)
def test_a_gap_never_makes_another_sentence(text, words, struck, left):
    assert read(TOP + line(text, 650) + over(text, words, 650, struck=struck)) == f"{FIRST}\n{left}"


def test_a_blacked_out_line_does_not_join_those_around_it():
    texts = [
        "The inquiry found that the mayor had",
        "never met the man who is said to have",
        "taken the money.",
    ]
    page = HEADLINE + lines(texts) + over(texts[1], texts[1], 688)
    assert read(page) == "The inquiry found that the mayor had [redacted] taken the money."


def test_a_correction_that_is_typed_over_a_white_box_takes_its_place():
    text = "The firm will hire 900 workers by June."
    page = line(text, 650) + line(OTHER, 600) + f"1 g {over(text, '900', 650)} 0 g " + line("400", 650, x=186)
    assert read(TOP + page).splitlines()[1:] == ["The firm will hire 400 workers by June.", OTHER]


@pytest.mark.parametrize("seed", range(4))
def test_no_thin_sign_is_taken_for_unseen(seed):
    dice, text = Random(seed), "It moved -3.5 to 10–12, or 1/2: a_b = 'i'."
    page = "".join(
        line(f"At {n} {text}", 690 - 30 * n + dice.random(), x=72 + dice.random(), size=dice.uniform(5, 13))
        for n in range(20)
    )
    assert read(HEADLINE + page).count(text) == 20


@pytest.mark.parametrize("layer_is", ["invisible", "behind"])
def test_a_scans_text_layer_is_read_but_for_what_is_blacked_out(layer_is):
    texts = wrapped(STORY.splitlines())
    printed = HEADLINE + lines(texts)
    bitmap = pypdfium2.PdfDocument(pdf(printed + over(texts[0], "300", 700)))[0].render(1.5, grayscale=True)
    scan = picture("0 0 612 792", bytes(bitmap.buffer), bitmap.stride)
    page = f"{scan}3 Tr {printed}" if layer_is == "invisible" else printed + scan
    assert read(page) == STORY.replace("300", "[redacted]", 1)


def test_a_text_layer_that_does_not_line_up_with_its_scan_is_still_read():
    assert (
        read(picture("0 0 612 792", [235]) + "3 Tr " + HEADLINE + lines(wrapped(STORY.splitlines()))) == STORY
    )


def right_to_left(seen, *, drawn_from_the_right):
    """A page with one line, given as it looks from left to right. Its letters have Courier's shapes."""
    codes = {letter: 65 + place for place, letter in enumerate(sorted(set(seen) - {" "}))}
    pairs = "".join(f"<{code:02x}> <{ord(letter):04x}>\n" for letter, code in codes.items())
    table = f"1 begincodespacerange <00> <ff> endcodespacerange {len(codes)} beginbfchar\n{pairs}endbfchar"
    glyphs = [
        f"BT /F1 10 Tf {72 + 6 * place} 650 Td <{codes[letter]:02x}> Tj ET\n"
        for place, letter in enumerate(seen)
        if letter != " "
    ]
    body = pdf(
        "".join(glyphs[::-1] if drawn_from_the_right else glyphs),
        objects=[f"<< /Length {len(table)} >>\nstream\n{table}\nendstream"],
    )
    return body.replace(b"/Encoding /WinAnsiEncoding", b"/ToUnicode 6 0 R".ljust(26))


@pytest.mark.parametrize("drawn_from_the_right", [False, True])
@pytest.mark.parametrize(
    "pieces",
    [
        ["ارتفع عدد السفن من ", "340", " إلى ", "1,415.5", " في شركة ", "Tern Robotics", " هذا العام."],
        [
            "מספר האוניות (בנמל) עלה מ-",
            "340",
            " ל-",
            "415",
            ", שהם ",
            "22%",
            " בשנים ",
            "2024-2025",
            " בלבד.",
        ],
    ],
)
def test_arabic_and_hebrew_come_in_reading_order(pieces, drawn_from_the_right):
    mirrored = str.maketrans("()", ")(")
    seen = "".join([one if n % 2 else one[::-1].translate(mirrored) for n, one in enumerate(pieces)][::-1])
    body = right_to_left(seen, drawn_from_the_right=drawn_from_the_right)
    assert parse(body, "file:///a.pdf").article.text == "".join(pieces)

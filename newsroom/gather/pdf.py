"""The article in a PDF."""

import re
import subprocess
import sys
from pathlib import Path

import msgspec

from newsroom.gather.dates import read_date
from newsroom.gather.documents import Page, Unreadable
from newsroom.gather.manuscripts import read_manuscript
from newsroom.gather.pdf_layout import reading_order
from newsroom.gather.pdf_paragraphs import paragraphs_of
from newsroom.gather.pdf_records import MAX_SECONDS, PrintedLine

SCAN = "a PDF with no text, such as a scan (run it through OCR first)"
TOO_HEAVY = "a PDF that is damaged, or takes too much time or memory to read"
LEAST_WORDS_A_PAGE = 5
# The folder is given in case the calling program put newsroom on its own path.
_PROGRAM = "import sys; sys.path.append(sys.argv[1]); from newsroom.gather.pdf_program import main; main()"
_DAY = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")
_BROWSER = re.compile(r"Mozilla|Chrom|Firefox|Safari")
_NO_LETTER = re.compile("[\ufffd\ue000-\uf8ff]")


class _Extracted(msgspec.Struct):
    refusal: str = ""
    pages: list[list[PrintedLine]] = []
    about: dict[str, str] = {}


def read_pdf(body: bytes, url: str) -> Page | Unreadable:
    command = [sys.executable, "-P", "-c", _PROGRAM, str(Path(__file__).parents[2])]
    try:
        ran = subprocess.run(command, input=body, capture_output=True, timeout=MAX_SECONDS, check=True)
    except subprocess.SubprocessError:
        return Unreadable(TOO_HEAVY)
    found = msgspec.json.decode(ran.stdout, type=_Extracted)
    if found.refusal:
        return Unreadable(found.refusal)
    lines = reading_order(found.pages)
    paragraphs = paragraphs_of(lines) if lines else []
    text = " ".join(paragraph.text for paragraph in paragraphs)
    # A scanner's app stamps its name on each page.
    if not text or (
        len(text) < 6 * LEAST_WORDS_A_PAGE * len(found.pages) and not re.search(r"\w\w[.。]", text)
    ):
        return Unreadable(SCAN)
    if len(_NO_LETTER.findall(text)) > len(text) / 5:
        return Unreadable("a PDF whose fonts do not say what their letters are (run it through OCR first)")
    about = found.about
    # The day on which a web page was printed is not the day of its news.
    day = None if _BROWSER.search(about.get("Creator", "")) else _DAY.match(about.get("CreationDate", ""))
    return read_manuscript(
        paragraphs,
        url,
        title=about.get("Title", ""),
        author=about.get("Author", ""),
        created=read_date("-".join(day.groups())) if day else None,
    )

"""Makes small PDF and Word files."""

import textwrap
from io import BytesIO

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls


def line(text, y, *, x=72, size=10, turn="1 0 0 1"):
    """In Courier, whose letters are 0.6 of its size wide."""
    shown = text.replace("(", r"\(").replace(")", r"\)")
    return f"BT /F1 {size} Tf {turn} {x} {y} Tm ({shown}) Tj ET\n"


def lines(texts, top=700, **options):
    return "".join(line(text, top - 12 * place, **options) for place, text in enumerate(texts) if text)


def wrapped(paragraphs, width=70):
    return [text for one in paragraphs for text in (*textwrap.wrap(one, width), "")]


def pdf(*pages, trailer="", page_keys="", resources="", catalog="", objects=(), **about):
    """`objects` are numbered on from the pages': from 6 in a file of one page."""
    extra = objects
    font = f"{page_keys} /Resources << {resources} "
    font += "/Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Courier"
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        f"<< {' '.join(f'/{name} ({value})' for name, value in about.items())} >>",
    ]
    for page in pages:
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects) + 2} 0 R "
            f"{font} /Encoding /WinAnsiEncoding >> >> >> >>"
        )
        objects.append(f"<< /Length {len(page)} >>\nstream\n{page}\nendstream")
    objects += extra
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 3 0 R {trailer} >>\nstartxref\n{len(body)}"
    return f"{body}{table}{end}\n%%EOF".encode("cp1252")


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word(*paragraphs, document=None):
    """Each is plain text, or the XML inside a paragraph."""
    document = document or docx.Document()
    for one in paragraphs:
        inner = one if one.startswith("<") else run(one)
        document.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w', 'r')}>{inner}</w:p>"))
    saved = BytesIO()
    document.save(saved)
    return saved.getvalue()

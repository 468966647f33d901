"""The program that opens one PDF, from standard input, and prints its lines as JSON.

PDFium is not safe on threads, and a small file can make it use any amount of time and memory, so it has a
process of its own. That imports little of newsroom, so that it starts quickly.
"""

import json
import sys
from contextlib import suppress
from typing import Any

from pypdfium2 import PdfDocument, PdfiumError, raw

from newsroom.gather.pdf_characters import Characters
from newsroom.gather.pdf_lines import printed_lines
from newsroom.gather.pdf_records import MAX_CHARACTERS, MAX_MEMORY_BYTES, MAX_PAGES, MAX_SECONDS

DAMAGED = "a damaged PDF"


def main() -> None:
    if sys.platform == "linux":
        import resource

        for limit, most in (
            (resource.RLIMIT_DATA, MAX_MEMORY_BYTES),
            (resource.RLIMIT_CPU, MAX_SECONDS),
            (resource.RLIMIT_CORE, 0),
        ):
            # It fails only where the user's own limit is lower.
            with suppress(ValueError):
                resource.setrlimit(limit, (most, most))
    found = json.dumps(_extract(sys.stdin.buffer.read()), ensure_ascii=False)
    # On Windows and in PDFium alike, a rare character comes as two halves.
    sys.stdout.buffer.write(found.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode())


def _extract(body: bytes) -> dict[str, Any]:
    try:
        document = PdfDocument(body)
        if len(document) > MAX_PAGES:
            return {"refusal": f"a PDF of more than {MAX_PAGES} pages"}
        pages, count = [], 0
        for page in document:
            text_page = page.get_textpage()
            if (count := count + text_page.count_chars()) > MAX_CHARACTERS:
                return {"refusal": f"a PDF of more than {MAX_CHARACTERS:,} characters"}
            pages.append(printed_lines(page, Characters(text_page)))
            page.close()
        return {"pages": pages, "about": document.get_metadata_dict()}
    except PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return {"refusal": "a PDF that needs a password (save a copy without one)" if locked else DAMAGED}

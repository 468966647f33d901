"""Scores `language_of` against the language that each saved page declares, beside pycld2 if it is installed.

    uv run --with pycld2 python benchmarks/languages.py --data DIR

DIR/pages holds gzipped pages and truth.jsonl.gz. Only every second page is scored: the others set the bounds.
"""

import argparse
import gzip
import json
import re
import time
from collections import Counter
from importlib.util import find_spec
from pathlib import Path

from newsroom.language.identify import SAMPLE_CHARACTERS, language_of
from newsroom.language.sentences import split_sentences
from newsroom.text import printable

DECLARED = re.compile(rb"<html[^>]*?\slang=[\"']?([a-zA-Z]+)")


def cld2(text: str) -> str:
    import pycld2

    reliable, _, (best, *_) = pycld2.detect(printable(text[:SAMPLE_CHARACTERS]), isPlainText=True)
    return best[1].partition("-")[0] if reliable and best[1] != "un" else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    pages = parser.parse_args().data / "pages"
    samples: dict[str, list[tuple[str, str]]] = {"articles": [], "sentences": [], "headlines": []}
    for line in gzip.decompress((pages / "truth.jsonl.gz").read_bytes()).splitlines()[1::2]:
        row = json.loads(line)
        if declared := DECLARED.search(gzip.decompress((pages / row["file"]).read_bytes())):
            code = declared[1].decode().lower().replace("nb", "no")
            samples["articles"].append((code, row["text"]))
            samples["sentences"] += [(code, sentence) for sentence in split_sentences(row["text"])[:10]]
            samples["headlines"].append((code, row["title"] or ""))
    for detect in (language_of, cld2) if find_spec("pycld2") else (language_of,):
        for kind, texts in samples.items():
            start = time.process_time()
            found = [(code, detect(text)) for code, text in texts]
            each = (time.process_time() - start) / len(texts) * 1000
            counts = Counter("right" if got == code else "wrong" if got else "unsure" for code, got in found)
            print(detect.__name__, kind, len(texts), dict(counts), f"{each:.2f} ms each")


if __name__ == "__main__":
    main()
